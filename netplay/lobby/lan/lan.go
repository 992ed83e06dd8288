// Package lan finds rooms on the local network, with no server but the one that
// the host's own game embeds. It does not work in a browser.
//
// The host runs package server and a [Beacon]. The others run a [Finder], and
// pass a [Room]'s Invitation to lobby.Join.
//
// Finders ask and beacons answer, so a host says nothing unasked, and a question
// can also go straight to an address that broadcasts do not reach.
package lan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// docs/signalling.md describes the protocol.
const (
	version = 1

	// Each beacon on a machine takes the first of these UDP ports that is free.
	// They lie below the range that systems hand out by themselves.
	firstPort, ports = 27810, 4

	// A question is padded to the size of the longest answer, so that a forged
	// one gains nothing.
	messageSize = 1200
	answerRate  = 100 // a second
)

// Advert is what a host says of its room.
type Advert struct {
	Game    string `json:"game"`
	Name    string `json:"name,omitempty"`    // the host's
	Options string `json:"options,omitempty"` // the game's own text
	Code    string `json:"code,omitempty"`
	Port    uint16 `json:"port,omitempty"` // of the server, on the beacon's machine
	Open    uint8  `json:"open,omitempty"` // seats
	Started bool   `json:"started,omitempty"`
	Locked  bool   `json:"locked,omitempty"` // by a passphrase
}

// message is an answer or, with only a game, a question.
type message struct {
	Version int `json:"retick"`
	// To is the address that a question was sent to, unless it was broadcast.
	// The answer repeats it, since it may come from another of the host's.
	To netip.Addr `json:"to,omitzero"`
	Advert
}

func decode(data []byte, game string) (m message, ok bool) {
	ok = json.Unmarshal(data, &m) == nil && m.Version == version && m.Game == game && len(m.Options) <= sim.MaxOptionsSize
	m.Name = wire.CleanName(m.Name)
	return m, ok
}

func encode(to netip.Addr, a Advert) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(message{version, to, a}) // it holds nothing that JSON cannot
	return data.Bytes()
}

// nearby reports whether an address can be on a local network.
func nearby(addr netip.Addr) bool {
	return addr.IsPrivate() || addr.IsLinkLocalUnicast() || addr.IsLoopback()
}

// receive passes each datagram from nearby to handle, until conn is closed.
func receive(conn *net.UDPConn, handle func(from netip.AddrPort, data []byte)) {
	buf := make([]byte, messageSize)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err == nil && nearby(from.Addr()) {
			handle(from, buf[:n])
		}
	}
}

// Beacon answers finders.
type Beacon struct{ conn *net.UDPConn }

// Announce starts a beacon on every interface. It calls describe from its own
// goroutine for each question, and is silent while the advert has no Code.
func Announce(describe func() Advert) (*Beacon, error) { return announce(nil, describe) }

func announce(ip net.IP, describe func() Advert) (_ *Beacon, err error) {
	for port := firstPort; port < firstPort+ports; port++ {
		var conn *net.UDPConn
		if conn, err = net.ListenUDP("udp4", &net.UDPAddr{IP: ip, Port: port}); err != nil {
			continue
		}
		limit := rate.NewLimiter(answerRate, answerRate)
		go receive(conn, func(from netip.AddrPort, data []byte) {
			if !limit.Allow() {
				return
			}
			advert := describe()
			question, ok := decode(data, advert.Game)
			if answer := encode(question.To, advert); ok && question.Code == "" && advert.Code != "" && len(answer) <= len(data) {
				_, _ = conn.WriteToUDPAddrPort(answer, from) // the finder asks again
			}
		})
		return &Beacon{conn}, nil
	}
	return nil, fmt.Errorf("this machine already hosts %d rooms, or UDP ports %d to %d are taken: %w", ports, firstPort, firstPort+ports-1, err)
}

// Close stops the beacon.
func (b *Beacon) Close() { b.conn.Close() }

func question(game string, to netip.Addr) []byte {
	data := encode(to, Advert{Game: game})
	return append(data, bytes.Repeat([]byte{' '}, max(messageSize-len(data), 0))...)
}
