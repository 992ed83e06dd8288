package world

import "github.com/retick/retick/sim/fixed"

// Rules are one line's world, and run only on the server. They keep their own state,
// in any form. Their methods are never called concurrently.
type Rules[H any, L comparable] interface {
	// Join turns a zero p.Hero into a newcomer, or into the hero that Save described
	// in saved, which may be an earlier build's. Options is the client's own text,
	// such as a choice of hero. An error keeps the player out and the save as it is.
	Join(p *Player[H], options string, saved []byte) error
	// Act follows each [Physics.Move] of a hero, to resolve what it did to the world.
	// A hero moves once a tick on average: a late input makes it wait, and catch up.
	Act(p *Player[H], t *Tick[H, L])
	// Step advances the rest of the world by one tick, after the heroes, and calls
	// [Tick.Show] for everything in it.
	Step(t *Tick[H, L])
	// Save returns a player's progress. Begin it with a version of your own. More
	// than [MaxSaveSize] bytes make the line panic. It is called for every player twice
	// a second, between ticks, and all that has changed is stored in one write.
	Save(p *Player[H]) []byte
}

// Lasting is for Rules with state of their own that is to outlast a player's hosting. Package
// netplay/hosted saves that with the seed and the story. A server does not.
type Lasting interface {
	// SaveWorld is called between ticks. Begin its result with a version of your own.
	SaveWorld() []byte
	// LoadWorld is called before the first tick. An error leaves the save as it is.
	LoadWorld(saved []byte) error
}

// PlayerID names a player within its line, from 1 to MaxPlayers. 0 is no one.
type PlayerID uint8

// Member is what everyone in a line knows of a player.
type Member struct {
	ID   PlayerID
	Name string
	// Score is the rules' to set, for a scoreboard. Clients get it once a second.
	Score int32
	// Away is set while the player's connection is silent. The hero stays for a minute,
	// with the zero input.
	Away bool
}

// Player is a member and its hero. The rules may change Hero and Score.
type Player[H any] struct {
	Member
	Hero H

	saw     int64 // as its client claims; 0 for the present
	stored  int64 // the tick of its newest save that is safe
	saveNow bool
}

// EntityID names an entity, from 0 to below MaxEntities. The rules choose it, and may
// give it to another entity once a tick has passed without it. Low ones cost less.
type EntityID uint16

// Entity is anything that players can see: a monster, a shot, another's hero.
type Entity[L comparable] struct {
	ID EntityID
	// Vel is in pixels a tick. An entity that keeps its Look and moves as Vel says
	// costs nothing to send. One that moves over 100 pixels in a tick has teleported.
	Pos, Vel fixed.Vec
	Look     L
	// Owner, if set, is never sent the entity, since it draws it from its own hero.
	// So leave it 0 for a shot, or whoever fired will not see it.
	Owner PlayerID
	// Within, if above 0, hides the entity from heroes that are farther away than that.
	// It appears at 95% of that. Clients get 0.
	Within fixed.Num
}

// Story is a few counters that all lines of a world share, such as monsters slain.
// They only grow.
type Story [8]int64

// Tick is what Act and Step are given. It is valid only during the call.
type Tick[H any, L comparable] struct {
	// Count numbers the line's ticks, from 1.
	Count int64
	// Players holds the line's players in order of ID, which is not an index into it.
	// One who has left is simply no longer here, and a newcomer may get its ID.
	Players []*Player[H]
	// Story holds the totals of all lines, as far as this one knows. Add to it.
	Story Story

	history *history[L]
}

// Show puts an entity in the world for this tick. One that is not shown is gone. It
// panics if the ID is too high, or has been shown in this tick.
func (t *Tick[H, L]) Show(e Entity[L]) { t.history.show(t.Count, e) }

// Saw returns the tick that p's screen showed when p gave its latest input: one before
// this, and at most 500 ms before. Judge a dodge by the attacks of that tick.
func (t *Tick[H, L]) Saw(p *Player[H]) int64 {
	if p.saw == 0 {
		return t.Count - 1
	}
	return min(max(p.saw, t.Count-t.history.memory()), t.Count-1)
}

// Seen returns where an entity was on that tick. Test p's attacks against that. It is
// false for an entity that had yet to appear, or has since gone or teleported.
func (t *Tick[H, L]) Seen(p *Player[H], id EntityID) (fixed.Vec, bool) {
	return t.history.past(t.Count, t.Saw(p), id)
}

// Save has p saved as soon as this tick is over, even if nothing has changed.
func (t *Tick[H, L]) Save(p *Player[H]) { p.saveNow = true }

// Stored returns the tick after which p's newest safe save was made, or 0 if there has been
// none since it joined. No crash undoes what happened to p up to that tick.
func (t *Tick[H, L]) Stored(p *Player[H]) int64 { return p.stored }
