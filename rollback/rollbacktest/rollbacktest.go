// Package rollbacktest checks on one machine that a game survives rollback. It
// holds a timeline that mispredicts, restores and re-simulates on every tick
// against a straight run of the same inputs, which finds whatever the game keeps
// outside its state. One call in a test does it:
//
//	func TestRollback(t *testing.T) {
//		rollbacktest.Test(t, game, sim.Setup{Seats: 2})
//	}
//
// [Run] makes a single run of any length and depth.
package rollbacktest

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/sim"
)

// A plan is what one seed plays: frames with a rollback on each, then frames in a straight
// run alone, which cost a fraction as much.
type plan struct{ depth, frames, straight int }

// deepPlans are the first seeds'. The shallow ones can afford to reach late parts of a match.
var deepPlans = [...]struct{ depth, seconds int }{{1, 60}, {2, 20}, {7, 10}, {12, 5}, {3, 20}, {48, 3}}

// Any 256 seeds in a row have each deep plan once, and about 560,000 steps between the rest.
const (
	seeds, longSeeds        = 256, 32
	briefFrames             = 60
	longFrames, shortFrames = 7200, 1200
)

func planOf(seed uint64, rate int) plan {
	i := int((seed - 1) % seeds)
	switch {
	case i < len(deepPlans):
		return plan{depth: deepPlans[i].depth, frames: deepPlans[i].seconds * rate}
	case i < len(deepPlans)+longSeeds:
		return plan{1, briefFrames, longFrames}
	}
	return plan{1, briefFrames, shortFrames}
}

// Test plays the game on 256 seeds. Six of them roll back 1 to 48 ticks on every
// tick, for up to a minute of game time. The rest do that briefly, and then look for a
// panic or a state that Game.Validate refuses, on a fixed budget of steps.
//
// It fails t with the first frame and field that differ from a straight run, both
// values, and the command that replays the seed. It also fails if no input ever
// changed the state, since that proves nothing.
//
// The setup needs only Seats. Inputs come from [RandomPlayer], unless players are
// given; the seeds then take those in turn. Commands come from [RandomCommander].
//
// The game runs in a [synctest] bubble whose clock leaps between the two runs, so
// that even a reading of the day shows.
func Test[S any, I, E comparable](t *testing.T, game sim.Game[S, I, E], setup sim.Setup, players ...Player[S, I]) {
	t.Helper()
	if err := game.Check(setup); err != nil {
		t.Fatal(err)
	}
	corrections, deep := 0, false
	EachSeed(t, setup.Seed, seeds, func(seed uint64) error {
		plan := planOf(seed, game.Rate())
		deep = deep || plan.straight == 0
		cfg := Config[S, I]{Setup: setup, Ticks: plan.frames, Depth: plan.depth}
		cfg.Setup.Seed = seed
		if len(players) > 0 {
			cfg.Player = players[seed%uint64(len(players))]
		}
		result, err := runLeaping(t, game, cfg, plan.straight)
		corrections += result.Corrections
		return err
	})
	if deep && corrections == 0 {
		t.Fatal("no change of input ever changed the state, so nothing was tested: " +
			"see that Step changes *s, or pass a Player whose inputs get the game going")
	}
}

// runLeaping makes a run in which every unit of the clock has changed between a
// frame's straight step and its others. The straight run then goes on for more frames.
func runLeaping[S any, I, E comparable](t *testing.T, game sim.Game[S, I, E], cfg Config[S, I], more int) (result Result, err error) {
	const day, odd = 24 * time.Hour, time.Hour + time.Minute + 1001001001*time.Nanosecond
	synctest.Test(t, func(*testing.T) {
		// The bubble starts in 2000. The first leap passes any time that the
		// program took from the real clock.
		leap := 36_600*day + odd
		r := newRun(game, cfg, func() {
			time.Sleep(leap)
			leap = day + odd
		})
		if more > 0 {
			r.inits = 1
		}
		result, err = r.play()
		if err == nil {
			err = r.guard.catch(func() error { return r.explore(more) })
		}
	})
	return result, err
}

// maxSeeds bounds RETICK_SEEDS.
const maxSeeds = 1_000_000

// EachSeed calls try with count seeds from first, or from 1 if that is 0. On an
// error or a panic it fails t with the command that replays that seed.
//
// The environment variable RETICK_SEED picks one seed instead, and RETICK_SEEDS
// sets the count.
func EachSeed(t *testing.T, first uint64, count int, try func(seed uint64) error) {
	t.Helper()
	first = cmp.Or(first, 1)
	if text := strings.TrimSpace(os.Getenv("RETICK_SEED")); text != "" {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			t.Fatalf("RETICK_SEED is %q: use a whole number, or unset it", text)
		}
		first, count = seed, 1
	}
	if text := strings.TrimSpace(os.Getenv("RETICK_SEEDS")); text != "" {
		var err error
		if count, err = strconv.Atoi(text); err != nil || count < 1 || count > maxSeeds {
			t.Fatalf("RETICK_SEEDS is %q: use 1 to %d, or unset it", text, maxSeeds)
		}
	}
	for i := range uint64(count) {
		if err := survive(try, first+i); err != nil {
			t.Fatalf("seed %d: %v\nreplay it with: RETICK_SEED=%[1]d go test -run '%[3]s'", first+i, err, pattern(t.Name()))
		}
	}
}

func survive(try func(seed uint64) error, seed uint64) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return try(seed)
}

// pattern matches just the named test, and can stand in a shell's single quotes.
func pattern(name string) string {
	return "^" + strings.NewReplacer("/", "$/^", "'", ".").Replace(regexp.QuoteMeta(name)) + "$"
}
