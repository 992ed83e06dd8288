package server

import (
	"github.com/retick/retick/netplay/lobby/internal/host"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// A page cannot listen, so no player ever asks it for a connection.
func (*Server) connector() func(string, func(wire.Signal)) (host.Link, wire.ICE) { return nil }
