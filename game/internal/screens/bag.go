package screens

import (
	"fmt"
	"strconv"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
)

const companionHint = "An AI hero that fights at your side, and can revive you."

func (v *visit) companionItem() ui.Item {
	chosen := v.orders.companion(&v.view.World.Hero)
	return ui.Item{Label: "Companion", Value: chosen.String(), Hint: companionHint, Turn: func(step int) {
		v.orders.add(wilds.Order{Verb: wilds.Summon, Row: uint8(turn(int(chosen), step, int(wilds.Companions)))})
	}}
}

// newBag lists what the hero carries.
func newBag(n *nav, v *visit) screen {
	return newForm(n, "bag", func(*ui.Input) (items []ui.Item) {
		for id := range wilds.Items {
			if count := v.view.World.Hero.Bag[id]; count > 0 {
				items = append(items, ui.Item{Label: id.Table().Name, Value: strconv.Itoa(int(count)), Press: func() { n.push(newBagItem(n, v, id)) }})
			}
		}
		return append(items, n.closing("Back", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		note := "Choose an item to use or give."
		if v.view.World.Hero.Bag == (wilds.Bag{}) {
			note = "It is empty. Monsters leave items."
		}
		v.drawBag(s, menu, "Bag", note)
	})
}

// newBagItem uses an item, or gives it away. It closes when there is none left.
func newBagItem(n *nav, v *visit, id wilds.ItemID) screen {
	row := id.Table()
	return newForm(n, "bag-item", func(*ui.Input) (items []ui.Item) {
		here := v.view.World
		if here.Hero.Bag[id] == 0 {
			return nil
		}
		if row.Charm == (wilds.Charm{}) {
			items = append(items, ui.Item{Label: "Use", Press: func() { v.orders.add(wilds.Order{Verb: wilds.Use, Row: uint8(id)}) }})
		}
		named := map[string]bool{}
		for _, friend := range here.Members {
			if friend.ID == here.Self {
				continue
			}
			label := "Give to " + friend.Name
			if named[label] { // a menu tells its items apart by their labels
				label = fmt.Sprintf("%s (%d)", label, friend.ID)
			}
			named[label] = true
			items = append(items, ui.Item{Label: label, Press: func() { v.orders.add(wilds.Order{Verb: wilds.Give, Row: uint8(id), To: friend.ID}) }})
		}
		return append(items, n.closing("Back", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) { v.drawBag(s, menu, row.Name, row.Text) })
}

// drawBag draws a menu beside a card of every item.
func (v *visit) drawBag(s *ui.Sheet, menu *ui.Menu, heading, note string) {
	const top, pitch = 90, 54
	hero, p := &v.view.World.Hero, menuCard
	s.Dim(0.82)
	drawHeading(s, heading, note, v.stallText(), paint.V(besideLeft+besideWidth/2, top-60), besideWidth)
	menu.Draw(s, paint.V(besideLeft, top), besideWidth)
	p.panel(s)
	for id := range wilds.Items {
		y, style := 34+pitch*float32(id), ui.Strong
		if hero.Bag[id] == 0 {
			style.Color = style.Color.Fade(0.45)
		}
		draw.Item(&s.Canvas, id, p.at(34, y), 1.2)
		s.Text(id.Table().Name, p.at(66, y-10), style)
		s.Text(id.Table().Text, p.at(66, y+12), ui.Small)
		count := strconv.Itoa(int(hero.Bag[id]))
		if away := hero.InTransit[id]; away > 0 {
			count, style.Color = fmt.Sprintf("%s, and %d in transit", count, away), paint.Gold
		}
		s.Say(count, p.at(p.size.X-18, y-10), rightAligned(style))
	}
	if hero.InTransit != (wilds.Bag{}) {
		sayWithin(s, "A gift in transit arrives when you both are in one world.", p.at(p.size.X/2, p.size.Y-20), p.size.X-24, ui.Centred(ui.Tinted(ui.Small, paint.Gold)))
	}
}
