package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"time"

	"github.com/pion/stun/v4"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/relay"
	"github.com/retick/retick/netplay/lobby/server/kv"
	"github.com/retick/retick/netplay/lobby/server/results"
)

// Config describes a server. The zero value serves on a free port of every
// interface.
type Config struct {
	// Addr is the address to listen on, such as ":8080", for both TCP and UDP. With [New] it is only
	// for STUN, TURN and the links to referees and worlds, and players must reach it at the host of the handler.
	Addr string
	// Loopback listens on 127.0.0.1 only, and tells every client to keep
	// WebRTC there.
	Loopback bool
	// Page answers every request that is not the server's own. It may be nil.
	Page http.Handler

	// Games holds those that the server is for: see [Ranked], [Unranked] and [World]. Unless it is
	// empty, or AnyGame is set, no other game gets a room or the relay.
	Games   []Game
	AnyGame bool
	// Accounts, unless zero, has players sign in.
	Accounts Accounts
	// Result, unless nil, is given each ranked match that is rated. See [results.Webhook].
	Result results.Hook
	// HistoryAge and HistoryBytes bound the rated matches that are kept, with their replays.
	// 0 means 30 days, and 256 MiB. The oldest go first.
	HistoryAge   time.Duration
	HistoryBytes int64
	// LeastRevision holds, by a game's name, the lowest [sim.Game.Revision] that may enter a room or a
	// world. A player who has a place already keeps it.
	LeastRevision map[string]int
	// UpdateLink is an http or https address, which is shown to the players whose game is old.
	UpdateLink string
	// MaxRoundTrip bounds that between the players whom a queue matches, by way of their referee. 0 means 400 ms.
	MaxRoundTrip time.Duration

	// Store keeps rooms, logs, profiles and heroes. Package store makes one that lasts, which
	// must be closed after the server. Nil keeps them in memory.
	Store kv.Store
	// URL is where players reach this node, such as "https://a.example.com". The
	// clients of a node that stops try the others' URLs. The default is the
	// address that it listens on, if that is a public or a loopback one and there
	// is no TLS or proxy.
	URL string

	// TLS, if set, serves HTTPS in place of HTTP.
	TLS *tls.Config
	// Origins holds the other hosts whose pages may connect, as patterns such as
	// "*.example.com". Nil allows all. Programs outside a browser always may.
	Origins []string
	ICE     ICE

	// TrustedProxies holds the reverse proxies whose X-Forwarded-For header
	// says who the client is, for the limits on each client.
	TrustedProxies []netip.Prefix

	// MaxRooms bounds the service's rooms. 0 means 10,000, and the most is 100,000.
	MaxRooms int
	// MaxSockets bounds the WebSockets. 0 means 20,000.
	MaxSockets int
	// ClientSockets bounds those of one address, whose rooms, matches, heroes and rates are in
	// proportion. 0 means 256.
	ClientSockets int
	// MaxLines bounds the lines of worlds that this node runs. 0 means 25.
	MaxLines int
	// MaxMatches bounds the matches that this node referees. 0 means 100.
	MaxMatches int
	// IdleAfter is how long a room outlives its last connected player.
	// 0 means 5 minutes.
	IdleAfter time.Duration

	// Log gets a line for each room, match, node and failure. Nil discards them with [Listen], and is
	// [slog.Default] with [New].
	Log *slog.Logger
}

