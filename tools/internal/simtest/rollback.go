// Package simtest holds the commands that test Arena and the engine on one
// machine: rollback-test and netplay-test.
package simtest

import (
	"fmt"

	"github.com/retick/retick/game"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/report"
)

// Rollback is the rollback-test command.
type Rollback struct {
	Mode  flags.Mode  `placeholder:"M" help:"Arena's mode: ${modes}. The first is the default."`
	Seed  uint64      `default:"1" placeholder:"N" help:"Seed of the match and its players. Default: ${default}."`
	Ticks flags.Count `default:"7200" placeholder:"N" help:"Frames to confirm. Default: ${default}."`
	Depth flags.Count `default:"12" placeholder:"N" help:"Ticks to roll back on every tick, up to 240. Default: ${default}."`
	JSON  bool        `help:"Print one JSON object."`
}

// Validate refuses wrong usage.
func (c *Rollback) Validate() error {
	if c.Depth > rollback.MaxWindow {
		return fmt.Errorf("--depth is at most %d", rollback.MaxWindow)
	}
	return nil
}

// Run runs the command.
func (c *Rollback) Run(console *report.Console) error {
	mode := c.Mode.OrDefault()
	result, err := rollbacktest.Run(game.New(), rollbacktest.Config[game.State, game.Input]{
		Setup: mode.Setup(c.Seed), Ticks: int(c.Ticks), Depth: int(c.Depth),
		Absent: ^sim.Setup{Seats: mode.Players}.AllSeats(),
		Player: player,
		Progress: func(frame sim.Frame) {
			console.Progress(func() string { return fmt.Sprintf("frame %d of %d", frame, c.Ticks) })
		},
	})
	console.Clear()
	if c.JSON {
		if err := report.JSON(console, struct {
			report.Outcome
			Frame     sim.Frame `json:"frame"`
			Hash      string    `json:"hash"`
			Rollbacks int       `json:"rollbacks"`
		}{report.OutcomeOf(err), result.Frame, report.Hash(result.Hash), result.Rollbacks}); err != nil {
			return err
		}
	} else if err == nil {
		fmt.Fprintf(console.Out, "mode       %s\nframe      %d\nhash       %s\nrollbacks  %d, each %d ticks deep\nok: every frame equals a straight run\n",
			mode.Name, result.Frame, report.Hash(result.Hash), result.Rollbacks, result.MaxDepth)
	}
	return err
}

func player(seed uint64, seat sim.Seat) func(*game.State) game.Input {
	return game.NewBot(seed, seat).Input
}
