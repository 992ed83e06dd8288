package wilds

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// Name is the world's name to servers. Saved heroes and the story belong to it.
const Name = "arena-world"

// revision must rise whenever physics or NewLand changes, or what a Look means.
const revision = 3

type (
	// View is what a client shows.
	View = world.View[Hero, Look]

	entity = world.Entity[Look]
	player = world.Player[Hero]
	tick   = world.Tick[Hero, Look]
)

// Game describes the open world to the engine. A player's options are a hero's name,
// or empty for the one that it last played. "+" and another name, or "+none", may follow for its companion.
func Game() world.Game[Hero, Input, Look] {
	game := Client()
	game.Rules = func(seed uint64, random rng.Source) world.Rules[Hero, Look] { return newRules(seed, random) }
	return game
}

// Client is Game without the rules, which a page then need not download.
func Client() world.Game[Hero, Input, Look] {
	return world.Game[Hero, Input, Look]{
		Name:     Name,
		Revision: revision,
		Content:  xxhash.Sum64(fmt.Appendf(nil, "%d %#v %#v %#v %#v", rules.Game().Content, Regions, drops, items, chapters)),
		TickRate: rules.TickRate,
		Clamp:    clamp,
		Physics:  func(seed uint64) world.Physics[Hero, Input] { return physics{rules.NewStage(NewLand(seed))} },
	}
}

// Leashed is Game with the party on a leash. Clients need not know which of the two they are in.
func Leashed() world.Game[Hero, Input, Look] {
	game := Game()
	game.Rules = func(seed uint64, random rng.Source) world.Rules[Hero, Look] {
		r := newRules(seed, random)
		r.Leash = PartyLeash
		return r
	}
	return game
}

// Steer returns the input for some held buttons, aimed at the nearest foe of a view,
// which may be nil. It aims only during an attack, since a steady input costs less.
func Steer(buttons rules.Input, view *View) Input {
	in := Input{Buttons: buttons}
	if view == nil || !(buttons|view.Hero.Queued).Has(attacking) && view.Hero.Stance != rules.Attacking {
		return in
	}
	best := fixed.Max
	for i := range view.Entities {
		e := &view.Entities[i]
		gap := e.Pos.Sub(view.Hero.Pos)
		if far := reachCost(gap); e.Look.Foe() && far < best && max(gap.X.Abs(), gap.Y.Abs()) < (aimReach-1)*aimStep {
			// The height is rounded up, so that the ground under the aim is the foe's own.
			best, in.AimX, in.AimY = far, int8(gap.X/aimStep), int8(gap.Y/aimStep+1)
		}
	}
	return in
}

// reachCost ranks what a hero might attack: another storey is harder to reach.
func reachCost(gap fixed.Vec) fixed.Num { return gap.X.Abs() + 3*gap.Y.Abs() }
