package lobby

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Report is how a match went for one machine.
type Report struct {
	// Err is why it failed, or nil. Only its kind is sent, and never its text.
	Err error
	// Played is how long the machine played with its links measured. If it is 0, no figure below counts but Desyncs.
	Played time.Duration
	// RoundTrip, Jitter and LossPercent are the means, over that time, of the worst link's.
	RoundTrip, Jitter time.Duration
	LossPercent       float64
	// Relayed says that a link went through TURN.
	Relayed bool
	// These are as in [netplay.Stats].
	MeanDepth         float64
	MaxDepth, Desyncs int
	Stalled           time.Duration
}

// Reporter tells a room's server about one match. Use it only with the player's consent. The zero value
// sends nothing.
type Reporter struct {
	room     *Room
	round    int
	refereed bool
}

// Reporter returns that of the match that this machine is in: the one for which [Room.Wait] has just
// returned a Config, or an error. It is zero outside a match, and for a spectator.
func (r *Room) Reporter() Reporter {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.match == nil || r.match.spectating() {
		return Reporter{}
	}
	return Reporter{r, r.match.Round, r.match.Refereed}
}

// Send does not block. Call it before the room is left. The report is lost if the server cannot be reached just then.
func (r Reporter) Send(report Report) {
	if sum := report.LossPercent + report.MeanDepth; r.room == nil || math.IsNaN(sum) || math.IsInf(sum, 0) { // JSON has only finite numbers
		return
	}
	figures := wire.Figures{
		Failure: failureOf(report.Err), Route: wire.DirectRoute, Played: report.Played.Seconds(),
		RoundTrip: report.RoundTrip.Seconds(), Jitter: report.Jitter.Seconds(), Loss: report.LossPercent / 100,
		MeanDepth: report.MeanDepth, MaxDepth: float64(report.MaxDepth), Stalled: report.Stalled.Seconds(), Desyncs: float64(report.Desyncs),
	}
	if r.refereed {
		figures.Route = wire.RefereeRoute
	} else if report.Relayed {
		figures.Route = wire.RelayRoute
	}
	r.room.conn.send(wire.Message{Type: wire.TypeReport, Report: &wire.Report{Round: r.round, Figures: &figures}})
}

func failureOf(err error) wire.Failure {
	switch {
	case errors.Is(err, ErrNoRoute):
		return wire.NoRoute
	case errors.Is(err, netplay.ErrUnreachable):
		return wire.LostLink
	case errors.Is(err, netplay.ErrIncompatible):
		return wire.Incompatible
	case errors.Is(err, netplay.ErrBadState):
		return wire.BadState
	case panics.Is(err):
		return wire.Panic
	}
	return ""
}

// pieceGap keeps an upload to about 100 KiB a second, since a match may be running beside it.
const pieceGap = 50 * time.Millisecond

// Upload sends a desync report of the match, of at most 2 MiB, and returns once the server has stored it. It has a
// WebSocket of its own, so that no signal waits behind it.
func (r Reporter) Upload(ctx context.Context, file []byte) error {
	switch {
	case r.room == nil:
		return nil
	case len(file) == 0 || len(file) > wire.MaxUpload:
		return fmt.Errorf("the desync report has %d bytes, and a server takes 1 to %d", len(file), wire.MaxUpload)
	}
	conn := r.room.conn
	hello := wire.Hello{Version: wire.Version, Action: wire.Upload, Game: conn.hello.Game, GameVersion: conn.hello.GameVersion, Process: conn.hello.Process, Token: r.room.Token()}
	sock, _, err := dial(ctx, conn.opts, conn.sock.Load().server, hello, wire.TypeAnswer)
	if err != nil {
		return err
	}
	defer sock.close()
	go func() {
		left := len(file)
		for data := range slices.Chunk(file, wire.MaxPiece) {
			left -= len(data)
			sock.send(wire.Message{Type: wire.TypeReport, Report: &wire.Report{Round: r.round, Piece: &wire.Piece{Data: data, Last: left == 0}}})
			chans.Sleep(sock.ctx, pieceGap)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, wire.UploadTimeout)
	defer cancel()
	answer, err := sock.read(ctx)
	if err == nil && answer.Type != wire.TypeAnswer {
		return refused(answer)
	}
	return err
}
