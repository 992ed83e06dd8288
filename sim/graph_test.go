package sim_test

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// jungle has every kind of reference, and play ties them in knots.
type jungle struct {
	Leader  *vec // may lead into any of the rest, so it comes before them
	Home    vec
	beasts  []*beast
	Herd    []vec
	Part    []vec // of Herd, or of a beast's trail
	Pair    *[2]vec
	ByName  map[string]*beast
	Alias   map[string]*beast
	Grudges map[*beast]int
	Spots   map[vec][]int8
	Things  []any
	Tagged  map[any]uint
	Count   *int
	Tiles   [2][]*beast
	made    int
}

type vec struct {
	X int
	Y float32
}

type beast struct {
	ID     int
	Tame   bool
	Pos    vec
	Trail  [3]vec
	Prey   *beast
	World  *jungle
	Name   string
	Mood   mood
	Nought *struct{}
}

type mood interface{ wobble(by int) }

type (
	calm     int16
	hunting  struct{ Target *beast }
	dreaming struct {
		Of    any
		Where *vec
	}
	rabid struct{ Bites []int }
)

func (calm) wobble(int)          {}
func (m hunting) wobble(by int)  { m.Target.Pos.X += by }
func (m dreaming) wobble(by int) { m.Where.X += by }
func (m *rabid) wobble(by int)   { m.Bites = append(m.Bites, by) }

func pick[T any](r *rng.Source, from []T) *T { return &from[r.IntN(len(from))] }

// play makes one random change. Most write through a reference, so a copy in which that
// leads elsewhere soon shows other values. Unless tangled, no reference shows a part of another's.
func (j *jungle) play(r *rng.Source, tangled bool) {
	if len(j.beasts) == 0 || r.Chance(1, 12) {
		j.made++
		j.beasts = append(j.beasts, &beast{ID: j.made, World: j, Name: fmt.Sprint("b", j.made)})
	}
	if j.ByName == nil {
		j.ByName, j.Grudges, j.Spots, j.Tagged = map[string]*beast{}, map[*beast]int{}, map[vec][]int8{}, map[any]uint{}
		j.Herd, j.Leader, j.Count = make([]vec, 2, 5), new(vec), new(int)
	}
	a, b, n := *pick(r, j.beasts), *pick(r, j.beasts), r.IntN(100)
	moves := []func(){
		func() { a.Prey, a.Tame, a.Nought = b, !a.Tame, &struct{}{} },
		func() { a.World.Home.X++ },
		func() { j.beasts = slices.DeleteFunc(j.beasts, func(other *beast) bool { return other == a }) },
		func() { j.ByName[b.Name] = a },
		func() { delete(j.ByName, a.Name) },
		func() { j.Alias = j.ByName },
		func() { j.Grudges[a] += n },
		func() { key := vec{X: n % 4}; j.Spots[key] = append(j.Spots[key], int8(n)) },
		func() { j.Leader.X += n; j.Leader.Y = float32(n) / 7; *j.Count += n },
		func() { j.Herd = append(j.Herd, vec{X: n}) },
		func() { pick(r, j.Herd).X += n },
		func() {
			a.Mood = *pick(r, []mood{nil, calm(n), hunting{b}, dreaming{b.Mood, j.Leader}, new(rabid), b.Mood})
		},
		func() { cmp.Or[mood](a.Mood, calm(0)).wobble(n) },
		func() {
			j.Things = append(j.Things, *pick(r, []any{n, a.Name, a, a.Pos, a.Mood, []int{n}, (*beast)(nil), nil}))
		},
		func() { j.Tagged[*pick(r, []any{n % 3, a.Name, a, hunting{b}})]++ },
		func() { j.Tiles[n%2] = append(j.Tiles[n%2], a) },
	}
	if tangled {
		moves = append(moves,
			func() { j.Leader = *pick(r, []*vec{&j.Home, &a.Pos, pick(r, a.Trail[:]), pick(r, j.Herd)}) },
			func() { j.Count = *pick(r, []*int{&j.Home.X, &a.Pos.X, &pick(r, j.Herd).X}) },
			func() { from := r.IntN(len(j.Herd)); j.Part = j.Herd[from : from+r.IntN(len(j.Herd)-from+1)] },
			func() { j.Part = a.Trail[n%3:] },
			func() { j.Part = append(j.Part, vec{X: -n}) },
			func() { j.Herd = j.Herd[:2+r.IntN(cap(j.Herd)-1)] },
			func() { j.Pair = (*[2]vec)(j.Herd[r.IntN(len(j.Herd)-1):]) },
			func() { cmp.Or(j.Pair, new([2]vec))[1].X += n },
			func() { j.Tiles[0] = j.Tiles[1][len(j.Tiles[1])/2:] },
		)
	}
	(*pick(r, moves))()
}

func grow(seed uint64, tangled bool, moves int) *jungle {
	j := new(jungle)
	playOn(j, seed, tangled, moves)
	return j
}

func playOn(j *jungle, seed uint64, tangled bool, moves int) {
	r := rng.New(seed)
	for range moves {
		j.play(&r, tangled)
	}
}

