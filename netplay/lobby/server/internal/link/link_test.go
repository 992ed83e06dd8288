//go:build !js

package link

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/lobby/server/internal/relay"
	"github.com/retick/retick/netplay/rtc"
)

func TestALineIsAnnouncedAtThePublicAddressAndTheOneAskedFor(t *testing.T) {
	const four, six = "candidate:7 1 udp 2130706431 192.0.2.1 8080 typ host", "candidate:8 1 udp 2130706431 2001:db8::1 8080 typ host"
	public := []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1")}
	announce := func(loopback bool, asked string) (texts []string) {
		for _, candidate := range []string{four, six} {
			texts = append(texts, readdress(rtc.Signal{Kind: rtc.Candidate, Text: candidate}, announced(public, asked, loopback))...)
		}
		return texts
	}
	for asked, want := range map[string][]string{
		"example.com":      {four, six},
		"192.0.2.1:8080":   {four, six},
		"127.0.0.1:8080":   {four, six},
		"[2001:db8::1]:80": {four, six},
		"10.0.0.5:8080":    {four, "candidate:70 1 udp 2130706431 10.0.0.5 8080 typ host", six},
		"[fd00::5]:8080":   {four, six, "candidate:80 1 udp 2130706431 fd00::5 8080 typ host"},
	} {
		if got := announce(false, asked); !slices.Equal(got, want) {
			t.Errorf("asked for %s: %q", asked, got)
		}
	}
	if got := announce(true, "10.0.0.5"); len(got) != 1 || !strings.Contains(got[0], "127.0.0.1") {
		t.Errorf("a loopback server announces %q", got)
	}
}

func TestAPlayerIsToldOfNoUDPServerAtItsLinesAddress(t *testing.T) {
	for _, c := range []struct{ public, asked, want string }{
		{"11.0.0.1", "example.com", "tcp"},
		{"10.0.0.5", "[2001:db8::1]:8080", "tcp"},
		{"10.0.0.5", "192.0.2.1:8080", "tcp"},
		{"10.0.0.5", "localhost:8080", "tcp"},
		{"10.0.0.5", "example.com", "udptcp"},
	} {
		got := ""
		for _, server := range relays(relay.Advertiser{Port: 8080}, netip.MustParseAddr(c.public), c.asked, "token").Servers {
			got += server.URLs[0][len(server.URLs[0])-len("udp"):]
		}
		if got != c.want {
			t.Errorf("%+v got %q", c, got)
		}
	}
}
