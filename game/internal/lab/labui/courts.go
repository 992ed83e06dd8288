package labui

import (
	"fmt"

	"github.com/retick/retick/game/internal/lab"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim/fixed"
)

var (
	names = [2]string{"Blue", "Orange"}
	green = paint.RGB(0x5fd68a)
)

// courtAt returns the corner of the first player's court, of the middle one, or of the second player's.
func courtAt(index int) paint.Vec { return paint.V(margin+(lab.Width+15)*float32(index), 92) }

// court draws in one of the three.
type court struct {
	*ui.Sheet
	corner paint.Vec
}

func newCourt(s *ui.Sheet, index int, heading string) court {
	c := court{s, courtAt(index)}
	s.RoundRect(c.corner, paint.V(lab.Width, lab.Height), 9, paint.RGB(0x1f1940))
	s.Say(heading, c.corner.Add(paint.V(lab.Width/2, -13)), ui.Centred(ui.Tinted(ui.Small, paint.Paper)))
	return c
}

func (c court) at(x fixed.Num, y int32) paint.Vec {
	return c.corner.Add(paint.V(float32(x.Float()), float32(y)))
}

// note writes a line below the court.
func (c court) note(row int, color paint.Color, format string, args ...any) {
	c.Say(fmt.Sprintf(format, args...), c.corner.Add(paint.V(4, lab.Height+16+21*float32(row))), ui.Tinted(ui.Small, color))
}

func (c court) gunner(seat int, x fixed.Num, firing bool) {
	if firing {
		c.Line(c.at(x, lab.Lane(seat)), c.at(x, 2), 3, paint.Paper)
	}
	c.Circle(c.at(x, lab.Lane(seat)), lab.Reach-2, paint.TeamColor(seat))
}

func drawShootout(s *ui.Sheet, game *lab.Shootout) {
	for seat, name := range names {
		c, v := newCourt(s, 2*seat, "What "+name+" sees"), game.View(seat)
		for _, other := range v.Entities {
			c.gunner(1-seat, other.Pos.X, other.Look)
		}
		c.gunner(seat, v.Pos.X, v.Hero.Reload > lab.ReloadTicks-16)
		c.note(0, paint.Paper, "Unacknowledged inputs: %d", v.Stats.Unanswered)
		s.Rect(c.corner.Add(paint.V(4, lab.Height+31)), paint.V(min(2*float32(v.Stats.Unanswered), lab.Width-8), 10), paint.TeamColor(seat))
		c.note(2, ui.Small.Color, "Updates a second: %.0f", v.Stats.UpdatesPerSecond)
		c.note(3, ui.Small.Color, "Held back to interpolate: %d ms", v.Stats.Delay.Milliseconds())
		c.note(4, ui.Small.Color, "Corrections of its own place: %d", v.Stats.Corrections)
	}
	c, server := newCourt(s, 1, "What the server has"), &game.Server
	for seat, x := range server.X {
		c.gunner(seat, x, false)
	}
	if server.Shots == 0 {
		c.note(0, ui.Small.Color, "Blue has yet to fire")
		return
	}
	shot, verdict, color := server.Last, "a miss", paint.Red
	if shot.Hit {
		verdict, color = "a hit", green
	}
	s.Line(c.at(shot.From, lab.Lane(0)-lab.Reach), c.at(shot.From, 2), 2, color)
	s.Circle(c.at(shot.Target, lab.Lane(1)), lab.Reach-2, paint.TeamColor(1).Fade(0.25))
	s.Ring(c.at(shot.Rewound, lab.Lane(1)), lab.Reach, 2.5, color)
	c.note(0, color, "Blue's last shot was %s", verdict)
	c.note(1, ui.Small.Color, "Ring: the target, rewound %d ms", shot.Rewind.Milliseconds())
	c.note(2, ui.Small.Color, "Faint disc: where it was by then")
	c.note(4, paint.Paper, "Hits with these settings: %d of %d", server.Hits, server.Shots)
}

func (c court) rally(state *lab.State) {
	for seat, x := range state.Bats {
		color := paint.TeamColor(seat)
		c.Say(fmt.Sprint(state.Score[seat]), c.at(fixed.Int(lab.Width/2), lab.Lane(seat)+int32(40*(2*seat-1))), paint.Style{Font: paint.Bold, Size: 30, Color: color.Fade(0.6), Align: paint.Centre})
		c.RoundRect(c.at(x, lab.Lane(seat)).Sub(paint.V(lab.BatReach, 4)), paint.V(2*lab.BatReach, 8), 4, color)
	}
	c.Circle(c.at(state.Ball.X, state.Ball.Y.Round()), 5, paint.Paper)
}

func drawRally(s *ui.Sheet, game *lab.Rally) {
	for seat, name := range names {
		c, m := newCourt(s, 2*seat, "What "+name+" sees"), &game.Machines[seat]
		_, state, _ := m.States()
		c.rally(state)
		c.timeline(m)
		stats := m.Stats()
		c.note(2, ui.Small.Color, "%d rollbacks, the last of %d frames; %d stalled", stats.Rollbacks, stats.LastDepth, stats.StalledTicks)
	}
	c := newCourt(s, 1, "Confirmed: what no rollback can change")
	c.rally(game.Machines[0].ConfirmedState())
	c.note(0, green, "Confirmed frames")
	c.note(1, paint.Gold, "Not yet confirmed, so perhaps predicted")
	c.note(2, paint.Red, "Simulated again: taller is more often")
	for i, line := range game.Story {
		s.Say(line, paint.V(ui.Width/2, 338+16*float32(i)), paint.Style{Size: 14, Color: [...]paint.Color{paint.Red, paint.Gold, green}[i], Align: paint.Centre})
	}
}

// timeline draws a machine's latest frames below its court, with the present at the right.
func (c court) timeline(m *lab.Machine) {
	const width = float32(lab.Width) / lab.Span
	status := m.Status()
	for frame := max(status.Frame-lab.Span, 0); frame < status.Frame; frame++ {
		foot, color := c.corner.Add(paint.V(lab.Width-width*float32(status.Frame-frame), lab.Height+36)), paint.Gold
		if frame < status.Confirmed {
			color = green
		}
		c.Rect(foot, paint.V(width, 9), color)
		if height := float32(min(7*m.Reruns(frame), 28)); height > 0 {
			c.Rect(foot.Sub(paint.V(0, height+1)), paint.V(width, height), paint.Red)
		}
	}
}
