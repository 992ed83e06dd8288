package sim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/retick/retick/sim/internal/plan"
)

// source is how the states that an exporter imports were packed.
type source[S any, I comparable] struct {
	states *Layout[S]
	inputs *Layout[I]
	first  plan.List // the assets that need no origin

	// The last import's origins and the assets that they gave are kept, since a sender's only grow.
	origins []byte
	count   int
	assets  plan.List
}

// ImportFrom makes Import read the states of an earlier build, given what [Layout.As] returned
// for it, and the state that [NewExporter] was given.
func (x *Exporter[S, I, E]) ImportFrom(states *Layout[S], inputs *Layout[I], first *S) (err error) {
	x.from = source[S, I]{states: states, inputs: inputs}
	if states.varies() {
		x.from.first, err = states.worker.FirstAssets(unsafe.Pointer(first))
	}
	return err
}

var errMalformed = errors.New("the steps that go with it are cut short, or past a limit")

// Import sets s from what Export gave, and checks it with Game.Validate. The bytes may be
// hostile. After an error s is of no use.
func (x *Exporter[S, I, E]) Import(s *S, data []byte) error {
	if !x.from.states.varies() {
		return x.validated(s, x.from.states.Unpack(s, data))
	}
	r := numberReader{rest: data}
	count, origins := r.number(maxOrigins), r.rest
	known := &x.from
	if known.origins == nil || count < known.count || !bytes.HasPrefix(origins, known.origins) {
		known.origins, known.count, known.assets = nil, 0, known.first
	}
	for r.rest = origins[len(known.origins):]; known.count < count && !r.bad; {
		assets, err := x.repeat(&r, known.assets)
		if err != nil {
			return err
		}
		known.origins = append(known.origins, origins[len(known.origins):len(origins)-len(r.rest)]...)
		known.count, known.assets = known.count+1, assets
	}
	if r.bad {
		return errMalformed
	}
	return x.validated(s, x.from.states.worker.UnpackExact(unsafe.Pointer(s), r.rest, known.assets))
}

func (x *Exporter[S, I, E]) validated(s *S, err error) error {
	if err == nil && x.game.Validate != nil {
		return x.game.Validate(s, x.setup)
	}
	return err
}

// repeat reads an origin, runs its step, and appends the assets that this gives.
func (x *Exporter[S, I, E]) repeat(r *numberReader, assets plan.List) (plan.List, error) {
	places := make([]int, r.number(plan.MaxNewAssets))
	for i := range places {
		places[i] = r.number(1 << 30)
	}
	origin := numberReader{rest: r.bytes(r.number(maxOriginBytes))}
	tick, err := x.readTick(&origin)
	if r.bad || err != nil {
		return nil, errMalformed
	}
	var before, after S
	for _, s := range []*S{&before, &after} {
		x.game.Rules.Init(s, x.setup) // for the fields that an earlier build lacked
		if err := x.validated(s, x.from.states.worker.UnpackExact(unsafe.Pointer(s), origin.rest, assets)); err != nil {
			return nil, err
		}
	}
	x.step(&after, tick)
	assets, err = x.from.states.worker.FindAssets(assets, unsafe.Pointer(&after), places)
	if err == nil {
		x.Note(&before, &after, tick) // this process may have to pass the state on
	}
	return assets, err
}

func (x *Exporter[S, I, E]) readTick(r *numberReader) (*Tick[I, E], error) {
	t := &Tick[I, E]{Frame: Frame(r.number(1 << 30)), Inputs: make([]I, x.setup.Seats)}
	t.Absent = SeatSet(r.number(int(x.setup.AllSeats())))
	for range r.number(x.setup.Seats) {
		c, rest, ok := CutCommand(r.rest)
		if !ok || int(c.Seat) >= x.setup.Seats {
			return nil, errMalformed
		}
		t.Commands, r.rest = append(t.Commands, c), rest
	}
	for seat := range t.Inputs {
		if err := x.from.inputs.Unpack(&t.Inputs[seat], r.bytes(x.from.inputs.Size())); err != nil || r.bad {
			return nil, errMalformed
		}
	}
	return t, nil
}

// numberReader reads what appendNumbers wrote. Once it is bad, it gives zeros.
type numberReader struct {
	rest []byte
	bad  bool
}

func (r *numberReader) number(most int) int {
	n, size := binary.Uvarint(r.rest)
	r.bad = r.bad || size <= 0 || n > uint64(most)
	if r.bad {
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *numberReader) bytes(n int) (b []byte) {
	r.bad = r.bad || n > len(r.rest)
	if !r.bad {
		b, r.rest = r.rest[:n], r.rest[n:]
	}
	return b
}
