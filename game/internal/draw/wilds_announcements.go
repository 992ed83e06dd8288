package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/wilds"
)

// announcements are the announcements of the wilds. Each subject has one at a time.
type announcements struct {
	story, boss, growth, place banner
	region                     int
}

func (h *announcements) all() [4]*banner { return [...]*banner{&h.boss, &h.story, &h.growth, &h.place} }

func newBanner(seconds float32, color paint.Color, title, detail phrase) banner {
	return banner{title: title, detail: detail, color: color, duration: seconds * rules.TickRate}
}

// follow announces what has changed since the last view.
func (h *announcements) follow(t *tracker, was *wilds.Hero, cut bool) {
	for _, b := range h.all() {
		b.age += t.dt * rules.TickRate
		if b.age >= b.duration {
			*b = banner{}
		}
	}
	is, speaker := &t.view.Hero, t.sparks.speaker
	// One who stands on a border is not told of it again and again.
	if x := t.heroes[t.view.Self].pos.X; h.region < regionOf(x-100) || h.region > regionOf(x+100) {
		h.region = regionOf(x)
		if !cut && !wilds.InCamp(is.Pos) {
			region := &wilds.Regions[h.region]
			h.place = newBanner(2.5, paint.Paper, phrase{region.Name}, phrase{"Danger", number(int(region.Danger))})
		}
	}
	if chapter := is.News.Chapter.Table(); t.first() {
		h.story = newBanner(6, paint.Gold, phrase{chapter.Title}, phrase{chapter.Text})
		return
	} else if is.News.Chapter > was.News.Chapter {
		h.story = newBanner(9, paint.Gold, phrase{"Chapter", number(int(is.News.Chapter) + 1), "·", chapter.Title}, phrase{chapter.Text})
		speaker.Play(sound.Omen, 0)
	}
	if level := wilds.Level(is.Experience); level > wilds.Level(was.Experience) {
		h.growth = newBanner(3, experienceColor, phrase{"Level", number(level)}, phrase{"You hit harder, and take less"})
	} else if is.Temper > was.Temper {
		h.growth = newBanner(3, paint.Gold, phrase{"The smith tempers your weapon"}, phrase{})
	}
	if b, cue := bossBanner(&was.News.Boss, &is.News.Boss); b.duration > 0 {
		h.boss = b
		if is.News.Boss.Phase != wilds.BossAway {
			h.boss.arrows = float32(rules.Side(1).Toward(is.News.Boss.X - is.Pos.X))
		}
		speaker.Play(cue, 0)
	}
}

func bossBanner(was, is *wilds.BossNews) (banner, sound.Cue) {
	name, region := is.Hero.Table().Name, wilds.Regions[wilds.RegionAt(is.X)].Name
	switch {
	case is.Felled != was.Felled:
		return newBanner(5, paint.Gold, phrase{was.Hero.Table().Name, "has fallen"}, phrase{}), sound.RoundEnd
	case is.Phase == was.Phase:
		return banner{}, sound.Silence
	case is.Phase == wilds.BossAnnounced:
		return newBanner(5, paint.Red, phrase{name, "is coming"}, phrase{"Gather in the", region}), sound.Warning
	case is.Phase == wilds.BossHere:
		return newBanner(4, paint.Red, phrase{name, "is here"}, phrase{"In the", region}), sound.Roar
	}
	return newBanner(4, paint.Paper, phrase{was.Hero.Table().Name, "has gone"}, phrase{}), sound.Silence
}

// draw shows at most two announcements, or else the wait of a fallen hero.
func (h *announcements) draw(c *paint.Canvas, hero *wilds.Hero, size vec) {
	top := xy(size.X/2, 112)
	if hero.Stance == rules.Out {
		drawFallen(c, hero, size)
		return
	}
	shown := 0
	if hero.Strayed > 0 {
		leash := banner{
			title: phrase{"Too far from the party"}, detail: phrase{"The leash pulls you back in", secondsLeft(wilds.LeashTicks - hero.Strayed)},
			color: paint.Gold, age: float32(hero.Strayed), duration: wilds.LeashTicks, arrows: float32(hero.Leader),
		}
		top.Y += leash.draw(c, top, 26, min(size.X/2, 560))
		shown++
	}
	for _, b := range h.all() {
		if b.duration > 0 && shown < 2 {
			top.Y += b.draw(c, top, 26, min(size.X/2, 560))
			shown++
		}
	}
}
