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
	verdictTicks     = 110
	suddenDeathTicks = 2 * rules.TickRate
)

// phrase is a line of words. They are kept apart, since joining them would
// allocate.
type phrase [4]string

// banner is an announcement. The zero value is none.
type banner struct {
	title, detail phrase
	color         paint.Color
	age, duration float32 // in ticks
	arrows        float32 // the sign of the way that they point, if it has any
}

// headline returns the large announcement of a round's start or end.
func headline(s *rules.State, fraction float32, roster *Roster) banner {
	age := float32(s.PhaseAge) + fraction
	switch {
	case s.Phase == rules.PhaseIntro:
		b := introduction(s)
		b.color, b.age, b.duration = paint.Paper, age, rules.IntroTicks
		return b
	case s.Phase == rules.PhaseFight && s.PhaseAge < fightTicks:
		return banner{title: phrase{"FIGHT!"}, color: paint.Gold, age: age, duration: fightTicks}
	case s.Phase != rules.PhaseRoundOver:
		return banner{}
	case s.PhaseAge < verdictTicks && s.Mode.Table().Waves:
		return banner{}
	case s.PhaseAge < verdictTicks:
		return banner{title: phrase{"K.O."}, color: paint.Red, age: age, duration: verdictTicks}
	}
	b := verdict(s, roster)
	b.age, b.duration = age-verdictTicks, rules.RoundOverTicks-verdictTicks
	return b
}

func introduction(s *rules.State) banner {
	mode, stage := s.Mode.Table(), s.Map.Table()
	b := banner{title: phrase{"ROUND", number(int(s.Round))}}
	switch {
	case mode.Waves:
		b.title[0] = "WAVE"
		if s.BossWave() {
			b.detail = phrase{s.Fighters[mode.Seats-1].Hero.Table().Name, "has come"}
		}
		return b
	case s.Round == 1:
		return banner{title: phrase{stage.Name}, detail: phrase{stage.About}}
	case mode.Wins > 1 && min(s.Wins[0], s.Wins[1]) == mode.Wins-1:
		b.title = phrase{"FINAL", "ROUND"}
	}
	if mode.Relay > 0 {
		b.detail = phrase{s.Fighters[0].Hero.Table().Name, "against", s.Fighters[1].Hero.Table().Name}
	}
	return b
}

func verdict(s *rules.State, roster *Roster) banner {
	mode := s.Mode.Table()
	b := banner{color: TeamColor(int(s.Winner))}
	switch boss := s.Fighters[mode.Seats-1].Hero.Table(); {
	case s.Winner == rules.NoTeam:
		b.title = phrase{"DRAW"}
		if mode.Wins > 1 {
			b.detail = phrase{"The round counts for both sides"}
		}
	case mode.FreeForAll():
		b.title = phrase{roster.name(mode.SeatsOf(s.Winner).First()), "WINS"}
	case mode.Waves && s.Winner != s.Team(0):
		b.title, b.detail, b.color = phrase{"OVERRUN"}, phrase{"The party fell in wave", number(int(s.Round))}, paint.Red
	case mode.Waves && s.Clock == 0:
		b.title, b.detail, b.color = phrase{"VICTORY"}, phrase{"The party held out"}, paint.Gold
	case mode.Waves:
		b.title, b.color = phrase{"WAVE", "CLEARED"}, paint.Gold
	case mode.Boss && s.Winner == s.Team(0):
		b.title, b.detail, b.color = phrase{"VICTORY"}, phrase{boss.Name, "has fallen"}, paint.Gold
	case mode.Boss:
		b.title, b.detail, b.color = phrase{"DEFEAT"}, phrase{boss.Name, "still stands"}, paint.Red
	case mode.Seats > rules.Teams:
		b.title = phrase{[...]string{"DISCS", "DIAMONDS"}[s.Winner], "WIN"}
	default:
		b.title = phrase{roster.name(sim.Seat(s.Winner)), "WINS"}
	}
	if mode.Relay > 0 && max(s.Wins[0], s.Wins[1]) < mode.Wins {
		next := func(seat sim.Seat) string { return s.Draft.Lineups[seat][s.Fallen(seat)].Table().Name }
		if s.Winner == rules.NoTeam {
			b.detail = phrase{next(0), "and", next(1), "come in next"}
		} else {
			b.detail = phrase{next(sim.Seat(1 - s.Winner)), "comes in next"}
		}
	}
	return b
}

