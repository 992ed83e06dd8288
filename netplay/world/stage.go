package world

import (
	"fmt"
	"math"

	"github.com/retick/retick/netplay/world/internal/replica"
	"github.com/retick/retick/netplay/world/internal/wire"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// teleport is the farthest that anything moves in a tick without having teleported.
const teleport = 100 * fixed.One

// stage holds what the rules have shown: all of it as of the last tick, and its places
// for half a second.
type stage[L comparable] struct {
	layout   *sim.Layout[L]
	tickRate int64
	sight    fixed.Num

	actors []replica.Actor // by ID
	roles  []role[L]       // likewise
	places [][]fixed.Vec   // by tick, round and round, and then by ID
	row    int             // in places, of the tick that is running
}

type role[L comparable] struct {
	look L
	// It has been shown, without a teleport, on every tick from since to until.
	since, until int64
}

func newStage[L comparable](layout *sim.Layout[L], tickRate int, sight fixed.Num) *stage[L] {
	return &stage[L]{layout: layout, tickRate: int64(tickRate), sight: sight, places: make([][]fixed.Vec, tickRate/2+1)}
}

func (s *stage[L]) show(count int64, e Entity[L]) {
	if int(e.ID) >= len(s.actors) {
		s.grow(e.ID)
	}
	a, r := &s.actors[e.ID], &s.roles[e.ID]
	if r.until == count {
		panic(fmt.Sprintf("world: the rules showed entity %d twice in one tick: give each entity its own ID", e.ID))
	}
	if !a.Shown || jumps(a.Pos, e.Pos) {
		r.since = count
		a.Traits[wire.WarpAt]++
	}
	if e.Look != r.look {
		r.look = e.Look
		s.layout.Append(a.Traits[:wire.LookAt], &r.look)
	}
	r.until, s.places[s.row][e.ID] = count, e.Pos
	a.Shown, a.Pos, a.VX, a.VY = true, e.Pos, s.perSecond(e.Vel.X), s.perSecond(e.Vel.Y)
	a.Traits[wire.OwnerAt], a.Reach = byte(e.Owner), s.sight
	if e.Within > 0 {
		a.Reach = min(e.Within, s.sight)
	}
}

func jumps(from, to fixed.Vec) bool {
	dx, dy := (int64(to.X)-int64(from.X))>>8, (int64(to.Y)-int64(from.Y))>>8
	return dx*dx+dy*dy > int64(teleport>>8)*int64(teleport>>8)
}

func (s *stage[L]) perSecond(v fixed.Num) int16 {
	return int16(min(max((int64(v)*s.tickRate+int64(fixed.Half))>>16, math.MinInt16), math.MaxInt16))
}

func (s *stage[L]) grow(id EntityID) {
	if id >= MaxEntities {
		panic(fmt.Sprintf("world: the rules showed entity %d: keep IDs below %d", id, MaxEntities))
	}
	more := int(id) + 1 - len(s.actors)
	s.actors, s.roles = append(s.actors, make([]replica.Actor, more)...), append(s.roles, make([]role[L], more)...)
	for i := range s.places {
		s.places[i] = append(s.places[i], make([]fixed.Vec, more)...)
	}
}

// end takes away what was not shown on this tick.
func (s *stage[L]) end(count int64) {
	for id := range s.roles {
		if s.roles[id].until != count {
			s.actors[id].Shown = false
		}
	}
	s.row = (s.row + 1) % len(s.places)
}

// memory returns how many ticks back places are kept.
func (s *stage[L]) memory() int64 { return int64(len(s.places) - 1) }

// past returns, during the tick count, where an entity was on an earlier one.
func (s *stage[L]) past(count, then int64, id EntityID) (fixed.Vec, bool) {
	if int(id) >= len(s.actors) || !s.actors[id].Shown || s.roles[id].since > then {
		return fixed.Vec{}, false
	}
	return s.places[(s.row+len(s.places)-int(count-then))%len(s.places)][id], true
}
