package rules

import (
	"testing"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

func TestAITakesOverAndHandsBack(t *testing.T) {
	b := fightAt(t, -200, 200)
	b.absent = sim.SeatsOf(1)
	b.until(func() bool { return b.lost(0) > 0 })
	want(t, "the recorded seats", b.Absent, b.absent)
	b.absent = 0
	b.hold(1, 0, Block)
	want(t, "the recorded seats", b.Absent, 0)
	want(t, "the buttons", b.Fighters[1].Held, Block)
}

func TestAIReachesAFoeAnywhere(t *testing.T) {
	for _, p := range maps[0].Platforms {
		for seed := range uint64(5) {
			b := fightAt(t, 0, 600)
			b.RNG, b.absent = rng.New(seed), sim.SeatsOf(1)
			b.Fighters[0].Pos = fixed.Vec{X: (p.Left + p.Right) / 2, Y: p.Top}
			if ticks := b.until(func() bool { return b.lost(0) > 0 }); ticks > 10*TickRate {
				t.Errorf("seed %d took %d ticks to hit a foe at height %v", seed, ticks, p.Top)
			}
		}
	}
}

func TestAIReactsNoFasterThanAPerson(t *testing.T) {
	blocks := 0
	for seed := range uint64(20) {
		b := fightAt(t, 0, 100)
		b.RNG, b.absent = rng.New(seed), sim.SeatsOf(1)
		b.Minds[1] = Mind{Plan: wait, Left: 255}
		b.hold(reactionTicks, Heavy)
		want(t, "buttons before the reaction time", b.Fighters[1].Held, 0)
		b.hold(30)
		blocks += b.count(Blocked)
	}
	if blocks < 5 || blocks == 20 {
		t.Errorf("it blocked %d slow attacks of 20", blocks)
	}
}

func TestAIMatchesAreEvenAndUseEveryMove(t *testing.T) {
	for _, mode := range modes {
		b := newBout(t, mode.Name, 1)
		b.absent = b.Seats()
		var wins [Teams + 1]int
		for range 40 {
			b.untilPhase(PhaseResult)
			wins[b.Last.Winner]++
			b.untilPhase(PhaseIntro)
		}
		t.Logf("%s: wins %v, %d s a match", mode.Name, wins, b.Ticks/40/TickRate)
		if min(wins[0], wins[1]) < 12 {
			t.Errorf("%s: wins are %v", mode.Name, wins)
		}
		b.wantEverything(RematchAsked)
	}
}
