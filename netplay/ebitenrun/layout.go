package ebitenrun

import (
	"image"

	"golang.org/x/image/font"
)

const (
	// maxKeypadColumns puts the 36 characters of a code in three rows.
	maxKeypadColumns = 12
	// Text is wrapped at so many ems.
	maxLineWidth = 30
	// leastEm is the smallest size, in pixels, to which a panel that does not fit is shrunk.
	leastEm = 7
)

// space is what a panel is laid out for. Its lengths are the window's pixels.
type space struct {
	look
	device device
	size   image.Point // the most that the panel may take
	em     int         // the size of its letters, if that fits
	target int         // the least width and height of a choice
	align  float64     // the share of a line's free width that lies to its left
}

// layout is where a panel's parts go, from its own corner.
type layout struct {
	size    image.Point
	em      int
	texts   []placedText
	buttons []image.Rectangle // by choice
}

type placedText struct {
	face   font.Face
	text   string
	dot    image.Point // where its baseline starts
	choice int         // that it belongs to, or -1
	hint   bool        // it names a key
}

// arrange lays a panel out as large as fits. It gives up the size of the letters before that of the targets.
func arrange(p *Panel, s space) layout {
	for em := s.em; ; em -= 1 + em/12 {
		l := arrangeAt(p, s, em)
		switch {
		case l.size.X <= s.size.X && l.size.Y <= s.size.Y, em <= leastEm && s.target == 0:
			return l
		case em <= leastEm:
			s.target = 0
			return arrange(p, s)
		}
	}
}

// arrangeAt puts the text first, then any keypad, and then the other choices in columns.
func arrangeAt(p *Panel, s space, em int) layout {
	l, body := layout{em: em, buttons: make([]image.Rectangle, len(p.Choices))}, faceOf(s.font, em)
	width, y := 0, 0
	write := func(face font.Face, text string, height int) {
		for _, row := range wrap(face, text, min(s.size.X-2*em, maxLineWidth*em)) {
			y, width = y+height, max(width, widthOf(face, row)+2*em)
			l.texts = append(l.texts, placedText{face: face, text: row, dot: image.Pt(0, em/2+y-height/4), choice: -1})
		}
	}
	write(faceOf(s.font, em*7/4), p.Title, em*5/2)
	for _, line := range p.Lines {
		write(body, line, em*3/2)
	}
	if y > 0 {
		y += em
	}

	var keypad, others []int
	hintWidth, labelWidth := 0, 0
	for i, c := range p.Choices {
		if c.action == typeCharacter {
			keypad = append(keypad, i)
			continue
		}
		others, labelWidth = append(others, i), max(labelWidth, widthOf(body, c.Label))
		if c.hint != "" {
			hintWidth = max(hintWidth, widthOf(body, c.hint)+em*2/3)
		}
	}
	side := max(2*em, s.target)
	keypadColumns, cell := max(min(len(keypad), s.size.X/side, maxKeypadColumns), 1), max(hintWidth+labelWidth+em*3/2, side)
	keypadHeight := side * rowsOf(len(keypad), keypadColumns)
	columns := max(min(len(others), s.size.X/cell), 1)
	if keypad == nil && p.screen != ReplayScreen { // a list reads best, if there is the height for one
		columns = min(columns, max(rowsOf(len(others), max((s.size.Y-y)/side, 1)), 1))
	}
	columns, keypadColumns = evenly(len(others), columns), evenly(len(keypad), keypadColumns)
	width = max(width, min(len(keypad), keypadColumns)*side, min(len(others), columns)*cell)

	for i := range l.texts {
		t := &l.texts[i]
		t.dot.X = em + int(float64(width-2*em-widthOf(t.face, t.text))*s.align)
	}
	grid := func(choices []int, columns, top int) {
		for n, i := range choices {
			column, row := n%columns, n/columns
			inRow := min(columns, len(choices)-row*columns)
			l.buttons[i] = image.Rect(column*width/inRow, top+row*side, (column+1)*width/inRow, top+(row+1)*side)
		}
	}
	grid(keypad, keypadColumns, y)
	grid(others, columns, y+keypadHeight)
	for i, c := range p.Choices {
		button := l.buttons[i]
		dot := image.Pt((button.Min.X+button.Max.X-widthOf(body, c.Label))/2, (button.Min.Y+button.Max.Y)/2+em/3)
		if hintWidth > 0 && c.action != typeCharacter {
			dot.X = (button.Min.X + button.Max.X + hintWidth - labelWidth) / 2
			l.texts = append(l.texts, placedText{body, c.hint, dot.Sub(image.Pt(widthOf(body, c.hint)+em*2/3, 0)), i, true})
		}
		l.texts = append(l.texts, placedText{body, c.Label, dot, i, false})
	}
	l.size = image.Pt(width, y+keypadHeight+side*rowsOf(len(others), columns))
	return l
}

func rowsOf(items, columns int) int { return (items + columns - 1) / columns }

// evenly returns the fewest columns that take no more rows.
func evenly(items, columns int) int { return max(rowsOf(items, max(rowsOf(items, columns), 1)), 1) }

// render draws the panel, with one choice in focus, or -1.
func (l *layout) render(s space, focus int) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: l.size})
	fill(picture, picture.Rect, s.background)
	for i, button := range l.buttons {
		if i == focus || s.device == withTouch {
			fill(picture, button.Inset(1+l.em/12), s.button)
		}
	}
	for _, t := range l.texts {
		ink := s.text
		if t.hint || t.choice == focus && focus >= 0 {
			ink = s.accent
		}
		drawText(picture, t.face, t.text, t.dot, ink)
	}
	return picture
}
