package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim"
)

const (
	maxGhosts    = 8
	ghostSeconds = 0.7
)

// ghost is a fighter as it was shown before a rollback moved it.
type ghost struct {
	shown actor
	left  float32 // seconds
}

// addGhost leaves a ghost of a seat, in the place of the faintest.
func (s *Scene) addGhost(seat sim.Seat) {
	faintest := &s.ghosts[0]
	for i := range s.ghosts {
		if s.ghosts[i].left < faintest.left {
			faintest = &s.ghosts[i]
		}
	}
	*faintest = ghost{s.actors[seat], ghostSeconds}
}

func (s *Scene) drawGhosts(c *paint.Canvas) {
	for i := range s.ghosts {
		g := &s.ghosts[i]
		if g.left <= 0 {
			continue
		}
		f := g.shown.figure(c, s.now)
		f.wire, f.line, f.edge = true, 1.5, TeamColor(f.team).Mix(paint.White, 0.6).Fade(1.3*g.left/ghostSeconds)
		f.assemble()
		f.draw()
	}
}

var (
	openColor = paint.RGB(0x5dff8a)
	safeColor = paint.RGB(0xb8b8c8)
)

// drawHitboxes shows the boxes of the latest tick, just as the rules have them:
// bodies in green, or grey while intangible, hits in red and announced ones in gold.
func drawHitboxes(c *paint.Canvas, s *rules.State) {
	for i := range s.Horde.Mobs[:s.Horde.Used] {
		if m := &s.Horde.Mobs[i]; m.Present() && m.Health > 0 {
			drawBox(c, m.Kind.Table().Body.At(m.Pos, m.Facing), openColor)
		}
	}
	for i := range s.OnStage().All() {
		f, color := &s.Fighters[i], openColor
		if f.Intangible() {
			color = safeColor
		}
		drawBox(c, f.Body(), color)
		for swipe := range s.Swipes(i) {
			drawBox(c, swipe.Area, paint.Red)
		}
		for j := range s.Shots[i] {
			switch shot := &s.Shots[i][j]; {
			case shot.Life == 0:
			case shot.Dangerous(f):
				drawBox(c, shot.Area(f), paint.Red)
			case shot.Wait > 0:
				drawBox(c, shot.Area(f), paint.Gold)
			default:
				drawBox(c, shot.Area(f), openColor)
			}
		}
	}
}

func drawBox(c *paint.Canvas, box rules.Box, color paint.Color) {
	r := rectOf(box)
	c.Rect(r.at(0, 1), r.size(), color.Fade(0.16))
	c.Stroke(color, 1.6, r.at(0, 0), r.at(1, 0), r.at(1, 1), r.at(0, 1))
}
