package screens

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

// room is all that comes before and between online fights: reaching the server,
// the staging room, and connecting to the players.
type room struct {
	nav       *nav
	match     *match
	chat      *chat
	recovery  *recovery
	asksReady bool // else the player is always ready

	menu   ui.Menu
	qr     qrCode
	staged bool // the menu is that of a match to be arranged
	search search
}

func (r *room) name() string {
	if r.match.view.Roster.Searching {
		return "search"
	}
	if r.match.waiting() {
		return "room"
	}
	return "connecting"
}

func (r *room) update(in *ui.Input) {
	if r.match.view.Roster.Searching {
		r.search.update(r.nav, in)
		return
	}
	n, leave := r.nav, r.nav.asking(outOfMatch)
	if !r.match.waiting() {
		n.run(&r.menu, in, r.escape, ui.Item{Label: "Cancel", Press: quitting(n, r.match, leave)})
		return
	}
	copyLink := copyItem(n, r.match.view.Invitation)
	if in.Has(ui.Copy) {
		copyLink.Press()
	}
	var items []ui.Item
	if r.match.staging() && !r.staged {
		r.menu = ui.Menu{} // so that Ready has the focus
	}
	r.staged = r.match.staging()
	if r.staged {
		items = r.stagingItems()
		r.clickSeats(in)
	}
	items = append(seatOffer(n, r.match), items...)
	r.menu.Rows = 9
	if r.logPanel().clicked(in) {
		r.chat.begin(in.Device)
	}
	n.run(&r.menu, in, r.escape, append(items, r.chat.item(in.Device, false), copyLink, ui.Item{Label: "Leave", Press: leave})...)
}

// seatOffer lets a spectator come back as a player, while there is a seat to take.
func seatOffer(n *nav, m *match) []ui.Item {
	roster := &m.view.Roster
	if !m.online || roster.Self.Seats != 0 || openSeats(roster) == 0 || m.room.rated || roster.Started && !roster.Spec.LateJoin {
		return nil
	}
	return []ui.Item{{Label: "Take a seat", Hint: "Play in this room, in place of watching.", Press: func() {
		again := joining(m.view.Invitation, false)
		again.entry.Passphrase = m.asked.entry.Passphrase
		n.ask(outOfMatch)
		n.ask(again)
	}}}
}

// escape asks before it gives up a seat, since the same key closes a menu or the chat.
func (r *room) escape() {
	roster, leave := &r.match.view.Roster, r.nav.asking(outOfMatch)
	if roster.Self.Seats == 0 || r.match.forfeits() {
		quitting(r.nav, r.match, leave)()
		return
	}
	text := "You are its only player, so it will close, and its invitation will stop working."
	if slices.ContainsFunc(roster.Members, func(m lobby.Member) bool { return m.Seats != 0 && m.ID != roster.Self.ID }) {
		text = "Your seat will be open to anyone who has the invitation."
	}
	question{title: "Leave the room?", text: text, no: "Stay", yes: "Leave", do: leave}.ask(r.nav)
}

func (r *room) stagingItems() (items []ui.Item) {
	n, roster, here := r.nav, &r.match.view.Roster, r.match.session.Room()
	self := roster.Self
	if self.Seats != 0 && r.asksReady {
		ready := ui.Item{Label: "Ready", Hint: "The match starts when every player is ready.", Press: func() { r.nav.notices.tell(here.SetReady(!self.Ready)) }}
		if self.Ready {
			ready.Label = "Cancel ready"
		}
		if r.match.room.rated {
			ready.Hint = "A rematch in this room is unranked."
		}
		items = append(items, ready)
	}
	if r.match.room.rated && self.Seats != 0 {
		items = append(append(items, ui.Item{Label: "Find a ranked match", Hint: "Leaves this room for the queue.", Press: r.requeue}), recoveryOffer(n, r.recovery, true)...)
	}
	players := ui.Item{Label: "Change seat", Hint: "Move to an open seat, on either team.", Press: func() { n.push(newMembers(n, r.match, self.ID)) }}
	if !self.Host {
		if self.Seats != 0 && openSeats(roster) != 0 {
			items = append(items, players)
		}
		return items
	}
	start := ui.Item{Label: "Start now", Hint: "The AI plays the open seats.", Press: func() { r.nav.notices.tell(here.Start()) }}
	if roster.Spec.LateJoin {
		start.Hint = "The AI plays the open seats until someone joins."
	}
	players.Label, players.Hint = "Players", "Choose the teams, or remove someone."
	return append(items, start, ui.Item{Label: "Match options", Hint: "The mode, the map and who may join.", Press: func() { n.push(newRoomOptions(n, r.match)) }}, players)
}

// clickSeats moves the player to an open seat that is clicked, and shows the host
// what can be done with a taken one.
func (r *room) clickSeats(in *ui.Input) {
	roster := &r.match.view.Roster
	for row, seat := range byTeam(r.match.options().Mode.Table()) {
		if !seatRow(r.match.options().Mode.Table(), rosterCorner, row).clicked(in) {
			continue
		}
		if member, taken := memberIn(roster, seat); taken && roster.Self.Host {
			r.nav.push(newMembers(r.nav, r.match, member.ID))
		} else if openSeats(roster).Has(seat) && roster.Self.Seats != 0 {
			r.nav.notices.tell(r.match.session.Room().Swap(roster.Self.Seats.First(), seat))
		}
	}
}

