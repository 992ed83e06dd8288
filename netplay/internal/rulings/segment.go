package rulings

import (
	"errors"
	"math"

	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// segmentFormat is the first byte of a segment. The tick rate follows, and a batch of each
// machine, all of the same frames.
const segmentFormat = 1

// Segment returns the rulings from one frame up to another, which every stream must have, to store.
func Segment(streams []Stream, tickRate int, from, to sim.Frame) []byte {
	segment := []byte{segmentFormat, byte(tickRate)}
	for m := range streams {
		_, batch, _ := streams[m].Pack(nil, from, to, math.MaxInt32)
		segment = batch.append(segment)
	}
	return segment
}

// Extend adds a segment to the streams that it continues, or changes nothing. It returns the
// match's tick rate.
func Extend(streams []Stream, segment []byte) (tickRate int, err error) {
	r := wire.NewReader(segment)
	r.Require(r.U8() == segmentFormat)
	tickRate = int(r.U8())
	r.Require(ValidRate(tickRate))
	batches := make([]Batch, len(streams))
	for m := range batches {
		batches[m].read(&r)
		end, _ := batches[m].End()
		first, _ := batches[0].End()
		r.Require(batches[m].Start == streams[m].End() && end == first)
	}
	if r.Finish() != nil {
		return 0, errors.New("a segment of the referee's log is damaged, out of order, or of a later format")
	}
	for m, batch := range batches {
		for run, ok := batch.Next(); ok; run, ok = batch.Next() {
			streams[m].Append(run)
		}
	}
	return tickRate, nil
}
