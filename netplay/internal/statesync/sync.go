// Package statesync keeps the machines' states equal. It compares checksums of confirmed
// frames, and sends a whole state to a machine that has desynced or is joining.
//
// Two machines that agree on a checkpoint are taken to be right. When two disagree, either
// may be wrong, so the one that is asked for its state first re-simulates from the last
// checkpoint that it knows to be right.
package statesync

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
	"golang.org/x/time/rate"
)

// A machine repairs its state three times in a row, then once in five seconds. A game that
// is not deterministic would otherwise spend all its time on repairs.
const (
	repairBurst = 3
	repairGap   = 5 * time.Second
)

// Game is what a [Sync] needs to know of the game.
type Game[S any, I comparable] struct {
	States *sim.Layout[S]
	Inputs *sim.Layout[I]
	Header replay.Header
}

// Config is what it needs to know of the match.
type Config struct {
	// Self, Machines and Build go into desync reports.
	Self     agree.Machine
	Machines []sim.SeatSet
	Build    replay.Build
	// Record, unless nil, is told of each state that comes from another machine.
	Record *replay.Recorder
	// SelfRepair has a mismatch repaired only by re-simulating, never with another's state.
	SelfRepair bool

	OnRepair   func(Fault)
	OnMismatch func(Mismatch)
	OnUnstable func() // repairs are being held back
}

// Stats count a machine's desyncs and repairs, and give the last checksum that equalled another's.
type Stats struct {
	Desyncs  int
	Repairs  int
	Checked  sim.Frame
	Checksum uint64
}

// Sync takes a checkpoint of every 12th confirmed frame, and acts on what other machines
// say of theirs.
//
// Invariant: the confirmed frame moves only through Confirm, so no checkpoint is missed.
type Sync struct {
	clock       *clock.Clock
	cfg         Config
	timeline    *rollback.Progress
	confirm     func(limit sim.Frame) // the timeline's
	checkpoints archive
	newest      sim.Frame // of them
	download    download
	uploads     uploads
	desyncs     desyncs

	remote   [agree.MaxMachines]checksum
	due      bool // there is a new checkpoint or checksum to compare
	wrong    bool // the reference's last checksum differed
	repairs  *rate.Limiter
	unstable bool // OnUnstable has been called, and still holds
	stats    Stats
}

// checksum is another machine's, waiting for this one to reach its frame.
type checksum struct {
	frame   sim.Frame
	hash    uint64
	waiting bool
}

// New returns the state sync of a timeline at its first frame. Checkpoints count from there.
func New[S any, I, E comparable](c *clock.Clock, links *link.Links, timeline *rollback.Timeline[S, I, E], game Game[S, I], cfg Config) *Sync {
	kept := &checkpoints[S, I, E]{Game: game, timeline: timeline, spare: new(checkpoint[S])}
	for i := range kept.ring {
		kept.ring[i] = new(checkpoint[S])
	}
	kept.restart(timeline.Head(), timeline.Newest())
	s := &Sync{
		clock: c, cfg: cfg, timeline: &timeline.Progress, confirm: timeline.Confirm, checkpoints: kept, newest: timeline.Head(),
		download: download{clock: c, links: links}, uploads: newUploads(c, links),
		repairs: rate.NewLimiter(rate.Every(repairGap), repairBurst),
	}
	s.desyncs = desyncs{clock: c, cfg: &s.cfg, limiter: rate.NewLimiter(rate.Every(evidenceGap), evidenceBurst)}
	kept.machines = func() []replay.Machine { return s.desyncs.machines(s.desyncs.open) }
	return s
}

// Stats returns the counts so far.
func (s *Sync) Stats() Stats {
	stats := s.stats
	stats.Desyncs = s.desyncs.total
	return stats
}

// Newest returns the frame of the newest checkpoint.
func (s *Sync) Newest() sim.Frame { return s.newest }

// Checksum returns the newest checkpoint's.
func (s *Sync) Checksum() uint64 {
	hash, _ := s.checkpoints.hashAt(s.newest)
	return hash
}

// Trusted returns the frame and checksum of the newest checkpoint that is known to be right.
func (s *Sync) Trusted() (sim.Frame, uint64) { return s.checkpoints.trusted() }

