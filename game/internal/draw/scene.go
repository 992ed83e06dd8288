// Package draw shows a match of Arena: the stage, the fighters, their effects
// and the bars above them. It reads the state and never changes it.
//
// Its clock is the match's own, so everything on screen stands still when the
// match does. Places are in the rules' units, but with Y down, as on a canvas.
package draw

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/sim"
)

// Roster says who sits where.
type Roster struct {
	Names  [rules.MaxFighters]string // an empty one is shown as P1, P2 and so on
	Local  sim.SeatSet               // the seats that people play on this machine
	Bots   sim.SeatSet               // the seats whose inputs come from a bot, not a person
	Emotes [rules.MaxFighters]Emote  // shown over the fighters
}

// AI reports whether no person plays a seat.
func (r *Roster) AI(s *rules.State, seat sim.Seat) bool { return (s.Absent | r.Bots).Has(seat) }

func (r *Roster) name(seat sim.Seat) string {
	return cmp.Or(r.Names[seat], [...]string{"P1", "P2", "P3", "P4", "P5", "P6", "P7", "P8"}[seat])
}

// Framing is how a scene is shown.
type Framing struct {
	// Shake scales the screen's shaking: 1 at first, and 0 for none.
	Shake float32
	// HideHUD leaves out the bars, plates and announcements, for a fight that
	// plays behind a menu.
	HideHUD bool
	// Notch is the pixels at each side of the screen that the bars keep clear of.
	Notch float32
}

// Scene draws one timeline. It is not safe for concurrent use.
type Scene struct {
	Framing
	// Hitboxes outlines where each fighter can be hit and what each attack hits.
	Hitboxes bool
	// Ghosts leaves a fading outline where a fighter was shown before a rollback
	// moved it.
	Ghosts bool

	speaker  *sound.Speaker
	canvas   paint.Canvas
	backdrop backdrop
	camera   camera
	actors   [rules.MaxFighters]actor
	bursts   [maxBursts]burst
	shots    [rules.MaxFighters*rules.MaxShots + rules.MaxBolts]missile
	horde    horde
	night    night
	ghosts   [maxGhosts]ghost
	latest   int     // in bursts
	now      float64 // seconds on the match's clock
	round    roundID
	drawn    bool
	leaping  bool // Cut has been called since the last Draw
}

// NewScene returns a scene that plays its sounds on speaker, which may be nil.
func NewScene(speaker *sound.Speaker) *Scene {
	return &Scene{Framing: Framing{Shake: 1}, speaker: speaker}
}

// roundID tells one round of a timeline from every other.
type roundID struct {
	match uint32
	round uint8
}

func roundOf(s *rules.State) roundID {
	if s.Phase == rules.PhaseResult {
		return roundID{s.Finished - 1, s.Round}
	}
	return roundID{s.Finished, s.Round}
}

// Draw covers dst with the match as it is a fraction of the way from prev to
// cur, which are valid states one tick apart, or the same state.
func (s *Scene) Draw(dst *ebiten.Image, prev, cur *rules.State, fraction float64, roster Roster) {
	if dst.Bounds().Empty() {
		return
	}
	c := &s.canvas
	c.Begin(dst)
	actors, dt := s.advance(prev, cur, fraction, c.Size())

	b := &s.backdrop
	b.Canvas, b.cam, b.now = c, &s.camera, s.now
	b.observe(prev, cur, float32(fraction))
	b.copySky(dst, cur.Map)
	b.theme.scenery(&b.mapView)
	s.night.observe(cur, actors)
	s.night.dimSky(c)
	b.drawStage()
	b.drawBoltMark()

	shots := s.missiles(s.shots[:0], prev, cur, float32(fraction))
	shots = s.horde.bolts(shots, cur, s.now)
	s.horde.observe(prev, cur, float32(fraction), &s.night)
	s.drawUnderfoot(actors, shots)
	s.horde.draw(c, dst, &s.camera, s.now)
	if !s.HideHUD {
		// Plates go behind the fighters, so that they never hide a wind-up.
		drawPlates(c, cur, actors, &s.camera, &roster, dt)
		s.camera.apply(c, 1)
	}
	s.drawFight(actors, shots)
	if s.Hitboxes {
		drawHitboxes(c, cur)
	}
	b.drawAir()
	b.drawGust()
	b.drawBolt()
	b.drawFire(cur)
	s.night.draw(c, dst, &s.camera, shots)
	s.horde.drawEyes(c, &s.night, s.now)
	if !s.HideHUD {
		drawRevivals(c, cur, actors, s.now)
		drawHUD(c, cur, actors, &roster, s.Notch)
		drawAnnouncement(c, cur, float32(fraction), &roster)
		drawUpgrades(c, cur, &roster)
	}
	c.End()
}

