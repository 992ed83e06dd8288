// Package server is the other end of package lobby: rooms, WebRTC signalling,
// STUN and TURN, for any game. It keeps everything in memory and needs no other
// service, so a desktop game can embed it. docs/server.md gives the protocol
// and the limits.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"path"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/relay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Config describes a server. The zero value serves on a free port of every
// interface.
type Config struct {
	// Addr is the TCP address to listen on, for HTTP and TURN, such as ":8080".
	Addr string
	// UDPAddr is the UDP address for STUN and TURN. Empty means the same as Addr.
	UDPAddr string
	// Loopback listens on 127.0.0.1 only, and tells every client to keep
	// WebRTC there.
	Loopback bool
	// Page answers every request that is not the server's own. It may be nil.
	Page http.Handler

	// TLS, if set, serves HTTPS in place of HTTP.
	TLS *tls.Config
	// Origins holds the other hosts whose pages may connect, as patterns such as
	// "*.example.com". Nil allows all. Programs outside a browser always may.
	Origins []string
	ICE     ICE

	// TrustedProxies holds the reverse proxies whose X-Forwarded-For header
	// says who the client is, for the limits on each client.
	TrustedProxies []netip.Prefix

	// MaxRooms bounds the open rooms. 0 means 10,000, and the most is 100,000.
	MaxRooms int
	// MaxSockets bounds the WebSockets. 0 means 20,000.
	MaxSockets int
	// IdleAfter is how long a room outlives its last connected player.
	// 0 means 5 minutes.
	IdleAfter time.Duration

	// Log hears of rooms that open, start and close. Nil discards.
	Log *slog.Logger
}

// Server is a running room server.
type Server struct {
	cfg  Config
	http *http.Server
	tcp  net.Listener
	udp  *net.UDPConn

	relay      *relay.Server
	renewEvery time.Duration // TURN credentials

	ctx   context.Context // ends when the server closes
	stop  context.CancelFunc
	tasks sync.WaitGroup

	// mu guards the fields below, and all that they point to. Nothing blocks while
	// holding it. Messages are queued under it, so every member hears of a
	// peer before it gets a signal from that peer.
	mu       sync.Mutex
	rooms    *directory
	guard    *guard
	refusals map[string]int64
}

// Listen binds the server's ports and serves in the background until Close.
func Listen(cfg Config) (*Server, error) {
	cfg.MaxRooms = min(cmp.Or(cfg.MaxRooms, defaultMaxRooms), mostRooms)
	cfg.MaxSockets = cmp.Or(cfg.MaxSockets, defaultMaxSockets)
	cfg.IdleAfter = cmp.Or(cfg.IdleAfter, defaultIdleAfter)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.MaxRooms < 0 || cfg.MaxSockets < 0 || cfg.IdleAfter < 0 {
		return nil, errors.New("Config.MaxRooms, MaxSockets and IdleAfter must not be negative")
	}
	if err := cfg.ICE.Check(); err != nil {
		return nil, err
	}
	for _, pattern := range cfg.Origins {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("the origin %q is not a pattern: write it like *.example.com", pattern)
		}
	}
	tcp, udp, err := bind(cfg)
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, tcp: tcp, udp: udp, rooms: newDirectory(cfg), guard: newGuard(cfg.MaxSockets), refusals: map[string]int64{}}
	s.renewEvery = relay.CredentialLife / 3
	web, turn := relay.Split(tcp)
	if err := s.startRelay(turn); err != nil {
		return nil, errors.Join(err, tcp.Close(), udp.Close())
	}
	if cfg.TLS != nil {
		web = tls.NewListener(web, cfg.TLS)
	}
	s.ctx, s.stop = context.WithCancel(context.Background())

	mux := http.NewServeMux()
	mux.HandleFunc("GET /"+wire.Path, s.serveSocket)
	mux.HandleFunc("GET /api/ice", s.serveICE)
	mux.HandleFunc("OPTIONS /api/ice", s.serveICE)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "ok\n") })
	if cfg.Page != nil {
		mux.Handle("/", cfg.Page)
	}
	s.http = &http.Server{
		Handler:        mux,
		ReadTimeout:    helloTimeout,
		WriteTimeout:   downloadTimeout,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(cfg.Log.Handler(), slog.LevelWarn),
	}
	s.tasks.Go(func() {
		if err := s.http.Serve(web); !errors.Is(err, http.ErrServerClosed) {
			cfg.Log.Error("stopped taking connections", "reason", err)
		}
	})
	s.tasks.Go(s.sweep)
	return s, nil
}

// Addr returns the TCP address that the server listens on.
func (s *Server) Addr() *net.TCPAddr { return s.tcp.Addr().(*net.TCPAddr) }

// URL returns the server's address as seen from this machine.
func (s *Server) URL() string {
	scheme := "http://"
	if s.cfg.TLS != nil {
		scheme = "https://"
	}
	if addr := s.Addr(); addr.IP.IsUnspecified() {
		return fmt.Sprint(scheme, "localhost:", addr.Port)
	}
	return scheme + s.Addr().String()
}

// Close drops every WebSocket, gives downloads two seconds to finish, and
// frees the ports. Running matches go on, but for their relayed links.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		s.http.Close()
	}
	s.relay.Close()
	s.tasks.Wait()
}

func (s *Server) sweep() {
	ticker := time.NewTicker(min(max(s.cfg.IdleAfter/4, time.Millisecond), 10*time.Second))
	defer ticker.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case now := <-ticker.C:
			s.mu.Lock()
			s.rooms.expire(now)
			s.guard.forget(now)
			s.mu.Unlock()
		}
	}
}
