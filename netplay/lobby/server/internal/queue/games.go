package queue

import (
	"slices"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

type Game struct {
	Name, Version string
	Queues        map[string]wire.Spec // what each ranked queue plays, by its name
	Default       string               // the queue whose leaderboard is given if none is named
	// NewJudge begins to re-simulate a match.
	NewJudge   func(setup sim.Setup, machines, teams []sim.SeatSet) (*referee.Judge, error)
	TickRate   int
	NoCommands bool
}

type Games []Game

// Find returns a version of a game, or else the zero Game.
func (gs Games) Find(name, version string) Game {
	i := slices.IndexFunc(gs, func(g Game) bool { return g.Name == name && g.Version == version })
	if i < 0 {
		return Game{}
	}
	return gs[i]
}

// Ranks reports whether any version of a game has a ranked queue of that name.
func (gs Games) Ranks(game, queue string) bool {
	return slices.ContainsFunc(gs, func(g Game) bool { return g.Name == game && g.Queues[queue].Seats > 0 })
}

// Spec returns what the ranked queue that a hello names plays.
func (gs Games) Spec(h wire.Hello) (*wire.Spec, error) {
	if spec, ok := gs.Find(h.Game, h.GameVersion).Queues[h.Queue]; ok {
		return &spec, nil
	}
	// Of several versions, the refusal that tells the player most counts.
	order := []wire.Refusal{wire.NotRanked, wire.WrongVersion, wire.OtherOutdated, wire.Outdated, wire.WrongFloats}
	best := 0
	for _, g := range gs {
		if g.Name == h.Game && g.Queues[h.Queue].Seats > 0 {
			best = max(best, slices.Index(order, wire.Mismatch(g.Version, h.GameVersion)))
		}
	}
	return nil, order[best]
}
