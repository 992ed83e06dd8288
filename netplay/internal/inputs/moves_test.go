package inputs

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// framesOf returns the input of each frame of some runs.
func framesOf(runs []byte, size int) (frames []string) {
	for run := range slices.Chunk(runs, 1+size) {
		frames = append(frames, slices.Repeat([]string{string(run[1:])}, int(run[0]))...)
	}
	return frames
}

func TestMovesGiveBackTheInputsOfAnyNewestFrames(t *testing.T) {
	for seed := range uint64(40) {
		r := rng.New(seed)
		size, seats := 1+r.IntN(6), 1+r.IntN(3)
		axes := []int{r.IntN(size), r.IntN(size), r.IntN(size)}
		writer, reader := newMoves(axes, size, seats), newMoves(axes, size, seats)
		own, input := newOwnRuns(&writer), make([]byte, size*seats)
		var all []string
		for range 400 {
			before, count := bytes.Clone(input), 1+r.IntN(2)*r.IntN(2)*r.IntN(40)
			for range r.IntN(3) {
				input[r.IntN(len(input))] += byte(r.IntN(19) - 9)
			}
			if !bytes.Equal(before, input) || !own.lengthen(sim.Frame(len(all)), count) {
				own.add(sim.Frame(len(all)), count, input)
			}
			all = append(all, slices.Repeat([]string{string(input)}, count)...)

			start, runs, _ := own.since(sim.Frame(len(all) - 1 - r.IntN(min(len(all), 600))))
			wanted := 1 + r.IntN(len(all)-int(start))
			got, ok := reader.decode(own.asMoves(runs), sim.Frame(wanted))
			if !ok || !slices.Equal(framesOf(got, len(input)), all[len(all)-wanted:]) {
				t.Fatalf("seed %d: %d frames of %v come back as %v", seed, wanted, runs, got)
			}
			if got, ok := reader.decode(own.asMoves(runs), own.end-start+1); got != nil || !ok {
				t.Fatalf("seed %d: moves that leave a gap give %v", seed, got)
			}
		}
	}
}

func TestTheBytesOfMovesArePinned(t *testing.T) {
	m := newMoves([]int{0, 1}, 3, 1)
	own := newOwnRuns(&m)
	own.add(0, 1, []byte{10, 10, 7})
	own.add(1, 17, []byte{10, 10, 0})
	own.add(18, 1, []byte{17, 4, 0})
	own.add(19, 1, []byte{40, 5, 0})
	if got, want := own.asMoves(own.runs), []byte{0, 40, 5, 0, 0x18, 17, 0x2f, 15, 1, 0, 10, 10, 7}; !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func FuzzMoves(f *testing.F) {
	f.Add([]byte{0, 40, 5, 0, 0x18, 17, 0x2f, 15, 1, 0, 10, 10, 7}, uint16(20), uint8(3))
	f.Add([]byte{0, 40, 5, 0, 0x11, 17}, uint16(9), uint8(3))
	f.Add([]byte{0, 40, 5, 0, 0x99}, uint16(2), uint8(0))
	f.Fuzz(func(t *testing.T, b []byte, frames uint16, axes uint8) {
		m := newMoves([]int{0, 1, 2}[:axes%4], 3, 1)
		if !areMoves(b) {
			return
		}
		if runs, _ := m.decode(b, sim.Frame(frames)); len(runs) > 0 && len(framesOf(runs, 3)) != int(frames) {
			t.Errorf("%d frames come as %v", frames, runs)
		}
	})
}

func TestPacketsThinOutAfterAChange(t *testing.T) {
	// sends returns the ticks that send, from a first change on. Each later tick may have one too.
	sends := func(c cadence, change func(tick int) (happens, axesOnly bool)) string {
		var sent []int
		for tick := -23; tick < 20; tick++ {
			if happens, axesOnly := change(tick); tick >= 0 && happens {
				c.changed(axesOnly)
			}
			if !c.due(1, false) {
				continue
			}
			c.sent(1, false)
			if tick >= 0 {
				sent = append(sent, tick)
			}
		}
		return fmt.Sprint(sent)
	}
	press := func(tick int) (bool, bool) { return tick == 0, false }
	stick := func(tick int) (bool, bool) { return true, tick != 11 }
	at := func(rate int, window sim.Frame, guesses bool) cadence {
		return newCadence(clock.New(rate), window, guesses)
	}
	for want, got := range map[string]string{
		"[0 1 2 5 10 15]":                                     sends(at(120, 48, false), press),
		"[0 1 2 4 6 8 10 11 12 13 15 17 19]":                  sends(at(120, 48, false), stick),
		"[0 1 2 4 6 8 10 12 14 16 18]":                        sends(at(120, 48, true), press),
		"[0 1 2 5 8 11 14 17]":                                sends(at(120, 20, false), press),
		"[0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19]": sends(at(60, 48, false), stick),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
