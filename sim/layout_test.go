package sim_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"log"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

type ship struct {
	Alive bool
	X     int64
	Turn  int8
	Ammo  [3]uint16
}

type fleet struct {
	Round uint8
	Ships [2]ship
	Score int32
}

func layoutOf[S any](t testing.TB) *sim.Layout[S] {
	t.Helper()
	layout, err := sim.Game[S, uint8, uint8]{}.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func refusal[S any]() error {
	_, err := sim.Game[S, uint8, uint8]{}.StateLayout()
	return err
}

func randomFleet(r *rng.Source) fleet {
	f := fleet{Round: uint8(r.Uint64()), Score: int32(r.Uint64())}
	for i := range f.Ships {
		f.Ships[i] = ship{r.Chance(1, 2), int64(r.Uint64()), int8(r.Uint64()), [3]uint16{1, uint16(r.Uint64()), 3}}
	}
	return f
}

func TestPackingEqualsEncodingBinary(t *testing.T) {
	layout, r := layoutOf[fleet](t), rng.New(1)
	for range 200 {
		value := randomFleet(&r)
		want, err := binary.Append(nil, binary.LittleEndian, value)
		if err != nil {
			t.Fatal(err)
		}
		packed := layout.Append(nil, &value)
		if !bytes.Equal(packed, want) || len(packed) != layout.Size() || layout.Hash(&value) != xxhash.Sum64(want) {
			t.Fatalf("%+v packs to %x, want %x", value, packed, want)
		}
		var back fleet
		if err := layout.Unpack(&back, packed); err != nil || back != value {
			t.Fatalf("%+v came back as %+v, %v", value, back, err)
		}
	}
}

// The handshake compares these between processors.
func TestPackedFormAndFingerprintArePinned(t *testing.T) {
	layout := layoutOf[fleet](t)
	value := fleet{7, [2]ship{{true, -2, -1, [3]uint16{1, 2, 3}}}, 0x01020304}
	const want = "07" + "01feffffffffffffffff010002000300" + "00000000000000000000000000000000" + "04030201"
	if got := hex.EncodeToString(layout.Append(nil, &value)); got != want {
		t.Errorf("packed to %s, want %s", got, want)
	}
	const shape = "{Round uint8;Ships [2]{Alive bool;X int64;Turn int8;Ammo [3]uint16;};Score int32;}"
	if layout.Fingerprint() != xxhash.Sum64String(shape) {
		t.Errorf("the fingerprint is not the hash of %s", shape)
	}
}

func TestPaddingIsIgnored(t *testing.T) {
	layout := layoutOf[fleet](t)
	var clean, dirty fleet
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&dirty)), unsafe.Sizeof(dirty))
	memory[1] = 0xff // between Round and Ships
	if layout.Hash(&clean) != layout.Hash(&dirty) || !bytes.Equal(layout.Append(nil, &clean), layout.Append(nil, &dirty)) {
		t.Error("a padding byte counted")
	}
}

func TestFingerprintTellsLayoutsApart(t *testing.T) {
	type number int32
	base := layoutOf[struct{ A, B int32 }](t).Fingerprint()
	if layoutOf[struct{ A, B number }](t).Fingerprint() != base {
		t.Error("a type's name changed the fingerprint")
	}
	for name, other := range map[string]uint64{
		"order": layoutOf[struct{ B, A int32 }](t).Fingerprint(),
		"sign":  layoutOf[struct{ A, B uint32 }](t).Fingerprint(),
		"array": layoutOf[struct{ A, B [1]int32 }](t).Fingerprint(),
	} {
		if other == base {
			t.Errorf("a change of %s kept the fingerprint", name)
		}
	}
}

