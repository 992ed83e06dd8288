//go:build !js

package ebitenrun

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

type tallyPair struct {
	*pair[tally, uint8, sim.Seat]
	*person
}

// inPair runs a test on virtual time, with a pair that is playing.
func inPair(t *testing.T, change func(*person), test func(*testing.T, tallyPair)) {
	newHome(t)
	synctest.Test(t, func(t *testing.T) {
		someone, err := newPerson()
		if err != nil {
			t.Fatal(err)
		}
		someone.game.Result = nil
		change(someone)
		p := tallyPair{newPair(someone.shell), someone}
		p.setLink(netsim.Link{RTT: 200 * time.Millisecond})
		p.pair.start()
		p.frames(120)
		test(t, p)
	})
}

func (p tallyPair) frames(n int) {
	for frame := time.Tick(time.Second / 60); n > 0; n-- {
		<-frame
		p.observe()
		p.pair.advance()
	}
}

func TestEachHalfOfDevHasItsOwnPlayer(t *testing.T) {
	var updated sim.SeatSet
	inPair(t, func(p *person) {
		p.app.Update = func(v *View[tally], _ func(sim.Seat, sim.Command) error) { updated |= v.Status.Local }
	}, func(t *testing.T, p tallyPair) {
		for _, want := range [][2]uint8{{1, 2}, {2, 1}} {
			p.holds, updated = [2]uint8{1, 2}, 0
			p.frames(60)
			for side := range 2 {
				if v := p.on(side).view; v.Confirmed.Held != want || v.Stats.Rollbacks == 0 {
					t.Errorf("swapped %v, side %d: held %v after %d rollbacks", p.swapped, side, v.Confirmed.Held, v.Stats.Rollbacks)
				}
			}
			if updated != p.on(0).view.Status.Local {
				t.Errorf("swapped %v: Update ran for %v", p.swapped, updated)
			}
			p.swapped = true
		}
		if presses := len(p.person.effects); presses != 2 {
			t.Errorf("two presses made %d effects", presses)
		}
	})
}

func TestDevsSlidersChangeARunningMatch(t *testing.T) {
	inPair(t, func(*person) {}, func(t *testing.T, p tallyPair) {
		link := p.link
		sliders[0].moveTo(&link, 0.801)
		sliders[2].moveTo(&link, 0.4)
		p.setLink(link)
		p.frames(600)
		if stats := p.on(1).view.Stats; (stats.Ping-400*time.Millisecond).Abs() > 30*time.Millisecond || stats.LossPercent < 10 {
			t.Errorf("over %v the ping is %v and the loss %.0f%%", link, stats.Ping, stats.LossPercent)
		}
	})
}

// countingRules keep a count outside the state.
type countingRules struct {
	tallyRules
	steps *uint32
}

func (r countingRules) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	*r.steps++
	if t.Inputs[1] != 0 {
		s.Sum[1] = *r.steps
	}
}

func TestDevNamesTheFieldOfADesync(t *testing.T) {
	inPair(t, func(p *person) { p.game.Rules = countingRules{steps: new(uint32)} }, func(t *testing.T, p tallyPair) {
		if p.desync != nil {
			t.Fatalf("too soon: %q", p.desync)
		}
		p.holds[1] = 1
		p.frames(240)
		if shown := strings.Join(p.desync, "\n"); !strings.Contains(shown, "State.Sum[1] was") {
			t.Errorf("it shows %q", shown)
		}
	})
}

func TestDevPausesBothAndStartsFromASave(t *testing.T) {
	inPair(t, func(*person) {}, func(t *testing.T, p tallyPair) {
		p.holds[0] = 1
		p.pair.togglePause()
		p.frames(120)
		paused := *p.on(0).view.Confirmed
		if !p.on(0).view.Status.Pause.Paused || *p.on(1).view.Current != paused || paused.Sum[0] == 0 {
			t.Fatalf("%+v at %+v", p.on(0).view.Status, paused)
		}
		file, err := p.on(0).session.Save()
		if err != nil {
			t.Fatal(err)
		}
		text, err := file.Read()
		if err != nil {
			t.Fatal(err)
		}
		save, err := replay.LoadSave(t.Context(), p.game, text)
		if err != nil {
			t.Fatal(err)
		}
		p.machines[0].launch.Save, p.machines[1].launch.Save, p.holds[0] = save, save, 0
		p.pair.start()
		p.frames(120)
		if now := p.on(1).view.Confirmed; now.Sum != paused.Sum || now.Steps <= paused.Steps {
			t.Errorf("saved %+v, and went on to %+v", paused, now)
		}
	})
}
