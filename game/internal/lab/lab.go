// Package lab is the experiments of the netcode lab: two players of a tiny game, run by the real
// engine over a simulated link. It draws nothing and reads no clock. Package labui shows it.
//
// In both games the players slide along the top and the bottom of one court. Seat 0 is the
// visitor's, at the bottom, and a bot plays it while the visitor does not.
package lab

import (
	"time"

	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim/fixed"
)

// The court's size, and half the width of a player. Lengths are in pixels, with Y down.
const Width, Height, Reach = 300, 170, 16

// TickRate is that of both games.
const TickRate = 120

// speed is a player's, in pixels a tick.
const speed = fixed.One * 3 / 2

// Input is what a player holds.
type Input struct {
	Move int8 // -1, 0 or 1
	Fire bool
}

// Lane returns how far down the court a seat's player is.
func Lane(seat int) int32 { return [...]int32{Height - 16, 16}[seat] }

func slide(x fixed.Num, in Input) fixed.Num {
	return min(max(x+fixed.Num(min(max(in.Move, -1), 1))*speed, fixed.Int(Reach)), fixed.Int(Width-Reach))
}

// Toward returns the move that takes a player to a place, or 0 once it is near enough.
func Toward(from, to fixed.Num) int8 {
	switch gap := to - from; {
	case gap > fixed.Int(6):
		return 1
	case gap < -fixed.Int(6):
		return -1
	}
	return 0
}

// pilot plays the visitor's seat: as the visitor says, or else as its bot does.
type pilot struct {
	// Visitor is nil while the bot plays.
	Visitor *Input
}

func (p *pilot) choose(bot Input) Input {
	if p.Visitor != nil {
		return *p.Visitor
	}
	return bot
}

// clock cuts a display frame into steps no longer than a tick, so that the link's delay is exact
// however slowly the lab is drawn.
type clock struct{ now time.Time }

func (c *clock) advance(elapsed time.Duration, step func(time.Duration)) {
	const longest = 250 * time.Millisecond // more is a hidden tab
	for elapsed = min(elapsed, longest); elapsed > 0; {
		part := min(elapsed, time.Second/TickRate)
		c.now, elapsed = c.now.Add(part), elapsed-part
		step(part)
	}
}

func setLink(n *netsim.Network, link netsim.Link) {
	n.SetLink(0, 1, link)
	n.SetLink(1, 0, link)
}

// check and must are for the lab's own games and settings, which the engine takes.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
