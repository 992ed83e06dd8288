//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

// The server runs in a home whose router forwards one port, and is not told its public
// address. A bot enters from where the browser sits.
func TestAWorldBehindANAT(t *testing.T) {
	for name, c := range map[string]struct {
		router string // of the players' own home, or "" if they sit at the server
		flags  []string
	}{
		"on its machine":   {"", []string{"--no-turn"}},
		"symmetric NAT":    {symmetric, []string{"--no-turn"}},
		"relayed over TCP": {noUDP, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			internet := newSubnet(t, "203.0.113")
			players, s := forwardedHome(internet), &server{url: "http://localhost:8080"}
			players.serveWith(c.flags...)
			if c.router != "" {
				away := internet.home(20, "192.168.2")
				away.router.run("nft", c.router)
				players, s.url = away.add(2), "http://203.0.113.10:8080"
			}
			ann := newBrowserOn(t, players).stage(s, "Ann", "line=3")
			players.bot("Bo", s.url, "--world", "--name", "Bo", "--ticks", "100000", "--line", "3")
			ann.until("Bo in the line", func(s status) bool { return slices.Contains(s.World.Members, "Bo") })
		})
	}
}
