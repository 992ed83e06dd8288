package ebitenrun

import (
	"reflect"
	"regexp"
	"slices"
	"unsafe"
)

// inputLatch is a [sim.Latch] for any type of input. A tick gets each field's newest value,
// unless the field was tapped since the last tick. It then gets what the field was meanwhile.
//
// Invariant: a field only ever shows a value that it had. An integer may be a bit set, an
// angle or a choice from a list, so two of its values are never combined.
type inputLatch[I comparable] struct {
	newest I
	fields []fieldLatch
}

func newInputLatch[I comparable]() inputLatch[I] {
	return inputLatch[I]{fields: fieldsOf(reflect.TypeFor[I](), "", 0)}
}

// observe records one display frame.
func (l *inputLatch[I]) observe(input I) {
	l.newest = input
	base := unsafe.Pointer(&l.newest)
	tapped := slices.ContainsFunc(l.fields, func(f fieldLatch) bool { return f.endsTap(f.load(base)) })
	for i := range l.fields {
		f := &l.fields[i]
		next := f.load(base)
		// What came and went with a tap belongs to it, as the square of a click does.
		f.observe(next, f.endsTap(next) || tapped && next == f.promised)
	}
}

// take returns the input for one tick.
func (l *inputLatch[I]) take() I {
	input := l.newest
	for i := range l.fields {
		f := &l.fields[i]
		f.store(unsafe.Pointer(&input), f.take())
	}
	return input
}

// A fieldKind says what a tap looks like.
type fieldKind uint8

const (
	bitSet   fieldKind = iota // a bool, or an integer named as buttons
	unsigned                  // a bit set or a number
	signed                    // a direction, an axis or a coordinate
)

var buttonsName = regexp.MustCompile(`(?i)(buttons|keys)$`)

func fieldsOf(t reflect.Type, name string, offset uintptr) (fields []fieldLatch) {
	kind := unsigned
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			fields = append(fields, fieldsOf(f.Type, f.Name, offset+f.Offset)...)
		}
		return fields
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			fields = append(fields, fieldsOf(t.Elem(), name, offset+i*t.Elem().Size())...)
		}
		return fields
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		kind = signed
	case reflect.Bool, reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
	default:
		return nil
	}
	if t.Kind() == reflect.Bool || buttonsName.MatchString(name) || buttonsName.MatchString(t.Name()) {
		kind = bitSet
	}
	return []fieldLatch{{offset: offset, size: t.Size(), kind: kind}}
}

// maxWaiting bounds how far a field falls behind while no ticks run: two taps.
const maxWaiting = 4

// fieldLatch follows one bool or integer.
type fieldLatch struct {
	offset, size uintptr
	kind         fieldKind

	before, now int64 // its last two values
	promised    int64 // the last that a tick has had, or will have from waiting
	waiting     [maxWaiting]int64
	waits       int
}

// endsTap reports whether a change to next would hide a press or a release from every tick.
func (f *fieldLatch) endsTap(next int64) bool {
	if f.kind == signed {
		// Either it left rest and is back, or it is a direction from keys.
		fromKeys := max(f.promised, f.now, next) <= 1 && min(f.promised, f.now, next) >= -1
		unseen := f.now != f.promised && f.now != next
		return unseen && (f.promised == 0 && next == 0 || fromKeys && (f.now != 0 || next == f.promised))
	}
	press, release := f.now&^f.promised&^next != 0, f.promised&next&^f.now != 0
	if f.kind == bitSet {
		return press || release
	}
	// A number on its way up or down also has bits that come and go, but it does not turn back.
	return press && f.now > f.before && next&^f.now == 0 || release && f.now < f.before && f.now&^next == 0
}

func (f *fieldLatch) observe(next int64, keep bool) {
	if next == f.now {
		return
	}
	if keep {
		if f.waits == maxWaiting {
			f.take()
		}
		f.waiting[f.waits], f.promised = f.now, f.now
		f.waits++
	}
	f.before, f.now = f.now, next
}

func (f *fieldLatch) take() int64 {
	if f.waits == 0 {
		f.promised = f.now
		return f.now
	}
	first := f.waiting[0]
	f.waits = copy(f.waiting[:], f.waiting[1:f.waits])
	return first
}

// load and store go by address, since reflect cannot set an unexported field.
func (f *fieldLatch) load(input unsafe.Pointer) (n int64) {
	switch at := unsafe.Add(input, f.offset); f.size {
	case 1:
		n = int64(*(*int8)(at))
	case 2:
		n = int64(*(*int16)(at))
	case 4:
		n = int64(*(*int32)(at))
	default:
		return *(*int64)(at)
	}
	if f.kind != signed {
		n &= 1<<(8*f.size) - 1
	}
	return n
}

func (f *fieldLatch) store(input unsafe.Pointer, n int64) {
	switch at := unsafe.Add(input, f.offset); f.size {
	case 1:
		*(*int8)(at) = int8(n)
	case 2:
		*(*int16)(at) = int16(n)
	case 4:
		*(*int32)(at) = int32(n)
	default:
		*(*int64)(at) = n
	}
}
