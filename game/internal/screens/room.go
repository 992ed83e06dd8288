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
			if err := r.session.Room().Start(); err != nil {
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
	const left, width = 80, 370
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
	roster := &r.view.Roster
	options, _ := rules.ParseOptions(roster.Spec.Options)
	drawPlan(s, &options, func(seat sim.Seat) seatLine {
		if member, taken := memberIn(roster, seat); taken {
			return seatLine{name: seatName(member, seat), note: describe(member, roster.Self)}
		} else if int(seat) >= options.Mode.Table().Players {
			return aiLine(&options, seat)
		}
		return openSeat(&options, seat)
	}, r.app.menuSeconds())
	s.Say(strings.Join(r.notes(), "   ·   "), paint.V(ui.Width/2, 34), ui.Centred(ui.Small))
	s.Text("The match starts when every seat is taken", paint.V(ui.Width/2, ui.Height+s.Margin.Y-22), ui.Centred(ui.Small))
}

// openSeat describes a seat that waits for a person.
func openSeat(o *rules.Options, seat sim.Seat) seatLine {
	return seatLine{name: "Open seat", note: "or " + aiLine(o, seat).note, open: true}
}

func (r *room) notes() []string {
	roster := &r.view.Roster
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
	return notes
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
}
