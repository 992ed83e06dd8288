package rules

import (
	"testing"

	"github.com/retick/retick/sim"
)

// winRound has seat 0 of a duel knock seat 1 out.
func (b *bout) winRound() {
	b.untilPhase(PhaseFight)
	b.Fighters[1].Health = 1
	b.hold(1, Skill1)
	b.untilPhase(PhaseRoundOver)
}

func wonDuel(t *testing.T) *bout {
	b := newBout(t, plain[2], 1)
	b.winRound()
	b.winRound()
	b.untilPhase(PhaseResult)
	return b
}

func TestNoOneMovesInTheIntro(t *testing.T) {
	b := newBout(t, plain[2], 1)
	start := b.Fighters[0].Pos
	want(t, "its length", b.untilPhase(PhaseFight, Right|Jump|Skill1), IntroTicks)
	want(t, "place", b.Fighters[0].Pos, start)
	want(t, "effects", len(b.effects), 2)
}

func TestBestOfThree(t *testing.T) {
	b := wonDuel(t)
	want(t, "rounds", b.count(RoundBegan), 2)
	want(t, "finished", b.Finished, 1)
	want(t, "result", b.Last, Result{Winner: 0, Wins: [Teams]uint8{2, 0}, Figures: [MaxFighters]Figures{
		{Dealt: 110, Hits: 2, KnockOuts: 2, BestCombo: 1}, {Taken: 110},
	}})
}

func TestSuddenDeathFollowsTheClock(t *testing.T) {
	// Equal shares of unequal bars run out together.
	for lead, winner := range map[int16]Team{0: NoTeam, 10: 1} {
		b := fightIn(t, "duel map=shrine time=20 heroes=bram,vesper")
		b.Fighters[0].Health -= lead
		want(t, "ticks on the clock", b.until(func() bool { return b.count(SuddenDeathBegan) > 0 }), 20*TickRate)
		if ticks := b.untilPhase(PhaseRoundOver); ticks > drainTicks || b.Winner != winner {
			t.Errorf("with a lead of %d, team %d won after %d ticks", lead, b.Winner, ticks)
		}
	}
	b := fightAt(t, 0, 90)
	b.Clock = 1
	b.hold(30, Light)
	want(t, "damage in sudden death", b.Figures[0].Dealt, 2*uint32(moveIn(SlotLight1).Hit.Damage))
}

func TestDoubleKnockOutIsADraw(t *testing.T) {
	b := fightAt(t, -45, 45)
	b.Fighters[0].Health, b.Fighters[1].Health = 1, 1
	b.untilPhase(PhaseRoundOver, Light, Light)
	want(t, "knock-outs", b.count(KnockedOut), 2)
	want(t, "wins", b.Wins, [Teams]uint8{1, 1})
	b.untilPhase(PhaseResult)
	want(t, "the winner after a second draw", b.Last.Winner, NoTeam)
}

func TestTeamFightsToItsLastMember(t *testing.T) {
	b := fightAt(t, 0, -600, 200, 500)
	b.Fighters[2].Health, b.Fighters[3].Health = 1, 1
	b.hold(200, Skill1)
	want(t, "the first foe's stance", b.Fighters[2].Stance, Out)
	want(t, "phase", b.Phase, PhaseFight)
	want(t, "the partner's boost", b.Fighters[3].Boost > 0, true)
	want(t, "boosts", b.count(Boosted), 1)
	b.hold(100)
	b.hold(200, Skill1)
	want(t, "winner", b.Winner, 0)
}

func TestRematchNeedsEveryPresentPlayer(t *testing.T) {
	b := wonDuel(t)
	result := b.Last
	b.hold(1, Confirm)
	b.hold(1000)
	want(t, "phase after one vote", b.Phase, PhaseResult)
	want(t, "votes", b.Rematch, sim.SeatsOf(0))
	b.hold(1, 0, Confirm)
	want(t, "pause", b.untilPhase(PhaseIntro), rematchTicks)
	want(t, "round", b.Round, 1)
	want(t, "wins", b.Wins, [Teams]uint8{})
	want(t, "figures", b.Figures, [MaxFighters]Figures{})
	want(t, "last result", b.Last, result)
	want(t, "finished", b.Finished, 1)
}

func TestAbsentSeatDoesNotHoldUpARematch(t *testing.T) {
	b := wonDuel(t)
	b.absent = sim.SeatsOf(1)
	b.hold(1000)
	want(t, "phase with no vote", b.Phase, PhaseResult)
	want(t, "ticks from the only player's vote", b.untilPhase(PhaseIntro, Confirm), rematchTicks+1)
}

func TestRelayBringsInTheNextHero(t *testing.T) {
	b := newBout(t, "normal map=shrine", 1)
	b.untilPhase(PhaseFight)
	for round := range MaxLineup {
		b.untilPhase(PhaseFight)
		want(t, "the winner's hero", b.Fighters[0].Hero, b.Draft.Lineups[0][0])
		want(t, "the loser's hero", b.Fighters[1].Hero, b.Draft.Lineups[1][round])
		want(t, "the newcomer's lost health", b.lost(1), 0)
		if round > 0 {
			want(t, "the winner's health", b.Fighters[0].Health, 100+b.Fighters[0].Hero.Table().Health/10*3)
		}
		b.Fighters[0].Health, b.Fighters[1].Health = 100, 0
		b.untilPhase(PhaseRoundOver)
	}
	b.untilPhase(PhaseResult)
	want(t, "wins", b.Last.Wins, [Teams]uint8{3, 0})
}

func TestPracticeNeverEnds(t *testing.T) {
	b := fightIn(t, "practice map=shrine heroes=kestrel,bram")
	b.Fighters[1].Health = 500
	b.hold(12 * TickRate)
	want(t, "health lost after a rest", b.lost(1), 0)
	want(t, "meter", b.Fighters[0].Meter, MaxMeter)
	for range 5 {
		b.Fighters[1].Health = 0
		b.untilPhase(PhaseRoundOver)
		b.untilPhase(PhaseFight)
	}
	want(t, "finished", b.Finished, 0)
}
