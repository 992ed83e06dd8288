//go:build e2e

package e2e

import (
	"net/url"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
)

func (t *tab) address() string { return evaluate[string](t, "location.href") }

func (t *tab) reload() { check(t.browser.t, proto.PageReload{}.Call(t.timed())) }

// close closes the tab as its user would, so the page hears of it.
func (t *tab) close() { check(t.browser.t, t.timed().Close()) }

// backInSeat waits until a new page has seat 1 of a running match.
func (p page) backInSeat(since int) {
	p.t.Helper()
	p.until("the seat again", func(s status) bool {
		if s.Screen == "message" {
			p.t.Fatalf("%s reads %q", p.name, s.Text)
		}
		return s.Match.Rejoins > 0 && s.Match.Phase == "playing" && len(s.Match.Absent) == 0 && s.Match.Local[0] == 1 && s.Match.Confirmed > since
	})
}

func TestASeatOutlastsANamesakeAReloadAndAClosedTab(t *testing.T) {
	s, b := serve(t), newBrowser(t)
	code := s.bot("Bo", "--create", plainDuel, "--ticks", "100000").room()
	bo := b.play(s, "Bo", "profile=second&room="+code)
	bo.playing()
	address := bo.address()
	if strings.Contains(address, "name=") || strings.Contains(address, "profile=") || !strings.Contains(address, "room="+code) {
		t.Errorf("the address to pass on is %s", address)
	}
	bo.reload()
	bo.backInSeat(0)

	// With no code, only what the closed tab left behind leads back.
	since := bo.now().Match.Confirmed
	bo.close()
	b.play(s, "Bo", "profile=second").backInSeat(since)
}

func TestAPageOnAStaticHostInvitesToItselfAndForgetsADeadRoom(t *testing.T) {
	s, host := serve(t), newStaticHost(t)
	ann := host.open(t, "Ann", "room=CCCC&server="+url.QueryEscape(s.url))
	ann.refused("no room has that code", "dead")
	address := ann.address()
	if strings.Contains(address, "room=") {
		t.Errorf("a reload would fail again at %s", address)
	}
	ann.visit(ann.address() + "&create=pp_pp")
	invitation := host.url + "/?room=" + ann.onScreen("room").Room + "&server=" + s.url
	ann.reads(invitation)
	s.bot("Bo", "--join", invitation)
	ann.until("Bo in the room", func(s status) bool { return len(s.Lobby.Members) == 2 })
	ann.screenshot("room")
}
