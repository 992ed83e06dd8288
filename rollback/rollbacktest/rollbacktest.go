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

// plans are the runs that seeds take in turn: the shallow ones can afford to
// reach late parts of a match.
var plans = [...]struct{ depth, seconds int }{{48, 3}, {1, 60}, {2, 20}, {7, 10}, {12, 5}, {3, 20}}

// Test plays the game on six seeds, for up to a minute of game time, with
// rollbacks of 1 to 48 ticks. It fails t with the first frame and field that
// differ from a straight run, both values, and the command that replays the seed.
// It also fails if no input ever changed the state, since that proves nothing.
//
// The setup needs only Seats. Inputs come from [RandomPlayer], unless players are
// given; the seeds then take those in turn.
//
// The game runs in a [synctest] bubble whose clock leaps between the two runs, so
// that even a reading of the day shows.
func Test[S any, I, E comparable](t *testing.T, game sim.Game[S, I, E], setup sim.Setup, players ...Player[S, I]) {
	t.Helper()
	if err := game.Check(setup); err != nil {
		t.Fatal(err)
	}
	corrections := 0
	EachSeed(t, setup.Seed, len(plans), func(seed uint64) error {
		plan := plans[seed%uint64(len(plans))]
		cfg := Config[S, I]{Setup: setup, Ticks: plan.seconds * game.Rate(), Depth: plan.depth}
		if cfg.Setup.Seed = seed; len(players) > 0 {
			cfg.Player = players[seed%uint64(len(players))]
		}
		result, err := runLeaping(t, game, cfg)
		corrections += result.Corrections
		return err
	})
	if corrections == 0 {
		t.Fatal("no change of input ever changed the state, so nothing was tested: " +
			"see that Step changes *s, or pass a Player whose inputs get the game going")
	}
}

// runLeaping makes a run in which every unit of the clock has changed between a
// frame's straight step and its others.
func runLeaping[S any, I, E comparable](t *testing.T, game sim.Game[S, I, E], cfg Config[S, I]) (result Result, err error) {
	const day, odd = 24 * time.Hour, time.Hour + time.Minute + 1001001001*time.Nanosecond
	synctest.Test(t, func(*testing.T) {
		// The bubble starts in 2000. The first leap passes any time that the
		// program took from the real clock.
		leap := 36_600*day + odd
		result, err = newRun(game, cfg, func() {
			time.Sleep(leap)
			leap = day + odd
		}).play()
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
