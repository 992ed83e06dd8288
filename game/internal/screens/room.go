package screens

import (
	"fmt"
	"math"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// room is all that comes before an online fight: reaching the server, the waiting
// room, and connecting to the players.
type room struct {
	*match
	menu ui.Menu
}

func (r *room) waiting() bool { return r.view.Stage == ebitenrun.Waiting }

func (r *room) name() string {
	if r.waiting() {
		return "room"
	}
	return "connecting"
}

func (r *room) update(in *ui.Input) {
	a := r.app
	if !r.waiting() {
		a.run(&r.menu, in, r.leave, ui.Item{Label: "Cancel", Press: r.leave})
		return
	}
	items := []ui.Item{r.copyItem()}
	if in.Has(ui.Copy) {
		items[0].Press()
	}
	if roster := &r.view.Roster; roster.Self.Host {
		hint := "The AI plays the open seats."
		if roster.Spec.LateJoin {
			hint = "The AI plays the open seats until someone joins."
		}
		items = append(items, ui.Item{Label: "Start now", Hint: hint, Press: func() {
			if err := r.session.Start(); err != nil {
				a.notices.add(sentence(err))
			}
		}})
	}
	a.run(&r.menu, in, r.leave, append(items, ui.Item{Label: "Leave", Press: r.leave})...)
}

func (m *match) copyItem() ui.Item {
	return ui.Item{Label: "Copy invitation link", Press: func() { m.app.copyInvitation(m.view.Invitation) }}
}

func (r *room) draw(s *ui.Sheet) {
	if !r.waiting() {
		r.drawConnecting(s)
		return
	}
	const left, width = 90, 370
	middle := float32(left + width/2)
	s.Say("Room code", paint.V(middle, 92), ui.Centred(ui.Strong))
	s.Words = append(s.Words, r.view.Code)
	for i, letter := range r.view.Code {
		corner := paint.V(left+95*float32(i), 116)
		s.RoundRect(corner, paint.V(85, 106), 12, paint.Paper)
		s.Text(string(letter), corner.Add(paint.V(42.5, 53)), paint.Style{Font: paint.Bold, Size: 78, Color: paint.Ink, Align: paint.Centre})
	}
	s.Paragraph(r.view.Invitation, paint.V(middle, 248), width, ui.Centred(ui.Tinted(ui.Small, paint.Gold)))
	r.menu.Draw(s, paint.V(left, 290), width)
	r.drawRoster(s, paint.V(ui.Width-left-width, 80), width)
	drawFooter(s, "The match starts when every seat is taken")
}

func (r *room) drawRoster(s *ui.Sheet, corner paint.Vec, width float32) {
	roster := &r.view.Roster
	options, _ := rules.ParseOptions(roster.Spec.Options)
	id := options.Mode
	mode := id.Table()
	s.Panel(corner, paint.V(width, 342))
	s.Say(versus(id), corner.Add(paint.V(22, 30)), ui.Tinted(ui.Strong, paint.Gold))
	note := ui.Small
	note.Align = paint.Right
	for seat := range sim.Seat(mode.Seats) {
		at, team := corner.Add(paint.V(22, 80+52*float32(seat))), int(mode.Teams[seat])
		s.RoundRect(at.Add(paint.V(-8, -22)), paint.V(width-28, 44), 9, paint.White.Fade(0.07))
		s.TeamMark(team, at.Add(paint.V(14, 0)), 9, paint.TeamColor(team))
		member, taken := memberIn(roster, seat)
		if !taken {
			s.Say("Open seat", at.Add(paint.V(36, 0)), ui.Tinted(ui.Body, paint.Paper.Fade(0.5)))
			continue
		}
		s.Say(s.Clip(seatName(member, seat), width-170, ui.Strong), at.Add(paint.V(36, 0)), ui.Strong)
		s.Say(describe(member, roster.Self), at.Add(paint.V(width-50, 0)), note)
	}

	var notes []string
	if !roster.Online {
		notes = append(notes, "Lost the server. Trying again…")
	}
	if n := spectators(roster); roster.Self.Seats == 0 {
		notes = append(notes, "You will be watching")
	} else if n > 0 {
		notes = append(notes, fmt.Sprintf("%d watching", n))
	}
	if onlyHere(r.view.Server) {
		notes = append(notes, "The link works only on this machine")
	}
	for i, text := range notes {
		s.Say(text, corner.Add(paint.V(22, 342-ui.LineHeight(ui.Small)*float32(len(notes)-i))), ui.Small)
	}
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

func describe(member, self lobby.Member) string {
	var tags []string
	if member.Seats == self.Seats {
		tags = append(tags, "you")
	}
	if member.Host {
		tags = append(tags, "host")
	}
	if !member.Connected {
		tags = append(tags, "away")
	}
	return strings.Join(tags, ", ")
}

func spectators(roster *lobby.Roster) (n int) {
	for _, member := range roster.Members {
		if member.Seats == 0 && member.Connected {
			n++
		}
	}
	return n
}

func (r *room) drawConnecting(s *ui.Sheet) {
	heading := "Connecting"
	if r.view.Resumed {
		heading = "Rejoining your match"
	}
	turned := float32(time.Now().UnixMilli()%1000) / 1000 * 2 * math.Pi
	s.Arc(paint.V(ui.Width/2, 160), 22, 5, turned, 4.4, paint.Gold)
	s.Say(heading, paint.V(ui.Width/2, 226), ui.Centred(ui.Heading))
	s.Say(r.view.Message()+"…", paint.V(ui.Width/2, 274), ui.Centred(ui.Body))
	r.menu.Draw(s, paint.V(ui.Width/2-120, 318), 240)
	drawFooter(s, "Esc cancels")
}
