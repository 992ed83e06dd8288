package sound

import (
	"encoding/binary"
	"io"
	"math"
	"testing"
)

func TestEveryCueIsAudibleAndEndsWithoutAClick(t *testing.T) {
	for cue := Silence + 1; cue < cues; cue++ {
		clip := synthesise(recipes[cue])
		var peak float64
		for _, sample := range clip {
			peak = max(peak, math.Abs(float64(sample)))
		}
		if !(peak > 0.1 && peak <= ceiling) {
			t.Errorf("cue %d peaks at %v", cue, peak)
		}
		if first, last := clip[0], clip[len(clip)-2]; first != 0 || math.Abs(float64(last)) > 0.001 {
			t.Errorf("cue %d starts at %v and ends at %v", cue, first, last)
		}
	}
}

func TestStreamPans(t *testing.T) {
	data, err := io.ReadAll(new(newStream([]float32{0, 1, 0}, 0.5, -1)))
	if err != nil || len(data) != 3*frameSize {
		t.Fatalf("read %d bytes, error %v", len(data), err)
	}
	sample := func(i int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])) }
	if left, right := sample(2), sample(3); left != 0.5 || right != 0 {
		t.Errorf("hard left at half volume gives %v and %v", left, right)
	}
}

func TestNoDeviceIsSilent(t *testing.T) {
	for _, s := range []*Speaker{nil, {}} {
		s.SetVolume(1)
		voice := s.Play(Hit, 0)
		s.Stop(voice)
		if voice != 0 {
			t.Errorf("voice %d plays with no device", voice)
		}
	}
}

// deck is a player that, like oto's, plays nothing new until it has sought.
type deck struct {
	*stream
	playing, spent bool
}

func (d *deck) Play()                { d.playing, d.spent = !d.spent, true }
func (d *deck) PauseAndStopReading() { d.playing = false }

func (d *deck) Seek(offset int64, whence int) (int64, error) {
	d.spent = false
	return d.stream.Seek(offset, whence)
}

func TestACueTakesTheOldestPlayerAndAllocatesNothing(t *testing.T) {
	s, d := &Speaker{volume: 1}, &device{err: func() error { return nil }}
	var decks [maxVoices]deck
	for i := range decks {
		decks[i].stream, d.players[i] = &d.streams[i], &decks[i]
	}
	d.clips[Hit], d.clips[MenuMove] = make([]float32, 3), make([]float32, 5)
	s.device.Store(d)

	first := s.Play(MenuMove, 0)
	if n := testing.AllocsPerRun(maxVoices-1, func() { s.Play(Hit, 0) }); n > 0 {
		t.Errorf("a cue allocates %v times", n)
	}
	s.Stop(first) // whose player has another cue by now
	s.Stop(first + 1)
	for i, deck := range decks {
		if want := Voice(i) != (first+1)%maxVoices; deck.playing != want || len(deck.rest) != len(d.clips[Hit]) {
			t.Errorf("player %d: playing is %v, with %d samples", i, deck.playing, len(deck.rest))
		}
	}
}
