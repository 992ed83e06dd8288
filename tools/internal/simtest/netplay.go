package simtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/plot"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/tools/internal/rtctest"
)

// Netplay is the netplay-test command.
type Netplay struct {
	Mode        flags.Mode          `placeholder:"M" help:"Arena's mode: ${modes}. The first is the default."`
	Seed        uint64              `default:"1" placeholder:"N" help:"Seed of the first run. Default: ${default}."`
	Seeds       flags.Count         `default:"1" placeholder:"N" help:"Runs to make, each with the next seed."`
	Ticks       flags.Count         `placeholder:"N" help:"Frames to confirm. Default: 3600, or 2400 with --chaos."`
	Delay       *netplay.Delay      `placeholder:"N|auto" help:"Input delay in ticks. Default: auto."`
	Link        *netsim.Link        `placeholder:"L" help:"Any of rtt=100ms,jitter=20ms,loss=5%,dup=1%,burst=4,kbit=1000."`
	Fault       []netplaytest.Fault `placeholder:"F" sep:"none" help:"A fault, and may be repeated: corrupt:1@600, drop:3@600[+1200], quit:3@600[+1200], late:3@600, blackout:1@600+120, pause:0@600+120, cut:1-2@600+240, oneway:1-2@600+240, split:0-1@600+240, skew:1@3%, delay:1@600=8, watch:0@600[+1200], slow:3@10ms, far:3@1000ms, stutter:3@1s. The last three may be limited, as in slow:3@600+1200=10ms. agree:0-1@600+240 pauses by agreement. With --referee, ref names it: cut:1-ref@600+240, drop:ref@600[+360], stall:ref@600+240, zombie:ref@600+240."`
	Referee     bool                `help:"Give the match a referee."`
	RefereeLink *netsim.Link        `placeholder:"L" help:"Each machine's link to the referee. Default: that of --link."`
	NoDirect    bool                `help:"With --referee, give the players no links to each other, as between strangers."`
	Chaos       bool                `help:"Draw links and faults from the seed. Without --mode or --fault, also draw 2 to 8 seats of a game made for the purpose."`
	Transport   string              `default:"sim" enum:"sim,webrtc" placeholder:"sim|webrtc" help:"A simulated network, or WebRTC on 127.0.0.1 in real time. Default: ${default}."`
	Record      string              `placeholder:"FILE" help:"Save the match as a replay that ends at --ticks. With --chaos it needs --mode."`
	Report      string              `placeholder:"FILE.html" help:"Save a page of plots: rollback depth, lead, round trip and stalls."`
	Desync      string              `placeholder:"FILE" help:"Save the run's first desync report, if it has one."`
	Loopback    bool                `hidden:"" help:"Has no effect: the test never leaves 127.0.0.1."`
	JSON        bool                `help:"Print one JSON object."`
}

// Validate refuses wrong usage.
func (c *Netplay) Validate() error {
	switch {
	case !c.Referee && (c.RefereeLink != nil || c.NoDirect):
		return errors.New("--referee-link and --no-direct need --referee")
	case c.Referee && c.Transport != "sim":
		return errors.New("--referee needs --transport sim: for a referee over WebRTC, queue two bots on a server")
	}
	return cmp.Or(c.scenario(c.Seed).Check(sim.MaxSeats), c.checkFiles())
}

// probes reports whether the runs use the protocol's own test game.
func (c *Netplay) probes() bool {
	return c.Chaos && c.Mode.Name == "" && len(c.Fault) == 0 && c.Transport == "sim"
}

func (c *Netplay) scenario(seed uint64) netplaytest.Scenario {
	players := c.Mode.OrDefault().Players
	s := netplaytest.Scenario{Seed: seed, Ticks: int(cmp.Or(c.Ticks, 3600))}
	for seat := range sim.Seat(players) {
		s.Machines = append(s.Machines, sim.SeatsOf(seat))
	}
	if c.probes() {
		players = 0
	}
	switch {
	case c.Chaos && c.Referee:
		s = netplaytest.RefereedChaos(seed, players, int(c.Ticks))
	case c.Chaos:
		s = netplaytest.Chaos(seed, players, int(c.Ticks))
	case c.Referee:
		s.Referee = &netplaytest.Referee{StoreTime: 10 * time.Millisecond}
	}
	if c.Referee {
		s.Referee.Link, s.Referee.NoDirectLinks = c.RefereeLink, s.Referee.NoDirectLinks || c.NoDirect
	}
	if c.RefereeLink != nil {
		maps.DeleteFunc(s.Links, func(ends [2]netplay.PeerID, _ netsim.Link) bool { return max(ends[0], ends[1]) == netplay.Referee })
	}
	if c.Delay != nil {
		s.Delay = *c.Delay
	}
	if c.Link != nil {
		s.Link, s.Links = *c.Link, nil
	}
	s.Faults = append(s.Faults, c.Fault...)
	return s
}

