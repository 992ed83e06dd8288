// Package game is Arena, the fighting game that ships with Retick, as tools and
// servers see it: its rules, its modes, its open world and bots. It links no graphics.
//
// Its types stand for Arena's own, so that they can be type arguments. Their fields and
// methods change with Arena's revision, and are not part of this API.
package game

import (
	"cmp"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

type (
	// State is the state of a timeline, in which one match follows another.
	State = rules.State
	// Input is the set of buttons that a seat holds.
	Input = rules.Input
	// Effect is something that a step asks to be shown or heard.
	Effect = rules.Effect
)

// New describes Arena to the engine.
func New() sim.Game[State, Input, Effect] { return rules.Game() }

// Mode is a kind of match, with the options that its host chose.
type Mode struct {
	Name    string
	Seats   int    // for Setup.Seats
	Players int    // the lowest seats, which a room of bots waits to fill
	Options string // for Setup.Options

	MaxPlayers int  // the lowest seats, which people may take
	LateJoin   bool // its rooms always let newcomers into a running match
}

// Setup returns the setup of a match in this mode.
func (m Mode) Setup(seed uint64) sim.Setup {
	return sim.Setup{Seed: seed, Seats: m.Seats, Options: m.Options}
}

// Modes returns every mode that a room can have. The first is the default.
func Modes() []Mode {
	var modes []Mode
	for id := range rules.Modes {
		modes = append(modes, describe(id.Defaults()))
	}
	return modes
}

// ParseMode reads a mode's name, in any letter case, and after it any of
// "time=SECONDS", "map=KEY", "ai=LEVEL" and "heroes=NAME,NAME". Modes waves and last
// also take "fill=HEROES", and waves "wave=FIRST". Empty text is the default mode.
func ParseMode(text string) (Mode, error) {
	options, err := rules.ParseOptions(text)
	if err != nil {
		return Mode{}, err
	}
	return describe(options), nil
}

func describe(options rules.Options) Mode {
	mode := options.Mode.Table()
	return Mode{
		Name: mode.Name, Seats: mode.Seats, Players: cmp.Or(mode.Quorum, mode.Players), Options: options.Text(),
		MaxPlayers: mode.Players, LateJoin: mode.Waves,
	}
}

// Queue is a kind of match that a server's matchmaking makes.
type Queue struct {
	Name  string
	Mode  Mode
	Teams []sim.SeatSet
}

// Queues returns the kinds of match that players can queue for.
func Queues() []Queue {
	var queues []Queue
	for _, queue := range rules.Queues() {
		queues = append(queues, Queue{queue.Name, describe(queue.Mode.Defaults()), queue.Teams})
	}
	return queues
}

// Heroes returns the names of the heroes that a player can choose.
func Heroes() []string {
	var names []string
	for id := range rules.Heroes {
		names = append(names, id.Table().Name)
	}
	return names
}

// Bot plays one seat through its inputs, as a person would, so the other
// machines must predict it. It drafts, and asks for a rematch when a match ends.
type Bot struct {
	seat sim.Seat
	mind rules.Mind
	rng  rng.Source
}

// NewBot returns a bot for a seat. Bots of one seed and different seats play
// differently.
func NewBot(seed uint64, seat sim.Seat) *Bot {
	return &Bot{seat: seat, rng: rng.New(seed).Stream(uint64(seat))}
}

// Input returns the buttons to hold next. Call it once a tick with the latest
// state, which may be a predicted one. A seat that the match lacks holds none.
func (b *Bot) Input(s *State) Input {
	switch {
	case !s.Seats().Has(b.seat):
		return 0
	case s.Phase == rules.PhaseResult:
		return rules.Confirm
	}
	return b.mind.Think(s, b.seat, &b.rng)
}

// Finished returns how many matches have ended in the timeline.
func Finished(s *State) int { return int(s.Finished) }

// Corrupt plants a desync in State.Ticks, which nothing resets and no rule
// reads, so the fault neither heals nor spreads, and the state stays valid.
// Each salt gives a different result, and a second call adds to the first.
func Corrupt(s *State, salt uint8) { s.Ticks += (uint64(salt) + 1) << 32 }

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

// Zone describes Arena's zone rounds to the engine. A player's options are as in [World], and [NewHunter] can play them.
func Zone() world.Game[WorldHero, WorldInput, WorldLook] { return wilds.Zone() }
