package screens

import (
	"strings"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/worldsession"
)

// guestRequest enters a world that another player hosts.
type guestRequest struct {
	entry session.Entry
	hero  string // or empty for the one last played
}

func (r guestRequest) carryOut(a *App) {
	launch := a.prefs.launch
	launch.Entry = r.entry
	a.beginVisit(r, lobby.Visit{}, func(input func() wilds.Input) *worldSession {
		return ebitenrun.JoinWorld(wilds.Client(), launch, r.hero, input)
	})
}

// newWorldCode asks for a hosted world's code or invitation link.
func newWorldCode(n *nav, hero rules.HeroID) screen {
	field := &ui.Field{Placeholder: "Four characters, or a link", Limit: maxAddressLength, Whole: true}
	code := ui.Item{Field: field, Hint: "The host has it under the map. Your hero is saved on this device.", Press: func() {
		n.ask(guestRequest{session.Entry{Way: session.Join, Text: strings.TrimSpace(field.Text)}, hero.Table().Name})
	}}
	return newCodeForm(n, "world-code", code, "Join", func(s *ui.Sheet, menu *ui.Menu) { drawForm(s, "Join a friend's world", menu) })
}

// newInvitations shows the ways into a hosted world, and lets its host remove a guest.
func newInvitations(n *nav, v *visit) screen {
	var code qrCode
	return newForm(n, "world-invite", func(*ui.Input) (items []ui.Item) {
		if room := firstOpen(v.view.Rooms); room != nil {
			items = append(items, ui.Item{Label: "Copy the link", Press: func() { n.jobs.copy(room.Invitation(), "The link is copied", "Cannot copy the link") }})
		}
		for _, room := range v.view.Rooms {
			if room.Open != nil && v.hosting() {
				items = append(items, removals(n, room.Open)...)
			}
		}
		return append(items, n.closing("Back", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		const top, side = 90, 170
		s.Dim(0.82)
		drawHeading(s, "Invite friends", "Up to eight can play.", "", paint.V(besideLeft+besideWidth/2, top-60), besideWidth)
		menu.Draw(s, paint.V(besideLeft, top), besideWidth)
		p := menuCard
		p.panel(s)
		if len(v.view.Rooms) == 0 {
			s.Paragraph("This world is closed to others. To change that, leave it and host it again.", p.at(20, 34), p.size.X-40, ui.Body)
		}
		for i, room := range v.view.Rooms {
			heading, detail := describeWay(room, i > 0)
			y := 28 + 78*float32(i)
			s.Say(heading, p.at(20, y), ui.Tinted(ui.Strong, paint.Gold))
			s.Paragraph(detail, p.at(20, y+24), p.size.X-40, ui.Small)
		}
		if room := firstOpen(v.view.Rooms); room != nil {
			code.draw(s, room.Invitation(), area{p.at((p.size.X-side)/2, p.size.Y-side-16), paint.V(side, side)})
		}
	})
}

func firstOpen(rooms []worldsession.Room) *lobby.Room {
	for _, room := range rooms {
		if room.Open != nil {
			return room.Open
		}
	}
	return nil
}

// describeWay words a room, which may be the one on the host's own network.
func describeWay(room worldsession.Room, nearby bool) (heading, detail string) {
	switch {
	case room.Open != nil && nearby:
		return "On this network", "Friends find it under Play online, This network, or join " + room.Open.Invitation()
	case room.Open != nil:
		return "Code " + room.Open.Code(), room.Open.Invitation()
	case room.Err != nil:
		return "No code yet", sentence(room.Err)
	}
	return "No code yet", "Reaching " + room.Server
}

// removals returns an item for each guest of a room.
func removals(n *nav, room *lobby.Room) (items []ui.Item) {
	roster := room.Roster()
	for _, guest := range roster.Members {
		if guest.ID == roster.Self.ID {
			continue
		}
		name := guest.Name
		if name == "" {
			name = "guest " + guest.Seats.String()
		}
		remove := func() { n.notices.tell(room.Kick(guest.ID)) }
		items = append(items, ui.Item{Label: "Remove " + name, Press: func() {
			question{"Remove " + name + "?", "They keep their hero, and cannot use this invitation again.", "Cancel", "Remove", remove, nil}.ask(n)
		}})
	}
	return items
}