// look hashes all that can be read from a value, some references deep, with no help from the engine.
func look(j *jungle) uint64 {
	var see func(w io.Writer, v reflect.Value, depth int)
	see = func(w io.Writer, v reflect.Value, depth int) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			io.WriteString(w, fmt.Sprint(v.IsNil()))
			if !v.IsNil() && depth > 0 && v.Type() != reflect.TypeFor[*jungle]() {
				io.WriteString(w, v.Elem().Type().String())
				see(w, v.Elem(), depth-1)
			}
		case reflect.Struct:
			for _, f := range v.Fields() {
				see(w, f, depth)
			}
		case reflect.Slice, reflect.Array:
			fmt.Fprint(w, v.Len(), v.IsZero())
			for _, e := range v.Seq2() {
				see(w, e, depth)
			}
		case reflect.Map:
			entries := map[string]bool{}
			for key, value := range v.Seq2() {
				var entry bytes.Buffer
				see(&entry, key, depth)
				see(&entry, value, depth)
				entries[entry.String()] = true
			}
			fmt.Fprint(w, slices.Sorted(maps.Keys(entries)))
		default:
			fmt.Fprint(w, v, " ")
		}
	}
	h := fnv.New64()
	see(h, reflect.ValueOf(j).Elem(), 3)
	return h.Sum64()
}

// naiveCopy is the deep copy that anyone would write. It keeps what pointers and maps share,
// but knows nothing of parts.
func naiveCopy(dst, src reflect.Value, copies map[unsafe.Pointer]reflect.Value) {
	open := func(v reflect.Value) reflect.Value { return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() }
	duplicate := func(v reflect.Value) reflect.Value {
		from, to := reflect.New(v.Type()).Elem(), reflect.New(v.Type()).Elem()
		from.Set(v)
		naiveCopy(to, from, copies)
		return to
	}
	dst, src = open(dst), open(src)
	dst.Set(src)
	switch kind := src.Kind(); {
	case src.IsZero():
	case (kind == reflect.Pointer || kind == reflect.Map) && copies[src.UnsafePointer()].IsValid():
		dst.Set(copies[src.UnsafePointer()])
	case kind == reflect.Pointer:
		copies[src.UnsafePointer()] = reflect.New(src.Type().Elem())
		dst.Set(copies[src.UnsafePointer()])
		naiveCopy(dst.Elem(), src.Elem(), copies)
	case kind == reflect.Map:
		copies[src.UnsafePointer()] = reflect.MakeMap(src.Type())
		dst.Set(copies[src.UnsafePointer()])
		for key, value := range src.Seq2() {
			dst.SetMapIndex(duplicate(key), duplicate(value))
		}
	case kind == reflect.Interface:
		dst.Set(duplicate(src.Elem()))
	case kind == reflect.Struct:
		for i := range src.NumField() {
			naiveCopy(dst.Field(i), src.Field(i), copies)
		}
	case kind == reflect.Slice:
		dst.Set(reflect.MakeSlice(src.Type(), src.Len(), src.Len()))
		fallthrough
	case kind == reflect.Array:
		for i := range src.Len() {
			naiveCopy(dst.Index(i), src.Index(i), copies)
		}
	}
}

func exporterOf[S any](t testing.TB, game sim.Game[S, uint8, uint8], first *S) (*sim.Layout[S], *sim.Exporter[S, uint8, uint8]) {
	t.Helper()
	layout, err := game.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	x, err := sim.NewExporter(game, sim.Setup{Seats: 1}, first)
	if err != nil {
		t.Fatal(err)
	}
	return layout, x
}

type jungleRules struct{}

func (jungleRules) Init(*jungle, sim.Setup)               {}
func (jungleRules) Step(*jungle, *sim.Tick[uint8, uint8]) {}

var jungleGame = sim.Game[jungle, uint8, uint8]{Rules: jungleRules{}, AllowFloats: true}

func TestACopyEqualsANaiveOne(t *testing.T) {
	layout, reused := floatLayout[jungle](t), new(jungle)
	for seed := range uint64(100) {
		src, naive := grow(seed, false, 120), new(jungle)
		naiveCopy(reflect.ValueOf(naive).Elem(), reflect.ValueOf(src).Elem(), map[unsafe.Pointer]reflect.Value{unsafe.Pointer(src): reflect.ValueOf(naive)})
		layout.Copy(reused, src)
		if !bytes.Equal(layout.Append(nil, reused), layout.Append(nil, naive)) || look(reused) != look(naive) {
			t.Fatalf("seed %d: %v", seed, layout.Schema().Diff(layout.Append(nil, reused), layout.Append(nil, naive)))
		}
	}
}

