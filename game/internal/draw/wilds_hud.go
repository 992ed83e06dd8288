package draw

import (
	"cmp"
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

var experienceColor = paint.RGB(0xc9a8ff)

// wildsHUD draws the bars, the map, the name plates and the announcements of the open world.
type wildsHUD struct {
	canvas  *paint.Canvas
	tracked *tracker

	heading string
	places  int

	announcements announcements
	duel          rules.State // seats the viewer's hero, for a match's panel
	roster        Roster
	ranking       []world.Member
	saves         int
	saved         float32 // seconds for which the mark still shows
	wound         float32 // of the boss's bar
}

// Ranking appends the members of a line to a list, the highest score first.
func Ranking(list, members []world.Member) []world.Member {
	list = append(list, members...)
	slices.SortStableFunc(list, func(a, b world.Member) int { return cmp.Compare(b.Score, a.Score) })
	return list
}

func (h *wildsHUD) follow(before *wilds.Hero, cut bool) {
	view, dt := h.tracked.view, h.tracked.dt
	h.saved -= dt
	if view.Saves > h.saves {
		h.saved = 3
	}
	h.saves, h.ranking = view.Saves, Ranking(h.ranking[:0], view.Members)
	h.wound = max(h.wound-0.2*dt, float32(view.Hero.News.Boss.Health)/255)
	h.announcements.follow(h.tracked, before, cut)
}

// draw puts the hero at the left, the story and the boss in the middle, and the
// map and the scores at the right.
func (h *wildsHUD) draw(notch float32) {
	const gap = 14
	c := h.canvas
	size := fitHUD(c)
	margin := max(hudMargin, notch/c.Scale())
	room := size.X - 2*margin
	own, chart := min(340, room*0.37), min(230, room*0.25)
	c.Gradient(vec{}, xy(size.X, 100), paint.Ink.Fade(0.45), paint.Color{})
	h.announcements.draw(c, &h.tracked.view.Hero, size)
	h.drawOwnPanel(xy(margin, hudMargin-2), own)

	left, right := margin+own+gap, size.X-margin-chart-gap
	width := min(right-left, 400)
	corner := xy((left+right-width)/2, hudMargin)
	drawStory(c, &h.tracked.view.Hero.News, corner, width)
	h.drawBossNews(corner.Add(xy(0, 46)), width)

	corner = xy(right+gap, hudMargin)
	corner.Y += h.drawMinimap(corner, chart) + 4
	h.drawScores(corner.Add(xy(chart*0.25, 0)), chart*0.75)
}

func (h *wildsHUD) drawOwnPanel(corner vec, width float32) {
	c, hero := h.canvas, &h.tracked.view.Hero
	h.duel.Fighters[0], h.duel.Shots[0], h.duel.Ticks = hero.Fighter, hero.Shots, uint64(h.tracked.view.Count)
	h.roster.Names[0] = cmp.Or(h.tracked.member(h.tracked.view.Self).Name, " ")
	p := panel{Canvas: c, panelSize: largePanel, corner: corner, width: width, in: 1}
	p.drawHero(&h.duel, 0, &h.tracked.heroes[h.tracked.view.Self].actor, &h.roster)
	from, top := p.height()+7, p.height()+rowGap
	words("").count(int(hero.Health)).draw(c, p.at(width-5, p.name+p.health/2), hudText(13, paint.Paper, paint.Right))

	level, share := wilds.Level(hero.Experience), float32(1)
	if level < wilds.MaxLevel {
		share = progress(float32(hero.Experience), float32(wilds.ExperienceFor(level)), float32(wilds.ExperienceFor(level+1)))
	}
	p.gauge(from, width, top, 4, share, experienceColor)
	p.bar(from-rowGap, width+rowGap, top+6, 21, paint.Ink.Fade(0.7))
	at := p.at(from+4, top+17)
	at.X += words("Level ").count(level).draw(c, at, hudText(14, experienceColor, paint.Left)) + 18
	drawBagStrip(c, &hero.Bag, p.at(from, top+41))
	if hero.Round.Phase != wilds.NoRound {
		return
	}
	drawLoot(c, wilds.Coin, at, 0.6, 0.4)
	purse := words("").count(int(hero.Coins))
	if hero.Temper < wilds.MaxTemper {
		purse = purse.and(" / ").count(int(hero.TemperPrice()))
	}
	purse.draw(c, at.Add(xy(11, 0)), hudText(14, paint.Gold, paint.Left))
	if hero.Temper > 0 {
		words("Weapon +").count(int(hero.Temper)).draw(c, p.at(width-4, top+17), hudText(14, paint.Paper, paint.Right))
	}
}

// drawStory names the chapter, over a bar of the way to the next.
func drawStory(c *paint.Canvas, news *wilds.News, corner vec, width float32) {
	chapter, count, share := news.Chapter.Table(), words("").count(int(news.Slain)), float32(1)
	if next := news.Chapter + 1; next < wilds.Chapters {
		count = count.and(" / ").count(int(next.Table().From))
		share = progress(float32(news.Slain), float32(chapter.From), float32(next.Table().From))
	}
	c.RoundRect(corner, xy(width, 40), 7, paint.Ink.Fade(0.7))
	style := hudText(14, paint.Gold, paint.Left)
	room := width - 26 - count.and(" slain").draw(c, corner.Add(xy(width-10, 15)), hudText(12, paint.Paper, paint.Right))
	lead := words("").count(int(news.Chapter)+1).and(". ").draw(c, corner.Add(xy(10, 15)), style)
	shortened(c, chapter.Title, room-lead, style).draw(c, corner.Add(xy(10+lead, 15)), style)
	drawGauge(c, corner.Add(xy(width/2, 31)), width-20, share, 0, paint.Gold)
}

// drawBossNews counts down to the boss and, once it is here, shows its health and the way to it.
func (h *wildsHUD) drawBossNews(corner vec, width float32) {
	c, boss := h.canvas, &h.tracked.view.Hero.News.Boss
	if boss.Phase == wilds.BossAway {
		return
	}
	name, seconds := boss.Hero.Table().Name, int(max(boss.Until-h.tracked.view.Count+rules.TickRate-1, 0)/rules.TickRate)
	height, color, when := float32(26), paint.Gold, "comes in "
	if boss.Phase == wilds.BossHere {
		height, color, when = 44, paint.Paper, "leaves in "
	}
	c.RoundRect(corner, xy(width, height), 7, paint.Ink.Mix(paint.Red, 0.2).Fade(0.85))
	Face(c, boss.Hero, 1, corner.Add(xy(16, 13)), 10)
	at := corner.Add(xy(32, 13))
	at.X += words(name).draw(c, at, hudText(14, paint.Paper, paint.Left)) + 18
	if way := length(boss.X) - h.tracked.camera.x; abs(way) > length(wilds.LairRadius) {
		along := xy(way/abs(way), 0)
		drawChevron(c, at.Add(along.Mul(5+2*wave(h.tracked.now, 1.5, 0))), along.Mul(7), paint.Gold)
	}
	words(when).clock(seconds).draw(c, corner.Add(xy(width-10, 13)), hudText(12, color, paint.Right))
	if boss.Phase != wilds.BossHere {
		return
	}
	p := panel{Canvas: c, corner: corner, in: 1}
	p.gauge(10, width-10, 26, 11, h.wound, paint.Paper)
	p.bar(10, mix(10, width-10, float32(boss.Health)/255), 26, 11, paint.Red)
	for phase := 1; phase < rules.BossPhases; phase++ {
		x := mix(10, width-10, float32(phase)/rules.BossPhases)
		p.bar(x-1, x+1, 26, 11, paint.Ink)
	}
}

// drawScores names the line, and lists its best players and the viewer.
func (h *wildsHUD) drawScores(corner vec, width float32) {
	const most, pitch = 4, 15
	c, ranking := h.canvas, h.ranking
	rows := min(len(ranking), most)
	c.RoundRect(corner, xy(width, float32(rows)*pitch+24), 7, paint.Ink.Fade(0.72))
	heading := words(h.heading)
	if h.heading == "" {
		heading = words("Line ").count(h.tracked.view.Line)
	}
	heading.draw(c, corner.Add(xy(8, 11)), hudText(13, paint.Paper, paint.Left))
	note, color := words("").count(len(ranking)).and(" / ").count(h.places), guardBarColor
	if h.saved > 0 {
		note, color = words("Saved"), healthColor
	}
	note.draw(c, corner.Add(xy(width-8, 11)), hudText(12, color, paint.Right))

	own := slices.IndexFunc(ranking, func(m world.Member) bool { return m.ID == h.tracked.view.Self })
	for row := range rows {
		place, style := row, paint.Style{Size: 12, Color: paint.Paper}
		if row == most-1 {
			place = max(row, own)
		}
		if place == own {
			style.Font, style.Color = paint.Bold, paint.Gold
		}
		at, score := corner.Add(xy(8, 28+pitch*float32(row))), style
		score.Align = paint.Right
		room := width - 40 - words("").count(int(ranking[place].Score)).draw(c, at.Add(xy(width-16, 0)), score)
		c.Text(number(place+1), at, style)
		shortened(c, ranking[place].Name, room, style).draw(c, at.Add(xy(18, 0)), style)
	}
}

// regionColors are by theme.
var regionColors = [rules.Maps]paint.Color{
	paint.RGB(0x9a5aa0), paint.RGB(0xa07a3c), paint.RGB(0x5c9a48), paint.RGB(0x56707c), paint.RGB(0x5cb0d4), paint.RGB(0xc06a44),
}

// drawMinimap draws what is in sight, over a strip of the whole map, and returns its height.
func (h *wildsHUD) drawMinimap(corner vec, width float32) float32 {
	const reach, inset, height = 1800, 6, 90
	c, own := h.canvas, h.tracked.heroes[h.tracked.view.Self].pos
	c.RoundRect(corner, xy(width, height), 7, paint.Ink.Fade(0.93))
	region := &wilds.Regions[regionOf(own.X)]
	name := region.Name
	if wilds.InCamp(h.tracked.view.Hero.Pos) {
		name = "The Camp"
	} else {
		for pip := range int(region.Danger) {
			c.TeamMark(1, corner.Add(xy(width-11-8*float32(pip), 11)), 2.8, paint.Red)
		}
	}
	style := hudText(12, paint.Paper, paint.Left)
	shortened(c, name, width-64, style).draw(c, corner.Add(xy(8, 11)), style)

	scale, ground := (width-2*inset)/(2*reach), corner.Add(xy(width/2, 68))
	at := func(p vec) vec {
		return ground.Add(xy(min(max(p.X-own.X, -reach), reach)*scale, max(p.Y/15, -48)))
	}
	c.Rect(at(xy(h.tracked.sparks.from.X, -720)), at(xy(h.tracked.sparks.to.X, 0)).Sub(at(xy(h.tracked.sparks.from.X, -720))), paint.Paper.Fade(0.07))
	for i := range h.tracked.land.stage.Platforms {
		p := &h.tracked.land.stage.Platforms[i]
		if from, to := at(xy(length(p.Left), -length(p.Top))), at(xy(length(p.Right), 0)); to.X > from.X {
			c.Rect(from, xy(to.X-from.X, 1.5), regionColors[wilds.Regions[wilds.RegionAt(p.Left)].Theme].Mix(paint.White, 0.15))
		}
	}
	camp := length(wilds.CampX)
	if from, to := at(xy(camp-length(wilds.CampRadius), 0)), at(xy(camp+length(wilds.CampRadius), 0)); to.X > from.X {
		c.Rect(from, xy(to.X-from.X, 3), lamplight)
	}
	for i := range h.tracked.view.Entities {
		e := &h.tracked.view.Entities[i]
		if l, pos := e.Look, place(e.Pos); (l.Stance != rules.Out || l.Ghost()) && !l.Has(wilds.Hidden) && abs(pos.X-own.X) < reach {
			drawBlip(c, l, at(pos).Sub(xy(0, 2.5)))
		}
	}
	drawOwnBlip(c, at(own).Sub(xy(0, 3)))
	h.drawRegionStrip(corner.Add(xy(inset, 77)), width-2*inset)
	return height
}

// drawBlip tells friend from foe by shape as well as by colour.
func drawBlip(c *paint.Canvas, l wilds.Look, at vec) {
	switch {
	case l.Kind == wilds.KindMonster:
		c.Rect(at.Sub(xy(1.4, 1.4)), xy(2.8, 2.8), paint.Red)
	case l.Loot():
		c.Rect(at, xy(1.6, 1.6), paint.Gold)
	case l.Rival():
		c.TeamMark(1, at.Sub(xy(0, 1)), 3.6, paint.TeamColor(1))
	case l.Kind == wilds.KindHero && l.Player == 0:
		c.TeamMark(1, at.Sub(xy(0, 3)), 5, paint.Red)
	case l.Ghost():
		c.Ring(at.Sub(xy(0, 2)), 4, 1.6, ghostColor)
	case l.Kind == wilds.KindHero && l.Player <= world.MaxPlayers:
		c.Circle(at, 2.8, paint.TeamColor(0))
	}
}

func drawOwnBlip(c *paint.Canvas, at vec) {
	c.Circle(at, 4.4, paint.Ink)
	c.Circle(at, 3.2, paint.White)
}

// drawRegionStrip draws the regions in a row, with the camp, the boss and the viewer.
func (h *wildsHUD) drawRegionStrip(corner vec, width float32) {
	c, each := h.canvas, width/float32(len(wilds.Regions))
	at := func(x float32) vec { return corner.Add(xy(width*progress(x, 0, length(wilds.Width)), 3.5)) }
	for i, region := range wilds.Regions {
		c.Rect(corner.Add(xy(each*float32(i), 0)), xy(each-1, 7), regionColors[region.Theme])
	}
	camp := at(length(wilds.CampX))
	outlined(c, 1.4, lamplight, camp.Add(xy(-5, 3.5)), camp.Add(xy(0, -5)), camp.Add(xy(5, 3.5)))
	if boss := &h.tracked.view.Hero.News.Boss; boss.Phase != wilds.BossAway {
		radius := 4.4 + 0.8*wave(h.tracked.now, 1.5, 0)
		c.TeamMark(1, at(length(boss.X)), radius+1.5, paint.Paper)
		c.TeamMark(1, at(length(boss.X)), radius, paint.Red)
	}
	drawOwnBlip(c, at(h.tracked.heroes[h.tracked.view.Self].pos.X))
}
