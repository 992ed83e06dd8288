package referee

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay/internal/clock"
)

func TestAPauseThatEndsWhileTheClockIsHeldLeavesNoTimeToTheNext(t *testing.T) {
	c, now := clock.New(100), time.Unix(0, 0)
	timer := newTimer(c, 50)
	for range 100 {
		now = now.Add(10 * time.Millisecond)
		c.Advance(now)
		timer.run(true, 50, 50)
	}
	if late, _ := timer.deadlines(50); late < 140 {
		t.Fatalf("after a second's pause the deadline is at %v", late)
	}
	timer.run(false, 50, 0)
	if late, _ := timer.deadlines(90); late != 50 {
		t.Errorf("the next pause begins with its deadline at %v, and the clock at 50", late)
	}
}
