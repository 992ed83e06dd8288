//go:build !js

package session

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func plantedBug() { panic("planted") }

// blames checks that err is the planted panic, and that the log has its stack.
func (l *logbook) blames(t *testing.T, err error) {
	t.Helper()
	if caught, ok := errors.AsType[*sim.PanicError](err); !ok || caught.Value != "planted" || !strings.Contains(l.String(), "session.plantedBug") {
		t.Fatalf("the error is %v, and the log:\n%s", err, l)
	}
}

func TestAPanicInAHookCostsOnlyItsOwnSeat(t *testing.T) {
	t.Parallel()
	effect := func(cfg *tallyConfig) { cfg.Hooks.Effect = func(rollback.Effect[sim.Seat]) { plantedBug() } }
	confirm := func(c rollback.Confirmation[tally, uint8]) {
		if c.State.Sum[0] > 0 {
			plantedBug()
		}
	}
	for name, plant := range map[string][]func(*tallyConfig){
		"Effect":                     {effect},
		"Confirm":                    {func(cfg *tallyConfig) { cfg.Background.Confirm = confirm }},
		"Effect with no Background":  {inUpdateOnly, effect},
		"Confirm with no Background": {inUpdateOnly, func(cfg *tallyConfig) { cfg.Hooks.Confirm = confirm }},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			host := s.waiting(Launch{})
			guest := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}, plant...)
			s.reach(Running, host, guest)
			host.pad.Observe(1, 0)
			until(t, "the guest's session is over", func() bool { return guest.View.Stage == Over }, host, guest)
			s.log.blames(t, guest.Err)
			if _, err := NamedFile(s.game.Name, guest.Replay).Read(); err != nil {
				t.Errorf("the replay %q: %v", guest.Replay, err)
			}
			until(t, "the host goes on", func() bool {
				if host.Status.Countdown > 0 {
					t.Fatal("the host was left to wait")
				}
				return slices.Contains(host.events, netplay.Left)
			}, host)
		})
	}
}

// On a slow link, the step that emits the effect is still far from confirmed.
func TestTheReplayOfAPanicOutsideTheMatchHasTheFrameOnScreen(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{Link: netsim.Link{RTT: 400 * time.Millisecond}})
	var fatal sim.Frame
	guest := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}, func(cfg *tallyConfig) {
		cfg.Hooks.Effect = func(e rollback.Effect[sim.Seat]) {
			fatal = e.Frame
			plantedBug()
		}
	})
	s.reach(Running, host, guest)
	guest.pad.Observe(1, 0)
	until(t, "the guest's session is over", func() bool { return guest.View.Stage == Over }, host, guest)
	s.log.blames(t, guest.Err)
	file, err := NamedFile(s.game.Name, guest.Replay).Read()
	if err != nil {
		t.Fatal(err)
	}
	if file.Last() <= fatal {
		t.Errorf("the replay ends at frame %d, before the step from frame %d", file.Last(), fatal)
	}
}
