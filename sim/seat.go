package sim

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
)

// Frame counts steps. The state at frame N is the result of N steps, and the
// inputs of frame N lead from it to frame N+1.
type Frame int32

// Seat is a player's place in a match, from 0.
type Seat uint8

// MaxSeats is the most seats that a match holds.
const MaxSeats = 8

// SeatSet is a set of seats: bit N stands for seat N.
type SeatSet uint8

// SeatsOf returns the set of the given seats.
func SeatsOf(seats ...Seat) SeatSet {
	var set SeatSet
	for _, seat := range seats {
		set |= 1 << seat
	}
	return set
}

// Has reports whether the set holds seat.
func (s SeatSet) Has(seat Seat) bool { return s>>seat&1 != 0 }

// Len returns how many seats the set holds.
func (s SeatSet) Len() int { return bits.OnesCount8(uint8(s)) }

// First returns the lowest seat of the set, or MaxSeats if it is empty.
func (s SeatSet) First() Seat { return Seat(bits.TrailingZeros8(uint8(s))) }

// All yields the seats of the set, lowest first.
func (s SeatSet) All() iter.Seq[Seat] {
	return func(yield func(Seat) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(rest.First()) {
				return
			}
		}
	}
}

// String lists the seats, as in "[0 2]".
func (s SeatSet) String() string { return fmt.Sprint(slices.Collect(s.All())) }
