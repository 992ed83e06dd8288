package sound

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"sync/atomic"
)

const frameSize = 8 // two channels of float32

// stream reads a mono clip as stereo.
type stream struct {
	clip        clip
	left, right float32
	read        atomic.Int32 // samples so far, by the device's goroutine
}

func (s *stream) begin(c clip, volume, pan float32) {
	// Equal power keeps a sound as loud at the side as in the middle.
	right, left := math.Sincos(float64(min(max(pan, -1), 1)+1) * math.Pi / 4)
	s.clip, s.left, s.right = c, volume*float32(left), volume*float32(right)
	s.read.Store(0)
}

// Read gives no more than the device takes at once. oto asks for a whole buffer
// whenever its own is not full, and would grow that to hold both.
func (s *stream) Read(p []byte) (int, error) {
	rest := s.clip.samples[s.read.Load():]
	if len(rest) == 0 {
		return 0, io.EOF
	}
	frames := min(len(p)/frameSize, len(rest), bufferSamples)
	for i, sample := range rest[:frames] {
		binary.LittleEndian.PutUint32(p[i*frameSize:], math.Float32bits(sample*s.left))
		binary.LittleEndian.PutUint32(p[i*frameSize+4:], math.Float32bits(sample*s.right))
	}
	s.read.Add(int32(frames))
	return frames * frameSize, nil
}

// Seek only rewinds.
func (s *stream) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekStart {
		return 0, errors.ErrUnsupported
	}
	s.read.Store(0)
	return 0, nil
}
