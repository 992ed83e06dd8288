package rules

import (
	"testing"

	"github.com/retick/retick/sim/fixed"
)

// mash taps Light for seat 0 while seat 1 holds other.
func (b *bout) mash(ticks int, other Input) {
	for range ticks / 10 {
		b.hold(5, Light, other)
		b.hold(5, 0, other)
	}
}

func TestLightChainIsACombo(t *testing.T) {
	b := fightAt(t, 0, 90)
	b.hold(1, Light)
	b.until(func() bool { return b.lost(1) > 0 })
	b.mash(80, Block)
	want(t, "damage", b.lost(1), moveIn(SlotLight1).Hit.Damage+moveIn(SlotLight2).Hit.Damage+moveIn(SlotLight3).Hit.Damage)
	want(t, "figures", b.Figures[0], Figures{Dealt: uint32(b.lost(1)), Hits: 3, BestCombo: 3})
	if vel := b.Fighters[1].Vel; vel.X <= 0 || vel.Y <= 0 {
		t.Errorf("the last hit leaves the victim moving at %v", vel)
	}
}

func TestHoldingLightAttacksOnce(t *testing.T) {
	b := fightAt(t, 0, 90)
	b.hold(200, Light)
	want(t, "swings", b.count(Swung), 1)
	want(t, "hits", b.count(Struck), 1)
}

func TestNoEndlessComboAtTheWall(t *testing.T) {
	b := fightAt(t, 560, 640)
	b.hold(1, Light)
	b.until(func() bool { return b.lost(1) > 0 })
	b.mash(600, Block)
	want(t, "the longest combo", b.Figures[0].BestCombo, 3)
}

func TestHitStopThenStun(t *testing.T) {
	b := fightAt(t, 0, 90)
	hit := moveIn(SlotLight1).Hit
	b.until(func() bool { return b.lost(1) > 0 }, Light)
	before := b.Fighters
	b.hold(int(hit.Stop))
	for seat, f := range b.InPlay() {
		want(t, "place in hit-stop", f.Pos, before[seat].Pos)
		want(t, "age in hit-stop", f.Age, before[seat].Age)
	}
	want(t, "ticks of stun", b.until(func() bool { return b.Fighters[1].Stance == Free }, 0, Left), int(hit.Stun))
	want(t, "knocked back", b.Fighters[1].Pos.X > before[1].Pos.X, true)
}

func TestBufferKeepsOnlyRecentPresses(t *testing.T) {
	for early, jumps := range map[int]int{bufferTicks - 2: 1, bufferTicks + 2: 0} {
		b := fightAt(t, 0, 600)
		b.hold(int(moveIn(SlotLight1).Length())-early, Light)
		b.hold(1, Jump)
		b.hold(60)
		want(t, "jumps", b.count(Jumped), jumps)
	}
}

func TestAttackTurnsToTheFoeUnlessSteered(t *testing.T) {
	for in, hits := range map[Input]int{Light: 1, Light | Right: 0} {
		b := fightAt(t, 0, -90)
		b.hold(30, in)
		want(t, "hits on a foe behind", b.count(Struck), hits)
	}
}

func TestAirAttack(t *testing.T) {
	b := fightAt(t, 0, 70)
	b.hold(2, Jump)
	b.hold(30, Light)
	want(t, "damage", b.lost(1), moveIn(SlotAir).Hit.Damage)
}

func TestChargeDoublesDamage(t *testing.T) {
	for held, times := range map[int]int16{1: 1, 300: 2} {
		b := fightAt(t, 0, 100)
		b.hold(held, Heavy)
		b.hold(100)
		want(t, "damage", b.lost(1), times*moveIn(SlotHeavy).Hit.Damage)
		want(t, "full charges", b.count(Charged), int(times-1))
	}
}

func TestBlockSpendsGuardWhichRecovers(t *testing.T) {
	b := fightAt(t, 0, 90)
	b.hold(200, Light, Block)
	want(t, "damage", b.lost(1), 0)
	want(t, "guard", b.Fighters[1].Guard, MaxGuard-moveIn(SlotLight1).Hit.Guard)
	want(t, "blocks", b.Figures[1].Blocks, 1)
	b.hold(200)
	want(t, "guard after a rest", b.Fighters[1].Guard, MaxGuard)
}

func TestFullChargeBreaksGuardAndOpensTheBlocker(t *testing.T) {
	b := fightAt(t, 540, 640)
	b.until(func() bool { return b.count(GuardBroken) > 0 }, Heavy, Block)
	want(t, "stance", b.Fighters[1].Stance, Dazed)
	want(t, "swings", b.count(Swung), 1)
	b.mash(100, Block)
	want(t, "hurt while holding Block", b.lost(1) > 0, true)
}

func TestDodgePassesThroughAndCoolsDown(t *testing.T) {
	b := fightAt(t, 0, 90)
	b.hold(DodgeTicks, Light, Dodge|Left)
	want(t, "damage", b.lost(1), 0)
	want(t, "behind the attacker", b.Fighters[1].Pos.X < b.Fighters[0].Pos.X, true)
	b.hold(1)
	b.hold(dodgeCooldown, 0, Dodge)
	want(t, "dodges with a press in the cooldown", b.count(Dodged), 1)
}

func TestShotHitsOnceAndCoolsDown(t *testing.T) {
	b := fightAt(t, 0, 500)
	b.hold(60, Skill1)
	b.hold(1)
	b.hold(200, Skill1)
	want(t, "shots", b.count(Fired), 1)
	want(t, "damage", b.lost(1), moveIn(SlotSkill1).Hit.Damage)
}

func TestShotsClash(t *testing.T) {
	b := fightAt(t, -300, 300)
	b.hold(200, Skill1, Skill1)
	want(t, "clashes", b.count(Clashed), 1)
	want(t, "damage", b.lost(0)+b.lost(1), 0)
}

func TestSimultaneousHitsTrade(t *testing.T) {
	b := fightAt(t, -45, 45)
	b.hold(60, Light, Light)
	want(t, "seat 0's damage", b.lost(0), moveIn(SlotLight1).Hit.Damage)
	want(t, "seat 1's damage", b.lost(1), b.lost(0))
}

func TestTeammatesDoNotHurtEachOther(t *testing.T) {
	b := fightAt(t, 0, 50, 400, 400)
	b.hold(200, Skill1, Light|Left)
	want(t, "damage to the team", b.lost(0)+b.lost(1), 0)
	want(t, "damage to each of two foes in one place", [2]int16{b.lost(2), b.lost(3)}, [2]int16{55, 55})
}

func TestOpposedBlowsAddUp(t *testing.T) {
	b := fightAt(t, -90, 90, 0, 600)
	b.hold(60, Light, Light)
	want(t, "damage", b.lost(2), 2*moveIn(SlotLight1).Hit.Damage)
	want(t, "place", b.Fighters[2].Pos, fixed.Vec{})
}
