// Package wire has what all the peer protocol's packets share: their kinds, their limits
// and the encoding of their fields. Each packet is defined in the package that sends it,
// with an Append method that adds it to a buffer and a Decode method that reads it.
// docs/protocol.md describes the bytes.
//
// Decode checks a packet's form, and allocates nothing: byte slices point into the packet.
// Whether the contents fit the match is for its receiver to check.
package wire

import (
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Version is the protocol's version. A release that changes any packet raises it.
const Version = 2

// Kind is a packet's first byte. Every byte from KindInputs up is an inputs packet.
type Kind uint8

const (
	KindHello Kind = iota
	KindEvicted
	KindFollow
	KindFeed
	KindAdmit
	KindPull
	KindChunk
	KindSubmission
	KindRuling
	KindHint
	// Package serverless puts these two on a match's transport, and takes them off again.
	KindPresence
	KindTagged
	KindInputs Kind = 0x80
)

// KindOf returns the kind of a packet that is not empty.
func KindOf(packet []byte) Kind { return min(Kind(packet[0]), KindInputs) }

const (
	// MaxFrame bounds the frames on the wire, so that sums of them cannot overflow.
	// It is 100 days away at 120 ticks a second.
	MaxFrame = 1 << 30
	// MaxDelay is the longest input delay, in ticks.
	MaxDelay = 30
	// CheckpointEvery is the distance between the frames whose checksums are compared.
	CheckpointEvery = rollback.CheckpointEvery
)

// The times of a pause, which are the same with a referee and without.
const (
	// PauseAskLasts is how long a request for a pause waits for the others.
	PauseAskLasts = 10 * time.Second
	// PauseResumeWait gives the players time to get their hands back on the keys.
	PauseResumeWait = 3 * time.Second
)

// Short is the low 16 bits of a frame, which is all that the packets of every
// tick carry.
type Short uint16

// Near returns the frame with these low bits that is nearest to ref.
func (s Short) Near(ref sim.Frame) sim.Frame { return ref + sim.Frame(int16(s-Short(ref))) }
