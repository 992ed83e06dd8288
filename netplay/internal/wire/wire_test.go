package wire_test

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/follower"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

type packet interface {
	Append([]byte) []byte
	Decode([]byte) error
}

func blank(kind wire.Kind) packet {
	return map[wire.Kind]packet{
		wire.KindHello: new(link.Hello), wire.KindEvicted: new(membership.Evicted), wire.KindFollow: new(follower.Follow), wire.KindFeed: new(follower.Feed),
		wire.KindAdmit: new(membership.Admit), wire.KindPull: new(statesync.Pull), wire.KindChunk: new(statesync.Chunk),
	}[kind]
}

var join = agree.Change{Join: agree.Arrivals{Set: 0b10, Incarnation: [8]agree.Incarnation{1: 1 << 16}}, From: agree.Frames{1: 300}}

// samples pin version 2's bytes, but for those of package inputs. A change to any of them needs a new Version.
var samples = []struct {
	packet packet
	hex    string
}{
	{&link.Hello{Version: 2, Ask: true, Member: true, Attempt: 2, Terms: link.Terms{Game: "pong", Revision: 3, Rate: 120, Content: 4, State: 5, Input: 6, Arithmetic: 8, Setup: 7}, Build: wire.PackBuild(replay.Build{Version: "v1", Compiler: "go", Processor: "x"})}, "000200050200037800040000000000000005000000000000000600000000000000080000000000000007000000000000000876310a676f0a0a78706f6e67"},
	{&membership.Evicted{View: 0xa1b2c3d4}, "01d4c3b2a1"},
	{&follower.Follow{HasState: true, Incarnation: 1 << 16, View: 1, From: 300, Head: 290}, "020180800401000000ac02a202"},
	{&follower.Feed{Lost: true, Benched: true, Incarnation: 1, View: 2, Host: 3, Confirmed: 300, Checked: 288, Hash: 7, Start: 290, Runs: []byte{10, 0, 1, 2}}, "0306010200000003ac02a0020700000000000000a2020a000102"},
	{&statesync.Pull{ID: 1, Offset: 4096, Probe: 9, Held: 300 * time.Microsecond, Repair: true, Frame: 600, Hash: 7}, "05010080200900ac0201d8040700000000000000"},
	{&statesync.Chunk{ID: 1, Probe: 9, Frame: 600, Hash: 7, Size: 5, Offset: 2, Data: []byte{1, 2, 3}}, "0601000900d80407000000000000000502010203"},
	{&membership.Admit{View: agree.View{ID: 2, Parent: 1, Epoch: 1, Members: 3, Incarnation: join.Join.Incarnation, Last: join, Effective: 300, Since: join.From, CutOff: agree.Frames{1: 9}}, Past: [64]agree.ViewID{1}}, "040200000001000000010300ac02000002808004ac02000000808004ac0209" + strings.Repeat("00", 18) + "01"},
}

func TestPacketsKeepTheirBytes(t *testing.T) {
	for _, s := range samples {
		data := s.packet.Append(nil)
		want, _ := hex.DecodeString(s.hex)
		// An membership.Admit ends in 63 empty ancestors.
		if !bytes.Equal(bytes.TrimRight(data, "\x00"), bytes.TrimRight(want, "\x00")) {
			t.Errorf("%T is %x, want %s", s.packet, data, s.hex)
		}
		if got := blank(wire.KindOf(data)); got.Decode(data) != nil || !reflect.DeepEqual(got, s.packet) {
			t.Errorf("decoded %+v, want %+v", got, s.packet)
		}
	}
}

func TestMalformedPacketsAreRefused(t *testing.T) {
	for name, data := range map[string][]byte{
		"cut short":         (&statesync.Pull{Frame: 600}).Append(nil)[:5],
		"bytes left over":   append((&membership.Evicted{}).Append(nil), 0),
		"an unknown flag":   {byte(wire.KindFollow), 4, 0, 0, 0, 0, 0, 0},
		"a frame too large": (&follower.Follow{From: wire.MaxFrame + 1}).Append(nil),
		"a negative frame":  (&follower.Follow{From: -1}).Append(nil),
		"a state too large": (&statesync.Chunk{Size: sim.MaxExportSize + 1}).Append(nil),
		"data past the end": (&statesync.Chunk{Size: 2, Offset: 3, Data: []byte{1, 2}}).Append(nil),
		"a build too long":  (&link.Hello{Version: wire.Version, Build: wire.Build(strings.Repeat("x", 196))}).Append(nil),
		"a name too long":   (&link.Hello{Version: wire.Version, Terms: link.Terms{Game: string(make([]byte, 65))}}).Append(nil),
	} {
		if err := blank(wire.KindOf(data)).Decode(data); err != wire.ErrMalformed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnyBuildUnpacksClean(t *testing.T) {
	if got := wire.Build("\x1b[2J\n" + strings.Repeat("x", 99)).Unpack(); got != (replay.Build{Version: "?[2J", Compiler: strings.Repeat("x", 48)}) {
		t.Errorf("%+v", got)
	}
}

func TestAnotherVersionsHelloStillReads(t *testing.T) {
	var hello link.Hello
	if err := hello.Decode([]byte{0, 9, 0, 1, 2, 0, 0xff, 0xff}); err != nil || hello != (link.Hello{Version: 9, Ask: true, Attempt: 2}) {
		t.Errorf("%+v, %v", hello, err)
	}
}

func TestShortFindsTheNearestFrame(t *testing.T) {
	for _, ref := range []sim.Frame{32768, 65535, 65536, 65537, 1 << 29} {
		for _, offset := range []sim.Frame{-32768, -1, 0, 1, 32767} {
			if got := wire.Short(ref + offset).Near(ref); got != ref+offset {
				t.Errorf("frame %d near %d is %d", ref+offset, ref, got)
			}
		}
	}
}

// FuzzDecode holds that whatever decodes also survives a round trip.
func FuzzDecode(f *testing.F) {
	for _, s := range samples {
		data := s.packet.Append(nil)
		f.Add(data)
		f.Add(data[:len(data)/2])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) == 0 {
			return
		}
		first, second := blank(wire.KindOf(data)), blank(wire.KindOf(data))
		if first == nil || first.Decode(data) != nil {
			return
		}
		if again := first.Append(nil); second.Decode(again) != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v became %+v", first, second)
		}
	})
}
