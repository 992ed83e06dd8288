package screens

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
)

const listEvery = 4 * time.Second

// browse lists the server's public rooms, above two buttons.
type browse struct {
	nav   *nav
	prefs *prefs
	rooms query[[]lobby.Listing]
	chooser
	moved bool // the player has chosen where the focus is
}

var browseColumns = []column{
	{"Host", 14, 254, paint.Left}, {"Mode", 300, 150, paint.Left}, {"Seats", 490, 70, paint.Centre},
	{"State", 545, 156, paint.Left}, {"", 772, 70, paint.Right},
}

func (b *browse) name() string { return "browse" }

func (b *browse) update(in *ui.Input) {
	old := b.rooms.value
	b.rooms.poll(b.prefs.launch, listEvery, lobby.List)
	b.keepFocus(old)
	create := ui.Item{Label: "Create a room", Press: func() { b.nav.push(newCreate(b.nav, b.prefs, "", true)) }}
	b.moved = b.chooser.update(b.nav, in, b.enter, create) || b.moved
}

// keepFocus leaves the focus with its room or button when the list changes, and
// that room at its height on the screen.
func (b *browse) keepFocus(old []lobby.Listing) {
	rooms, first := b.rooms.value, b.list.first
	if b.focus >= len(old) {
		b.focus += len(rooms) - len(old)
		if !b.moved {
			b.focus = 0
		}
	} else if i := slices.IndexFunc(rooms, func(l lobby.Listing) bool { return l.Code == old[b.focus].Code }); i >= 0 {
		if first > 0 { // at the top, new rooms come into view
			first += i - b.focus
		}
		b.focus = i
	} else {
		b.focus = max(min(b.focus, len(rooms)-1), 0)
	}
	b.list.rows = len(rooms)
	b.list.move(first)
}

// joinable reports whether a room has a seat for everyone at this machine.
func (b *browse) joinable(room lobby.Listing) bool { return room.Open >= b.prefs.launch.LocalPlayers }

func (b *browse) enter(row int) {
	room := b.rooms.value[row]
	b.nav.ask(joining(room.Code, !b.joinable(room)))
}

func (b *browse) draw(s *ui.Sheet) {
	s.Say("Public rooms", paint.V(ui.Width/2, 38), ui.Centred(ui.Heading))
	listPanel.panel(s)
	rooms, note := b.rooms.value, ""
	if len(rooms) == 0 {
		b.rooms.drawBlank(s, listPanel, "No public rooms right now", "Create one, and the others will see it here.")
	} else {
		b.list.drawFrame(s, browseColumns)
		note = b.rooms.staleNote()
	}
	for i := b.list.first; i < b.list.end(); i++ {
		b.drawRoom(s, i)
		if i == b.focus {
			s.Focus, note = rooms[i].Code, cmp.Or(note, aboutListing(rooms[i]))
		}
	}
	b.drawFoot(s, note)
}

func (b *browse) drawRoom(s *ui.Sheet, i int) {
	room, place := b.rooms.value[i], b.list.place(i)
	s.Offer(room.Code, place.corner, place.size)
	row, ink := drawStrip(s, place, i == b.focus)
	mode, state, verb, accent := "Unknown mode", "Waiting", "Watch", ink
	if options, err := rules.ParseOptions(room.Spec.Options); err == nil {
		mode = options.Mode.Table().Title
	}
	if room.Started {
		state = "Playing"
		if room.Ranked {
			state = "Ranked"
		}
		s.Circle(row.at(browseColumns[3].x-11, row.size.Y/2), 4.5, paint.Red)
	}
	if room.Spectators > 0 {
		state += fmt.Sprintf(", %d watching", room.Spectators)
	}
	if b.joinable(room) {
		verb = "Join"
		if i != b.focus {
			accent = paint.Gold
		}
	}
	seats := fmt.Sprintf("%d / %d", room.Spec.Players-room.Open, room.Spec.Players)
	browseColumns[0].say(s, row, cmp.Or(room.Host, "No name"), ui.Tinted(ui.Strong, ink))
	if room.Locked {
		drawLock(s, row.at(browseColumns[1].x-18, row.size.Y/2), ink)
	}
	browseColumns[1].say(s, row, mode, ui.Tinted(ui.Body, ink))
	browseColumns[2].say(s, row, seats, ui.Tinted(ui.Body, ink))
	browseColumns[3].say(s, row, state, ui.Tinted(ui.Small, ink))
	browseColumns[4].say(s, row, verb, ui.Tinted(ui.Strong, accent))
}

func aboutListing(room lobby.Listing) string {
	options, err := rules.ParseOptions(room.Spec.Options)
	if err != nil {
		return fmt.Sprintf("Room %s has options that this game cannot read", room.Code)
	}
	return fmt.Sprintf("Room %s   ·   Map: %s   ·   %s", room.Code, mapText(&options), limitText(&options))
}
