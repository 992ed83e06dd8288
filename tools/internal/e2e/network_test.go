//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// keepCandidates lists those that the page gets from its peers.
const keepCandidates = `{
	const add = RTCPeerConnection.prototype.addIceCandidate;
	window.candidates = [];
	RTCPeerConnection.prototype.addIceCandidate = function (init) {
		candidates.push(init.candidate);
		return add.call(this, init);
	};
}`

func TestOneMachineOnALAN(t *testing.T) {
	m := newSubnet(t, "192.168.1").add(2)
	s, b := m.serve("localhost"), newBrowserOn(t, m)

	ann := b.play(s, "Ann", creating(plainDuel))
	bo := b.play(s, "Bo", "room="+ann.onScreen("room").Room)
	meet(t, ann.player, bo.player)
	check(t, ann.timed().Close())
	check(t, bo.timed().Close())

	// Whoever joins makes the offer. Behind the NATs that is the window.
	cy := s.windowOn(m, "Cy", "--create", plainDuel)
	di := b.blank("Di")
	_, err := di.timed().EvalOnNewDocument(keepCandidates)
	check(t, err)
	di.visit(s.url + "/?status&ready&name=Di&room=" + cy.onScreen("room").Room)
	meet(t, cy.player, di.player)

	// Chromium copes with a candidate on loopback, but Firefox then never connects.
	offered := evaluate[string](di.tab, `candidates.filter((line) => line.includes("typ host")).join("\n")`)
	if !strings.Contains(offered, " 192.168.1.2 ") || strings.Contains(offered, " 127.0.0.1 ") {
		t.Errorf("Cy should offer the LAN address alone, and offered:\n%s", offered)
	}
}

// A page on plain HTTP is no secure context, and lacks the newer ways to the
// clipboard, to sound and to locks.
func TestTwoMachinesOnALAN(t *testing.T) {
	lan := newSubnet(t, "192.168.1")
	here, there := lan.add(2), lan.add(3)
	s := here.serve(lan.address(2))
	ann, bo := newBrowserOn(t, here).blank("Ann"), newBrowserOn(t, there).play(s, "Bo", "")
	_, err := ann.timed().EvalOnNewDocument(listenIn)
	check(t, err)
	ann.visit(s.url + "/?status&ready&name=Ann&" + creating(plainDuel))
	code := ann.onScreen("room").Room
	if evaluate[bool](ann.tab, "isSecureContext") {
		t.Fatal(s.url, "is a secure context")
	}

	link := ann.copyInvitation()
	if want := s.url + "/?room=" + code; link != want {
		t.Fatalf("Ann copied %q, want %q", link, want)
	}
	bo.onScreen("title")
	bo.choose("Play online")
	bo.onScreen("online")
	bo.choose("Join a room")
	bo.onScreen("code")
	bo.paste(link)
	bo.reads(code)
	bo.tap(enter)
	meet(t, ann.player, bo.player)
	ann.hearsAttacks()

	before := bo.now()
	check(t, proto.PageReload{}.Call(bo.timed()))
	isBack(t, before, bo.player, ann.player)
}

func TestPlayersBehindTwoNATs(t *testing.T) {
	internet := newSubnet(t, "203.0.113")
	s := internet.add(2).serve(internet.address(2))
	here, there := internet.home(10, "192.168.1").add(2), internet.home(20, "192.168.2").add(2)
	ann := newBrowserOn(t, here).play(s, "Ann", creating(plainDuel))
	bo := s.windowOn(there, "Bo", "--join", ann.onScreen("room").Room)
	meet(t, ann.player, bo.player)
}

// meet checks that the match which the guest's entry starts runs and agrees.
func meet(t *testing.T, host, guest *player) {
	t.Helper()
	host.playing()
	guest.playing()
	seen := host.seen()
	full := slices.IndexFunc(seen, func(s status) bool { return s.says("connecting to the other") || s.Match.Phase != "" })
	playing := slices.IndexFunc(seen, func(s status) bool { return s.Match.Phase == "playing" })
	t.Logf("%s was playing %v after %s came", host.name, seen[playing].Time.Sub(seen[full].Time).Round(10*time.Millisecond), guest.name)
	guest.moves(host)
	agree(t, guest, host)
}

// copyInvitation returns the text that the page hands to the clipboard.
func (p page) copyInvitation() string {
	p.t.Helper()
	evaluate[string](p.tab, `addEventListener("copy", () => { copied = document.activeElement.value; }); window.copied = ""`)
	p.choose("Copy invitation link")
	p.reads("Invitation link copied")
	return evaluate[string](p.tab, "copied")
}

// paste puts text on the browser's clipboard, and presses Ctrl+V.
func (p page) paste(text string) {
	p.t.Helper()
	_, err := p.timed().Evaluate(rod.Eval(`(text) => {
		addEventListener("copy", (event) => {
			event.clipboardData.setData("text/plain", text);
			event.preventDefault();
		}, { once: true });
		document.execCommand("copy");
	}`, text).ByUser())
	check(p.t, err)
	check(p.t, p.timed().KeyActions().Press(input.ControlLeft).Type(input.KeyV).Do())
	// A key in the frame that lets go of Ctrl would be part of a chord.
	p.awaitFrames(3)
}
