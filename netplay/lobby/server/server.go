// Package server is the other end of package lobby: rooms, queues, referees, ranking, worlds,
// WebRTC signalling, STUN and TURN, for any game. By itself it keeps everything in
// memory and needs no other service, so a desktop game can embed it. With a store it
// outlasts a restart, and servers that share one are the nodes of one service.
// docs/server.md gives the routes and the limits.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/archive"
	"github.com/retick/retick/netplay/lobby/server/internal/cluster"
	"github.com/retick/retick/netplay/lobby/server/internal/dispatch"
	"github.com/retick/retick/netplay/lobby/server/internal/history"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/link"
	"github.com/retick/retick/netplay/lobby/server/internal/outbox"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/relay"
	"github.com/retick/retick/netplay/lobby/server/internal/reports"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/internal/socket"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds"
)

const (
	maxHeaderBytes  = 16 << 10
	downloadTimeout = 15 * time.Minute
	// collectEvery is how often the logs of finished matches are deleted, and the history that has expired.
	collectEvery = 30 * time.Second
	// receiveBuffer holds the packets of a world's 1,000 players through a pause of 50 ms.
	receiveBuffer = 4 << 20
)

// Server is a running server. It is an [http.Handler] for its routes.
type Server struct {
	cfg    Config
	addr   *net.TCPAddr
	routes http.Handler
	http   *http.Server

	ctx      context.Context // ends when the server closes
	stop     context.CancelFunc
	stopping sync.Mutex // keeps a task from starting once ctx has ended
	tasks    sync.WaitGroup

	heartbeat     cluster.Heartbeat // this node's
	games         queue.Games
	ice           relay.Advertiser
	refusals      map[wire.Refusal]*atomic.Int64 // its keys never change
	refusedTokens rate.Sometimes

	db      *records.DB
	nodes   *cluster.Nodes
	clients *limits.Clients
	players *players.Directory
	history *history.Book
	outbox  *outbox.Outbox
	rooms   *dispatch.Rooms
	reports *reports.Collector
	tally   *tally
	relay   *relay.Server
	worlds  *worlds.Node // nil with none to host
}

// Listen binds the server's ports, reads the store, and serves in the background
// until Close.
func Listen(cfg Config) (*Server, error) { return open(cfg, true) }

// New is Listen for a program with an HTTP server of its own, which mounts this one at any path:
//
//	mux.Handle("/retick/", http.StripPrefix("/retick", srv))
//
// Players then give that path as part of the server's address. WebRTC still needs a port, Config.Addr.
func New(cfg Config) (*Server, error) {
	cfg.Log = cmp.Or(cfg.Log, slog.Default())
	return open(cfg, false)
}

func open(cfg Config, serveHTTP bool) (*Server, error) {
	if err := cfg.complete(); err != nil {
		return nil, err
	}
	tcp, udp, err := bind(cfg)
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, addr: tcp.Addr().(*net.TCPAddr), refusals: map[wire.Refusal]*atomic.Int64{}}
	s.refusedTokens.Interval = 10 * time.Second
	for _, reason := range wire.Refusals {
		s.refusals[reason] = new(atomic.Int64)
	}
	ip := s.addr.AddrPort().Addr().Unmap()
	if serveHTTP && (ip.IsLoopback() || relay.IsPublic(ip)) && cfg.TLS == nil && cfg.TrustedProxies == nil {
		s.cfg.URL = cmp.Or(cfg.URL, s.URL())
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	web, turn := relay.Split(tcp)
	if err := s.start(turn, udp); err != nil {
		s.stop()
		if s.relay != nil {
			s.relay.Close()
		}
		tcp.Close()
		udp.Close()
		return nil, fmt.Errorf("cannot open the store: %w", err)
	}
	s.routes = s.newRoutes()
	if serveHTTP {
		s.serveHTTP(web, s.routes)
	} else {
		s.serveHTTP(web, http.NotFoundHandler())
	}
	s.every(cluster.Interval, func() { s.beat(false) })
	s.everyOrOn(min(max(cfg.IdleAfter/4, time.Millisecond), time.Second), s.rooms.Due, s.rooms.Sweep)
	s.every(time.Second, s.clients.Prune)
	s.every(collectEvery, s.rooms.Referees.Collect)
	s.every(collectEvery, func() { _ = s.history.Expire(s.ctx) }) // the store's failures are logged
	return s, nil
}

