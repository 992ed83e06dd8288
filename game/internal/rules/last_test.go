package rules

import (
	"slices"
	"testing"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

func TestEightStartApartOnEveryFloorAndOneIsLeft(t *testing.T) {
	for id := range Maps {
		b := newBout(t, "last map="+id.Table().Key, uint64(id))
		b.absent = b.Seats()
		b.untilPhase(PhaseFight)
		places := map[fixed.Num]bool{}
		for _, f := range b.InPlay() {
			places[f.Pos.X] = true
			want(t, "whether it has a floor", f.Grounded, true)
		}
		want(t, "starting places", len(places), 8)
		for standing := b.Standing(); b.Phase != PhaseResult; standing = b.Standing() {
			b.hold(1)
			want(t, "who came back", b.Standing()&^standing, 0)
		}
		want(t, "rounds", b.Round, 1)
		want(t, "the winners", b.Mode.Table().SeatsOf(b.Last.Winner), b.Standing())
		figures := b.Last.Figures
		slices.SortFunc(figures[:], func(x, y Figures) int { return int(x.Place) - int(y.Place) })
		if figures[0].Place != 1 || figures[7].Place < 7 || !slices.IsSortedFunc(figures[:], func(x, y Figures) int { return int(y.Lasted) - int(x.Lasted) }) {
			t.Errorf("on %s the places are %+v", id.Table().Name, figures)
		}
	}
}

func TestTheFireClosesAndBurnsOnlyThoseInIt(t *testing.T) {
	b := newBout(t, "last map=shrine fill=2", 1)
	b.absent = ^sim.SeatsOf(2, 5)
	b.untilPhase(PhaseFight)
	want(t, "who fights", b.Standing(), sim.SeatsOf(2, 5))
	b.Fighters[2].Pos.X, b.Fighters[5].Pos.X = b.Refuge, fixed.Int(630)
	for b.Phase == PhaseFight {
		left, right := b.Unburnt()
		b.hold(1)
		if l, r := b.Unburnt(); l < left || r > right || r-l < right-left-2*fixed.One || b.lost(5) > 0 && r > b.Fighters[5].Pos.X {
			t.Fatalf("the fire went from %v, %v to %v, %v, and took %d", left, right, l, r, b.lost(5))
		}
	}
	want(t, "the winner", b.Winner, b.Team(2))
	want(t, "what it lost", b.lost(2), 0)
	want(t, "the loser's place", b.Figures[5].Place, 2)
	want(t, "warnings", b.count(HazardWarned), 1)
}
