package wilds

import (
	"math"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
)

// fell has a monster knock a hero out, and returns once its ghost has risen.
func (s *scene) fell(g *guest) {
	s.t.Helper()
	g.Hero.Health, g.Hero.Safe = 1, 0
	m := s.put(0, rules.Mossling, g.Hero.Pos.X+px(60))
	m.health, m.full = 1e6, 1e6
	s.until("the fall", 20*second, func() bool {
		if m.stance == rules.Stunned {
			m.until, m.ready = 0, 0
		}
		return g.Hero.Stance == rules.Out
	})
	*m = monster{stance: rules.Out, since: -corpseTicks, until: math.MaxInt64}
	s.until("the ghost", 2*second, g.Hero.Ghost)
}

func TestAGhostDriftsToAFriendAndIsRevivedWithItsCoins(t *testing.T) {
	s := emptyScene(t)
	g, friend := s.join("", field), s.join("", field+px(1100))
	g.Hero.Coins = 20
	s.fell(g)
	s.run(RespawnTicks)
	want(t, "still a ghost, and poorer", g.Hero.Ghost() && g.Hero.Coins == 15, true)
	g.buttons = rules.Right
	s.until("the meeting", 8*second, func() bool { return distance(g.Hero.Pos, friend.Hero.Pos) < px(40) })
	g.buttons = 0
	s.run(second)
	if seen := friend.sees(heroIDs); seen == nil || !seen.Look.Ghost() || seen.Look.Rank == 0 {
		t.Errorf("the friend sees %+v", seen)
	}
	s.run(second)
	want(t, "the hero", [3]int32{int32(g.Hero.Stance), int32(g.Hero.Health), g.Hero.Coins}, [3]int32{int32(rules.Free), int32(g.Hero.Hero.Table().Health / 2), 20})

	friend.Hero.Pos.X += px(1000)
	s.fell(g)
	g.buttons = rules.Block
	s.until("its waking in the camp", RespawnTicks, func() bool { return InCamp(g.Hero.Pos) })
}

func TestACompanionFollowsFightsAndRevivesOnceAMinute(t *testing.T) {
	for companion := Companion(1); companion < Companions; companion++ {
		s := emptyScene(t)
		g := s.join("", field)
		want(t, "no such companion", s.ask(g, Summon, uint8(Companions), 0), Impossible)
		s.ask(g, Summon, uint8(companion), 0)
		if seen := g.sees(heroIDs + world.MaxPlayers*soloIDs); seen == nil || seen.Look.Row != uint8(companion-1) {
			t.Fatalf("its player sees %+v", seen)
		}
		g.Hero.Pos.X += px(400)
		s.put(0, rules.Mossling, g.Hero.Pos.X+px(150))
		s.until(companion.String()+"'s kill", 20*second, func() bool { return g.Hero.Kills == 1 })

		s.stage.KnockOut(&g.Hero.Solo)
		s.fall(g.player, new(tick))
		s.until("the revival", 10*second, func() bool { return g.Hero.Stance != rules.Out })
		want(t, "in the camp", InCamp(g.Hero.Pos), false)
		s.stage.KnockOut(&g.Hero.Solo)
		s.fall(g.player, &tick{Count: s.count})
		want(t, "the next wait", g.Hero.Respawn, RespawnTicks)
	}
}

func TestOnlyALeashBringsAStrayBack(t *testing.T) {
	s := emptyScene(t)
	leader, stray := s.join("", field), s.join("", field+PartyLeash+px(10))
	s.run(LeashTicks + second)
	want(t, "with no leash, it has stayed", stray.Hero.Pos.X, field+PartyLeash+px(10))
	s.Leash = PartyLeash
	s.run(LeashTicks - second)
	want(t, "it is told the way", stray.View().Hero.Leader, -1)
	s.run(2 * second)
	want(t, "their places", stray.View().Hero.Pos == leader.Hero.Pos && leader.Hero.Pos.X == field, true)
}
