// Package sound synthesises and plays Arena's sounds.
//
// It drives oto directly, because Ebitengine's audio context ends the game on a
// machine with no sound device. Here such a machine is merely silent, as a
// browser is until the first click or key.
package sound

import (
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"
)

const (
	maxVoices = 12

	// The buffer outlasts a slow frame, in which a browser cannot refill it. A page
	// on plain HTTP has only ScriptProcessorNode, which demands a power of two.
	bufferSamples = 2048
	latency       = (bufferSamples*time.Second + sampleRate - 1) / sampleRate // oto rounds down

	readAhead = 4 * bufferSamples * frameSize // bytes, for each player
)

// Speaker plays cues. Its methods are for one goroutine, never block on the
// device, and do nothing on a nil Speaker.
type Speaker struct {
	device atomic.Pointer[device] // nil until it works
	volume float32
	latest Voice
}

// device reuses its players. oto keeps a finished one until the next collection,
// and copies the list of them all for each buffer that it mixes.
type device struct {
	err     func() error
	clips   [cues]clip
	players [maxVoices]player
	streams [maxVoices]stream // that each player reads
}

// player is an [oto.Player].
type player interface {
	Play()
	PauseAndStopReading()
	IsPlaying() bool
	BufferedSize() int
	io.Seeker
}

// Voice is one playing of a cue. The zero value is none.
type Voice uint64

// Open returns a speaker, and starts the device in the background. A process can open only one.
func Open() *Speaker {
	s := &Speaker{volume: 0.8}
	go s.connect()
	return s
}

func (s *Speaker) connect() {
	context, ready, err := openDevice(&oto.NewContextOptions{
		SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: latency, ApplicationName: "Arena",
	})
	if err == nil {
		<-ready
		err = context.Err()
	}
	if err != nil {
		slog.Info("playing without sound", "reason", err)
		return
	}
	keepAwake(context)
	d := &device{err: context.Err}
	for i := range d.players {
		player := context.NewPlayer(&d.streams[i])
		player.SetBufferSize(readAhead)
		d.players[i] = player
	}
	for cue := range cues {
		d.clips[cue] = newClip(synthesise(recipes[cue]))
		time.Sleep(time.Millisecond) // a browser has one thread, and must draw meanwhile
	}
	s.device.Store(d)
}

// SetVolume sets the volume of later cues, from 0 to 1.
func (s *Speaker) SetVolume(volume float32) {
	if s != nil {
		s.volume = min(max(volume, 0), 1)
	}
}

// Play starts a cue, placed from -1 (left) to 1 (right). With no working device
// the cue is dropped, not kept for later.
func (s *Speaker) Play(cue Cue, pan float32) Voice {
	if s == nil || cue == Silence || s.volume == 0 {
		return 0
	}
	d := s.device.Load()
	if d == nil || d.err() != nil {
		return 0
	}
	s.latest++
	oldest := s.latest % maxVoices
	player := d.players[oldest]
	player.PauseAndStopReading()
	d.streams[oldest].begin(d.clips[cue], s.volume, pan)
	d.headroom().fit(&d.streams[oldest])
	// Seeking empties the player's buffer of the cue before.
	if _, err := player.Seek(0, io.SeekStart); err != nil {
		return 0
	}
	player.Play()
	return s.latest
}

func (d *device) headroom() headroom {
	room := headroom{1, 1}
	for i, p := range d.players {
		if p.IsPlaying() {
			// One read may be on its way into the player's buffer.
			room.take(&d.streams[i], int(d.streams[i].read.Load())-p.BufferedSize()/frameSize-bufferSamples)
		}
	}
	return room
}

// Stop cuts a voice short, if it is still playing.
func (s *Speaker) Stop(voice Voice) {
	if s != nil && voice != 0 && s.latest-voice < maxVoices {
		s.device.Load().players[voice%maxVoices].PauseAndStopReading()
	}
}
