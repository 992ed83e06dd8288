package rollback_test

import (
	"testing"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func TestARollbackCountsForEachMachineThatWasMispredicted(t *testing.T) {
	for _, shared := range []bool{false, true} {
		timeline := newDuel(t, duelGame, 0, hooks{})
		want := [2]rollback.Depths{{Rollbacks: 1, Total: 8, Max: 8}, {Rollbacks: 2, Total: 3 + 2, Max: 3}}
		if shared {
			timeline.SetMachines([]sim.SeatSet{0b11})
			want[0] = rollback.Depths{Rollbacks: 2, Total: 8 + 2, Max: 8}
			want[1] = want[0]
		}
		for range 10 {
			timeline.Step()
		}
		timeline.Add(0, 0, 2)
		timeline.Add(0, attack, 9)
		timeline.Add(1, 0, 7)
		timeline.Add(1, block, 2)
		timeline.Step()
		timeline.Add(0, 0, 1) // of a frame that is not yet simulated
		timeline.Add(1, 0, 1)
		timeline.Step()
		if got := [2]rollback.Depths{timeline.CausedBy(0), timeline.CausedBy(1)}; got != want || timeline.Stats().Rollbacks != 2 {
			t.Errorf("on one machine %t: got %v, want %v", shared, got, want)
		}
	}
}
