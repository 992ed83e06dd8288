package netplaytest

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
)

// handicap is what the Slow, Far and Stutter faults are doing to a machine.
type handicap struct {
	step, roundTrip, gap time.Duration
	lasting              bool // one of them is for good

	begun              bool
	beganAt, busyUntil time.Duration // of its last Update, on the run's clock
}

func (h *handicap) clear() { h.step, h.roundTrip, h.gap, h.lasting = 0, 0, 0, false }

func (h *handicap) add(f Fault) {
	h.lasting = h.lasting || f.Ticks == 0
	switch f.Kind {
	case Slow:
		h.step += f.Time
	case Far:
		h.roundTrip += f.Time
	case Stutter:
		h.gap = max(h.gap, f.Time)
	}
}

// begin reports whether the machine is free to update now, and if so takes it that it does.
func (h *handicap) begin(now time.Duration) bool {
	if h.begun && now < max(h.busyUntil, h.beganAt+h.gap) {
		return false
	}
	h.begun, h.beganAt, h.busyUntil = true, now, now
	return true
}

// stopwatch is the machine's clock within an Update, which only a slow Step moves.
func (h *handicap) stopwatch() time.Time { return time.Time{}.Add(h.busyUntil) }

// withNoise adds up to 10 µs to each reading of a stopwatch.
func withNoise(stopwatch func() time.Time, random rng.Source) func() time.Time {
	return func() time.Time { return stopwatch().Add(time.Duration(random.IntN(10_000))) }
}

// outbox holds each packet until its sender has done the steps before it, and then for
// the way to or from a far machine. It sits above the network, so any will do.
type outbox struct {
	handicaps [netplay.Referee + 1]*handicap
	held      []heldPacket // in the order of sending
	// reliableAt is when each route's last reliable packet is due. None may overtake it.
	reliableAt [netplay.Referee + 1][netplay.Referee + 1]time.Duration
}

type heldPacket struct {
	due       time.Duration
	transport netplay.Transport
	to        netplay.PeerID
	lane      netplay.Lane
	data      []byte
}

func (o *outbox) release(now time.Duration) {
	o.held = slices.DeleteFunc(o.held, func(p heldPacket) bool {
		if p.due <= now {
			p.transport.Send(p.to, p.lane, p.data)
		}
		return p.due <= now
	})
}

func (o *outbox) busy(now time.Duration) bool {
	return len(o.held) > 0 || slices.ContainsFunc(o.handicaps[:], func(h *handicap) bool { return h != nil && h.busyUntil > now })
}

// delayedTransport sends through an outbox.
type delayedTransport struct {
	netplay.Transport
	self   netplay.PeerID
	outbox *outbox
}

func (t delayedTransport) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	o := t.outbox
	from := o.handicaps[t.self]
	due := from.busyUntil + (from.roundTrip+o.handicaps[to].roundTrip)/2
	if lane == netplay.Reliable {
		due = max(due, o.reliableAt[t.self][to])
		o.reliableAt[t.self][to] = due
	}
	if due == from.beganAt && lane == netplay.Lossy {
		t.Transport.Send(to, lane, data)
		return
	}
	o.held = append(o.held, heldPacket{due, t.Transport, to, lane, slices.Clone(data)})
}
