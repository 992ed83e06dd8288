package wilds

import (
	"math"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// maxViewError bounds how far a foe's body can be from where a player saw it.
const maxViewError = 800 * fixed.One

// foeSet has a bit for the ID of each monster, and for the boss's.
type foeSet [bossID/64 + 1]uint64

func (s *foeSet) has(id world.EntityID) bool { return s[id/64]>>(id%64)&1 != 0 }
func (s *foeSet) add(id world.EntityID)      { s[id/64] |= 1 << (id % 64) }

// wounds are the health of a monster or the boss, and who has taken from it.
type wounds struct {
	health, full int32
	helpers      playerSet

	hits, by uint8 // as in a Look
	damage   uint16
}

func (w *wounds) look() Look {
	return Look{Health: share(w.health, w.full), Hits: w.hits, By: w.by, Damage: w.damage}
}

// attacker is a hero or its companion.
type attacker struct {
	*rules.Solo
	player   *player // who gets the credit, and the blame
	screen   *player // by which its hits are judged
	strength rules.Percent
	struck   *[rules.Sources]foeSet
}

// strike lands attacks on the foes that were seen in their way. The
// camp is at peace both ways, so no one can shoot from its shelter.
func (r *Rules) strike(a attacker, t *tick) {
	for source := range a.struck {
		if a.Fresh(source) {
			a.struck[source] = foeSet{}
		}
	}
	if InCamp(a.Pos) || InCamp(a.player.Hero.Pos) {
		return
	}
	for strike := range a.Strikes {
		strike.Damage = int16(a.strength.Of(int32(strike.Damage)))
		r.sweep(a, strike, t)
	}
}

func (r *Rules) sweep(a attacker, strike rules.Strike, t *tick) {
	p, struck := a.player, &a.struck[strike.Source]
	meets := func(id world.EntityID, body rules.Box) (fixed.Vec, bool) {
		seen, ok := t.Seen(a.screen, id)
		if !ok || struck.has(id) || !strike.Area.Overlaps(body.At(seen, 1)) {
			return seen, false
		}
		struck.add(id)
		return seen, true
	}
	left, right := strike.Area.Min.X-maxViewError, strike.Area.Max.X+maxViewError
	for i := range r.monsters {
		m := &r.monsters[i]
		if m.pos.X < left || m.pos.X > right || m.health == 0 || m.hidden && distance(m.pos, p.Hero.Pos) > m.kind.Table().Hides {
			continue
		}
		if seen, ok := meets(world.EntityID(i), m.kind.Table().Body); ok {
			if r.wound(p, &m.wounds, strike, t) {
				r.flinch(m, p, strike.Hit, strike.Knocks(seen.X), t)
			}
			if a.Landed(strike) {
				return
			}
		}
	}
	if b := &r.boss; b.health > 0 && !b.Intangible() {
		if _, ok := meets(bossID, b.Hero.Table().Body); ok {
			b.addAttacker(p.ID)
			if r.wound(p, &b.wounds, strike, t) && b.health == 0 {
				r.killBoss(t)
			}
			a.Landed(strike)
		}
	}
}

// wound takes a strike's damage from a foe, and reports whether the caps left any.
func (r *Rules) wound(p *player, w *wounds, strike rules.Strike, t *tick) bool {
	s := &r.seats[p.ID]
	damage := p.Hero.dealt(int32(strike.Damage))
	damage = s.dealt.spend(damage+s.belongings.bag.charms().Dealt.Of(damage), r.Dealt, t.Count)
	if damage == 0 {
		return false
	}
	w.health = max(w.health-damage, 0)
	w.helpers.add(p.ID)
	w.hits, w.by, w.damage = w.hits+1, uint8(p.ID), uint16(min(damage, math.MaxUint16))
	return true
}

// reward gives all of some experience to each player who helped, so that no one
// minds company, and adds one to a count of theirs.
func (r *Rules) reward(helpers playerSet, experience int32, count func(*Progress) *int32, t *tick) {
	for _, p := range t.Players {
		if h := &p.Hero; helpers.has(p.ID) {
			level := Level(h.Experience)
			earn(&h.Experience, experience+r.chapter.Bounty.Of(experience))
			earn(count(&h.Progress), 1)
			if Level(h.Experience) > level && h.Stance != rules.Out {
				h.Health = h.Hero.Table().Health
			}
		}
	}
}

// attackHistory is the ticks for which attacks are kept. It exceeds the 500 ms that the
// engine lets a screen lag.
const attackHistory = 64

// attack is where a foe hits on one tick.
type attack struct {
	rules.Swipe
	hit    rules.Hit
	from   fixed.Vec  // the attacker
	spared *playerSet // those that the same blow can no longer hit
}

func (r *Rules) attack(a attack, t *tick) {
	r.attacks[t.Count%attackHistory] = append(r.attacks[t.Count%attackHistory], a)
}

// faceAttacks has a hero face the attacks that its player's screen has shown since its
// last input. So a dodge or a block that looked in time was in time, whatever the lag.
func (r *Rules) faceAttacks(p *player, t *tick) {
	s, h, seen := &r.seats[p.ID], &p.Hero, t.Saw(p)
	from := max(s.judged+1, t.Count-attackHistory, 0)
	s.judged = max(s.judged, seen)
	if p.Away || InCamp(h.Pos) {
		return
	}
	body := h.Body()
	for ; from <= seen; from++ {
		attacks := r.attacks[from%attackHistory]
		for i := range attacks {
			if a := &attacks[i]; a.Area.Overlaps(body) && !a.spared.has(p.ID) && !h.Intangible() {
				a.spared.add(p.ID)
				r.hurt(p, a, t)
			}
		}
	}
}

func (r *Rules) hurt(p *player, a *attack, t *tick) {
	h, hit := &p.Hero, a.hit
	if !h.Stops(hit) {
		s, damage := &r.seats[p.ID], h.taken(int32(hit.Damage))
		hit.Damage = int16(s.taken.spend(damage-s.belongings.bag.charms().Spared.Of(damage), r.Taken, t.Count))
		if hit.Damage == 0 {
			return
		}
	}
	switch r.stage.Hit(&h.Solo, hit, a.from, a.Knocks(h.Pos.X)) {
	case rules.Blocked:
		h.Blocks++
	case rules.Parried:
		h.Parries++
	}
	if h.Stance == rules.Out {
		r.fate.fall(p, t)
	}
}

// Cap limits damage: that of one hit, and the sum over any second.
type Cap struct{ Hit, Second int32 }

// budget is the damage of each tick of the latest second.
type budget struct {
	spent [second]int32
	sum   int32
	tick  int64
}

// spend returns as much of some damage as a cap allows on a tick, and counts it.
func (b *budget) spend(damage int32, limit Cap, now int64) int32 {
	for b.tick = max(b.tick, now-second); b.tick < now; {
		b.tick++
		b.sum -= b.spent[b.tick%second]
		b.spent[b.tick%second] = 0
	}
	damage = max(min(damage, limit.Hit, limit.Second-b.sum), 0)
	b.spent[now%second] += damage
	b.sum += damage
	return damage
}
