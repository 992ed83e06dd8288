package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// The fire takes burnDamage every burnTicks, whatever a fighter is doing.
const burnDamage, burnTicks = 12, TickRate / 8

// closings are the moves of the fire. Each runs from one percentage of the time limit to
// another, and leaves a percentage of the map unburnt.
var closings = [...]struct{ from, to, leaves int32 }{{10, 25, 64}, {36, 50, 36}, {61, 75, 14}, {88, 100, 0}}

// FireWarningTicks is how long before it moves the fire is announced.
const FireWarningTicks = 2 * TickRate

// Fought returns the ticks of the time limit that are used up.
func (s *State) Fought() int32 { return int32(s.Seconds)*TickRate - int32(s.Clock) }

// Closing is the fire's present move, or while it stands still, its next.
type Closing struct {
	In          int32     // ticks until it begins; below 0 once it has
	Left, Right fixed.Num // what it will leave unburnt
}

// fireMove returns the ticks at which the fire's present or next move begins and ends, and the
// shares of the map that are unburnt then.
func (s *State) fireMove() (from, to int32, before, after fixed.Num) {
	limit := int32(s.Seconds) * TickRate
	after = fixed.One
	for _, c := range closings {
		from, to, before, after = limit*c.from/100, limit*c.to/100, after, fixed.Ratio(c.leaves, 100)
		if s.Fought() < to {
			break
		}
	}
	return from, to, before, after
}

// around returns the ends of a share of the map around the refuge.
func (s *State) around(share fixed.Num) (left, right fixed.Num) {
	bounds := &s.Map.Table().Bounds
	return s.Refuge + (bounds.Min.X - s.Refuge).Mul(share), s.Refuge + (bounds.Max.X - s.Refuge).Mul(share)
}

// Closing is for a mode that Closes.
func (s *State) Closing() Closing {
	from, _, _, after := s.fireMove()
	left, right := s.around(after)
	return Closing{from - s.Fought(), left, right}
}

// Unburnt returns where the two walls of fire stand, in a mode that Closes.
func (s *State) Unburnt() (left, right fixed.Num) {
	from, to, before, after := s.fireMove()
	return s.around(before + (after-before).Scale(max(s.Fought()-from, 0), to-from))
}

// placeRefuge draws where the fire will close, within the middle half of the floor.
func (s *State) placeRefuge() {
	reach := s.Map.Table().field().Max.X.Floor() / 2
	s.Refuge = fixed.Int(s.RNG.Between(-reach, reach))
}

// spread returns a seat's place in a row along the whole floor. The row is turned by the
// refuge, which is random, so that no seat always starts between two foes.
func (s *State) spread(seat sim.Seat) fixed.Vec {
	const margin = 50 * fixed.One
	seats := s.OnStage()
	n := int32(max(seats.Len(), 2))
	place := (int32((seats & (1<<seat - 1)).Len()) + s.Refuge.Abs().Floor()) % n
	return fixed.Vec{X: (s.Map.Table().field().Max.X - margin).Scale(2*place+1-n, n-1)}
}

// burn announces the fire's moves, and hurts those who are in it.
func (s *State) burn(t *tick) {
	if !s.Mode.Table().Closes {
		return
	}
	switch s.Closing().In {
	case FireWarningTicks:
		t.Emit(Effect{Kind: HazardWarned})
	case 0:
		t.Emit(Effect{Kind: HazardBegan})
	}
	if s.Time%burnTicks != 0 {
		return
	}
	left, right := s.Unburnt()
	for seat := range s.Standing().All() {
		if f := &s.Fighters[seat]; f.Pos.X < left || f.Pos.X > right {
			f.heal(-burnDamage)
			s.Figures[seat].Taken += burnDamage
			if s.Time%(3*burnTicks) == 0 {
				t.Emit(Effect{Kind: Burned, Seat: seat})
			}
		}
	}
}

// rank gives seats their place in a free-for-all. Those that fall together share one.
func (s *State) rank(seats sim.SeatSet, place int) {
	for seat := range seats.All() {
		s.Figures[seat].Place, s.Figures[seat].Lasted = uint8(place), uint16((s.Fought()+int32(s.Overtime))/TickRate)
	}
}
