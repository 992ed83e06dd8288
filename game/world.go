package game

import (
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

type (
	// WorldHero is a player's hero in the open world, with its progress.
	WorldHero = wilds.Hero
	// WorldInput is the buttons that a player holds there, and its aim.
	WorldInput = wilds.Input
	// WorldLook is how a monster, a drop or another's hero appears.
	WorldLook = wilds.Look
	// WorldRules is the type of a line's rules. Its fields are the damage caps and
	// the boss's schedule, which may be changed before the line's first tick.
	WorldRules = wilds.Rules
)

// World describes Arena's open world to the engine. A player's options are one of
// [Heroes], or empty for the hero that it last played.
func World() world.Game[WorldHero, WorldInput, WorldLook] { return wilds.Game() }

// NewHunter returns a bot for the open world, which hunts monsters. Call it once a
// tick with the client's view, which may be nil.
func NewHunter(seed uint64) func(*world.View[WorldHero, WorldLook]) WorldInput {
	return wilds.NewBot(seed).Input
}
