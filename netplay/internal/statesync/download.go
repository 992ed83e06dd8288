package statesync

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// restartGap is the wait before a state that has changed on its way is asked for again. A few
// packets can inflate to a whole state, so a sender must not be able to start one after another.
const restartGap = 500 * time.Millisecond

// Transfer describes a state on its way here.
type Transfer struct {
	ID     uint16
	From   agree.Machine
	Repair bool // and not a join
	// Begun says that the first chunk has come, with Frame and Hash.
	Begun, Whole bool
	Frame        sim.Frame
	Hash         uint64
}

// download fetches one state at a time. The receiver drives it, so a sender keeps nothing
// for a machine that has gone.
type download struct {
	clock *clock.Clock
	links *link.Links

	Transfer
	active   bool
	asked    bool  // for this ID
	want     Claim // of a repair: this machine's checksum, which differed
	stream   inflater
	damage   error // in the stream, which ends it
	pulledAt time.Duration
}

func (d *download) start(from agree.Machine, repair bool, want Claim) {
	d.stop()
	d.ID++
	d.active, d.From, d.Repair, d.want = true, from, repair, want
}

func (d *download) stop() {
	*d = download{clock: d.clock, links: d.links, Transfer: Transfer{ID: d.ID}}
}

// take ends the download, and returns its whole state.
func (d *download) take() packed {
	state := packed{d.Frame, d.Hash, d.stream.state}
	d.stop()
	return state
}

// pull asks for what is missing, which also acknowledges what has come.
func (d *download) pull() {
	if d.active && !d.Whole && d.clock.Due(&d.pulledAt, link.RetryGap) {
		d.asked = true
		d.send(0, 0)
	}
}

func (d *download) send(probe uint16, held time.Duration) {
	pull := Pull{ID: d.ID, Offset: d.stream.received, Probe: probe, Held: held, Repair: d.Repair, Frame: d.want.Frame, Hash: d.want.Hash}
	d.links.Send(d.From, pull.Append(d.links.Buffer()))
}

func (d *download) onChunk(from agree.Machine, chunk *Chunk, waited time.Duration, fits bool, horizon sim.Frame) error {
	switch {
	case !d.asked || from != d.From || chunk.ID != d.ID || d.Whole || d.damage != nil:
		return nil
	case !fits:
		return wire.ErrRefused
	case d.Repair && chunk.Frame > horizon:
		d.stop() // the sender has left this machine far behind
		return nil
	case !d.Begun:
		d.Begun, d.stream.size, d.Frame, d.Hash = true, chunk.Size, chunk.Frame, chunk.Hash
	case chunk.Size != d.stream.size || chunk.Frame != d.Frame || chunk.Hash != d.Hash:
		d.start(d.From, d.Repair, d.want) // the sender had forgotten this one
		d.pulledAt = d.clock.Now() + restartGap
		return nil
	}
	if overlap := d.stream.received - chunk.Offset; overlap >= 0 && overlap < len(chunk.Data) {
		d.damage = d.stream.write(chunk.Data[overlap:])
		d.pulledAt = 0
	}
	d.Whole = d.damage == nil && len(d.stream.state) == d.stream.size
	if chunk.Probe != 0 {
		d.send(chunk.Probe, waited)
	}
	return nil
}
