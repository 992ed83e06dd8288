package notary_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/internal/notary"
	"github.com/retick/retick/netplay/internal/notary/notarytest"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/sim"
)

const inputSize = 2

var (
	setup        = sim.Setup{Seed: 1, Seats: 4}
	params, keys = notarytest.Params("first", setup)
	game         = probe.Ranked(300, params.Teams)
)

// script changes one input every 50 frames, and loses seat 3 at frame 280.
func script(frame sim.Frame) (inputs []probe.Input, absent sim.SeatSet) {
	if frame >= 280 {
		absent = sim.SeatsOf(3)
	}
	return []probe.Input{7, probe.Input(frame / 50), 0, 9}, absent
}

func prove(c *notary.Params, keys []ed25519.PrivateKey, frames sim.Frame) notary.Proof {
	layout, _ := game.InputLayout()
	return notarytest.Prove(c, keys, layout, frames, script)
}

func TestVerifyFindsWhatAStraightRunGives(t *testing.T) {
	var s probe.State
	game.Rules.Init(&s, setup)
	want := notary.Finding{}
	for frame := range sim.Frame(400) {
		if want.Over {
			want.Frame = 300
		} else {
			want.Frame = frame
			want.Winners, want.Over = game.Result(&s)
		}
		if frame%50 == 0 {
			proof := prove(params, []ed25519.PrivateKey{nil, keys[1], keys[2], nil}, frame)
			if got, err := notary.Verify(t.Context(), game, params, proof); err != nil || got != want {
				t.Errorf("frame %d: %+v, %v; want %+v", frame, got, err, want)
			}
		}
		tick := sim.Tick[probe.Input, probe.Effect]{Frame: frame}
		tick.Inputs, tick.Absent = script(frame)
		if tick.Absent != 0 {
			tick.Inputs[3] = 0
		}
		game.Rules.Step(&s, &tick)
		want.Absent, want.Benched = tick.Absent, want.Benched|tick.Absent
	}
	if !want.Over || want.Winners == 0 {
		t.Errorf("the run ended with %+v", want)
	}
}

func TestJunkIsRefused(t *testing.T) {
	other, _ := notarytest.Params("second", setup)
	for name, c := range map[string]struct {
		spoil func(p *notary.Proof)
		says  string
	}{
		"a forged input":     {func(p *notary.Proof) { p.Log[4]++ }, "has not signed"},
		"an entry cut off":   {func(p *notary.Proof) { p.Log = p.Log[:len(p.Log)-5] }, "has not signed"},
		"a byte cut off":     {func(p *notary.Proof) { p.Log = p.Log[:len(p.Log)-1] }, "bad entry"},
		"an earlier frame":   {func(p *notary.Proof) { p.Frame-- }, "has not signed"},
		"a later frame":      {func(p *notary.Proof) { p.Frame++ }, "has not signed"},
		"an added entry":     {func(p *notary.Proof) { p.Log = append(p.Log, 1, 0, 1, 5, 5) }, "has not signed"},
		"a log past its end": {func(p *notary.Proof) { p.Log = append(p.Log, 99, 0, 1, 5, 5) }, "goes on past"},
		"another match":      {func(p *notary.Proof) { *p = prove(other, keys, 240) }, "has not signed"},
		"one team":           {func(p *notary.Proof) { *p = prove(params, keys[:2], 240) }, "seats [2 3]"},
		"another's key":      {func(p *notary.Proof) { p.Signatures[2] = p.Signatures[0] }, "machine 2"},
		"a short signature":  {func(p *notary.Proof) { p.Signatures[3] = []byte{1} }, "machine 3"},
		"too many places":    {func(p *notary.Proof) { p.Signatures = append(p.Signatures, nil) }, "places"},
		"a newer format":     {func(p *notary.Proof) { p.Log[0]++ }, "format 2"},
		"no log":             {func(p *notary.Proof) { p.Log = nil }, "0 bytes"},
		"too large a log":    {func(p *notary.Proof) { p.Log = make([]byte, notary.MaxLog+1) }, "1048577 bytes"},
		"a log of frame 0":   {func(p *notary.Proof) { p.Frame = 0 }, "frame is 0"},
		"a negative frame":   {func(p *notary.Proof) { p.Frame = -1 }, "frame is -1"},
		"too long a match":   {func(p *notary.Proof) { p.Frame = notary.MaxSeconds*120 + 1 }, "the most is"},
	} {
		proof := prove(params, keys, 240)
		c.spoil(&proof)
		if _, err := notary.Verify(t.Context(), game, params, proof); !errors.Is(err, notary.ErrJunk) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type panicking struct{ probe.Rules }

func (panicking) Step(*probe.State, *sim.Tick[probe.Input, probe.Effect]) { panic("a bug") }

func TestTheServersOwnFaultsAreNotJunk(t *testing.T) {
	proof := prove(params, keys, 240)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	broken, keyless := game, *params
	broken.Rules, keyless.Keys = panicking{}, slices.Repeat([]ed25519.PublicKey{nil}, 4)
	failure := func(_ notary.Finding, err error) error { return err }
	for says, err := range map[string]error{
		"context canceled": failure(notary.Verify(ended, game, params, proof)),
		"a bug":            failure(notary.Verify(t.Context(), broken, params, proof)),
		"Game.Result":      failure(notary.Verify(t.Context(), probe.Game(), params, proof)),
		"needs a key":      failure(notary.Verify(t.Context(), game, &keyless, proof)),
	} {
		if err == nil || errors.Is(err, notary.ErrJunk) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", says, err)
		}
	}
}

func TestALogKeepsItsBytes(t *testing.T) {
	want := []byte{1, 0, 0, 0b1001, 7, 0, 9, 0, 50, 0, 0b10, 1, 0}
	if got := prove(params, keys, 100).Log; !bytes.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

// FuzzLog holds that the steps which any bytes give are written as those bytes.
func FuzzLog(f *testing.F) {
	f.Add(prove(params, keys, 400).Log)
	f.Add([]byte{1, 0x80, 0, 1, 0})
	f.Add([]byte{1, 0, 1, 0, 0, 0, 0})
	f.Add([]byte{1, 5, 0, 1, 0, 0})
	f.Add([]byte{1, 5, 0, 0, 1, 2, 1, 'a', 1, 7, 0, 0, 3, 1, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		reader, err := notary.NewReader(data, setup, inputSize)
		again := notary.NewLog(setup.Seats, inputSize)
		for frame := 0; err == nil && frame < 1000; frame++ {
			var step notary.Step
			if step, err = reader.Next(); err == nil {
				again.Add(step)
			}
		}
		if err != nil && !errors.Is(err, notary.ErrJunk) || reader != nil && !bytes.HasPrefix(data, again.Bytes()) {
			t.Errorf("%v became %v, %v", data, again.Bytes(), err)
		}
	})
}
