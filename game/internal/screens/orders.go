package screens

import (
	"fmt"
	"sync/atomic"

	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

// maxOrders is how many may wait.
const maxOrders = 8

// orders carries what the player chooses in the world's menus to the rules, one at a time.
//
// Invariant: held is 0, or the first of waiting with its number.
type orders struct {
	waiting []wilds.Order
	held    atomic.Uint32
	gifts   uint8 // as the hero last counted them
}

func (o *orders) add(order wilds.Order) {
	if len(o.waiting) < maxOrders {
		o.waiting = append(o.waiting, order)
	}
}

// current is for the input, which may be made on another goroutine.
func (o *orders) current() wilds.Order {
	held := o.held.Load()
	return wilds.Order{Number: uint8(held), Verb: wilds.Verb(held >> 8), Row: uint8(held >> 16), To: world.PlayerID(held >> 24)}
}

// reset is for a new connection. An order of the last may have been carried out, so none is repeated.
func (o *orders) reset(hero *wilds.Hero) {
	o.waiting, o.gifts = nil, hero.Gifts
	o.held.Store(0)
}

// follow moves on once the hero has an answer. It returns a notice for the player, or "".
func (o *orders) follow(hero *wilds.Hero, nameOf func(world.PlayerID) string) (notice string) {
	switch held := o.current(); {
	case hero.Gifts != o.gifts && hero.Gift < wilds.Items:
		o.gifts = hero.Gifts
		return fmt.Sprintf("%s from %s", hero.Gift.Table().Name, nameOf(hero.Giver))
	case held.Verb != 0 && held.Number == hero.Answered:
		o.waiting = o.waiting[1:]
		o.held.Store(0)
		if held.Verb == wilds.Give && hero.Answer == wilds.Done {
			return fmt.Sprintf("%s sent to %s", wilds.ItemID(held.Row).Table().Name, nameOf(held.To))
		}
		return hero.Answer.String()
	case held.Verb == 0 && len(o.waiting) > 0:
		next := o.waiting[0]
		o.held.Store(uint32(hero.Answered+1) | uint32(next.Verb)<<8 | uint32(next.Row)<<16 | uint32(next.To)<<24)
	}
	return ""
}

// companion returns the one that the hero will have, once all are answered.
func (o *orders) companion(hero *wilds.Hero) wilds.Companion {
	chosen := hero.Companion
	for _, order := range o.waiting {
		if order.Verb == wilds.Summon {
			chosen = wilds.Companion(order.Row)
		}
	}
	return chosen
}
