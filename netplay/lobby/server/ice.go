package server

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pion/stun/v4"

	"github.com/retick/retick/netplay/lobby/internal/relay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// TURN describes the relay for players who cannot reach each other. With the
// zero value the server relays, on its own port, between its own clients and to
// public addresses.
type TURN struct {
	// Off leaves only STUN, and any outside servers.
	Off bool
	// PublicAddr is the IPv4 address at which others reach this machine. The
	// default is its own. Behind a NAT the relay works without it, but only
	// between players who both use the relay.
	PublicAddr netip.Addr
	// MinPort and MaxPort bound the UDP ports of allocations. 0 means any.
	MinPort, MaxPort uint16
	// AllowPrivate lets clients send through the relay to loopback, private and
	// link-local addresses.
	AllowPrivate bool

	// Outside holds the URLs of other STUN and TURN servers for clients to use
	// too, such as "turn:turn.example.com:3478?transport=tcp". The most is 4.
	Outside []string
	// Secret signs TURN credentials, as coturn's static-auth-secret does. An
	// outside TURN server needs it. The default is a random one.
	Secret string
}

const maxOutside = 4

// Check reports a field that cannot be used.
func (t TURN) Check() error {
	switch {
	case t.PublicAddr.IsValid() && (!t.PublicAddr.Is4() || t.PublicAddr.IsUnspecified()):
		return fmt.Errorf("the public address is %v: give an IPv4 address of this machine or its router", t.PublicAddr)
	case t.MinPort > t.MaxPort || t.MinPort == 0 && t.MaxPort != 0:
		return fmt.Errorf("the relay's ports are %d to %d: give a range such as 50000-50999", t.MinPort, t.MaxPort)
	case len(t.Outside) > maxOutside:
		return fmt.Errorf("there are %d outside STUN and TURN servers: the most is %d", len(t.Outside), maxOutside)
	}
	for _, raw := range t.Outside {
		if _, err := stun.ParseURI(raw); err != nil {
			return fmt.Errorf("%q is not a STUN or TURN server: write it like stun:example.com:3478", raw)
		}
		if needsCredential(raw) && t.Secret == "" {
			return fmt.Errorf("the TURN server %s needs the secret that it shares with this one", raw)
		}
	}
	return nil
}

func needsCredential(url string) bool { return strings.HasPrefix(url, "turn") }

// startRelay serves STUN and TURN on the server's ports.
func (s *Server) startRelay(tcp net.Listener) (err error) {
	t := &s.cfg.TURN
	t.Secret = cmp.Or(t.Secret, rand.Text())
	bind := s.Addr().AddrPort().Addr().Unmap()
	if !bind.Is4() {
		bind = netip.IPv4Unspecified()
	}
	cfg := relay.Config{
		UDP: s.udp, TCP: tcp, Bind: bind, Public: cmp.Or(t.PublicAddr, ownAddr(bind)),
		MinPort: t.MinPort, MaxPort: t.MaxPort, AllowPrivate: t.AllowPrivate,
	}
	if !t.Off {
		cfg.Secret = t.Secret
	}
	s.relay, err = relay.Serve(cfg)
	return err
}

// ownAddr returns the best IPv4 address that a socket on bind has.
func ownAddr(bind netip.Addr) netip.Addr {
	if !bind.IsUnspecified() {
		return bind
	}
	best := netip.MustParseAddr(loopbackIP)
	addrs, _ := net.InterfaceAddrs() // allocations reach each other under any address
	for _, a := range addrs {
		prefix, _ := netip.ParsePrefix(a.String())
		if addr := prefix.Addr(); addr.Is4() && addr.IsGlobalUnicast() && (best.IsLoopback() || relay.IsPublic(addr) && !relay.IsPublic(best)) {
			best = addr
		}
	}
	return best
}

// ice says how to reach other peers, with TURN credentials if there is a member.
//
// It names this server by the host that the client asked for. That name is known
// to work from where the client is; the server's own may be private.
func (s *Server) ice(r *http.Request, m *member) wire.ICE {
	host := (&url.URL{Host: r.Host}).Hostname()
	if s.cfg.Loopback || host == "" || host == "localhost" {
		host = loopbackIP
	}
	udp := net.JoinHostPort(host, strconv.Itoa(s.udp.LocalAddr().(*net.UDPAddr).Port))
	urls := []string{"stun:" + udp}
	if !s.cfg.TURN.Off {
		urls = append(urls, "turn:"+udp+"?transport=udp", "turn:"+net.JoinHostPort(host, strconv.Itoa(s.Addr().Port))+"?transport=tcp")
	}
	ice := wire.ICE{Loopback: s.cfg.Loopback}
	for _, url := range slices.Concat(urls, s.cfg.TURN.Outside) {
		server := wire.ICEServer{URLs: []string{url}}
		if needsCredential(url) {
			if m == nil {
				continue
			}
			// The name crosses the network in the clear, and the token must not.
			digest := sha256.Sum256([]byte(m.token))
			server.Username, server.Credential = relay.Credential(s.cfg.TURN.Secret, fmt.Sprintf("%x", digest[:8]), time.Now().Add(relay.CredentialLife))
		}
		ice.Servers = append(ice.Servers, server)
	}
	return ice
}

func (s *Server) serveICE(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	token, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	s.mu.Lock()
	m := s.rooms.holder(token)
	s.mu.Unlock()
	if given && m == nil {
		http.Error(w, "that token has no place in any room", http.StatusUnauthorized)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.ice(r, m)) // fails only when the client has gone
}
