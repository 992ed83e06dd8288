//go:build !js

package screens

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
)

// stranger returns the options of a client that has no window.
func (t *table) stranger(name string) lobby.Options {
	return lobby.Options{Server: t.server, Game: rules.Name, Version: rules.Game().Version(), Name: name, Loopback: true, Profile: lobby.NewProfile()}
}

// publish opens a stranger's public room for two.
func (t *table) publish(name, options string) *lobby.Room {
	t.Helper()
	room, err := lobby.Create(t.Context(), t.stranger(name), lobby.RoomSpec{Seats: 2, Options: options, Public: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(room.Leave)
	return room
}

// awaitWords waits until the screen has a text.
func (p *player) awaitWords(text string) {
	p.t.Helper()
	p.until(text, func() bool { return strings.Contains(p.words(), text) })
}

// awaitListed is awaitWords for the public rooms, without their wait between refreshes.
func (p *player) awaitListed(text string) {
	p.t.Helper()
	p.until(text, func() bool {
		found := strings.Contains(p.words(), text)
		if rooms := &p.nav.top().(*browse).rooms; !found && time.Until(rooms.due) < listEvery-100*time.Millisecond {
			rooms.due = time.Time{}
		}
		return found
	})
}

// hit clicks a target by its label.
func (p *player) hit(label string) {
	p.t.Helper()
	p.words()
	for _, target := range p.sheet.Targets {
		if target.Label == label {
			p.update(ui.Input{Actions: ui.Click, Pointer: target.Middle()})
			return
		}
	}
	p.t.Fatalf("no target %q in %q", label, p.words())
}

func (p *player) expectFocus(label string) {
	p.t.Helper()
	if words := p.words(); p.sheet.Focus != label {
		p.t.Fatalf("the focus is on %q, want %q, in %q", p.sheet.Focus, label, words)
	}
}

func TestAPublicRoomIsJoinedAndThenWatched(t *testing.T) {
	table := onlineTable(t)
	table.host("Private")
	bo := table.visit("Bo")
	bo.choose("Public rooms")
	bo.expect("browse", "Asking the server")
	bo.awaitListed("No public rooms")

	ada := table.visit("Ada")
	ada.choose("Public rooms", "Create a room")
	ada.expect("create", "|Public|On|")
	ada.choose("Create")
	ada.await("room")
	bo.awaitListed("|Ada|Duel|1 / 2|Waiting|Join|")
	bo.press(ui.Accept)
	bo.until("a seat", func() bool { return bo.match.view.Roster.Self.Seats != 0 })

	cy := table.visit("Cy")
	cy.choose("Public rooms")
	cy.awaitListed("|2 / 2|")
	cy.expect("browse", "|Watch|")
	cy.hit(ada.match.view.Code)
	cy.until("the room", func() bool { return cy.match.view.Code == ada.match.view.Code })
	if seats := cy.match.view.Roster.Self.Seats; seats != 0 {
		t.Errorf("the spectator has seats %v", seats)
	}
}

func TestARefreshKeepsTheFocusedRoom(t *testing.T) {
	table := onlineTable(t)
	odd := table.publish("<b>%s</b>", "chess \x1b[2J")
	p := table.visit("Ada")
	p.choose("Public rooms")
	p.awaitListed("|<b>%s</b>|Unknown mode|")
	p.expect("browse", "cannot read")

	table.publish("Newer", "duel")
	p.awaitListed("|Newer|")
	p.expectFocus(odd.Code())

	p.hit("Back")
	p.expect("online")
}

func TestALongListScrollsByEveryDevice(t *testing.T) {
	table := newTable(t)
	p := table.open(ebitenrun.Launch{Name: "Ada"})
	b := &browse{nav: &p.nav, prefs: &p.prefs, rooms: query[[]lobby.Listing]{known: true, due: time.Now().Add(time.Hour)}}
	p.nav.push(b)
	p.update(ui.Input{})
	var rooms []lobby.Listing
	for i := range 50 {
		rooms = append(rooms, lobby.Listing{Code: fmt.Sprint("R", i), Spec: lobby.RoomSpec{Players: 2}, Started: i > 40})
	}
	answer := func(rooms []lobby.Listing) {
		b.rooms.pending = make(chan func(), 1)
		b.rooms.pending <- func() { b.rooms.value = rooms }
		p.update(ui.Input{})
	}
	answer(rooms)
	p.expectFocus("R0")
	p.press(ui.Right)
	p.press(ui.Down)
	p.expectFocus("R9")
	p.update(ui.Input{Scroll: 3.5 * b.list.pitch()})
	p.expectFocus("R11")

	answer(rooms[5:])
	p.expectFocus("R11")
	if b.list.first != b.focus {
		t.Errorf("the focused room moved to line %d of the screen", b.focus-b.list.first)
	}
	p.click(area{corner: b.list.bar().at(5, b.list.bar().size.Y-1)})
	p.expect("browse", "|Playing|Watch|")
	answer(rooms[:2])
	p.expectFocus("R1")
	answer(nil)
	p.expectFocus("Create a room")
}

func TestTheListsSayWhyTheyCannotBeHad(t *testing.T) {
	p := newTable(t).open(ebitenrun.Launch{Server: notALobby(t)})
	p.choose("Play online")
	for _, list := range []string{"Public rooms", "Leaderboard"} {
		p.choose(list)
		p.awaitWords("Cannot reach the server")
		p.press(ui.Back)
		p.expect("online")
	}
}

func TestALockedRoomAsksForItsPassphrase(t *testing.T) {
	table := onlineTable(t)
	ada := table.visit("Ada")
	ada.choose("Create a room", "Public")
	ada.focus("Passphrase")
	ada.update(ui.Input{Typed: "open sesame"})
	if strings.Contains(ada.words(), "sesame") {
		t.Error("a status line would have the passphrase")
	}
	ada.choose("Create")
	ada.awaitWords("Ready")

	bo := table.visit("Bo")
	bo.choose("Public rooms")
	bo.awaitWords("|Locked|")
	bo.press(ui.Accept)
	bo.await("passphrase")
	bo.update(ui.Input{Typed: "open barley", Actions: ui.Accept})
	bo.awaitWords("That is not the passphrase")
	bo.update(ui.Input{Typed: "Open Sesame", Actions: ui.Accept})
	ada.awaitWords("|Bo|")
}
