package screens

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
)

// scroller is the part of a long list that shows in a panel, below a line of
// headings and beside a scroll bar.
type scroller struct {
	panel area
	shown int // rows that fit
	rows  int

	first int     // the highest row that shows
	spare float32 // scrolling that has yet to make a row
}

const headingsHeight, barWidth = 36, 26

func (l *scroller) pitch() float32 { return (l.panel.size.Y - headingsHeight - 6) / float32(l.shown) }

// move brings a row to the top, or as near as it can come.
func (l *scroller) move(first int) { l.first = max(min(first, l.rows-l.shown), 0) }

// reveal scrolls just enough to show a row.
func (l *scroller) reveal(row int) { l.move(max(min(l.first, row), row-l.shown+1)) }

// end returns the row after the last that shows.
func (l *scroller) end() int { return min(l.first+l.shown, l.rows) }

// follow obeys the wheel, a dragging finger and a click on the bar.
func (l *scroller) follow(in *ui.Input) {
	if in.Scroll != 0 {
		l.spare += in.Scroll / in.Scale
		rows := int(l.spare / l.pitch())
		l.spare -= float32(rows) * l.pitch()
		l.move(l.first + rows)
	}
	if bar := l.bar(); bar.clicked(in) {
		l.move(int((in.At.Y-bar.corner.Y)/bar.size.Y*float32(l.rows)) - l.shown/2)
	}
}

// place returns a row's area, with the gap below it.
func (l *scroller) place(row int) area {
	return area{l.panel.at(8, headingsHeight+float32(row-l.first)*l.pitch()), paint.V(l.panel.size.X-8-barWidth, l.pitch())}
}

func (l *scroller) bar() area {
	return area{l.panel.at(l.panel.size.X-barWidth, headingsHeight), paint.V(barWidth, float32(l.shown)*l.pitch()-4)}
}

// column is where a list writes one of a row's texts.
type column struct {
	heading  string
	x, width float32
	align    paint.Align
}

// drawFrame draws the headings and the bar.
func (l *scroller) drawFrame(s *ui.Sheet, columns []column) {
	for _, c := range columns {
		c.say(s, area{l.panel.at(8, 0), paint.V(0, headingsHeight+4)}, c.heading, ui.Small)
	}
	if l.rows > l.shown {
		bar := l.bar()
		track, step := bar.at(9, 0), bar.size.Y/float32(l.rows)
		s.RoundRect(track, paint.V(7, bar.size.Y), 3.5, paint.Paper.Fade(0.15))
		s.RoundRect(track.Add(paint.V(0, step*float32(l.first))), paint.V(7, step*float32(l.shown)), 3.5, paint.Gold)
	}
}

// say shrinks a long text only as far as a phone can show it, and cuts the rest.
func (c column) say(s *ui.Sheet, row area, text string, style paint.Style) {
	style.Align, style.Size = c.align, max(fitted(s, text, c.width, style).Size, ui.Small.Size)
	s.Say(s.Shorten(text, c.width, style), row.at(c.x, row.size.Y/2), style)
}

// drawStrip draws the ground of a row, and returns it with the colour for its text.
func drawStrip(s *ui.Sheet, place area, lit bool) (area, paint.Color) {
	row := area{place.corner, place.size.Sub(paint.V(0, 4))}
	if lit {
		row.fill(s, 8, paint.Gold)
		return row, paint.Ink
	}
	row.fill(s, 8, cardColor.Fade(0.92))
	return row, paint.Paper
}

var listPanel = areaAt(70, 70, 820, 368)

// chooser is a long list above a line of buttons.
type chooser struct {
	list    scroller
	buttons []ui.Item
	// focus counts through the rows and then the buttons.
	focus        int
	buttonHeight float32
}

// update works the list, which ends with Back after any other buttons. It reports whether the player moved the focus.
func (c *chooser) update(n *nav, in *ui.Input, enter func(row int), buttons ...ui.Item) (moved bool) {
	c.list.panel, c.list.shown, c.buttons = listPanel, 8, append(buttons, n.closing("Back", nil))
	if in.Device == ui.Touch {
		c.list.shown = min(6, int((listPanel.size.Y-headingsHeight-6)/in.RowHeight(1))) // fingers need taller rows
	}
	c.buttonHeight = in.RowHeight(54)
	c.list.move(c.list.first)
	before := c.focus
	pressed := c.steer(in)
	switch button := c.focus - c.list.rows; {
	case in.Has(ui.Back), pressed && button == len(buttons):
		n.play(sound.MenuMove)
		n.back()
	case pressed && button >= 0:
		n.play(sound.MenuSelect)
		c.buttons[button].Press()
	case pressed:
		n.play(sound.MenuSelect)
		enter(c.focus)
	case c.focus != before:
		n.play(sound.MenuMove)
		return true
	}
	return false
}

func (c *chooser) buttonArea(i int) area {
	const pitch, gap = 260, 20
	return areaAt((ui.Width+gap+pitch*float32(2*i-len(c.buttons)))/2, min(448, 512-c.buttonHeight), pitch-gap, c.buttonHeight)
}

// steer moves the focus, and reports whether what then has it was pressed.
func (c *chooser) steer(in *ui.Input) (pressed bool) {
	list, actions := &c.list, in.Actions|in.Letters
	if c.focus < list.rows {
		list.reveal(c.focus)
	}
	list.follow(in)
	if c.focus < list.rows {
		c.focus = min(max(c.focus, list.first), list.end()-1)
	}
	step := 1
	if actions&(ui.Up|ui.Left) != 0 {
		step = -1
	}
	switch under := c.under(in.At); {
	case actions&(ui.Up|ui.Down) != 0:
		c.focus = turn(c.focus, step, list.rows+len(c.buttons))
	case actions&(ui.Left|ui.Right) != 0 && c.focus >= list.rows:
		c.focus = list.rows + turn(c.focus-list.rows, step, len(c.buttons))
	case actions&(ui.Left|ui.Right) != 0:
		list.move(list.first + step*list.shown)
		c.focus = min(max(c.focus+step*list.shown, 0), list.rows-1)
	case under >= 0 && actions&(ui.Click|ui.Point) != 0:
		c.focus, pressed = under, actions&ui.Click != 0
	}
	if c.focus < list.rows {
		list.reveal(c.focus)
	}
	return pressed || actions&ui.Accept != 0
}

// under returns what is at a point, counted as the focus is, or -1.
func (c *chooser) under(p paint.Vec) int {
	for i := c.list.first; i < c.list.end(); i++ {
		if c.list.place(i).holds(p) {
			return i
		}
	}
	for i := range c.buttons {
		if c.buttonArea(i).holds(p) {
			return c.list.rows + i
		}
	}
	return -1
}

// drawFoot draws the buttons, and a line below them.
func (c *chooser) drawFoot(s *ui.Sheet, note string) {
	for i, button := range c.buttons {
		lit := c.focus == c.list.rows+i
		drawButton(s, c.buttonArea(i), button.Label, lit)
		if lit {
			s.Focus = button.Label
		}
	}
	sayWithin(s, note, paint.V(ui.Width/2, 520), listPanel.size.X, ui.Centred(ui.Small))
}
