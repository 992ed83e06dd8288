package screens

import (
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

const oneToAQueue = "A queue takes one player a machine. Set Players on this keyboard to 1, or create a room."

// newFinder chooses a queue.
func newFinder(n *nav, p *prefs) screen {
	queues, chosen, ranked := rules.Queues(), 0, false
	party := ui.Field{Text: p.launch.Party.Code, Placeholder: "None", Limit: 16}
	teamSize := func() int { return queues[chosen].Teams[0].Len() }
	search := func() {
		p.launch.Party = lobby.Party{}
		if code := strings.ToLower(strings.TrimSpace(party.Text)); code != "" && teamSize() > 1 {
			p.launch.Party = lobby.Party{Code: code, Size: teamSize()}
		}
		r := roomRequest{entry: session.Entry{Way: session.Queue, Text: queues[chosen].Name}, spec: roomSpec(queues[chosen].Mode.Defaults(), false)}
		if ranked {
			r.entry.Way = session.Ranked
		}
		if p.launch.LocalPlayers > 1 {
			n.notices.add(oneToAQueue)
		} else {
			n.ask(r)
		}
	}
	return newForm(n, "find", func(*ui.Input) []ui.Item {
		hint := "A casual match leaves your rating as it is."
		if p.launch.LocalPlayers > 1 {
			hint = oneToAQueue
		} else if ranked {
			hint = "A ranked match moves your rating, and leaving it is a loss."
		}
		items := []ui.Item{
			{Label: "Search", Hint: hint, Press: search},
			{Label: "Match", Hint: hint, Value: rankedText(ranked), Turn: func(int) { ranked = !ranked }},
			{Label: "Queue", Hint: hint, Value: queues[chosen].Name, Turn: turning(&chosen, len(queues))},
		}
		if teamSize() > 1 {
			items = append(items, ui.Item{Label: "Party word", Field: &party, Hint: "To be in one team with a friend, both type the same word."})
		}
		return append(items, n.closing("Back", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		drawSetup(s, "Find a match", menu, new(queues[chosen].Mode.Defaults()), func(seat sim.Seat) seatLine {
			if seat == 0 {
				return seatLine{name: "You", note: p.profileNote()}
			}
			return seatLine{name: "A player near your rating", open: true}
		})
	})
}

func rankedText(ranked bool) string {
	if ranked {
		return "Ranked"
	}
	return "Casual"
}

// search shows the wait in a queue.
type search struct {
	menu  ui.Menu
	began time.Time
}

func (q *search) update(n *nav, in *ui.Input) {
	if q.began.IsZero() {
		q.began = time.Now()
	}
	n.run(&q.menu, in, n.asking(outOfMatch),
		ui.Item{Label: "Fight the AI meanwhile", Press: n.asking(toWarmUp)}, ui.Item{Label: "Cancel", Press: n.asking(outOfMatch)})
}

func (q *search) draw(m *match, s *ui.Sheet) {
	panel, roster := areaAt(170, 36, 620, 468), &m.view.Roster
	middle := panel.size.X / 2
	panel.panel(s)
	drawSpinner(s, panel.at(middle, 52))
	s.Say("Looking for players", panel.at(middle, 112), ui.Centred(ui.Heading))
	queue := m.asked.entry
	sayWithin(s, rankedText(queue.Way == session.Ranked)+" "+queue.Text, panel.at(middle, 154), panel.size.X-40, ui.Centred(ui.Tinted(ui.Strong, paint.Gold)))

	waited := int(time.Since(q.began).Seconds())
	figures := [][2]string{
		{"Time waited", fmt.Sprintf("%d:%02d", waited/60, waited%60)},
		{"Players found", fmt.Sprintf("%d of %d", len(roster.Members), roster.Spec.Players)},
	}
	if roster.Self.Rating > 0 {
		figures = append(figures, [2]string{"Your rating", fmt.Sprint(roster.Self.Rating)})
	}
	for i, figure := range figures {
		card := area{panel.at(middle+190*(float32(i)-float32(len(figures))/2)+5, 186), paint.V(180, 84)}
		card.fill(s, 9, cardColor)
		s.Say(figure[0], card.at(90, 20), ui.Centred(ui.Small))
		s.Say(figure[1], card.at(90, 54), paint.Style{Font: paint.Bold, Size: 32, Color: paint.Paper, Align: paint.Centre})
	}
	s.Say(searchNote(roster), panel.at(middle, 294), ui.Centred(ui.Body))
	sayWithin(s, queueNote(roster.Queue), panel.at(middle, 324), panel.size.X-40, ui.Centred(ui.Body))
	q.menu.Draw(s, panel.at(middle-150, 352), 300)
}

func searchNote(roster *lobby.Roster) string {
	switch rating := roster.Self.Rating; {
	case !roster.Online:
		return "Lost the server. Trying again…"
	case roster.Queue.Awaited > 0:
		return "Waiting for your party"
	case roster.Queue.TooFar:
		return "You are far from the server, so a match may not come"
	case rating > 0:
		return fmt.Sprintf("Ratings from %d to %d, and widening", max(rating-roster.Range, 0), rating+roster.Range)
	}
	return "Anyone who asks for this match will do"
}

// queueNote says who else is searching, and if their game is another, which side is old.
func queueNote(q lobby.QueueStatus) string {
	switch {
	case q.Newer > 0 && q.Link != "":
		return fmt.Sprintf("%d searching with a newer Arena. Update at %s", q.Newer, q.Link)
	case q.Newer > 0:
		return fmt.Sprintf("%d searching with a newer Arena. Update to meet them", q.Newer)
	case q.Older > 0:
		return fmt.Sprintf("Others searching: %d, and %d who must update first", q.Others, q.Older)
	}
	return fmt.Sprintf("Others searching: %d", q.Others)
}
