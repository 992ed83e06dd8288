package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// The lengths of the phases that no player can hurry.
const (
	IntroTicks     = 144
	RoundOverTicks = 264
	rematchTicks   = 96
)

func (s *State) enter(phase Phase) { s.Phase, s.PhaseAge = phase, 0 }

func (s *State) beginMatch() {
	s.Round, s.Wins, s.Figures = 0, [Teams]uint8{}, [MaxFighters]Figures{}
	s.Rematch, s.RematchIn = 0, 0
	s.beginRound()
}

func (s *State) beginRound() {
	s.enter(PhaseIntro)
	countUp(&s.Round)
	s.Clock, s.Winner = s.Mode.Table().Clock, NoTeam
	s.Shots, s.Minds = [MaxFighters][MaxShots]Shot{}, [MaxFighters]Mind{}
	var placed [Teams]int
	for i := range s.InPlay() {
		f, team := &s.Fighters[i], s.Team(sim.Seat(i))
		*f = Fighter{
			Hero:     f.Hero,
			Pos:      s.Map.Table().Spawns[team][placed[team]],
			Facing:   1 - 2*Side(team),
			Grounded: true,
			Health:   f.Hero.Table().Health,
			Guard:    MaxGuard,
			Held:     f.Held, // or a held button would count as a new press
		}
		placed[team]++
	}
}

// referee moves the match from phase to phase.
func (s *State) referee(inputs *[MaxFighters]Input, t *tick) {
	countUp(&s.PhaseAge)
	switch s.Phase {
	case PhaseIntro:
		if s.PhaseAge == 1 {
			t.Emit(Effect{Kind: RoundBegan})
		}
		if s.PhaseAge >= IntroTicks {
			s.enter(PhaseFight)
			t.Emit(Effect{Kind: FightBegan})
		}
	case PhaseFight:
		countDown(&s.Clock)
		if health := s.teamHealth(); s.Clock == 0 || health[0] == 0 || health[1] == 0 {
			s.endRound(leader(health))
			t.Emit(Effect{Kind: RoundEnded})
		}
	case PhaseRoundOver:
		switch {
		case s.PhaseAge < RoundOverTicks:
		case max(s.Wins[0], s.Wins[1]) < s.Mode.Table().Wins:
			s.beginRound()
		default:
			s.enter(PhaseResult)
			s.Finished++
			s.Last = Result{Winner: leader(s.Wins), Wins: s.Wins, Figures: s.Figures}
			t.Emit(Effect{Kind: MatchEnded})
		}
	case PhaseResult:
		s.vote(inputs, t)
	}
}

// teamHealth sums each team's health as shares of its heroes' full health.
func (s *State) teamHealth() (sum [Teams]fixed.Num) {
	for i := range s.InPlay() {
		f := &s.Fighters[i]
		sum[s.Team(sim.Seat(i))] += fixed.Ratio(int32(f.Health), int32(f.Hero.Table().Health))
	}
	return sum
}

func leader[T uint8 | fixed.Num](scores [Teams]T) Team {
	switch {
	case scores[0] > scores[1]:
		return 0
	case scores[1] > scores[0]:
		return 1
	}
	return NoTeam
}

// endRound scores a round. A draw counts for both teams, so every match ends.
func (s *State) endRound(winner Team) {
	s.enter(PhaseRoundOver)
	s.Winner = winner
	for team := range Team(Teams) {
		if winner == team || winner == NoTeam {
			s.Wins[team] = min(s.Wins[team]+1, s.Mode.Table().Wins)
		}
	}
}

// vote starts a new match once every present player has asked for one. The vote
// travels in the inputs, so all machines agree on the frame with no message.
func (s *State) vote(inputs *[MaxFighters]Input, t *tick) {
	players := s.Seats() &^ s.Absent
	for seat := range (players &^ s.Rematch).All() {
		if inputs[seat].Has(Rematch) {
			s.Rematch |= 1 << seat
			t.Emit(Effect{Kind: RematchAsked, Seat: seat})
		}
	}
	switch {
	case countDown(&s.RematchIn):
		if s.RematchIn == 0 {
			s.beginMatch()
		}
	case players&^s.Rematch == 0:
		s.RematchIn = rematchTicks
	}
}
