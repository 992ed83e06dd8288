package rules

import (
	"testing"

	"github.com/retick/retick/sim"
)

// winRound has seat 0 of a duel knock seat 1 out.
func (b *bout) winRound() {
	b.untilPhase(PhaseFight)
	b.Fighters[1].Health = 1
	b.hold(1, Shoot)
	b.untilPhase(PhaseRoundOver)
}

func wonDuel(t *testing.T) *bout {
	b := newBout(t, "duel", 1)
	b.winRound()
	b.winRound()
	b.untilPhase(PhaseResult)
	return b
}

func TestNoOneMovesInTheIntro(t *testing.T) {
	b := newBout(t, "duel", 1)
	start := b.Fighters[0].Pos
	want(t, "its length", b.untilPhase(PhaseFight, Right|Jump|Shoot), IntroTicks)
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

func TestTimeUpGoesToTheHealthier(t *testing.T) {
	b := fightAt(t, -200, 200)
	b.Fighters[0].Health--
	want(t, "the round's length", b.untilPhase(PhaseRoundOver), 60*TickRate)
	want(t, "winner", b.Winner, 1)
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
	b.hold(200, Shoot)
	want(t, "the first foe's stance", b.Fighters[2].Stance, Out)
	want(t, "phase", b.Phase, PhaseFight)
	b.hold(1)
	b.hold(200, Shoot)
	want(t, "winner", b.Winner, 0)
}

func TestRematchNeedsEveryPresentPlayer(t *testing.T) {
	b := wonDuel(t)
	result := b.Last
	b.hold(1, Rematch)
	b.hold(1000)
	want(t, "phase after one vote", b.Phase, PhaseResult)
	want(t, "votes", b.Rematch, sim.SeatsOf(0))
	b.hold(1, 0, Rematch)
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
	want(t, "ticks from the only player's vote", b.untilPhase(PhaseIntro, Rematch), rematchTicks+1)
}
