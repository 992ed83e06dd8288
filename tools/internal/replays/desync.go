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
type Desync struct{ source }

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
}

// Run runs the command. The fields are worth having even if it cannot re-simulate.
func (c *Desync) Run(ctx context.Context, console *report.Console) error {
	r, err := c.read()
	switch {
	case err != nil || r.Desync != nil:
	case r.Damage != nil: // a report's two states come last
		err = fmt.Errorf("%s holds no desync in the part that is whole", c.File)
	default:
		err = fmt.Errorf("%s holds no desync: for a replay, use retick replay", c.File)
	}
	found := finding{summary: summarise(console, r, err), Fields: []field{}}
	if err == nil {
		found.Frame, found.Agreed = r.Desync.Frame, r.Spans[0].First
		for _, f := range r.Desync.Fields {
			found.Fields = append(found.Fields, field{f.Path, f.Got, f.Want})
		}
		unjudged := notOurs(r, "--desync", "replay.Judge")
		if unjudged == nil {
			found.Reproduces, unjudged = replay.Judge(ctx, game.New(), r)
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
