package screens

import (
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
)

// Frames and ticks fall in any order, and the cursor moves in any frame in which
// it is not waiting to confirm.
func TestAPadNeverConfirmsAMixedNumber(t *testing.T) {
	var p pad
	var card rules.HeroID
	var sent []rules.Input
	random, taking, mixed, confirmed := rng.New(1), false, 0, 0
	for range 200_000 {
		if random.Chance(1, 2) {
			in := p.take()
			if in&^rules.Confirm != p.choice {
				mixed++
			}
			if in.Has(rules.Confirm) {
				if len(sent) != 1 || in != sent[0]|rules.Confirm {
					t.Fatalf("a tick saw %016b; the player confirmed %016b", in, sent)
				}
				sent, confirmed = nil, confirmed+1
			}
			continue
		}
		if !taking {
			card, taking = rules.HeroID(random.IntN(int(rules.Heroes))), random.Chance(1, 4)
		}
		if p.point(rules.Choosing(card), taking) {
			sent, taking = append(sent, rules.Choosing(card)), false
		}
	}
	if mixed == 0 || confirmed < 1000 {
		t.Errorf("the run had %d mixed numbers and %d confirmations", mixed, confirmed)
	}
}
