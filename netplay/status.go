package netplay

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/follower"
	"github.com/retick/retick/sim"
)

// Phase is what a match is doing.
type Phase uint8

const (
	// Connecting waits for the other machines, and for their players' setups.
	Connecting Phase = iota
	// Joining fetches a running match and catches up with it.
	Joining
	// Playing is the normal phase of a player's machine.
	Playing
	// Watching is the normal phase of a spectator.
	Watching
	// Leaving hands over the last inputs after [Match.Leave].
	Leaving
	// Ended follows Leaving or an error.
	Ended
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	return [...]string{"connecting", "joining", "playing", "watching", "leaving", "ended"}[p]
}

// Status is what a game shows its player about the match.
type Status struct {
	Phase Phase
	// Frame is the frame on screen. Confirmed is the last one that no
	// rollback or drop can change.
	Frame, Confirmed sim.Frame
	// Local holds this machine's seats, and Absent those with no player.
	Local, Absent sim.SeatSet
	// Host is the lowest seat of the machine whose state the others take after a desync.
	Host sim.Seat
	// WaitingFor holds the seats that the match is standing still for.
	WaitingFor sim.SeatSet
	// Countdown, when above 0, is the time until this side stops waiting.
	Countdown time.Duration
	// Benched, unless zero, says why the others are playing on without this
	// machine. It is Joining, and is let back in once it keeps up.
	Benched Slowness
	// PendingCommands counts this machine's commands that are not yet confirmed.
	PendingCommands int
	// Pause says who asks for one, and whether the match stands still for it.
	Pause PauseStatus
}

// Status returns where the match stands.
func (m *Match[S, I, E]) Status() Status { return m.driver.status() }

func (p *peer) status() Status {
	// noticeStall is how long a stall lasts before it is worth telling a player.
	const noticeStall = 250 * time.Millisecond
	s := Status{
		Phase: p.role.phase(), Frame: p.log.Simulated(), Confirmed: p.log.Confirmed(),
		Local: p.log.Seats(agree.Only(p.self)), Absent: p.log.Dropped(), Host: p.cfg.Machines[p.group.Views.Current().Host].First(),
		PendingCommands: p.member.exchange.Outbox.Pending(), Pause: p.pauseStatus(),
	}
	silent, countdown := p.group.Countdown()
	switch p.role {
	case connecting:
		s.WaitingFor, s.Countdown = p.log.Seats(p.group.Detector.Unmet(p.group.Views.Others())), countdown
	case joining, watching:
		if benched, _ := p.follower.Benched(); benched {
			s.Benched = slowness(p.clock)
		}
		if quiet, left, then := p.follower.Silence(); quiet >= p.cfg.DropAfter && then != follower.MatchClosed {
			s.Countdown = left
		}
	case playing:
		if !p.member.exchange.InControl() && p.rejoins > 0 {
			s.Phase = Joining
		} else if s.Frame < p.firstShown {
			s.Phase = Connecting
		}
		if countdown > 0 {
			s.WaitingFor, s.Countdown = p.log.Seats(silent), countdown
		} else if p.pacer.SinceStep() > noticeStall {
			s.WaitingFor = p.log.Seats(p.member.lacking())
		}
	}
	return s
}

// Slowness is why a machine cannot keep up with a match.
type Slowness uint8

// The kinds of slowness. The zero value is none.
const (
	SlowConnection Slowness = iota + 1
	SlowComputer
)

// slowness says why this machine would have been benched.
func slowness(c *clock.Clock) Slowness {
	if c.Hitched() {
		return SlowComputer
	}
	return SlowConnection
}

// String returns words for the machine's player, or "" for none.
func (s Slowness) String() string {
	switch s {
	case SlowConnection:
		return "your connection is too slow"
	case SlowComputer:
		return "your computer is too slow"
	}
	return ""
}
