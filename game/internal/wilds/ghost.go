package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

const (
	// A fallen hero wakes in the camp after RespawnTicks or, if there is hope of revival, GhostTicks.
	RespawnTicks, GhostTicks = 4 * second, 25 * second
	// FallTicks is how long it lies before its ghost can move.
	FallTicks = second
	// RevivalSteps is the Revival at which a ghost comes back to life.
	RevivalSteps = 20

	hopeReach   = 3000 * fixed.One // a friend so near can come in time
	reviveReach = 130 * fixed.One
	reviveTicks = 2 * second // beside a friend; a companion takes twice as long
	ghostSpeed  = 240 * perSecond
	hurry       = 10 // how much sooner a ghost wakes while it holds Block
)

// ghost is what only the server knows of a fallen hero.
type ghost struct {
	coins    int32 // that its fall has cost
	progress int   // in half ticks, up to 2*reviveTicks
}

// Ghost reports whether the hero has fallen, and its ghost has risen.
func (h *Hero) Ghost() bool { return h.Stance == rules.Out && h.Fallen >= FallTicks }

// drift is a ghost's answer to its buttons.
func (h *Hero) drift(buttons rules.Input) {
	way := sideOf(buttons)
	h.Vel.X, h.Facing = way.Of(ghostSpeed), h.Facing.Toward(way.Of(fixed.One))
	if buttons.Has(rules.Block) && h.Fallen > RespawnTicks/2 { // by when a guard that came too late is let go
		h.Respawn = max(h.Respawn, hurry) - hurry + 1
	}
}

// rise brings a fallen hero back, well and for a moment safe.
func (h *Hero) rise(at fixed.Vec) {
	held := h.Held
	h.Solo, h.Respawn, h.Fallen, h.Revival = rules.NewSolo(h.Hero, at), 0, 0, 0
	h.Held, h.Safe = held, safeTicks
}

// fall makes a ghost of a hero that has been knocked out.
func (r *Rules) fall(p *player, t *tick) {
	h, s := &p.Hero, &r.seats[p.ID]
	s.ghost = ghost{coins: h.Coins / deathCost}
	h.Coins -= s.ghost.coins
	h.Respawn = RespawnTicks
	if nearest(t.Players, h.Pos, hopeReach) != nil || s.belongings.bag[Plume] > 0 || h.Companion != NoCompanion && s.companion.rested(t.Count) {
		h.Respawn = GhostTicks
	}
}

// revive brings a ghost back where it is, with half its health and all its coins.
func (r *Rules) revive(p *player) {
	h, s := &p.Hero, &r.seats[p.ID]
	h.rise(h.Pos)
	h.Health /= 2
	earn(&h.Coins, s.ghost.coins)
	s.ghost = ghost{}
}

// stepGhosts revives each ghost that has had a friend or its companion beside it for long enough.
func (r *Rules) stepGhosts(t *tick) {
	for _, p := range t.Players {
		h, s := &p.Hero, &r.seats[p.ID]
		if !h.Ghost() {
			continue
		}
		friend := nearest(t.Players, h.Pos, reviveReach)
		switch {
		case friend != nil:
			s.ghost.progress += 2
		case h.Companion != NoCompanion && s.companion.rested(t.Count) && distance(s.companion.Pos, h.Pos) < reviveReach:
			s.ghost.progress++
		default:
			s.ghost.progress = max(s.ghost.progress-2, 0)
		}
		h.Revival = uint8(s.ghost.progress * RevivalSteps / (2 * reviveTicks))
		if h.Revival < RevivalSteps {
			continue
		}
		if friend == nil {
			s.companion.restsUntil = t.Count + companionRest
		}
		r.revive(p)
	}
}
