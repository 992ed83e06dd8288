package sim_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// allocated returns the mebibytes that a call allocates.
func allocated(call func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20
}

func TestAFewBytesOfOverlappingSlicesAreRefusedEarly(t *testing.T) {
	const n = 4000
	// A list of n slices, each one longer, into one block of n nil pointers.
	data := binary.AppendUvarint([]byte{2}, n)
	data = append(binary.AppendUvarint(append(data, 3, 1, 0), n), 0)
	for length := uint64(2); length <= n; length++ {
		data = append(binary.AppendUvarint(append(data, 7), length), 0)
	}
	data = append(append(data, 2), strings.Repeat("\x08\x00", n-1)+"\x00"...)
	layout := layoutOf[[][]*int8](t)
	var err error
	if size := allocated(func() { err = layout.Unpack(new([][]*int8), data) }); size > 32 || !strings.Contains(fmt.Sprint(err), "overlap too much") {
		t.Errorf("%d bytes took %d MiB, and gave %v", len(data), size, err)
	}
}

func TestASmallSchemaCostsLittle(t *testing.T) {
	type state struct {
		A    struct{ B struct{ X int32 } }
		Next *state
	}
	var chain strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&chain, "\n\"%d\" {Next *\"%d\";}", i, (i+1)%5000)
	}
	for _, text := range []string{
		fmt.Sprintf("State {A [300000]{%s -;};}", strings.Repeat("x", 250)),
		fmt.Sprintf("State {%s}\n\"a\" {%s}\n\"b\" {%s}", strings.Repeat(`A "a";`, 80), strings.Repeat(`B "b";`, 80), strings.Repeat(`Z -;`, 80)),
		`State "0"` + chain.String(),
	} {
		layout := layoutOf[state](t)
		if size := allocated(func() {
			var schema sim.Schema
			if schema.UnmarshalText([]byte(text)) == nil {
				schema.Diff(nil, nil)
				layout.As(schema)
			}
		}); size > 16 {
			t.Errorf("%.40q took %d MiB", text, size)
		}
	}
}

// FuzzImport holds that hostile bytes give an error, or a sound state.
func FuzzImport(f *testing.F) {
	layout, export := exporterOf(f, jungleGame, new(jungle))
	for seed := range uint64(8) {
		f.Add(export.Export(grow(seed, true, int(seed)*12)))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkHostile(t, layout, export, data) })
}

func checkHostile(t *testing.T, layout *sim.Layout[jungle], export *sim.Exporter[jungle, uint8, uint8], data []byte) (taken bool) {
	layout.Schema().Diff(data[min(1, len(data)):], layout.Append(nil, grow(1, true, 5)))
	_ = layout.Unpack(new(jungle), data[min(1, len(data)):])
	j, again := new(jungle), new(jungle)
	if export.Import(j, data) != nil {
		return false
	}
	if err := export.Import(again, export.Export(layout.Clone(j))); err != nil || layout.Hash(again) != layout.Hash(j) || look(again) != look(j) {
		t.Errorf("%x does not survive a round trip: %v", data, err)
	}
	return true
}

func TestDamagedBytesAreRefusedOrSound(t *testing.T) {
	layout, export := exporterOf(t, jungleGame, new(jungle))
	r, taken := rng.New(9), 0
	const tries = 3000
	for try := range uint64(tries) {
		data := export.Export(grow(try%40, true, 40))
		for range 1 + r.IntN(2) {
			*pick(&r, data) = byte(r.IntN(12))
		}
		if checkHostile(t, layout, export, data) {
			taken++
		}
	}
	runtime.GC() // it would find a number in the place of a pointer
	if taken < tries/20 || taken > tries*19/20 {
		t.Errorf("%d of %d were taken, so one side was hardly tested", taken, tries)
	}
}

func TestHostileBytesAreRefusedByName(t *testing.T) {
	type state struct {
		Ints  []int64
		Ptr   **int8
		Set   map[int8]bool
		Other map[int8]int64
		Any   any
	}
	eight := "\x00\x00\x00\x00\x00\x00\x00\x00"
	for want, data := range map[string]string{
		"more objects than bytes":    "\x02\xff\xff\xff\x7f\x00\x00\x00\x00",
		"**int8 leads to something":  "\x02\x01\x06\x00\x00\x00\x00" + eight, // a pointer made of a number
		"[]int64 leads to something": "\x03\x02\x00\x01\x00\x00\x00\x00\x00" + eight,
		"int64 leads to something e": "\x00\x00\x02\x00\x06\x00\x00", // one map as two types
		"an object that it does not": "\x00\x09\x00\x00\x00\x00",
		"shared data":                "\x00\x04\x00\x00\x00\x00\x00",
		"a key twice":                "\x00\x00\x02\x02\x00\x00\x01\x00\x01\x01",
		"neither 0 nor 1":            "\x00\x00\x02\x01\x00\x00\x01\x02",
		"does not know":              "\x00\x00\x00\x00\x01\x08*os.File",
		"over 64 deep":               "\x00\x00\x00\x00\x01\x11sim_test.dreaming" + string(bytes.Repeat([]byte{1}, 100)),
		"past its end":               "\x00\x00\x00\x00\x00\x00",
		"cut short":                  "\x00\x00\x00\x00\x01\x20in",
	} {
		err := floatLayout[state](t).Unpack(new(state), []byte(data))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzSchema(f *testing.F) {
	layout := floatLayout[jungle](f)
	f.Add(layout.String(), layout.Append(nil, grow(1, true, 30)), layout.Append(nil, grow(1, true, 32)))
	f.Add(`S {A []"a";B map[{}][0]*"a";}`+"\n"+`"a" {N *"a";X [2]-;}`, []byte{2, 1, 2, 1, 3, 0, 1, 0, 0}, []byte{0, 0})
	f.Fuzz(func(t *testing.T, text string, got, want []byte) {
		var schema sim.Schema
		if schema.UnmarshalText([]byte(text)) != nil {
			return
		}
		if found := schema.Diff(got, want); (len(found) == 0) != (string(got) == string(want)) {
			t.Errorf("the diff is %v", found)
		}
		schema.Format(got)
		if earlier, err := layout.As(schema); err == nil {
			_ = earlier.Unpack(new(jungle), got)
		}
	})
}
