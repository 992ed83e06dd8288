package server

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/dispatch"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/socket"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds"
	"github.com/retick/retick/netplay/rtc"
)

// linkTimeout is how long a world's player has to connect to its line.
const linkTimeout = time.Minute

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.stopping.Lock()
	running := s.ctx.Err() == nil
	if running {
		s.tasks.Add(1)
		defer s.tasks.Done()
	}
	s.stopping.Unlock()
	if !running {
		http.Error(w, "the server is stopping", http.StatusServiceUnavailable)
		return
	}
	conn, err := socket.Accept(s.ctx, w, r, s.cfg.Origins)
	if err != nil {
		return
	}
	from, err := s.clients.Admit(r)
	host := r.Host
	// Returning frees the request and its stack, for as long as the player stays.
	s.tasks.Go(func() {
		defer conn.Finish()
		if err == nil {
			defer s.clients.Release(from)
			err = s.serveHello(conn, from, host)
		}
		if reason, ok := s.countRefusal(err); ok {
			conn.Send(wire.Message{Type: wire.TypeError, Error: reason, Detail: s.detail(reason, err)})
		}
	})
}

// detail returns what a client is told besides the reason for a refusal.
func (s *Server) detail(reason wire.Refusal, err error) string {
	if reason == wire.Outdated {
		return s.cfg.UpdateLink
	}
	if ban, ok := errors.AsType[players.BanError](err); ok {
		return ban.Detail()
	}
	hero, _ := errors.AsType[worlds.HeroError](err)
	return string(hero)
}

func (s *Server) countRefusal(err error) (wire.Refusal, bool) {
	reason, ok := errors.AsType[wire.Refusal](err)
	if ok {
		s.cfg.Log.Debug("refused", "reason", reason)
	}
	if count, known := s.refusals[reason]; known { // a newer node may have given another
		count.Add(1)
	}
	return reason, ok
}

// serveHello runs a socket from its first message to its end.
func (s *Server) serveHello(conn *socket.Conn, from *limits.Client, host string) error {
	first, err := conn.Read(socket.HelloTimeout)
	if err != nil {
		return err
	} else if first.Type != wire.TypeHello {
		return wire.BadMessage
	}
	h := *first.Hello
	var player players.Player
	err = s.cfg.admits(h)
	if err == nil && h.Action.Identifies() {
		player, err = s.players.Identify(s.ctx, h)
	}
	if err != nil {
		return err
	}
	switch h.Action {
	case wire.Probe:
		return s.serveProbe(conn)
	case wire.World:
		return s.serveWorld(conn, from, host, h, player)
	case wire.Upload:
		sender, err := s.rooms.ByToken(h.Token)
		if err != nil {
			return err
		}
		if err := s.reports.ServeUpload(s.ctx, conn, sender, from); err != nil {
			return err
		}
		s.tally.addFile()
		return nil
	case wire.List, wire.Leaderboard, wire.History, wire.Link:
		answer, err := s.answer(h, player)
		if err == nil {
			conn.Send(wire.Message{Type: wire.TypeAnswer, Answer: &answer})
		}
		return err
	}

	client := &dispatch.Client{Socket: conn, Host: host, From: from, Player: player}
	defer s.rooms.Leave(client)
	if err := s.rooms.Enter(client, h); err != nil {
		return err
	}
	return conn.Serve(func(m wire.Message, roundTrip time.Duration) error {
		err := s.rooms.Handle(client, m, roundTrip)
		if m.Type == wire.TypeReport {
			if sender, ok := s.rooms.ByClient(client); ok {
				s.tally.add(s.reports.Take(sender, *m.Report)) // none is refused, since the player would be shown that
			}
		}
		if errors.Is(err, wire.Unavailable) {
			return err // a client that dials again also repeats what matters
		}
		if reason, ok := s.countRefusal(err); ok {
			conn.Offer(wire.Message{Type: wire.TypeRefused, Error: reason})
		}
		return nil
	})
}

// serveProbe names this node's site and the others, and answers a few pings.
func (s *Server) serveProbe(conn *socket.Conn) error {
	conn.Send(wire.Message{Type: wire.TypeAnswer, Answer: &wire.Answer{Site: s.cfg.URL}, Nodes: s.nodes.URLs()})
	for range wire.ProbePings {
		if _, err := conn.Read(socket.HelloTimeout); err != nil {
			return err
		}
		conn.Send(wire.Message{Type: wire.TypePong})
	}
	return nil
}

// serveWorld finds a player a line, and passes signals until the player has connected to
// it and hangs up.
func (s *Server) serveWorld(conn *socket.Conn, from *limits.Client, host string, h wire.Hello, player players.Player) error {
	if s.worlds == nil {
		return wire.NoWorld
	} else if !from.Visits.Allow() {
		return wire.RateLimit
	}
	handshake, err := s.worlds.Enter(s.ctx, worlds.Request{
		Build: worlds.Build{Name: h.Game, Version: h.GameVersion}, Line: h.Visit.Line, Options: h.Visit.Options,
		Key: player.Key, ID: player.ID, Client: from.Name, Player: wire.CleanName(cmp.Or(player.Name, h.Name)), Asked: host,
	}, func(signal wire.Signal) { conn.Offer(wire.Message{Type: wire.TypeSignal, Signal: &signal}) })
	if err != nil {
		return err
	}
	defer handshake.Close()
	conn.Send(wire.Message{Type: wire.TypeRoute, Route: &handshake.Route, Nodes: s.nodes.URLs()})
	for deadline := time.Now().Add(linkTimeout); ; {
		m, err := conn.Read(time.Until(deadline))
		if err != nil {
			return err
		}
		// The line learns a player's address from its packets, and so needs no candidates.
		if m.Type == wire.TypeSignal && m.Signal.Kind == rtc.Offer {
			handshake.Signal(*m.Signal)
		}
	}
}
