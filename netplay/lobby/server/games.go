package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// Game is one version of a game that the server ranks, or of a world that it runs, or just a
// game's name. Every version of that name gets rooms, TURN, referees and casual queues.
type Game struct {
	name   string
	ranked *queue.Game // or nil
	build  worlds.Build
	world  worlds.Game
	err    error
}

// Ladder is a ranked queue, with a leaderboard of its own. To add one, pass it to
// [Ranked]. Ratings belong to the names of the game and the ladder, so they outlast a
// new version.
type Ladder struct {
	// Name is what clients ask for, such as "1v1".
	Name string
	// Seats and Options make each match's sim.Setup. Every seat is a player's.
	Seats   int
	Options string
	// Team holds the seats that play against the rest. 0 means that each plays alone.
	Team sim.SeatSet
}

// Ranked describes a game for [Config]. It must have a Result. Listen reports
// whatever is wrong with it.
func Ranked[S any, I, E comparable](game sim.Game[S, I, E], ladders ...Ladder) Game {
	g := &queue.Game{Name: game.Name, Version: game.Version(), Queues: map[string]wire.Spec{}}
	g.TickRate, g.NoCommands = game.Rate(), game.CommandTerms() == ""
	g.NewJudge = func(setup sim.Setup, machines, teams []sim.SeatSet) (*referee.Judge, error) {
		return referee.NewJudge(game, setup, machines, teams)
	}
	_, badState := game.StateLayout()
	_, badInput := game.InputLayout()
	bad := errors.Join(badState, badInput)
	if game.Result == nil {
		bad = errors.New("Game.Result is nil: give it a function that says who has won")
	}
	for _, l := range ladders {
		spec := wire.Spec{Seats: l.Seats, Players: l.Seats, Options: l.Options, Team: l.Team}
		err := cmp.Or(game.Check(sim.Setup{Seats: l.Seats, Options: l.Options}), spec.Check())
		if _, twice := g.Queues[l.Name]; twice || l.Name == "" || len(l.Name) > wire.MaxWord || l.Seats < 2 {
			err = fmt.Errorf("give it a name of its own, of 1 to %d bytes, and at least 2 seats", wire.MaxWord)
		}
		g.Queues[l.Name], g.Default = spec, cmp.Or(g.Default, l.Name)
		if err != nil {
			bad = errors.Join(bad, fmt.Errorf("ladder %q: %w", l.Name, err))
		}
	}
	if bad != nil {
		return Game{err: fmt.Errorf("cannot rank the game %q: %w", game.Name, bad)}
	}
	return Game{name: game.Name, ranked: g}
}

// Unranked names a game for [Config] that has no ranked queue.
func Unranked(name string) Game {
	if name == "" || len(name) > sim.MaxNameSize {
		return Game{err: fmt.Errorf("a game's name has %d bytes: give it 1 to %d", len(name), sim.MaxNameSize)}
	}
	return Game{name: name}
}

// World describes a world for [Config]. The server runs its lines, and keeps its heroes
// and its story in the store. Listen reports whatever is wrong with it.
func World[H any, I, L comparable](game world.Game[H, I, L]) Game {
	if _, err := world.NewLine(game, 1, 1, rng.New(1)); err != nil {
		return Game{err: fmt.Errorf("cannot host the world %q: %w", game.Name, err)}
	}
	start := func(number int, seed uint64, random rng.Source) worlds.Line {
		line, _ := world.NewLine(game, number, seed, random) // the game has passed, and a client's number is checked
		return line
	}
	return Game{name: game.Name, build: worlds.Build{Name: game.Name, Version: game.Version()}, world: start}
}

func (cfg *Config) gameNames() (names []string) {
	for _, g := range cfg.Games {
		if !slices.Contains(names, g.name) {
			names = append(names, g.name)
		}
	}
	return names
}

func (cfg *Config) serves(game string) bool {
	return cfg.AnyGame || len(cfg.Games) == 0 || slices.ContainsFunc(cfg.Games, func(g Game) bool { return g.name == game })
}

// admits refuses a hello from another game, or one that wants a new place with too old a version.
func (cfg *Config) admits(h wire.Hello) error {
	entering := slices.Contains([]wire.Action{wire.Create, wire.Join, wire.Watch, wire.Find, wire.World}, h.Action)
	switch {
	case !cfg.serves(h.Game) && h.Action == wire.World:
		return wire.NoWorld
	case !cfg.serves(h.Game):
		return wire.NoGame
	case entering && wire.Revision(h.GameVersion) < cfg.LeastRevision[h.Game]:
		return wire.Outdated
	}
	return nil
}