// Confirm confirms the timeline's frames up to a limit. It stops at each checkpoint on the
// way, since the timeline may keep no state from before the confirmed frame.
func (s *Sync) Confirm(limit sim.Frame) {
	for {
		next := s.newest + wire.CheckpointEvery
		s.confirm(min(limit, next))
		if s.timeline.Confirmed() < next {
			return
		}
		s.checkpoints.record()
		s.newest, s.due = next, true
	}
}

// Offer takes another machine's checksum. One that is still waiting is kept, or a machine
// that lags would never compare any.
func (s *Sync) Offer(from agree.Machine, frame sim.Frame, hash uint64) {
	if c := &s.remote[from]; !c.waiting && frame >= c.frame {
		*c = checksum{frame, hash, true}
	}
	s.due = true
}

// Forget drops what a machine has offered.
func (s *Sync) Forget(m agree.Machine) {
	s.remote[m] = checksum{}
	s.desyncs.open &^= agree.Only(m)
}

// Compare compares a machine's checksum with this one's, once that is possible.
func (s *Sync) Compare(with agree.Machine) (frame sim.Frame, equal, compared bool) {
	c := &s.remote[with]
	if !c.waiting || c.frame > s.newest {
		return 0, false, false
	}
	c.waiting = false
	own, compared := s.checkpoints.hashAt(c.frame)
	equal = compared && own == c.hash
	if equal {
		s.checkpoints.trust(c.frame)
		if c.frame >= s.stats.Checked {
			s.stats.Checked, s.stats.Checksum = c.frame, c.hash
		}
	}
	return c.frame, equal, compared
}

// count notes the comparison that has just been made with a machine, for the desyncs.
func (s *Sync) count(with agree.Machine, equal bool) {
	c := &s.remote[with]
	if equal {
		s.desyncs.equal(with, c.frame)
		return
	}
	own, _ := s.checkpoints.hashAt(c.frame)
	s.desyncs.differs(with, Claim{c.frame, c.hash}, own, s.checkpoints)
}

// Resolve starts or calls off a repair, after a comparison with the machine whose state
// this one takes.
func (s *Sync) Resolve(reference agree.Machine, frame sim.Frame, equal bool) {
	s.count(reference, equal)
	if s.cfg.SelfRepair {
		if !equal {
			s.Recheck() // if the fault is the other's, that finds it the same way
		}
		return
	}
	s.wrong = !equal
	switch d := &s.download; {
	case equal && d.active && frame >= d.want.Frame:
		d.stop() // the fault was the reference's, and it has repaired itself
	case !equal && !d.active && s.mayRepair():
		s.checkpoints.pin(frame)
		own, _ := s.checkpoints.hashAt(frame)
		d.start(reference, true, Claim{frame, own})
	}
}

// Due reports whether a member has anything to compare or to fetch.
func (s *Sync) Due() bool { return s.due || s.download.active }

// CompareAll compares a member's checksums with those of the others.
func (s *Sync) CompareAll(others agree.Set, reference agree.Machine) {
	s.due = false
	s.desyncs.open &= others // one with a machine that has left is over
	for m := range others.All() {
		if frame, equal, compared := s.Compare(m); compared && (m == reference || s.cfg.SelfRepair) {
			s.Resolve(m, frame, equal)
		} else if compared {
			s.count(m, equal)
		}
	}
	if s.download.active && s.download.From != reference {
		s.download.stop()
	}
	s.ReportIfDue()
}

// TrustAll takes the newest checkpoint to be right, in a match with no other machine.
func (s *Sync) TrustAll() { s.checkpoints.trust(s.newest) }

// RecheckIfUnmatched has a member that nobody agrees with check its state by itself: at
// once if it is alone, and otherwise before the checkpoints run out. It waits while the host
// disagrees, since only the host's state ends that.
func (s *Sync) RecheckIfUnmatched(alone, host bool) {
	trusted, _ := s.Trusted()
	age := s.newest - trusted
	if age > 0 && alone || age >= keptCheckpoints*wire.CheckpointEvery && (host || !s.wrong) {
		s.Recheck()
	}
}

// Recheck re-simulates the recent past, and repairs the state if that gives another result.
func (s *Sync) Recheck() {
	if s.clock.Allows(s.repairs) {
		s.repaired(s.checkpoints.recheck())
		return
	}
	s.mayRepair()
	s.TrustAll()
}

func (s *Sync) mayRepair() bool {
	if s.repairs.TokensAt(s.clock.Time()) == repairBurst {
		s.unstable = false
	}
	allowed := s.clock.Allows(s.repairs)
	if !allowed && !s.unstable {
		s.unstable = true
		s.cfg.OnUnstable()
	}
	return allowed
}

