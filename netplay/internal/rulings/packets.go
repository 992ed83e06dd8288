package rulings

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Checksum is that of a machine's newest checkpoint, with what the other machines need for their
// desync reports. The referee passes it on whole. The zero value is none.
type Checksum struct {
	Frame sim.Frame
	Hash  uint64
	// Dispute, unless zero, is the sender's checksum of a frame at which it has just differed from another.
	Dispute statesync.Claim
	// Build, unless empty, is the sender's. Asks says that it wants the others'.
	Build wire.Build
	Asks  bool
}

func (c *Checksum) append(b []byte) []byte {
	disputes, introduces := c.Dispute != statesync.Claim{}, c.Build != ""
	b = wire.Flags(wire.U64(wire.Number(b, c.Frame), c.Hash), disputes, introduces, c.Asks)
	if disputes {
		b = wire.U64(wire.Number(b, c.Dispute.Frame), c.Dispute.Hash)
	}
	if introduces {
		b = c.Build.Append(b)
	}
	return b
}

func (c *Checksum) read(r *wire.Reader) {
	var disputes, introduces bool
	*c = Checksum{Frame: r.Frame(), Hash: r.U64()}
	r.Flags(&disputes, &introduces, &c.Asks)
	if disputes {
		c.Dispute = statesync.Claim{Frame: r.Frame(), Hash: r.U64()}
	}
	if introduces {
		c.Build = r.Build()
	}
}

// ValidRate reports whether a game can have so many ticks a second.
func ValidRate(rate int) bool { return rate >= 10 && rate <= 240 }

// Submission is what a player or a spectator sends the referee. Each says all that the sender
// has to say, so the next makes up for a lost one.
type Submission struct {
	Quits, Pauses bool
	// Opens says that the sender's first bundle holds its players' setups. It does not play without them.
	Opens    bool
	Attempt  uint16
	Sequence uint16
	TickRate uint8 // of the sender's game
	// Held is how far the sender has each machine's rulings, by the referee of Epoch.
	Epoch uint32
	Held  agree.Frames
	// Own is the sender's inputs that are not yet ruled on.
	Own Batch

	// HasReport covers the fields after it.
	HasReport bool
	Report    timesync.Report
	Checksum  Checksum
}

// Append adds the packet of a match of so many machines.
func (p *Submission) Append(b []byte, machines int) []byte {
	b = wire.Flags(append(b, byte(wire.KindSubmission)), p.Quits, p.Pauses, p.HasReport, p.Opens)
	b = wire.Number(wire.U16(wire.Number(b, int(p.Attempt)), p.Sequence), p.Epoch)
	b = append(b, p.TickRate)
	for _, frame := range p.Held[:machines] {
		b = wire.Number(b, frame)
	}
	b = p.Own.append(b)
	if p.HasReport {
		b = p.Checksum.append(p.Report.Append(b))
	}
	return b
}

// Decode reads the packet of a match of so many machines.
func (p *Submission) Decode(packet []byte, machines int) error {
	r := wire.NewReader(packet)
	r.Require(r.U8() == byte(wire.KindSubmission))
	r.Flags(&p.Quits, &p.Pauses, &p.HasReport, &p.Opens)
	p.Attempt, p.Sequence, p.Epoch = uint16(r.Number(math.MaxUint16)), r.U16(), uint32(r.Number(math.MaxUint32))
	p.TickRate = r.U8()
	r.Require(ValidRate(int(p.TickRate)))
	for m := range machines {
		p.Held[m] = r.Frame()
	}
	p.Own.read(&r)
	if p.HasReport {
		p.Report.Read(&r)
		p.Checksum.read(&r)
	}
	return r.Finish()
}

// AttemptOf returns the Attempt of a submission without decoding the rest, or 0 if it has none.
func AttemptOf(packet []byte) uint16 {
	r := wire.NewReader(packet)
	r.U8() // the kind
	r.U8() // the flags
	return uint16(r.Number(math.MaxUint16))
}

// CalmGap is the longest time between two rulings to a player.
const CalmGap = 30 * time.Millisecond