func TestWhatCanNeverWorkIsRefusedWithItsPathAndMend(t *testing.T) {
	_, floatInput := sim.Game[uint8, struct{ Stick float32 }, uint8]{AllowFloats: true}.InputLayout()
	_, textInput := sim.Game[uint8, struct{ Chat string }, uint8]{}.InputLayout()
	_, bigInput := sim.Game[uint8, [33]byte, uint8]{}.InputLayout()
	_, misspelt := sim.Game[fleet, uint8, uint8]{Omit: []string{"ship.Amo"}}.StateLayout()
	_, unloaded := sim.Game[fleet, uint8, uint8]{Shared: []any{(*ship)(nil)}}.StateLayout()
	type mob struct{ Events chan int }
	for _, c := range []struct {
		err  error
		want []string
	}{
		{refusal[struct{ A, B chan bool }](), []string{"State.A is chan bool", "State.B is chan bool", "Game.Omit"}},
		{refusal[struct{ Ships [4]struct{ X float64 } }](), []string{"State.Ships[0].X is float64", "Game.AllowFloats", "fixed.Num"}},
		{refusal[struct{ mobs map[string][]*mob }](), []string{"State.mobs[0][0].Events is chan int", `retick:"-"`}},
		{refusal[struct{ Text *strings.Builder }](), []string{"State.Text is strings.Builder", "[]byte"}},
		{refusal[struct{ Handle uintptr }](), []string{"State.Handle is uintptr"}},
		{refusal[struct{ Raw unsafe.Pointer }](), []string{"State.Raw is unsafe.Pointer"}},
		{refusal[struct{ Do func() }](), []string{"State.Do is a function", "Game.Shared"}},
		{refusal[struct{ Uses map[*log.Logger]int }](), []string{"State.Uses has keys that are not state"}},
		{refusal[[sim.MaxStateSize + 1]byte](), []string{"16777217 bytes"}},
		{floatInput, []string{"Input.Stick"}},
		{textInput, []string{"Input.Chat", "no fixed size"}},
		{bigInput, []string{"33 bytes"}},
		{misspelt, []string{`"ship.Amo"`}},
		{unloaded, []string{"Game.Shared[0] is nil"}},
	} {
		for _, want := range c.want {
			if c.err == nil || !strings.Contains(c.err.Error(), want) {
				t.Errorf("got %v, want it to say %q", c.err, want)
			}
		}
	}
}

func TestUnpackRefusesBadBytesAndChangesNothing(t *testing.T) {
	layout := layoutOf[fleet](t)
	value := fleet{Round: 9}
	badBool := make([]byte, layout.Size())
	badBool[17] = 2
	for want, data := range map[string][]byte{"37 bytes, not 36": badBool[:36], "not 38": make([]byte, 38), "State.Ships[1].Alive": badBool} {
		if err := layout.Unpack(&value, data); err == nil || !strings.Contains(err.Error(), want) || value != (fleet{Round: 9}) {
			t.Errorf("got %v and %+v, want an error that says %q", err, value, want)
		}
	}
}

func TestFloatsAreAdmittedOnRequest(t *testing.T) {
	type state struct{ X float32 }
	layout, err := sim.Game[state, uint8, uint8]{AllowFloats: true}.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	if got := layout.String(); got != "State {X float32;}" {
		t.Errorf("got %v", got)
	}
}

func TestCodecCopiesShareNothing(t *testing.T) {
	type state struct{ Shots []int }
	layout, err := sim.Game[state, uint8, uint8]{Codec: &sim.Codec[state]{
		Append: func(dst []byte, s *state) []byte {
			text, _ := json.Marshal(s)
			return append(dst, text...)
		},
		Load: func(s *state, data []byte) error { return json.Unmarshal(data, s) },
	}}.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	var a, b = state{[]int{1, 2}}, state{}
	layout.Copy(&b, &a)
	if !reflect.DeepEqual(a, b) || layout.Hash(&a) != layout.Hash(&b) {
		t.Fatalf("the copy of %v is %v", a, b)
	}
	b.Shots[1] = 3
	if a.Shots[1] != 2 || layout.Hash(&a) == layout.Hash(&b) {
		t.Errorf("after a change to the copy: %v", a)
	}
}

func FuzzUnpack(f *testing.F) {
	layout, r := layoutOf[fleet](f), rng.New(2)
	value := randomFleet(&r)
	f.Add(layout.Append(nil, &value))
	f.Add([]byte{1})
	f.Fuzz(func(t *testing.T, data []byte) {
		var value fleet
		if layout.Unpack(&value, data) == nil && !bytes.Equal(layout.Append(nil, &value), data) {
			t.Errorf("%x does not survive a round trip", data)
		}
	})
}
