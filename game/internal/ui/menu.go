package ui

import (
	"slices"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
)

// Item is a row of a menu: a button, a choice if it has Turn, or a text field.
type Item struct {
	Label string
	Hint  string // shown under the menu while the item has the focus
	Press func()

	Value string
	Turn  func(step int) // step is -1 or 1

	// Accept on a field calls Press or, with none, moves to the next item.
	Field *Field
}

// Menu is a column of items, of which one has the focus. A screen gives it the
// items anew in each frame. The zero value is ready.
type Menu struct {
	items []Item
	focus int
	boxes []box // as last drawn
}

// box is an item's place in pixels.
type box struct {
	min, max paint.Vec
	back     float32 // the X of the middle of a choice's left arrow
}

func (b box) holds(p paint.Vec) bool {
	return p.X >= b.min.X && p.X < b.max.X && p.Y >= b.min.Y && p.Y < b.max.Y
}

// Update acts on the input, and returns the sound of what it did.
func (m *Menu) Update(in *Input, items ...Item) sound.Cue {
	// The focus stays with its item when others come and go.
	if i := slices.IndexFunc(items, func(item Item) bool { return item.Label == m.Focus() }); i >= 0 {
		m.focus = i
	} else {
		m.focus = 0
	}
	m.items = items
	before, actions, step := m.focus, in.Actions, 1
	if field := items[m.focus].Field; field != nil {
		field.edit(in)
	} else {
		actions |= in.Loose
	}

	switch under := slices.IndexFunc(m.boxes, func(b box) bool { return b.holds(in.Pointer) }); {
	case actions&Up != 0:
		m.focus = (m.focus + len(items) - 1) % len(items)
	case actions&Down != 0:
		m.focus = (m.focus + 1) % len(items)
	case under < 0 || under >= len(items):
	case actions&Click != 0:
		if m.focus = under; items[under].Field == nil {
			actions |= Accept
		}
		if b := m.boxes[under]; max(in.Pointer.X-b.back, b.back-in.Pointer.X) < b.max.Y-b.min.Y {
			step = -1
		}
	case actions&Point != 0 && items[m.focus].Field == nil: // a nudged mouse must not end the typing
		m.focus = under
	}
	if actions&Left != 0 {
		step = -1
	}

	switch item := items[m.focus]; {
	case item.Turn != nil && actions&(Left|Right|Accept) != 0:
		item.Turn(step)
		return sound.MenuMove
	case actions&Accept == 0:
	case item.Press != nil:
		item.Press()
		return sound.MenuSelect
	default:
		m.focus = (m.focus + 1) % len(items)
	}
	if m.focus != before {
		return sound.MenuMove
	}
	return sound.Silence
}

// Focus returns the label of the item that has the focus.
func (m *Menu) Focus() string {
	if len(m.items) == 0 {
		return ""
	}
	return m.items[m.focus].Label
}

// Home gives the first item the focus.
func (m *Menu) Home() { m.focus = 0 }

const rowHeight = 46

// Height returns the height of the items, without the hint.
func (m *Menu) Height() float32 { return float32(len(m.items)) * rowHeight }

// Draw draws the menu and the hint below it, from its top left corner.
func (m *Menu) Draw(s *Sheet, corner paint.Vec, width float32) {
	m.boxes = m.boxes[:0]
	size := paint.V(width, rowHeight-6)
	for i, item := range m.items {
		at := corner.Add(paint.V(0, float32(i)*rowHeight))
		back := item.draw(s, at, size, i == m.focus)
		m.boxes = append(m.boxes, box{s.pixel(at), s.pixel(at.Add(size)), s.pixel(paint.V(back, 0)).X})
		if i == m.focus {
			s.Focus = item.Label
			s.Paragraph(item.Hint, corner.Add(paint.V(width/2, m.Height()+12)), width, Centred(Small))
		}
	}
}

// draw returns the X of the left arrow, if the item is a choice.
func (item *Item) draw(s *Sheet, corner, size paint.Vec, focused bool) (back float32) {
	style, ground := paint.Style{Font: paint.Bold, Size: 19, Color: paint.Paper}, paint.RGB(0x2c2450).Fade(0.92)
	if focused {
		style.Color, ground = paint.Ink, paint.Gold
	}
	s.RoundRect(corner, size, 9, ground)
	y, right := corner.Y+size.Y/2, corner.X+size.X
	if item.Field == nil && item.Turn == nil {
		s.Say(item.Label, paint.V(corner.X+size.X/2, y), Centred(style))
		return 0
	}
	s.Say(item.Label, paint.V(corner.X+16, y), style)
	if item.Field != nil {
		const labelWidth = 96
		item.Field.draw(s, corner.Add(paint.V(labelWidth, 4)), size.Sub(paint.V(labelWidth+4, 8)), focused)
		return 0
	}
	const reach, inset = 68, 20
	middle := right - inset - reach
	s.Say(item.Value, paint.V(middle, y), Centred(style))
	for _, side := range [...]float32{-1, 1} {
		tip := paint.V(middle+side*(reach+4), y)
		s.Polygon(style.Color, tip, tip.Add(paint.V(-side*9, -7)), tip.Add(paint.V(-side*9, 7)))
	}
	return middle - reach
}

func (f *Field) draw(s *Sheet, corner, size paint.Vec, focused bool) {
	s.RoundRect(corner, size, 6, paint.Ink)
	style, at := paint.Style{Size: 18, Color: paint.Paper}, corner.Add(paint.V(10, size.Y/2))
	shown := []rune(f.Text)
	for len(shown) > 0 && s.TextWidth(string(shown), style) > size.X-24 {
		shown = shown[1:]
	}
	if focused && time.Now().UnixMilli()%1000 < 650 {
		s.Rect(at.Add(paint.V(s.TextWidth(string(shown), style), -10)), paint.V(2, 20), paint.Gold)
	}
	if f.Text != "" {
		s.Text(string(shown), at, style)
		s.Words = append(s.Words, f.Text)
		return
	}
	style.Color = paint.Paper.Fade(0.45)
	s.Text(f.Placeholder, at.Add(paint.V(4, 0)), style)
}
