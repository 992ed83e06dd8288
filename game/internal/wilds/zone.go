package wilds

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

const (
	// ZoneName is the name of zone rounds to servers.
	ZoneName = "arena-zone"
	// Contenders is the number of heroes in a round, and the most players in its line. Bots have the IDs above.
	Contenders = 16
	// ZoneSight is a little more than half of the widest screen.
	ZoneSight = 900 * fixed.One
)

// Field is the part of the land on which rounds are fought: its last two regions.
var Field = Span{int16((Width - 2*RegionWidth) / fixed.One), int16(Width / fixed.One)}

// Span is a stretch of the land, in pixels.
type Span struct{ Left, Right int16 }

// Holds reports whether a place is in the span.
func (s Span) Holds(x fixed.Num) bool { return x > px(int32(s.Left)) && x < px(int32(s.Right)) }

func (s Span) width() int32      { return int32(s.Right - s.Left) }
func (s Span) middle() fixed.Num { return px(int32(s.Left) + s.width()/2) }

// RoundPhase is where a zone round is.
type RoundPhase uint8

// The phases, in order. After the last comes Waiting again.
const (
	NoRound RoundPhase = iota
	Waiting
	Countdown
	Fighting
	Decided
)

// Round is what a player knows of a zone round.
type Round struct {
	Phase RoundPhase
	// Seconds is the time left of the phase or, in the fight, until the zone starts or stops closing.
	Seconds uint8
	// Outside Zone heroes are hurt. It closes to Next.
	Zone, Next Span
	Closing    bool
	Standings  [Contenders]Standing

	// Watched is whom a fallen or a late player watches, or 0. Its own hero is then Out, and goes where that one does.
	Watched world.PlayerID
	turn    rules.Side // it has just asked to watch the next one, or the one before
}

// Standing is one contender's line on the scoreboard.
type Standing struct {
	Player world.PlayerID // 0 once it has left the line
	Hero   rules.HeroID
	Kills  uint8
	Place  uint8          // from 1 for the winner; 0 while it is open
	By     world.PlayerID // who or what felled it
}

// What else can fell a contender.
const (
	ByZone world.PlayerID = 255 - iota
	ByMonster
	ByLeaving
	// NoOne is whom a player watches once the winner has left.
	NoOne
)

// Winner returns who has won the round, or 0 before that is decided.
func (r *Round) Winner() world.PlayerID {
	for _, s := range r.Standings {
		if s.Place == 1 {
			return s.Player
		}
	}
	return 0
}

// Survivors returns how many contenders have not fallen.
func (r *Round) Survivors() (left int) {
	for _, s := range r.Standings {
		if s.Place <= 1 {
			left++
		}
	}
	return left
}

// Standing returns a contender's, or nil for a player who is not in the round.
func (r *Round) Standing(id world.PlayerID) *Standing {
	for i := range r.Standings {
		if r.Standings[i].Player == id {
			return &r.Standings[i]
		}
	}
	return nil
}

// Zone describes zone rounds to the engine. A player's options are a hero's name, or empty for the one that it last played.
func Zone() world.Game[Hero, Input, Look] {
	game := ZoneClient()
	game.Rules = func(seed uint64, random rng.Source) world.Rules[Hero, Look] { return newZoneRules(seed, random) }
	return game
}

// ZoneClient is Zone without the rules.
func ZoneClient() world.Game[Hero, Input, Look] {
	game := Client()
	game.Name, game.Places, game.Sight, game.Near = ZoneName, Contenders, ZoneSight, ZoneSight
	game.Content = xxhash.Sum64(fmt.Appendf(nil, "%d %v", game.Content, Field))
	game.Physics = func(seed uint64) world.Physics[Hero, Input] {
		return zonePhysics{physics{rules.NewStage(NewField(seed))}}
	}
	return game
}

// NewField returns the land of a seed, with a wall at each end of the Field.
func NewField(seed uint64) *rules.Map {
	land := NewLand(seed)
	land.Bounds.Min.X = px(int32(Field.Left))
	return land
}

// zonePhysics lets no fallen hero wake.
type zonePhysics struct{ physics }

func (p zonePhysics) Move(h *Hero, in Input) {
	switch r := &h.Round; {
	case r.Watched != 0:
		h.Held, r.turn = in.Buttons, sideOf(in.Buttons&^h.Held)
	case r.Phase == Countdown:
		p.fight(h, Input{})
	default:
		p.fight(h, in)
	}
}
