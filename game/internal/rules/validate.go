package rules

import (
	"fmt"

	"github.com/retick/retick/sim"
)

// validate refuses a state that Step or the drawing could not handle: an index
// outside its table, or a quantity outside the range that their arithmetic
// assumes. Timers and totals are safe at any value. Step keeps a valid state
// valid.
func validate(s *State, setup sim.Setup) error {
	if err := checkSetup(setup); err != nil {
		return err
	}
	if field := s.badField(setup); field != "" {
		return fmt.Errorf("the field State.%s is out of range", field)
	}
	return nil
}

// badField returns the path of the first field that is out of range, if any.
func (s *State) badField(setup sim.Setup) string {
	mode, _ := ModeNamed(setup.Options)
	switch wins := mode.Table().Wins; {
	case s.Mode != mode:
		return "Mode"
	case int(s.Map) >= len(maps):
		return "Map"
	case s.Absent&^s.Seats() != 0:
		return "Absent"
	case s.Rematch&^s.Seats() != 0:
		return "Rematch"
	case s.Phase >= phases:
		return "Phase"
	case s.Clock > mode.Table().Clock:
		return "Clock"
	case max(s.Wins[0], s.Wins[1]) > wins:
		return "Wins"
	case s.Winner > NoTeam:
		return "Winner"
	case max(s.Last.Wins[0], s.Last.Wins[1]) > wins:
		return "Last.Wins"
	case s.Last.Winner > NoTeam:
		return "Last.Winner"
	}
	bounds := s.Map.Table().Bounds
	for i := range s.Fighters {
		if i >= setup.Seats {
			if s.Fighters[i] != (Fighter{}) || s.Shots[i] != [MaxShots]Shot{} {
				return fmt.Sprintf("Fighters[%d]", i)
			}
			continue
		}
		if field := s.Fighters[i].badField(bounds); field != "" {
			return fmt.Sprintf("Fighters[%d].%s", i, field)
		}
		if mind := s.Minds[i]; mind.Plan >= plans || bounds.clamp(mind.Target) != mind.Target {
			return fmt.Sprintf("Minds[%d]", i)
		}
		for j, shot := range s.Shots[i] {
			if shot != (Shot{}) && !shot.valid(bounds) {
				return fmt.Sprintf("Shots[%d][%d]", i, j)
			}
		}
	}
	return ""
}

func (f *Fighter) badField(bounds Box) string {
	switch {
	case int(f.Hero) >= len(heroes):
		return "Hero"
	case bounds.clamp(f.Pos) != f.Pos:
		return "Pos"
	case speedLimit.clamp(f.Vel) != f.Vel:
		return "Vel"
	case !f.Facing.valid():
		return "Facing"
	case f.Health < 0 || f.Health > f.Hero.Table().Health:
		return "Health"
	case f.Guard < 0 || f.Guard > MaxGuard:
		return "Guard"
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
	return shot.Slot < Slots && shot.Facing.valid() && shot.Fade <= FadeTicks && bounds.clamp(shot.Pos) == shot.Pos
}

func (d Side) valid() bool { return d == -1 || d == 1 }
