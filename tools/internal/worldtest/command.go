// Package worldtest is the command that checks a world's rules, engine, hosts and service, and
// then measures a crowded line.
package worldtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/tools/internal/report"
)

// check is one promise. Its run says what it saw, or how the promise was broken.
type check struct {
	name string
	run  func(context.Context) (detail string, err error)
}

const (
	mostPlayers = 4000
	mostSeconds = 3600
)

type Command struct {
	Players int          `default:"8" placeholder:"N" help:"Players in the scene, 40 to a line: 1 to 4000. Default: ${default}."`
	Seconds int          `default:"300" placeholder:"N" help:"Simulated seconds to measure: 1 to 3600. Default: ${default}."`
	Link    *netsim.Link `placeholder:"L" help:"Each player's link, where kbit is a line's whole uplink. Default: rtt=200ms,loss=2%,kbit=1000."`
	Seed    uint64       `default:"1" placeholder:"N" help:"Chooses the faults of the hosted worlds. Default: ${default}."`
	JSON    bool         `help:"Print one JSON object."`
}

func (c *Command) Validate() error {
	switch {
	case c.Players < 1 || c.Players > mostPlayers:
		return fmt.Errorf("--players is %d: give 1 to %d", c.Players, mostPlayers)
	case c.Seconds < 1 || c.Seconds > mostSeconds:
		return fmt.Errorf("--seconds is %d: give 1 to %d", c.Seconds, mostSeconds)
	}
	return nil
}

type checkResult struct {
	Name string `json:"name"`
	report.Outcome
	Detail string `json:"detail,omitempty"`
}

// Run runs every check, whatever the others find, and then the scene.
func (c *Command) Run(ctx context.Context, console *report.Console) error {
	return c.run(ctx, console, slices.Concat(engineChecks, ruleChecks, []check{hostedCheck(c.Seed)}, serviceChecks))
}

func (c *Command) run(ctx context.Context, console *report.Console, checks []check) error {
	var results []checkResult
	var broken []error
	for _, check := range checks {
		if ctx.Err() != nil {
			break
		}
		console.Progress(func() string { return "checking: " + check.name })
		detail, err := check.run(ctx)
		results = append(results, checkResult{check.name, report.OutcomeOf(err), detail})
		verdict := "ok"
		if err != nil {
			verdict, detail = "FAILED", err.Error()
			broken = append(broken, fmt.Errorf("%s: %w", check.name, err))
		}
		if !c.JSON {
			console.Clear()
			fmt.Fprintf(console.Out, "%-7s%s: %s\n", verdict, check.name, detail)
		}
	}

	s := scene{game: newSwarmGame(), players: c.Players, length: time.Duration(c.Seconds) * time.Second, link: standardLink}
	if c.Link != nil {
		s.link = *c.Link
	}
	f, err := s.run(ctx, func(line int, at time.Duration) {
		console.Progress(func() string { return fmt.Sprintf("line %d: %v of %v", line, max(at-warmUp, 0), s.length) })
	})
	verdict, detail := "ok", "every figure is within its budget"
	if err != nil {
		verdict, detail = "FAILED", strings.ReplaceAll(err.Error(), "\n", "; ")
		broken = append(broken, fmt.Errorf("the scene: %w", err))
	} else if !s.standard() {
		detail = fmt.Sprintf("no player was lost, and half the updates came within %d ms; with these flags nothing else is judged", f.medianAge.Milliseconds())
	}
	err = errors.Join(broken...)
	if c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			report.Outcome
			sceneFigures
			Checks []checkResult `json:"checks"`
		}{report.OutcomeOf(err), f, results}))
	}
	console.Clear()
	fmt.Fprintf(console.Out, "%-7sthe scene: %s\n", verdict, detail)
	if f.UpdatesPerS > 0 {
		fmt.Fprintf(console.Out, `
players        %d
lines          %d
in view        %.0f monsters, %.0f of them within %d px
a player gets  %.1f kbit/s at most, in %.1f updates a second
update age     %.0f ms at the 95th percentile, %+.0f ms from the first half to the second
near monsters  %.2f px out at worst
far monsters   right again within %.0f ms at the 95th percentile
`, c.Players, f.Lines, f.inView, f.near, nearPixels, f.KbitPerPlayer, f.UpdatesPerS, f.AgeP95, f.AgeGrowth, f.NearError, f.FarLagP95)
	}
	return err
}
