package referee

import (
	"cmp"
	"errors"

	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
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
//   - The game is over.
//   - All teams but one are out: all their players have forfeited.
//   - Half an hour has passed. The side that is ahead wins.
//
// A player forfeits by being absent for 30 s in all, or by quitting. But to quit while no opponent is
// present costs nothing, unless one comes back. Catching up after a restart is not absence, for up to
// 60% of the match so far. It is, though, if the player's side moved up meanwhile and the match ends before
// the player has been back for 30 s.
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
	record(*replay.Recorder) error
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
	run := &straightRun[S, I, E]{game: game, layout: layout, setup: setup, reader: reader, machines: machines, state: new(S), all: setup.AllSeats()}
	run.tick.Inputs = make([]I, setup.Seats)
	game.Rules.Init(run.state, setup)
	return &Judge{game: run, machines: machines, streams: make([]rulings.Stream, len(machines)), tally: tally{teams: teams, rate: game.Rate()}}, nil
}

// Record has the match written as a replay, up to its verdict. Call it before Add.
func (j *Judge) Record(r *replay.Recorder) error { return j.game.record(r) }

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
	if _, err := rulings.Extend(j.streams, segment); err != nil {
		return err
	}
	runs := make([]rulings.Run, len(j.streams))
	for j.frame < j.streams[0].End() && !j.verdict.Decided {
		var present, quit, catchingUp sim.SeatSet
		for m := range runs {
			runs[m] = j.streams[m].At(j.streams[m].Search(j.frame)).From(j.frame)
			switch runs[m].Kind {
			case rulings.Given, rulings.Replaced:
				present |= j.machines[m]
			case rulings.Quit:
				quit |= j.machines[m]
			case rulings.CatchingUp:
				catchingUp |= j.machines[m]
			}
		}
		j.game.step(j.frame, runs)
		j.frame++
		ahead, over := j.game.result()
		j.verdict = j.tally.decide(j.frame, present, quit, catchingUp, ahead, over)
	}
	for m := range j.streams {
		j.streams[m].Forget(j.frame)
	}
	return nil
}

// Verdict returns what the log so far decides.
func (j *Judge) Verdict() Verdict { return j.verdict }

type straightRun[S any, I, E comparable] struct {
	game     sim.Game[S, I, E]
	setup    sim.Setup
	layout   *sim.Layout[S]
	reader   *rulings.Reader[I]
	machines []sim.SeatSet
	all      sim.SeatSet
	state    *S
	tick     sim.Tick[I, E]

	recorder *replay.Recorder // or nil
	packed   []byte
}

func (r *straightRun[S, I, E]) record(recorder *replay.Recorder) error {
	header, err := replay.HeaderOf(r.game, r.setup)
	if err == nil {
		r.recorder = recorder
		recorder.Begin(header)
	}
	return err
}

// recordTick comes before the step, which may change the tick.
func (r *straightRun[S, I, E]) recordTick() {
	t := &r.tick
	if t.Frame > 0 && int(t.Frame)%r.game.Rate() == 0 {
		r.recorder.Checksum(t.Frame, r.layout.Hash(r.state))
	}
	r.packed = r.packed[:0]
	for _, input := range t.Inputs {
		r.packed = r.reader.Append(r.packed, input)
	}
	r.recorder.Step(r.packed, t.Absent, t.Commands...)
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
	if r.recorder != nil {
		r.recordTick()
	}
	r.state = r.layout.Next(r.state)
	r.game.Rules.Step(r.state, t)
}

func (r *straightRun[S, I, E]) result() (sim.SeatSet, bool) { return r.game.Result(r.state) }
