package plan

import (
	"reflect"
	"slices"
	"unsafe"
)

// asset is what a place that is left out holds in this process, such as an image.
type asset struct {
	place *node
	value reflect.Value
}

func newAsset(n *node, at unsafe.Pointer) asset {
	a := asset{n, reflect.New(n.typ).Elem()}
	a.value.Set(n.value(at))
	return a
}

// identity tells assets apart by what they point at. The zero value is that of nil.
type identity struct {
	class int
	hash  uint64
}

// identify gives a place with no pointers, such as a timer's, one identity whatever it holds.
// A slice's length is no part of its identity, since it is sent beside the number.
func identify(n *node, at unsafe.Pointer) (id identity) {
	if !n.tracked() {
		return identity{-1, uint64(uintptr(unsafe.Pointer(n)))}
	}
	mix := func(word uintptr) {
		id.hash = (id.hash ^ uint64(word)) * golden
		id.hash ^= id.hash >> 32
	}
	for _, offset := range n.words {
		mix(uintptr(*wordAt(at, offset)))
	}
	if id.hash == 0 {
		return identity{}
	}
	for _, offset := range n.lengths {
		mix(*(*uintptr)(unsafe.Add(at, offset)))
	}
	return identity{n.class, id.hash}
}

func (x asset) identify() identity { return identify(x.place, x.value.Addr().UnsafePointer()) }

// The numbers of places that hold no asset of the list.
const (
	assetZero     = iota
	assetEmptyMap // a cache, which starts afresh
	firstAsset
)

// Assets numbers what one process keeps in the places that are left out. Two processes that
// add the same values in the same order give the same numbers to their own assets.
//
// Invariant: the list only grows, and keeps each asset alive, so no other takes its address.
type Assets struct {
	worker  *Worker
	list    List
	numbers map[identity]int
	// standIns has the number of the first image, sound or the like that each place held.
	standIns map[*node]int

	// unnumbered holds what had no number in the last value that was looked at, and in the one before.
	unnumbered, earlier map[identity]bool
	// made counts, for each place, the values in a row that a step has made anew.
	made map[*node]int
}

// List is assets by number.
type List []asset

// NewAssets numbers all that is left out of the shared data, and of a first value.
func NewAssets(w *Worker, first unsafe.Pointer) (_ *Assets, err error) {
	defer catch(&err)
	a := &Assets{
		worker: w, numbers: map[identity]int{}, standIns: map[*node]int{},
		unnumbered: map[identity]bool{}, earlier: map[identity]bool{}, made: map[*node]int{},
	}
	a.Add(w.firstAssets(first))
	return a, nil
}

// FirstAssets returns the assets that [NewAssets] begins with.
func (w *Worker) FirstAssets(first unsafe.Pointer) (_ List, err error) {
	defer catch(&err)
	return w.firstAssets(first), nil
}

func (w *Worker) firstAssets(first unsafe.Pointer) List {
	var shared List
	if c := w.scanner.catalogue; c != nil {
		shared = c.assets
	}
	return slices.Clip(slices.Concat(shared, w.places(first)))
}

// places returns all that is left out of a value, in the order in which it is packed.
func (w *Worker) places(root unsafe.Pointer) (all List) {
	w.pack(nil, root, false, func(n *node, at unsafe.Pointer) int {
		all = append(all, newAsset(n, at))
		return 0
	})
	return all
}

// Add gives some assets the next numbers.
func (a *Assets) Add(assets List) {
	for _, x := range assets {
		id := x.identify()
		if id != (identity{}) && a.numbers[id] == 0 {
			a.numbers[id] = firstAsset + len(a.list)
		}
		if x.place.asset && a.standIns[x.place] == 0 {
			a.standIns[x.place] = a.numbers[id]
		}
		a.list = append(a.list, x)
	}
}

// cacheAfter is how many values in a row a step must make for a place before it counts as a
// cache's, and is no longer watched. Otherwise a cache that is made on every tick would
// have every step repeated. An image's place is always watched.
const cacheAfter = 64

func (a *Assets) wanted(n *node, id identity) bool {
	return id != (identity{}) && n.tracked() && a.numbers[id] == 0 && (n.asset || a.made[n] < cacheAfter)
}

