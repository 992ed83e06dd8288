package draw

import (
	"cmp"
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

var stormColor = paint.RGB(0xb03cff)

// roundHUD draws a zone round's zone, clock, map, kill feed and scoreboard.
type roundHUD struct {
	*wildsHUD
	left, right float32                       // the zone's edges, smoothed
	fellAt      [wilds.Contenders + 1]float64 // by place, for the kill feed
	news        banner
}

func (h *roundHUD) round() *wilds.Round { return &h.tracked.view.Hero.Round }

func (h *roundHUD) name(id world.PlayerID) string {
	switch id {
	case wilds.ByZone:
		return "The zone"
	case wilds.NoOne:
		return "no one"
	case wilds.ByMonster:
		return "A monster"
	}
	return cmp.Or(h.tracked.member(id).Name, "One who left")
}

func (h *roundHUD) follow(was *wilds.Round, cut bool) {
	t, is := h.tracked, h.round()
	pull := closing(12, t.dt)
	if cut || is.Phase != was.Phase {
		pull = 1
	}
	h.left, h.right = mix(h.left, float32(is.Zone.Left), pull), mix(h.right, float32(is.Zone.Right), pull)
	for i, s := range is.Standings {
		if s.Place != was.Standings[i].Place && s.Place <= wilds.Contenders && !cut {
			h.fellAt[s.Place] = t.now
		}
	}
	h.news.age += t.dt * rules.TickRate
	own, cue := is.Standing(t.view.Self), sound.Silence
	switch before := was.Standing(t.view.Self); {
	case is.Phase == wilds.Countdown && is.Seconds != was.Seconds && is.Seconds > 0:
		h.news, cue = newBanner(1, paint.Paper, phrase{number(int(is.Seconds))}, phrase{"Be the last one standing"}), sound.Round
	case is.Phase == wilds.Decided && was.Phase == wilds.Fighting:
		h.news, cue = banner{}, sound.Fanfare
	case is.Phase == wilds.Fighting && was.Phase == wilds.Countdown:
		h.news, cue = newBanner(1.2, paint.Gold, phrase{"FIGHT!"}, phrase{}), sound.Fight
	case own != nil && before != nil && own.Place > before.Place:
		h.news = newBanner(4, paint.Red, phrase{"You fell"}, phrase{"Your place is", number(int(own.Place)), "of", number(wilds.Contenders)})
	case is.Closing && !was.Closing && !cut:
		h.news, cue = newBanner(2.5, stormColor.Mix(paint.White, 0.4), phrase{"The zone is closing"}, phrase{}), sound.Warning
	}
	t.sparks.speaker.Play(cue, 0)
}

// drawZone tints all that is outside the zone.
func (h *roundHUD) drawZone() {
	c, t := h.canvas, h.tracked
	t.camera.apply(c, 1)
	from, to := t.camera.visible(1)
	height, glow := to.Y-from.Y, 0.55+0.15*wave(t.now, 1.2, 0)
	for _, side := range [...]struct{ edge, far, out float32 }{{h.left, from.X, -1}, {h.right, to.X, 1}} {
		if depth := (side.far - side.edge) * side.out; depth > 0 && h.round().Zone != wilds.Field {
			edge := min(max(side.edge, from.X-200), to.X+200)
			c.Rect(xy(edge, from.Y), xy(side.far-edge, height), stormColor.Fade(0.3))
			c.Wash(xy(edge, from.Y), xy(side.out*120, height), stormColor.Fade(glow).Light(), paint.Color{})
			c.Rect(xy(edge-2, from.Y), xy(4, height), paint.White.Fade(glow))
		}
	}
}

func (h *roundHUD) draw(notch float32) {
	c, view, r := h.canvas, h.tracked.view, h.round()
	size := fitHUD(c)
	margin := max(hudMargin, notch/c.Scale())
	room := size.X - 2*margin
	own, chart := min(340, room*0.37), min(260, room*0.28)
	c.Gradient(vec{}, xy(size.X, 100), paint.Ink.Fade(0.45), paint.Color{})
	if r.Watched == 0 {
		h.drawOwnPanel(xy(margin, hudMargin-2), own)
	} else {
		c.RoundRect(xy(margin, hudMargin), xy(own, 48), 7, paint.Ink.Fade(0.72))
		words("Watching ").and(h.name(r.Watched)).draw(c, xy(margin+10, hudMargin+15), hudText(15, paint.Paper, paint.Left))
		c.Text("Left or right for another. You are in the next round.", xy(margin+10, hudMargin+35), hudText(12, paint.Gold, paint.Left))
	}
	h.drawClock(xy((margin+own+size.X-margin-chart)/2, hudMargin))
	corner := xy(size.X-margin-chart, hudMargin)
	h.drawChart(corner, chart)
	h.drawFeed(corner.Add(xy(chart, 76)))

	top, news := xy(size.X/2, 124), h.news
	if r.Phase == wilds.Fighting && view.Hero.Stance != rules.Out && !r.Zone.Holds(view.Hero.Pos.X) && r.Zone != wilds.Field {
		news = banner{title: phrase{"Run to the zone"}, color: paint.Red, age: 60, duration: 120, arrows: 1}
		if length(view.Hero.Pos.X) > h.left {
			news.arrows = -1
		}
	}
	if r.Phase == wilds.Decided {
		h.drawScoreboard(xy(size.X/2-280, 120), xy(560, 290))
	} else if news.age < news.duration {
		news.draw(c, top, 30, min(size.X/2, 560))
	}
}

func (h *roundHUD) drawClock(top vec) {
	c, r := h.canvas, h.round()
	above, below := words("").count(r.Survivors()).and(" standing"), words("The zone closes in ")
	switch {
	case r.Phase == wilds.Waiting:
		above, below = words("").count(len(h.tracked.view.Members)).and(" here. Bots fill up."), words("The round starts in ")
	case r.Phase == wilds.Countdown:
		below = words("Get ready: ")
	case r.Phase == wilds.Decided:
		above, below = words("The round is over"), words("The next is in ")
	case r.Closing:
		below = words("The zone is closing: ")
	}
	c.RoundRect(top.Sub(xy(100, 0)), xy(200, 48), 7, paint.Ink.Fade(0.72))
	above.draw(c, top.Add(xy(0, 15)), hudText(17, paint.Paper, paint.Centre))
	below.clock(int(r.Seconds)).draw(c, top.Add(xy(0, 35)), hudText(13, paint.Gold, paint.Centre))
}

// drawChart draws the whole field, the zone, where it goes next, and what is in sight.
func (h *roundHUD) drawChart(corner vec, width float32) {
	const inset, height = 6, 62
	c, t, r := h.canvas, h.tracked, h.round()
	at := func(x, y float32) vec {
		return corner.Add(xy(inset+(width-2*inset)*progress(x, float32(wilds.Field.Left), float32(wilds.Field.Right)), height-8+max(y/16, -46)))
	}
	span := func(from, to float32, color paint.Color) {
		c.Rect(xy(at(from, 0).X, corner.Y+4), xy(at(to, 0).X-at(from, 0).X, height-8), color)
	}
	c.RoundRect(corner, xy(width, height), 7, paint.Ink.Fade(0.93))
	span(float32(wilds.Field.Left), h.left, stormColor.Fade(0.55))
	span(h.right, float32(wilds.Field.Right), stormColor.Fade(0.55))
	if r.Phase != wilds.Waiting {
		span(float32(r.Next.Left)-20, float32(r.Next.Right)+20, healthColor.Fade(0.2))
	}
	for _, p := range t.land.stage.Platforms {
		if from, to := at(length(p.Left), -length(p.Top)), at(length(p.Right), 0); to.X > from.X {
			c.Rect(from, xy(to.X-from.X, 1.2), paint.Paper.Fade(0.45))
		}
	}
	for i := range t.view.Entities {
		if e := &t.view.Entities[i]; e.Look.Stance != rules.Out && !e.Look.Lurking() {
			drawBlip(c, e.Look, at(length(e.Pos.X), -length(e.Pos.Y)).Sub(xy(0, 2.5)))
		}
	}
	feet, _ := followed(t.view)
	drawOwnBlip(c, at(feet.X, feet.Y).Sub(xy(0, 3)))
}

// ranked returns the standings, with the best first.
func (h *roundHUD) ranked() [wilds.Contenders]wilds.Standing {
	all := h.round().Standings
	slices.SortStableFunc(all[:], func(a, b wilds.Standing) int {
		return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(b.Kills, a.Kills))
	})
	return all
}

