//go:build portable

// This test holds only under `retick test`. `make cross` runs it on each processor.

package rules

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

var pin = flag.Bool("pin", false, "record the pinned replay anew")

//go:embed testdata/gunners.retick
var pinned []byte

const (
	pinnedTicks = 10_000
	pinnedHash  = 0x1c77b051b071219
)

func TestPortableReplayHasOneHash(t *testing.T) {
	if *pin {
		pinned = record(t)
	}
	r, err := replay.Read(bytes.NewReader(pinned))
	if err != nil {
		t.Fatal(err)
	}
	v, err := replay.Verify(t.Context(), Game, r)
	if err != nil || v.Mismatch != nil || v.Frame != pinnedTicks || v.Checked < pinnedTicks/Rate || v.Hash != pinnedHash {
		t.Errorf("got %+v with the hash %#x, %v", v, v.Hash, err)
	}
}

func record(t *testing.T) []byte {
	const seed = 1
	header, err := replay.HeaderOf(Game, sim.Setup{Seed: seed, Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	layout, _ := Game.StateLayout()
	r := replay.NewRecorder(&file)
	r.Begin(header)
	playOut(seed, func(s *State, tick *sim.Tick[Input, Burst]) bool {
		r.Step([]byte{byte(tick.Inputs[0]), byte(tick.Inputs[1])}, 0)
		r.Checksum(tick.Frame+1, layout.Hash(s))
		_, over := s.result()
		if over {
			t.Fatalf("the match is over at frame %d: take another seed", tick.Frame)
		}
		return tick.Frame+1 < pinnedTicks
	})
	if err := errors.Join(r.Close(), os.WriteFile("testdata/gunners.retick", file.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
