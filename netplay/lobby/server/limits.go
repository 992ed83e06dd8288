package server

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// docs/server.md lists these. Rates are per second.
const (
	defaultMaxRooms   = 10_000
	mostRooms         = 100_000 // a quarter of the codes, so a free one is soon drawn
	defaultMaxSockets = 20_000
	maxClients        = 100_000

	clientSockets           = 256
	clientRooms             = 64
	helloRate, helloBurst   = 10, 256
	guessRate, guessBurst   = 0.2, 20
	socketRate, socketBurst = 50, 512
	moveEvery               = time.Second
	outboxSize, outboxBytes = 512, 512 << 10

	maxHeaderBytes = 16 << 10

	helloTimeout    = 10 * time.Second
	writeTimeout    = 10 * time.Second
	silenceLimit    = 4 * wire.PingEvery
	downloadTimeout = 15 * time.Minute

	defaultIdleAfter = 5 * time.Minute
	maxWaiting       = 2 * time.Hour    // for a room to start
	holdPlace        = 15 * time.Second // against a newcomer who finds the room full
	holdSeat         = 45 * time.Second // the same, in a running match that allows newcomers
)

// guard keeps the limits that apply to each client.
type guard struct {
	clients      map[netip.Prefix]*client
	sockets, max int
}

// client is an IPv4 address, or an IPv6 /64, which one household can have.
type client struct {
	sockets, rooms  int
	hellos, guesses *rate.Limiter
}

func newGuard(maxSockets int) *guard {
	return &guard{clients: map[netip.Prefix]*client{}, max: maxSockets}
}

// clientAddr returns who sent a request. Each proxy appends its own client to
// X-Forwarded-For, so only the entries that trusted ones wrote can be believed.
func clientAddr(r *http.Request, proxies []netip.Prefix) netip.Addr {
	addrPort, _ := netip.ParseAddrPort(r.RemoteAddr) // TCP always gives one
	addr := addrPort.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
		addr = before.Unmap()
	}
	return addr
}

// admit counts a new socket, unless it returns an error.
func (g *guard) admit(addr netip.Addr, now time.Time) (*client, error) {
	key, _ := addr.Prefix(min(addr.BitLen(), 64))
	c := g.clients[key]
	if g.sockets >= g.max || c == nil && len(g.clients) >= maxClients {
		return nil, wire.Busy
	}
	if c == nil {
		c = &client{hellos: rate.NewLimiter(helloRate, helloBurst), guesses: rate.NewLimiter(guessRate, guessBurst)}
		g.clients[key] = c
	}
	if c.sockets >= clientSockets || !c.hellos.AllowN(now, 1) {
		return nil, wire.RateLimit
	}
	c.sockets++
	g.sockets++
	return c, nil
}

func (g *guard) release(c *client) {
	c.sockets--
	g.sockets--
}

// forget drops the clients that are no different from new ones.
func (g *guard) forget(now time.Time) {
	for key, c := range g.clients {
		if c.sockets == 0 && c.rooms == 0 && c.hellos.TokensAt(now) >= helloBurst && c.guesses.TokensAt(now) >= guessBurst {
			delete(g.clients, key)
		}
	}
}
