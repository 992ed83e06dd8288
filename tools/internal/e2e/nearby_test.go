//go:build e2e

package e2e

import "testing"

// nearby opens a window on a machine, at the list of its network's rooms.
func (m *machine) nearby(name string) (window, *desktop) {
	m.t.Helper()
	d := newDesktop(m.t)
	d.machine = m
	w := d.open(built("arena"), name)
	w.choose("Play online")
	w.onScreen("online")
	w.choose("This network")
	w.onScreen("nearby")
	return w, d
}

func TestALANNeedsNoServer(t *testing.T) {
	lan := newSubnet(t, "192.168.1")
	ann, _ := lan.add(2).nearby("Ann")
	ann.choose("Host a room")
	ann.onScreen("create")
	ann.choose("Create")
	code := ann.onScreen("room").Room
	ann.reads("http://192.168.1.2:")

	bo, _ := lan.add(3).nearby("Bo")
	bo.reads(code + "  Ann")
	bo.screenshot("nearby")
	bo.choose(code + "  Ann")
	ann.pick("Bram")
	bo.pick("Rime")
	agree(t, ann.player, bo.player)

	// Cy's broadcasts go nowhere, so only the address finds the match.
	deaf := lan.add(4)
	deaf.run("nft", `table ip mute { chain output { type filter hook output priority filter; ip daddr 192.168.1.255 drop; }; }`)
	cy, desk := deaf.nearby("Cy")
	cy.tap(down)
	cy.until("the address field", func(s status) bool { return s.Focus == "IP" })
	desk.xdotool("type", "192.168.1.2")
	cy.reads("192.168.1.2")
	cy.tap(enter)
	cy.until("the match", func(s status) bool { return s.Match.Phase == "watching" && s.Room == code })
}
