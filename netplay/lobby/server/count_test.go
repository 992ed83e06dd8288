//go:build !js

package server

import (
	"bytes"
	"sync/atomic"
	"testing"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
)

// Another writer makes the same change just before the first that shows a match's results.
func TestAResultIsCountedOnlyByItsWriter(t *testing.T) {
	t.Parallel()
	var raced atomic.Bool
	store := hooked{kvstore.NewMemory(), func(value []byte, write func() (uint64, error)) (uint64, error) {
		if bytes.Contains(value, []byte(`"results":[`)) && !raced.Load() {
			_, err := write()
			raced.CompareAndSwap(false, err == nil)
		}
		return write()
	}}
	s := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: store})
	ada, _ := duel(t, race, s, s)
	ada.runs.Store(true)
	ada.wantResult("won 1662 162")
	s.Close()
	if got := s.Stats().RankedMatches; got != 0 || !raced.Load() {
		t.Errorf("another stored the result (%v), and this node counts %d", raced.Load(), got)
	}
}
