package wire

import (
	"encoding/hex"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/retick/retick/rng"
)

type oneBase struct{ key Key }

func (b *oneBase) Hero(Number) []byte { return []byte{1, 2, 3} }
func (b *oneBase) Key(_ uint16, n Number) *Key {
	if n != b.key.Number {
		return nil
	}
	return &b.key
}

// These bytes change only with Version. No part of a packet passes for a whole one.
func TestPinnedPackets(t *testing.T) {
	sizes := Sizes{Hero: 3, Look: 2}
	base := &oneBase{Key{Number: 10, X: 100, Y: -50, VX: 150, Traits: Traits{0, 1, 7}}}
	update := Update{
		Sequence: 65535, Number: 40, First: true, Own: Own{Applied: 9, Waiting: 3, RTT: 200 * time.Millisecond, Hero: []byte{1, 2, 4}},
		Records: []Record{
			{5, Key{Number: 39, X: 388, Y: -49, VY: -150, Span: 4, Traits: Traits{0, 1, 8}}},
			{4095, Key{Number: 40, X: math.MinInt16, Y: math.MaxInt16, VX: math.MinInt16, Traits: Traits{2, 1}}},
			{0, Key{Number: 1, Gone: true}},
		},
	}
	e := Encoder{Sizes: sizes}
	e.Begin(update.Sequence, update.Number, &update.Own, 36, base.Hero(36))
	for i, from := range []*Key{&base.key, nil, nil} {
		e.Add(update.Records[i].ID, &update.Records[i].Key, from, MaxPacket)
	}
	inputs := Inputs{Ack{7, 0xf00f, 12 * time.Millisecond}, true, 300, []Input{{Saw: 65535}, {Saw: 0}, {[32]byte{0, 5}, 3}}}
	welcome := Welcome{"g 1-ab", 3, math.MaxUint64 - 1, 40, -7}
	roster := Roster{2: {true, true, math.MinInt32, "Ada"}, 40: {Present: true}}
	before := Roster{1: {Present: true, Name: "Bo"}, 2: {true, false, math.MaxInt32, "Ada"}}
	remark := Remark{4, "Ada", "héllo"}

	for _, c := range []struct {
		packet []byte
		pinned string
		want   any
		decode func([]byte) (any, error)
	}{
		{e.Finish(), "00ffff814400279088c82748c4b756aed5e421004009510000ffff00401fdc0a024010068288", update, func(p []byte) (any, error) { var u Update; err := u.Decode(p, sizes, base); return u, err }},
		{inputs.Encode(nil, 2), "0100070000f00fe404b348c2e828", inputs, func(p []byte) (any, error) { var in Inputs; err := in.Decode(p, 2); return in, err }},
		{welcome.Encode(), "02b33901896b0b113fffffffffffffff8148e0", welcome, func(p []byte) (any, error) { var w Welcome; err := w.Decode(p); return w, err }},
		{roster.Encode(&before), "03b80000001000000028000000001a00", roster, func(p []byte) (any, error) { r := before; err := r.Apply(p); return r, err }},
		{remark.Encode(KindRemark), "042cd059186cd18752d8d8de", remark, func(p []byte) (any, error) { var r Remark; err := r.Decode(p, KindRemark); return r, err }},
	} {
		if got := hex.EncodeToString(c.packet); got != c.pinned {
			t.Errorf("%T is %s, not %s", c.want, got, c.pinned)
		}
		if got, err := c.decode(c.packet); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v (%v), want %+v", got, err, c.want)
		}
		for size := range c.packet {
			if _, err := c.decode(c.packet[:size]); err == nil {
				t.Errorf("the first %d bytes of a %T pass", size, c.want)
			}
		}
		if _, err := c.decode(append(c.packet, 0)); err == nil {
			t.Errorf("a %T passes with a byte too many", c.want)
		}
	}
}

func TestInputsThatDoNotFitAreLeftForLater(t *testing.T) {
	r := rng.New(1)
	var sent, got Inputs
	for range MaxWaiting {
		in := Input{Saw: uint16(r.Uint64())}
		for i := range in.Packed {
			in.Packed[i] = byte(r.Uint64())
		}
		sent.List = append(sent.List, in)
	}
	if err := got.Decode(sent.Encode(nil, 32), 32); err != nil || len(got.List) < 20 || !reflect.DeepEqual(got.List, sent.List[:len(got.List)]) {
		t.Errorf("got %d inputs, and %v", len(got.List), err)
	}
}
