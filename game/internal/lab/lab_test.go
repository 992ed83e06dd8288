package lab

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

const frame = time.Second / 60

var lagged = netsim.Link{RTT: 200 * time.Millisecond}

func run(t *testing.T, span time.Duration, advance func(time.Duration) error, each func()) {
	t.Helper()
	for range span / frame {
		if err := advance(frame); err != nil {
			t.Fatal(err)
		}
		each()
	}
}

// feel is what a visitor would notice of a shootout.
type feel struct {
	answersAtOnce, snapsBack, targetJumps, hits bool
}

func TestEachSwitchChangesWhatItShouldAndNoMore(t *testing.T) {
	for switches, want := range map[world.Switches]feel{
		{}:                       {answersAtOnce: true, hits: true},
		{NoPrediction: true}:     {hits: true},
		{NoReconciliation: true}: {answersAtOnce: true, snapsBack: true, hits: true},
		{NoInterpolation: true}:  {answersAtOnce: true, targetJumps: true, hits: true},
		{NoCompensation: true}:   {answersAtOnce: true},
	} {
		s, got := NewShootout(), feel{}
		s.Set(lagged, 1, switches)
		s.Visitor = &Input{Move: -1}
		run(t, 4*time.Second, s.Advance, func() {})

		s.Visitor.Move = 1
		own, target, frames := s.View(0).Pos.X, s.View(0).Entities[0].Pos.X, 0
		run(t, time.Second, s.Advance, func() {
			v := s.View(0)
			frames++
			got.answersAtOnce = got.answersAtOnce || frames <= 3 && v.Pos.X > own
			got.snapsBack = got.snapsBack || v.Pos.X < own-fixed.One
			got.targetJumps = got.targetJumps || (v.Entities[0].Pos.X-target).Abs() > 6*speed
			own, target = v.Pos.X, v.Entities[0].Pos.X
		})
		if n := s.View(0).Stats.Unanswered; n < 24 || n > 44 {
			t.Errorf("%+v: %d inputs are unanswered, at 24 to a round trip", switches, n)
		}

		// It stands still, and fires as the target passes on its screen.
		run(t, 20*time.Second, s.Advance, func() {
			v := s.View(0)
			*s.Visitor = Input{Fire: (v.Entities[0].Pos.X - v.Pos.X).Abs() < fixed.Int(7)}
		})
		got.hits = s.Server.Hits*10 >= s.Server.Shots*9
		if got != want || s.Server.Shots < 10 || !got.hits && s.Server.Hits*2 > s.Server.Shots {
			t.Errorf("%+v feels %+v, with %d hits of %d", switches, got, s.Server.Hits, s.Server.Shots)
		}
	}
}

func TestTheUpdateRateIsWhatTheSliderSays(t *testing.T) {
	s := NewShootout()
	s.Set(lagged, 3, world.Switches{})
	run(t, 5*time.Second, s.Advance, func() {})
	if rate := s.View(0).Stats.UpdatesPerSecond; rate < 4 || rate > 6 {
		t.Errorf("%v updates a second", rate)
	}
}

func TestRollbackRerunsFramesWhereDelayAloneWaits(t *testing.T) {
	for _, predict := range []bool{true, false} {
		r, reruns := NewRally(predict), 0
		r.Set(lagged, map[bool]netplay.Delay{true: netplay.FixedDelay(2)}[predict])
		m := &r.Machines[0]
		run(t, 10*time.Second, r.Advance, func() {})
		for back := range sim.Frame(Span) {
			reruns += m.Reruns(m.Status().Frame - 1 - back)
		}
		if stats := m.Stats(); (reruns > 0) != predict || (stats.Delay >= 12) == predict {
			t.Errorf("with prediction %t: %d reruns, at a delay of %d", predict, reruns, stats.Delay)
		}
	}
}

func TestAPlantedDesyncIsFoundNamedAndRepairedEachTime(t *testing.T) {
	for _, predict := range []bool{true, false} {
		r := NewRally(predict)
		r.Set(netsim.Link{RTT: 400 * time.Millisecond, Jitter: 100 * time.Millisecond, LossPercent: 30}, netplay.Delay{})
		for range 6 {
			r.Plant()
			shown := false
			run(t, 40*time.Second, r.Advance, func() {
				_, now, _ := r.Machines[1].States()
				shown = shown || now.Score[1] >= Windfall
			})
			if _, now, _ := r.Machines[1].States(); !shown || now.Score[1] >= Windfall || len(r.Story) != 3 || !strings.Contains(r.Story[2], "State.Score[1]") {
				t.Fatalf("the score is %v, and the story %q", now.Score, r.Story)
			}
		}
	}
}
