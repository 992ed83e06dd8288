package server

import (
	"context"
	"slices"
	"time"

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

// DesyncReports lists those that the service keeps, newest first: the last 30 days', within 128 MiB.
func (s *Server) DesyncReports() (reports []DesyncReport) {
	for _, item := range s.reports.Desyncs() {
		a := &item.About
		reports = append(reports, DesyncReport{item.ID, item.At, item.Size, a.Game, a.Version, a.Match, a.Frame, a.OneSided, slices.Clone(a.Machines)})
	}
	return reports
}

// ReadDesyncReport returns the file of one. If that is not kept, the error is [ErrMissing].
func (s *Server) ReadDesyncReport(ctx context.Context, id string) ([]byte, error) {
	return s.reports.ReadDesync(ctx, id)
}
