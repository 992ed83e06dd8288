package replays

import (
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/game"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
)

// Desync is `retick desync`.
type Desync struct {
	source
	Other string `arg:"" optional:"" type:"path" help:"The other machine's report, if the first has only its own state."`
}

type field struct {
	Path  string `json:"path"`
	Own   string `json:"own"`
	Other string `json:"other"`
}

type finding struct {
	summary
	Frame      sim.Frame   `json:"frame"`
	Agreed     sim.Frame   `json:"agreed_frame"`
	Fields     []field     `json:"fields"`
	Reproduces replay.Side `json:"reproduces,omitempty"`
	// OneSided says that any fields are against a re-simulation.
	OneSided bool             `json:"one_sided"`
	Machines []replay.Machine `json:"machines"`
}

// pair adds the other machine's state to a report.
func (c *Desync) pair(r *replay.Replay) error {
	other, err := source{File: c.Other}.read()
	if err != nil {
		return err
	}
	if err := r.Pair(other); err != nil {
		return fmt.Errorf("cannot compare %s with %s: %w", c.File, c.Other, err)
	}
	return nil
}

// Run runs the command. The fields are worth having even if it cannot re-simulate.
func (c *Desync) Run(ctx context.Context, console *report.Console) error {
	r, err := c.read()
	switch {
	case err != nil || r.Desync != nil:
	case r.Damage != nil: // a report's states come last
		err = fmt.Errorf("%s holds no desync in the part that is whole", c.File)
	default:
		err = fmt.Errorf("%s holds no desync: for a replay, use retick replay", c.File)
	}
	if err == nil && c.Other != "" {
		err = c.pair(r)
	}
	found := finding{summary: summarise(console, r, err), Fields: []field{}, Machines: []replay.Machine{}}
	if err == nil {
		found.Frame, found.Agreed = r.Desync.Frame, r.Spans[0].First
		found.OneSided, found.Machines = r.Desync.OneSided, append(found.Machines, r.Desync.Machines...)
		unjudged := notOurs(r, "--desync", "replay.Judge")
		if unjudged == nil {
			found.Reproduces, unjudged = replay.Judge(ctx, game.New(), r)
		}
		for _, f := range r.Desync.Fields {
			found.Fields = append(found.Fields, field{f.Path, f.Got, f.Want})
		}
		if !c.JSON {
			fmt.Fprint(console.Out, r.Desync.Explain(found.Reproduces))
		}
		if unjudged != nil {
			console.Note("Not re-simulated: " + unjudged.Error())
		}
	}
	if c.JSON {
		return errors.Join(err, report.JSON(console, found))
	}
	return err
}
