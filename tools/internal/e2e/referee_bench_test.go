//go:build e2e

package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

var refereedMatches = flag.Int("matches", 0, "measure the server with so many ranked matches")

// hollow stands in for Arena at a client, so that one machine can play hundreds. The server's
// judge still runs Arena itself.
type hollow struct{}

func (hollow) Init(*uint32, sim.Setup) {}
func (hollow) Step(s *uint32, t *sim.Tick[game.Input, struct{}]) {
	*s = *s*31 + uint32(t.Inputs[0]) + uint32(t.Inputs[1])<<16
}

// crowd counts what its players' matches have done.
type crowd struct{ playing, frames, replaced, stalled atomic.Int64 }

// play is one player of a ranked duel, at 60 display frames a second, whose buttons change 6 times a second.
func (c *crowd) play(ctx context.Context, url string) error {
	arena := game.New()
	room, err := lobby.Find(ctx, lobby.Options{Server: url, Game: arena.Name, Version: arena.Version(), Profile: lobby.NewProfile()},
		lobby.Queue{Name: "1v1", Ranked: true}, lobby.RoomSpec{})
	if err != nil {
		return err
	}
	defer room.Leave()
	cfg, err := room.Wait(ctx)
	if err != nil {
		return err
	}
	var held game.Input
	match, err := netplay.NewMatch(sim.Game[uint32, game.Input, struct{}]{Name: arena.Name, Rules: hollow{}}, cfg, netplay.Hooks[uint32, game.Input, struct{}]{
		Input: func(sim.Seat, *uint32) game.Input {
			if rand.N(tickRate/6) == 0 {
				held = rand.N[game.Input](1 << 12)
			}
			return held
		},
	})
	var frame sim.Frame
	var before netplay.Stats
	for tick := time.Tick(time.Second / 60); err == nil && ctx.Err() == nil; {
		<-tick
		err = match.Update(time.Now())
		confirmed, stats := match.Status().Confirmed, match.Stats()
		if frame == 0 && confirmed > 0 {
			c.playing.Add(1)
		}
		c.frames.Add(int64(confirmed - frame))
		c.replaced.Add(int64(stats.ReplacedInputs - before.ReplacedInputs))
		c.stalled.Add(int64(stats.StalledTicks - before.StalledTicks))
		frame, before = confirmed, stats
	}
	return err
}

// cpu returns the time that a process has run for, in the kernel too.
func (p *process) cpu() time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
	check(p.t, err)
	var total time.Duration
	for _, field := range strings.Fields(string(stat))[13:15] {
		ticks, err := strconv.Atoi(field)
		check(p.t, err)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}

// TestMeasureRefereedMatches gives the ranked duels that one core of `retick serve` carries, over
// real WebRTC and with a data folder.
func TestMeasureRefereedMatches(t *testing.T) {
	matches := *refereedMatches
	if matches == 0 {
		t.Skip("a measurement: give -matches")
	}
	t.Setenv("GOMAXPROCS", "1") // for the server, whose idle threads would spin
	s := serve(t, "--client-sockets", fmt.Sprint(16*matches), "--max-matches", fmt.Sprint(matches))
	var c crowd
	var players sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer players.Wait()
	defer stop()
	for n := range int64(matches) {
		for range 2 {
			players.Go(func() {
				if err := c.play(ctx, s.url); err != nil && ctx.Err() == nil {
					t.Error(err)
				}
			})
		}
		if !eventually(patience, func() bool { return c.playing.Load() >= 2*(n-4) }) {
			t.Fatalf("only %d players are playing", c.playing.Load())
		}
	}
	eventually(patience, func() bool { return c.playing.Load() == int64(2*matches) })

	began, cpu := time.Now(), s.cpu()
	c.frames.Store(0)
	c.replaced.Store(0)
	c.stalled.Store(0)
	<-time.After(20 * time.Second)
	took := time.Since(began).Seconds()
	cores, frames := (s.cpu()-cpu).Seconds()/took, c.frames.Load()
	t.Logf("%d matches took %.2f cores, which is %.0f a core. Each confirmed %.1f frames a second; %d inputs were replaced and %d ticks stalled, of %d",
		matches, cores, float64(matches)/cores, float64(frames)/float64(2*matches)/took, c.replaced.Load(), c.stalled.Load(), frames)
	if float64(frames) < 0.99*took*tickRate*float64(2*matches) {
		t.Error("the machine did not keep up, so that figure does not count: give fewer -matches")
	}
}
