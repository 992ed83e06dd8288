package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// trackedHero is a player's hero in the wilds, or the boss.
type trackedHero struct {
	actor
	seen uint32 // the latest frame that had it

	ghost   bool    // it is then posed as a hero in the air
	revival float32 // from 0 to 1
}

// show moves a Look's Player to a state and a place. It
// starts the effects of what the hero has done since the last frame.
func (t *tracker) show(id world.PlayerID, f *rules.Fighter, pos vec, dt float32) *trackedHero {
	h := &t.heroes[id]
	fresh, was := h.seen != t.frame-1 || h.Hero != f.Hero, h.Fighter
	dt = h.become(f, dt, fresh)
	h.seen, h.pos, h.age = t.frame, pos, float32(f.Age)
	h.team, h.twins = 0, int(id+rules.MaxFighters-1)%rules.MaxFighters
	if id == 0 {
		h.team, h.twins = 1, 0
	} else if id != t.view.Self && t.view.Hero.Round.Phase > wilds.Waiting {
		h.team = 1
	}
	h.floor, h.overFloor = t.land.below(f.Pos), true
	h.animate(false, dt, t.now)
	if !fresh {
		t.noticeMoves(h, &was, id == 0 || id == t.view.Self)
	}
	return h
}

// noticeMoves finds the effects that the rules would have emitted between two states.
func (t *tracker) noticeMoves(h *trackedHero, was *rules.Fighter, loud bool) {
	move := h.Move()
	start := func(happened bool, kind rules.EffectKind, others impact) {
		if !happened {
			return
		}
		if loud {
			others = felt
		}
		l := lookOf(rules.Effect{Kind: kind, Slot: h.Slot}, h.Hero)
		t.sparks.start(l, h.body().at(0.5, l.height), others)
	}
	entered := func(stance rules.Stance) bool { return h.Stance == stance && was.Stance != stance }
	// A correction can wind a move back a little, which is not the start of another.
	const rewind = 12
	began := h.Stance == rules.Attacking && (was.Stance != rules.Attacking || was.Slot != h.Slot || h.Age+rewind < was.Age)
	struck := h.Stance == rules.Attacking && !h.WindingUp() && (began || was.WindingUp())

	start(was.Grounded && !h.Grounded && h.Vel.Y > 0 && h.Stance == rules.Free, rules.Jumped, seen)
	start(h.AirJumps > was.AirJumps, rules.AirJumped, seen)
	start(h.Grounded && !was.Grounded, rules.Landed, seen)
	start(entered(rules.Dodging), rules.Dodged, seen)
	start(began && h.Slot == rules.SlotUltimate, rules.Unleashed, heard)
	start(struck && move.Shot.Form == rules.NoShot, rules.Swung, seen)
	start(struck && move.Shot.Form != rules.NoShot, rules.Fired, heard)
	start(struck && move.Swaps, rules.Swapped, heard)
	start(h.Charge > was.Charge && h.Charge == move.Charge, rules.Charged, seen)
	start(h.primed() && was.Meter < rules.MaxMeter, rules.Readied, seen)
	start(entered(rules.Dazed), rules.GuardBroken, heard)
	start(entered(rules.Out), rules.KnockedOut, heard)
	start(h.Rage > was.Rage, rules.Enraged, heard)
	if was.Stance == rules.Out && h.Stance != rules.Out {
		t.sparks.start(arrivalLook, h.body().at(0.5, 0.3), heard)
	}
}

// watchOwn follows the viewer's hero and its shots, which are predicted.
func (t *tracker) watchOwn(dt float32, cut bool) {
	hero, before, fraction := &t.view.Hero, &t.view.Previous, float32(t.view.Fraction)
	shown := hero.Fighter
	t.haunt(t.view.Self, &shown, hero.Ghost(), hero.Revival, dt)
	h := t.show(t.view.Self, &shown, place(t.view.Pos), dt)
	if hero.Age == before.Age+1 {
		h.age += fraction - 1
	}
	eased := h.pos.Sub(between(before.Pos, hero.Pos, fraction))
	h.followBall(between(before.Ball.Pos, hero.Ball.Pos, fraction).Add(eased), dt)
	for i, shot := range hero.Shots {
		pos := place(shot.Pos)
		if was := &before.Shots[i]; was.Life == shot.Life+1 {
			pos = between(was.Pos, shot.Pos, fraction)
		}
		erupted := !cut && t.own.Shots[i].Wait > 0 && shot.Wait == 0 && shot.Life > 0
		t.addShot(shot, &h.actor, pos, i, erupted, felt)
	}
	if !cut {
		t.noticeOwnChanges(h, &t.own, hero)
	}
}

