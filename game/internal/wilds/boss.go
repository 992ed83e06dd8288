package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

const (
	bossWorth       = 600
	bossSight       = 1500 * fixed.One // from its lair
	bossCorpseTicks = 3 * second       // after it falls
	maxRelics       = 6
	relicsApart     = 110 * fixed.One
)

// boss is the world boss, which is a raid's boss with a health of its own.
type boss struct {
	rules.Solo
	wounds
	figure figure
	spared [rules.Sources]*playerSet

	phase  BossPhase
	visits int   // that are over
	since  int64 // when the latest began, or ended
	felled uint8

	walk    rules.Input
	decides int64
}

func (b *boss) lair() fixed.Vec { return fixed.Vec{X: Lairs[b.visits%len(Lairs)]} }

// nextBoss returns the boss that is to come, and the tick on which it does.
func (r *Rules) nextBoss() (rules.HeroID, int64) {
	b := &r.boss
	if b.visits == 0 {
		return rules.Heroes, r.BossFirst
	}
	return rules.Heroes + rules.HeroID(b.visits%int(r.chapter.Bosses)), b.since + r.BossAway
}

func (r *Rules) bossNews() BossNews {
	b := &r.boss
	news := BossNews{Phase: b.phase, X: b.lair().X, Felled: b.felled}
	news.Hero, news.Until = r.nextBoss()
	if b.phase == BossHere {
		news.Hero, news.Until, news.Health, news.Full = b.Hero, b.since+r.BossStays, share(b.health, b.full), b.full
	}
	return news
}

func (r *Rules) stepBoss(t *tick) {
	b, now := &r.boss, t.Count
	switch hero, due := r.nextBoss(); {
	case b.phase == BossHere && now >= b.since+r.BossStays:
		b.end(now)
	case b.phase == BossHere:
	case now >= due:
		// It drops out of the sky.
		b.Solo, b.phase, b.since, b.decides = rules.NewSolo(hero, fixed.Vec{X: b.lair().X, Y: Height}), BossHere, now, now+2*second
		b.wounds = wounds{health: int32(b.Health), full: int32(b.Health)}
	case now >= due-r.BossNotice:
		b.phase = BossAnnounced
	}
	switch {
	case b.phase == BossHere:
		r.fight(t)
	case b.Stance == rules.Out && now < b.since+bossCorpseTicks:
		r.stage.Step(&b.Solo, 0, nil)
	default:
		return
	}
	look := b.look()
	look.Rank = b.Rage
	b.figure.show(t, bossID, &b.Solo, look)
}

func (b *boss) end(now int64) {
	b.phase, b.since, b.visits, b.health = BossAway, now, b.visits+1, 0
}

// addAttacker gives the boss a raid's health again for each player after the first who
// strikes it. The share that is left stays as it was. It goes by how many they are, so
// one who leaves and comes back adds nothing.
func (b *boss) addAttacker(id world.PlayerID) {
	b.helpers.add(id)
	full := max(b.full, int32(b.helpers.len())*int32(b.Hero.Table().Health))
	b.health, b.full = int32(int64(b.health)*int64(full)/int64(b.full)), full
}

func (r *Rules) fight(t *tick) {
	b := &r.boss
	if int32(b.Rage) < (b.full-b.health)*rules.BossPhases/b.full {
		r.stage.Enrage(&b.Solo)
		b.spared[rules.OwnMove] = nil
	}
	var aim *fixed.Vec
	prey := r.bossPrey(t)
	if prey != nil {
		aim = &prey.Hero.Pos
	}
	b.Meter = rules.MaxMeter // its cooldown alone keeps an ultimate rare
	r.stage.Step(&b.Solo, r.bossButtons(prey, t.Count), aim)
	for source := range b.spared {
		if b.Fresh(source) {
			b.spared[source] = nil
		}
	}
	for strike := range b.Strikes {
		spared := &b.spared[strike.Source]
		if *spared == nil {
			*spared = new(playerSet) // the last blow's may still be judged
		}
		r.attack(attack{strike.Swipe, strike.Hit, b.Pos, *spared}, t)
	}
}

// bossPrey returns the latest hero to strike the boss, or else the nearest, or nil.
func (r *Rules) bossPrey(t *tick) *player {
	b := &r.boss
	for _, p := range [...]*player{r.seats[b.by].prey, nearest(t.Players, b.Pos, bossSight)} {
		if p != nil && distance(p.Hero.Pos, b.lair()) <= bossSight {
			return p
		}
	}
	return nil
}

// bossButtons attacks, or walks for a while. It pauses less often in each phase.
func (r *Rules) bossButtons(prey *player, now int64) rules.Input {
	b := &r.boss
	if b.Stance != rules.Free {
		return 0
	}
	goal := b.lair().X
	if prey != nil {
		goal = prey.Hero.Pos.X.Clamp(goal-LairRadius, goal+LairRadius)
	}
	if now >= b.decides {
		b.decides, b.walk = now+int64(r.random.Between(40, 80)), toward(beyond(goal-b.Pos.X, px(160)))
		if prey != nil && !r.random.Chance(rules.BossPhases-int(b.Rage), rules.BossPhases+2) {
			if offers := r.stage.Offers(&b.Solo, prey.Hero.Pos.X-b.Pos.X); offers != 0 {
				return oneOf(offers, &r.random)
			}
		}
	}
	return b.walk
}

func (r *Rules) killBoss(t *tick) {
	b := &r.boss
	t.Story[StoryBosses]++
	r.reward(b.helpers, bossWorth, func(p *Progress) *int32 { return &p.Bosses }, t)
	relics := min(1+b.helpers.len()/3, maxRelics)
	for i := range relics {
		pos := fixed.Vec{X: b.Pos.X + fixed.Num(2*i+1-relics)*relicsApart/2}
		r.addDrop(Relic, pos, 1, t.Count)
		r.dropItem(pos.Add(fixed.Vec{X: relicsApart / 2}), func(row *Item) int { return row.BossChance }, t.Count)
	}
	r.stage.KnockOut(&b.Solo)
	b.felled++
	b.end(t.Count)
}
