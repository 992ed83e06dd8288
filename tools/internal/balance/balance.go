// Package balance is the `retick balance` command: Arena's AI against itself, in
// every pairing of heroes, or in many matches of one mode.
package balance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/retick/retick/game"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/report"
)

// The shares of matches, in percent, that count as balanced.
const (
	leastWins, mostWins = 35, 65
	leastHardWins       = 85
)

type Command struct {
	Matches flags.Count `default:"24" placeholder:"N" help:"Duels for each hero in each seat against each other. Default: ${default}."`
	Seed    uint64      `default:"1" placeholder:"N" help:"Seed of the first duel, which also draws its map. Default: ${default}."`
	Level   string      `default:"normal" enum:"easy,normal,hard" placeholder:"easy|normal|hard" help:"The AI that plays the heroes. Default: ${default}."`
	Mode    flags.Mode  `placeholder:"MODE" help:"Instead, play --matches matches of a mode with its options, such as \"waves fill=1 ai=easy\", and say how they went."`
	JSON    bool        `help:"Print one JSON object."`
}

// score counts matches. A draw is half a win.
type score struct{ wins, matches float64 }

func (s *score) add(win float64) { s.wins, s.matches = s.wins+win, s.matches+1 }

func (s score) percent() float64 { return 100 * s.wins / max(s.matches, 1) }

// table is the command's result. Rows of Against are in the order of Heroes.
type table struct {
	report.Outcome
	Heroes         []string    `json:"heroes"`
	Wins           []float64   `json:"win_percent"`
	Against        [][]float64 `json:"against_percent"`
	HardBeatsEasy  float64     `json:"hard_beats_easy_percent"`
	Matches        int         `json:"matches"`
	MeanSeconds    float64     `json:"mean_seconds"`
	LongestSeconds float64     `json:"longest_seconds"`
}

func (c *Command) Run(ctx context.Context, console *report.Console) error {
	if c.Mode.Name != "" {
		return c.survey(ctx, console)
	}
	t := table{Heroes: game.Heroes()}
	err := c.measure(ctx, console, &t)
	if err == nil {
		err = t.judge()
	}
	t.Outcome = report.OutcomeOf(err)
	if c.JSON {
		return errors.Join(err, report.JSON(console, t))
	}
	if t.Wins != nil {
		t.print(console)
	}
	return err
}

func (c *Command) measure(ctx context.Context, console *report.Console, t *table) error {
	n := len(t.Heroes)
	totals, pairs := make([]score, n), make([]score, n*n)
	var hard score
	for round := range int(c.Matches) {
		console.Progress(func() string { return fmt.Sprintf("round %d of %d", round+1, c.Matches) })
		for pair := range pairs {
			a, b := pair/n, pair%n
			heroes := fmt.Sprintf("duel heroes=%s,%s ai=", t.Heroes[a], t.Heroes[b])
			win, err := t.duel(c.Seed, heroes+[...]string{"hard,easy", "easy,hard"}[round%2])
			hard.add([...]float64{win, 1 - win}[round%2])
			if a != b && err == nil {
				win, err = t.duel(c.Seed, heroes+c.Level)
				totals[a].add(win)
				totals[b].add(1 - win)
				pairs[a*n+b].add(win)
				pairs[b*n+a].add(1 - win)
			}
			if err := errors.Join(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	t.HardBeatsEasy, t.MeanSeconds = hard.percent(), t.MeanSeconds/float64(t.Matches)
	for a, total := range totals {
		var row []float64
		for _, pair := range pairs[a*n:][:n] {
			row = append(row, pair.percent())
		}
		row[a] = 50
		t.Wins, t.Against = append(t.Wins, total.percent()), append(t.Against, row)
	}
	return nil
}

// duel plays a match with the AI in both seats, and returns seat 0's share of it.
func (t *table) duel(firstSeed uint64, options string) (win float64, err error) {
	mode, err := game.ParseMode(options)
	if err != nil {
		return 0, err
	}
	s, seconds, err := play(mode.Setup(firstSeed+uint64(t.Matches)), func(*game.State) {})
	if err != nil {
		return 0, err
	}
	t.Matches, t.MeanSeconds, t.LongestSeconds = t.Matches+1, t.MeanSeconds+seconds, max(t.LongestSeconds, seconds)
	return [...]float64{1, 0, 0.5}[s.Last.Winner], nil
}

// play runs a match with the AI in every seat, shows each state to watch, and returns the last.
func play(setup sim.Setup, watch func(*game.State)) (s *game.State, seconds float64, err error) {
	// Five of the longest rounds, each through sudden death, take less.
	const limitSeconds = 30 * 60
	arena, s := game.New(), new(game.State)
	arena.Rules.Init(s, setup)
	tick := sim.Tick[game.Input, game.Effect]{Inputs: make([]game.Input, setup.Seats), Absent: setup.AllSeats()}
	for ; game.Finished(s) == 0; tick.Frame++ {
		if int(tick.Frame) == limitSeconds*arena.Rate() {
			return nil, 0, fmt.Errorf("%q with seed %d has not ended after %d s", setup.Options, setup.Seed, limitSeconds)
		}
		tick.Effects = tick.Effects[:0]
		arena.Rules.Step(s, &tick)
		watch(s)
	}
	return s, float64(tick.Frame) / float64(arena.Rate()), nil
}

func (t *table) judge() error {
	var faults []error
	for hero, wins := range t.Wins {
		if wins < leastWins || wins > mostWins {
			faults = append(faults, fmt.Errorf("%s wins %.0f%%, not %d%% to %d%%", t.Heroes[hero], wins, leastWins, mostWins))
		}
	}
	if t.HardBeatsEasy < leastHardWins {
		faults = append(faults, fmt.Errorf("the hard AI beats the easy one in only %.0f%%, not %d%%", t.HardBeatsEasy, leastHardWins))
	}
	return errors.Join(faults...)
}

func (t *table) print(console *report.Console) {
	console.Clear()
	out := tabwriter.NewWriter(console.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(out, "wins, %%\tall\t%s\t\n", strings.Join(t.Heroes, "\t"))
	for hero, row := range t.Against {
		fmt.Fprintf(out, "%s\t%.0f\t", t.Heroes[hero], t.Wins[hero])
		for foe, wins := range row {
			if foe != hero {
				fmt.Fprintf(out, "%.0f", wins)
			}
			fmt.Fprint(out, "\t")
		}
		fmt.Fprintln(out)
	}
	out.Flush()
	fmt.Fprintf(console.Out, "the hard AI beats the easy one in %.1f%%\nall %d matches ended, in %.0f s on average and %.0f s at most\n",
		t.HardBeatsEasy, t.Matches, t.MeanSeconds, t.LongestSeconds)
}
