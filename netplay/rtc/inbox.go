package rtc

import (
	"bytes"
	"encoding/binary"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
)

// inboxSize bounds each lane's unread bytes, headers included. The reliable
// lane has room for twice what a match keeps in flight.
var inboxSize = [...]int{netplay.Lossy: 64 << 10, netplay.Reliable: 2 * reliableInFlight}

// A packet is stored after its length (2 bytes) and arrival time (8 bytes).
const headerSize = 10

var epoch = time.Now()

// inbox holds one connection's unread packets. It allocates only to grow.
type inbox struct {
	mu    sync.Mutex
	lanes [2]bytes.Buffer
	turn  netplay.Lane // of the packet that pop last returned
}

// push stores a packet of at most MaxPacketSize. A full lossy lane forgets its
// oldest packets; a full reliable lane cannot, and reports false.
func (b *inbox) push(lane netplay.Lane, data []byte) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	queue := &b.lanes[lane]
	for queue.Len()+headerSize+len(data) > inboxSize[lane] {
		if lane == netplay.Reliable {
			return false
		}
		next(queue)
	}
	var header [headerSize]byte
	binary.LittleEndian.PutUint16(header[:], uint16(len(data)))
	binary.LittleEndian.PutUint64(header[2:], uint64(time.Since(epoch)))
	queue.Write(header[:])
	queue.Write(data)
	return true
}

// pop copies the next packet into buf. The lanes take turns.
func (b *inbox) pop(buf []byte) (data []byte, waited time.Duration, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for range b.lanes {
		b.turn ^= 1
		if queue := &b.lanes[b.turn]; queue.Len() > 0 {
			data, arrived := next(queue)
			return append(buf[:0], data...), time.Since(epoch) - arrived, true
		}
	}
	return nil, 0, false
}

func next(queue *bytes.Buffer) (data []byte, arrived time.Duration) {
	header := queue.Next(headerSize)
	arrived = time.Duration(binary.LittleEndian.Uint64(header[2:]))
	return queue.Next(int(binary.LittleEndian.Uint16(header))), arrived
}
