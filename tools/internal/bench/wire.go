package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/tools/internal/rtctest"
)

const (
	wireWarmUp   = 2 * tickRate
	maxWireTicks = 3600 * tickRate
	// minBlackoutTicks hold a whole blackout and the play after it, wherever the run starts.
	minBlackoutTicks = 10 * tickRate
	// After 3 s of silence a mesh dials again, which a cable does not carry.
	maxBlackout = 2 * time.Second
	// blackoutGap is the play before each blackout. It is no multiple of SCTP's or
	// ICE's timers, so blackouts meet them in every phase.
	blackoutGap = 3037 * time.Millisecond
)

func (c *Command) validateWire() error {
	switch {
	case !c.Wire && (c.Link != nil || c.Blackout != 0):
		return errors.New("--link and --blackout need --wire")
	case !c.Wire:
	case c.Loss != 0:
		return fmt.Errorf("--wire takes its loss from the link: give --link rtt=100ms,loss=%v%%", c.Loss)
	case c.Link != nil && c.Link.DupPercent != 0:
		return errors.New("--wire duplicates nothing, since DTLS would discard the copies: leave dup out of --link")
	case c.Peers != 2 || c.State != "4KiB" || c.Display != 0 || c.NoFloor:
		return errors.New("--wire measures one link: leave out --peers, --state, --display and --no-floor")
	case c.Blackout < 0 || c.Blackout > maxBlackout:
		return fmt.Errorf("--blackout is %v: give a time up to %v", c.Blackout, maxBlackout)
	case c.Ticks != 0 && c.Ticks < tickRate || c.Ticks > maxWireTicks:
		return fmt.Errorf("--ticks is %d: with --wire, give %d to %d", c.Ticks, tickRate, maxWireTicks)
	case c.Blackout != 0 && c.Ticks != 0 && c.Ticks < minBlackoutTicks:
		return fmt.Errorf("--ticks is %d, too few to time a blackout: give at least %d", c.Ticks, minBlackoutTicks)
	}
	return nil
}

func (c *Command) runWire(ctx context.Context, console *report.Console) error {
	rate := c.workload().rate()
	w := Wire{Link: *cmp.Or(c.Link, &netsim.Link{RTT: 100 * time.Millisecond}), Blackout: c.Blackout, Ticks: sim.Frame(cmp.Or(int(c.Ticks), 60*rate))}
	console.Note(fmt.Sprintf("playing for about %d s", int(wireWarmUp+w.Ticks)/rate))
	f, err := w.Measure(ctx, [2]Seat{c.workload().seat, c.workload().seat})
	if c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			report.Outcome
			WireFigures
		}{report.OutcomeOf(err), f}))
	} else if err == nil {
		fmt.Fprint(console.Out, f)
	}
	return err
}

// Wire is a run of the workload in real time, over a link that acts on UDP datagrams.
type Wire struct {
	Link     netsim.Link
	Blackout time.Duration
	Ticks    sim.Frame
}

// wiretap is the link, and keeps what was put on it.
type wiretap struct {
	began    time.Time
	blackout time.Duration
	paths    [2]*netsim.Path
	sent     [2][]datagram
}

type datagram struct {
	at   time.Time
	size int
}

func (t *wiretap) fate(from, _ netplay.PeerID, size int) (time.Duration, bool) {
	now, size := time.Now(), size+rtctest.Headers
	t.sent[from] = append(t.sent[from], datagram{now, size})
	delay, arrives := t.paths[from].Fate(now.Sub(t.began), size)
	return delay, !arrives || t.dark(now)
}

func (t *wiretap) dark(at time.Time) bool {
	return at.Sub(t.began)%(blackoutGap+t.blackout) >= blackoutGap
}

// Measure plays the run between two seats.
func (w Wire) Measure(ctx context.Context, seats [2]Seat) (WireFigures, error) {
	tap := &wiretap{began: time.Now(), blackout: w.Blackout, paths: [2]*netsim.Path{netsim.NewPath(w.Link, 1), netsim.NewPath(w.Link, 2)}}
	cable, err := rtctest.NewCable(tap.fate)
	if err != nil {
		return WireFigures{}, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	signals := [2]chan rtc.Signal{make(chan rtc.Signal, 64), make(chan rtc.Signal, 64)}
	carry := func(s rtc.Signal) {
		select {
		case signals[s.To.ID] <- cable.Divert(s):
		default: // its seat has finished
		}
	}
	var traces [2]Trace
	var playing sync.WaitGroup
	for id, seat := range seats {
		playing.Go(func() {
			var err error
			if traces[id], err = seat(ctx, netplay.PeerID(id), wireWarmUp+w.Ticks, signals[id], carry); err != nil {
				fail(err)
			}
		})
	}
	playing.Wait()
	cable.Close()
	if err := context.Cause(ctx); err != nil {
		return WireFigures{}, err
	}
	return tap.figures(traces, w.Link.RTT/2)
}