// Cut makes the next Draw follow on from nothing, however near in time it is: the
// particles go, and nothing glides from where it was.
func (s *Scene) Cut() { s.leaping = true }

// drawUnderfoot dims the world for an ultimate, and draws shadows and warnings.
func (s *Scene) drawUnderfoot(actors []actor, shots []missile) {
	c := &s.canvas
	var drama float32
	for i := range actors {
		drama = max(drama, actors[i].unleashing())
	}
	if drama > 0 {
		c.SetView(vec{}, 1)
		c.Rect(vec{}, c.Size(), paint.Ink.Fade(0.55*drama))
		s.camera.apply(c, 1)
	}
	for i := range actors {
		if !actors[i].vacant {
			actors[i].drawShadow(c)
			actors[i].drawThreat(c, s.now)
		}
	}
	for i := range shots {
		shots[i].drawWarning(c)
	}
}

func (s *Scene) drawFight(actors []actor, shots []missile) {
	c := &s.canvas
	for i := range shots {
		shots[i].draw(c, true)
	}
	for layer := range layers {
		for i := range actors {
			if actors[i].layer() == layer && !actors[i].vacant {
				actors[i].draw(c, s.now)
			}
		}
	}
	for i := range shots {
		shots[i].draw(c, false)
	}
	for i := range s.bursts {
		s.bursts[i].draw(c)
	}
	s.drawGhosts(c)
}

// advance brings all that the scene remembers up to the moment being drawn. It
// returns the actors in play and the seconds since the last call.
func (s *Scene) advance(prev, cur *rules.State, fraction float64, size paint.Vec) (actors []actor, dt float32) {
	now := (float64(uint32(cur.Ticks)) + fraction) / rules.TickRate
	elapsed := now - s.now
	// A new round, or a leap in time such as a hidden tab's, is a cut: nothing
	// glides from where it was.
	leapt := s.drawn && (s.leaping || elapsed > 1 || elapsed < -1)
	cut := leapt || !s.drawn || s.round != roundOf(cur)
	if cut || elapsed > 0 {
		s.now = now
	}
	s.round, s.drawn, s.leaping = roundOf(cur), true, false
	dt = float32(min(max(elapsed, 0), 0.25))
	if roundOf(prev) != roundOf(cur) {
		prev = cur
	}

	actors = s.actors[:len(cur.InPlay())]
	for i := range actors {
		actors[i].update(prev, cur, sim.Seat(i), float32(fraction), dt, s.now, cut)
	}
	if leapt {
		clear(s.bursts[:])
	}
	for i := range s.ghosts {
		s.ghosts[i].left -= dt
		if cut || !s.Ghosts {
			s.ghosts[i].left = 0
		}
	}
	s.camera.least = 0
	if cur.Mode.Table().Waves {
		s.camera.least = hordeView
	}
	s.camera.follow(actors, cur.Map.Table(), size, dt, cut)
	s.camera.shake(s.ageBursts(cur, dt)*s.Shake, s.now)
	return actors, dt
}

// Corrected tells the scene that a rollback turned the state before into after,
// at the same frame. A fighter that it moved a little glides to its new place,
// and one that it moved far, or by a swap or a fall, appears there.
func (s *Scene) Corrected(before, after *rules.State) {
	const noticeable, farthest = 4, 150
	for i := range after.InPlay() {
		a, was, is := &s.actors[i], &before.Fighters[i], &after.Fighters[i]
		moved := place(was.Pos).Sub(place(is.Pos))
		if s.Ghosts && s.drawn && moved.Len() >= noticeable {
			s.addGhost(sim.Seat(i))
		}
		a.lag = a.lag.Add(moved)
		if a.lag.Len() > farthest || roundOf(before) != roundOf(after) || teleported(was, is) || teleported(is, was) {
			a.lag = paint.Vec{}
		}
	}
}
