package rollback

import "github.com/retick/retick/sim"

// Depths counts rollbacks, and the ticks that they went back.
type Depths struct{ Rollbacks, Total, Max int }

// blame counts each machine's share in the rollbacks. A rollback counts for every machine whose
// input was mispredicted, as deep as that one alone would have made it.
//
// Invariant: each blamed machine's wrong frame has been simulated, and is no earlier than the timeline's dirty one.
type blame struct {
	first  [sim.MaxSeats]sim.Seat // of each seat's machine, which stands for all of its seats
	blamed sim.SeatSet
	wrong  [sim.MaxSeats]sim.Frame // the first mispredicted frame of each in blamed
	depths [sim.MaxSeats]Depths
}

func newBlame() (b blame) {
	for seat := range b.first {
		b.first[seat] = sim.Seat(seat)
	}
	return b
}

func (b *blame) note(seat sim.Seat, frame sim.Frame) {
	seat = b.first[seat]
	if !b.blamed.Has(seat) || frame < b.wrong[seat] {
		b.wrong[seat] = frame
	}
	b.blamed |= 1 << seat
}

// count takes a rollback from the newest frame.
func (b *blame) count(end sim.Frame) {
	for ; b.blamed != 0; b.blamed &= b.blamed - 1 {
		seat := b.blamed.First()
		d, depth := &b.depths[seat], int(end-b.wrong[seat])
		*d = Depths{d.Rollbacks + 1, d.Total + depth, max(d.Max, depth)}
	}
}

// forget drops the mispredictions from a frame on, which is no longer simulated.
func (b *blame) forget(from sim.Frame) {
	for seat := range b.blamed.All() {
		if b.wrong[seat] >= from {
			b.blamed &^= 1 << seat
		}
	}
}

// mispredicted notes that a seat's input has changed from a frame on.
func (t *Timeline[S, I, E]) mispredicted(seat sim.Seat, from sim.Frame) {
	t.dirty = min(t.dirty, from)
	if from < t.simulated {
		t.blame.note(seat, from)
	}
}

// SetMachines says which seats share a machine, for [Timeline.CausedBy]. Without it each has its own.
func (t *Timeline[S, I, E]) SetMachines(machines []sim.SeatSet) {
	for _, seats := range machines {
		for seat := range seats.All() {
			t.blame.first[seat] = seats.First()
		}
	}
}

// CausedBy returns the rollbacks that corrected a prediction of a seat's machine.
func (t *Timeline[S, I, E]) CausedBy(seat sim.Seat) Depths {
	return t.blame.depths[t.blame.first[seat]]
}
