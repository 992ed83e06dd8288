package draw

import (
	"strings"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

func (b banner) String() string {
	return strings.Join(strings.Fields(strings.Join(b.title[:], " ")+" / "+strings.Join(b.detail[:], " ")), " ")
}

func TestPanelsFitEveryWindowAndNeverOverlap(t *testing.T) {
	type area struct{ from, to vec }
	for id := range rules.Practice + 1 {
		for _, size := range windowShapes {
			mode, width := id.Table(), size.X/hudScale(size)
			var notch float32
			if size.X > 2*size.Y { // a phone on its side
				notch = 0.07 * width
			}
			least := float32(160)
			if mode.Fill > 0 { // four share a row
				least = 95
			}
			panels, clock := layOutHUD(mode, 1<<mode.Seats-1, width, notch)
			taken := []area{{clock.Sub(xy(timerHalf, 0)), clock.Add(xy(timerHalf, timerHeight))}}
			for seat, p := range panels[:mode.Seats] {
				near, far := p.at(0, 0), p.at(p.width, p.height())
				a := area{xy(min(near.X, far.X), near.Y), xy(max(near.X, far.X), far.Y)}
				if a.from.X < notch-0.01 || a.to.X > width-notch+0.01 || a.to.Y > hudHeight(mode.Seats) || p.width < least {
					t.Errorf("%s at %v: panel %d takes %v of a width of %v", mode.Name, size, seat, a, width)
				}
				for _, b := range taken {
					if a.from.X < b.to.X && b.from.X < a.to.X && a.from.Y < b.to.Y && b.from.Y < a.to.Y {
						t.Errorf("%s at %v: panel %d at %v overlaps %v", mode.Name, size, seat, a, b)
					}
				}
				taken = append(taken, a)
			}
		}
	}
}

func TestTheTimerRoundsUpAndShowsTheLongestRound(t *testing.T) {
	for ticks, want := range map[uint16]string{0: "0", 1: "1", rules.TickRate: "1", rules.MaxSeconds * rules.TickRate: "300"} {
		if got := secondsLeft(ticks); got != want {
			t.Errorf("%d ticks show as %q, want %q", ticks, got, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		options string
		winner  rules.Team
		want    string
	}{
		{"duel", 1, "P2 WINS /"},
		{"duel", rules.NoTeam, "DRAW / The round counts for both sides"},
		{"pp_pp", 1, "DIAMONDS WIN /"},
		{"raid", 0, "VICTORY / Colossus has fallen"},
		{"raid", 1, "DEFEAT / Colossus still stands"},
	} {
		s := newBotMatch(t, c.options, 1).cur
		s.Phase, s.PhaseAge, s.Winner, s.Fighters[3].Hero = rules.PhaseRoundOver, verdictTicks, c.winner, rules.Heroes
		if got := headline(&s, 0, &Roster{}).String(); got != c.want {
			t.Errorf("%s won by team %d is announced as %q, want %q", c.options, c.winner, got, c.want)
		}
	}
}

func TestARelayNamesWhoReallyComesIn(t *testing.T) {
	m := newBotMatch(t, "normal map=lake", 1)
	m.until(t, "a round", func(s *rules.State) bool { return s.Phase == rules.PhaseIntro })
	if got := headline(&m.cur, 0, &Roster{}).String(); !strings.HasPrefix(got, "Frozen Lake") {
		t.Errorf("the first round is announced as %q", got)
	}
	m.until(t, "a verdict", func(s *rules.State) bool { return s.Phase == rules.PhaseRoundOver && s.PhaseAge > verdictTicks })
	said, loser := headline(&m.cur, 0, &Roster{}).String(), sim.Seat(1-m.cur.Winner)
	m.until(t, "a second round", func(s *rules.State) bool { return s.Round == 2 })
	if want := m.cur.Fighters[loser].Hero.Table().Name + " comes in next"; !strings.HasSuffix(said, want) {
		t.Errorf("the verdict is %q, want it to end with %q", said, want)
	}
	if !hasFallen(&m.cur, loser, 0) || hasFallen(&m.cur, loser, 1) || hasFallen(&m.cur, 1-loser, 0) {
		t.Error("want only the loser's first hero crossed out")
	}
}

func TestBulletinsComeWithWhatTheyAnnounce(t *testing.T) {
	for options, news := range map[string]func(*rules.State) string{
		"chaos": func(s *rules.State) string { return s.Chaos.Next.Table().About },
		"duel time=15": func(s *rules.State) string {
			return [...]string{"", "SUDDEN DEATH"}[min(s.Overtime, 1)]
		},
		"raid": func(s *rules.State) string { return [...]string{"", "PHASE 2 / Beware of"}[s.Fighters[3].Rage] },
	} {
		m := newBotMatch(t, options+" map=shrine", 1)
		if got := bulletins(&m.cur, 0); got != [len(got)]banner{} {
			t.Errorf("%s begins with the bulletins %v", options, got)
		}
		m.until(t, "news", func(s *rules.State) bool { return news(s) != "" })
		var said string
		for _, b := range bulletins(&m.cur, 0) {
			said += b.String()
		}
		if !strings.Contains(said, news(&m.cur)) {
			t.Errorf("%s: the bulletins say %q, want %q", options, said, news(&m.cur))
		}
	}
}
