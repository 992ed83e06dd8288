package wilds

import (
	"fmt"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

func TestALineHasItsMonstersAndNoneNearTheCamp(t *testing.T) {
	s := newScene(t)
	s.line.SetStory(world.Story{StorySlain: int64(chapters[Chapters-1].From)})
	s.join("", CampX+CampRadius+px(10)).Hero.Safe = 60 * second
	var kinds [rules.Monsters]int
	elites := 0
	for range 10 {
		s.run(second)
		kinds, elites = [rules.Monsters]int{}, 0
		for _, m := range s.monsters {
			if m.health == 0 || (m.pos.X-CampX).Abs() < CampRadius+campFence {
				t.Fatalf("a monster is missing, or at the camp: %+v", m)
			}
			if ground, _ := s.land.Ground(0, m.pos); !m.kind.Table().Flies && ground != m.pos.Y {
				t.Fatalf("a walker is in the air: %+v", m)
			}
			kinds[m.kind]++
			if m.elite {
				elites++
			}
		}
	}
	for kind, n := range kinds {
		if n < 10 {
			t.Errorf("there are %d of %s", n, rules.MonsterID(kind).Table().Name)
		}
	}
	want(t, "some are elite", elites > 20 && elites < 100, true)
}

func TestEveryMonsterWarnsThenHurtsAHeroWhoStandsStill(t *testing.T) {
	for kind := range rules.Monsters {
		row := kind.Table()
		t.Run(row.Name, func(t *testing.T) {
			s := emptyScene(t)
			g := s.join("kestrel", field)
			s.put(0, kind, field+row.Notice*2/3).until = 5 * second
			s.until("its wind-up", 6*second, func() bool { e := g.sees(0); return e != nil && e.Look.Stance == rules.Attacking })
			warned := s.count
			s.until("its hit", 3*second, func() bool { return g.lost() > 0 })
			want(t, "the damage", g.lost(), row.Hit.Damage)
			want(t, "half a second's warning", s.count-warned >= second/2, true)
		})
	}
}

func TestABlowInterruptsAllButTheArmoured(t *testing.T) {
	for kind, hurts := range map[rules.MonsterID]bool{rules.Mossling: false, rules.Cairn: true} {
		s := emptyScene(t)
		g := s.join("kestrel", field)
		m := s.put(0, kind, field+px(70))
		s.until("its wind-up", 3*second, func() bool { return m.stance == rules.Attacking && s.count-m.since > 30 })
		s.tap(g, rules.Light)
		want(t, "hits", m.hits, 1)
		want(t, kind.Table().Name+"'s attack landed", g.lost() > 0, hurts)
	}
}

func TestOnlyThreeHuntOneHeroAndTheyGiveUpAndMend(t *testing.T) {
	s := emptyScene(t)
	g := s.join("kestrel", field)
	for id := range world.EntityID(6) {
		s.put(id, rules.Mossling, field+px(100)).health = 1
	}
	s.run(second)
	want(t, "hunters", s.seats[g.ID].hunters, maxHunters)
	g.Hero.Pos.X += px(2000)
	s.run(healTicks + second)
	want(t, "hunters of one far away", s.seats[g.ID].hunters, 0)
	want(t, "health", s.monsters[0].health, s.monsters[0].full)
}

func TestAnAmbusherIsUnsentAndUntouchableUntilItIsClose(t *testing.T) {
	s := emptyScene(t)
	m := s.put(0, rules.Lurker, field+px(500))
	g := s.join("sorrel", field)
	s.tap(g, rules.Heavy)
	want(t, "entities sent from afar", len(g.View().Entities), 0)
	want(t, "hits by an arrow from afar", m.hits, 0)
	g.Hero.Pos.X = m.pos.X - px(220)
	s.until("its mound", second, func() bool { return g.sees(0) != nil })
	want(t, "it lurks", g.sees(0).Look.Has(Hidden), true)
	g.Hero.Pos.X = m.pos.X - px(150)
	s.until("the ambush", 2*second, func() bool { return g.lost() > 0 })
	want(t, "it lurks after its spring", g.sees(0).Look.Has(Hidden), false)
	g.Hero.Pos.X = m.pos.X - px(1200)
	s.until("its hiding again", 15*second, func() bool { return g.sees(0) == nil })
}

func TestAKillPaysEveryHelperAndTheMonsterReturnsUnwatched(t *testing.T) {
	s := emptyScene(t)
	first, last, idle := s.join("kestrel", field), s.join("kestrel", field), s.join("kestrel", field)
	m := s.dummy(0, field+px(110))
	m.health, m.danger, first.Hero.Health, first.Hero.Experience = 80, 2, 500, 10
	s.run(second / 2)
	s.tap(first, rules.Light)
	s.tap(last, rules.Light)
	want(t, "scores", [3]int32{first.Score, last.Score, idle.Score}, [3]int32{86, 76, 0})
	want(t, "kills", [3]int32{first.Hero.Kills, last.Hero.Kills, idle.Hero.Kills}, [3]int32{1, 1, 0})
	want(t, "health lost after a new level", first.lost(), 0)
	want(t, "the line's share of the story", s.line.Share(), world.Story{StorySlain: 1})
	m.until = s.count
	s.run(second)
	want(t, "back under a hero's nose", idle.sees(0) != nil, false)
	for _, g := range s.guests {
		g.Hero.Pos.X -= px(600)
	}
	s.until("its return", second, func() bool { return m.health > 0 })
}

func TestANewcomerInheritsNoCreditWithItsID(t *testing.T) {
	s := emptyScene(t)
	m := s.dummy(0, field+px(110))
	gone, stays := s.join("kestrel", field), s.join("kestrel", field)
	s.tap(gone, rules.Light)
	want(t, "it helped", m.helpers.has(gone.ID), true)
	if err := s.Rules.Join(gone.player, "", nil); err != nil {
		t.Fatal(err)
	}
	m.health = 1
	s.tap(stays, rules.Light)
	want(t, "kills", [2]int32{gone.Hero.Kills, stays.Hero.Kills}, [2]int32{0, 1})
}

func TestStoryAdvancesAsMonstersFallOnAnyLine(t *testing.T) {
	s := emptyScene(t)
	s.line.SetStory(world.Story{StorySlain: int64(chapters[1].From) - 1})
	s.dummy(0, field+px(110)).health = 1
	g := s.join("kestrel", field)
	s.run(second / 2)
	want(t, "the chapter", g.View().Hero.News.Chapter, 0)
	stormeyes := func() (n int) {
		for range 200 {
			m := monster{home: fixed.Vec{X: Width - px(100)}, danger: 1}
			s.spawn(&m, 0)
			if m.kind == rules.Stormeye {
				n++
			}
		}
		return n
	}
	want(t, "Stormeyes in the first", stormeyes(), 0)
	s.tap(g, rules.Light)
	news := g.View().Hero.News
	want(t, "the next chapter", news.Chapter == 1 && news.Slain == chapters[1].From, true)
	want(t, "Stormeyes in the second", stormeyes() > 0, true)
	want(t, "the last chapter", chapterAt(1<<62), Chapters-1)
}

func TestADropGoesToExactlyOneOfThoseWhoTouchIt(t *testing.T) {
	s := emptyScene(t)
	a, b := s.join("", field), s.join("", field)
	for range 12 {
		s.addDrop(Purse, fixed.Vec{X: field, Y: px(90)}, 2, s.count)
		s.run(pickupDelay + 2*grabTicks)
	}
	want(t, "coins of two on one spot", a.Hero.Coins+b.Hero.Coins, 12*30)
	want(t, "each won some ties", min(a.Hero.Pickups, b.Hero.Pickups) > 0, true)
	before := b.Hero.Pickups
	a.Hero.Pos.X, a.Hero.Health, b.Hero.Health = field+px(10), 100, 100
	s.addDrop(Heart, fixed.Vec{X: field - px(20)}, 1, s.count)
	s.run(second)
	want(t, "the nearer one's", [3]int{int(b.Hero.Pickups - before), int(b.Hero.Health), int(a.Hero.Health)}, [3]int{1, 280, 100})
	want(t, "entities left beside the other hero", len(a.View().Entities), 1)
}

func TestDropsExpireAndTheOldestMakesRoom(t *testing.T) {
	s := emptyScene(t)
	g := s.join("", field)
	s.addDrop(Relic, fixed.Vec{X: field + px(300)}, 1, s.count)
	for range 2 * maxDrops {
		s.addDrop(Coin, fixed.Vec{X: field + px(200)}, 1, s.count)
	}
	s.run(2 * second)
	want(t, "drops", len(g.View().Entities), maxDrops)
	s.run(Coin.Table().Life)
	want(t, "drops after a coin has expired", len(g.View().Entities), 1)
}

func TestALedgeIsNoShelterBehindHuntersThatCannotReachIt(t *testing.T) {
	s := emptyScene(t)
	ledge := s.land.Platforms[len(Regions)]
	x := (ledge.Left + ledge.Right) / 2
	g := s.join("", x)
	for id := range world.EntityID(maxHunters) {
		s.put(id, rules.Mossling, x+px(150))
	}
	s.until("the pack", second, func() bool { return s.seats[g.ID].hunters == maxHunters })
	g.Hero.Pos.Y = ledge.Top
	s.put(maxHunters, rules.Gloomwing, x+px(100))
	s.until("the flyer's dive", 10*second, func() bool { return g.lost() > 0 })
}

// Or three that strain at their leashes would keep all others off a hero for good.
func TestAMonsterAtItsLeashHitsItsPreyOrLetsGo(t *testing.T) {
	for kind := range rules.Monsters {
		for _, past := range [...]int32{30, 66, 116, 176, 400} {
			s := emptyScene(t)
			g := s.join("", field+leash+px(past))
			m := s.put(0, kind, field)
			m.pos.X, m.prey, m.hidden = field+leash, g.ID, false
			s.until(fmt.Sprintf("the end of a %s's hunt, %d px short", kind.Table().Name, past), 5*second, func() bool { return g.lost() > 0 || m.prey == 0 })
		}
	}
}
