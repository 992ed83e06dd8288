package labui

import (
	"github.com/retick/retick/game/internal/lab"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
)

// control is a button, or a slider if it has a stop.
type control struct {
	label, value, hint string
	lit                bool
	press              func()
	stop               *int // from 0 to stops
	stops              int
}

// cell is a control's row and column.
type cell struct{ row, column int }

const (
	margin, gap = 15, 8
	// cellHeight is 44 CSS pixels on a phone.
	cellHeight = 62
	trackInset = 18
)

// panel works the controls. All of the page is one slider to a pointer, so that it can drag any of them.
type panel struct {
	focus cell
	// grip is what a pointer that is down began on.
	grip grip
}

type grip uint8

const (
	notDown grip = iota
	onNothing
	onSlider
	onCourt
)

func place(at cell, columns int) (corner, size paint.Vec) {
	left := [...]float32{330, margin, margin}[at.row]
	pitch := (ui.Width - margin + gap - left) / float32(columns)
	return paint.V(left+pitch*float32(at.column), [...]float32{2, 380, 444}[at.row]), paint.V(pitch-gap, cellHeight)
}

func within(p, corner, size paint.Vec) bool { return ui.Box{Max: size}.Holds(p.Sub(corner)) }

// update reports whether a pointer holds the visitor's court. Without keys it takes only the pointer.
func (p *panel) update(in *ui.Input, rows [3][]control, keys bool) (steering bool) {
	pressed := p.follow(in, rows)
	if keys {
		pressed = p.move(in.Actions|in.Letters, rows) || pressed
	}
	if c := rows[p.focus.row][p.focus.column]; pressed && c.press != nil {
		c.press()
	}
	return p.grip == onCourt
}

func (p *panel) follow(in *ui.Input, rows [3][]control) (pressed bool) {
	switch {
	case !in.Has(ui.Slide):
		p.grip = notDown
	case p.grip != notDown:
	case within(in.At, courtAt(0), paint.V(lab.Width, lab.Height)):
		p.grip = onCourt
	default:
		p.grip = onNothing
		for row := range rows {
			for column, c := range rows[row] {
				if corner, size := place(cell{row, column}, len(rows[row])); within(in.At, corner, size) {
					p.focus, pressed = cell{row, column}, true
					if c.stop != nil {
						p.grip = onSlider
					}
				}
			}
		}
	}
	if c := rows[p.focus.row][p.focus.column]; p.grip == onSlider && c.stop != nil {
		corner, size := place(p.focus, len(rows[p.focus.row]))
		share := (in.At.X - corner.X - trackInset) / (size.X - 2*trackInset)
		*c.stop = min(max(int(share*float32(c.stops)+0.5), 0), c.stops)
	}
	return pressed
}

// move goes through the controls in reading order. Left and Right do so too, unless they turn a slider.
func (p *panel) move(actions ui.Action, rows [3][]control) (pressed bool) {
	c, step := rows[p.focus.row][p.focus.column], 1
	if actions&(ui.Up|ui.Left) != 0 {
		step = -1
	}
	switch {
	case actions&(ui.Left|ui.Right) != 0 && c.stop != nil:
		*c.stop = min(max(*c.stop+step, 0), c.stops)
	case actions&(ui.Up|ui.Down|ui.Left|ui.Right) != 0:
		p.focus.column += step
		if p.focus.column < 0 || p.focus.column == len(rows[p.focus.row]) {
			p.focus = cell{row: (p.focus.row + step + len(rows)) % len(rows)}
			p.focus.column = max(-step, 0) * (len(rows[p.focus.row]) - 1)
		}
	}
	return actions&ui.Accept != 0
}

var cellColor, litColor = paint.RGB(0x2c2450), paint.RGB(0x4b3d8f)

// draw returns the hint of the control that has the focus.
func (p *panel) draw(s *ui.Sheet, rows [3][]control) (hint string) {
	s.Slider = s.Pixels(paint.Vec{}, paint.V(ui.Width, ui.Height))
	s.Offer("Court", courtAt(0), paint.V(lab.Width, lab.Height))
	for row := range rows {
		for column, c := range rows[row] {
			corner, size := place(cell{row, column}, len(rows[row]))
			s.Offer(c.label, corner, size)
			corner, size = corner.Add(paint.V(0, 3)), size.Sub(paint.V(0, 6))
			if p.focus == (cell{row, column}) {
				s.RoundRect(corner.Sub(paint.V(2, 2)), size.Add(paint.V(4, 4)), 11, paint.Gold)
				s.Focus, hint = c.label, c.hint
			}
			c.draw(s, corner, size)
		}
	}
	return hint
}

func (c control) draw(s *ui.Sheet, corner, size paint.Vec) {
	ground, y := cellColor, size.Y/2
	if c.lit {
		ground = litColor
	}
	s.RoundRect(corner, size, 9, ground)
	if c.value == "" {
		s.Say(c.label, corner.Add(size.Mul(0.5)), ui.Centred(ui.Strong))
		return
	}
	if c.stop != nil {
		y = 18
		from, width := corner.Add(paint.V(trackInset, 41)), size.X-2*trackInset
		s.Line(from, from.Add(paint.V(width, 0)), 5, paint.Paper.Fade(0.25))
		s.Circle(from.Add(paint.V(width*float32(*c.stop)/float32(c.stops), 0)), 9, paint.Gold)
	}
	s.Say(c.label, corner.Add(paint.V(12, y)), paint.Style{Font: paint.Bold, Size: 17, Color: paint.Paper})
	s.Say(c.value, corner.Add(paint.V(size.X-12, y)), paint.Style{Size: 17, Color: paint.Gold, Align: paint.Right})
}
