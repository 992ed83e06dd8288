package sound

import "math"

// stride is how many samples one figure of an envelope covers.
const stride = 256

// clip is a cue's samples.
type clip struct {
	samples []float32
	// peaks holds, for each stride, the loudest sample from there to the end.
	peaks []float32
}

func newClip(samples []float32) clip {
	c := clip{samples, make([]float32, len(samples)/stride+1)}
	var peak float32
	for i := len(samples) - 1; i >= 0; i-- {
		peak = max(peak, float32(math.Abs(float64(samples[i]))))
		c.peaks[i/stride] = peak
	}
	return c
}

// peakFrom returns the loudest that it will be from a sample on.
func (c *clip) peakFrom(sample int) float32 {
	if sample >= len(c.samples) {
		return 0
	}
	return c.peaks[max(sample, 0)/stride]
}

// headroom is how much of each channel's range the voices that are playing will never use. The
// device adds voices up with no limiter, so a new one is made to fit in this.
type headroom struct{ left, right float32 }

// share is the most of the headroom that one voice takes, so that the next is heard too.
const share = 0.7

// take subtracts a stream of whose samples so many have been heard.
func (h *headroom) take(s *stream, heard int) {
	peak := s.clip.peakFrom(heard)
	h.left, h.right = h.left-peak*s.left, h.right-peak*s.right
}

// fit turns a new stream down as far as it must be.
func (h headroom) fit(s *stream) {
	scale, peak := float32(1), s.clip.peakFrom(0)
	for _, side := range [...][2]float32{{h.left, s.left}, {h.right, s.right}} {
		if room, need := share*max(side[0], 0), peak*side[1]; need > room {
			scale = min(scale, room/need)
		}
	}
	s.left, s.right = s.left*scale, s.right*scale
}
