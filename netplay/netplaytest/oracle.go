package netplaytest

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// The timeouts of every run. Chaos times its faults by them, and the oracle its deadlines.
const (
	dropAfter = 1500 * time.Millisecond
	countdown = 15 * time.Second
)

// recoveryTicks is the time that a match has to recover, once its faults and
// countdowns are over. Checksums go by ticks, so a slow game needs longer, and so
// does one whose state takes long to send.
func (o *oracle) recoveryTicks(rate int) int { return 5*max(rate, 60) + rate*(o.fetchSize>>14) }

// oracle holds what is known of the run as a whole.
type oracle struct {
	err           error
	abandoned     error // why the run has ended early, though every check held
	computed      map[milestone]bool
	history       history
	probation     int  // the longest so far, in ticks: a wait by design, like a countdown
	calmFrom      int  // the last tick of a fault or a countdown, so far
	lastCountdown int  // a countdown still running at this tick is a failure
	fetchSize     int  // what a joiner is sent: the largest sampled state, or a referee's log, in bytes
	split         bool // a countdown has run out
}

func (o *oracle) deadline(rate int) int { return o.calmFrom + o.recoveryTicks(rate) + o.probation }

func (o *oracle) remember(m milestone) {
	o.computed[m] = true
	if m.frame%keptMilestones == 0 {
		maps.DeleteFunc(o.computed, func(old milestone, _ bool) bool { return old.frame < m.frame-keptMilestones })
	}
}

// noteCountdown watches for the countdown that splits a match. What a machine shows is the
// wait for the last member to go silent, and ends early if that one turns out to be gone.
// So a countdown that has been shown for its whole length may run out at any moment too.
func (r *run[S, I, E]) noteCountdown(n *node[S, I, E]) {
	// A machine that has been paused sees up to 250 ms pass in one update.
	const lastMoment, length = 260 * time.Millisecond, int((countdown - dropAfter) / time.Second)
	s := &n.status
	// A referee may hear late that a pause is no longer wanted, and only then counts down.
	if r.referee != nil && s.Pause.ResumesIn > 0 && s.Countdown == 0 && r.tick < r.lastCountdown {
		r.calmFrom = max(r.calmFrom, r.tick)
	}
	if s.Countdown == 0 || r.referee != nil {
		n.uptime.calmAt = r.tick
	} else if r.tick < r.lastCountdown {
		r.calmFrom = max(r.calmFrom, r.tick)
		r.split = r.split || s.Local != 0 && (s.Countdown < lastMoment || r.tick-n.uptime.calmAt > length*r.game.Rate())
	}
}

// noteBenching allows for a probation of 1 s, which doubles each time.
func (r *run[S, I, E]) noteBenching(n *node[S, I, E]) {
	n.strikes = min(n.strikes+1, 6)
	r.probation = max(r.probation, r.game.Rate()<<(n.strikes-1))
}

func (r *run[S, I, E]) fail(n *node[S, I, E], err error) {
	if err == nil || r.err != nil {
		return
	}
	r.err = fmt.Errorf("tick %d, %s: %w", r.tick, n.name(), err)
}

func (n *node[S, I, E]) name() string {
	if n.id >= netplay.FirstSpectator {
		return fmt.Sprint("spectator ", n.id-netplay.FirstSpectator)
	}
	return fmt.Sprint("seat ", n.peer.Seats.First())
}

func (r *run[S, I, E]) failf(n *node[S, I, E], format string, args ...any) {
	r.fail(n, fmt.Errorf(format, args...))
}

// judge checks that the match recovers in time, and reports whether the run is
// over.
func (r *run[S, I, E]) judge() (over bool) {
	rate := r.game.Rate()
	var players, hampered sim.SeatSet
	if r.referee != nil {
		r.referee.watch()
	}
	stranded := func(n *node[S, I, E]) bool { return r.referee != nil && r.referee.stranded(n) }
	for _, n := range r.nodes {
		if n.condition.alive && !n.condition.frozen && !stranded(n) {
			players |= n.peer.Seats
			if n.condition.handicap.lasting {
				hampered |= n.peer.Seats
			}
			// The start waits 10 s for a machine before any countdown, and time in
			// which the waiting one does not run is not part of that.
			if n.status.Phase == netplay.Connecting && len(r.Faults) > 0 && n.uptime.awake < 11*time.Second {
				r.calmFrom = max(r.calmFrom, r.tick)
			}
		}
	}
	allHampered := r.referee != nil && r.referee.condition.handicap.lasting
	if allHampered {
		hampered = players
	}
	// A handicap that has ended is not over while it still holds up steps or packets.
	if hampered == 0 && r.outbox != nil && r.outbox.busy(r.elapsed) {
		r.calmFrom = max(r.calmFrom, r.tick)
	}
	if r.tick < r.calmFrom {
		return false
	}
	if players == 0 && slices.ContainsFunc(r.nodes, stranded) {
		r.referee.awaitGivingUp()
		return r.abandoned != nil
	}
	if players == 0 {
		r.err = fmt.Errorf("tick %d: no player is left", r.tick)
	}

	over = true
	var first *node[S, I, E]
	for _, n := range r.nodes {
		slow := allHampered || n.condition.handicap.lasting
		if !n.condition.alive || n.condition.frozen || stranded(n) || slow && (n.status.Benched != 0 || r.tick > r.deadline(rate) && r.sidelined(n)) {
			continue
		}
		problem := r.problem(n, players, hampered)
		if problem != "" && r.tick > r.deadline(rate) {
			r.failf(n, "%d s after the last fault or countdown, %s", r.recoveryTicks(rate)/rate, problem)
		}
		over = over && problem == "" && int(n.peer.Frame) >= r.Ticks && len(n.saboteur.plants) == 0
		switch {
		case !n.shadow.goal.reached || n.shadow.goal.doubtful || r.split || problem != "":
		case first == nil:
			first = n
		case over && n.shadow.goal.hash != first.shadow.goal.hash:
			r.failf(n, "its hash of frame %d is %016x, but seat %d has %016x", r.Ticks, n.shadow.goal.hash, first.peer.Seats.First(), first.shadow.goal.hash)
		}
	}
	return over
}

// sidelined reports whether a machine is on its way in, or the match goes on without it.
func (r *run[S, I, E]) sidelined(n *node[S, I, E]) bool {
	return n.status.Phase == netplay.Joining || r.history.absent&n.peer.Seats != 0
}

// problem says what keeps a machine from being well, if anything.
func (r *run[S, I, E]) problem(n *node[S, I, E], players, hampered sim.SeatSet) string {
	switch phase := n.status.Phase; {
	case phase != netplay.Playing && phase != netplay.Watching:
		return "it is " + phase.String()
	case r.tick-n.shadow.movedAt > 2*r.game.Rate():
		return "it confirms nothing"
	case n.shadow.tainted:
		return "its corruption is not repaired"
	case !r.split && n.status.Absent&^hampered != r.Setup.AllSeats()&^players:
		return "it disagrees on who is in the match"
	}
	return ""
}
