package screens

import (
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
)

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
