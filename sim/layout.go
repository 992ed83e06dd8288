package sim

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/sim/internal/plan"
)

// Codec saves and loads a state by hand, in place of the engine. Few games need one: it suits
// a state that lives outside Go's memory, as in a C library. It runs for every snapshot, and a
// desync then has no field names.
type Codec[S any] struct {
	// Append adds the bytes of s to dst. Equal states must give equal bytes.
	Append func(dst []byte, s *S) []byte
	// Load overwrites all of s, which may be zero or hold an older state. It
	// must not keep data, and must refuse bytes that Append cannot write.
	Load func(s *S, data []byte) error
}

// Layout packs, hashes and copies values of one type. The packed form is the same on every
// processor, and docs/state.md describes it. A Layout is not safe for concurrent use.
//
// A method that meets something which cannot work, such as a closure, panics with a
// [*StateError].
type Layout[T any] struct {
	// A codec's layout has no plan. Any other has a worker, and plain too if that will do.
	codec   *Codec[T]
	plan    *plan.Plan
	plain   *plan.Plain
	worker  *plan.Worker
	shared  []any
	flat    bool // a T's bytes are all of it
	scratch []byte
	turns   [2]*T // for Next
}

// StateError names a part of a state that cannot be copied or sent, and says what to do.
type StateError struct{ error }

// StateLayout compiles the layout of the game's state. It refuses each field that can never
// work, with the field's path and the fix.
func (g Game[S, I, E]) StateLayout() (*Layout[S], error) {
	if g.Codec != nil {
		if g.Codec.Append == nil || g.Codec.Load == nil {
			return nil, errors.New("Game.Codec needs both Append and Load")
		}
		return &Layout[S]{codec: g.Codec}, nil
	}
	o := plan.Options{Name: "State", Limit: MaxStateSize, Floats: g.AllowFloats, Omit: g.Omit, Types: g.Types}
	for i, t := range g.Types {
		if t == nil {
			return nil, fmt.Errorf("Game.Types[%d] is nil: use reflect.TypeFor", i)
		}
	}
	for i, value := range g.Shared {
		if v := reflect.ValueOf(value); value == nil || v.IsZero() {
			return nil, fmt.Errorf("Game.Shared[%d] is nil: for data that is loaded later, list the address of its variable", i)
		}
		o.Shared = append(o.Shared, reflect.TypeOf(value))
	}
	return newLayout[S](o, g.Shared)
}

// InputLayout compiles the layout of one seat's input. An input is integers and bools, in
// structs and arrays: [Stick] and [Cursor] round a position to fit.
func (g Game[S, I, E]) InputLayout() (*Layout[I], error) {
	return NewFixedLayout[I]("Input", MaxInputSize)
}

// NewLayout compiles the layout of any type, for values that pack into at most limit bytes.
// Paths in errors begin with name. For a game's state, use [Game.StateLayout].
func NewLayout[T any](name string, limit int) (*Layout[T], error) {
	return newLayout[T](plan.Options{Name: name, Limit: limit, Floats: true}, nil)
}

// NewFixedLayout is NewLayout for a type that must be integers and bools, in structs and arrays.
func NewFixedLayout[T any](name string, limit int) (*Layout[T], error) {
	return newLayout[T](plan.Options{Name: name, Limit: limit, Fixed: true}, nil)
}

func newLayout[T any](o plan.Options, shared []any) (*Layout[T], error) {
	o.Type = reflect.TypeFor[T]()
	p, err := plan.Compile(o)
	if err != nil {
		return nil, err
	}
	return layoutOf[T](p, shared)
}

func layoutOf[T any](p *plan.Plan, shared []any) (*Layout[T], error) {
	worker, err := plan.NewWorker(p, shared)
	if err != nil {
		return nil, err
	}
	return &Layout[T]{plan: p, plain: p.Plain, worker: worker, shared: shared, flat: p.Flat}, nil
}

// As returns a layout that packs a T as an earlier build did, for its replays. Since then the
// type may have gained fields, reordered them and lengthened arrays. Unpacking leaves what is
// new as it was, or zero in a new object. Use the result for no copy.
func (l *Layout[T]) As(earlier Schema) (*Layout[T], error) {
	switch {
	case l.codec != nil && earlier.parsed == nil:
		return l, nil
	case l.codec != nil || earlier.parsed == nil:
		return nil, errors.New("one has a codec and the other has none")
	}
	p, err := l.plan.As(earlier.parsed)
	if err != nil {
		return nil, err
	}
	return layoutOf[T](p, l.shared)
}

// Schema returns the names, kinds and order of the fields. A codec's is the zero value.
func (l *Layout[T]) Schema() Schema {
	if l.codec != nil {
		return Schema{}
	}
	return Schema{l.plan.Schema}
}