func (s *Sync) repaired(f Fault) {
	s.wrong = false
	if f.Fields != nil {
		s.desyncs.repaired()
		s.stats.Repairs++
		s.clock.Spend(s.repairs)
		s.cfg.OnRepair(f)
	}
}

// Request starts fetching a state to join with, unless one is on its way. It replaces a
// repair, which waits for its frame to be reached, and now never would.
func (s *Sync) Request(from agree.Machine) {
	if !s.download.active || s.download.Repair {
		s.download.start(from, false, Claim{})
	}
}

// Cancel calls off any download, when this machine changes its role or its source.
func (s *Sync) Cancel() {
	s.download.stop()
	s.wrong = false
}

// OnChunk takes a part of the state that is being fetched.
func (s *Sync) OnChunk(from agree.Machine, packet []byte, waited time.Duration) error {
	var chunk Chunk
	if err := chunk.Decode(packet); err != nil {
		return err
	}
	horizon := s.timeline.Head() + rollback.MaxAhead
	fits := s.checkpoints.fits(chunk.Size) && (chunk.Frame-s.newest)%wire.CheckpointEvery == 0
	return s.download.onChunk(from, &chunk, waited, fits, horizon)
}

// Transfer describes the state that is being fetched.
func (s *Sync) Transfer() Transfer { return s.download.Transfer }

// Fetch asks for the rest of the state. When that of a repair is whole and its frame has been
// reached, it repairs the timeline and reports so. An error is why the state was refused.
func (s *Sync) Fetch() (repaired bool, err error) {
	d := &s.download
	if d.damage != nil {
		return false, d.damage
	}
	d.pull()
	if !d.Whole || !d.Repair || d.Frame > s.newest {
		return false, nil
	}
	state := d.take()
	if state.frame < s.timeline.Oldest() {
		return false, nil
	}
	fault, err := s.checkpoints.adopt(state)
	if err != nil {
		return false, err
	}
	if s.cfg.Record != nil {
		s.cfg.Record.Repair(state.frame, state.data)
	}
	s.repaired(fault)
	return true, nil
}

// Replace starts the timeline anew from the whole state that was fetched to join with.
func (s *Sync) Replace() error {
	state := s.download.take()
	s.FlushReport() // while the timeline has its inputs
	if err := s.checkpoints.replace(state); err != nil {
		return err
	}
	if s.cfg.Record != nil {
		s.cfg.Record.Restart(state.frame, state.frame, state.data)
	}
	s.newest, s.remote, s.wrong = state.frame, [agree.MaxMachines]checksum{}, false
	s.stats.Checked, s.stats.Checksum = state.frame, state.hash
	return nil
}

// OnPull answers a member or a follower that asks for this member's state.
func (s *Sync) OnPull(from agree.Machine, pull *Pull, waited time.Duration) {
	if pull.Repair && !from.Spectator() {
		s.OnDispute(from, Claim{pull.Frame, pull.Hash})
	}
	// A machine that is itself waiting for a repair has no new state to give.
	s.uploads.onPull(from, pull, waited, !s.download.active, func() packed {
		// The asker's mismatch may be this machine's fault, and a newcomer must not inherit one.
		s.Recheck()
		switch {
		case pull.Repair:
			return s.checkpoints.export(pull.Frame)
		case from.Spectator():
			return s.checkpoints.export(s.newest)
		}
		trusted, _ := s.Trusted()
		return s.checkpoints.export(trusted)
	})
}

// Upload sends the next chunks of the states that have been asked for.
func (s *Sync) Upload() {
	if s.uploads.busy {
		s.uploads.send()
	}
}

// Restarted forgets the state that was on its way to a machine's earlier process.
func (s *Sync) Restarted(m agree.Machine) { s.uploads.to[m] = upload{} }

// Save returns the confirmed state.
func (s *Sync) Save() *replay.Save { return s.checkpoints.saveConfirmed() }

// RecordPredictions ends the replay with the unconfirmed steps, up to any that panicked.
// Confirmed steps could not follow those.
func (s *Sync) RecordPredictions() {
	if s.cfg.Record != nil {
		s.checkpoints.recordPredictions(s.cfg.Record)
		_ = s.cfg.Record.Close() // its owner gets any error from closing it again
	}
}
