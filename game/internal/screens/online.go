package screens

import (
	"strconv"
	"strings"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

// online chooses how to enter a room, and as whom.
type online struct {
	nav   *nav
	prefs *prefs
	menu  columnMenu
}

func (o *online) name() string { return "online" }

func (o *online) update(in *ui.Input) {
	n, p := o.nav, o.prefs
	ways := []ui.Item{
		{Label: "Find a match", Hint: "Against strangers of your strength, casual or ranked.", Press: func() { n.push(newFinder(n, p)) }},
		{Label: "Public rooms", Hint: "Join or watch a room that is open to all.", Press: func() { n.push(&browse{nav: n, prefs: p}) }},
		{Label: "Create a room", Hint: "Get a code to give to the others.", Press: func() { n.push(newCreate(n, p, "", false)) }},
		{Label: "Join a room", Hint: "With a code or an invitation link.", Press: func() { n.push(newRoomCode(n, false)) }},
		{Label: "Watch a match", Hint: "With a code or an invitation link.", Press: func() { n.push(newRoomCode(n, true)) }},
	}
	you := []ui.Item{p.nameItem(), {
		Label: "Players on this keyboard", Value: strconv.Itoa(p.launch.LocalPlayers), Hint: "A second player takes a second seat in the room.",
		Turn: func(step int) { p.launch.LocalPlayers = turn(p.launch.LocalPlayers-1, step, MaxPlayers) + 1 },
	}}
	if !inBrowser {
		ways = append(ways, ui.Item{Label: "This network", Hint: "Host or find a room nearby, with no server and no internet.", Press: n.asking(toNearby)})
		you = append(you, ui.Item{Label: "Server", Field: &p.server, Hint: "An invitation link brings its own."})
	}
	board := ui.Item{Label: "Leaderboard", Hint: "The best of this server's ranked players, and your own place.", Press: func() { n.push(newLeaderboard(n, p)) }}
	o.menu.update(n, in, append(ways, board), append(you, n.closing("Back", nil)))
}

func (o *online) draw(s *ui.Sheet) {
	s.Say("Play online", paint.V(ui.Width/2, o.menu.top()-40), ui.Centred(ui.Heading))
	o.menu.draw(s)
	if note := o.prefs.profileNote(); note != "" {
		below := o.menu.place(len(o.menu.items))
		sayWithin(s, note, below.middle(), below.size.X, ui.Centred(ui.Tinted(ui.Body, paint.Gold)))
	}
}

// newCreate chooses the kind of room. A server is given only for a room on this network.
func newCreate(n *nav, p *prefs, server string, public bool) screen {
	chosen, lateJoin, referee := choicesOf(rules.ModeID(0).Defaults()), false, false
	passphrase := passphraseField("None")
	return newForm(n, "create", func(*ui.Input) []ui.Item {
		r := roomRequest{spec: roomSpec(chosen.Options, lateJoin), server: server}
		r.spec.Public, r.spec.Referee, r.entry.Passphrase = public, referee, passphrase.Text
		items := append(chosen.items(ui.Item{Label: "Create", Press: n.asking(r)}), chosen.lateJoinItem(&lateJoin))
		if server == "" { // a room on this network is listed there anyway
			items = append(items, toggle("Public", &public, "Lists it in Public rooms, for anyone to enter."), refereeItem(&referee, public))
		}
		return append(items, ui.Item{Label: "Passphrase", Field: passphrase, Hint: "With one, nobody can join or watch without it."}, n.closing("Back", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		drawSetup(s, "Create a room", menu, &chosen.Options, func(seat sim.Seat) seatLine {
			switch {
			case int(seat) >= chosen.Mode.Table().Players:
				return aiLine(&chosen.Options, seat)
			case int(seat) < p.launch.LocalPlayers:
				return seatLine{name: "You"}
			}
			return openSeat(&chosen.Options, seat)
		})
	})
}

// newRoomCode asks for a room's code or an invitation link.
func newRoomCode(n *nav, watch bool) (f *form) {
	const reminder = "Type the room's code first"
	verb, heading := "Join", "Join a room"
	if watch {
		verb, heading = "Watch", "Watch a match"
	}
	field := &ui.Field{Placeholder: "Four characters, or a link", Limit: maxAddressLength, Whole: true}
	code := ui.Item{Field: field, Hint: "Type the room's code, or paste an invitation link.", Press: func() {
		if text := strings.TrimSpace(field.Text); text != "" {
			n.notices.remove(reminder)
			n.ask(joining(text, watch))
		} else {
			f.menu.Home()
			n.notices.add(reminder)
		}
	}}
	return newCodeForm(n, "code", code, verb, func(s *ui.Sheet, menu *ui.Menu) { drawForm(s, heading, menu) })
}
