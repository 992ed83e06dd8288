package netplaytest

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// condition is what the faults of this tick do to a machine.
type condition struct {
	alive    bool // the scenario wants it running
	paused   bool
	frozen   bool // paused for good
	harmed   bool // a fault has given the others cause to drop it
	skew     float64
	handicap handicap
}

// time returns what the machine's clock shows at a moment of the run.
func (c *condition) time(at time.Duration) time.Time {
	return time.Unix(0, 0).Add(at + time.Duration(float64(at)*c.skew))
}

// inflict applies the faults that start or end at this tick. Faults overlap,
// so it derives each machine's and link's condition from all of them.
func (r *run[S, I, E]) inflict() {
	changes := r.tick == 0
	for _, f := range r.Faults {
		changes = changes || r.tick == f.Tick || r.tick == f.Tick+f.Ticks
	}
	if !changes {
		return
	}
	if r.referee != nil {
		r.referee.inflict()
	}
	for _, n := range r.nodes {
		r.afflict(n)
		for _, to := range r.nodes {
			r.Network.SetCut(n.id, to.id, r.cut(n.endpoints(), to.endpoints()))
		}
	}
}

// endpoints is a set of seats that may also hold the referee. A spectator's is empty.
type endpoints uint16

const refereeEndpoint endpoints = 1 << sim.MaxSeats

func endpointsOf(seats ...sim.Seat) (p endpoints) {
	for _, seat := range seats {
		p |= 1 << min(seat, sim.MaxSeats)
	}
	return p
}

func (n *node[S, I, E]) endpoints() endpoints { return endpoints(n.peer.Seats) }

func (r *run[S, I, E]) cut(from, to endpoints) bool {
	return slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.active(r.tick) && cuts(f, from, to) })
}

// cuts reports whether a fault stops packets from one machine to another.
func cuts(f Fault, from, to endpoints) bool {
	switch listed := endpointsOf(f.Seats...); f.Kind {
	case Blackout:
		return (from|to)&listed != 0
	case Split:
		return (from&listed != 0) != (to&listed != 0)
	case Cut:
		return from&listed != 0 && to&listed != 0
	case OneWay:
		return from&endpointsOf(f.Seats[0]) != 0 && to&endpointsOf(f.Seats[1]) != 0
	}
	return false
}

func cutsEither(f Fault, a, b endpoints) bool { return cuts(f, a, b) || cuts(f, b, a) }

func (r *run[S, I, E]) afflict(n *node[S, I, E]) {
	alive, polite := n.id < netplay.FirstSpectator, true
	n.condition.paused, n.condition.frozen = false, false
	n.condition.handicap.clear()
	for _, f := range r.Faults {
		active := f.active(r.tick)
		if active && f.Kind != Watch && f.Kind != Corrupt && f.Kind != Delay && f.Kind != Skew && f.Kind != Late && f.Kind != Agree {
			// A split may leave either side in the minority.
			n.condition.harmed = n.condition.harmed || f.Kind == Split || f.hitsReferee() || endpointsOf(f.Seats...)&n.endpoints() != 0
		}
		if r.subject(f) != n {
			continue
		}
		switch f.Kind {
		case Watch:
			alive, polite = alive || active, false
		case Drop, Quit:
			alive, polite = alive && !active, polite && !(active && f.Kind == Drop)
		case Late:
			alive = alive && active
		case Pause:
			n.condition.paused, n.condition.frozen = n.condition.paused || active, n.condition.frozen || active && f.Ticks == 0
		case Slow, Far, Stutter:
			if active {
				n.condition.handicap.add(f)
			}
		case Skew:
			n.condition.skew = f.Value / 100
		}
	}

	switch {
	case alive && !n.condition.alive:
		n.start()
	case !alive && n.match != nil && polite:
		n.match.Leave()
	case !alive:
		n.stop()
	}
	n.condition.alive = alive
	if !alive && n.attempts == 0 {
		n.attempts = 1 // whoever comes later is not a founder
	}

	for _, f := range r.Faults {
		if f.Kind == Agree && endpointsOf(f.Seats...)&n.endpoints() != 0 && n.match != nil && (r.tick == f.Tick || r.tick == f.Tick+f.Ticks) {
			_ = n.match.AskPause(r.tick == f.Tick) // one that is not playing cannot
		}
		if f.Tick != r.tick || r.subject(f) != n || n.match == nil {
			continue
		}
		switch f.Kind {
		case Corrupt:
			n.corrupt()
		case Delay:
			r.fail(n, n.match.SetDelay(netplay.FixedDelay(int(f.Value))))
		}
	}
}