// outcome is one finished run.
type outcome struct {
	netplaytest.Scenario
	result netplaytest.Result
	err    error

	game  string
	rate  int
	trace *plot.Trace // nil without --report
}

func (c *Netplay) runSeed(seed uint64, progress func(tick int)) outcome {
	scenario := c.scenario(seed)
	if c.probes() {
		probe, cfg := ledgerRun(scenario)
		return play(c, probe, cfg, progress)
	}
	return play(c, game.New(), netplaytest.Config[game.State, game.Input, game.Effect]{
		Scenario: scenario, Setup: c.Mode.OrDefault().Setup(seed), Player: player, Corrupt: game.Corrupt, Record: c.Record != "",
	}, progress)
}

func play[S any, I, E comparable](c *Netplay, g sim.Game[S, I, E], cfg netplaytest.Config[S, I, E], progress func(tick int)) outcome {
	o := outcome{Scenario: cfg.Scenario, game: strings.TrimSpace(g.Name + " " + cfg.Setup.Options), rate: g.Rate()}
	if c.Report != "" {
		o.trace = new(plot.Trace)
	}
	cfg.EachTick = func(tick int, matches []*netplay.Match[S, I, E]) {
		progress(tick)
		for id, match := range matches[:netplay.FirstSpectator] {
			if o.trace != nil && match != nil {
				o.trace.Add(tick, netplay.PeerID(id), match.Stats())
			}
		}
	}
	if c.Transport == "webrtc" {
		network := rtctest.NewRealTime(o.Scenario)
		defer network.Close()
		cfg.Network = network
	}
	o.result, o.err = netplaytest.Run(g, cfg)
	return o
}

// Run runs the command.
func (c *Netplay) Run(ctx context.Context, console *report.Console) error {
	// Simulated runs share nothing, so each processor takes some. They are
	// tallied in order, so the result does not depend on how many there are.
	batch := 1
	if c.Transport == "sim" && c.Seeds > 1 {
		batch = 8 * runtime.GOMAXPROCS(0)
	}
	var sum tally
	for sum.Runs < int(c.Seeds) && sum.last.err == nil && ctx.Err() == nil {
		outcomes := make([]outcome, min(batch, int(c.Seeds)-sum.Runs))
		var runs sync.WaitGroup
		for i := range outcomes {
			seed := c.Seed + uint64(sum.Runs+i)
			runs.Go(func() {
				outcomes[i] = c.runSeed(seed, func(tick int) {
					if batch == 1 {
						console.Progress(func() string { return fmt.Sprintf("seed %d: tick %d", seed, tick) })
					}
				})
			})
		}
		runs.Wait()
		for _, o := range outcomes {
			sum.add(o)
			if o.err != nil {
				break
			}
		}
		console.Progress(func() string { return fmt.Sprintf("%d of %d seeds", sum.Runs, c.Seeds) })
	}

	err := ctx.Err()
	if sum.last.err != nil {
		err = fmt.Errorf("seed %d, %w\nrun it again with: %s", sum.last.Seed, sum.last.err, c.again(sum.last.Seed))
	}
	err = errors.Join(err, c.save(console, sum.last))
	return errors.Join(err, sum.print(console, c.JSON, err))
}

// again returns the command that repeats one run.
func (c *Netplay) again(seed uint64) string {
	words := []string{"retick netplay-test --seed", fmt.Sprint(seed)}
	add := func(given bool, flag string) {
		if given {
			words = append(words, flag)
		}
	}
	add(c.Chaos, "--chaos")
	add(c.Mode.Name != "", "--mode '"+c.Mode.Options+"'")
	add(c.Ticks != 0, fmt.Sprint("--ticks ", c.Ticks))
	add(c.Delay != nil, fmt.Sprint("--delay ", c.Delay))
	add(c.Link != nil, fmt.Sprintf("--link '%v'", c.Link))
	add(c.Referee, "--referee")
	add(c.RefereeLink != nil, fmt.Sprintf("--referee-link '%v'", c.RefereeLink))
	add(c.NoDirect, "--no-direct")
	add(c.Transport != "sim", "--transport "+c.Transport)
	for _, f := range c.Fault {
		add(true, "--fault "+f.String())
	}
	return strings.Join(words, " ")
}
