package wilds

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

const firstFormat = `{"version":1,"hero":"Sorrel","experience":1234,"coins":56,"kills":78,"bosses":2,"temper":3}`

func TestSaveOfTheFirstFormatLoads(t *testing.T) {
	r, p := newRules(1, rng.New(1)), &player{}
	p.ID = 1
	if err := r.Join(p, "", []byte(firstFormat)); err != nil {
		t.Fatal(err)
	}
	want(t, "the progress", p.Hero.Progress, Progress{Experience: 1234, Coins: 56, Kills: 78, Bosses: 2, Temper: 3})
	want(t, "the score", p.Score, 1234)
	want(t, "in the camp", InCamp(p.Hero.Pos), true)
	want(t, "its health", p.Hero.Health, p.Hero.Hero.Table().Health)
}

func TestSaveOfTheSecondFormatLoadsAndIsWrittenBack(t *testing.T) {
	const saved = `{"version":2,"hero":"Sorrel","experience":1234,"coins":56,"kills":78,"bosses":2,"temper":3,"left":{"x":900,"y":150,"health":77,"meter":40}}`
	r, p := newRules(1, rng.New(1)), &player{}
	if err := r.Join(p, "", []byte(saved)); err != nil {
		t.Fatal(err)
	}
	kept, id, _ := strings.Cut(string(r.Save(p)), `,"id":`)
	want(t, "the save", kept+"}", strings.Replace(saved, `"version":2`, `"version":3`, 1))
	want(t, "it has been given an ID", len(id) > 4, true)
}

func TestAStoredStoryKeepsItsMeaning(t *testing.T) {
	s := emptyScene(t)
	s.line.SetStory(world.Story{2345, 6})
	g := s.join("", field)
	want(t, "the world's name", Name, "arena-world")
	want(t, "the chapter and the slain", [2]uint32{uint32(g.Hero.News.Chapter), g.Hero.News.Slain}, [2]uint32{1, 2345})
	want(t, "the bosses' counter", StoryBosses, 1)
}

func TestLeavingIsNoCureAndNoWayHome(t *testing.T) {
	s := emptyScene(t)
	ledge := s.land.Platforms[len(Regions)]
	g, place := s.join("kestrel", field), fixed.Vec{X: ledge.Left + px(50), Y: ledge.Top}
	g.Hero.Pos, g.Hero.Health = place, 100
	saved := s.Save(g.player)
	// Through every hero and back, which must not round its way to health.
	for _, hero := range [...]string{"kestrel", "bram", "rime", "sorrel", "vesper", "cinder", "kestrel"} {
		g = s.enter(hero, saved)
		s.run(second / 2)
		want(t, hero+"'s place", g.View().Hero.Pos, place)
		share := 100 * int32(g.Hero.Hero.Table().Health) / int32(rules.HeroID(0).Table().Health)
		if health := int32(g.Hero.Health); health > share || health < share-6 {
			t.Errorf("%s has %d health, want about %d", hero, health, share)
		}
		saved = s.Save(g.player)
	}

	s.stage.KnockOut(&g.Hero.Solo)
	g = s.enter("", s.Save(g.player))
	want(t, "one that had fallen is well, in the camp", InCamp(g.Hero.Pos) && g.lost() == 0, true)
}

func TestASavedPlaceIsBroughtWithinTheWorld(t *testing.T) {
	for left, place := range map[string]fixed.Vec{
		`{"x":2000000000,"y":-5,"health":32767,"meter":32767}`: {X: Width},
		`{"x":-70000,"y":70000,"health":-9,"meter":-1}`:        {Y: Height},
	} {
		h, _, err := load("bram", []byte(`{"version":2,"left":`+left+`}`), fixed.Vec{})
		if err != nil || h.Pos != place || h.Health < 1 || h.Health > h.Hero.Table().Health || h.Meter < 0 || h.Meter > rules.MaxMeter {
			t.Errorf("%s gives %+v, %v", left, h.Fighter, err)
		}
	}
}

func TestAnAttackEndsTheSafetyOfOneWhoComesBack(t *testing.T) {
	s := emptyScene(t)
	g := s.join("", field)
	g.frozen = true
	s.until("its absence", 3*second, func() bool { return g.Away })
	g.frozen = false
	s.run(second / 2)
	want(t, "back, and safe", !g.Away && g.Hero.Intangible(), true)
	g.buttons = rules.Light
	s.until("its attack", second, func() bool { return g.Hero.Stance == rules.Attacking })
	want(t, "safe", g.Hero.Intangible(), false)
}

