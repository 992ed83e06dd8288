package limits

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAClientIsRememberedUntilItsBucketIsFull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := NewRate(1, 10)
		first := r.Allow("a", 10)
		r.Prune()
		if !first || r.Allow("a", 1) || !r.Allow("b", 1) {
			t.Error("a used bucket gave more, or a new one nothing")
		}
		time.Sleep(10 * time.Second)
		r.Prune()
		if len(r.clients) != 0 {
			t.Errorf("it remembers %d", len(r.clients))
		}
	})
}
