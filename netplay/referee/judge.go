package referee

import (
	"cmp"
	"errors"
	"time"

	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/sim"
)

const (
	// maxAbsence is how long a player, or a whole team, may be absent in all.
	maxAbsence = 30 * time.Second
	// maxLength is how long a ranked match may last.
	maxLength = 30 * time.Minute
)

// Verdict is the outcome of a ranked match.
type Verdict struct {
	// Decided is set from the Frame at which the rest is known, and then nothing changes.
	Decided bool
	Frame   sim.Frame
	// Winners is empty in a draw. Forfeited holds the seats that lose whatever their team does.
	Winners, Forfeited sim.SeatSet
}

// Judge re-simulates a referee's log as it grows. It is not safe for concurrent use.
//
// Nothing but the log decides a match, at the first of these frames:
//
//   - The game is over. A player who has quit, or has been absent for 30 s in all, forfeits.
//   - All teams but one are out. A team is out once it has been wholly absent for 30 s in all, or has
//     wholly quit while another is present. So to leave an opponent who has gone costs nothing.
//   - Half an hour has passed. The side that is ahead wins.
//
// A log that stops before any of those leaves the match unrated.
type Judge struct {
	game     replica
	machines []sim.SeatSet
	streams  []rulings.Stream
	frame    sim.Frame
	tally    tally
	verdict  Verdict
	err      error
}

// replica is a straight run of a game. It names no game type.
type replica interface {
	step(frame sim.Frame, runs []rulings.Run)
	result() (winners sim.SeatSet, over bool)
}

// NewJudge returns the judge of a match with the seats of each machine, and of each team. The game
// must have a Result. A panic in its code is returned as a [*sim.PanicError].
func NewJudge[S any, I, E comparable](game sim.Game[S, I, E], setup sim.Setup, machines, teams []sim.SeatSet) (_ *Judge, err error) {
	defer sim.CatchPanic(&err)
	layout, badState := game.StateLayout()
	reader, badInput := rulings.NewReader(game)
	switch err := cmp.Or(game.Check(setup), badState, badInput); {
	case err != nil:
		return nil, err
	case game.Result == nil:
		return nil, errors.New("Game.Result is nil: a ranked match needs it, to say who has won")
	case len(machines) == 0 || len(machines) > sim.MaxSeats || len(teams) < 2 || len(teams) > sim.MaxSeats:
		return nil, errors.New("a ranked match needs up to 8 machines, in 2 to 8 teams")
	}
	run := &straightRun[S, I, E]{game: game, layout: layout, reader: reader, machines: machines, state: new(S), all: setup.AllSeats()}
	run.tick.Inputs = make([]I, setup.Seats)
	game.Rules.Init(run.state, setup)
	return &Judge{game: run, machines: machines, streams: make([]rulings.Stream, len(machines)), tally: tally{teams: teams, rate: game.Rate()}}, nil
}

// Add plays the log's next segment. After an error, which is a damaged segment or a
// [*sim.PanicError], it plays no more.
func (j *Judge) Add(segment []byte) error {
	if j.err == nil && !j.verdict.Decided {
		j.err = j.play(segment)
	}
	return j.err
}

func (j *Judge) play(segment []byte) (err error) {
	defer sim.CatchPanic(&err)
	if err := rulings.Extend(j.streams, segment); err != nil {
		return err
	}
	runs := make([]rulings.Run, len(j.streams))
	for j.frame < j.streams[0].End() && !j.verdict.Decided {
		var present, quit sim.SeatSet
		for m := range runs {
			runs[m] = j.streams[m].At(j.streams[m].Search(j.frame)).From(j.frame)
			if runs[m].Kind.Present() {
				present |= j.machines[m]
			} else if runs[m].Kind == rulings.Quit {
				quit |= j.machines[m]
			}
		}
		j.game.step(j.frame, runs)
		j.frame++
		ahead, over := j.game.result()
		j.verdict = j.tally.decide(j.frame, present, quit, ahead, over)
	}
	for m := range j.streams {
		j.streams[m].Forget(j.frame)
	}
	return nil
}

// Verdict returns what the log so far decides.
func (j *Judge) Verdict() Verdict { return j.verdict }

// tally counts the absences of a match, in frames.
type tally struct {
	teams       []sim.SeatSet
	rate        int
	seats, team [sim.MaxSeats]int
	out         sim.SeatSet // the teams that can no longer win
}

// decide takes one more frame, with who is in it and what the game says of it.
func (t *tally) decide(frame sim.Frame, present, quit, ahead sim.SeatSet, over bool) Verdict {
	most := int(maxAbsence/time.Second) * t.rate
	var all, forfeited, last sim.SeatSet
	left := 0
	for i, team := range t.teams {
		all |= team
		if team&present == 0 && team&^quit != 0 {
			t.team[i]++
		}
		if t.team[i] >= most || team&^quit == 0 && present&^t.out != 0 {
			t.out |= team
		}
		if team&^t.out != 0 {
			last, left = team, left+1
		}
	}
	for seat := range (all &^ present).All() {
		t.seats[seat]++
	}
	for seat := range all.All() {
		if t.seats[seat] >= most || quit.Has(seat) {
			forfeited |= 1 << seat
		}
	}
	switch {
	case over || int(frame) >= int(maxLength/time.Second)*t.rate:
		forfeited |= t.out
		return Verdict{true, frame, ahead &^ forfeited, forfeited}
	case left == 1 && last&^quit == 0:
		return Verdict{true, frame, last, t.out} // it left only when the others had gone for good
	case left <= 1:
		return Verdict{true, frame, last &^ forfeited, forfeited | t.out}
	}
	return Verdict{}
}

type straightRun[S any, I, E comparable] struct {
	game     sim.Game[S, I, E]
	layout   *sim.Layout[S]
	reader   *rulings.Reader[I]
	machines []sim.SeatSet
	all      sim.SeatSet
	state    *S
	tick     sim.Tick[I, E]
}

func (r *straightRun[S, I, E]) step(frame sim.Frame, runs []rulings.Run) {
	t := &r.tick
	t.Frame, t.Absent, t.Commands, t.Effects = frame, r.all, t.Commands[:0], t.Effects[:0]
	for seat := range r.all.All() {
		for m, seats := range r.machines {
			if !seats.Has(seat) {
				continue
			}
			t.Inputs[seat] = r.reader.Input(&runs[m], seats, seat)
			if runs[m].Kind.Present() {
				t.Absent &^= 1 << seat
			}
			if command := r.reader.Command(&runs[m], seat); command.Name != "" {
				t.Commands = append(t.Commands, command)
			}
		}
	}
	r.state = r.layout.Next(r.state)
	r.game.Rules.Step(r.state, t)
}

func (r *straightRun[S, I, E]) result() (sim.SeatSet, bool) { return r.game.Result(r.state) }
