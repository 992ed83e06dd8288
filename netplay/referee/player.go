package referee

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/sim"
	"golang.org/x/time/rate"
)

const (
	// An input may be late by its player's one-way trip, twice the jitter and lateMargin, which
	// is time for four more packets. It is never waited for longer than maxLateness.
	lateMargin, maxLateness = 120 * time.Millisecond, 300 * time.Millisecond
	// absentAfter is how long a player's inputs are replaced before its seats are empty.
	absentAfter = 1500 * time.Millisecond

	// A machine may add so many bytes of commands to the log, a second and at once. An honest one
	// keeps below that, and sends again what is left out.
	commandRate, commandBurst = 6 << 10, 20 << 10
)

// player rules on the inputs of one machine.
//
// Invariant: a ruling is never changed, and each bundle of commands is taken once, in order.
type player struct {
	clock  *clock.Clock
	stream *rulings.Stream
	seats  sim.SeatSet

	given    sim.Frame // the end of the last input that came in time
	attempt  uint16    // of the last bundle of commands
	bundles  int       // that process's
	commands *rate.Limiter

	quit, pauses bool
}

func newPlayer(c *clock.Clock, stream *rulings.Stream, seats sim.SeatSet, commands bool) player {
	p := player{clock: c, stream: stream, seats: seats, quit: stream.Last().Kind == rulings.Quit}
	p.commands = rate.NewLimiter(0, 0)
	if commands {
		p.commands = rate.NewLimiter(commandRate, commandBurst)
	}
	for i := range stream.Len() {
		if run := stream.At(i); run.Kind == rulings.Given {
			p.note(&run)
		}
	}
	return p
}

// note takes account of a run that was given in time.
func (p *player) note(run *rulings.Run) {
	p.given = run.End
	if len(run.Commands) > 0 {
		p.attempt, p.bundles = run.Attempt, run.Bundle+1
	}
}

// due returns the number of a process's next bundle.
func (p *player) due(attempt uint16) int {
	if attempt != p.attempt {
		return 0
	}
	return p.bundles
}

// fits reports whether a batch could be this machine's own.
func (p *player) fits(own rulings.Batch) bool {
	for run, ok := own.Next(); ok; run, ok = own.Next() {
		if run.Kind != rulings.Given || len(run.Input) > p.seats.Len()*sim.MaxInputSize {
			return false
		}
	}
	return true
}

// take rules on a submission's inputs before a frame, where it has not ruled yet. Only a fresh
// submission, the newest so far, says what the player wants.
func (p *player) take(in *rulings.Submission, fresh bool, horizon sim.Frame) {
	if fresh {
		p.pauses, p.quit = in.Pauses, p.quit && in.Quits // one that is back has restarted
	}
	own := in.Own
	for run, ok := own.Next(); ok && !p.quit && run.Start < horizon; run, ok = own.Next() {
		p.miss(run.Start, rulings.Absent)
		run = run.From(p.stream.End())
		run.End = min(run.End, horizon)
		if run.End <= run.Start {
			continue
		}
		run.Attempt = in.Attempt
		if len(run.Commands) > 0 && (run.Bundle != p.due(in.Attempt) || in.Attempt < p.attempt || !p.commands.AllowN(p.clock.Time(), len(run.Commands))) {
			run.Commands = nil
		}
		if in.Opens && p.due(in.Attempt) == 0 && len(run.Commands) == 0 && p.commands.Burst() > 0 {
			continue
		}
		p.stream.Append(run)
		p.note(&run)
	}
	p.quit = p.quit || fresh && in.Quits
}

// ruleOnLate rules on the frames before a limit whose inputs have had their time. A machine that is
// gone is ruled on ahead of the clock, so that not even a match in lockstep waits for it.
func (p *player) ruleOnLate(now float64, limit sim.Frame, link *client) {
	lateness := maxLateness
	if trip, jitter := link.meter.RoundTrip(); trip > 0 {
		lateness = min(trip/2+2*jitter+lateMargin, maxLateness)
	}
	if p.quit || !p.stream.Last().Kind.Present() && !link.heardWithin(p.clock, time.Second) {
		lateness = -maxLateness
	}
	end, empty := min(sim.Frame(math.Floor(now-p.clock.Ticks(lateness)))+1, limit), rulings.Absent
	if link.catchingUp(p.clock, end) {
		empty = rulings.CatchingUp
	}
	p.miss(end, empty)
}

// miss rules that no input came for the frames before one. empty is the ruling for those in which the
// seats are empty, unless the player has quit.
func (p *player) miss(end sim.Frame, empty rulings.Kind) {
	last := p.stream.Last()
	if p.quit {
		empty = rulings.Quit
	} else if last.Kind.Present() {
		until := min(end, p.given+sim.Frame(p.clock.Ticks(absentAfter)))
		p.stream.Append(rulings.Run{Start: last.End, End: until, Kind: rulings.Replaced, Input: last.Input})
	}
	p.stream.Append(rulings.Run{Start: p.stream.End(), End: end, Kind: empty})
}
