package ui

import (
	"cmp"
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
)

// Item is a row of a menu: a button, a choice if it has Turn, or a text field.
type Item struct {
	Label string
	Hint  string // shown under the menu while the item has the focus
	Press func()

	Value string         // shown at the right of a button or a choice
	Turn  func(step int) // step is -1 or 1

	// Accept on a field calls Press or, with none, moves to the next item.
	Field *Field
}

// Menu is a column of items, of which one has the focus. A screen gives it the
// items anew in each frame. The zero value is ready.
type Menu struct {
	// Rows is the most that show at once. 0 means 8.
	Rows int

	items []Item
	focus int
	touch bool    // the rows are for fingers
	least float32 // the height that those need

	first    int     // the highest item that shows
	scrolled float32 // pixels of scrolling that have yet to make a row
	boxes    []box   // of the rows that show, as last drawn
}

// box is an item's place in pixels.
type box struct {
	Box
	item int
	back float32 // the X of the middle of a choice's left arrow
}

// Update acts on the input, and returns the sound of what it did.
func (m *Menu) Update(in *Input, items ...Item) sound.Cue {
	// The focus stays with its item when others come and go.
	if i := slices.IndexFunc(items, func(item Item) bool { return item.Label == m.Focus() }); i >= 0 {
		m.focus = i
	} else {
		m.focus = 0
	}
	m.items, m.touch, m.least = items, in.Device == Touch, in.RowHeight(rowHeight)
	m.scroll(in.Scroll)
	before, actions, step := m.focus, in.Actions, 1
	if field := items[m.focus].Field; field != nil {
		field.Edit(in)
	} else {
		actions |= in.Letters
	}

	switch under := slices.IndexFunc(m.boxes, func(b box) bool { return b.Holds(in.Pointer) }); {
	case actions&Up != 0:
		m.focus = (m.focus + len(items) - 1) % len(items)
	case actions&Down != 0:
		m.focus = (m.focus + 1) % len(items)
	case under < 0 || m.boxes[under].item >= len(items):
	case actions&Click != 0:
		b := m.boxes[under]
		m.focus = b.item
		if items[m.focus].Field == nil {
			actions |= Accept
		}
		if max(in.Pointer.X-b.back, b.back-in.Pointer.X) < b.Max.Y-b.Min.Y {
			step = -1
		}
	case actions&Point != 0 && items[m.focus].Field == nil: // a nudged mouse must not end the typing
		m.focus = m.boxes[under].item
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

// scroll moves the list by whole rows, and takes the focus along if it would
// leave the view.
func (m *Menu) scroll(pixels float32) {
	shown := len(m.boxes)
	if pixels == 0 || shown == 0 || shown >= len(m.items) {
		return
	}
	pitch := m.boxes[0].Max.Y - m.boxes[0].Min.Y
	m.scrolled += pixels
	rows := int(m.scrolled / pitch)
	m.scrolled -= float32(rows) * pitch
	m.first = min(max(m.first+rows, 0), len(m.items)-shown)
	m.focus = min(max(m.focus, m.first), m.first+shown-1)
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

const (
	rowHeight      = 46
	touchRowHeight = 60 // at most, unless the screen is so small that a finger needs more
	rowGap         = 6
	hintRoom       = 36 // kept free between a menu and the foot of the page
)

func (m *Menu) maxHeight() float32 { return float32(cmp.Or(m.Rows, 8)) * rowHeight }

// fit returns how many rows show in a height, and their pitch. Rows for fingers
// grow into the room that there is, and any that do not fit scroll.
func (m *Menu) fit(room float32) (rows int, pitch float32) {
	least := max(m.least, rowHeight)
	rows = min(len(m.items), max(int(room/least), 1))
	if !m.touch || rows == 0 {
		return rows, rowHeight
	}
	return rows, max(min(room/float32(rows), touchRowHeight), least)
}

// Height returns the most that the items take, without the hint.
func (m *Menu) Height() float32 {
	rows, pitch := m.fit(m.maxHeight())
	return float32(rows) * pitch
}

// Draw draws the menu and the hint below it, from its top left corner.
func (m *Menu) Draw(s *Sheet, corner paint.Vec, width float32) {
	rows, pitch := m.fit(min(m.maxHeight(), Height-hintRoom-corner.Y))
	height := float32(rows) * pitch
	m.first = max(min(m.first, m.focus, len(m.items)-rows), m.focus-rows+1, 0)
	m.boxes = m.boxes[:0]
	for row := range rows {
		i := m.first + row
		item, at := &m.items[i], corner.Add(paint.V(0, float32(row)*pitch))
		back := item.Draw(s, at, paint.V(width, pitch-rowGap), i == m.focus)
		// The gaps count too, so that no tap falls between two rows.
		target := s.Offer(item.Label, at.Sub(paint.V(0, rowGap/2)), paint.V(width, pitch))
		b, offered := box{target, i, s.pixel(paint.V(back, 0)).X}, &s.Targets[len(s.Targets)-1]
		offered.Field = item.Field
		if item.Turn != nil {
			offered.Min.X = b.back // the row's own middle may lie on the left arrow
		}
		m.boxes = append(m.boxes, b)
		if i == m.focus {
			s.Focus, s.Editing = item.Label, item.Field
			if at := corner.Add(paint.V(width/2, height+12)); at.Y+Small.Size/2 <= s.Foot {
				s.Paragraph(item.Hint, at, width, Centred(Small))
			}
		}
	}
	if rows < len(m.items) {
		track, step := corner.Add(paint.V(width+8, 0)), (height-rowGap)/float32(len(m.items))
		s.RoundRect(track, paint.V(7, height-rowGap), 3.5, paint.Paper.Fade(0.15))
		s.RoundRect(track.Add(paint.V(0, step*float32(m.first))), paint.V(7, step*float32(rows)), 3.5, paint.Gold)
	}
}

var rowColor = paint.RGB(0x2c2450).Fade(0.92)

// Draw draws one row. It returns the X of the left arrow, if the item is a choice.
func (item *Item) Draw(s *Sheet, corner, size paint.Vec, focused bool) (back float32) {
	style, ground := paint.Style{Font: paint.Bold, Size: 19, Color: paint.Paper}, rowColor
	if focused {
		style.Color, ground = paint.Ink, paint.Gold
	}
	s.RoundRect(corner, size, 9, ground)
	y, right := corner.Y+size.Y/2, corner.X+size.X
	if item.Field == nil && item.Turn == nil && item.Value == "" {
		s.Say(item.Label, paint.V(corner.X+size.X/2, y), Centred(style))
		return 0
	}
	s.Say(item.Label, paint.V(corner.X+16, y), style)
	if item.Field != nil {
		labelWidth := max(96, s.TextWidth(item.Label, style)+28)
		item.Field.draw(s, corner.Add(paint.V(labelWidth, 4)), size.Sub(paint.V(labelWidth+4, 8)), focused)
		return 0
	}
	const reach, inset = 80, 20 // room for the longest map's name
	middle := right - inset - reach
	value := item.Value
	if item.Turn != nil { // a name may be longer than the room between the arrows
		value = s.Shorten(value, 2*reach-12, style)
	}
	s.Say(value, paint.V(middle, y), Centred(style))
	if item.Turn == nil {
		return 0
	}
	for _, side := range [...]float32{-1, 1} {
		tip := paint.V(middle+side*(reach+4), y)
		s.Polygon(style.Color, tip, tip.Add(paint.V(-side*9, -7)), tip.Add(paint.V(-side*9, 7)))
	}
	return middle - reach
}
