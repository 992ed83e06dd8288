// Package reports takes what clients tell a node of their matches. It decides which figures count: each
// part of a member's match once, and only so much from one client. And it keeps their desync reports.
package reports

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/archive"
	"github.com/retick/retick/netplay/lobby/server/internal/dispatch"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

const (
	// The rooms of one client may report so many matches a second, and at once. A client may upload so many
	// bytes, of which a file costs at least leastUpload. All four scale with Config.ClientSockets.
	reportRate, reportBurst = 0.25, 256
	uploadRate, uploadBurst = 16 << 20 / 3600.0, 16 << 20
	leastUpload             = 256 << 10
	// maxUploads is how many a node takes at once.
	maxUploads = 32

	// Topic tells the other nodes what has been counted, since a member can move to any of them.
	Topic = "reports"
)

type Config struct {
	Store         kv.Store
	DB            *records.DB
	ClientSockets int
	Log           *slog.Logger
}

// Collector is a node's. It is safe for concurrent use.
type Collector struct {
	Ledger Ledger

	cfg            Config
	matches, bytes *limits.Rate
	uploads        chan struct{} // holds a value for each that is under way
	desyncs        *archive.Archive[Desync]
}

// Open returns a collector that hears the other nodes until ctx ends.
func Open(ctx context.Context, cfg Config) (c *Collector, err error) {
	scale := float64(cfg.ClientSockets) / limits.DefaultClientSockets
	c = &Collector{
		cfg: cfg, uploads: make(chan struct{}, maxUploads),
		matches: limits.NewRate(reportRate*scale, reportBurst*scale), bytes: limits.NewRate(uploadRate*scale, max(uploadBurst*scale, wire.MaxUpload)),
	}
	c.desyncs, err = archive.Open[Desync](ctx, cfg.DB, "desyncs", desyncsKept)
	if err != nil {
		return nil, err
	}
	return c, records.Subscribe(ctx, cfg.Store, Topic, func(claim Claim) { c.Ledger.Take(claim) })
}

// Prune forgets the members who have left their rooms, and the desync reports that are too old.
func (c *Collector) Prune(ctx context.Context, roomOf func(code string) *room.Room) {
	c.matches.Prune()
	c.bytes.Prune()
	c.Ledger.Prune(func(m Member) bool {
		r := roomOf(m.Code)
		return r != nil && r.Creator == m.Creator && r.Members.ByKey(m.Key) != nil
	})
	_ = c.desyncs.Expire(ctx) // the store logs its own failures, and this runs again
}

// Take returns a report's figures within their limits, and the parts of them that count, if any.
func (c *Collector) Take(from dispatch.Sender, report wire.Report) (wire.Figures, Parts) {
	figures := cmp.Or(report.Figures, new(wire.Figures)).Clamped()
	claim, ok := claimOf(from, report.Round)
	if ok && figures.Known() {
		claim.Parts = partsOf(figures)
		claim.Parts = c.Ledger.Take(claim)
	}
	if claim.Parts == 0 || !c.matches.Allow(from.Room.Creator, 1) {
		return figures, 0
	}
	c.cfg.Store.Publish(Topic, wire.Encode(claim))
	return figures, claim.Parts
}

// claimOf reports false unless the sender is a player, and the round is one of its room's last two.
func claimOf(from dispatch.Sender, round int) (_ Claim, ok bool) {
	claim := Claim{Member: Member{Code: from.Room.Code, Creator: from.Room.Creator, Key: from.Member.Key}, Round: round}
	return claim, from.Member.Seats != 0 && round <= from.Room.Rounds && round >= from.Room.Rounds-1
}

// partsOf returns what some figures report.
func partsOf(f wire.Figures) Parts {
	parts := Match
	if f.Failure != "" {
		parts |= Failure
	}
	if f.Played > 0 || f.Desyncs > 0 {
		parts |= Figures
	}
	return parts
}