// Ruling is what the referee sends a player or a spectator.
type Ruling struct {
	Running  bool  // its clock is
	Closed   bool  // nothing follows Confirmed
	TooLong  bool  // it closes because the match has reached its limit
	Farewell bool  // it has heard that the receiver quits
	NoPause  bool  // it grants none
	TickRate uint8 // 0 until it has heard a player
	Epoch    uint32
	Sequence uint16
	// Confirmed is how far the rulings are stored. Another referee may rule otherwise on the rest.
	Confirmed sim.Frame
	// Clock is the referee's, in frames. It is below 0 just before the start.
	Clock float64

	// Asking holds the machines that want a pause. Stop, unless 0, is the frame of one that they
	// have all agreed to, and ResumesIn, unless 0, the time until that ends.
	Asking    agree.Set
	Stop      sim.Frame
	ResumesIn time.Duration

	// Batches has the rulings that the receiver lacks, for the machines in Ruled.
	Ruled   agree.Set
	Batches [agree.MaxMachines]Batch

	// HasReport covers the fields after it.
	HasReport bool
	Report    timesync.Report
	// Farthest is the longest round trip of the other players who are present.
	Farthest  time.Duration
	Checked   agree.Set
	Checksums [agree.MaxMachines]Checksum
}

// A clock is sent in sixteenths of a frame, from so many frames before 0.
const clockUnits, clockOffset = 16, 1 << 15

func (p *Ruling) Append(b []byte) []byte {
	b = wire.Flags(append(b, byte(wire.KindRuling)), p.Running, p.Closed, p.Farewell, p.Asking != 0 || p.Stop != 0, p.HasReport, p.NoPause, p.TooLong)
	b = wire.Number(wire.U16(wire.Number(append(b, p.TickRate), p.Epoch), p.Sequence), p.Confirmed)
	whole, fraction := math.Modf(max(p.Clock+clockOffset, 0))
	b = append(wire.Number(b, int(whole)), byte(fraction*clockUnits))
	if p.Asking != 0 || p.Stop != 0 { // the time is rounded up, since 0 says that the pause goes on
		b = wire.U16(wire.Number(append(b, byte(p.Asking)), p.Stop), uint16((p.ResumesIn + time.Millisecond - 1).Milliseconds()))
	}
	b = append(b, byte(p.Ruled))
	for m := range p.Ruled.All() {
		b = p.Batches[m].append(b)
	}
	if p.HasReport {
		b = append(wire.U16(p.Report.Append(b), uint16(p.Farthest.Milliseconds())), byte(p.Checked))
		for m := range p.Checked.All() {
			b = p.Checksums[m].append(b)
		}
	}
	return b
}

func (p *Ruling) Decode(packet []byte) error {
	var hasPause bool
	r := wire.NewReader(packet)
	r.Require(r.U8() == byte(wire.KindRuling))
	r.Flags(&p.Running, &p.Closed, &p.Farewell, &hasPause, &p.HasReport, &p.NoPause, &p.TooLong)
	p.TickRate, p.Epoch, p.Sequence, p.Confirmed = r.U8(), uint32(r.Number(math.MaxUint32)), r.U16(), r.Frame()
	p.Clock = float64(r.Frame()) + float64(r.U8()%clockUnits)/clockUnits - clockOffset
	p.Asking, p.Stop, p.ResumesIn, p.Checked = 0, 0, 0, 0
	if hasPause {
		p.Asking, p.Stop, p.ResumesIn = r.Set(), r.Frame(), time.Duration(r.U16())*time.Millisecond
	}
	p.Ruled = r.Set()
	for m := range p.Ruled.All() {
		p.Batches[m].read(&r)
	}
	if p.HasReport {
		p.Report.Read(&r)
		p.Farthest, p.Checked = time.Duration(r.U16())*time.Millisecond, r.Set()
		for m := range p.Checked.All() {
			p.Checksums[m].read(&r)
		}
	}
	return r.Finish()
}

// Hint is what players with a direct link send each other: the sender's last few inputs, without
// their commands. It is only a prediction of the referee's ruling, so none is acknowledged.
type Hint struct {
	Own       Batch
	HasReport bool
	Report    timesync.Report
}

func (p *Hint) Append(b []byte) []byte {
	b = p.Own.append(wire.Flags(append(b, byte(wire.KindHint)), p.HasReport))
	if p.HasReport {
		b = p.Report.Append(b)
	}
	return b
}

func (p *Hint) Decode(packet []byte) error {
	r := wire.NewReader(packet)
	r.Require(r.U8() == byte(wire.KindHint))
	r.Flags(&p.HasReport)
	p.Own.read(&r)
	if p.HasReport {
		p.Report.Read(&r)
	}
	return r.Finish()
}
