package sound

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
)

const frameSize = 8 // two channels of float32

// stream reads a mono clip as stereo.
type stream struct {
	clip, rest  []float32
	left, right float32
}

func newStream(clip []float32, volume, pan float32) stream {
	// Equal power keeps a sound as loud at the side as in the middle.
	right, left := math.Sincos(float64(min(max(pan, -1), 1)+1) * math.Pi / 4)
	return stream{clip: clip, rest: clip, left: volume * float32(left), right: volume * float32(right)}
}

// Read gives no more than the device takes at once. oto asks for a whole buffer
// whenever its own is not full, and would grow that to hold both.
func (s *stream) Read(p []byte) (int, error) {
	if len(s.rest) == 0 {
		return 0, io.EOF
	}
	frames := min(len(p)/frameSize, len(s.rest), bufferSamples)
	for i, sample := range s.rest[:frames] {
		binary.LittleEndian.PutUint32(p[i*frameSize:], math.Float32bits(sample*s.left))
		binary.LittleEndian.PutUint32(p[i*frameSize+4:], math.Float32bits(sample*s.right))
	}
	s.rest = s.rest[frames:]
	return frames * frameSize, nil
}

// Seek only rewinds.
func (s *stream) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekStart {
		return 0, errors.ErrUnsupported
	}
	s.rest = s.clip
	return 0, nil
}
