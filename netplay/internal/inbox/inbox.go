// Package inbox holds the packets that a link has received, until its match reads them.
package inbox

import (
	"bytes"
	"encoding/binary"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
)

// InFlight is the most reliable bytes that a match leaves unacknowledged: the window of a state, and
// the chunks' own fields.
const InFlight = 544 << 10

// Size bounds each lane's unread bytes, headers included. The reliable
// lane has room for twice what a match keeps in flight.
var Size = [...]int{netplay.Lossy: 64 << 10, netplay.Reliable: 2 * InFlight}

// A packet is stored after its length (2 bytes) and arrival time (8 bytes).
const headerSize = 10

// Inbox holds one link's unread packets. It allocates only to grow, and is safe for concurrent use.
type Inbox struct {
	mu    sync.Mutex
	lanes [2]bytes.Buffer
	turn  netplay.Lane // of the packet that Pop last returned
	epoch time.Time    // when the first packet came
}

// Push stores a packet of at most MaxPacketSize. A full lossy lane forgets its
// oldest packets; a full reliable lane cannot, and reports false.
func (b *Inbox) Push(lane netplay.Lane, data []byte) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	queue := &b.lanes[lane]
	for queue.Len()+headerSize+len(data) > Size[lane] {
		if lane == netplay.Reliable {
			return false
		}
		next(queue)
	}
	if b.epoch.IsZero() {
		b.epoch = time.Now()
	}
	var header [headerSize]byte
	binary.LittleEndian.PutUint16(header[:], uint16(len(data)))
	binary.LittleEndian.PutUint64(header[2:], uint64(time.Since(b.epoch)))
	queue.Write(header[:])
	queue.Write(data)
	return true
}

// Pop copies the next packet into buf, and names a peer as its sender. The lanes take turns.
func (b *Inbox) Pop(buf []byte, from netplay.PeerID) (netplay.Packet, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for range b.lanes {
		b.turn ^= 1
		if queue := &b.lanes[b.turn]; queue.Len() > 0 {
			data, arrived := next(queue)
			return netplay.Packet{From: from, Lane: b.turn, Data: append(buf[:0], data...), Waited: time.Since(b.epoch) - arrived}, true
		}
	}
	return netplay.Packet{}, false
}

// Unread returns the bytes that wait on a lane, headers included.
func (b *Inbox) Unread(lane netplay.Lane) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lanes[lane].Len()
}

func next(queue *bytes.Buffer) (data []byte, arrived time.Duration) {
	header := queue.Next(headerSize)
	arrived = time.Duration(binary.LittleEndian.Uint64(header[2:]))
	return queue.Next(int(binary.LittleEndian.Uint16(header))), arrived
}