var healthColor = paint.RGB(0x7be495)

// noticeOwnChanges marks what the server has done to the viewer's hero.
func (t *tracker) noticeOwnChanges(h *trackedHero, was, is *wilds.Hero) {
	chest, head := h.body().at(0.5, 0.6), h.body().at(0.5, 1.3)
	// In the camp a correction can take back a little of the healing.
	if lost := int(was.Health - is.Health); lost > 0 && !wilds.InCamp(is.Pos) {
		t.floaters.add(floater{at: head, sign: "-", amount: lost, color: paint.Red.Mix(paint.White, 0.2), size: 24})
		if is.Blocks == was.Blocks {
			t.sparks.start(weighedLook(rules.Struck, lost, paint.Red), chest, felt)
		}
	}
	if is.Blocks != was.Blocks {
		t.sparks.start(looks[rules.Blocked], chest, felt)
	}
	if is.Parries != was.Parries {
		t.sparks.start(lookOf(rules.Effect{Kind: rules.Parried}, is.Hero), chest, felt)
	}
	if is.Pickups != was.Pickups && is.Took < wilds.Drops {
		l, gain := pickupLook, floater{at: head, sign: "+", amount: int(is.Took.Table().Coins), unit: " coins", color: paint.Gold, size: 17}
		if gain.amount == 0 || is.Round.Phase != wilds.NoRound { // where coins buy nothing
			gain.amount, gain.unit, gain.color, l.color = int(is.Took.Table().Health), " health", healthColor, healthColor
		}
		t.sparks.start(l, chest, felt)
		t.floaters.add(gain)
	}
	for item := range wilds.Items {
		if more := int(is.Bag[item]) - int(was.Bag[item]); more > 0 {
			t.sparks.start(pickupLook, chest, felt)
			t.floaters.add(floater{at: head, sign: "+", amount: more, unit: itemUnits[item], color: itemColors[item], size: 19})
		}
	}
	if is.Experience > was.Experience {
		t.floaters.add(floater{at: head, sign: "+", amount: int(is.Experience - was.Experience), unit: " XP", color: experienceColor, size: 17})
	}
	if wilds.Level(is.Experience) > wilds.Level(was.Experience) {
		t.sparks.start(levelLook, chest, felt)
	}
	if is.Temper > was.Temper {
		t.sparks.start(temperLook, chest, felt)
	}
}

// watchHero follows another player, a companion or the boss.
func (t *tracker) watchHero(e *entity, dt float32) {
	f := e.Look.Fighter(e.Pos, e.Vel, t.view.Count)
	health, known := t.heroes[e.Look.Player].Health, t.heroes[e.Look.Player].seen == t.frame-1
	t.haunt(world.PlayerID(e.Look.Player), &f, e.Look.Ghost() && f.Age >= wilds.FallTicks, e.Look.Rank, dt)
	h := t.show(world.PlayerID(e.Look.Player), &f, place(e.Pos), dt)
	if known && e.Look.Player != 0 && f.Health < health {
		t.sparks.start(weighedLook(rules.Struck, int(health-f.Health), paint.Red), h.body().at(0.5, 0.6), heard)
	}
	if !known {
		h.followBall(h.body().at(0.5, 0.6), 10) // until its own entity comes
	}
}

// ownerOf returns the hero behind a shot, or one like it where the shot is.
func (t *tracker) ownerOf(e *entity) (owner *actor, inSight bool) {
	if h := &t.heroes[e.Look.Player]; h.seen == t.frame && h.Hero == rules.HeroID(e.Look.Row) {
		return &h.actor, true
	}
	t.nobody.Hero, t.nobody.pos, t.nobody.team = rules.HeroID(e.Look.Row), place(e.Pos), 0
	t.nobody.pose = t.nobody.outfit().stand
	if e.Look.Player == 0 {
		t.nobody.team = 1
	}
	return &t.nobody, false
}

// addShot shows a hero's shot, if it is on screen.
func (t *tracker) addShot(shot rules.Shot, owner *actor, pos vec, seed int, erupted bool, reach impact) {
	move := shot.Move(&owner.Fighter)
	if shot.Life == 0 && shot.Fade == 0 || move.Shot.Form == rules.NoShot || !t.sparks.near(pos, 700) {
		return
	}
	m := newMissile(shot, move, owner, pos, seed, t.now)
	m.floor, m.overFloor = t.land.below(fixed.Vec{X: shot.Pos.X}), true
	t.shots = append(t.shots, m)
	if erupted {
		t.sparks.start(lookOf(rules.Effect{Kind: rules.Erupted, Slot: shot.Slot}, owner.Hero), m.area.at(0.5, 0), reach)
	}
}
