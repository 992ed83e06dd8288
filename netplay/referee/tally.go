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
)

// tally decides a ranked match, one frame at a time.
type tally struct {
	teams     []sim.SeatSet
	rate      int
	absences  [sim.MaxSeats]int // in frames
	away      sim.SeatSet       // absent in the last frame, without having quit
	forfeited sim.SeatSet
}

// decide takes one more frame, with who is in it and what the game says of it.
func (t *tally) decide(frame sim.Frame, present, quit, ahead sim.SeatSet, over bool) Verdict {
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
	for seat := range t.away.All() {
		t.absences[seat]++
		if t.absences[seat] >= t.frames(maxAbsence) {
			t.forfeited |= 1 << seat
		}
	}
	if t.forfeited == 0 && quit == all {
		t.forfeited = all
	}

	standing := make([]sim.SeatSet, 0, sim.MaxSeats)
	for _, team := range t.teams {
		if team&^t.forfeited != 0 {
			standing = append(standing, team)
		}
	}
	switch {
	case len(standing) == 0:
		return Verdict{true, frame, 0, t.forfeited}
	case len(standing) == 1:
		return Verdict{true, frame, standing[0] &^ t.forfeited, t.forfeited}
	case over || int(frame) >= t.frames(maxLength):
		return Verdict{true, frame, ahead & all &^ t.forfeited, t.forfeited}
	}
	return Verdict{}
}

func (t *tally) frames(d time.Duration) int { return int(d/time.Second) * t.rate }
