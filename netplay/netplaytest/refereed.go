package netplaytest

import (
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// refereeWait is how long a machine waits for a silent referee.
const refereeWait = 45 * time.Second

// refereeing is a run's referee, and the oracle's part for it. The run's history is a straight run of
// the stored log, so no machine can confirm a frame that is not there.
type refereeing[S any, I, E comparable] struct {
	server
	run *run[S, I, E]

	streams  []rulings.Stream
	read     int // segments
	reader   *rulings.Reader[I]
	layout   *sim.Layout[S]
	straight *S
	tick     sim.Tick[I, E]

	replaced  [sim.MaxSeats]int // frames of the log, by machine
	reachedAt []time.Duration   // when the referee's clock or a player first came to each frame
}

func newRefereeing[S any, I, E comparable](r *run[S, I, E]) (_ *refereeing[S, I, E], err error) {
	f := &refereeing[S, I, E]{run: r, streams: make([]rulings.Stream, len(r.Machines)), straight: new(S)}
	f.server = server{Referee: *r.Referee, network: r.Network, random: rng.New(r.Seed).Stream(0x5e7e), cfg: referee.Config{
		Machines: r.Machines, Vacant: r.vacant, WatchDelay: r.Referee.WatchDelay, NoLookAhead: r.Referee.NoLookAhead,
	}}
	r.game.Rules.Init(f.straight, r.Setup)
	f.tick.Inputs = make([]I, r.Setup.Seats)
	f.layout, _ = r.game.StateLayout() // as the run has done before
	f.reader, err = rulings.NewReader(r.game)
	return f, err
}

func (f *refereeing[S, I, E]) fail(err error) {
	if r := f.run; err != nil && r.err == nil {
		r.err = fmt.Errorf("tick %d, the referee: %w", r.tick, err)
	}
}

// advance lets time pass up to a moment, with the referee's updates in it.
func (f *refereeing[S, I, E]) advance(to time.Duration) {
	r := f.run
	for at := f.updatedAt + refereeGap; at <= to; at += refereeGap {
		r.advance(at)
		if refused := f.update(at); refused > 0 {
			f.fail(fmt.Errorf("it refused %d packets of honest machines", refused))
		}
		for ; f.read < len(f.store.segments); f.read++ {
			_, err := rulings.Extend(f.streams, f.store.segments[f.read])
			f.fail(err)
			f.playLog()
			r.fetchSize += len(f.store.segments[f.read])
		}
		if r.outbox != nil {
			r.outbox.release(at)
		}
	}
}

// playLog extends the history to the end of what is stored.
func (f *refereeing[S, I, E]) playLog() {
	r, t := f.run, &f.tick
	for t.Frame = sim.Frame(len(r.history.hashes)); t.Frame < f.streams[0].End(); t.Frame++ {
		t.Absent, t.Commands, t.Effects = r.Setup.AllSeats(), t.Commands[:0], t.Effects[:0]
		for m, seats := range r.Machines {
			run := f.streams[m].At(f.streams[m].Search(t.Frame)).From(t.Frame)
			if run.Kind.Present() {
				t.Absent &^= seats
			}
			if run.Kind == rulings.Replaced {
				f.replaced[m]++
			}
			for rest := seats; rest != 0; rest &= rest - 1 {
				t.Inputs[rest.First()] = f.reader.Input(&run, seats, rest.First())
				if command := f.reader.Command(&run, rest.First()); command.Name != "" {
					t.Commands = append(t.Commands, command)
				}
			}
		}
		slices.SortFunc(t.Commands, func(a, b sim.Command) int { return int(a.Seat) - int(b.Seat) })
		f.straight = f.layout.Next(f.straight)
		r.nodes[0].step(f.straight, t)
		r.history.add(r.layout.Hash(f.straight), t.Absent, t.Commands, r.Ticks)
	}
}

// checkConfirmed holds a frame that a machine confirms against the stored log.
func (f *refereeing[S, I, E]) checkConfirmed(n *node[S, I, E], frame sim.Frame, hash uint64) {
	switch r := f.run; {
	case int(frame) > len(r.history.hashes):
		r.failf(n, "it confirmed frame %d, but the stored log ends at %d", frame, len(r.history.hashes))
	case hash != r.history.hashes[frame-1]:
		r.failf(n, "it confirmed a frame %d that differs from the stored log's", frame)
	}
}

// watch checks, after each tick, that no spectator has the frames of the present. It also allows
// for the referee's wait for its players.
func (f *refereeing[S, I, E]) watch() {
	r, newest := f.run, sim.Frame(0)
	if f.live != nil {
		status := f.live.Status()
		newest = status.Clock
		if status.Phase == referee.Gathering && r.tick < r.lastCountdown {
			r.calmFrom = max(r.calmFrom, r.tick)
		}
	}
	for _, n := range r.nodes[:len(r.Machines)] {
		newest = max(newest, n.status.Frame)
	}
	for len(f.reachedAt) <= int(newest) {
		f.reachedAt = append(f.reachedAt, r.elapsed)
	}
	// A frame is stamped up to a tick late, and the referee's clock may be fast.
	least := time.Duration(float64(f.WatchDelay)/(1+max(f.condition.skew, 0))*0.95) - 2*time.Second/time.Duration(r.game.Rate())
	if r.Window != 0 { // a player's inputs may be that far past its screen
		least -= rollback.MaxWindow * time.Second / time.Duration(r.game.Rate())
	}
	for _, n := range r.nodes[len(r.Machines):] {
		frame := int(n.status.Frame) - 1
		if n.match != nil && frame >= 0 && least > 0 && (frame >= len(f.reachedAt) || r.elapsed-f.reachedAt[frame] < least) {
			r.failf(n, "it shows frame %d before the watch delay of %v is over", frame+1, f.WatchDelay)
		}
	}
}

// stranded reports whether a machine has lost the referee for good.
func (f *refereeing[S, I, E]) stranded(n *node[S, I, E]) bool {
	return slices.ContainsFunc(f.run.Faults, func(fault Fault) bool {
		gone := fault.Seats[0] == RefereeSeat && (fault.Kind == Drop || fault.Kind == Pause)
		return fault.Ticks == 0 && fault.active(f.run.tick) && (gone || cutsEither(fault, n.endpoints(), refereeEndpoint))
	})
}

// awaitGivingUp is the end of a run in which no player can reach the referee. Each must end by itself.
func (f *refereeing[S, I, E]) awaitGivingUp() {
	r := f.run
	for _, n := range r.nodes {
		if n.match == nil || n.condition.frozen || !f.stranded(n) {
			continue
		}
		if r.tick > r.deadline(r.game.Rate())+2*int(refereeWait/time.Second)*r.game.Rate() {
			r.failf(n, "it still waits for a referee that is gone")
		}
		return
	}
	r.abandoned = fmt.Errorf("tick %d: the referee is out of reach for good, so the match has ended with %d frames stored, and none taken back: %w",
		r.tick, len(r.history.hashes), netplay.ErrUnreachable)
}

// checkFairness checks that a sound machine has not paid for the faults of another. A fault of the
// referee may stall it, and cost it the inputs of a moment.
func (f *refereeing[S, I, E]) checkFairness() {
	r, outages := f.run, 0
	for _, fault := range r.Faults {
		if fault.hitsReferee() {
			outages++
		}
		if fault.Seats[0] == RefereeSeat && fault.Kind.hampers() {
			return // no link to it is sound
		}
	}
	for _, n := range r.nodes[:len(r.Machines)] {
		trace := len(r.history.hashes)/200 + (1+4*outages)*r.game.Rate()/10
		switch s := n.peer.Stats; {
		case s.ReplacedInputs > f.replaced[n.id]:
			r.failf(n, "it counts %d replaced inputs, but the log has %d", s.ReplacedInputs, f.replaced[n.id])
		case !f.sound(n):
		case f.replaced[n.id] > trace:
			r.failf(n, "its link to the referee is sound, but %d of its inputs were replaced", f.replaced[n.id])
		case s.StalledTicks > 0 && outages == 0 && r.Window == 0:
			r.failf(n, "its link to the referee is sound, but it stalled for %d ticks", s.StalledTicks)
		}
	}
}

// sound reports whether no fault touches a machine or its link to the referee, and that link is fair.
func (f *refereeing[S, I, E]) sound(n *node[S, I, E]) bool {
	r := f.run
	fair := func(l netsim.Link) bool {
		return l.RTT <= 250*time.Millisecond && l.Jitter <= 30*time.Millisecond && l.LossPercent <= 5 && l.Burst <= 1 && l.Kbit == 0
	}
	touches := func(fault Fault) bool {
		switch fault.Kind {
		case Drop, Quit, Pause, Slow, Far, Stutter:
			return r.subject(fault) == n
		case Skew:
			return (r.subject(fault) == n || fault.Seats[0] == RefereeSeat) && max(fault.Value, -fault.Value) > 2
		}
		return (fault.Kind == Split || !fault.hitsReferee()) && cutsEither(fault, n.endpoints(), refereeEndpoint)
	}
	return fair(r.linkOf(n.id, netplay.Referee)) && fair(r.linkOf(netplay.Referee, n.id)) && f.StoreTime <= storeGap &&
		r.UpdateEvery[n.id]*30 <= r.game.Rate()*r.passes() && !slices.ContainsFunc(r.Faults, touches)
}

// inflict is the referee's share of the run's.
func (f *refereeing[S, I, E]) inflict() {
	r, alive, haunted := f.run, true, false
	f.condition.paused, f.stalled = false, false
	f.condition.handicap.clear()
	for _, fault := range r.Faults {
		if fault.Seats[0] != RefereeSeat || !fault.active(r.tick) {
			continue
		}
		switch fault.Kind {
		case Drop:
			alive = false
		case Pause:
			f.condition.paused = true
		case Stall:
			f.stalled = true
		case Far, Stutter:
			f.condition.handicap.add(fault)
		case Skew:
			f.condition.skew = fault.Value / 100
		case Zombie:
			haunted = true
			if fault.Tick == r.tick && f.live != nil {
				f.fail(f.supplant(r.elapsed, time.Duration(fault.Ticks)*time.Second/time.Duration(r.game.Rate())))
			}
		}
	}
	switch {
	case !alive:
		f.stop()
	case f.live == nil:
		f.fail(f.start(r.outbox))
	case !haunted:
		f.zombie = nil
	}
	for _, n := range r.nodes {
		r.Network.SetCut(n.id, netplay.Referee, r.cut(n.endpoints(), refereeEndpoint))
		r.Network.SetCut(netplay.Referee, n.id, r.cut(refereeEndpoint, n.endpoints()))
	}
}