// requeue leaves the room of a ranked match for the queue that made it.
func (r *room) requeue() {
	var name string
	if queued(r.match.asked.entry) {
		name = r.match.asked.entry.Text
	}
	for _, queue := range rules.Queues() {
		if name == "" && queue.Mode == r.match.options().Mode { // a reload forgets the name
			name = queue.Name
		}
	}
	r.nav.ask(outOfMatch)
	r.nav.ask(roomRequest{entry: session.Entry{Way: session.Ranked, Text: name}, spec: r.match.view.Roster.Spec})
}

func copyItem(n *nav, link string) ui.Item {
	return ui.Item{Label: "Copy invitation link", Press: func() { n.jobs.copy(link, "Invitation link copied", "Cannot copy. The link is "+link) }}
}

var rosterCorner = paint.V(292, 66)

// logPanel takes the room that the roster leaves.
func (r *room) logPanel() area {
	top := rosterCorner.Y + rosterHeight(r.match.options().Mode.Table()) + 8
	return areaAt(rosterCorner.X, top, rosterWidth, 500-top)
}

func (r *room) draw(s *ui.Sheet) {
	if r.match.view.Roster.Searching {
		r.search.draw(r.match, s)
		return
	}
	if !r.match.waiting() {
		r.drawConnecting(s)
		return
	}
	sayWithin(s, r.banner(), paint.V(ui.Width/2, 34), 800, ui.Centred(paint.Style{Font: paint.Bold, Size: 22, Color: paint.Paper}))
	r.menu.Draw(s, paint.V(20, rosterCorner.Y), 260)
	drawRoster(s, r.match, rosterCorner)
	r.drawInvitation(s, areaAt(716, rosterCorner.Y, 224, 434))
	if log := r.logPanel(); !r.chat.open {
		log.panel(s)
		r.chat.drawLog(s, log.grown(-10))
	}
	if len(r.nav.notices.list) == 0 { // which share the foot
		s.Say(r.footnote(), paint.V(ui.Width/2, ui.Height+s.Margin.Y-20), ui.Centred(ui.Small))
	}
}

func (r *room) footnote() string {
	var notes []string
	if r.match.room.rated {
		notes = append(notes, "The next match in this room is unranked")
	}
	if !r.match.view.Roster.Online {
		notes = append(notes, "Lost the server. Trying again…")
	}
	if onlyHere(r.match.view.Server) {
		notes = append(notes, "The link works only on this machine")
	}
	return strings.Join(notes, "   ·   ")
}

// banner says how the last ranked match ended, or what the next match waits for.
func (r *room) banner() string {
	roster := &r.match.view.Roster
	var playing, unready sim.SeatSet
	for _, member := range roster.Members {
		if member.InMatch {
			playing |= member.Seats
		} else if !member.Ready {
			unready |= member.Seats
		}
	}
	switch {
	case roster.Results != nil && !roster.Self.Ready, roster.Ranked:
		return ratingText(roster)
	case playing != 0:
		return r.match.players.subject(playing) + " still in the match"
	case unready&roster.Self.Seats != 0 && r.asksReady:
		return "Choose Ready when you want to play"
	case openSeats(roster) != 0:
		return "Waiting for more players"
	case unready != 0:
		return "Waiting for " + r.match.players.names(unready) + " to be ready"
	}
	return "Get ready…"
}

// openSeat describes a seat that waits for a person.
func openSeat(o *rules.Options, seat sim.Seat) seatLine {
	if o.Fill > 0 && uint8(seat) >= o.Fill {
		return seatLine{name: "Open seat", open: true}
	}
	return seatLine{name: "Open seat", note: "or " + aiLine(o, seat).note, open: true}
}

// openSeats returns the players' seats that no one has.
func openSeats(roster *lobby.Roster) sim.SeatSet {
	open := sim.SeatSet(1<<roster.Spec.Players - 1)
	for _, member := range roster.Members {
		open &^= member.Seats
	}
	return open
}

// onlyHere reports whether a server's address means another machine to anyone
// who is sent it.
func onlyHere(server string) bool {
	u, err := url.Parse(server)
	return err == nil && (strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback())
}

func memberIn(roster *lobby.Roster, seat sim.Seat) (lobby.Member, bool) {
	for _, member := range roster.Members {
		if member.Seats.Has(seat) {
			return member, true
		}
	}
	return lobby.Member{}, false
}

func (r *room) drawConnecting(s *ui.Sheet) {
	heading := "Connecting"
	if r.match.view.Resumed {
		heading = "Rejoining your match"
	}
	drawSpinner(s, paint.V(ui.Width/2, 160))
	s.Say(heading, paint.V(ui.Width/2, 226), ui.Centred(ui.Heading))
	s.Say(r.match.view.Message()+"…", paint.V(ui.Width/2, 274), ui.Centred(ui.Body))
	r.menu.Draw(s, paint.V(ui.Width/2-120, 318), 240)
}