// FirstNew returns the path of an asset that has no number, and was not in the last value
// that it was given, if there is one.
func (a *Assets) FirstNew(root unsafe.Pointer) (path string, err error) {
	s := &a.worker.scanner
	defer catch(&err)
	defer func() { s.onAsset = nil }()
	a.unnumbered, a.earlier = a.earlier, a.unnumbered
	clear(a.unnumbered)
	s.onAsset = func(n *node, at unsafe.Pointer, view int32, offset uintptr) {
		if id := identify(n, at); a.wanted(n, id) {
			a.unnumbered[id] = true
			if path == "" && !a.earlier[id] {
				path = s.path(view, offset, true)
			}
		}
	}
	s.scan(root, false, nil)
	return path, nil
}

// MaxNewAssets is the most that one step can bring in.
const MaxNewAssets = 4096

// BroughtIn returns the assets that a step has brought into a value, and their places in it. The
// twin is from a repeat of that step. What it holds otherwise was made by the step, and is worth
// a number only as a stand-in.
func (a *Assets) BroughtIn(before, after, twin unsafe.Pointer) (assets List, places []int, err error) {
	defer catch(&err)
	seen, standingIn := map[identity]bool{}, map[*node]bool{}
	for _, x := range a.worker.places(before) {
		seen[x.identify()] = true
	}
	again := a.worker.places(twin)
	for i, x := range a.worker.places(after) {
		id := x.identify()
		if seen[id] || !a.wanted(x.place, id) || len(places) == MaxNewAssets {
			continue
		}
		seen[id] = true
		if i < len(again) && again[i].identify() == id {
			a.made[x.place] = 0
		} else {
			a.made[x.place]++
			if !x.place.asset || a.standIns[x.place] != 0 || standingIn[x.place] {
				continue
			}
		}
		assets, places, standingIn[x.place] = append(assets, x), append(places, i), true
	}
	return assets, places, nil
}

// FindAssets appends what a value holds in some places, which another process's BroughtIn returned.
func (w *Worker) FindAssets(list List, root unsafe.Pointer, places []int) (_ List, err error) {
	defer catch(&err)
	all := w.places(root)
	for _, i := range places {
		var x asset // a step that went otherwise here gives nothing
		if i < len(all) {
			x = all[i]
		}
		list = append(list, x)
	}
	return list, nil
}

// Append adds the exact form of a value to dst: all that another process needs to go on from it.
func (a *Assets) Append(dst []byte, root unsafe.Pointer) (_ []byte, err error) {
	defer catch(&err)
	return a.worker.pack(dst, root, true, a.number), nil
}

func (a *Assets) number(n *node, at unsafe.Pointer) int {
	switch id := identify(n, at); {
	case id == identity{}:
		return assetZero
	case a.numbers[id] != 0:
		return a.numbers[id]
	case n.typ.Kind() == reflect.Map:
		return assetEmptyMap
	case !n.asset || a.standIns[n] != 0:
		return a.standIns[n]
	}
	// The wrong image is better than none, which would panic when it is drawn.
	if i := slices.IndexFunc(a.list, func(x asset) bool { return x.place.class == n.class && !x.value.IsZero() }); i >= 0 {
		return firstAsset + i
	}
	return assetZero
}

// UnpackExact sets a value from what [Assets.Append] wrote, given this process's assets by the
// sender's numbers.
func (w *Worker) UnpackExact(root unsafe.Pointer, data []byte, list List) (err error) {
	defer catch(&err)
	w.unpack(root, data, func(n *node, at unsafe.Pointer, number, length int) {
		place := n.value(at)
		switch i := number - firstAsset; {
		case number == assetEmptyMap && n.typ.Kind() == reflect.Map:
			place.Set(reflect.MakeMap(n.typ))
		case i >= 0 && i < len(list) && list[i].place != nil && list[i].place.class == n.class:
			place.Set(n.value(list[i].value.Addr().UnsafePointer()))
		default:
			place.SetZero()
		}
		if n.typ.Kind() == reflect.Slice {
			place.SetLen(min(length, place.Cap()))
		}
	})
	return nil
}
