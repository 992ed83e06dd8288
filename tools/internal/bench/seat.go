package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Seat plays one side of the workload over WebRTC until so many frames are
// confirmed. It is [Play], here or in another process.
type Seat func(ctx context.Context, id netplay.PeerID, frames sim.Frame, in <-chan rtc.Signal, out func(rtc.Signal)) (Trace, error)

// Trace is what one side saw, and when. The times are the wall clock's, which a
// browser on the same machine shares.
type Trace struct {
	// Read holds each change of the local buttons, and Used each of the other side's.
	Read, Used []stamp
	// Confirmed holds the time at which each frame was, and Stalled that of each
	// tick lost to a full window.
	Confirmed, Stalled []time.Time
}

// stamp is an input, and when a tick first had it.
type stamp struct {
	Input uint16
	At    time.Time
}

// withChange adds s if its input differs from the last. Inputs start at 0.
func withChange(changes []stamp, s stamp) []stamp {
	if n := len(changes); n == 0 && s.Input == 0 || n > 0 && s.Input == changes[n-1].Input {
		return changes
	}
	return append(changes, s)
}

// watched are a workload's rules, and note when each frame's buttons from the far
// seat were first those that they are now.
type watched[S any, I comparable] struct {
	sim.Rules[S, I, struct{}]
	buttons func(I) uint16
	far     sim.Seat
	seen    map[sim.Frame]stamp
}

func (w watched[S, I]) Step(s *S, t *sim.Tick[I, struct{}]) {
	held := w.buttons(t.Inputs[w.far])
	if last, stepped := w.seen[t.Frame]; !stepped || last.Input != held {
		w.seen[t.Frame] = stamp{held, time.Now()}
	}
	w.Rules.Step(s, t)
}

// Play is a [Seat] of the standard workload.
func Play(ctx context.Context, id netplay.PeerID, frames sim.Frame, in <-chan rtc.Signal, out func(rtc.Signal)) (Trace, error) {
	return standard[small]().seat(ctx, id, frames, in, out)
}

// seat updates its match as a game's driver does: when a tick is due, and when a packet comes.
func (w workload[S, I]) seat(ctx context.Context, id netplay.PeerID, frames sim.Frame, in <-chan rtc.Signal, out func(rtc.Signal)) (trace Trace, err error) {
	mesh := rtc.New(rtc.Config{Self: rtc.Peer{ID: id}, Signal: out, Loopback: true})
	defer mesh.Close()
	mesh.Link(rtc.Peer{ID: 1 - id})

	watch, input := watched[S, I]{w.game.Rules, w.buttons, sim.Seat(1 - id), map[sim.Frame]stamp{}}, w.player(id)
	w.game.Rules = watch
	match, err := netplay.NewMatch(w.game, w.config(id, 2, mesh), netplay.Hooks[S, I, struct{}]{
		Input: func(seat sim.Seat, newest *S) I {
			held := input(seat, newest)
			trace.Read = withChange(trace.Read, stamp{w.buttons(held), time.Now()})
			return held
		},
	})
	if err != nil {
		return trace, err
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for match.Status().Phase != netplay.Ended {
		select {
		case <-timer.C:
		case <-mesh.Wake():
		case s := <-in:
			mesh.Deliver(s)
		case <-ctx.Done():
			return trace, context.Cause(ctx)
		}
		if err := match.Update(time.Now()); err != nil {
			return trace, err
		}
		status := match.Status()
		if status.Absent != 0 && sim.Frame(len(trace.Confirmed)) < frames {
			return trace, fmt.Errorf("the match broke up at frame %d: try a better link", status.Confirmed)
		}
		for f := sim.Frame(len(trace.Confirmed)); f < min(status.Confirmed, frames); f++ {
			trace.Used, trace.Confirmed = withChange(trace.Used, watch.seen[f]), append(trace.Confirmed, time.Now())
			delete(watch.seen, f-rollback.MaxWindow) // with few snapshots, a confirmed step may be taken again
		}
		for lost := int(match.Stats().StalledTicks); len(trace.Stalled) < lost; {
			trace.Stalled = append(trace.Stalled, time.Now())
		}
		// The other side cannot have played this far without confirming all its frames.
		if status.Confirmed > frames+window+inputDelay {
			match.Leave()
		}
		timer.Reset(max(match.UntilTick(), time.Millisecond))
	}
	return trace, nil
}
