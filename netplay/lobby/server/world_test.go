//go:build !js

package server

import (
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
)

func visiting() wire.Hello {
	return wire.Hello{Action: wire.World, Game: toyworld.Game.Name, GameVersion: toyworld.Game.Version(), Profile: rand.Text(), Visit: &wire.Visit{}}
}

func TestALineIsAnnouncedAtThePublicAddressAndTheOneAskedFor(t *testing.T) {
	const public, candidate = "192.0.2.1", "candidate:7 1 udp 2130706431 192.0.2.1 8080 typ host"
	for asked, want := range map[string][]string{
		"example.com":      {candidate},
		"192.0.2.1:8080":   {candidate},
		"127.0.0.1:8080":   {candidate},
		"[2001:db8::1]:80": {candidate},
		"10.0.0.5:8080":    {candidate, "candidate:70 1 udp 2130706431 10.0.0.5 8080 typ host"},
	} {
		if got := readdress(rtc.Signal{Kind: rtc.Candidate, Text: candidate}, new(Server).announced(public, asked)); !slices.Equal(got, want) {
			t.Errorf("asked for %s: %q", asked, got)
		}
	}
	if got := (&Server{cfg: Config{Loopback: true}}).announced(public, "10.0.0.5"); !slices.Equal(got, []string{loopbackIP}) {
		t.Errorf("a loopback server announces %q", got)
	}
}

func TestAPlayerIsToldOfNoUDPServerAtItsLinesAddress(t *testing.T) {
	s := listen(t, Config{Addr: "127.0.0.1:0"})
	for _, c := range []struct{ public, asked, want string }{
		{"192.0.2.1", "example.com", "tcp"},
		{"10.0.0.5", "192.0.2.1:8080", "tcp"},
		{"10.0.0.5", "localhost:8080", "tcp"},
		{"10.0.0.5", "example.com", "udptcp"},
	} {
		got := ""
		for _, server := range s.worldICE(c.public, c.asked).Servers {
			got += server.URLs[0][len(server.URLs[0])-len("udp"):]
		}
		if got != c.want {
			t.Errorf("%+v got %q", c, got)
		}
	}
}

func TestOneClientsVisitsAreLimited(t *testing.T) {
	t.Parallel()
	s := listen(t, Config{Loopback: true, ClientSockets: 4, Games: []Game{World(toyworld.Game), ranked}})
	for range 4 {
		c := speak(t, s, visiting())
		c.next(wire.TypeRoute)
		c.ws.CloseNow()
	}
	if m := speak(t, s, visiting()).next(wire.TypeError); m.Error != wire.RateLimit || s.Stats().Heroes != 4 {
		t.Errorf("a fifth got %q, with %+v", m.Error, s.Stats())
	}
}

func TestListenReportsABadWorld(t *testing.T) {
	game := toyworld.Game
	game.Rules = nil
	if _, err := Listen(Config{Loopback: true, Games: []Game{World(game)}}); err == nil || !strings.Contains(err.Error(), `world "toy": Game.Rules is nil`) {
		t.Error(err)
	}
}
