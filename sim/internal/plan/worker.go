package plan

import (
	"fmt"
	"unsafe"
)

// Worker copies, packs and unpacks the values of one plan, and keeps the scratch memory for
// that. It is not safe for concurrent use. An error is a part of the value that cannot work,
// or bytes that are not valid.
type Worker struct {
	scanner scanner
	copier  copier
	packer  packer
}

// NewWorker returns a worker for values that may refer to some shared data, whose types must
// be those of [Options.Shared].
func NewWorker(p *Plan, shared []any) (_ *Worker, err error) {
	defer catch(&err)
	w := &Worker{scanner: scanner{plan: p, catalogue: newCatalogue(p, shared)}}
	w.packer.scanner = &w.scanner
	return w, nil
}

// scan finds and checks all that a value refers to. It carries the arenas of a pool, unless that is nil.
func (w *Worker) scan(root unsafe.Pointer, spare bool, carry *pool) {
	s := &w.scanner
	s.scan(root, spare, carry)
	s.merge()
	s.checkSize()
	if first, whole := &s.views[0], &s.views[s.views[0].block]; first.role == shared || whole.count != first.count || whole.node.class != first.node.class {
		panic(refusal{fmt.Errorf("%s is part of something that it refers to, or of the shared data: make it a value of its own", s.plan.name)})
	}
}

// Copy makes dst a deep copy of src. With reuse it takes back the memory that it gave dst
// the last time.
func (w *Worker) Copy(dst, src unsafe.Pointer, reuse bool) error {
	if dst == src {
		return nil
	}
	s, from, to := &w.scanner, w.copier.pools[src], w.copier.poolOf(dst, reuse)
	if reuse && from != nil && from.mayCarry() && w.check(src, true, from) == nil {
		to.lineage = lineage{carries: from.carries + 1, live: from.live, bytes: s.memory}
		w.copier.copy(s, dst, to)
		return nil
	}
	err := w.check(src, true, nil)
	switch {
	case err == nil:
		to.lineage = lineage{live: s.memory, bytes: s.memory}
		w.copier.copy(s, dst, to)
	case w.check(src, false, nil) == nil:
		return fmt.Errorf("%w. That is in a slice's spare capacity, which is state too: clear what you cut off, or use slices.Clip", err)
	}
	return err
}

// MetAssets reports whether any value so far has had a place for something that is left out.
func (w *Worker) MetAssets() bool { return w.scanner.metAssets }

func (w *Worker) check(root unsafe.Pointer, spare bool, carry *pool) (err error) {
	defer catch(&err)
	w.scan(root, spare, carry)
	return nil
}

// Append adds the packed form of a value to dst. Equal values give equal bytes.
func (w *Worker) Append(dst []byte, root unsafe.Pointer) (_ []byte, err error) {
	defer catch(&err)
	return w.pack(dst, root, false, nil), nil
}

func (w *Worker) pack(dst []byte, root unsafe.Pointer, exact bool, name func(*node, unsafe.Pointer) int) []byte {
	w.scan(root, exact, nil)
	w.packer.exact, w.packer.name = exact, name
	return w.packer.pack(dst, 1)
}

// Unpack sets a value from what Append wrote. The places that are left out keep what they
// hold in the value itself, and are zero in all that it refers to. After an error the value
// is of no use.
func (w *Worker) Unpack(root unsafe.Pointer, data []byte) (err error) {
	defer catch(&err)
	w.unpack(root, data, nil)
	return nil
}

// unpack reads the exact form if it is given a way to resolve what is left out.
func (w *Worker) unpack(root unsafe.Pointer, data []byte, resolve func(*node, unsafe.Pointer, int, int)) {
	p := w.scanner.plan
	u := unpacker{reader: reader{schema: p.Schema, exact: resolve != nil}, plan: p, catalogue: w.scanner.catalogue, resolve: resolve}
	u.unpack(root, data)
	// Valid bytes can still give a value that a snapshot or a checksum would refuse.
	if p.root.pointing {
		w.scanner.mostWork = workFor(p.root.size + uintptr(u.memory))
		defer func() { w.scanner.mostWork = 0 }()
		w.scan(root, true, nil)
		w.pack(make([]byte, 0, len(data)), root, false, nil)
	}
}
