package referee

import (
	"time"

	"github.com/retick/retick/sim"
)

const (
	// maxAbsence is how long a player may be absent in all.
	maxAbsence = 30 * time.Second
	// maxLength is how long a ranked match may last.
	maxLength = 30 * time.Minute
	// Catching up is excused for so much of the match so far. A machine that catches up takes each step
	// twice, to check itself. So with a Step of a quarter of a tick it needs a little over half.
	excusedPercent = 60
)

// tally decides a ranked match, one frame at a time.
type tally struct {
	teams     []sim.SeatSet
	rate      int
	absences  [sim.MaxSeats]absence
	away      sim.SeatSet // absent in the last frame, without having quit
	forfeited sim.SeatSet
}

// absence is one seat's, in frames.
type absence struct {
	counted, excused int
	back             int // since it was last away
	// before is how its side stood when it went, and after how it stood in its last frame away.
	// They are equal once it has been back for maxAbsence.
	before, after prospect
}

// prospect is what a seat would get if the match ended now.
type prospect int8

const losing, level, winning prospect = -1, 0, 1

func prospectOf(seat sim.Seat, ahead sim.SeatSet) prospect {
	switch {
	case ahead == 0:
		return level
	case ahead.Has(seat):
		return winning
	}
	return losing
}

// add takes a frame in which the seat is away.
func (a *absence) add(frame sim.Frame, catchingUp bool, now prospect) {
	a.back, a.after = 0, now
	if catchingUp && 100*a.excused < excusedPercent*int(frame) {
		a.excused++
	} else {
		a.counted++
	}
}

// forfeits reports whether it has reached a limit. Anyone can pretend to catch up, so at the end of the
// match that is no excuse for one who has gained by being away.
func (a *absence) forfeits(limit int, end bool) bool {
	return a.counted >= limit || end && a.after > a.before && a.counted+a.excused >= limit
}

// decide takes one more frame, with who is in it and what the game says of it.
func (t *tally) decide(frame sim.Frame, present, quit, catchingUp, ahead sim.SeatSet, over bool) Verdict {
	var all sim.SeatSet
	for _, team := range t.teams {
		all |= team
		if present&^team != 0 {
			t.forfeited |= quit & team
		}
	}
	// Whoever has gone first cannot get even by saying goodbye.
	t.forfeited |= quit & t.away
	t.away = all &^ present &^ quit
	limit, end := t.frames(maxAbsence), over || int(frame) >= t.frames(maxLength)
	for seat := range all.All() {
		a, now := &t.absences[seat], prospectOf(seat, ahead&all)
		a.back++
		if t.away.Has(seat) {
			a.add(frame, catchingUp.Has(seat), now)
		} else if a.back >= limit {
			a.before, a.after = now, now
		}
		if a.forfeits(limit, end) {
			t.forfeited |= 1 << seat
		}
	}
	if t.forfeited == 0 && quit == all {
		t.forfeited = all
	}

	left := make([]sim.SeatSet, 0, sim.MaxSeats)
	for _, team := range t.teams {
		if team&^t.forfeited != 0 {
			left = append(left, team)
		}
	}
	switch {
	case len(left) == 0:
		return Verdict{true, frame, 0, t.forfeited}
	case len(left) == 1:
		return Verdict{true, frame, left[0] &^ t.forfeited, t.forfeited}
	case end:
		return Verdict{true, frame, ahead & all &^ t.forfeited, t.forfeited}
	}
	return Verdict{}
}

func (t *tally) frames(d time.Duration) int { return int(d/time.Second) * t.rate }
