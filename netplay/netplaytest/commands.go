package netplaytest

import (
	"errors"
	"math"
	"slices"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// sender is the commands of one process.
type sender[S any, I, E comparable] struct {
	owner      *node[S, I, E]
	commanders [sim.MaxSeats]func(*S) sim.Command
	setups     []sim.Command

	sent    [sim.MaxSeats][]sim.Command
	since   sim.Frame // the first frame that it may have played
	pending int       // at its end
	inDoubt bool
}

const never sim.Frame = math.MaxInt32

func (n *node[S, I, E]) newSender() *sender[S, I, E] {
	r, s := n.run, &sender[S, I, E]{owner: n}
	if n.attempts > 0 {
		s.since = never
	}
	for seat := range n.peer.Seats.All() {
		s.commanders[seat] = r.Commander(r.Seed+uint64(n.attempts), seat)
		if r.game.PlayerSetup == nil {
			continue
		}
		first := new(S)
		r.game.Rules.Init(first, r.Setup)
		setup := s.commanders[seat](first)
		s.setups = append(s.setups, setup)
		s.add(seat, setup)
	}
	r.senders = append(r.senders, s)
	return s
}

func (s *sender[S, I, E]) add(seat sim.Seat, command sim.Command) {
	if command.Name != "" {
		command.Seat = seat
		s.sent[seat] = append(s.sent[seat], command)
	}
}

func (s *sender[S, I, E]) send(seat sim.Seat, newest *S) {
	n, command := s.owner, s.commanders[seat](newest)
	if command.Name == "" {
		return
	}
	switch err := n.match.Send(seat, command); {
	case err == nil:
		s.add(seat, command)
	case !errors.Is(err, netplay.ErrTooManyCommands) && n.match.Status().Phase != netplay.Leaving:
		n.run.fail(n, err)
	}
}

func (s *sender[S, I, E]) note(e netplay.Event) {
	if e.Kind == netplay.Joined && e.Seats == s.owner.peer.Seats {
		s.since = min(s.since, e.Frame)
	}
	s.inDoubt = s.inDoubt || e.Kind == netplay.CommandsInDoubt
}

// checkCommands holds what each process sent against what the match confirmed of its seats,
// from its first frame to that of its successor.
func (r *run[S, I, E]) checkCommands() {
	if r.referee != nil {
		r.checkLoggedCommands()
		return
	}
	var until [netplay.MaxPeers]sim.Frame
	for id := range until {
		until[id] = never
	}
	for _, s := range slices.Backward(r.senders) {
		n := s.owner
		if !r.split && !s.inDoubt {
			s.check(until[n.id])
		}
		until[n.id] = min(until[n.id], s.since)
	}
}

func (s *sender[S, I, E]) check(until sim.Frame) {
	n, left, missing := s.owner, s.sent, 0
	for _, c := range n.run.history.commands {
		if c.Frame < s.since || c.Frame >= until || !n.peer.Seats.Has(c.Seat) {
			continue
		}
		if len(left[c.Seat]) == 0 || left[c.Seat][0] != c.Command {
			n.run.failf(n, "frame %d has a command %q of seat %d that is not the next one sent: one was lost or doubled", c.Frame, c.Name, c.Seat)
			return
		}
		left[c.Seat] = left[c.Seat][1:]
	}
	for _, commands := range left {
		missing += len(commands)
	}
	if missing > s.pending {
		n.run.failf(n, "%d of its commands were never confirmed, but it counted %d as pending", missing, s.pending)
	}
}

// checkLoggedCommands is checkCommands for a match with a referee, where a process may follow another
// with no frame between them.
func (r *run[S, I, E]) checkLoggedCommands() {
	for _, n := range r.nodes {
		senders := slices.DeleteFunc(slices.Clone(r.senders), func(s *sender[S, I, E]) bool { return s.owner != n })
		for seat := range n.peer.Seats.All() {
			var logged []sim.Command
			for _, c := range r.history.commands {
				if c.Seat == seat {
					logged = append(logged, c.Command)
				}
			}
			if !accountFor(senders, seat, logged) {
				r.failf(n, "the log's %d commands of seat %d are not those that were sent: one was lost, doubled or overtaken", len(logged), seat)
			}
		}
	}
}

// accountFor reports whether a seat's commands are those of each process in turn, but for the last
// few of each, which were pending when it ended.
func accountFor[S any, I, E comparable](senders []*sender[S, I, E], seat sim.Seat, logged []sim.Command) bool {
	if len(senders) == 0 {
		return len(logged) == 0
	}
	sent := senders[0].sent[seat]
	for count := min(len(sent), len(logged)); count >= max(len(sent)-senders[0].pending, 0); count-- {
		if slices.Equal(sent[:count], logged[:count]) && accountFor(senders[1:], seat, logged[count:]) {
			return true
		}
	}
	return false
}
