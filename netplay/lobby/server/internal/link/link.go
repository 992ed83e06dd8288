// Package link is the server's end of its WebRTC connections: to the players of a world, and to
// the clients of a referee.
package link

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/relay"
	"github.com/retick/retick/netplay/rtc"
)

// Listener makes links, which all share the relay's local sockets. It is safe for concurrent use.
type Listener struct {
	servers relay.Advertiser
	public  []netip.Addr // IPv4's is the first
	host    string       // of this node's URL
	tune    func(*rtc.Settings)
}

// Listen takes the sockets over. nodeURL may be empty.
func Listen(sockets []net.PacketConn, servers relay.Advertiser, nodeURL string) *Listener {
	own, _ := url.Parse(nodeURL) // server.Listen has checked it
	l := &Listener{servers: servers, host: own.Host, tune: share(sockets)}
	for _, socket := range sockets {
		l.public = append(l.public, socket.LocalAddr().(*net.UDPAddr).AddrPort().Addr())
	}
	return l
}

// Options describe one link.
type Options struct {
	// Asked is the host by which the client reached this node, or "" if it came through another.
	Asked string
	// Signal sends a signal to the client, and must not block.
	Signal func(wire.Signal)
	// Wake, unless nil, gets a value after each packet.
	Wake chan struct{}
	// Once refuses a second connection. The reliable lane's promise ends with the first.
	Once bool
}

// Accept returns a link that waits for a client's offer.
func (l *Listener) Accept(o Options) *Link {
	addresses := announced(l.public, l.known(o.Asked), l.servers.Loopback)
	mesh := rtc.New(rtc.Config{Self: rtc.Peer{ID: wire.ServerEnd}, Tune: l.tune, Wake: o.Wake, Signal: func(out rtc.Signal) {
		for _, out.Text = range readdress(out, addresses) {
			o.Signal(wire.Signal{Signal: out})
		}
	}})
	mesh.Link(rtc.Peer{ID: wire.ClientEnd})
	return &Link{Mesh: mesh, once: o.Once}
}

// Relays returns the ICE servers for a client's end of a link, with credentials for a token.
func (l *Listener) Relays(asked, token string) wire.ICE {
	return relays(l.servers, l.public[0], l.known(asked), token)
}

func (l *Listener) known(asked string) string { return cmp.Or(asked, l.host, l.public[0].String()) }

// relays lists the TURN servers for a player, who has no use for STUN. It leaves out this
// server's TURN over UDP, because a link has the same address, and Chromium takes all that
// comes from there for TURN. The exception is a player who knows a server behind a NAT only
// by name, and so has no other way to it over UDP.
func relays(servers relay.Advertiser, public netip.Addr, asked, token string) wire.ICE {
	name := relay.Hostname(asked)
	addr, _ := netip.ParseAddr(name)
	direct := servers.Loopback || name == "localhost" || addr.IsValid() || relay.IsPublic(public)
	all := servers.Servers(asked, token)
	all.Servers = slices.DeleteFunc(all.Servers, func(server rtc.ICEServer) bool {
		url := server.URLs[0]
		return !relay.IsTURN(url) || direct && strings.HasSuffix(url, "=udp") && !slices.Contains(servers.Outside, url)
	})
	return all
}

// announced returns the addresses that a player is to try. One that it has reached the
// server by is known to work from where it is, and the public one may not.
func announced(public []netip.Addr, asked string, loopback bool) []netip.Addr {
	if loopback {
		return []netip.Addr{netip.MustParseAddr(relay.LoopbackIP)}
	}
	addresses := slices.DeleteFunc(slices.Clone(public), func(addr netip.Addr) bool { return addr == netip.IPv6Loopback() })
	addr, _ := netip.ParseAddr(relay.Hostname(asked))
	if addr.IsValid() && !addr.IsLoopback() && !slices.Contains(addresses, addr) {
		addresses = append(addresses, addr.WithZone(""))
	}
	return addresses
}

// readdress returns a candidate once for each address of its family, and any other signal's
// text as it is.
func readdress(s rtc.Signal, addresses []netip.Addr) (texts []string) {
	if s.Kind != rtc.Candidate {
		return []string{s.Text}
	}
	// RFC 8839: foundation, component, transport, priority, address, and more.
	fields := strings.Fields(s.Text)
	is6 := strings.Contains(fields[4], ":")
	for _, address := range addresses {
		if address.Is6() == is6 {
			fields[4] = address.String()
			texts = append(texts, strings.Join(fields, " "))
			fields[0] += "0"
		}
	}
	return texts
}

// Link is a mesh whose one peer is [wire.ClientEnd].
type Link struct {
	*rtc.Mesh
	once  bool
	wasUp atomic.Bool
}

func (l *Link) Up(id netplay.PeerID) bool {
	up := l.Mesh.Up(id)
	if up && !l.wasUp.Load() {
		l.wasUp.Store(true)
	}
	return up
}

// Deliver takes an offer without its candidates, so that nobody can have the server send
// to an address from which nothing came.
func (l *Link) Deliver(s wire.Signal) {
	if l.once && (l.Up(wire.ClientEnd) || l.wasUp.Load()) {
		return
	}
	var offer strings.Builder
	for line := range strings.Lines(s.Text) {
		if !strings.Contains(line, "candidate") {
			offer.WriteString(line)
		}
	}
	l.Mesh.Deliver(rtc.Signal{From: rtc.Peer{ID: wire.ClientEnd}, To: rtc.Peer{ID: wire.ServerEnd}, Dial: s.Dial, Kind: rtc.Offer, Text: offer.String()})
}