func (s *Server) serveHTTP(web net.Listener, handler http.Handler) {
	if s.cfg.TLS != nil {
		web = tls.NewListener(web, s.cfg.TLS)
	}
	s.http = &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(s.cfg.Log.Handler(), slog.LevelWarn),
		ReadTimeout: socket.HelloTimeout, WriteTimeout: downloadTimeout, IdleTimeout: time.Minute,
	}
	s.tasks.Go(func() {
		if err := s.http.Serve(web); !errors.Is(err, http.ErrServerClosed) {
			s.cfg.Log.Error("stopped taking connections", "reason", err)
		}
	})
}

// ServeHTTP answers the routes of docs/server.md.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// start makes the server's parts, each from those before it.
func (s *Server) start(turn net.Listener, udp *net.UDPConn) error {
	cfg, node, hosted := &s.cfg, rand.Text()[:12], map[worlds.Build]worlds.Game{}
	for _, g := range cfg.Games {
		if g.ranked != nil {
			s.games = append(s.games, *g.ranked)
		} else if g.world != nil {
			hosted[g.build] = g.world
		}
	}
	s.heartbeat = cluster.Heartbeat{Node: node, URL: cfg.URL, Worlds: slices.Collect(maps.Keys(hosted))}
	s.nodes = cluster.New(node)
	s.db = records.New(s.ctx, cfg.Store, cfg.Log, s.nodes.Interrupt)
	service, err := s.db.Open("service")
	if err != nil {
		return err
	}
	secret, err := s.db.Secret(service)
	if err != nil {
		return err
	}
	s.clients = limits.New(limits.Config{
		MaxSockets: cfg.MaxSockets, ClientSockets: cfg.ClientSockets, TrustedProxies: cfg.TrustedProxies, Secret: secret, Log: cfg.Log,
	})
	s.ice = relay.Advertiser{
		Port: s.addr.Port, Loopback: cfg.Loopback, NoTURN: cfg.ICE.NoTURN, Outside: cfg.ICE.Outside,
		Secret: cmp.Or(cfg.ICE.Secret, records.Digest("turn "+secret)),
	}

	relaying := relay.Addresses(s.addr.AddrPort().Addr().Unmap(), relay.Networks(), cfg.ICE.PublicAddr, cfg.ICE.PublicAddr6)
	relaying.UDP, relaying.TCP = udp, turn
	relaying.MinPort, relaying.MaxPort, relaying.AllowPrivate = cfg.ICE.MinPort, cfg.ICE.MaxPort, cfg.ICE.AllowPrivate
	if !cfg.ICE.NoTURN {
		relaying.Secret = s.ice.Secret
		cfg.Log.Info("relaying", "address", relaying.IPv4.Public, "address6", relaying.IPv6.Public, "min_port", relaying.MinPort, "max_port", relaying.MaxPort)
	}
	s.relay = relay.Serve(relaying)
	_ = udp.SetReadBuffer(receiveBuffer) // the system may allow less
	links := link.Listen(s.relay.LocalSockets(), s.ice, cfg.URL)

	if err := s.openPlayers(); err != nil {
		return err
	}
	if s.history, err = history.Open(s.ctx, s.db, archive.Limits{Age: cfg.HistoryAge, Bytes: cfg.HistoryBytes}); err != nil {
		return err
	}
	running := func(other string) bool { return other == node || s.nodes.Hosting(other) }
	if s.outbox, err = outbox.Start(s.ctx, outbox.Config{Node: node, DB: s.db, Hook: cfg.Result, Running: running, Log: cfg.Log}); err != nil {
		return err
	}
	s.rooms, err = dispatch.Start(s.ctx, dispatch.Config{
		Rules: queue.Rules{MaxRoundTrip: cfg.MaxRoundTrip}, Players: s.players, History: s.history, Outbox: s.outbox, Site: cfg.URL, UpdateLink: cfg.UpdateLink,
		Node: node, Store: cfg.Store, DB: s.db, Nodes: s.nodes, Games: s.games, Links: links, IdleAfter: cfg.IdleAfter, Log: cfg.Log,
		MaxRooms: cfg.MaxRooms, MaxMatches: cfg.MaxMatches, ClientMatches: (cfg.ClientSockets + 7) / 8,
		ICE: func(host, token string) wire.ICE {
			ice := s.ice.Servers(host, token)
			ice.Referee = links.Relays(host, token).Servers
			return ice
		},
	})
	if err != nil {
		return err
	}
	s.tally = newTally()
	s.reports, err = reports.Open(s.ctx, reports.Config{Store: cfg.Store, DB: s.db, ClientSockets: cfg.ClientSockets, Log: cfg.Log})
	if err != nil {
		return err
	}
	s.every(time.Minute, func() { s.reports.Prune(s.ctx, func(code string) *room.Room { return s.rooms.Replica.Get(code).Room }) })
	if err := records.Subscribe(s.ctx, cfg.Store, cluster.Topic, s.hearHeartbeat); err != nil || len(hosted) == 0 {
		return err
	}

	hosting := worlds.Config{
		Node: node, Games: hosted, MaxLines: cfg.MaxLines, ClientHeroes: cfg.ClientSockets, Store: cfg.Store, Worlds: service,
		Update: s.db.Update, Running: s.nodes.Hosting, Hosts: s.nodes.Hosts, Banned: s.players.Bans.Has, Log: cfg.Log,
	}
	if hosting.Heroes, err = s.db.Open("heroes"); err != nil {
		return err
	}
	if hosting.Lines, err = s.db.Open("lines"); err != nil {
		return err
	}
	hosting.Connect = func(asked string, signal func(wire.Signal)) (worlds.Link, wire.ICE) {
		return links.Accept(link.Options{Asked: asked, Signal: signal, Once: true}), links.Relays(asked, rand.Text())
	}
	s.worlds, err = worlds.Start(hosting)
	return err
}

