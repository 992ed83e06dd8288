package wilds

import (
	"strings"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
)

const firstFormat = `{"version":1,"hero":"Sorrel","experience":1234,"coins":56,"kills":78,"bosses":2,"temper":3}`

func TestSaveOfTheFirstFormatLoadsAndIsWrittenBack(t *testing.T) {
	r, p := newRules(1, rng.New(1)), &player{}
	p.ID = 1
	if err := r.Join(p, "", []byte(firstFormat)); err != nil {
		t.Fatal(err)
	}
	want(t, "the progress", p.Hero.Progress, Progress{Experience: 1234, Coins: 56, Kills: 78, Bosses: 2, Temper: 3})
	want(t, "the score", p.Score, 1234)
	want(t, "in the camp", InCamp(p.Hero.Pos), true)
	want(t, "the save", string(r.Save(p)), firstFormat)
}

func TestOptionsChooseTheHero(t *testing.T) {
	for _, c := range []struct{ options, saved, hero string }{
		{"", "", "Kestrel"},
		{" bRAM\r\n", "", "Bram"},
		{"rime", firstFormat, "Rime"},
		{" ", firstFormat, "Sorrel"},
		{"", `{"version":1,"hero":"Retired"}`, "Kestrel"},
	} {
		hero, _, err := load(c.options, []byte(c.saved))
		if err != nil || hero.Table().Name != c.hero {
			t.Errorf("%+v gives %s, %v", c, hero.Table().Name, err)
		}
	}
}

func TestBadOptionsAndSavesAreRefusedWithTheCause(t *testing.T) {
	for _, c := range []struct{ options, saved, cause string }{
		{"gandalf", "", "kestrel, bram"},
		{"colossus", "", "no hero"},
		{"", `{"version":2,"coins":{"gold":1}}`, "update the server"},
		{"", firstFormat[:40], "damaged"},
		{"", `{}`, "damaged"},
		{"", `{"version":1,"coins":-1}`, "damaged"},
		{"", `{"version":1,"kills":2000000000}`, "damaged"},
		{"", `{"version":1,"temper":11}`, "damaged"},
	} {
		if _, _, err := load(c.options, []byte(c.saved)); err == nil || !strings.Contains(err.Error(), c.cause) {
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
