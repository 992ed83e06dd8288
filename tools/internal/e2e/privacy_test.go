//go:build e2e

package e2e

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// capture holds every packet that a machine has sent or received, from its IP header on.
type capture struct {
	mu      sync.Mutex
	packets [][]byte
}

func (m *machine) capture() *capture {
	m.t.Helper()
	var socket int
	check(m.t, m.within(func() (err error) {
		all := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, unix.ETH_P_ALL))
		socket, err = unix.Socket(unix.AF_PACKET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, int(all))
		return err
	}))
	check(m.t, unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, 16<<20))
	file, c := os.NewFile(uintptr(socket), "capture"), new(capture)
	m.t.Cleanup(func() { file.Close() })
	go func() {
		for buf := make([]byte, 1<<16); ; {
			n, err := file.Read(buf)
			if err != nil {
				return
			}
			c.mu.Lock()
			c.packets = append(c.packets, bytes.Clone(buf[:n]))
			c.mu.Unlock()
		}
	}()
	return c
}

// showing counts the packets that give an IPv4 address away: in their header, as text, which is
// how signals carry one, or in an attribute of STUN or TURN.
func (c *capture) showing(address string) (count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	const cookie = "\x21\x12\xa4\x42"
	plain := netip.MustParseAddr(address).AsSlice()
	masked := binary.BigEndian.AppendUint32(nil, binary.BigEndian.Uint32(plain)^binary.BigEndian.Uint32([]byte(cookie)))
	for _, p := range c.packets {
		inHeader := len(p) >= 20 && p[0]>>4 == 4 && (bytes.Equal(p[12:16], plain) || bytes.Equal(p[16:20], plain))
		if inHeader || bytes.Contains(p, []byte(address)) || bytes.Contains(p, []byte(cookie)) && bytes.Contains(p, masked) {
			count++
		}
	}
	return count
}

func TestStrangersNeverSeeAPlayersAddress(t *testing.T) {
	const url, server = "http://203.0.113.2:8080", "203.0.113.2"
	const annOutside, annInside, boOutside, boInside = "203.0.113.10", "192.168.10.2", "203.0.113.11", "192.168.11.2"
	for name, c := range map[string]struct {
		ann, bo                       []string
		spectatorRule                 string
		opponentSees, spectatorSeesIt bool
	}{
		// That the opponent asks for a direct link changes nothing. The spectator has only TCP.
		"in a queue": {ann: []string{"--queue", "1v1"}, bo: []string{"--queue", "1v1", "--direct-links"}, spectatorRule: noUDP},
		// These two show that the capture finds an address that is there.
		"unless both choose to": {ann: []string{"--queue", "1v1", "--direct-links"}, bo: []string{"--queue", "1v1", "--direct-links"}, opponentSees: true},
		"as friends do":         {ann: []string{"--create", "duel"}, opponentSees: true, spectatorSeesIt: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			internet := newSubnet(t, "203.0.113")
			internet.add(2).serveWith()
			players, watching := homes(internet, [2]string{}), internet.home(12, "192.168.12")
			if c.spectatorRule != "" {
				watching.router.run("nft", c.spectatorRule)
			}
			spectator := watching.add(2)
			atBo, atCy := players[1].capture(), spectator.capture()

			play := func(m *machine, name string, args []string) bot {
				return bot{m.retick(name, append([]string{"bot", "--json", "--ticks", "720", "--server", url}, args...)...)}
			}
			ann := play(players[0], "Ann", c.ann)
			if c.bo == nil {
				c.bo = []string{"--join", ann.room()}
			}
			bo := play(players[1], "Bo", c.bo)
			cy := spectator.bot("Cy", url, "--watch", ann.room())
			if a, b, seen := ann.result(time.Minute), bo.result(time.Minute), cy.result(time.Minute); a.Frame != 720 || a.Hash != b.Hash || seen.Frame != 360 {
				t.Fatalf("they played to %+v and %+v, and the spectator saw %+v", a, b, seen)
			}

			byBo := atBo.showing(annOutside) + atBo.showing(annInside)
			byCy := atCy.showing(annOutside) + atCy.showing(annInside) + atCy.showing(boOutside) + atCy.showing(boInside)
			t.Logf("a player's address is in %d of the opponent's packets and %d of the spectator's; the server's in %d and %d",
				byBo, byCy, atBo.showing(server), atCy.showing(server))
			if (byBo > 0) != c.opponentSees || (byCy > 0) != c.spectatorSeesIt || atBo.showing(server) == 0 || atCy.showing(server) == 0 {
				t.Error("that is not who should see what")
			}
		})
	}
}
