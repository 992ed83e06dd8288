// Package bench is the `retick bench` command: the engine's cost on a
// workload, with checksums, time sync and membership all on.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/report"
)

// Command holds the flags.
type Command struct {
	Workload string        `default:"standard" enum:"standard,analog,physics" placeholder:"standard|analog|physics" help:"Buttons and a free step; a stick too; or a box2d world of 200 bodies. Default: ${default}."`
	Display  int           `placeholder:"HZ" help:"Updates a second, from 20 up. Default, and at most: one for each tick."`
	Peers    int           `default:"2" placeholder:"N" help:"Machines, of one seat each: 2 to 8. Default: ${default}."`
	Ticks    flags.Count   `placeholder:"N" help:"Ticks to measure, after a warm-up. Default: 72000, 1200 for physics, or a minute with --wire."`
	Loss     percent       `placeholder:"PERCENT" help:"Packets lost in each direction, up to 50."`
	State    string        `default:"4KiB" enum:"4KiB,64KiB,1MiB" placeholder:"4KiB|64KiB|1MiB" help:"The state's size. Default: ${default}."`
	NoFloor  bool          `help:"Leave out the floor's run, for counting instructions."`
	Wire     bool          `help:"Play in real time over WebRTC on 127.0.0.1, and measure UDP traffic and the age of inputs."`
	Link     *netsim.Link  `placeholder:"L" help:"With --wire, the link beneath SCTP, such as rtt=100ms,jitter=20ms,loss=5%. Default: rtt=100ms."`
	Blackout time.Duration `placeholder:"TIME" help:"With --wire, cut the link for this long, up to 2s, after every 3 s of play."`
	JSON     bool          `help:"Print one JSON object."`
}

type percent float64

// UnmarshalText takes a number with or without its sign.
func (p *percent) UnmarshalText(text []byte) error {
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(string(text)), "%")), 64)
	*p = percent(n)
	if err != nil || !(n >= 0 && n <= 50) {
		return fmt.Errorf("%q is not a percentage from 0 to 50", text)
	}
	return nil
}

// Validate refuses wrong usage.
func (c *Command) Validate() error {
	if c.Peers < 2 || c.Peers > sim.MaxSeats {
		return fmt.Errorf("--peers is %d: give 2 to %d", c.Peers, sim.MaxSeats)
	}
	if c.Display != 0 && c.Display < 20 {
		return fmt.Errorf("--display is %d: give 20 or more pictures a second", c.Display)
	}
	if c.Workload == "physics" && c.State != "4KiB" {
		return errors.New("the physics workload has a state of its own: leave out --state")
	}
	return c.validateWire()
}

// Run runs the workload once.
func (c *Command) Run(ctx context.Context, console *report.Console) error {
	if c.Wire {
		return c.runWire(ctx, console)
	}
	f, err := c.workload().run(ctx, c)
	if c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			report.Outcome
			figures
		}{report.OutcomeOf(err), f}))
	} else if err != nil {
		return err
	}
	fmt.Fprintf(console.Out, "a peer's tick  %.0f ns, %.2f steps, %.3g allocations\n", f.NsPerTick, f.StepsPerTick, f.AllocsPerTick)
	if f.EnginePercent > 0 {
		fmt.Fprintf(console.Out, "the engine     %.0f%% of that time, and Step the rest\n", f.EnginePercent)
	}
	if f.AddedDelay > 0 {
		fmt.Fprintf(console.Out, "added delay    %d ticks, since this machine could not afford its rollbacks\n", f.AddedDelay)
	}
	if !c.NoFloor {
		fmt.Fprintf(console.Out, "its floor      %.0f ns, with a copy for each step and no engine\n", f.FloorNsPerTick)
	}
	fmt.Fprintf(console.Out, "a link         %.0f bytes and %.1f packets a second, each way\nrollbacks      %.2f ticks deep\nstalled ticks  %d\n",
		f.BytesPerS, f.PacketsPerS, f.MeanDepth, f.StalledTicks)
	return nil
}

// runner is a workload of any game.
type runner interface {
	run(context.Context, *Command) (figures, error)
	// seat is a [Seat] of it.
	seat(ctx context.Context, id netplay.PeerID, frames sim.Frame, in <-chan rtc.Signal, out func(rtc.Signal)) (Trace, error)
	rate() int
}

func (c *Command) workload() runner {
	if c.Workload == "physics" {
		return physics()
	}
	return map[string]runner{
		"standard 4KiB": standard[small](), "standard 64KiB": standard[medium](), "standard 1MiB": standard[large](),
		"analog 4KiB": analog[small](), "analog 64KiB": analog[medium](), "analog 1MiB": analog[large](),
	}[c.Workload+" "+c.State]
}

func (w workload[S, I]) rate() int { return w.game.Rate() }

func (w workload[S, I]) run(ctx context.Context, c *Command) (figures, error) {
	// A collection set off by the setup would add its own allocations to the count, and
	// under callgrind millions of instructions that differ from run to run. Physics makes garbage.
	if c.Workload != "physics" {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
	}
	m, err := newMatch(w, c)
	if err != nil {
		return figures{}, err
	}
	ticks := cmp.Or(int(c.Ticks), w.ticks)
	f, err := m.measure(ctx, ticks)
	if err == nil && !c.NoFloor {
		f.FloorNsPerTick = float64(m.floor(f.leastSteps, ticks)) / float64(ticks*c.Peers)
	}
	return f, err
}
