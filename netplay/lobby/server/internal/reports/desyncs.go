package reports

import (
	"context"
	"fmt"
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

// desyncsKept is how long desync reports are kept, and how much of them.
var desyncsKept = archive.Limits{Age: 30 * 24 * time.Hour, Bytes: 128 << 20}

// Desync is what is stored of a desync report, besides its file.
type Desync struct {
	Game     string           `json:"game"`
	Version  string           `json:"version"`
	Match    string           `json:"match"`
	Frame    sim.Frame        `json:"frame"`
	OneSided bool             `json:"oneSided,omitempty"`
	Machines []replay.Machine `json:"machines"`
}

// Desyncs lists the reports that are kept, newest first.
func (c *Collector) Desyncs() []archive.Item[Desync] {
	return c.desyncs.List(func(item *archive.Item[Desync]) bool { return time.Since(item.At) <= desyncsKept.Age })
}

// ReadDesync returns the file of one.
func (c *Collector) ReadDesync(ctx context.Context, id string) ([]byte, error) {
	return c.desyncs.Read(ctx, id)
}

// Erase deletes all that is kept of some profiles' reports.
func (c *Collector) Erase(ctx context.Context, profiles []string) error {
	for _, item := range c.desyncs.Of(profiles...) {
		if err := c.desyncs.Delete(ctx, item); err != nil {
			return err
		}
	}
	return nil
}

// ServeUpload runs a socket whose hello has [wire.Upload], and a member's token. It answers once to
// ask for the file, and again when that is stored.
func (c *Collector) ServeUpload(ctx context.Context, conn *socket.Conn, from dispatch.Sender, client *limits.Client) error {
	if !c.bytes.Allow(client.Name, leastUpload) {
		return wire.RateLimit
	}
	select {
	case c.uploads <- struct{}{}:
		defer func() { <-c.uploads }()
	default:
		return wire.Busy
	}
	answer := wire.Message{Type: wire.TypeAnswer, Answer: new(wire.Answer)}
	conn.Send(answer)
	round, file, err := c.receiveFile(conn, from, client)
	if err != nil {
		return err
	}
	about, err := describeDesync(file, from, round)
	if err != nil {
		return err
	}
	id := records.Digest(fmt.Sprint(about.Match, from.Member.Key, records.Digest(string(file))))[:20]
	err = c.desyncs.Put(ctx, id, file, func(item *archive.Item[Desync]) {
		item.About = about
		if from.Member.Profile != "" {
			item.Profiles = []string{from.Member.Profile, players.Tag(from.Member.Player)}
		}
	})
	if err != nil {
		return err
	}
	c.cfg.Log.Info("stored a desync report", "id", id, "game", about.Game, "frame", about.Frame, "match", about.Match)
	conn.Send(answer)
	return nil
}

// receiveFile reads the pieces of one, if its sender may send another of that match.
func (c *Collector) receiveFile(conn *socket.Conn, from dispatch.Sender, client *limits.Client) (round int, file []byte, err error) {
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
			if err := c.claimFile(from, round); err != nil {
				return 0, nil, err
			}
		}
		piece := m.Report.Piece
		file = append(file, piece.Data...)
		if len(file) > leastUpload && !c.bytes.Allow(client.Name, min(len(piece.Data), len(file)-leastUpload)) {
			return 0, nil, wire.RateLimit
		}
		if piece.Last {
			return round, file, nil
		}
	}
}

func (c *Collector) claimFile(from dispatch.Sender, round int) error {
	claim, ok := claimOf(from, round)
	if !ok {
		return wire.BadMessage
	}
	claim.Parts = c.Ledger.TakeFile(claim)
	if claim.Parts == 0 {
		return wire.RateLimit
	}
	c.cfg.Store.Publish(Topic, wire.Encode(claim))
	return nil
}

// describeDesync refuses a file that is not a whole desync report of the room's game.
func describeDesync(file []byte, from dispatch.Sender, round int) (Desync, error) {
	o, err := replay.OutlineOf(file)
	if err != nil || o.Game != from.Room.Game {
		return Desync{}, wire.BadMessage
	}
	return Desync{
		Game: text.Clean(o.Game, sim.MaxNameSize), Version: text.Clean(from.Room.Version, wire.MaxWord),
		Match: records.Digest(fmt.Sprint(from.Room.Code, round, o.Seed))[:12], Frame: o.Frame, OneSided: o.OneSided, Machines: o.Machines,
	}, nil
}
