//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

const badLink = "rtt=100ms,jitter=20ms,loss=5%"

func TestWindowAgainstBrowser(t *testing.T) {
	s := serve(t)
	ann := newBrowser(t).play(s, "Ann", "link="+badLink)
	code := ann.createByMenu(plainDuelOptions...)
	ann.screenshot("room")
	bo := s.window("Bo", "--link", badLink)
	bo.joinByMenu(code)
	ann.pick("Kestrel")
	bo.pick("Juniper")
	for _, p := range [...]*player{ann.player, bo.player} {
		if m := p.fighting().Match; m.Map != "shrine" || !slices.Equal(m.Heroes, []string{"Kestrel", "Juniper"}) {
			t.Fatalf("%s has %q on %s, which is not what the two chose", p.name, m.Heroes, m.Map)
		}
	}
	duel(t, ann.player, bo.player)
}

func TestBrowserAgainstBrowser(t *testing.T) {
	s, b := serve(t), newBrowser(t)
	ann := b.play(s, "Ann", creating(plainDuel)+"&link="+badLink)
	code := ann.onScreen("room").Room
	bo := b.play(s, "Bo", "link="+badLink)
	bo.joinByMenu(code)
	duel(t, ann.player, bo.player)
}

func duel(t *testing.T, host, guest *player) {
	if a, b := host.playing(), guest.playing(); a != 0 || b != 1 {
		t.Fatalf("the players have seats %d and %d, want 0 and 1", a, b)
	}
	for _, pair := range [...][2]*player{{host, guest}, {guest, host}} {
		p, foe := pair[0], pair[1]
		rollbacks := foe.now().Match.Rollbacks
		p.moves(foe)
		// A machine that runs behind gets an input in time, and need not rewind.
		if !eventually(patience, func() bool { p.tap(attack); return foe.now().Match.Rollbacks > rollbacks }) {
			t.Fatalf("%s never rolled back", foe.name)
		}
		p.tap(showStats)
		p.until("the link's lag and loss", func(s status) bool {
			loss, _ := s.loss()
			return s.Match.PingMS >= 100 && loss > 0
		})
	}
	// The checksums must cover a hit, which one side learns of late.
	health := host.now().Match.Fighters[1].Health
	if !eventually(patience, func() bool {
		towards := runRight
		if f := host.now().Match.Fighters; f[1].X < f[0].X {
			towards = runLeft
		}
		host.keyDown(towards)
		host.awaitFrames(2)
		host.keyUp(towards)
		host.tap(shoot)
		return guest.now().Match.Fighters[1].Health < health
	}) {
		t.Fatal("no shot ever hit")
	}
	agree(t, host, guest)
	for _, p := range [...]*player{host, guest} {
		m := p.now().Match
		t.Logf("%s: frame %d, ping %d ms, %d rollbacks, %d stalled ticks", p.name, m.Frame, m.PingMS, m.Rollbacks, m.StalledTicks)
		p.screenshot("fight")
	}
}