// bulletins returns the small announcements that are made during a fight, each
// of which may be none.
func bulletins(s *rules.State, fraction float32) (all [5]banner) {
	if s.Phase != rules.PhaseFight {
		return all
	}
	if h := &s.Map.Table().Hazard; s.Warned() && h.Wind != 0 {
		age := float32(s.Weather.Age-h.Calm) + fraction
		all[0] = banner{title: phrase{"GUST"}, color: paint.White, age: age, duration: float32(h.Warning), arrows: float32(s.Weather.Side)}
	}
	if s.Overtime > 0 && s.Overtime < suddenDeathTicks {
		age := float32(s.Overtime) + fraction
		all[1] = banner{title: phrase{"SUDDEN DEATH"}, detail: phrase{"Health drains and hits do double damage"}, color: paint.Red, age: age, duration: suddenDeathTicks}
	}
	if s.Chaos.Next != rules.NoMutation {
		next, age := s.Chaos.Next.Table(), rules.AnnounceTicks-float32(s.Chaos.Left)+fraction
		all[2] = banner{title: phrase{"Next:", next.Name}, detail: phrase{next.About}, color: mutationColor, age: age, duration: rules.AnnounceTicks}
	}
	if f := &s.Fighters[len(s.InPlay())-1]; f.Hero.Boss() && f.Stance == rules.Attacking && f.Slot == rules.SlotRoar {
		all[3] = banner{title: phrase{"PHASE", number(int(f.Rage) + 1)}, color: paint.Red, age: float32(f.Age), duration: float32(f.Move().Length())}
		for i := range f.Hero.Table().Moves {
			if move := &f.Hero.Table().Moves[i]; move.Rage == f.Rage && f.Rage > 0 {
				all[3].detail = phrase{"Beware of", move.Name}
			}
		}
	}
	const nightTicks = 3 * rules.TickRate
	switch mode := s.Mode.Table(); {
	case mode.Waves && s.Dusk() >= 0 && s.Dusk() < nightTicks:
		all[4] = banner{title: phrase{"NIGHT FALLS"}, detail: phrase{"Monsters are faster and hit harder"}, color: moonColor, age: float32(s.Dusk()) + fraction, duration: nightTicks}
	case mode.Closes && s.Closing().In > 0 && s.Closing().In <= rules.FireWarningTicks:
		age := float32(rules.FireWarningTicks-s.Closing().In) + fraction
		all[4] = banner{title: phrase{"THE FIRE CLOSES IN"}, color: fireColor, age: age, duration: rules.FireWarningTicks}
	}
	return all
}

func drawAnnouncement(c *paint.Canvas, s *rules.State, fraction float32, roster *Roster) {
	size := fitHUD(c)
	// Bulletins stay close under the bars, where they hide little of the fight.
	top := hudHeight(len(s.InPlay())) + 2
	if s.Chaos.Now != rules.NoMutation {
		top += 30 + 22*explained(&s.Chaos)
	}
	for _, b := range bulletins(s, fraction) {
		top += b.draw(c, xy(size.X/2, top), 26, 260)
	}
	b := headline(s, fraction, roster)
	b.draw(c, xy(size.X/2, max(size.Y*0.25, top)), min(56, size.X/11), min(size.X/2, 560))
}

// draw draws the banner from the middle of its top edge, with a title of a size,
// on a ribbon that fades out over a reach. It returns the height that it took.
func (b *banner) draw(c *paint.Canvas, top vec, size, reach float32) float32 {
	if b.duration == 0 {
		return 0
	}
	in, out := easeOut(progress(b.age, 0, 18)), progress(b.age, b.duration-14, b.duration)
	opacity, small, height := in*(1-out), 12+size/7, 1.36*size
	if b.detail[0] != "" {
		height += 1.3 * small
	}
	for _, side := range [...]float32{-reach, reach} {
		shade, edge := paint.Ink.Fade(0.8*opacity), b.color.Fade(opacity)
		c.Rect(top, xy(side*0.3, height), shade)
		c.Wash(top.Add(xy(side*0.3, 0)), xy(side*0.7, height), shade, paint.Color{})
		c.Wash(top, xy(side, 2), edge, paint.Color{})
		c.Wash(top.Add(xy(0, height-2)), xy(side, 2), edge, paint.Color{})
	}
	at := top.Add(xy(size*1.5*(out*out-(1-in)), 0.68*size))
	style := paint.Style{Font: paint.Display, Size: size, Color: b.color.Fade(opacity), Shadow: paint.Ink.Fade(opacity)}
	half := b.title.draw(c, at, style, 2*reach-20) / 2
	b.detail.draw(c, top.Add(xy(0, 1.2*size+0.6*small)), hudText(small, paint.Paper.Fade(opacity), paint.Left), 2*reach-20)
	for i := -3; i <= 3 && b.arrows != 0; i++ {
		if n := float32(i); i != 0 {
			tip := at.Add(xy(b.arrows*(n/abs(n)*half+24*n+7), 0))
			color := paint.Gold.Fade(opacity * (0.7 + 0.3*sine(b.age/9-n)))
			c.Polygon(color, tip, tip.Add(xy(-b.arrows*17, -11)), tip.Add(xy(-b.arrows*17, 11)))
		}
	}
	return height + 4
}

// draw centres the phrase on a point, and returns its width. If it is wider
// than room, its first word is cut short: that one may be a player's name.
func (p phrase) draw(c *paint.Canvas, middle vec, style paint.Style, room float32) float32 {
	space := style.Size * 0.3
	var width float32
	for _, word := range p[1:] {
		if word != "" {
			width += space + c.TextWidth(word, style)
		}
	}
	p[0] = c.Clip(p[0], room-width, style)
	width += c.TextWidth(p[0], style)
	pen := middle.Sub(xy(width/2, 0))
	for _, word := range p {
		c.Text(word, pen, style)
		pen.X += c.TextWidth(word, style) + space
	}
	return width
}