// Size returns the length of a packed value, or 0 if that varies.
func (l *Layout[T]) Size() int { return l.Schema().Size() }

// varies reports whether the engine packs a T, and not always to one size.
func (l *Layout[T]) varies() bool { return l.codec == nil && !l.plan.Fixed() }

// String returns the text of the layout's [Schema].
func (l *Layout[T]) String() string { return l.Schema().String() }

// Fingerprint returns a hash of the names, kinds and order of the fields, or 0 for a codec.
func (l *Layout[T]) Fingerprint() uint64 {
	if l.codec != nil {
		return 0
	}
	return l.plan.Fingerprint
}

// memory returns the bytes that v occupies, which must hold no pointer.
func memory[T any](v *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))
}

func must(err error) {
	if err != nil {
		panic(&StateError{err})
	}
}

// Append adds the packed form of v to dst. Equal values give equal bytes.
func (l *Layout[T]) Append(dst []byte, v *T) []byte {
	if l.plain != nil {
		return l.plain.Append(dst, unsafe.Pointer(v))
	}
	dst, err := l.tryAppend(dst, v)
	must(err)
	return dst
}

func (l *Layout[T]) tryAppend(dst []byte, v *T) ([]byte, error) {
	if l.codec != nil {
		return l.codec.Append(dst, v), nil
	}
	return l.worker.Append(dst, unsafe.Pointer(v))
}

// AppendBits is Append, but leaves each NaN of a plain value as it is.
func (l *Layout[T]) AppendBits(dst []byte, v *T) []byte {
	if l.plain != nil {
		return l.plain.AppendBits(dst, unsafe.Pointer(v))
	}
	return l.Append(dst, v)
}

// Unpack sets v from its packed form, which may be hostile. After an error a plain v is as it
// was, and any other is of no use. Fields that are left out stay as they are in v itself, and
// are zero in what it refers to: an [Exporter] carries those too.
func (l *Layout[T]) Unpack(v *T, data []byte) error {
	if l.plain != nil && l.plain.Verbatim && len(data) == int(unsafe.Sizeof(*v)) {
		copy(memory(v), data)
		return nil
	}
	return l.unpack(v, data)
}

func (l *Layout[T]) unpack(v *T, data []byte) error {
	switch {
	case l.plain != nil:
		return l.plain.Unpack(unsafe.Pointer(v), data)
	case l.codec != nil:
		return l.codec.Load(v, data)
	}
	return l.worker.Unpack(unsafe.Pointer(v), data)
}

// Hash returns the xxhash64 of v's packed form.
func (l *Layout[T]) Hash(v *T) uint64 {
	if p := l.plain; p != nil && p.End > 0 {
		return xxhash.Sum64(memory(v)[p.Start:p.End])
	}
	l.scratch = l.Append(l.scratch[:0], v)
	return xxhash.Sum64(l.scratch)
}

// Copy makes dst equal to src. The two then have only strings, shared data and what is left
// out in common. It allocates little or nothing, because it takes back all that dst was given by
// the last Copy: keep no pointer into that, and do not move *dst. The layout holds on to every
// dst, so use Clone for a copy that is made once.
func (l *Layout[T]) Copy(dst, src *T) {
	if l.flat {
		copy(memory(dst), memory(src))
		return
	}
	l.copy(dst, src, true)
}

// MetAssets reports whether any value that it has copied had a place for something that is left out,
// such as an image. While none has, an [Exporter] need not be shown the steps that led to them.
func (l *Layout[T]) MetAssets() bool { return l.worker != nil && l.worker.MetAssets() }

// Next returns the state to step after s: s itself if that is plain or has a codec, and
// otherwise a copy of it, which is valid until the call after next.
//
// Each step of a match begins from a copy, in which all that the last step pointed to outside
// the state has become the state's own. Code that steps a state by itself must do likewise to
// arrive at the same checksums.
func (l *Layout[T]) Next(s *T) *T {
	if !l.varies() {
		return s
	}
	if l.turns[0] == nil {
		l.turns = [2]*T{new(T), new(T)}
	}
	l.turns[0], l.turns[1] = l.turns[1], l.turns[0]
	l.Copy(l.turns[0], s)
	return l.turns[0]
}

// Clone returns a copy of src in memory of its own.
func (l *Layout[T]) Clone(src *T) *T {
	dst := new(T)
	l.copy(dst, src, false)
	return dst
}

func (l *Layout[T]) copy(dst, src *T, reuse bool) {
	if l.codec == nil {
		must(l.worker.Copy(unsafe.Pointer(dst), unsafe.Pointer(src), reuse))
		return
	}
	l.scratch = l.codec.Append(l.scratch[:0], src)
	if err := l.codec.Load(dst, l.scratch); err != nil {
		panic(fmt.Errorf("sim: the codec's Load refuses what its Append wrote: %w", err))
	}
}
