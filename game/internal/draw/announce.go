package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

const (
	fightTicks = 70
	// The winner is named only once the round's end is older than the default
	// prediction window, so a mispredicted blow never names the wrong one.
	verdictTicks = 110
)

// banner is an announcement, shown between two ages of a phase.
type banner struct {
	words      [2]string // kept apart, since joining them would allocate
	color      paint.Color
	size       float32
	start, end float32
}

func announcement(s *rules.State, roster *Roster) banner {
	switch {
	case s.Phase == rules.PhaseIntro && min(s.Wins[0], s.Wins[1]) == s.Mode.Table().Wins-1:
		return banner{[2]string{"FINAL", "ROUND"}, paint.Paper, 64, 0, rules.IntroTicks}
	case s.Phase == rules.PhaseIntro:
		return banner{[2]string{"ROUND", number(int(s.Round))}, paint.Paper, 64, 0, rules.IntroTicks}
	case s.Phase == rules.PhaseFight:
		return banner{[2]string{"FIGHT!"}, paint.Gold, 88, 0, fightTicks}
	case s.Phase != rules.PhaseRoundOver:
		return banner{}
	case s.PhaseAge < verdictTicks && s.Clock == 0:
		return banner{[2]string{"TIME"}, paint.Gold, 88, 0, verdictTicks}
	case s.PhaseAge < verdictTicks:
		return banner{[2]string{"K.O."}, paint.Red, 88, 0, verdictTicks}
	}
	b := banner{[2]string{"DRAW"}, paint.TeamColor(int(s.Winner)), 64, verdictTicks, rules.RoundOverTicks}
	switch {
	case s.Winner == rules.NoTeam:
	case len(s.InPlay()) > rules.Teams:
		b.words = [2]string{[...]string{"DISCS", "DIAMONDS"}[s.Winner], "WIN"}
	default:
		b.words = [2]string{roster.name(sim.Seat(s.Winner)), "WINS"}
	}
	return b
}

func drawAnnouncement(c *paint.Canvas, s *rules.State, fraction float32, roster *Roster) {
	b, age := announcement(s, roster), float32(s.PhaseAge)+fraction
	if age >= b.end {
		return
	}
	size := fitHUD(c)
	in, out := easeOut(progress(age, b.start, b.start+18)), progress(age, b.end-14, b.end)
	opacity, y, half := in*(1-out), size.Y*0.33, b.size*0.72*in
	shade := paint.Ink.Fade(0.88 * opacity)
	for _, side := range [...]float32{-560, 560} {
		middle, end := size.X/2, size.X/2+side
		c.Wash(xy(middle, y-half), xy(end-middle, 2*half), shade, paint.Color{})
		for _, edge := range [...]float32{y - half - 2, y + half} {
			c.Wash(xy(middle, edge), xy(end-middle, 2), b.color.Fade(opacity), paint.Color{})
		}
	}

	style := paint.Style{Font: paint.Display, Size: b.size, Color: b.color.Fade(opacity), Shadow: paint.Ink.Fade(opacity)}
	first := c.Clip(b.words[0], 540, style)
	second := c.TextWidth(first, style)
	if b.words[1] != "" {
		second += b.size * 0.3
	}
	at := xy((size.X-second-c.TextWidth(b.words[1], style))/2-90*(1-in)+90*out*out, y)
	c.Text(first, at, style)
	c.Text(b.words[1], at.Add(xy(second, 0)), style)
}
