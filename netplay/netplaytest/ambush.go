package netplaytest

import (
	"slices"

	"github.com/retick/retick/sim"
)

// drawAmbush may add faults that are timed to meet in one agreement. Relaying
// evens out what the members know so quickly that single faults, however many,
// seldom put the agreement's safety rules to the test.
func (c *chaos) drawAmbush() {
	var seats []sim.Seat
	for _, machine := range c.Machines {
		seats = slices.Insert(seats, c.IntN(len(seats)+1), machine.First())
	}
	tick := c.IntN(min(c.Ticks, 1800) + 1)
	switch kind := c.IntN(4); {
	case tick+300 > c.Ticks:
	case kind == 0 && len(seats) >= 4 && seats[0] != c.keeper:
		c.dieUnevenly(seats[0], seats[1], seats[2:], tick)
	case kind == 1 && len(seats) >= 5:
		c.shiftPartition(seats, tick)
	}
}

// dieUnevenly leaves a machine's last inputs with one holder, whom the rest do
// not hear again until they are about to drop the dead one.
func (c *chaos) dieUnevenly(victim, holder sim.Seat, rest []sim.Seat, tick int) {
	lead := 4 + c.IntN(8)
	c.Faults = append(c.Faults, Fault{Kind: Drop, Seats: []sim.Seat{victim}, Tick: tick + lead, Ticks: 600})
	for _, seat := range rest {
		c.Faults = append(c.Faults,
			Fault{Kind: OneWay, Seats: []sim.Seat{victim, seat}, Tick: tick, Ticks: 2 * lead},
			Fault{Kind: OneWay, Seats: []sim.Seat{holder, seat}, Tick: tick + 12, Ticks: 160 + c.IntN(20)})
	}
}

// shiftPartition cuts a minority off and, while the rest are dropping it, moves
// just enough of them over to make it the majority.
func (c *chaos) shiftPartition(seats []sim.Seat, tick int) {
	minority, ticks := (len(seats)-1)/2, 185+c.IntN(90)
	c.Faults = append(c.Faults,
		Fault{Kind: Split, Seats: seats[:minority], Tick: tick, Ticks: ticks},
		Fault{Kind: Split, Seats: seats[:len(seats)/2+1], Tick: tick + ticks, Ticks: 600})
}
