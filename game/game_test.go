package game_test

import (
	"strings"
	"testing"

	"github.com/retick/retick/game"
	"github.com/retick/retick/sim"
)

// play steps s with a bot in every seat.
func play(s *game.State, mode game.Mode, seed uint64, ticks int) {
	rules := game.New().Rules
	tick := sim.Tick[game.Input, game.Effect]{Inputs: make([]game.Input, mode.Seats)}
	var bots []*game.Bot
	for seat := range mode.Seats {
		bots = append(bots, game.NewBot(seed, sim.Seat(seat)))
	}
	for range ticks {
		for seat, bot := range bots {
			tick.Inputs[seat] = bot.Input(s)
		}
		tick.Effects = tick.Effects[:0]
		rules.Step(s, &tick)
	}
}

const fiveMinutes = 5 * 60 * 120

func TestBotsPlayMatchAfterMatch(t *testing.T) {
	for _, mode := range game.Modes() {
		if mode.Name == "waves" { // which may itself last five minutes
			mode, _ = game.ParseMode("waves time=100 wave=5")
		}
		var s game.State
		game.New().Rules.Init(&s, mode.Setup(1))
		play(&s, mode, 1, fiveMinutes)
		if game.Finished(&s) < 2 {
			t.Errorf("%s: %d matches in five minutes", mode.Name, game.Finished(&s))
		}
		for seat, figures := range s.Last.Figures[:mode.Seats] {
			if figures.Hits == 0 {
				t.Errorf("%s: seat %d never hit anyone", mode.Name, seat)
			}
		}
		if in := game.NewBot(1, 7).Input(&s); in != 0 {
			t.Errorf("%s: a bot with no seat holds %b", mode.Name, in)
		}
	}
}

func TestModesAreFoundInAnyCase(t *testing.T) {
	for _, mode := range game.Modes() {
		if got, err := game.ParseMode(strings.ToUpper(mode.Name)); err != nil || got != mode {
			t.Errorf("looking up %s gave %+v", mode.Name, got)
		}
		if err := game.New().Check(mode.Setup(0)); err != nil {
			t.Error(err)
		}
	}
	if _, err := game.ParseMode("chess"); err == nil {
		t.Error("found a mode that does not exist")
	}
}

func TestCorruptionLastsAndStaysValid(t *testing.T) {
	arena, mode := game.New(), game.Modes()[0]
	var clean game.State
	arena.Rules.Init(&clean, mode.Setup(1))

	seen := map[game.State]bool{clean: true}
	for salt := range 256 {
		s := clean
		game.Corrupt(&s, uint8(salt))
		if seen[s] {
			t.Fatalf("salt %d gives nothing new", salt)
		}
		seen[s] = true
		game.Corrupt(&s, uint8(salt))
		if err := arena.Validate(&s, mode.Setup(1)); err != nil || s == clean {
			t.Fatalf("salt %d twice: healed %v, error %v", salt, s == clean, err)
		}
	}

	corrupt := clean
	game.Corrupt(&corrupt, 0)
	play(&clean, mode, 1, fiveMinutes)
	play(&corrupt, mode, 1, fiveMinutes)
	if game.Finished(&clean) == 0 || corrupt == clean {
		t.Errorf("after %d matches, healed is %v", game.Finished(&clean), corrupt == clean)
	}
	corrupt.Ticks = clean.Ticks
	if corrupt != clean {
		t.Error("the corruption spread to other fields")
	}
}
