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
	data, err := io.ReadAll(newStream([]float32{0, 1, 0}, 0.5, -1))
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
