package rules

import (
	"fmt"
	"testing"

	"github.com/retick/retick/sim"
)

func TestTheQueuesHaveTheirModesAndTeams(t *testing.T) {
	var got string
	for _, queue := range Queues() {
		got += fmt.Sprintln(queue.Name, queue.Mode.Defaults().Text(), queue.Teams)
	}
	want(t, "the table", got, "1v1 duel [[0] [1]]\n2v2 pp_pp [[0 1] [2 3]]\n")
}

func (b *bout) wantResult(when string, winners sim.SeatSet, over bool) {
	b.t.Helper()
	if gotWinners, gotOver := Game().Result(&b.State); gotWinners != winners || gotOver != over {
		b.t.Errorf("%s: winners %v and over %t, want %v and %t", when, gotWinners, gotOver, winners, over)
	}
}

func TestTheResultFollowsRoundsThenHealth(t *testing.T) {
	newBout(t, "pp_pp", 1).wantResult("in the draft", 0, false)
	b, lower, upper := fightIn(t, plain[4]), sim.SeatsOf(0, 1), sim.SeatsOf(2, 3)
	lose := func(seats sim.SeatSet, next Phase) {
		for seat := range seats.All() {
			b.Fighters[seat].Health = 0
		}
		b.untilPhase(PhaseRoundOver)
		b.untilPhase(next)
	}
	full := b.Fighters[0].Health
	b.Fighters[0].Health = full * 6 / 10
	b.wantResult("with a slight lead", 0, false)
	b.Fighters[0].Health = full * 4 / 10
	b.wantResult("with a clear lead", upper, false)
	lose(upper, PhaseFight)
	b.Fighters[0].Health = 1
	b.wantResult("a round up", lower, false)
	lose(lower, PhaseFight)
	b.wantResult("level again", 0, false)
	b.Fighters[3].Health = 1
	b.wantResult("with the other's clear lead", lower, false)
	lose(lower, PhaseResult)
	b.wantResult("at the end", upper, true)
	b.untilPhase(PhaseFight, Confirm, Confirm, Confirm, Confirm)
	b.wantResult("in the rematch", upper, true)
}

func TestADrawHasNoWinners(t *testing.T) {
	b := fightIn(t, plain[2])
	for _, next := range []Phase{PhaseFight, PhaseResult} {
		b.Fighters[0].Health, b.Fighters[1].Health = 0, 0
		b.untilPhase(PhaseRoundOver)
		b.untilPhase(next)
	}
	b.wantResult("at the end", 0, true)
}
