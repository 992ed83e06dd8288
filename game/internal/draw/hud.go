package draw

import (
	"strconv"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

// The HUD keeps to the top of the screen, since thumbs cover a phone's bottom
// corners. These are in its own units.
const (
	hudMargin   = 8
	timerHeight = 42
	timerHalf   = 46  // of the timer's width
	hudReach    = 560 // from the middle, on a wide screen
)

// hudScale returns the pixels in a unit of the HUD. A very wide or tall screen
// is most likely a phone's, where the HUD needs a larger share to be legible.
func hudScale(screen vec) float32 {
	aspect := screen.X / screen.Y
	return min(screen.X/mix(540, 900, progress(aspect, 0.5, 1.3)), screen.Y/mix(600, 450, progress(aspect, 1.8, 2.15)))
}

// hudHeight returns how far down the bars of so many fighters reach.
func hudHeight(fighters int) float32 {
	if fighters > rules.Teams {
		return 2*smallPanel.height() + 2*hudMargin
	}
	return largePanel.height() + 2*hudMargin
}

// fitHUD sets the canvas to the units of the bars and plates, and returns the
// screen's size in them.
func fitHUD(c *paint.Canvas) vec {
	scale := hudScale(c.Size())
	c.SetView(vec{}, scale)
	return c.Size().Mul(1 / scale)
}

var numerals = func() (all [rules.MaxSeconds + 1]string) {
	for n := range all {
		all[n] = strconv.Itoa(n)
	}
	return all
}()

// number formats n, up to the longest round's seconds, without allocating.
func number(n int) string { return numerals[min(n, rules.MaxSeconds)] }

// secondsLeft formats ticks as seconds, rounded up.
func secondsLeft(ticks uint16) string {
	return number((int(ticks) + rules.TickRate - 1) / rules.TickRate)
}

// pulse goes smoothly between 0 and 1, for what must catch the eye.
func pulse(s *rules.State) float32 {
	return 0.5 + 0.5*wave(float64(uint32(s.Ticks))/rules.TickRate, 1.5, 0)
}

func hudText(size float32, color paint.Color, align paint.Align) paint.Style {
	return paint.Style{Font: paint.Bold, Size: size, Color: color, Align: align, Shadow: paint.Ink.Fade(color.A)}
}

// layOutHUD places each seat's panel and the top of the timer, on a screen of a
// width, clear of a notch at either side. Teams face each other across the timer.
// A boss has the top row, and the heroes on stage share the next. A free-for-all has two
// panels a row on each side.
func layOutHUD(mode *rules.Mode, onStage sim.SeatSet, width, notch float32) (panels [rules.MaxFighters]panel, clock vec) {
	middle, reach := width/2, min(width/2-max(hudMargin, notch), hudReach)
	const gap = hudMargin
	if mode.Boss {
		boss := mode.Seats - 1
		heroes := onStage &^ (1 << boss)
		each, x := (2*reach+gap)/float32(max(heroes.Len(), 3)), middle-reach
		for seat := range heroes.All() {
			panels[seat] = panel{panelSize: smallPanel, corner: xy(x, gap*1.5+smallPanel.height()), width: each - gap, in: 1}
			x += each
		}
		panels[boss] = panel{panelSize: smallPanel, corner: xy(middle-reach, gap-2), width: 2*(reach-timerHalf) - gap, in: 1}
		return panels, xy(middle+reach-timerHalf, gap)
	}
	if mode.FreeForAll() {
		each, n := (reach-timerHalf)/2, 0
		for seat := range onStage.All() {
			x := [...]float32{-reach, each - reach, timerHalf + gap, timerHalf + gap + each}[n%4]
			panels[seat] = panel{panelSize: smallPanel, corner: xy(middle+x, gap-2+float32(n/4)*(smallPanel.height()+gap-2)), width: each - gap, in: 1}
			n++
		}
		return panels, xy(middle, gap)
	}
	var rows [rules.Teams]float32
	for seat, team := range mode.Teams[:mode.Seats] {
		p := panel{panelSize: largePanel, width: reach - timerHalf - gap, in: 1 - 2*float32(team)}
		if mode.Seats > rules.Teams {
			p.panelSize = smallPanel
		}
		p.corner = xy(middle-p.in*reach, gap-2+rows[team]*(p.height()+gap-2))
		panels[seat] = p
		rows[team]++
	}
	return panels, xy(middle, gap)
}

func drawHUD(c *paint.Canvas, s *rules.State, actors []actor, roster *Roster, notch float32) {
	if s.Phase == rules.PhaseDraft {
		return
	}
	size, mode, bottom := fitHUD(c), s.Mode.Table(), hudHeight(len(actors))
	c.Gradient(vec{}, xy(size.X, bottom+10), paint.Ink.Fade(0.45), paint.Color{})
	panels, clock := layOutHUD(mode, s.OnStage(), size.X, notch/c.Scale())
	var combos [rules.Teams]uint8 // that each team is dealing
	for i := range actors {
		a, p, seat := &actors[i], &panels[i], sim.Seat(i)
		p.Canvas = c
		switch {
		case mode.Waves && mode.IsBoss(seat) && a.Health == 0:
			p.drawWave(s)
		case a.vacant:
		case a.Hero.Boss():
			p.drawBoss(a)
		default:
			p.drawHero(s, seat, a, roster)
		}
		if mode.Relay > 0 {
			p.drawLineup(s, seat)
		}
		if a.Stance == rules.Stunned && mode.Fill == 0 { // a crowd's blows make no one's combo
			combos[1-a.team] = max(combos[1-a.team], a.Combo)
		}
	}
	for team, hits := range combos {
		if hits > 1 {
			at := xy(size.X/2+float32(2*team-1)*(min(size.X/2, hudReach)-150), bottom+58)
			style := paint.Style{Font: paint.Display, Size: 44, Color: paint.Gold, Align: paint.Right, Shadow: paint.Ink}
			c.Text(number(int(hits)), at.Add(xy(-10, 0)), style)
			style.Size, style.Align = 19, paint.Left
			c.Text("HITS", at.Add(xy(-4, 8)), style)
		}
	}
	drawTimer(c, s, clock)
	if mode.FreeForAll() {
		words("").count(s.Standing().Len()).and(" left").draw(c, clock.Add(xy(0, timerHeight+14)), hudText(16, paint.Gold, paint.Centre))
	}
	if mode.Wins > 1 {
		drawWins(c, s, clock.Add(xy(0, timerHeight+11)))
	}
	if s.Chaos.Now != rules.NoMutation {
		drawMutation(c, &s.Chaos, xy(size.X/2, bottom))
	}
}

func drawTimer(c *paint.Canvas, s *rules.State, top vec) {
	ground, middle := paint.Ink.Fade(0.85), top.Add(xy(0, timerHeight/2))
	if s.Overtime > 0 {
		ground = paint.Red.Mix(paint.Ink, 0.2+0.3*pulse(s))
	}
	c.Polygon(ground, top.Add(xy(-timerHalf, 0)), top.Add(xy(timerHalf, 0)), top.Add(xy(timerHalf-8, timerHeight)), top.Add(xy(8-timerHalf, timerHeight)))
	switch {
	case s.Overtime > 0:
		c.Text("SUDDEN", middle.Add(xy(0, -9)), hudText(16, paint.White, paint.Centre))
		c.Text("DEATH", middle.Add(xy(0, 9)), hudText(16, paint.White, paint.Centre))
	case s.Seconds == 0:
		c.Text(s.Mode.Table().Title, middle, hudText(16, paint.Paper, paint.Centre))
	case s.Clock <= 10*rules.TickRate:
		c.Text(secondsLeft(s.Clock), middle, hudText(32, paint.Red, paint.Centre))
	case s.Mode.Table().Waves:
		words("").clock((int(s.Clock)+rules.TickRate-1)/rules.TickRate).draw(c, middle, hudText(27, paint.Paper, paint.Centre))
	default:
		c.Text(secondsLeft(s.Clock), middle, hudText(32, paint.Paper, paint.Centre))
	}
}

func drawWins(c *paint.Canvas, s *rules.State, middle vec) {
	half := 7 + 15*float32(s.Mode.Table().Wins)
	c.RoundRect(middle.Sub(xy(half, 9)), xy(2*half, 18), 9, paint.Ink.Fade(0.7))
	for team, wins := range s.Wins {
		for round := range s.Mode.Table().Wins {
			at := middle.Add(xy(float32(2*team-1)*(10+15*float32(round)), 0))
			c.TeamMark(team, at, 6, paint.Paper.Fade(0.8))
			c.TeamMark(team, at, 4.7, paint.Ink)
			if round < wins {
				c.TeamMark(team, at, 5.2, paint.Gold)
			}
		}
	}
}

var mutationColor = paint.RGB(0x8ef0a8)

// explained returns the opacity of the line that says what a mutation does. The
// announcement is brief, so the line stays for a while after it.
func explained(chaos *rules.Chaos) float32 {
	const gone = rules.MutationTicks - 4*rules.TickRate
	return progress(float32(chaos.Left), gone, gone+30)
}

// drawMutation names the mutation that holds, over a bar of the time it has left.
func drawMutation(c *paint.Canvas, chaos *rules.Chaos, top vec) {
	const width, height = 164, 27
	corner := top.Sub(xy(width/2, 0))
	c.RoundRect(corner, xy(width, height), 5, paint.Ink.Fade(0.85))
	c.Text(chaos.Now.Table().Name, corner.Add(xy(8, 11)), hudText(15, mutationColor, paint.Left))
	c.Text(secondsLeft(chaos.Left), corner.Add(xy(width-8, 11)), hudText(15, paint.Paper, paint.Right))
	c.Rect(corner.Add(xy(8, height-6)), xy((width-16)*progress(float32(chaos.Left), 0, rules.MutationTicks), 3), mutationColor)

	if opacity := explained(chaos); opacity > 0 {
		about, style := chaos.Now.Table().About, hudText(14, paint.Paper.Fade(opacity), paint.Centre)
		half := c.TextWidth(about, style)/2 + 8
		c.RoundRect(top.Add(xy(-half, height+2)), xy(2*half, 20), 5, paint.Ink.Fade(0.7*opacity))
		c.Text(about, top.Add(xy(0, height+12)), style)
	}
}
