package rules

import (
	"fmt"
	"slices"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// validate refuses a state that Step or the drawing could not handle: an index
// outside its table, or a quantity outside the range that their arithmetic
// assumes. Timers and totals are safe at any value. Step keeps a valid state
// valid.
func validate(s *State, setup sim.Setup) error {
	if err := checkSetup(setup); err != nil {
		return err
	}
	options, _ := ParseOptions(setup.Options)
	if field := s.badField(options); field != "" {
		return fmt.Errorf("the field State.%s is out of range", field)
	}
	return nil
}

// badField returns the path of the first field that is out of range, if any.
func (s *State) badField(options Options) string {
	switch wins := options.Mode.Table().Wins; {
	case s.Options != options:
		return "Options"
	case s.Map >= Maps:
		return "Map"
	case s.Absent&^s.Seats() != 0:
		return "Absent"
	case s.Vacant&^s.Seats() != 0 || s.Fill == 0 && s.Vacant != 0:
		return "Vacant"
	case s.Rematch&^s.Seats() != 0:
		return "Rematch"
	case s.Phase >= phases || s.Phase == PhaseUpgrade && !options.Mode.Table().Waves:
		return "Phase"
	case !s.Draft.valid(s.Mode.Table()):
		return "Draft"
	case s.Clock > s.Seconds*TickRate:
		return "Clock"
	case max(s.Wins[0], s.Wins[1]) > wins:
		return "Wins"
	case !s.mayWin(s.Winner):
		return "Winner"
	case s.Weather.Side != 0 && !s.Weather.Side.valid() || !s.Map.Table().Bounds.holds(fixed.Vec{X: s.Weather.X}):
		return "Weather"
	case max(s.Chaos.Now, s.Chaos.Next) >= Mutations:
		return "Chaos"
	case max(s.Last.Wins[0], s.Last.Wins[1]) > wins:
		return "Last.Wins"
	case !s.mayWin(s.Last.Winner):
		return "Last.Winner"
	case !s.Map.Table().field().holds(fixed.Vec{X: s.Refuge}):
		return "Refuge"
	case !s.validParty():
		return "Party"
	}
	stage := s.Map.Table()
	if field := s.Horde.badField(stage, s.Mode.Table().Waves); field != "" {
		return "Horde." + field
	}
	for i := range s.Fighters {
		if i >= len(s.InPlay()) {
			if s.Fighters[i] != (Fighter{}) || s.Shots[i] != [MaxShots]Shot{} {
				return fmt.Sprintf("Fighters[%d]", i)
			}
			continue
		}
		if field := s.Fighters[i].badField(stage); field != "" {
			return fmt.Sprintf("Fighters[%d].%s", i, field)
		}
		if mind := s.Minds[i]; mind.Plan >= plans || !stage.Bounds.holds(mind.Target) {
			return fmt.Sprintf("Minds[%d]", i)
		}
		for j := range s.Shots[i] {
			if shot := &s.Shots[i][j]; *shot != (Shot{}) && !shot.valid(stage.Bounds) {
				return fmt.Sprintf("Shots[%d][%d]", i, j)
			}
		}
	}
	return ""
}

func (s *State) mayWin(team Team) bool { return team <= NoTeam || s.Mode.Table().SeatsOf(team) != 0 }

func (s *State) validParty() bool {
	p := &s.Party
	if !s.Mode.Table().Waves {
		return *p == Party{}
	}
	for seat := range p.Members {
		m := &p.Members[seat]
		if slices.Max(m.Ranks[:]) > MaxRank || slices.Max(m.Offers[:]) >= Upgrades || m.Cursor >= Offered {
			return false
		}
	}
	return p.Tunings == s.tunings()
}

func (h *Horde) badField(stage *Map, waves bool) string {
	if h.Used > MaxMobs || !waves && h.Used > 0 {
		return "Used"
	}
	field := stage.field()
	for i := range h.Mobs[:h.Used] {
		m := &h.Mobs[i]
		if m.Present() && (m.Kind >= Monsters || m.Stance >= stances || !m.Facing.valid() || m.Prey >= MaxParty || m.Health < 0 ||
			!field.holds(m.Pos) || !stage.Bounds.holds(m.Aim) || !speedLimit.holds(m.Vel)) {
			return fmt.Sprintf("Mobs[%d]", i)
		}
	}
	for i := range h.Bolts {
		if b := &h.Bolts[i]; b.Left > 0 && (!waves || b.Kind >= Monsters || !b.Facing.valid() || !stage.Bounds.holds(b.Pos) || !speedLimit.holds(b.Vel)) {
			return fmt.Sprintf("Bolts[%d]", i)
		}
	}
	return ""
}

func (d *Draft) valid(mode *Mode) bool {
	for seat, lineup := range d.Lineups {
		if max(lineup[0], lineup[1], lineup[2]) >= Characters || d.Picks[seat] > MaxLineup || d.Votes[seat] >= Maps {
			return false
		}
	}
	return int(d.Step) <= len(mode.Draft) && d.Done>>mode.Seats == 0
}

func (f *Fighter) badField(stage *Map) string {
	switch {
	case f.Hero >= Characters:
		return "Hero"
	case !stage.Bounds.holds(f.Pos):
		return "Pos"
	case !speedLimit.holds(f.Vel):
		return "Vel"
	case !f.Facing.valid():
		return "Facing"
	case int(f.Floor) >= len(stage.Platforms):
		return "Floor"
	case !stage.Bounds.holds(f.Ball.Pos):
		return "Ball.Pos"
	case f.Health < 0 || f.Health > f.Hero.Table().Health:
		return "Health"
	case f.Guard < 0 || f.Guard > MaxGuard:
		return "Guard"
	case f.Meter < 0 || f.Meter > MaxMeter:
		return "Meter"
	case f.Rage >= BossPhases:
		return "Rage"
	case f.Stance >= stances:
		return "Stance"
	case f.Slot >= Slots:
		return "Slot"
	case f.Charge > f.Move().Charge:
		return "Charge"
	}
	return ""
}

func (shot *Shot) valid(bounds Box) bool {
	return shot.Slot < Slots && shot.Facing.valid() && shot.Fade <= FadeTicks && bounds.holds(shot.Pos) && speedLimit.holds(shot.Vel)
}

func (d Side) valid() bool { return d == -1 || d == 1 }
