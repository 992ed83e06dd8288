package screens

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

const maxAddressLength = 300

// online chooses how to enter a room, and as whom.
type online struct {
	app            *App
	menu           ui.Menu
	player, server ui.Field
}

func newOnline(a *App) *online {
	return &online{
		app:    a,
		player: a.nameField(),
		server: ui.Field{Text: a.launch.Server, Placeholder: ebitenrun.DefaultServer, Limit: maxAddressLength, Whole: true},
	}
}

func (o *online) name() string { return "online" }

func (o *online) update(in *ui.Input) {
	a := o.app
	if a.launch.Name != strings.TrimSpace(o.player.Text) {
		o.player.Text = a.launch.Name // changed in a match's settings
	}
	if a.launch.Server != strings.TrimSpace(o.server.Text) {
		o.server.Text = a.launch.Server // an invitation has led to another
	}
	open := func(next screen) func() { return func() { a.push(next) } }
	items := []ui.Item{
		{Label: "Create a room", Hint: "Get a code to give to the others.", Press: open(&create{app: a, options: rules.ModeID(0).Defaults()})},
		{Label: "Join a room", Hint: "With a code or an invitation link.", Press: open(newCode(a, false))},
		{Label: "Watch a match", Hint: "With a code or an invitation link.", Press: open(newCode(a, true))},
		nameItem(&o.player),
		{
			Label: "Players on this keyboard", Value: strconv.Itoa(a.launch.LocalPlayers), Hint: "A second player takes a second seat in the room.",
			Turn: func(step int) { a.launch.LocalPlayers = turn(a.launch.LocalPlayers-1, step, MaxPlayers) + 1 },
		},
	}
	if !inBrowser {
		items = append(items, ui.Item{Label: "Server", Field: &o.server, Hint: "An invitation link brings its own."})
	}
	items = slices.Insert(items, 3, a.nearbyItems()...)
	a.run(&o.menu, in, a.back, append(items, ui.Item{Label: "Back", Press: a.back})...)
	a.keepName(&o.player)
	a.launch.Server = strings.TrimSpace(o.server.Text)
}

func (o *online) draw(s *ui.Sheet) { drawForm(s, "Play online", &o.menu) }

// create chooses the kind of room.
type create struct {
	app      *App
	menu     ui.Menu
	options  rules.Options
	lateJoin bool
	server   string // in place of the launch's
}

func (c *create) name() string { return "create" }

func (c *create) update(in *ui.Input) {
	a := c.app
	late := toggle("Join in mid-match", &c.lateJoin)
	late.Hint = "A newcomer can take a seat from the AI."
	items := []ui.Item{
		{Label: "Create", Press: func() {
			launch := a.launch
			launch.Server = cmp.Or(c.server, launch.Server)
			a.goOnline(launch, roomSpec(c.options, c.lateJoin))
		}},
		modeItem(&c.options),
	}
	items = append(items, optionItems(&c.options)...)
	a.run(&c.menu, in, a.back, append(items, late, ui.Item{Label: "Back", Press: a.back})...)
}

func (c *create) draw(s *ui.Sheet) {
	c.app.drawSetup(s, "Create a room", &c.menu, &c.options, func(seat sim.Seat) seatLine {
		switch {
		case int(seat) >= c.options.Mode.Table().Players:
			return aiLine(&c.options, seat)
		case int(seat) < c.app.launch.LocalPlayers:
			return seatLine{name: "You"}
		}
		return openSeat(&c.options, seat)
	})
}

// code asks for a room's code or an invitation link.
type code struct {
	app   *App
	menu  ui.Menu
	field ui.Field
	watch bool
}

func newCode(a *App, watch bool) *code {
	return &code{app: a, watch: watch, field: ui.Field{Placeholder: "Four characters, or a link", Limit: maxAddressLength, Whole: true}}
}

func (c *code) name() string { return "code" }

func (c *code) update(in *ui.Input) {
	verb := "Join"
	if c.watch {
		verb = "Watch"
	}
	if in.Pasted != "" {
		c.menu.Home()
	}
	c.app.run(&c.menu, in, c.app.back,
		ui.Item{Label: "Code", Field: &c.field, Press: c.enter, Hint: "Type the room's code, or paste an invitation link."},
		ui.Item{Label: verb, Press: c.enter},
		ui.Item{Label: "Paste", Press: c.app.paste},
		ui.Item{Label: "Back", Press: c.app.back},
	)
}

func (c *code) enter() {
	const reminder = "Type the room's code first"
	c.app.notices.remove(reminder)
	launch, text := c.app.launch, strings.TrimSpace(c.field.Text)
	switch {
	case text == "":
		c.menu.Home()
		c.app.notices.add(reminder)
		return
	case c.watch:
		launch.Watch = text
	default:
		launch.Join = text
	}
	c.app.goOnline(launch, lobby.RoomSpec{})
}

func (c *code) draw(s *ui.Sheet) {
	heading := "Join a room"
	if c.watch {
		heading = "Watch a match"
	}
	drawForm(s, heading, &c.menu)
}
