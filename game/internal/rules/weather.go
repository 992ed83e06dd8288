package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Hazard is what a map does in a cycle: it is calm, gives a warning, and then
// acts for a while. The zero value does nothing.
type Hazard struct {
	Calm, Warning, Lasts uint16

	// Wind is the speed of a gust. Gusts come from each side in turn.
	Wind fixed.Num
	// Hit lands on everyone within Radius of the place where a fighter stood
	// when the warning began, at any height. It cannot be blocked.
	Radius fixed.Num
	Hit    Hit
}

// Weather is where a map's hazard is in its cycle.
type Weather struct {
	Age  uint16
	Side Side      // which way the gust blows, or 0 before the first
	X    fixed.Num // where the lightning strikes
}

// Warned reports whether the hazard is announced and has not begun.
func (s *State) Warned() bool {
	h := &s.Map.Table().Hazard
	return s.Phase == PhaseFight && s.Weather.Age >= h.Calm && s.Weather.Age < h.Calm+h.Warning
}

// Raging reports whether the hazard is acting.
func (s *State) Raging() bool {
	h := &s.Map.Table().Hazard
	return s.Phase == PhaseFight && h.Lasts > 0 && s.Weather.Age >= h.Calm+h.Warning
}

// Wind returns how far the wind carries things on this tick.
func (s *State) Wind() fixed.Num {
	if !s.Raging() {
		return 0
	}
	return s.Weather.Side.Of(s.Map.Table().Hazard.Wind)
}

// Bolt returns where the lightning strikes, while it is Warned or Raging.
func (s *State) Bolt() Box {
	stage := s.Map.Table()
	area := stage.Bounds
	area.Min.X, area.Max.X = s.Weather.X-stage.Hazard.Radius, s.Weather.X+stage.Hazard.Radius
	return area
}

func (s *State) weather(t *tick) {
	h, w := &s.Map.Table().Hazard, &s.Weather
	if h.Lasts == 0 {
		return
	}
	countUp(&w.Age)
	switch {
	case w.Age >= h.Calm+h.Warning+h.Lasts:
		w.Age = 0
	case w.Age == h.Calm+h.Warning:
		t.Emit(Effect{Kind: HazardBegan})
	case w.Age == h.Calm:
		w.Side = -w.Side
		if w.Side == 0 {
			w.Side = Side(2*s.RNG.IntN(2) - 1)
		}
		if standing := s.Standing(); standing != 0 {
			w.X = s.Fighters[AnyOf(uint16(standing), &s.RNG)].Pos.X
		}
		t.Emit(Effect{Kind: HazardWarned})
	}
}

func (c *clash) lightning() {
	h := &c.Map.Table().Hazard
	if h.Hit.Damage == 0 || c.Weather.Age != h.Calm+h.Warning {
		return
	}
	for i := range c.InPlay() {
		if f := &c.Fighters[i]; !f.Intangible() && c.Bolt().Overlaps(f.Body()) {
			c.landed[i].add(h.Hit, (-f.Facing).Toward(f.Pos.X-c.Weather.X))
			c.t.Emit(Effect{Kind: Shocked, Seat: sim.Seat(i)})
		}
	}
}