// complete fills in the defaults and checks the result.
func (cfg *Config) complete() error {
	cfg.MaxRooms = min(cmp.Or(cfg.MaxRooms, 10_000), 100_000) // a quarter of the codes, so a free one is soon drawn
	cfg.MaxSockets = cmp.Or(cfg.MaxSockets, 20_000)
	cfg.ClientSockets = cmp.Or(cfg.ClientSockets, limits.DefaultClientSockets)
	cfg.MaxLines = cmp.Or(cfg.MaxLines, 25)
	cfg.MaxMatches = cmp.Or(cfg.MaxMatches, 100)
	cfg.IdleAfter = cmp.Or(cfg.IdleAfter, 5*time.Minute)
	cfg.HistoryAge, cfg.HistoryBytes = cmp.Or(cfg.HistoryAge, 30*24*time.Hour), cmp.Or(cfg.HistoryBytes, 256<<20)
	cfg.MaxRoundTrip = cmp.Or(cfg.MaxRoundTrip, 400*time.Millisecond)
	if cfg.Store == nil {
		cfg.Store = kvstore.NewMemory()
	}
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	switch {
	case min(cfg.MaxRooms, cfg.MaxSockets, cfg.ClientSockets, cfg.MaxLines, cfg.MaxMatches) < 0, min(cfg.IdleAfter, cfg.HistoryAge, cfg.MaxRoundTrip) < 0, cfg.HistoryBytes < 0:
		return errors.New("a limit in Config is negative: leave it 0 for its default")
	case cfg.UpdateLink != "" && !wire.ValidLink(cfg.UpdateLink):
		return fmt.Errorf("%q is not a link for updates: write it like https://example.com/download, in up to %d bytes", cfg.UpdateLink, wire.MaxURL)
	}
	for name := range cfg.LeastRevision {
		if !cfg.serves(name) {
			return fmt.Errorf("there is a least revision for %q, but the server's games are %q", name, cfg.gameNames())
		}
	}
	for _, g := range cfg.Games {
		if version := cmp.Or(g.ranked, &queue.Game{Version: g.build.Version}).Version; version != "" && wire.Revision(version) < cfg.LeastRevision[g.name] {
			cfg.Log.Warn("nobody can enter this version, which is below the least revision", "game", g.name, "version", version)
		}
	}
	for _, g := range cfg.Games {
		if g.err != nil {
			return g.err
		}
	}
	for _, pattern := range cfg.Origins {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("the origin %q is not a pattern: write it like *.example.com", pattern)
		}
	}
	if u, err := url.Parse(cfg.URL); cfg.URL != "" && (err != nil || u.Host == "" || len(cfg.URL) > wire.MaxURL || u.Scheme != "http" && u.Scheme != "https") {
		return fmt.Errorf("%q is not this node's URL: write it like https://a.example.com", cfg.URL)
	}
	return cfg.ICE.Check()
}

// ICE describes how players who cannot reach each other are helped. With the
// zero value the server relays, on its own port, between its own clients and to
// public addresses.
type ICE struct {
	// NoTURN leaves only STUN, and any outside servers.
	NoTURN bool
	// PublicAddr is the IPv4 address at which others reach this machine. The
	// default is its own. Behind a NAT the relay works without it, but only
	// between players who both use the relay.
	PublicAddr netip.Addr
	// PublicAddr6 is the same in IPv6, where a machine seldom needs it.
	PublicAddr6 netip.Addr
	// MinPort and MaxPort bound the UDP ports of allocations. 0 means any.
	MinPort, MaxPort uint16
	// AllowPrivate lets clients send through the relay to loopback, private and
	// link-local addresses.
	AllowPrivate bool

	// Outside holds the URLs of other STUN and TURN servers for clients to use
	// too, such as "turn:turn.example.com:3478?transport=tcp". The most is 4.
	Outside []string
	// Secret signs TURN credentials, as coturn's static-auth-secret does. An
	// outside TURN server needs it. The default is a random one, which a
	// service's nodes share.
	Secret string
}

const maxOutside = 4

// Check reports a field that cannot be used.
func (t ICE) Check() error {
	switch {
	case t.PublicAddr.IsValid() && !(t.PublicAddr.Is4() && (t.PublicAddr.IsGlobalUnicast() || t.PublicAddr.IsLoopback())):
		return fmt.Errorf("the public address is %v: give an IPv4 address of this machine or its router", t.PublicAddr)
	case t.PublicAddr6.IsValid() && (t.PublicAddr6.Unmap().Is4() || !t.PublicAddr6.IsGlobalUnicast()):
		return fmt.Errorf("the public IPv6 address is %v: give one of this machine or its router", t.PublicAddr6)
	case t.MinPort > t.MaxPort || t.MinPort == 0 && t.MaxPort != 0:
		return fmt.Errorf("the relay's ports are %d to %d: give a range such as 50000-50999", t.MinPort, t.MaxPort)
	case len(t.Outside) > maxOutside:
		return fmt.Errorf("there are %d outside STUN and TURN servers: the most is %d", len(t.Outside), maxOutside)
	}
	for _, raw := range t.Outside {
		if _, err := stun.ParseURI(raw); err != nil {
			return fmt.Errorf("%q is not a STUN or TURN server: write it like stun:example.com:3478", raw)
		}
		if relay.IsTURN(raw) && t.Secret == "" {
			return fmt.Errorf("the TURN server %s needs the secret that it shares with this one", raw)
		}
	}
	return nil
}
