package statesync

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
	"golang.org/x/time/rate"
)

const (
	// A machine takes evidence three times in a row, and then once a minute. That packs two states,
	// and any peer can ask for it with a false checksum.
	evidenceBurst, evidenceGap = 3, time.Minute
	// reportWait is how long a mismatch waits for a repair of this machine, which would give a better report.
	reportWait = time.Second
)

// Claim is a machine's checksum of a checkpoint. The zero value is none.
type Claim struct {
	Frame sim.Frame
	Hash  uint64
}

// Mismatch is a desync that has not changed this machine's state.
type Mismatch struct {
	Frame  sim.Frame
	Seats  sim.SeatSet // of the machine that differed
	Report []byte      // a file for `retick desync`
}

// desyncs counts the desyncs with each other machine, and sees to it that each side has a report: the
// side that is repaired has its [Fault], and any other a [Mismatch]. A desync lasts from a
// checksum that differs until a later one is equal.
//
// Invariant: pending, unless nil, was taken before this machine did anything about that mismatch.
type desyncs struct {
	clock *clock.Clock
	cfg   *Config

	builds [agree.MaxMachines]wire.Build
	links  [agree.MaxMachines]agreement
	open   agree.Set // the machines whose last checksum differed
	total  int

	limiter   *rate.Limiter
	pending   *evidence
	dispute   Claim // this machine's side of the newest desync
	disputeAt time.Duration
}

// agreement is how another machine's checksums have compared with this one's.
type agreement struct {
	desyncs  int
	agreed   sim.Frame // the last that was equal
	differed sim.Frame // the last that was not
}

func (d *desyncs) equal(with agree.Machine, frame sim.Frame) {
	if a := &d.links[with]; frame >= a.differed {
		a.agreed = frame
		d.open &^= agree.Only(with)
	}
}

// differs takes another machine's checksum, which is not this one's own.
func (d *desyncs) differs(with agree.Machine, theirs Claim, own uint64, from archive) {
	a, p := &d.links[with], d.pending
	a.differed = max(a.differed, theirs.Frame)
	if d.open.Has(with) {
		// The two sides may notice at different frames. Both report the earlier, so that their states compare.
		if p != nil && p.with == with && theirs.Frame < p.theirs.Frame {
			d.pending, d.dispute = from.evidence(with, theirs, a.agreed), Claim{theirs.Frame, own}
		}
		return
	}
	if d.open == 0 {
		d.total++
	}
	d.open |= agree.Only(with)
	a.desyncs++
	if p != nil {
		return
	}
	d.dispute, d.disputeAt = Claim{theirs.Frame, own}, d.clock.Now()
	if d.limiter.AllowN(d.clock.Time(), 1) {
		d.pending = from.evidence(with, theirs, a.agreed)
	}
}

// repaired notes that this machine was wrong. It may have found that by itself, before any checksum showed it.
func (d *desyncs) repaired() {
	d.pending = nil // the fault's report has both states
	if d.open == 0 && len(d.cfg.Machines) > 1 {
		d.total++
	}
}

// flush reports any pending mismatch.
func (d *desyncs) flush(from archive) {
	if p := d.pending; p != nil {
		d.pending = nil
		d.cfg.OnMismatch(Mismatch{p.theirs.Frame, d.cfg.Machines[p.with], from.report(p, d.machines(agree.Only(p.with)))})
	}
}

// machines describes the match's machines for a report.
func (d *desyncs) machines(differed agree.Set) (all []replay.Machine) {
	for i, seats := range d.cfg.Machines {
		if m := agree.Machine(i); m == d.cfg.Self {
			all = append(all, replay.Machine{Seats: seats, Reporting: true, Build: d.cfg.Build})
		} else {
			all = append(all, replay.Machine{Seats: seats, Differed: differed.Has(m), Build: d.builds[m].Unpack()})
		}
	}
	if d.cfg.Self.Spectator() {
		all = append(all, replay.Machine{Reporting: true, Build: d.cfg.Build})
	}
	return all
}

// Introduce takes a player's build, for the reports.
func (s *Sync) Introduce(m agree.Machine, build wire.Build) { s.desyncs.builds[m] = build }

// Desyncs counts those with a player's machine.
func (s *Sync) Desyncs(with agree.Machine) int { return s.desyncs.links[with].desyncs }

// Dispute returns this machine's checksum of the frame at which it has lately differed from another, if it has.
func (s *Sync) Dispute() Claim {
	if s.clock.Since(s.desyncs.disputeAt) >= reportWait {
		return Claim{}
	}
	return s.desyncs.dispute
}

// OnDispute takes a player's. That may have been repaired before any checksum that showed it came here.
func (s *Sync) OnDispute(from agree.Machine, theirs Claim) {
	d := &s.desyncs
	own, kept := s.checkpoints.hashAt(theirs.Frame)
	if theirs == (Claim{}) || !kept || own == theirs.Hash {
		return
	}
	if d.open.Has(from) || theirs.Frame > d.links[from].differed {
		d.differs(from, theirs, own, s.checkpoints)
	}
}

// ReportIfDue reports a mismatch that no repair of this machine has followed.
func (s *Sync) ReportIfDue() {
	if s.desyncs.pending != nil && !s.download.active && s.clock.Since(s.desyncs.disputeAt) >= reportWait {
		s.FlushReport()
	}
}

// FlushReport reports a mismatch at once, if one is waiting for a repair.
func (s *Sync) FlushReport() { s.desyncs.flush(s.checkpoints) }