// A twin that was built by the same moves is a perfect copy, with every part and capacity.
func TestACopyAndAnImportPlayOnAsATwinDoes(t *testing.T) {
	layout, export := exporterOf(t, jungleGame, new(jungle))
	reused, hashes := new(jungle), map[uint64]bool{}
	for seed := range uint64(150) {
		src, twin, imported := grow(seed, true, 150), grow(seed, true, 150), new(jungle)
		layout.Copy(reused, src)
		if err := export.Import(imported, export.Export(src)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		before := look(src)
		hashes[layout.Hash(src)] = true
		if seed%16 == 0 {
			runtime.GC()
		}
		playOn(twin, ^seed, true, 60)
		want := layout.Append(nil, twin)
		for name, j := range map[string]*jungle{"copy": reused, "clone": layout.Clone(src), "import": imported} {
			playOn(j, ^seed, true, 60)
			if got := layout.Append(nil, j); !bytes.Equal(got, want) || look(j) != look(twin) {
				t.Fatalf("seed %d: the %s went otherwise: %v", seed, name, layout.Schema().Diff(got, want))
			}
		}
		if look(src) != before {
			t.Fatalf("seed %d: playing on a copy changed the original", seed)
		}
	}
	if len(hashes) != 150 {
		t.Errorf("150 states have %d hashes", len(hashes))
	}
}

// The checksums of a match are compared between processors.
func TestAGraphsPackedFormIsPinned(t *testing.T) {
	type link struct {
		N    int
		Next *link
	}
	type state struct {
		Third *int8
		Row   []int8
		Loop  *link
		Names map[string]bool
		Any   any
	}
	s := state{Row: make([]int8, 3, 9), Loop: &link{N: -2}, Names: map[string]bool{"b": true, "a": false}, Any: uint16(7)}
	s.Third, s.Loop.Next, s.Row[2] = &s.Row[2], s.Loop, 5
	const want = "\x03\x00\x03\x02" + "\x06\x03\x00" + "\x02" + "\x02\x02" + "\x01\x06uint16\x07\x00" + // the root
		"\x00\x00\x05" + "\xfe\xff\xff\xff\xff\xff\xff\xff\x07\x00" + "\x01a\x00\x01b\x01" // and its three blocks
	if got := layoutOf[state](t).Append(nil, &s); string(got) != want {
		t.Errorf("packed to %q, want %q", got, want)
	}
	if got := floatLayout[jungle](t).Hash(grow(1, false, 400)); got != 0x8ab1c7095aaa9782 {
		t.Errorf("a jungle hashes to %#x", got)
	}
}

// large skips a test that is slow on an emulated processor, and has nothing to show there.
func large(t *testing.T) {
	if testing.Short() {
		t.Skip("it is large")
	}
}

func TestAListOfAMillionNodesNeedsNoStack(t *testing.T) {
	large(t)
	type cell struct {
		N    int32
		Next *cell
	}
	cells := make([]cell, 1_000_000)
	for i := range len(cells) - 1 {
		cells[i] = cell{int32(i), &cells[i+1]}
	}
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	layout, back := layoutOf[cell](t), new(cell)
	if err := layout.Unpack(back, layout.Append(nil, layout.Clone(&cells[0]))); err != nil {
		t.Fatal(err)
	}
	count := 1
	for ; back.Next != nil && int(back.N) == count-1; back = back.Next {
		count++
	}
	if count != len(cells) {
		t.Errorf("%d nodes came back", count)
	}
}

func TestRowsOfOneGridAreScannedOnce(t *testing.T) {
	type grid struct{ Rows [][]*int8 }
	const side = 600 // scanning each row to its capacity would pass the limit on work
	flat, g := make([]*int8, side*side), new(grid)
	for y := range side {
		g.Rows = append(g.Rows, flat[y*side:(y+1)*side])
	}
	flat[side] = new(int8(3))
	rows := layoutOf[grid](t).Clone(g).Rows
	if got := rows[0][:side+1][side]; got != rows[1][0] || got == flat[side] || *got != 3 {
		t.Errorf("the first row runs on into %v, and the second begins with %v", got, rows[1][0])
	}
}

func TestACopyOfAStateThatHasStoppedGrowingAllocatesNothing(t *testing.T) {
	layout, src := floatLayout[jungle](t), grow(3, true, 600)
	a, b := new(jungle), new(jungle)
	work := func() {
		layout.Copy(a, src)
		layout.Copy(b, a)
		layout.Hash(b)
	}
	work()
	if allocs := testing.AllocsPerRun(20, work); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestMemoryThatIsSeenAsTwoTypesHasOneHash(t *testing.T) {
	type point hero
	type views struct {
		Hero  *hero
		Point *point
		HP    *int
	}
	h := new(hero)
	s := map[int]views{0: {HP: &h.HP}, 1: {Hero: h}, 2: {Point: (*point)(h)}}
	layout, hashes := layoutOf[map[int]views](t), map[uint64]bool{}
	for range 100 {
		hashes[layout.Hash(&s)] = true
	}
	if twin := *layout.Clone(&s); len(hashes) > 1 || (*hero)(twin[2].Point) != twin[1].Hero || twin[0].HP != &twin[1].Hero.HP {
		t.Errorf("it has %d hashes, and its copy is %v", len(hashes), twin)
	}
}
