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
	firstMutation  = AnnounceTicks + TickRate
)

func (s *State) enter(phase Phase) { s.Phase, s.PhaseAge = phase, 0 }

func (s *State) beginMatch() {
	s.Round, s.Wins, s.Figures = 0, [Teams]uint8{}, [MaxFighters]Figures{}
	s.Rematch, s.RematchIn, s.Chaos = 0, 0, Chaos{Left: firstMutation}
	s.Party, s.Horde = Party{}, Horde{}
	s.beginDraft()
}

func (s *State) beginRound() {
	if s.Mode.Table().Waves {
		s.beginWave()
	} else {
		s.takePlaces()
		countUp(&s.Round)
	}
	s.enter(PhaseIntro)
}

// newFighter returns a seat's hero at its starting place, with full health.
func (s *State) newFighter(seat sim.Seat) Fighter {
	f := Fighter{
		Hero: s.Draft.Lineups[seat][s.Fallen(seat)], Pos: s.spawn(seat), Grounded: true, Guard: MaxGuard,
		Held: s.Fighters[seat].Held, // or a held button would count as a new press
	}
	f.Facing, f.Ball.Pos, f.Health = Side(1).Toward(-f.Pos.X), f.Pos.Add(chest), f.Hero.Table().Health
	return f
}

// takePlaces clears the stage and stands each seat's hero on it.
func (s *State) takePlaces() {
	mode := s.Mode.Table()
	s.Time, s.Clock, s.Overtime, s.Weather = 0, s.Seconds*TickRate, 0, Weather{}
	s.Shots, s.Minds = [MaxFighters][MaxShots]Shot{}, [MaxFighters]Mind{}
	s.Vacant = s.Unfilled(s.Absent)
	if mode.Closes {
		s.placeRefuge()
	}
	for seat := range s.Seats().All() {
		f, team := &s.Fighters[seat], s.Team(seat)
		next := s.newFighter(seat)
		if s.Round > 0 {
			next.Meter = f.Meter
			if mode.Relay > 0 && s.Winner == team {
				next.heal(int32(f.Health) + mode.Relay.Of(int32(next.Health)) - int32(next.Health))
			}
		}
		if s.Vacant.Has(seat) {
			next.Stance, next.Health = Out, 0
		}
		*f = next
	}
	s.Winner = NoTeam
	if mode.Waves {
		s.Party.Tunings = s.tunings()
	}
}

// Fallen returns how many heroes of its lineup a seat has lost in a relay, up to
// all but the last.
func (s *State) Fallen(seat sim.Seat) uint8 {
	if s.Mode.Table().Relay == 0 {
		return 0
	}
	return min(s.Wins[1-s.Team(seat)], MaxLineup-1)
}

// spawn returns where a seat starts: behind the earlier seats of its team.
func (s *State) spawn(seat sim.Seat) fixed.Vec {
	const apart = 120 * fixed.One
	x := s.Map.Table().Spawn
	switch mode := s.Mode.Table(); {
	case mode.FreeForAll():
		return s.spread(seat)
	case mode.Waves && seat != bossSeat: // in the middle, since monsters come from both sides
		return fixed.Vec{X: Side(seat%2*2 - 1).Of(apart/2 + apart*fixed.Num(seat/2))}
	case mode.Waves:
		return fixed.Vec{X: s.Map.Table().field().Max.X - apart/2}
	}
	for earlier := range seat {
		if s.Team(earlier) == s.Team(seat) {
			x += apart
		}
	}
	return fixed.Vec{X: (2*Side(s.Team(seat)) - 1).Of(x)}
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
		s.keepTime(t)
		if winner, over := s.roundWinner(); over {
			s.endRound(winner)
			t.Emit(Effect{Kind: RoundEnded})
		}
	case PhaseRoundOver:
		switch mode := s.Mode.Table(); {
		case s.PhaseAge < RoundOverTicks:
		case mode.Waves && s.Wins == [Teams]uint8{}:
			s.offerUpgrades()
		case !mode.FreeForAll() && max(s.Wins[0], s.Wins[1]) < max(mode.Wins, 1):
			s.beginRound()
		default:
			s.enter(PhaseResult)
			s.Finished++
			s.Last = Result{Winner: leader(s.Wins), Wins: s.Wins, Figures: s.Figures}
			if mode.FreeForAll() {
				s.Last.Winner = s.Winner
			}
			t.Emit(Effect{Kind: MatchEnded})
		}
	case PhaseResult:
		s.vote(inputs, t)
	case PhaseUpgrade:
		s.chooseUpgrades(inputs, t)
	}
}

// roundWinner reports whether the round is over, and who has won it.
func (s *State) roundWinner() (winner Team, over bool) {
	standing := s.Standing()
	switch {
	case s.Mode.Table().Waves:
		return s.waveWinner()
	case standing == 0:
		return NoTeam, true
	}
	return s.Team(standing.First()), s.foes(standing.First()) == 0
}

// keepTime runs the round's clock, and after it sudden death.
func (s *State) keepTime(t *tick) {
	if s.Seconds == 0 {
		return
	}
	countDown(&s.Clock)
	if s.Clock == 0 && !s.Mode.Table().Waves {
		countUp(&s.Overtime)
		if s.Overtime == 1 {
			t.Emit(Effect{Kind: SuddenDeathBegan})
		}
	}
}

func leader(scores [Teams]uint8) Team {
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
	switch mode := s.Mode.Table(); {
	case mode.FreeForAll():
		s.rank(s.Standing(), 1)
	case mode.Waves && winner == 0:
		s.rout()
		if s.Clock > 0 {
			return // only the time limit wins the match
		}
	}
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
		if inputs[seat].Has(Confirm) {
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
