package server

import (
	"cmp"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// open returns the players' seats that no member has.
func (r *room) open() sim.SeatSet {
	open := sim.Setup{Seats: r.spec.Players}.AllSeats()
	for _, m := range r.members {
		open &^= m.seats
	}
	return open
}

// ready reports whether every seat has a player who would hear of the start.
func (r *room) ready() bool {
	return r.open() == 0 && !slices.ContainsFunc(r.members, func(m *member) bool { return m.plays() && m.out == nil })
}

func (r *room) addPlayer(h wire.Hello, now time.Time) (*member, error) {
	if r.match != nil {
		return r.addLatePlayer(h, now)
	}
	// A player who went away before the start must not block the room.
	free := r.open()
	var displaced []*member
	for _, m := range slices.Backward(r.members) {
		if free.Len() < h.Seats && m.plays() && m.awayFor(now) > holdPlace {
			free |= m.seats
			displaced = append(displaced, m)
		}
	}
	if free.Len() < h.Seats {
		return nil, wire.Full
	}
	for _, m := range displaced {
		r.remove(m)
	}
	return r.add(h, wire.Peer{}, sim.SeatsOf(slices.Collect(free.All())[:h.Seats]...)), nil
}

// addLatePlayer finds a machine with just the seats asked for, since a match's
// machines cannot be split or merged: a free one, or else one long deserted.
func (r *room) addLatePlayer(h wire.Hello, now time.Time) (*member, error) {
	open := r.open()
	if open != 0 && !r.spec.LateJoin {
		return nil, wire.Started
	}
	for id, machine := range r.match.Machines {
		if machine.Seats&open != 0 && machine.Seats.Len() == h.Seats {
			if peer, err := r.nextProcess(netplay.PeerID(id)); err == nil {
				return r.add(h, peer, machine.Seats), nil
			}
		}
	}
	for _, m := range r.members {
		if r.spec.LateJoin && m.seats.Len() == h.Seats && m.awayFor(now) > holdSeat {
			if peer, err := r.nextProcess(m.peer.ID); err == nil {
				r.remove(m)
				return r.add(h, peer, m.seats), nil
			}
		}
	}
	return nil, wire.Full
}

// start fixes the machines, in seat order. An open seat becomes a vacant
// machine. So does a player who is away, who may still come as a latecomer.
func (r *room) start() {
	match := &wire.Match{Seed: draw(), Vacant: r.open()}
	for seat := range r.open().All() {
		match.Machines = append(match.Machines, wire.Machine{Seats: sim.SeatsOf(seat)})
	}
	for _, m := range r.members {
		if m.plays() {
			match.Machines = append(match.Machines, wire.Machine{Seats: m.seats})
		}
	}
	slices.SortFunc(match.Machines, func(a, b wire.Machine) int { return cmp.Compare(a.Seats.First(), b.Seats.First()) })
	for _, m := range r.members {
		if !m.plays() {
			continue
		}
		m.peer.ID = netplay.PeerID(slices.Index(match.Machines, wire.Machine{Seats: m.seats}))
		if m.out == nil {
			match.Vacant |= m.seats
			m.peer.Attempt, r.attempts[m.peer.ID] = 1, 1
		}
	}
	r.match = match
	r.log.Info("match started", "machines", len(match.Machines), "vacant", match.Vacant)
}
