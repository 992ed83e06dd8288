package sound

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/retick/retick/rng"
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
	var s stream
	s.begin(newClip([]float32{0, 1, 0}), 0.5, -1)
	data, err := io.ReadAll(&s)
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

func (d *deck) IsPlaying() bool   { return d.playing }
func (d *deck) BufferedSize() int { return 0 }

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
	d.clips[Hit], d.clips[MenuMove] = newClip(make([]float32, 3)), newClip(make([]float32, 5))
	s.device.Store(d)

	first := s.Play(MenuMove, 0)
	if n := testing.AllocsPerRun(maxVoices-1, func() { s.Play(Hit, 0) }); n > 0 {
		t.Errorf("a cue allocates %v times", n)
	}
	s.Stop(first) // whose player has another cue by now
	s.Stop(first + 1)
	for i, deck := range decks {
		if want := Voice(i) != (first+1)%maxVoices; deck.playing != want || len(deck.clip.samples) != 3 {
			t.Errorf("player %d: playing is %v, with %d samples", i, deck.playing, len(deck.clip.samples))
		}
	}
}

func TestAnyMixOfCuesStaysInRangeAndALoneOneKeepsItsVolume(t *testing.T) {
	s, d := &Speaker{volume: 1}, &device{err: func() error { return nil }}
	var decks [maxVoices]deck
	for i := range decks {
		decks[i].stream, d.players[i] = &d.streams[i], &decks[i]
	}
	for cue := range cues {
		d.clips[cue] = newClip(synthesise(recipes[cue]))
	}
	s.device.Store(d)
	if voice := s.Play(Hit, -1); d.streams[voice].left != 1 {
		t.Errorf("a lone cue plays at %v", d.streams[voice].left)
	}
	random, block, loudest := rng.New(1), make([]byte, 512*frameSize), float32(0)
	for range 2000 { // 23 s
		for n := random.IntN(8); n > 0 && random.Chance(1, 8); n-- {
			s.Play(Cue(1+random.IntN(int(cues)-1)), float32(random.IntN(3)-1))
		}
		var mix [1024]float32
		for i := range decks {
			size, _ := decks[i].Read(block)
			for j := range size / 4 {
				mix[j] += math.Float32frombits(binary.LittleEndian.Uint32(block[4*j:]))
			}
		}
		loudest = max(loudest, slices.Max(mix[:]), -slices.Min(mix[:]))
	}
	if loudest > 1 || loudest < ceiling {
		t.Errorf("the mix peaks at %v", loudest)
	}
}
