package netplay

import (
	"time"

	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/sim"
)

// PeerID names a machine within one match. A player's machine has its index
// in [Config.Machines]. Spectators count up from [FirstSpectator].
type PeerID uint8

// The range of peer IDs: 8 players and 32 spectators.
const (
	FirstSpectator PeerID = sim.MaxSeats
	MaxSpectators         = link.MaxSpectators
	MaxPeers              = sim.MaxSeats + MaxSpectators
)

// Referee is the peer that rules on a match with [Config.Refereed].
const Referee PeerID = MaxPeers

// MaxPacketSize is the most bytes that a match sends or takes in one packet: 16 KiB.
const MaxPacketSize = link.MaxPacketSize

// Lane is one of the two ways to a peer.
type Lane uint8

const (
	// Lossy packets may be lost, repeated or reordered.
	Lossy Lane = iota
	// Reliable packets arrive once and in order, for as long as the link lasts.
	Reliable
)

// Packet is a message from a peer.
type Packet struct {
	From PeerID
	Lane Lane
	Data []byte
	// Waited is how long ago the packet arrived. It keeps the time between
	// two display frames out of the measured round trip. It is 0 if that is not known.
	Waited time.Duration
}

// Transport carries a match's packets, each of 1 to [MaxPacketSize] bytes, whole. No method may block, and
// only one goroutine at a time calls any. The reliable lane must take 544 KiB that its peer has yet to
// read. Package transporttest checks all this, and package datagram makes a Transport of plain datagrams.
//
// It may also have a method Relayed(PeerID) bool, as package rtc's does. A match sends a
// state to a relayed peer at no more than 384 KiB a second, which Retick's relay allows.
type Transport interface {
	// Send queues data for a peer, or discards it if the link is down. The
	// caller reuses data afterwards.
	Send(to PeerID, lane Lane, data []byte)
	// Receive returns the next packet from either lane of any peer, if there
	// is one. Its Data is valid until the next call of Receive. From must be authentic.
	Receive() (Packet, bool)
	// Up reports whether both lanes to a peer are open.
	Up(PeerID) bool
}

// offline is the transport of a match on one machine.
type offline struct{}

func (offline) Up(PeerID) bool            { return false }
func (offline) Send(PeerID, Lane, []byte) {}
func (offline) Receive() (Packet, bool)   { return Packet{}, false }
