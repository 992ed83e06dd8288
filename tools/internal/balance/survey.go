package balance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/game"
	"github.com/retick/retick/tools/internal/report"
)

// survey is how some matches of one mode went.
type survey struct {
	report.Outcome
	Options      string  `json:"options"`
	MeanSeconds  float64 `json:"mean_seconds"`
	Rounds       []int   `json:"rounds"`    // the last of each match, sorted; a wave is a round
	SeatWins     []int   `json:"seat_wins"` // matches that each seat's team won
	MostMonsters int     `json:"most_monsters"`
}

func (c *Command) survey(ctx context.Context, console *report.Console) error {
	v := survey{Options: c.Mode.Options, SeatWins: make([]int, c.Mode.Seats)}
	var err error
	for match := 0; match < int(c.Matches) && err == nil; match++ {
		console.Progress(func() string { return fmt.Sprintf("match %d of %d", match+1, c.Matches) })
		err = errors.Join(v.add(c.Mode.Mode, c.Seed+uint64(match)), ctx.Err())
	}
	slices.Sort(v.Rounds)
	v.Outcome, v.MeanSeconds = report.OutcomeOf(err), v.MeanSeconds/float64(max(len(v.Rounds), 1))
	if c.JSON {
		return errors.Join(err, report.JSON(console, v))
	}
	if n := len(v.Rounds); n > 0 {
		console.Clear()
		fmt.Fprintf(console.Out, "%d matches of %s, %.0f s on average\nlast round or wave: %d to %d, median %d\nwins by seat: %v\nmost monsters at once: %d\n",
			n, v.Options, v.MeanSeconds, v.Rounds[0], v.Rounds[n-1], v.Rounds[n/2], v.SeatWins, v.MostMonsters)
	}
	return err
}

func (v *survey) add(mode game.Mode, seed uint64) error {
	s, seconds, err := play(mode.Setup(seed), func(s *game.State) { v.MostMonsters = max(v.MostMonsters, s.Horde.Alive()) })
	if err != nil {
		return err
	}
	v.MeanSeconds, v.Rounds = v.MeanSeconds+seconds, append(v.Rounds, int(s.Round))
	for seat := range s.Mode.Table().SeatsOf(s.Last.Winner).All() {
		v.SeatWins[seat]++
	}
	return nil
}
