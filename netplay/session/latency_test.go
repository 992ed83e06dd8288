//go:build !js

package session

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// seeing keeps the highest input that seat 0 has been stepped with.
type seeing struct {
	tallyRules
	highest *atomic.Uint32
}

func (r seeing) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	r.highest.Store(max(r.highest.Load(), uint32(t.Inputs[0])))
	r.tallyRules.Step(s, t)
}

// The host is frozen after the step that reads an input, and the guest draws no
// frame. An input that waited for the host's next step or the guest's next frame
// would never be used.
func TestAnInputNeedsNoLaterStepToLeaveAndNoFrameToBeUsed(t *testing.T) {
	s := newSite(t)
	var held, read, used atomic.Uint32
	host := s.waiting(Launch{Delay: netplay.FixedDelay(0)}, func(cfg *tallyConfig) {
		cfg.Background.Input = func(sim.Seat, *tally) uint8 {
			read.Store(held.Load())
			return uint8(read.Load())
		}
	})
	guest := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}, func(cfg *tallyConfig) { cfg.Game.Rules = seeing{highest: &used} })
	s.reach(Running, host, guest)

	for input := uint32(1); input <= 20; input++ {
		func() {
			host.mu.Lock()
			defer host.mu.Unlock()
			held.Store(input)
			until(t, "the host reads the input", func() bool {
				host.step(time.Now(), true, picture)
				return read.Load() == input
			})
			until(t, "the guest uses it", func() bool { return used.Load() == input })
		}()
	}
}
