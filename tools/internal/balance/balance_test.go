package balance

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/game"
	"github.com/retick/retick/tools/internal/report"
)

func TestHeroesAndLevelsAreBalanced(t *testing.T) {
	var out bytes.Buffer
	c := Command{Matches: 8, Seed: 1, Level: "normal"}
	if err := c.Run(t.Context(), &report.Console{Out: &out, Err: io.Discard}); err != nil || !strings.Contains(out.String(), "all 960 matches ended") {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestImbalanceIsNamed(t *testing.T) {
	err := (&table{Heroes: []string{"Ann", "Bo", "Cy"}, Wins: []float64{34, 50, 66}, HardBeatsEasy: 84}).judge()
	if want := "Ann wins 34%, not 35% to 65%\nCy wins 66%, not 35% to 65%\nthe hard AI beats the easy one in only 84%, not 85%"; err == nil || err.Error() != want {
		t.Error(err)
	}
}

func TestANewcomerLastsAFewWavesAndAPartyMeetsTheBoss(t *testing.T) {
	for options, waves := range map[string][2]int{"waves fill=1 ai=easy": {3, 6}, "waves": {5, 14}} {
		mode, err := game.ParseMode(options)
		v := survey{SeatWins: make([]int, mode.Seats)}
		for seed := range uint64(3) {
			err = errors.Join(err, v.add(mode, seed))
		}
		if err != nil || slices.Min(v.Rounds) < waves[0] || slices.Max(v.Rounds) > waves[1] {
			t.Errorf("%s ends in waves %v, want %v: %v", options, v.Rounds, waves, err)
		}
	}
}
