package game

import (
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

// Giving returns an input that also has the hero give one of an item, by its place in the hero's
// Bag, to another player, or with 0 use it. Each input until the world answers must say the same.
func Giving(in WorldInput, hero *WorldHero, item int, to world.PlayerID) WorldInput {
	in.Order = wilds.Order{Number: hero.Answered + 1, Verb: wilds.Give, Row: uint8(item), To: to}
	if to == 0 {
		in.Order.Verb = wilds.Use
	}
	return in
}
