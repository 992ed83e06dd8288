package screens

import (
	"cmp"
	"math/rand/v2"
	"strings"

	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
)

// madeUpName is for a player who gives none, so that every screen can call each player the same.
func madeUpName() string {
	moods := strings.Fields("Bold Brisk Calm Deft Eager Fleet Glad Keen Lucky Merry Nimble Plucky Quiet Sly Stout Wily")
	beasts := strings.Fields("Badger Crane Ferret Finch Fox Hare Heron Ibex Lynx Marten Newt Otter Owl Stoat Vole Wren")
	return moods[rand.IntN(len(moods))] + " " + beasts[rand.IntN(len(beasts))]
}

// newNaming asks for a name, and then carries out a request.
func newNaming(n *nav, p *prefs, then request) screen {
	field := &ui.Field{Placeholder: madeUpName(), Limit: lobby.MaxNameLength}
	done := n.closing("Continue", func() {
		p.name.Text = cmp.Or(strings.TrimSpace(field.Text), field.Placeholder)
		n.ask(then)
	})
	return newForm(n, "name", func(*ui.Input) []ui.Item {
		return []ui.Item{{Label: "Name", Field: field, Press: done.Press}, done, n.closing("Back", nil)}
	}, func(s *ui.Sheet, menu *ui.Menu) {
		drawDialog(s, "Your name", "The other players will see it. Type one, or keep ours.", "", menu, 440)
	})
}
