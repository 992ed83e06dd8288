package screens

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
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

// columnMenu is a menu too long for one column. Down runs through the left one and
// then the right one, and Left and Right cross over.
type columnMenu struct {
	items []ui.Item
	split int // the first item on the right
	focus int
	row   ui.Menu // works and draws the focused item alone
}

func (c *columnMenu) update(n *nav, in *ui.Input, left, right []ui.Item) {
	c.items, c.split = slices.Concat(left, right), len(left)
	before, item, rest := c.focus, c.items[c.focus], *in
	actions := in.Actions
	if item.Field == nil {
		actions |= in.Letters
	}
	under := -1
	for i := range c.items {
		if c.place(i).holds(in.At) {
			under = i
		}
	}
	switch {
	case actions&ui.Up != 0:
		c.focus = turn(c.focus, -1, len(c.items))
	case actions&ui.Down != 0, actions&ui.Accept != 0 && item.Field != nil:
		c.focus = turn(c.focus, 1, len(c.items))
	case actions&ui.Right != 0 && c.focus < c.split:
		c.focus = min(c.split+c.focus, len(c.items)-1)
	case actions&ui.Left != 0 && c.focus >= c.split && item.Turn == nil:
		c.focus = min(c.focus-c.split, c.split-1)
	case under >= 0 && (actions&ui.Click != 0 || actions&ui.Point != 0 && item.Field == nil):
		c.focus = under
	}
	if c.focus != before {
		if item.Field != nil { // what was typed in this frame came before the move
			c.row.Update(&ui.Input{Actions: in.Actions & (ui.Erase | ui.EraseAll), Typed: in.Typed, Pasted: in.Pasted}, item)
		}
		rest.Consume()
		rest.Actions = in.Actions & ui.Back
		n.play(sound.MenuMove)
	}
	item = c.items[c.focus]
	rest.Actions &^= ui.Click // the row may not have been drawn where it now is
	if in.Has(ui.Click) && under == c.focus && item.Field == nil {
		rest.Actions |= ui.Accept
	}
	item.Hint = ""
	n.run(&c.row, &rest, n.back, item)
}

// top returns where both columns begin.
func (c *columnMenu) top() float32 { return (ui.Height-float32(c.split)*c.row.Height())/2 + 14 }

// place returns an item's row, with the gap below it.
func (c *columnMenu) place(i int) area {
	pitch := c.row.Height()
	if i < c.split {
		return areaAt(80, c.top()+float32(i)*pitch, 330, pitch)
	}
	return areaAt(440, c.top()+float32(i-c.split)*pitch, 440, pitch)
}

func (c *columnMenu) draw(s *ui.Sheet) {
	for i, item := range c.items {
		if place := c.place(i); i == c.focus {
			c.row.Draw(s, place.corner, place.size.X)
		} else {
			s.Offer(item.Label, place.corner, place.size)
			s.Targets[len(s.Targets)-1].Field = item.Field
			item.Draw(s, place.corner, place.size.Sub(paint.V(0, 6)), false)
		}
	}
	s.Say(c.items[c.focus].Hint, paint.V(ui.Width/2, c.place(c.split-1).at(0, c.row.Height()).Y+12), ui.Centred(ui.Small))
}
