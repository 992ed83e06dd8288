package wire

import (
	"errors"
	"slices"
	"time"

	"github.com/retick/retick/rollback"
)

const (
	// MaxUpload is the most bytes of a desync report, and MaxPiece of those in one message.
	MaxUpload, MaxPiece = 2 << 20, 5 << 10
	// UploadTimeout bounds the time that one takes.
	UploadTimeout = time.Minute
)

// Report is what a client tells its server of a match. It has Figures on a room's socket, and a Piece on an upload's.
type Report struct {
	Round   int      `json:"round"`
	Figures *Figures `json:"figures,omitempty"`
	Piece   *Piece   `json:"piece,omitempty"`
}

// Piece is the next part of a file.
type Piece struct {
	Data []byte `json:"data"`
	Last bool   `json:"last,omitempty"`
}

// Figures are how a match went for one machine. Times are in seconds, and depths in ticks.
type Figures struct {
	Failure Failure    `json:"failure,omitempty"`
	Route   MatchRoute `json:"route"`
	Desyncs float64    `json:"desyncs,omitempty"`
	// Unless Played is above 0, the rest were not measured.
	Played    float64 `json:"played,omitempty"`
	RoundTrip float64 `json:"roundTrip,omitempty"`
	Jitter    float64 `json:"jitter,omitempty"`
	Loss      float64 `json:"loss,omitempty"` // from 0 to 1
	MeanDepth float64 `json:"meanDepth,omitempty"`
	MaxDepth  float64 `json:"maxDepth,omitempty"`
	Stalled   float64 `json:"stalled,omitempty"`
}

// Failure is why a match failed.
type Failure string

const (
	NoRoute      Failure = "no-route"     // no link came up
	LostLink     Failure = "lost-link"    // the players or the referee stopped answering
	Incompatible Failure = "incompatible" // the machines' games differ
	BadState     Failure = "bad-state"    // the game refused another machine's state
	Panic        Failure = "panic"        // in the game's code
)

// MatchRoute is the way that a match's inputs took.
type MatchRoute string

const (
	DirectRoute  MatchRoute = "direct"
	RelayRoute   MatchRoute = "relay"
	RefereeRoute MatchRoute = "referee"
)

// These are all that a report may name, so they bound the labels of a server's metrics.
var (
	Failures    = [...]Failure{NoRoute, LostLink, Incompatible, BadState, Panic}
	MatchRoutes = [...]MatchRoute{DirectRoute, RelayRoute, RefereeRoute}
)

// Clamped returns the figures with each brought within its limits, so that no one report can move a sum far.
func (f Figures) Clamped() Figures {
	const maxPlayed, maxRoundTrip, maxDesyncs = 60 * 60, 5, 10
	clamp := func(value, most float64) float64 {
		if value > 0 { // which a NaN is not
			return min(value, most)
		}
		return 0
	}
	f.Stalled = clamp(f.Stalled, f.Played)
	if f.Played > maxPlayed { // keep the share
		f.Stalled *= maxPlayed / f.Played
	}
	f.Played = clamp(f.Played, maxPlayed)
	f.Stalled = clamp(f.Stalled, f.Played)
	f.RoundTrip, f.Jitter, f.Loss = clamp(f.RoundTrip, maxRoundTrip), clamp(f.Jitter, maxRoundTrip), clamp(f.Loss, 1)
	f.MeanDepth, f.MaxDepth = clamp(f.MeanDepth, rollback.MaxWindow), clamp(f.MaxDepth, rollback.MaxWindow)
	f.Desyncs = float64(int(clamp(f.Desyncs, maxDesyncs)))
	return f
}

// check leaves the figures' ranges to Clamped, and a failure or a route that it does not know to the server: a
// newer client must not lose its room over one.
func (r Report) check() error {
	if r.Round < 1 || (r.Figures == nil) == (r.Piece == nil) || r.Piece != nil && (len(r.Piece.Data) == 0 || len(r.Piece.Data) > MaxPiece) {
		return errors.New("the report is out of bounds")
	}
	return nil
}

// Known reports whether the figures name only a route and a failure of this version's.
func (f Figures) Known() bool {
	return slices.Contains(MatchRoutes[:], f.Route) && (f.Failure == "" || slices.Contains(Failures[:], f.Failure))
}
