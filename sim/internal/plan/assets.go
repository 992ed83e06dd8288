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

// identity tells assets apart by what they point at. A place with no pointers, such as a
// timer's, has one identity whatever it holds.
type identity struct {
	class int
	hash  uint64
}

// identify returns false for a place whose pointers are all nil.
func identify(n *node, at unsafe.Pointer) (id identity, set bool) {
	if !n.tracked() {
		return identity{-1, uint64(uintptr(unsafe.Pointer(n)))}, true
	}
	id.class = n.class
	for _, offset := range n.words {
		word := uintptr(*wordAt(at, offset))
		id.hash, set = (id.hash^uint64(word))*golden, set || word != 0
		id.hash ^= id.hash >> 32
	}
	return id, set
}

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
	// made holds the places whose values a step makes anew, so that numbers are of no use.
	made map[*node]bool
}

// List is assets by number.
type List []asset

// NewAssets numbers all that is left out of the shared data, and of a first value.
func NewAssets(w *Worker, first unsafe.Pointer) (_ *Assets, err error) {
	defer catch(&err)
	a := &Assets{worker: w, numbers: map[identity]int{}, standIns: map[*node]int{}, made: map[*node]bool{}}
	a.add(w.firstAssets(first)...)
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
	w.pack(nil, root, form{name: func(n *node, at unsafe.Pointer) int {
		all = append(all, newAsset(n, at))
		return 0
	}})
	return all
}

func (x asset) identify() (identity, bool) { return identify(x.place, x.value.Addr().UnsafePointer()) }

func (a *Assets) add(assets ...asset) {
	for _, x := range assets {
		number := firstAsset + len(a.list)
		a.list = append(a.list, x)
		id, set := x.identify()
		if set && a.numbers[id] == 0 {
			a.numbers[id] = number
		}
		a.noteStandIn(x.place, a.numbers[id])
	}
}

func (a *Assets) noteStandIn(place *node, number int) {
	if place.asset && a.standIns[place] == 0 {
		a.standIns[place] = number
	}
}

func (a *Assets) unknown(n *node, at unsafe.Pointer) bool {
	id, set := identify(n, at)
	return set && n.tracked() && a.numbers[id] == 0 && !a.made[n]
}

// FirstNew returns the path of an asset in a value that has no number, if there is one.
func (a *Assets) FirstNew(root unsafe.Pointer) (path string, err error) {
	s := &a.worker.scanner
	defer catch(&err)
	defer func() { s.onAsset = nil }()
	s.onAsset = func(n *node, at unsafe.Pointer, view int32, offset uintptr) {
		if path == "" && a.unknown(n, at) {
			path = s.path(view, offset, true)
		}
	}
	s.scan(root, false)
	return path, nil
}

// MaxNewAssets is the most that one call of AddNew numbers.
const MaxNewAssets = 4096

// AddNew numbers the new assets of a value, and returns their places in it. The twin is from a
// repeat of the step that gave the value: what it holds otherwise was made by that step.
func (a *Assets) AddNew(root, twin unsafe.Pointer) (places []int, err error) {
	defer catch(&err)
	own, other := a.worker.places(root), a.worker.places(twin)
	for i, x := range own {
		if len(places) == MaxNewAssets || !a.unknown(x.place, x.value.Addr().UnsafePointer()) {
			continue
		}
		id, _ := x.identify()
		if i < len(other) {
			again, _ := other[i].identify()
			a.made[x.place] = again != id
		}
		if !a.made[x.place] || x.place.asset && a.standIns[x.place] == 0 {
			a.add(x)
			places = append(places, i)
		}
	}
	return places, nil
}

// FindAssets appends what a value holds in some places, which another process's AddNew returned.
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
func (a *Assets) Append(dst []byte, root unsafe.Pointer) ([]byte, error) {
	pack := func(spare bool) (_ []byte, err error) {
		defer catch(&err)
		return a.worker.pack(dst, root, form{spare: spare, exact: true, name: a.number}), nil
	}
	packed, err := pack(true)
	if err != nil {
		// Spare capacity can take a state past the limit. It seldom matters, so do without.
		return pack(false)
	}
	return packed, nil
}

func (a *Assets) number(n *node, at unsafe.Pointer) int {
	switch id, set := identify(n, at); {
	case !set:
		return assetZero
	case a.numbers[id] != 0:
		return a.numbers[id]
	case n.typ.Kind() == reflect.Map:
		return assetEmptyMap
	}
	if !n.asset || a.standIns[n] != 0 {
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
	w.unpack(root, data, func(n *node, at unsafe.Pointer, number int) {
		place := n.value(at)
		switch i := number - firstAsset; {
		case number == assetEmptyMap && n.typ.Kind() == reflect.Map:
			place.Set(reflect.MakeMap(n.typ))
		case i >= 0 && i < len(list) && list[i].place != nil && list[i].place.class == n.class:
			place.Set(n.value(list[i].value.Addr().UnsafePointer()))
		default:
			place.SetZero()
		}
	})
	return nil
}
