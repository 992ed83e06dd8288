package wilds

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// zoneScene is a scene whose line plays zone rounds.
type zoneScene struct {
	*scene
	*zoneRules
}

func (s zoneScene) Join(p *player, options string, saved []byte) error {
	s.guests[len(s.guests)-1].player = p
	return s.zoneRules.Join(p, options, saved)
}

func (s zoneScene) Act(p *player, t *tick) { s.zoneRules.Act(p, t) }
func (s zoneScene) Step(t *tick)           { s.zoneRules.Step(t) }
func (s zoneScene) Save(p *player) []byte  { return s.zoneRules.Save(p) }

func newZoneScene(t testing.TB, seed uint64, players int) zoneScene {
	s := zoneScene{&scene{t: t, game: Zone(), link: netsim.Link{RTT: 100 * time.Millisecond}}, newZoneRules(seed, rng.New(seed))}
	s.game.Rules = func(uint64, rng.Source) world.Rules[Hero, Look] { return s }
	var err error
	if s.line, err = world.NewLine(s.game, 1, seed, rng.New(1)); err != nil {
		t.Fatal(err)
	}
	for range players {
		s.enter("kestrel", nil)
	}
	return s
}

func (s zoneScene) reach(phase RoundPhase, limit int) {
	s.t.Helper()
	s.scene.until("the next phase", limit, func() bool { return s.round.Phase == phase })
}

// clearField leaves only the players, and two bots that do nothing at the far end.
func (s zoneScene) clearField() {
	s.reach(Fighting, 20*second)
	clear(s.open.drops[:])
	for i := range zoneMonsters {
		s.open.monsters[i] = monster{stance: rules.Out, since: -corpseTicks}
	}
	for i := range s.bots {
		s.bots[i].Hero.Pos.X, s.bots[i].Hero.Safe = px(int32(Field.Right)-100), 60*second
	}
}

func TestALonePlayerGetsWholeRoundsAgainstBots(t *testing.T) {
	for seed := range uint64(3) {
		s := newZoneScene(t, seed, 1)
		s.guests[0].mind = NewBot(seed).Input
		for round := range 2 {
			s.reach(Fighting, 30*second)
			began, halved := s.now, time.Duration(0)
			s.scene.until("a winner", 160*second, func() bool {
				if s.round.Survivors() > Contenders/2 {
					halved = s.now - began
				}
				return s.round.Phase == Decided
			})
			s.run(second)
			var places []uint8
			kills, byHeroes := 0, 0
			for _, standing := range s.guests[0].View().Hero.Round.Standings {
				places, kills = append(places, standing.Place), kills+int(standing.Kills)
				byHeroes += int(when(standing.Place > 1 && standing.By <= 2*Contenders, uint8(1)))
			}
			slices.Sort(places)
			t.Logf("seed %d, round %d: half were left at %v, and it ended at %v with %d kills", seed, round, halved.Round(time.Second), (s.now - began).Round(time.Second), kills)
			if places[0] != 1 || len(slices.Compact(places)) != Contenders || kills != byHeroes || kills < Contenders/2 || halved < 20*time.Second {
				t.Errorf("the places are %v, with %d kills and %d felled by heroes", places, kills, byHeroes)
			}
		}
		want(t, "the rounds played", s.records[1].Rounds, 2)
	}
}

func TestAKillIsJudgedByTheAttackersScreenAndTheFallenWatchesTheKiller(t *testing.T) {
	s := newZoneScene(t, 1, 2)
	ann, bo := s.guests[0], s.guests[1]
	s.clearField()
	ann.Hero.Pos.X, bo.Hero.Pos.X, bo.Hero.Health = Lairs[0], Lairs[0]+px(60), 1
	s.open.seats[bo.ID].belongings.bag[Fang] = 1
	s.run(second)
	ann.buttons = rules.Light
	s.run(3 * second)
	want(t, "Bo's standing", *bo.View().Hero.Round.Standing(bo.ID), Standing{Player: bo.ID, Hero: bo.Hero.Hero, Place: Contenders, By: ann.ID})
	want(t, "Ann's kills", s.round.Standing(ann.ID).Kills, 1)
	want(t, "whom Bo watches", bo.View().Hero.Round.Watched, ann.ID)
	want(t, "Bo's body, on Ann's screen", ann.sees(figureID(bo.ID)), nil)
	ann.buttons = rules.Right
	s.run(second)
	want(t, "Ann's Fangs", ann.View().Hero.Bag[Fang], 1)

	s.tap(bo, rules.Right)
	if watched := bo.View().Hero.Round.Watched; watched <= Contenders || bo.sees(figureID(watched)) == nil || bo.sees(figureID(ann.ID)) != nil {
		t.Errorf("after Right, Bo watches %d, and must see that bot and not Ann", watched)
	}
}

func TestTheZoneHurtsOnlyOutsideItself(t *testing.T) {
	s := newZoneScene(t, 1, 2)
	s.clearField()
	s.zone = closingZone{stage: 1, from: Span{17000, 22000}, to: Span{18000, 21000}}
	s.guests[0].Hero.Pos.X, s.guests[1].Hero.Pos.X = fixed.Int(16950), fixed.Int(17050)
	s.run(2 * second)
	want(t, "the loss outside", s.guests[0].lost(), 2*zoneStages[1].damage)
	want(t, "the loss inside", s.guests[1].lost(), 0)
}

func TestALatePlayerWatchesAndInheritsNothingFromOneWhoLeft(t *testing.T) {
	s := newZoneScene(t, 1, 2)
	s.clearField()
	s.line.Remove(s.guests[1].key)
	s.guests = s.guests[:1]
	late := s.enter("rime", nil)
	late.mind = mashing(rules.Light | rules.Jump)
	s.run(2 * second)
	r := late.View().Hero.Round
	if late.ID != 2 || r.Standing(2) != nil || r.Survivors() != Contenders-1 || r.Watched == 0 || s.guests[0].sees(figureID(2)) != nil {
		t.Errorf("player %d came late, and has %+v", late.ID, r)
	}
	s.reach(Decided, 200*second)
	s.reach(Fighting, 30*second)
	if s.round.Standing(late.ID) == nil || late.Hero.Round.Watched != 0 {
		t.Error("it is not in the next round")
	}
}

func TestWinsAreSavedAndALineHoldsSixteen(t *testing.T) {
	s := newZoneScene(t, 1, Contenders-1)
	last := s.enter("", []byte(`{"version":1,"hero":"Rime","rounds":9,"wins":4}`))
	want(t, "a seventeenth's error", s.line.Join(world.Guest{Key: "one more"}, nil), world.ErrFull)
	s.clearField()
	for _, g := range s.guests[:Contenders-1] {
		s.line.Remove(g.key)
	}
	s.guests = s.guests[Contenders-1:]
	s.run(2 * second)
	want(t, "the save", string(s.Save(last.player)), `{"version":1,"hero":"Rime","rounds":10,"wins":5}`)

	for saved, words := range map[string]string{`{"version":2}`: "update the server", `{"version":1,"wins":"x"}`: "damaged"} {
		if _, _, err := loadZoneRecord("", []byte(saved)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gives %v", saved, err)
		}
	}
}
