package server

import (
	"context"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/dispatch"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/socket"
)

// reports is what clients have told this node of their matches.
type reports struct{}

// startReports runs once the store and the rooms are open.
func (s *Server) startReports() error {
	s.reports = new(reports)
	return nil
}

// takeReport gets a report from a room's socket. A refusal that it returns is counted, and the socket stays open.
func (s *Server) takeReport(from dispatch.Sender, r wire.Report) error { return nil }

// serveUpload runs a socket whose hello has [wire.Upload], and a member's token.
func (s *Server) serveUpload(conn *socket.Conn, from dispatch.Sender, client *limits.Client) error {
	return wire.BadMessage
}

// eraseReports deletes all that is kept of some profiles' reports.
func (s *Server) eraseReports(ctx context.Context, profiles []string) error { return nil }
