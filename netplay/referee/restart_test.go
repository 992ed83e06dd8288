package referee_test

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// heavyRules is a race that counts its steps.
type heavyRules struct {
	raceRules
	steps *int
}

func (r heavyRules) Step(s *race, t *sim.Tick[uint8, struct{}]) {
	*r.steps++
	r.raceRules.Step(s, t)
}

func TestARestartLateInAMatchOfAHeavyGameForfeitsNothing(t *testing.T) {
	const crash, restart, stepTime = 100, 105, time.Second / rate / 4
	tb := tableOf(t, lasting(260), 2)
	var steps int
	heavy := raceGame
	heavy.Rules = heavyRules{steps: &steps}
	var back *netplay.Match[race, uint8, struct{}]
	var busyUntil time.Time
	var caughtUp float64
	v := tb.play(func(second float64) {
		switch now := time.Unix(0, 0).Add(time.Duration(tb.tick) * time.Second / rate); {
		case second == crash:
			tb.matches = tb.matches[:1]
			tb.network.Disconnect(1)
		case second == restart:
			var err error
			cfg := netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: []sim.SeatSet{1, 2}, Self: 1, Attempt: 1, Transport: tb.network.Connect(1), Refereed: true}
			back, err = netplay.NewMatch(heavy, cfg, netplay.Hooks[race, uint8, struct{}]{Input: func(sim.Seat, *race) uint8 { return 0 }})
			tb.must(err)
		// As in a window, an update waits for the next frame of the display.
		case second > restart && !now.Before(busyUntil):
			steps = 0
			tb.must(back.Update(now))
			busyUntil = now.Add(time.Duration(steps) * stepTime)
			if caughtUp == 0 && tb.referee.Status().Absent == 0 {
				caughtUp = second
			}
		}
	})
	tb.expect(v, 0)
	if caughtUp < crash+90 {
		t.Errorf("it had caught up at %v s", caughtUp)
	}
	t.Logf("caught up at %.1f s", caughtUp)
}