// drawFeed lists the latest falls, from its top right corner.
func (h *roundHUD) drawFeed(at vec) {
	const most, seconds = 5, 7
	c, self, shown := h.canvas, h.tracked.view.Self, 0
	for _, s := range h.ranked() {
		if s.Place < 2 || s.Place > wilds.Contenders || h.fellAt[s.Place] == 0 || h.tracked.now-h.fellAt[s.Place] > seconds || shown == most {
			continue
		}
		style, line := hudText(13, paint.Paper, paint.Right), words(h.name(s.By)).and(" felled ").and(h.name(s.Player))
		if s.By == wilds.ByLeaving {
			line = words("A player left")
		} else if s.By == self || s.Player == self {
			style.Color = paint.Gold
		}
		width := line.width(c, style) + 14
		c.RoundRect(at.Sub(xy(width, 9)), xy(width, 18), 6, paint.Ink.Fade(0.72))
		line.draw(c, at.Sub(xy(7, 0)), style)
		at.Y, shown = at.Y+20, shown+1
	}
}

// Scoreboard draws the standings of a zone round in a rectangle, on any canvas.
func (w *Wilds) Scoreboard(c *paint.Canvas, corner, size paint.Vec) {
	board := roundHUD{wildsHUD: &wildsHUD{canvas: c, tracked: &w.tracked}}
	board.drawScoreboard(corner, size)
}

