package rollback

import (
	"slices"

	"github.com/retick/retick/sim"
)

// Revise sets a seat's input, or its absence, for the frames from one up to another. Unlike Add it
// may overwrite, for a driver whose inputs are themselves predictions until some authority has ruled.
// A command, if it has a Name, belongs to the first frame, and the seat's others there are forgotten.
//
// The frames must lie between Confirmed and MaxAhead past the head. A gap before them is filled
// with the seat's last input.
func (t *Timeline[S, I, E]) Revise(seat sim.Seat, from, to sim.Frame, input I, absent bool, c sim.Command) {
	if from < t.confirmed || to <= from || to > t.head+MaxAhead {
		t.misuse("Revise", seat, from)
	}
	held := t.held[seat]
	if !t.dropped.Has(seat) {
		t.write(seat, held, from, t.log.at(held-1).of(seat))
	}
	t.write(seat, from, to, entry[I]{input, absent})
	if to >= held {
		t.hold(seat, to, absent)
	}
	if t.commands != nil || c.Name != "" {
		t.reviseCommands(seat, from, to, c)
	}
}

// Retract forgets a seat's inputs from a frame on, which must be after 0 and no earlier than
// Confirmed. They are then predicted again.
func (t *Timeline[S, I, E]) Retract(seat sim.Seat, from sim.Frame) {
	if from < max(t.confirmed, 1) {
		t.misuse("Retract", seat, from)
	}
	if from < t.held[seat] {
		t.hold(seat, from, t.log.at(from-1).absent.Has(seat))
		t.commands.forget(seat, from)
		t.mispredicted(seat, from)
	}
}

func (t *Timeline[S, I, E]) reviseCommands(seat sim.Seat, from, to sim.Frame, c sim.Command) {
	kept := false
	for i := len(t.commands) - 1; i >= 0 && t.commands[i].Frame >= from; i-- {
		switch old := &t.commands[i]; {
		case old.Seat != seat || old.Frame >= to:
		case *old == Issued{from, c}:
			kept = true
		default:
			t.mispredicted(seat, old.Frame)
			t.commands = slices.Delete(t.commands, i, i+1)
		}
	}
	if c.Name != "" && !kept {
		t.AddCommand(from, c)
	}
}
