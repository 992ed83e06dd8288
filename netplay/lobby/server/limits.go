package server

import (
	"net/netip"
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

	stunRate       = 5000
	maxSTUNRequest = 1500
	maxHeaderBytes = 16 << 10

	helloTimeout    = 10 * time.Second
	writeTimeout    = 10 * time.Second
	silenceLimit    = 4 * wire.PingEvery
	downloadTimeout = 15 * time.Minute

	defaultIdleAfter = 5 * time.Minute
	maxWaiting       = 2 * time.Hour    // for a room to start
	holdPlace        = 15 * time.Second // against a newcomer who finds the room full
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

// admit counts a new socket, unless it returns an error.
func (g *guard) admit(remote string, now time.Time) (*client, error) {
	addrPort, _ := netip.ParseAddrPort(remote) // TCP always gives one
	addr := addrPort.Addr().Unmap()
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
