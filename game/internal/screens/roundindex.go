package screens

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

type gameRules = sim.Rules[rules.State, rules.Input, rules.Effect]

// roundIndex learns where a replay's rounds begin, from the run that opens the file.
// Read it only once that is over.
type roundIndex struct {
	rounds []round
	seen   sim.Frame
}

type round struct {
	frame  sim.Frame
	match  uint32 // from 0: rematches share a file
	number uint8
}

// game returns Arena, with the index looking on.
func (v *roundIndex) game() sim.Game[rules.State, rules.Input, rules.Effect] {
	game := rules.Game()
	game.Rules = indexedRules{game.Rules, v}
	if earlier := game.Earlier; earlier != nil {
		game.Earlier = func(revision uint32) gameRules {
			if old := earlier(revision); old != nil {
				return indexedRules{old, v}
			}
			return nil
		}
	}
	return game
}

type indexedRules struct {
	gameRules
	*roundIndex
}

//retick:allow the index only looks on: the state never depends on it
func (v indexedRules) Step(s *rules.State, t *sim.Tick[rules.Input, rules.Effect]) {
	if t.Frame >= v.seen && s.Phase != rules.PhaseDraft && s.Phase != rules.PhaseResult {
		if n := len(v.rounds); n == 0 || v.rounds[n-1].match != s.Finished || v.rounds[n-1].number != s.Round {
			v.rounds = append(v.rounds, round{t.Frame, s.Finished, s.Round})
		}
	}
	v.seen = max(v.seen, t.Frame+1)
	v.gameRules.Step(s, t)
}

// after returns the start of the first round after a frame.
func (v *roundIndex) after(frame sim.Frame) (sim.Frame, bool) {
	if i := slices.IndexFunc(v.rounds, func(r round) bool { return r.frame > frame }); i >= 0 {
		return v.rounds[i].frame, true
	}
	return 0, false
}

// before returns the start of the last round before a frame, or of the first.
func (v *roundIndex) before(frame sim.Frame) (start sim.Frame) {
	for i, r := range v.rounds {
		if i == 0 || r.frame < frame {
			start = r.frame
		}
	}
	return start
}

// peopleOf returns the seats that are not absent all through a replay.
func peopleOf(r *replay.Replay) (people sim.SeatSet) {
	for run := range r.Runs() {
		people |= ^run.Absent
	}
	return people
}

// replayRoster names a replay's seats as its match did. The file's names are anyone's text.
func replayRoster(r *replay.Replay, mode *rules.Mode) (roster draw.Roster) {
	const longest = 40
	people := peopleOf(r)
	given := make([]string, sim.MaxSeats)
	copy(given, r.Names)
	for seat := range sim.Seat(mode.Seats) {
		letters := []rune(strings.Map(printable, given[seat]))
		name, twins := strings.TrimSpace(string(letters[:min(len(letters), longest)])), 0
		for _, other := range given[:seat] {
			if other == given[seat] {
				twins++
			}
		}
		switch {
		case mode.IsBoss(seat):
			name = "Boss"
		case name == "" && !people.Has(seat):
			name = botName(seat, mode.Seats == 2 && given[0] != botName(0, false))
		case name != "" && twins > 0:
			name = fmt.Sprint(name, " ", twins+1)
		}
		roster.Names[seat] = cmp.Or(name, fmt.Sprint("P", seat+1))
	}
	return roster
}

// printable drops what steers text, but for the joiners that Persian and emoji need.
func printable(r rune) rune {
	if unicode.IsGraphic(r) || r == '\u200c' || r == '\u200d' {
		return r
	}
	return -1
}

func clockText(frames sim.Frame) string {
	seconds := frames / rules.TickRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