func (h *roundHUD) drawScoreboard(corner, size vec) {
	const rows = wilds.Contenders / 2
	c, all := h.canvas, h.ranked()
	c.RoundRect(corner, size, 10, paint.Ink.Fade(0.9))
	heading := words("Places and kills")
	switch h.round().Phase {
	case wilds.Waiting:
		c.Text("The round has yet to start", corner.Add(size.Mul(0.5)), hudText(18, paint.Paper, paint.Centre))
		return
	case wilds.Decided:
		heading = words(h.name(all[0].Player)).and(" wins")
	}
	heading.draw(c, corner.Add(xy(size.X/2, 28)), hudText(24, paint.Gold, paint.Centre))
	pitch := xy(size.X/2, (size.Y-64)/rows)
	for i, s := range all {
		at, style := corner.Add(xy(pitch.X*float32(i/rows), 56+pitch.Y*(float32(i%rows)+0.5))), hudText(15, paint.Paper, paint.Right)
		if s.Player == h.tracked.view.Self {
			style.Color = paint.Gold
		}
		if s.Place > 0 {
			c.Text(number(int(s.Place)), at.Add(xy(28, 0)), style)
		}
		if s.Hero < rules.Heroes {
			Face(c, s.Hero, 0, at.Add(xy(46, 0)), 10)
		}
		kills := words("").count(int(s.Kills)).and(" KO").draw(c, at.Add(xy(pitch.X-12, 0)), style)
		style.Align = paint.Left
		shortened(c, h.name(s.Player), pitch.X-84-kills, style).draw(c, at.Add(xy(63, 0)), style)
	}
}