// every runs a job at once, and then at an interval until the server closes.
func (s *Server) every(interval time.Duration, job func()) { s.everyOrOn(interval, nil, job) }

func (s *Server) everyOrOn(interval time.Duration, due <-chan struct{}, job func()) {
	s.tasks.Go(func() {
		for tick := time.Tick(interval); ; {
			job()
			select {
			case <-s.ctx.Done():
				return
			case <-tick:
			case <-due:
			}
		}
	})
}

func (s *Server) beat(stopping bool) {
	h := s.heartbeat
	h.Stopping, h.Spare = stopping, s.rooms.Referees.Spare()
	s.cfg.Store.Publish(cluster.Topic, wire.Encode(h))
}

func (s *Server) hearHeartbeat(h cluster.Heartbeat) {
	if s.nodes.Hear(h) {
		s.cfg.Log.Info("met a node", "node", h.Node, "url", h.URL)
		s.beat(false) // so that a newcomer need not wait to learn who is up
	}
	urls := s.nodes.URLs()
	if !slices.ContainsFunc(urls, func(url string) bool { return url != s.cfg.URL }) {
		urls = nil
	}
	s.rooms.Hub.SetNodeURLs(urls)
}

// Addr returns the TCP address that the server listens on.
func (s *Server) Addr() *net.TCPAddr { return s.addr }

// URL returns the address of a server from [Listen], as seen from this machine.
func (s *Server) URL() string {
	scheme := "http://"
	if s.cfg.TLS != nil {
		scheme = "https://"
	}
	if s.addr.IP.IsUnspecified() {
		return fmt.Sprint(scheme, "localhost:", s.addr.Port)
	}
	return scheme + s.addr.String()
}

// Close saves the worlds, drops every WebSocket, gives downloads two seconds to finish,
// and frees the ports. Matches without a referee go on, except over relayed links. The rest wait for another node.
func (s *Server) Close() {
	if s.worlds != nil {
		s.worlds.Close()
	}
	s.stopping.Lock()
	s.stop()
	s.stopping.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		s.http.Close()
	}
	s.rooms.Referees.Wait()
	s.relay.Close()
	s.tasks.Wait()
	s.beat(true)
}