func TestOptionsChooseTheHero(t *testing.T) {
	for _, c := range []struct{ options, saved, hero string }{
		{"", "", "Kestrel"},
		{" bRAM\r\n", "", "Bram"},
		{"rime", firstFormat, "Rime"},
		{" ", firstFormat, "Sorrel"},
		{"", `{"version":1,"hero":"Retired"}`, "Kestrel"},
	} {
		h, _, err := load(c.options, []byte(c.saved), fixed.Vec{})
		if err != nil || h.Hero.Table().Name != c.hero {
			t.Errorf("%+v gives %s, %v", c, h.Hero.Table().Name, err)
		}
	}
}

func TestBadOptionsAndSavesAreRefusedWithTheCause(t *testing.T) {
	for _, c := range []struct{ options, saved, cause string }{
		{"gandalf", "", "kestrel, bram"},
		{"colossus", "", "no hero"},
		{"", `{"version":4,"coins":{"gold":1}}`, "update the server"},
		{"", firstFormat[:40], "damaged"},
		{"", `{}`, "damaged"},
		{"", `{"version":1,"coins":-1}`, "damaged"},
		{"", `{"version":1,"kills":2000000000}`, "damaged"},
		{"", `{"version":1,"temper":11}`, "its temper is 11"},
		{"bram+gandalf", "", "kestrel, bram"},
		{"", `{"version":3,"bag":{"Tonic":100}}`, "100 of Tonic"},
		{"", `{"version":3,"bag":{"Tonic":-1}}`, "-1 of Tonic"},
		{"", `{"version":3,"bag":{"Crown":1}}`, `no item "Crown"`},
		{"", `{"version":3,"id":"1","sent":1,"parcels":[{"number":2,"to":"2","item":"Fang"}]}`, "wrong number"},
		{"", `{"version":3,"receipts":[` + strings.Repeat(`{},`, maxReceipts) + `{}]}`, "128 receipts"},
	} {
		if _, _, err := load(c.options, []byte(c.saved), fixed.Vec{}); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestLevelsBeginAtTheirExperience(t *testing.T) {
	for level := 2; level <= MaxLevel; level++ {
		want(t, "the level just before", Level(ExperienceFor(level)-1), level-1)
		want(t, "the level", Level(ExperienceFor(level)), level)
	}
	want(t, "the last level", Level(maxTotal), MaxLevel)
	best := Progress{Experience: maxTotal, Temper: MaxTemper}
	want(t, "the most dealt of 100", best.dealt(100), 235)
	want(t, "the least taken of 100", best.taken(100), 43)
	earn(&best.Experience, bossWorth)
	want(t, "experience past its limit", best.Experience, maxTotal)
}

func TestCampHealsAndItsSmithTempers(t *testing.T) {
	s := emptyScene(t)
	g := s.join("", field)
	g.Hero.Health, g.Hero.Coins = 1, 130
	s.run(second)
	want(t, "health outside", g.Hero.Health, 1)
	g.Hero.Pos.X = CampX
	s.run(5 * second)
	want(t, "health lost", g.lost(), 0)
	want(t, "progress on screen", g.View().Hero.Progress, Progress{Coins: 5, Temper: 2})
	want(t, "stance", g.Hero.Stance, rules.Free)
}

func TestTheLargestSaveFitsAHostAndIsWrittenBack(t *testing.T) {
	r, p := newRules(1, rng.New(1)), &player{}
	if err := r.Join(p, "bram+rime", nil); err != nil {
		t.Fatal(err)
	}
	own := &r.seats[p.ID].belongings
	own.sent, own.bag = math.MaxUint32, Bag{MaxStack, 1, 2, 3, 4, 5}
	for i := range uint32(maxParcels) {
		own.parcels = append(own.parcels, parcel{math.MaxUint32 - maxParcels + i, math.MaxUint64, Waystone})
	}
	own.receipts = slices.Repeat([]receipt{{math.MaxUint64, math.MaxUint32}}, maxReceipts)
	saved := r.Save(p)
	want(t, "it fits", len(saved) < hosted.MaxSaveSize, true)
	want(t, "the error", r.Join(p, "", saved), nil)
	want(t, "the save", string(r.Save(p)), string(saved))
}

func TestAHostedWorldResumesItsBossesSchedule(t *testing.T) {
	r := newRules(1, rng.New(1))
	r.boss.visits, r.boss.since, r.now = 3, 1000*second, 1050*second
	resumed := newRules(1, rng.New(2))
	want(t, "the error", resumed.LoadWorld(r.SaveWorld()), nil)
	_, due := resumed.nextBoss()
	want(t, "the wait", due, r.BossAway-50*second)
	want(t, "the lair", resumed.boss.lair(), r.boss.lair())
	want(t, "a damaged one is refused", resumed.LoadWorld([]byte(`{"version":1,"bossVisits":-1}`)) != nil, true)
}
