package datagram

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/wire"
)

// parts splits the lossy packets that are too long for one datagram, and joins them again. A
// packet is lost if any part is.
type parts struct {
	sent uint16
	// open holds the newest few, by their number, since the parts of two may be mixed.
	open [4]partial
}

type partial struct {
	number  uint16
	missing uint16 // a bit for each part
	data    []byte
}

func (p *parts) send(l *link, data []byte, now time.Time) {
	p.sent++
	index := byte(0)
	for part := range slices.Chunk(data, maxPayload) {
		fields := append(wire.U16(wire.U16(l.begin(kindPart), p.sent), uint16(len(data))), index)
		l.write(append(fields, part...), now)
		index++
	}
}

// take returns the packet that a part completes, or nil.
func (p *parts) take(r *wire.Reader) []byte {
	number, size, index, data := r.U16(), int(r.U16()), int(r.U8()), r.Tail()
	start := index * maxPayload
	if r.Finish() != nil || size > netplay.MaxPacketSize || start >= size || len(data) != min(size-start, maxPayload) {
		return nil
	}
	open := &p.open[int(number)%len(p.open)]
	if open.number != number || len(open.data) != size {
		count := (size + maxPayload - 1) / maxPayload
		*open = partial{number, 1<<count - 1, slices.Grow(open.data[:0], size)[:size]}
	}
	if open.missing&(1<<index) == 0 {
		return nil
	}
	open.missing &^= 1 << index
	copy(open.data[start:], data)
	if open.missing != 0 {
		return nil
	}
	return open.data
}
