// Package world runs a game on a server, for crowds that rollback cannot hold.
//
// A [Line] is one copy of the world, for up to 40 players. It owns all state, takes
// only inputs, and sends each player what is near its hero, 15 times a second. A
// [Client] predicts its own hero and shows everything else a little in the past,
// and the rules can ask what an attacker saw.
//
// Neither reads a clock or opens a socket. Package lobby/server hosts lines over
// WebRTC, and package ebitenrun enters them. docs/world.md is the guide.
package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/world/internal/wire"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// Limits of a line.
const (
	MaxPlayers  = 40
	MaxEntities = 4096
	MaxSaveSize = 16 << 10 // bytes from [Rules.Save]
)

// The two ends of a player's transport.
const (
	ServerPeer netplay.PeerID = iota
	ClientPeer
)

// Game describes a world to the engine. Name, Physics and Rules are required.
//
// Its three types are plain data, as a state is in package sim. H is a hero, with all
// that only its own player is told, in up to 768 bytes. I is a player's input, and L is
// how an entity looks, in up to 32 each. Lengths are in pixels.
type Game[H any, I, L comparable] struct {
	// Name, Revision and Content must be equal on the server and its clients. Raise
	// Revision when Physics changes. Saved heroes and the story belong to the Name.
	Name     string
	Revision uint32
	Content  uint64

	// Physics makes the map of a seed, on the server and on each client.
	Physics func(seed uint64) Physics[H, I]
	// Rules starts a line, on the server. The seed is the same for all lines and
	// outlasts a restart. Clients know it, so draw secrets from the random source,
	// which is this line's own.
	Rules func(seed uint64, random rng.Source) Rules[H, L]

	// Clamp turns any input into one that an honest client could send, such as a stick
	// within its circle. Nil leaves inputs as they are.
	Clamp func(I) I

	// TickRate is the number of steps a second: a multiple of 15, up to 240. 0 means 120.
	TickRate int

	// Places is the most players in a line, whose IDs run from 1 to that. 0 means MaxPlayers.
	Places int

	// A player is told of nothing beyond Sight, and of what is beyond Near in only
	// every fourth update. 0 means 2,000 and 600.
	Sight, Near fixed.Num
}

// Physics is the part of the rules that a client runs too, to predict its hero.
type Physics[H any, I comparable] interface {
	// Move advances a hero by one tick. It may read only its arguments and the map.
	// A client runs it again for each input that the server has yet to answer.
	Move(hero *H, in I)
	// Place returns where a hero is, and so what it can see.
	Place(hero *H) fixed.Vec
}

// Version returns a short text that is equal for two builds of a game just when they
// can play together. It begins with the Revision.
func (g Game[H, I, L]) Version() string {
	terms := fmt.Appendf(nil, "%d %d %d", wire.Version, g.Content, g.TickRate)
	// A layout that is refused is reported when a line or a client is made.
	if c, err := g.compile(); err == nil {
		terms = fmt.Appendf(nil, "%d %d %d %d %d %d", wire.Version, g.Content, c.TickRate,
			c.hero.Fingerprint(), c.input.Fingerprint(), c.look.Fingerprint())
	}
	return fmt.Sprintf("%d-%08x", g.Revision, uint32(xxhash.Sum64(terms)))
}

// compiled is a game that has been checked, with its defaults filled in.
type compiled[H any, I, L comparable] struct {
	Game[H, I, L]
	hero  *sim.Layout[H]
	input *sim.Layout[I]
	look  *sim.Layout[L]
}

// period returns the ticks from one update to the next.
func (c *compiled[H, I, L]) period() int64 { return int64(c.TickRate / wire.UpdateRate) }

func (c *compiled[H, I, L]) sizes() wire.Sizes {
	return wire.Sizes{Hero: c.hero.Size(), Look: c.look.Size()}
}

// title is what a line and a client must agree on.
func (c *compiled[H, I, L]) title() string { return c.Name + " " + c.Version() }

func (g Game[H, I, L]) compile() (c compiled[H, I, L], err error) {
	g.TickRate, g.Places = cmp.Or(g.TickRate, 120), cmp.Or(g.Places, MaxPlayers)
	g.Sight, g.Near = cmp.Or(g.Sight, fixed.Int(2000)), cmp.Or(g.Near, fixed.Int(600))
	if g.Clamp == nil {
		g.Clamp = func(in I) I { return in }
	}
	switch {
	case g.Name == "" || len(g.Name) > sim.MaxNameSize:
		return c, fmt.Errorf("Game.Name has %d bytes: give it 1 to %d", len(g.Name), sim.MaxNameSize)
	case g.Physics == nil:
		return c, errors.New("Game.Physics is nil: give it a function that makes the map of a seed")
	case g.TickRate < 0 || g.TickRate > wire.MaxTickRate || g.TickRate%wire.UpdateRate != 0:
		return c, fmt.Errorf("Game.TickRate is %d: use a multiple of %d, up to %d", g.TickRate, wire.UpdateRate, wire.MaxTickRate)
	case g.Places < 0 || g.Places > MaxPlayers:
		return c, fmt.Errorf("Game.Places is %d: give 1 to %d", g.Places, MaxPlayers)
	case g.Sight < 0 || g.Near < 0:
		return c, errors.New("Game.Sight and Game.Near must not be negative")
	}
	c.Game = g
	var bad [3]error
	c.hero, bad[0] = sim.NewFixedLayout[H]("Hero", wire.MaxHeroSize)
	c.input, bad[1] = sim.NewFixedLayout[I]("Input", sim.MaxInputSize)
	c.look, bad[2] = sim.NewFixedLayout[L]("Look", wire.MaxLookSize)
	return c, errors.Join(bad[:]...)
}
