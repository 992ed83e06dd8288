package sound

import (
	"math"

	"github.com/retick/retick/rng"
)

const (
	sampleRate = 44100
	ceiling    = 0.6 // of one cue, which leaves room for others on top
)

type timbre uint8

const (
	pure  timbre = iota
	brass        // the first three harmonics
	bell         // partials that are not harmonics
	hiss         // noise, in a band around the pitch
)

// note is one layer of a cue. Times are in seconds and pitches in hertz.
type note struct {
	timbre        timbre
	start, length float64
	from, to      float64 // the pitch glides; 0 for to holds it
	gain          float64
	swell         float64 // time to full volume; 0 for a sharp start
}

func synthesise(notes []note) []float32 {
	var length float64
	for _, n := range notes {
		length = max(length, n.start+n.length)
	}
	clip := make([]float32, int(length*sampleRate)+1)
	for _, n := range notes {
		n.addTo(clip[int(n.start*sampleRate):])
	}
	for i, sample := range clip {
		clip[i] = ceiling * float32(math.Tanh(float64(sample)))
	}
	return clip
}

func (n note) addTo(clip []float32) {
	samples := min(int(n.length*sampleRate), len(clip))
	step, glide := 2*math.Pi*n.from/sampleRate, 1.0
	if n.to != 0 {
		glide = math.Pow(n.to/n.from, 1/float64(samples))
	}
	attack := max(n.swell, 0.002) * sampleRate // an instant start would click
	var phase, low, band float64
	var noise rng.Source
	for i := range samples {
		var sample float64
		switch n.timbre {
		case pure:
			sample = math.Sin(phase)
		case brass:
			sin, cos := math.Sincos(phase)
			sample = 0.7 * sin * (1 + cos + (3-4*sin*sin)/4)
		case bell:
			sample = 0.6*math.Sin(phase) + 0.3*math.Sin(2.76*phase) + 0.15*math.Sin(5.4*phase)
		case hiss:
			// A state-variable filter, which is stable for a step up to 1.
			white := float64(int64(noise.Uint64())) / math.MaxInt64
			low += step * band
			band += step * (white - low - 0.8*band)
			sample = band * 1.2 / math.Sqrt(step)
		}
		left := min(float64(samples-i)/(float64(samples)-attack), 1)
		clip[i] += float32(sample * n.gain * min(float64(i)/attack, 1) * left * left * left)
		phase += step
		step *= glide
	}
}
