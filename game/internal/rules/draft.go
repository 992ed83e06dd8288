package rules

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim"
)

// TurnTicks is the time for one turn of a draft, and RevealTicks is how long
// its outcome shows.
const (
	TurnTicks   = 20 * TickRate
	RevealTicks = 180
)

// TurnKind is what is chosen in a turn.
type TurnKind uint8

const (
	Pick TurnKind = iota
	Ban
	Vote // for a map
)

// Turn is a step of a draft, in which each of its seats makes one choice.
type Turn struct {
	Kind  TurnKind
	Seats sim.SeatSet
}

// Draft is what has been chosen for a match. The choices travel in the inputs,
// so all machines agree on them with no message.
type Draft struct {
	Step    uint8       // in Mode.Draft; past its end, the outcome shows
	Done    sim.SeatSet // who has chosen in this turn
	Cursors [MaxFighters]uint8
	Bans    [Teams]uint8 // a bit for each hero
	Taken   uint8        // the same, for those that are picked
	Lineups [MaxFighters][MaxLineup]HeroID
	Picks   [MaxFighters]uint8 // how much of each lineup is filled
	Votes   [MaxFighters]MapID
}

// Banned returns a bit for each hero that is banned.
func (d *Draft) Banned() uint8 { return d.Bans[0] | d.Bans[1] }

// Votes reports whether the mode's map comes from a vote.
func (m *Mode) Votes() bool {
	return slices.ContainsFunc(m.Draft, func(t Turn) bool { return t.Kind == Vote })
}

// Turn returns the draft's turn, with the seats that have yet to choose. It
// reports false once the draft is over.
func (s *State) Turn() (Turn, bool) {
	turns := s.Mode.Table().Draft
	if s.Phase != PhaseDraft || int(s.Draft.Step) >= len(turns) {
		return Turn{}, false
	}
	turn := turns[s.Draft.Step]
	turn.Seats &^= s.Draft.Done
	return turn, true
}

// Open returns a bit for each hero or map that a kind of turn can choose.
func (s *State) Open(kind TurnKind) uint16 {
	if kind == Vote {
		return 1<<Maps - 1
	}
	closed := s.Draft.Banned()
	if s.Mode.Table().Unique {
		closed |= s.Draft.Taken
	}
	return (1<<Heroes - 1) &^ uint16(closed)
}

func (s *State) beginDraft() {
	s.enter(PhaseDraft)
	s.Draft = Draft{}
	s.Map = s.ChosenMap
	if !s.FixedMap {
		s.Map = MapID(s.RNG.IntN(int(Maps)))
	}
	mode := s.Mode.Table()
	if mode.Boss {
		s.Draft.add(sim.Seat(mode.Drafters()), Heroes+HeroID(s.RNG.IntN(int(Characters-Heroes))))
	}
	if s.FixedHeroes {
		for seat, hero := range s.ChosenHeroes[:mode.Drafters()] {
			s.Draft.add(sim.Seat(seat), hero)
		}
		// Who plays in a mode with a Fill depends on who is absent, which only a step is told.
		if s.Fill == 0 {
			s.beginRound()
			return
		}
		s.Draft.Step = uint8(len(mode.Draft))
	}
	s.takePlaces()
}

func (d *Draft) add(seat sim.Seat, hero HeroID) {
	if d.Picks[seat] < MaxLineup {
		d.Lineups[seat][d.Picks[seat]] = hero
		d.Picks[seat]++
	}
	d.Taken |= 1 << hero
}

func (s *State) draft(inputs *[MaxFighters]Input, t *tick) {
	d := &s.Draft
	countUp(&s.PhaseAge)
	turn, drafting := s.Turn()
	if s.Vacant != s.Unfilled(s.Absent) {
		s.takePlaces()
	}
	for seat := range s.Seats().All() {
		f, in := &s.Fighters[seat], inputs[seat]
		pressed := in &^ f.Held
		f.Held, d.Cursors[seat] = in, in.choice()
		if !turn.Seats.Has(seat) {
			continue
		}
		// When time is up, a player gets what they point at, or else anything.
		open := s.Open(turn.Kind)
		pointed := open & (1 << in.choice() >> 1)
		if pointed != 0 && pressed.Has(Confirm) || s.PhaseAge >= TurnTicks {
			s.decide(seat, turn.Kind, cmp.Or(pointed, open, 1))
			t.Emit(Effect{Kind: Chose, Seat: seat})
		}
	}
	switch {
	case !drafting && s.PhaseAge >= RevealTicks:
		s.beginRound()
	case drafting && turn.Seats&^d.Done == 0:
		if turn.Kind == Vote {
			// One ballot is drawn, so a map's chance is its share of the votes.
			s.Map = d.Votes[AnyOf(uint16(s.Seats()), &s.RNG)]
			s.takePlaces()
		}
		d.Step, d.Done, s.PhaseAge = d.Step+1, 0, 0
	}
}

// decide makes a seat's choice, which is any of a set.
func (s *State) decide(seat sim.Seat, kind TurnKind, set uint16) {
	d, row := &s.Draft, AnyOf(set, &s.RNG)
	d.Done |= 1 << seat
	switch kind {
	case Pick:
		d.add(seat, HeroID(row))
	case Ban:
		d.Bans[s.Team(seat)] |= 1 << row
	case Vote:
		d.Votes[seat] = MapID(row)
	}
}
