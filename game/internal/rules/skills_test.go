package rules

import (
	"testing"

	"github.com/retick/retick/sim/fixed"
)

func duelOf(t *testing.T, heroes string, xs ...int32) *bout {
	return fightIn(t, "duel map=shrine heroes="+heroes, xs...)
}

// tap presses a button of seat 0, and waits for its move to end.
func (b *bout) tap(button Input) {
	b.hold(2, button)
	b.until(func() bool { return b.Fighters[0].Stance == Free })
}

func TestEveryTableIsWhole(t *testing.T) {
	for id := range Characters {
		hero := id.Table()
		for slot, move := range hero.Moves {
			required := !id.Boss() && Slot(slot) <= SlotUltimate
			shots := int(1+move.Shot.More) * map[bool]int{false: 1, true: 2}[move.Shot.BothWays]
			switch {
			case move.Length() == 0 && !required:
			case move.Name == "" || move.Startup == 0 || move.Active == 0 || move.HoldAt >= move.Startup || shots > MaxShots,
				required && Slot(slot) >= SlotHeavy && (move.About == "" || move.Far == 0),
				required && (Slot(slot) == SlotSkill1 || Slot(slot) == SlotSkill2) && move.Cooldown == 0,
				(move.Flows || move.Parries || move.Chain != 0) && (move.Next == 0 || hero.Moves[move.Next].Length() == 0),
				id.Boss() && move.Startup+uint16(move.Shot.Wait) < TickRate/2,
				!speedLimit.holds(move.Dash):
				t.Errorf("%s, slot %d: %+v", hero.Name, slot, move)
			}
		}
	}
}

func TestEveryLightChainIsATrueCombo(t *testing.T) {
	for id := range Heroes {
		b := duelOf(t, id.Table().Name+",kestrel", 0, 80)
		b.hold(1, Light)
		b.until(func() bool { return b.lost(1) > 0 })
		b.mash(400, Block)
		want(t, id.Table().Name+"'s longest combo", b.Figures[0].BestCombo, 3)
	}
}

func TestAnUltimateNeedsAndSpendsAFullMeter(t *testing.T) {
	for id := range Heroes {
		b := duelOf(t, id.Table().Name+",bram", -200, -200+min(id.Table().Moves[SlotUltimate].Far*2/3, 300))
		b.Fighters[0].Meter = MaxMeter - 1
		b.tap(Ultimate)
		b.hold(bufferTicks + 1)
		want(t, "ultimates without the meter", b.count(Unleashed), 0)
		b.Fighters[0].Meter = MaxMeter
		b.tap(Ultimate)
		b.hold(300)
		t.Logf("%s: %d", id.Table().Name, b.lost(1))
		if b.lost(1) < 180 || b.lost(1) > 400 || b.Fighters[0].Meter != 0 {
			t.Errorf("%s's ultimate did %d damage, and left a meter of %d", id.Table().Name, b.lost(1), b.Fighters[0].Meter)
		}
	}
}

func TestACloneEchoesSwapsAndPops(t *testing.T) {
	b := duelOf(t, "vesper,kestrel", -300, 90)
	me := &b.Fighters[0]
	want(t, "a swap with no clone", b.Ready(0, SlotSkill2), false)
	b.tap(Skill1)
	b.hold(90)
	clone := b.newestClone(0)
	planted, stood := clone.Pos, me.Pos
	b.Fighters[1].Pos.X = planted.X + 70*fixed.One
	b.tap(Skill2)
	want(t, "places", [2]fixed.Vec{me.Pos, clone.Pos}, [2]fixed.Vec{planted, stood})

	b.hold(120)
	b.Fighters[1].Pos.X = clone.Pos.X - 70*fixed.One
	before := b.lost(1)
	b.hold(1)
	b.tap(Light)
	want(t, "the clone's damage", b.lost(1)-before, me.Hero.Table().Moves[SlotLight1].Hit.Damage)
	b.hold(60)
	b.hold(60, 0, Light)
	want(t, "clones popped", b.count(Popped), 1)
	want(t, "the clone", b.newestClone(0), nil)
}

func TestTheBallParksEchoesAndStaysOnItsCord(t *testing.T) {
	b := duelOf(t, "marion,kestrel", -200, 600)
	me := &b.Fighters[0]
	b.hold(60)
	want(t, "a reel with the ball at home", b.Ready(0, SlotSkill2), false)
	b.tap(Skill1)
	parked := me.Ball.Pos
	b.Fighters[1].Pos.X = parked.X
	b.tap(Light)
	want(t, "damage from afar", b.lost(1), me.Hero.Table().Moves[SlotLight1].Hit.Damage)
	want(t, "the parked ball's place", me.Ball.Pos, parked)

	b.hold(100, Left)
	if cord := me.Ball.Pos.Sub(me.Pos.Add(chest)).Len(); (cord - me.Hero.Table().Tether).Abs() > fixed.One {
		t.Errorf("the cord is %v long", cord)
	}
	b.Fighters[1].Pos.X = me.Ball.Pos.X - 60*fixed.One
	gap := b.Fighters[1].Pos.X - me.Pos.X
	b.tap(Skill2)
	b.hold(60)
	if now := b.Fighters[1].Pos.X - me.Pos.X; now > gap-100*fixed.One || me.Ball.Park != 0 {
		t.Errorf("the reel left a gap of %v from %v", now, gap)
	}
}

func TestACounterAnswersABlowButNotAHarpoon(t *testing.T) {
	b := duelOf(t, "juniper,kestrel", 0, 90)
	b.hold(120, Skill2, Light)
	want(t, "damage", [2]int16{b.lost(0), b.lost(1)}, [2]int16{0, juniper.Moves[SlotRiposte].Hit.Damage})

	for _, defence := range []Input{Skill2, Block} {
		b = duelOf(t, "juniper,rime", 0, 300)
		b.hold(20, 0, Skill2)
		b.hold(120, defence)
		want(t, "damage from a harpoon", b.lost(0), rime.Moves[SlotSkill2].Hit.Damage)
		want(t, "dragged in", b.Fighters[0].Pos.X > 100*fixed.One, true)
	}
}

func TestArmourTakesDamageAndSwingsOn(t *testing.T) {
	b := duelOf(t, "bram,kestrel", 0, 100)
	b.hold(1, Heavy, Light)
	b.hold(100)
	want(t, "damage", [2]int16{b.lost(0), b.lost(1)}, [2]int16{moveIn(SlotLight1).Hit.Damage, bram.Moves[SlotHeavy].Hit.Damage})
}

func TestAGeyserCanBeSteppedOutOf(t *testing.T) {
	for in, hits := range map[Input]int{0: 1, Right: 0} {
		b := duelOf(t, "cinder,kestrel", -400, 100)
		b.until(func() bool { return b.count(Fired) > 0 }, Skill2)
		b.hold(20)
		b.hold(100, 0, in)
		want(t, "hits", b.count(Struck), hits)
	}
}

func TestABossEntersItsPhases(t *testing.T) {
	b := fightIn(t, "raid map=shrine heroes=kestrel,bram,rime")
	boss := &b.Fighters[3]
	boss.Meter = MaxMeter
	for rage, ready := range [BossPhases][2]bool{{false, false}, {true, false}, {true, true}} {
		boss.Health = boss.Hero.Table().Health / 10 * int16(9-3*rage)
		b.hold(200)
		want(t, "roars", b.count(Enraged), rage)
		want(t, "late moves", [2]bool{b.Ready(3, SlotSkill2), b.Ready(3, SlotUltimate)}, ready)
	}
}
