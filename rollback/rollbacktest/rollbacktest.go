// Package rollbacktest checks on one machine that a game survives rollback: it
// holds a timeline that mispredicts, restores and re-simulates on every tick
// against a straight run of the same inputs.
package rollbacktest

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Config describes one run.
type Config[S any, I comparable] struct {
	Setup sim.Setup
	// Ticks is the number of frames to confirm.
	Ticks int
	// Depth is how late the inputs come, and so how deep each rollback goes.
	// 0 means 12.
	Depth int
	// Absent holds the seats that have no player.
	Absent sim.SeatSet
	// Player returns a source of inputs for a seat, given the setup's seed. The
	// source is shown the straight run's state.
	Player func(seed uint64, seat sim.Seat) func(*S) I
	// Progress, if set, is told of each frame that held.
	Progress func(sim.Frame)
}

// Result describes a run as far as it held.
type Result struct {
	Frame sim.Frame
	Hash  uint64
	rollback.Stats
}

// Run plays the game and returns an error that names the first frame and field
// at which the re-simulated state differs from the straight one.
func Run[S any, I, E comparable](game sim.Game[S, I, E], cfg Config[S, I]) (Result, error) {
	if cfg.Player == nil || cfg.Ticks < 1 {
		return Result{}, errors.New("a run needs Config.Player, and Config.Ticks of at least 1")
	}
	timeline, err := rollback.New(game, cfg.Setup, cmp.Or(cfg.Depth, 12), rollback.Hooks[S, I, E]{})
	if err != nil {
		return Result{}, err
	}
	layout, err := game.StateLayout()
	if err != nil {
		return Result{}, err
	}
	absent := cfg.Absent & cfg.Setup.AllSeats()
	for seat := range absent.All() {
		timeline.Drop(seat, 0)
	}
	var players [sim.MaxSeats]func(*S) I
	for seat := range (cfg.Setup.AllSeats() &^ absent).All() {
		players[seat] = cfg.Player(cfg.Setup.Seed, seat)
	}
	straight, restored := new(S), new(S)
	game.Rules.Init(straight, cfg.Setup)
	tick := sim.Tick[I, E]{Inputs: make([]I, cfg.Setup.Seats), Absent: absent}

	var result Result
	var packed []byte
	for frame := sim.Frame(0); ; frame++ {
		if fields := layout.Diff(timeline.State(frame), straight); len(fields) > 0 {
			return result, fmt.Errorf("at frame %d %s is %s after rollbacks, but %s in a straight run: Step depends on something outside the state",
				frame, fields[0].Path, fields[0].Got, fields[0].Want)
		}
		result = Result{frame, layout.Hash(straight), timeline.Stats()}
		if cfg.Progress != nil {
			cfg.Progress(frame)
		}
		if int(frame) >= cfg.Ticks {
			return result, nil
		}
		for timeline.Step() {
		}

		// Going through bytes, as a resync does, forces a rollback even when
		// the prediction was right.
		packed = layout.Append(packed[:0], timeline.State(frame))
		if err := layout.Unpack(restored, packed); err != nil {
			return result, fmt.Errorf("the state at frame %d does not unpack: %w", frame, err)
		}
		if game.Validate != nil {
			if err := game.Validate(restored, cfg.Setup); err != nil {
				return result, fmt.Errorf("Game.Validate refuses the game's own state at frame %d: %w", frame, err)
			}
		}
		timeline.Repair(restored)

		for seat := range (cfg.Setup.AllSeats() &^ absent).All() {
			tick.Inputs[seat] = players[seat](straight)
			timeline.Add(seat, tick.Inputs[seat], 1)
		}
		timeline.Settle(frame + 1)
		tick.Frame, tick.Effects = frame, tick.Effects[:0]
		game.Rules.Step(straight, &tick)
	}
}
