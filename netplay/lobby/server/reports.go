package server

import (
	"cmp"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/archive"
	"github.com/retick/retick/netplay/lobby/server/internal/dispatch"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/quota"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
)

const (
	// The rooms of one client may report so many matches a second, and at once. A client may upload so many
	// bytes, of which a file costs at least leastUpload. All four scale with Config.ClientSockets.
	reportRate, reportBurst = 0.25, 256
	uploadRate, uploadBurst = 16 << 20 / 3600.0, 16 << 20
	leastUpload             = 256 << 10
	// maxUploads is how many a node takes at once.
	maxUploads = 32

	// claimsTopic tells the other nodes what has been counted, since a member can move to any of them.
	claimsTopic = "reports"
)

// desyncsKept is how long desync reports are kept, and how much of them.
var desyncsKept = archive.Limits{Age: 30 * 24 * time.Hour, Bytes: 128 << 20}

// reports is what clients have told this node of their matches.
type reports struct {
	tally          *tally
	ledger         quota.Ledger
	matches, bytes *quota.Rate
	uploads        chan struct{} // holds a value for each that is under way
	desyncs        *archive.Archive[desyncAbout]
}

// startReports runs once the store and the rooms are open.
func (s *Server) startReports() (err error) {
	scale := float64(s.cfg.ClientSockets) / limits.DefaultClientSockets
	r := &reports{
		tally: newTally(), uploads: make(chan struct{}, maxUploads),
		matches: quota.NewRate(reportRate*scale, reportBurst*scale), bytes: quota.NewRate(uploadRate*scale, max(uploadBurst*scale, wire.MaxUpload)),
	}
	s.reports = r
	r.desyncs, err = archive.Open[desyncAbout](s.ctx, s.db, "desyncs", desyncsKept)
	if err != nil {
		return err
	}
	s.every(time.Minute, s.pruneReports)
	return records.Subscribe(s.ctx, s.cfg.Store, claimsTopic, func(c quota.Claim) { r.ledger.Take(c) })
}

func (s *Server) pruneReports() {
	r := s.reports
	r.matches.Prune()
	r.bytes.Prune()
	r.ledger.Prune(func(m quota.Member) bool {
		room := s.rooms.Replica.Get(m.Code).Room
		return room != nil && room.Creator == m.Creator && room.Members.ByKey(m.Key) != nil
	})
	_ = r.desyncs.Expire(s.ctx) // the store logs its own failures, and this runs again
}

// claimOf reports false unless the sender is a player, and the round is one of its room's last two.
func claimOf(from dispatch.Sender, round int) (_ quota.Claim, ok bool) {
	claim := quota.Claim{Member: quota.Member{Code: from.Room.Code, Creator: from.Room.Creator, Key: from.Member.Key}, Round: round}
	return claim, from.Member.Seats != 0 && round <= from.Room.Rounds && round >= from.Room.Rounds-1
}

// takeReport gets a report from a room's socket. It refuses none, since the player would be shown that.
func (s *Server) takeReport(from dispatch.Sender, report wire.Report) error {
	r := s.reports
	figures := cmp.Or(report.Figures, new(wire.Figures)).Clamped()
	claim, ok := claimOf(from, report.Round)
	if ok && figures.Known() {
		claim.Parts = partsOf(figures)
		claim.Parts = r.ledger.Take(claim)
	}
	if claim.Parts == 0 || !r.matches.Allow(from.Room.Creator, 1) {
		r.tally.ignore()
		return nil
	}
	s.cfg.Store.Publish(claimsTopic, wire.Encode(claim))
	r.tally.add(figures, claim.Parts)
	return nil
}
