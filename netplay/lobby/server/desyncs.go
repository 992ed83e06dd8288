package server

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/archive"
	"github.com/retick/retick/netplay/lobby/server/internal/dispatch"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/socket"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// DesyncReport describes a file that a player's machine has sent, for `retick desync`. Its
// texts are the client's, cut short and made safe to print.
type DesyncReport struct {
	ID   string    `json:"id"`
	At   time.Time `json:"at"`
	Size int       `json:"size"`
	// Game and Version are the room's.
	Game    string `json:"game"`
	Version string `json:"version"`
	// Match is the same in the reports of each side.
	Match string    `json:"match"`
	Frame sim.Frame `json:"frame"`
	// OneSided says that it has only its own machine's state. Give `retick desync` the other side's report too.
	OneSided bool             `json:"oneSided"`
	Machines []replay.Machine `json:"machines"`
}

// desyncAbout fixes what is stored of one, whatever becomes of the exported type.
type desyncAbout struct {
	Game     string           `json:"game"`
	Version  string           `json:"version"`
	Match    string           `json:"match"`
	Frame    sim.Frame        `json:"frame"`
	OneSided bool             `json:"oneSided,omitempty"`
	Machines []replay.Machine `json:"machines"`
}

// DesyncReports lists those that the service keeps, newest first: the last 30 days', within 128 MiB.
func (s *Server) DesyncReports() (reports []DesyncReport) {
	kept := func(item *archive.Item[desyncAbout]) bool { return time.Since(item.At) <= desyncsKept.Age }
	for _, item := range s.reports.desyncs.List(kept) {
		a := &item.About
		reports = append(reports, DesyncReport{item.ID, item.At, item.Size, a.Game, a.Version, a.Match, a.Frame, a.OneSided, slices.Clone(a.Machines)})
	}
	return reports
}

// ReadDesyncReport returns the file of one. If that is not kept, the error is [ErrMissing].
func (s *Server) ReadDesyncReport(ctx context.Context, id string) ([]byte, error) {
	return s.reports.desyncs.Read(ctx, id)
}

// eraseReports deletes all that is kept of some profiles' reports.
func (s *Server) eraseReports(ctx context.Context, profiles []string) error {
	for _, item := range s.reports.desyncs.Of(profiles...) {
		if err := s.reports.desyncs.Delete(ctx, item); err != nil {
			return err
		}
	}
	return nil
}

// serveUpload runs a socket whose hello has [wire.Upload], and a member's token. It answers once to
// ask for the file, and again when that is stored.
func (s *Server) serveUpload(conn *socket.Conn, from dispatch.Sender, client *limits.Client) error {
	r := s.reports
	if !r.bytes.Allow(client.Name, leastUpload) {
		return wire.RateLimit
	}
	select {
	case r.uploads <- struct{}{}:
		defer func() { <-r.uploads }()
	default:
		return wire.Busy
	}
	answer := wire.Message{Type: wire.TypeAnswer, Answer: new(wire.Answer)}
	conn.Send(answer)
	round, file, err := s.receiveFile(conn, from, client)
	if err != nil {
		return err
	}
	about, err := describeDesync(file, from, round)
	if err != nil {
		return err
	}
	id := records.Digest(fmt.Sprint(about.Match, from.Member.Key, records.Digest(string(file))))[:20]
	err = r.desyncs.Put(s.ctx, id, file, func(item *archive.Item[desyncAbout]) {
		item.About = about
		if from.Member.Profile != "" {
			item.Profiles = []string{from.Member.Profile, players.Tag(from.Member.Player)}
		}
	})
	if err != nil {
		return err
	}
	r.tally.addFile()
	s.cfg.Log.Info("stored a desync report", "id", id, "game", about.Game, "frame", about.Frame, "match", about.Match)
	conn.Send(answer)
	return nil
}

// receiveFile reads the pieces of one, if its sender may send another of that match.
func (s *Server) receiveFile(conn *socket.Conn, from dispatch.Sender, client *limits.Client) (round int, file []byte, err error) {
	for deadline := time.Now().Add(wire.UploadTimeout); ; {
		m, err := conn.Read(time.Until(deadline))
		if err != nil {
			return 0, nil, err
		}
		if m.Type != wire.TypeReport || m.Report.Piece == nil || len(file)+len(m.Report.Piece.Data) > wire.MaxUpload {
			return 0, nil, wire.BadMessage
		}
		if file == nil {
			round = m.Report.Round
			if err := s.claimFile(from, round); err != nil {
				return 0, nil, err
			}
		}
		piece := m.Report.Piece
		file = append(file, piece.Data...)
		if len(file) > leastUpload && !s.reports.bytes.Allow(client.Name, min(len(piece.Data), len(file)-leastUpload)) {
			return 0, nil, wire.RateLimit
		}
		if piece.Last {
			return round, file, nil
		}
	}
}

func (s *Server) claimFile(from dispatch.Sender, round int) error {
	claim, ok := claimOf(from, round)
	if !ok {
		return wire.BadMessage
	}
	claim.Parts = s.reports.ledger.TakeFile(claim)
	if claim.Parts == 0 {
		return wire.RateLimit
	}
	s.cfg.Store.Publish(claimsTopic, wire.Encode(claim))
	return nil
}

// describeDesync refuses a file that is not a whole desync report of the room's game.
func describeDesync(file []byte, from dispatch.Sender, round int) (desyncAbout, error) {
	o, err := replay.OutlineOf(file)
	if err != nil || o.Game != from.Room.Game {
		return desyncAbout{}, wire.BadMessage
	}
	return desyncAbout{
		Game: text.Clean(o.Game, sim.MaxNameSize), Version: text.Clean(from.Room.Version, wire.MaxWord),
		Match: records.Digest(fmt.Sprint(from.Room.Code, round, o.Seed))[:12], Frame: o.Frame, OneSided: o.OneSided, Machines: o.Machines,
	}, nil
}
