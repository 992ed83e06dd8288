package wilds

import (
	"testing"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

var slowLink = netsim.Link{RTT: 200 * time.Millisecond}

// The player strikes as its screen shows a monster, which walks away, well within reach.
func TestWellAimedHitAt200msLandsOnlyWithLagCompensation(t *testing.T) {
	hits := func(switches world.Switches, phase int) uint8 {
		s := emptyScene(t)
		s.link = slowLink
		g := s.join("kestrel", field)
		g.SetSwitches(switches)
		s.run(2*second + phase)
		m, speed := s.put(0, rules.Mossling, field-px(200)), 150*perSecond
		onScreen, pressed := false, false
		g.mind = func(view *View) Input {
			if e := g.sees(0); e != nil {
				pressed = pressed || e.Pos.X-view.Hero.Pos.X >= px(96)
				for swipe := range view.Hero.Swipes() {
					onScreen = onScreen || swipe.Area.Overlaps(e.Look.Body(e.Pos))
				}
			}
			return Steer(when(pressed, rules.Light), view)
		}
		for i := 0; i < 3*second && m.hits == 0; i++ {
			// A stun that never ends keeps it from turning, and its drag is made up for.
			m.stance, m.until, m.vel.X = rules.Stunned, s.count+second, speed+drag
			s.run(1)
		}
		want(t, "a hit on the player's screen", onScreen, true)
		return m.hits
	}
	for phase := range 4 {
		want(t, "hits with compensation", hits(world.Switches{}, 2*phase), 1)
		want(t, "hits without", hits(world.Switches{NoCompensation: true}, 2*phase), 0)
	}
}

// The player dodges just before its screen shows the bite, which the server made long ago.
func TestLastMomentDodgeAt200msWorksOnlyWithLagCompensation(t *testing.T) {
	bitten := func(switches world.Switches) bool {
		s := emptyScene(t)
		s.link = slowLink
		g := s.join("kestrel", field)
		g.SetSwitches(switches)
		s.run(2 * second)
		m := s.put(0, rules.Mossling, field+px(60))
		g.mind = func(view *View) Input {
			e := g.sees(0)
			late := e != nil && e.Look.Stance == rules.Attacking && e.Look.Age(view.Count) >= rules.Mossling.Table().Windup-6
			return Input{Buttons: when(late, rules.Dodge)}
		}
		s.until("the bite", 3*second, func() bool { return m.stance == rules.Attacking })
		s.run(3 * second / 2)
		return g.lost() > 0
	}
	want(t, "bitten with compensation", bitten(world.Switches{}), false)
	want(t, "bitten without", bitten(world.Switches{NoCompensation: true}), true)
}

func TestABlowHitsEachFoeOnceAndAChainHitsAgain(t *testing.T) {
	s := emptyScene(t)
	near, also, behind := s.dummy(0, field+px(110)), s.dummy(1, field+px(120)), s.dummy(2, field-px(200))
	g := s.join("kestrel", field)
	s.run(second / 2)
	s.tap(g, rules.Light)
	want(t, "hits", [3]uint8{near.hits, also.hits, behind.hits}, [3]uint8{1, 1, 0})
	l := g.sees(0).Look
	want(t, "the hit on screen", [3]int{int(l.Hits), int(l.By), int(l.Damage)}, [3]int{1, int(g.ID), 45})
	want(t, "the meter filled", g.Hero.Meter > 0, true)
	g.mind = mashing(rules.Light)
	s.run(65)
	g.mind = nil
	s.run(second)
	want(t, "damage after a chain", near.full-near.health, 45+45+50+80)
}

func TestAnArrowIsSpentOnItsFirstFoe(t *testing.T) {
	s := emptyScene(t)
	first, next := s.dummy(0, field+px(400)), s.dummy(1, field+px(600))
	g := s.join("sorrel", field)
	s.run(second / 2)
	s.tap(g, rules.Heavy)
	want(t, "hits", [2]uint8{first.hits, next.hits}, [2]uint8{1, 0})
}

func TestAnAimedMoveFallsOnTheNearestFoeAsPredicted(t *testing.T) {
	s := emptyScene(t)
	s.link = slowLink
	m := s.dummy(0, field-px(500))
	g := s.join("cinder", field)
	s.run(second)
	g.buttons = rules.Skill2
	s.until("the geyser on screen", second, func() bool { return g.View().Hero.Shots[0].Life > 0 })
	predicted := g.View().Hero.Shots[0].Pos
	s.until("the hit", second, func() bool { return m.hits == 1 })
	want(t, "the geyser's place", g.Hero.Shots[0].Pos, predicted)
}

func TestCampIsAtPeaceBothWays(t *testing.T) {
	s := emptyScene(t)
	m := s.put(0, rules.Spitter, CampX+CampRadius+campFence)
	g := s.join("sorrel", CampX+CampRadius+px(20))
	s.until("a bolt", 5*second, func() bool { return s.bolts[0].until > 0 })
	g.Hero.Pos.X, g.mind = CampX+CampRadius-px(20), mashing(rules.Heavy)
	s.until("the bolt's end", 3*second, func() bool { return g.lost() > 0 || s.count > s.bolts[0].until+second })
	want(t, "health lost", g.lost(), 0)
	want(t, "hits on the monster", m.hits, 0)
}

func TestBudgetAgreesWithANaiveSum(t *testing.T) {
	var b budget
	random, limit, spent, capped := rng.New(1), Cap{Hit: 50, Second: 300}, map[int64]int32{}, 0
	for now, i := int64(1), 0; i < 5000; i++ {
		now += int64(random.IntN(12))
		if random.Chance(1, 100) {
			now += int64(random.IntN(3 * second))
		}
		left, damage := limit.Second, random.Between(1, 80)
		for tick := now - second + 1; tick <= now; tick++ {
			left -= spent[tick]
		}
		got := b.spend(damage, limit, now)
		spent[now] += got
		if got != min(damage, limit.Hit, left) {
			t.Fatalf("tick %d: %d of %d is allowed, with %d left", now, got, damage, left)
		}
		if left < damage {
			capped++
		}
	}
	want(t, "the cap was reached", capped > 100, true)
}

func TestDamageDealtIsCappedPerHitAndPerSecond(t *testing.T) {
	s := emptyScene(t)
	for id := range world.EntityID(6) {
		s.dummy(id, field+px(150))
	}
	g := s.join("bram", field)
	g.Hero.Experience, g.Hero.Temper = maxTotal, MaxTemper
	g.buttons = rules.Heavy // a full charge comes to 634
	s.run(2 * second)
	var total int32
	for _, m := range s.monsters[:6] {
		total += m.full - m.health
	}
	want(t, "the first hit", s.monsters[0].damage, 500)
	want(t, "the damage to six", total, 2000)
}

func TestDamageTakenIsCappedPerHitAndPerSecond(t *testing.T) {
	s := emptyScene(t)
	g := s.join("kestrel", field)
	for id := range world.EntityID(3) {
		m := s.put(id, rules.Cairn, field+px(100))
		m.danger, m.elite, m.facing = 6, true, -1 // each slam comes to 420
		m.enter(rules.Attacking, s.count-int64(id))
	}
	s.until("the first slam", 2*second, func() bool { return g.lost() > 0 })
	want(t, "the first hit", g.lost(), 300)
	s.run(second / 2)
	want(t, "the damage of three", g.lost(), 450)
}

func TestBlocksAndParriesStopABite(t *testing.T) {
	s := emptyScene(t)
	blocker, monk := s.join("kestrel", field), s.join("juniper", field+px(2000))
	s.put(0, rules.Mossling, field+px(60))
	m := s.put(1, rules.Mossling, field+px(2060))
	blocker.buttons = rules.Block
	s.until("the bite", 3*second, func() bool { return m.stance == rules.Attacking && s.count-m.since > 60 })
	s.tap(monk, rules.Skill2)
	want(t, "health lost", blocker.lost()+monk.lost(), 0)
	want(t, "blocks and parries", [2]uint8{blocker.Hero.Blocks, monk.Hero.Parries}, [2]uint8{1, 1})
	want(t, "the riposte's hits", m.hits, 1)
}

func TestDeathCostsCoinsAndTheHeroWakesInTheCamp(t *testing.T) {
	s := emptyScene(t)
	g := s.join("vesper", field)
	g.Hero.Health, g.Hero.Progress = 1, Progress{Experience: 50, Coins: 20}
	s.put(0, rules.Mossling, field+px(60))
	s.until("the death", 3*second, func() bool { return g.Hero.Stance == rules.Out })
	g.buttons = rules.Right | rules.Light
	s.run(RespawnTicks - 10)
	want(t, "the stance before its time", g.Hero.Stance, rules.Out)
	g.buttons = 0
	s.run(second / 2)
	h := g.View().Hero
	want(t, "the hero", [3]bool{InCamp(h.Pos), h.Safe > 0, h.Health == h.Hero.Table().Health}, [3]bool{true, true, true})
	want(t, "the progress", h.Progress, Progress{Experience: 50, Coins: 15})
}

func TestAnAwayHeroIsNeitherHurtNorHunted(t *testing.T) {
	s := emptyScene(t)
	away, bait := s.join("kestrel", field), s.join("bram", field+px(10))
	away.frozen = true
	s.until("its absence", 10*second, func() bool { return away.Away })
	m := s.put(0, rules.Cairn, field-px(80))
	s.addDrop(Coin, fixed.Vec{X: field - px(60)}, 1, s.count)
	s.until("the slam", 4*second, func() bool { return bait.lost() > 0 })
	want(t, "the prey", m.prey, bait.ID)
	s.run(second)
	want(t, "health lost", away.lost(), 0)
	want(t, "drops taken", away.Hero.Pickups, 0)
	want(t, "shown as safe", bait.sees(heroIDs).Look.Has(Safe), true)
}

func TestOthersSeeAHerosMovesShotsAndBall(t *testing.T) {
	s := emptyScene(t)
	archer, watcher := s.join("sorrel", field), s.join("marion", field-px(100))
	archer.buttons = rules.Heavy
	looks := map[Look]bool{}
	var charge uint8
	s.until("the arrow", 3*second, func() bool {
		if e := watcher.sees(heroIDs); e != nil && e.Look.Stance == rules.Attacking {
			looks[e.Look], charge = true, max(charge, e.Look.Fighter(e.Pos, e.Vel, watcher.View().Count).Charge)
		}
		return watcher.sees(heroIDs+2) != nil
	})
	want(t, "the Looks of a charged shot", len(looks), 3)
	want(t, "most of the charge shown", charge > 70, true)
	e := watcher.sees(heroIDs + 2)
	shot := e.Look.Shot(e.Pos, e.Vel, watcher.View().Count)
	want(t, "an arrow in flight", shot.Slot == rules.SlotHeavy && shot.Life > 90 && shot.Vel.X > 0, true)
	want(t, "the ball", archer.sees(heroIDs+soloIDs+1).Look.Kind, KindBall)
	want(t, "entities that the archer is sent", len(archer.View().Entities), 2)
}
