package ui

import "github.com/retick/retick/game/internal/paint"

// The keypad's pages of characters, and below each its commands. A passphrase may have any mark.
var (
	keypadPages = [...][keypadRows]string{
		{"1234567890", "ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ-.:/"},
		{"1234567890", "abcdefghij", "klmnopqrst", "uvwxyz-.:/"},
		{"1234567890", `!?,;'"_@#&`, "$%*+=()[]\\", "{}<>^~`|:/"},
	}
	keypadCommands = [...]string{"A a #", "Space", "Erase", "Done"}
)

const keypadRows, keypadColumns = 4, 10

// Keypad is a keyboard on the screen, with which a gamepad types. It stands
// between the devices and a menu, which sees ordinary typing. The zero value is
// closed.
type Keypad struct {
	field             *Field // nil while closed
	page, row, column int
}

// Filter opens the keypad when a gamepad accepts the field that has the focus,
// and while it is open turns the input into what it types.
func (k *Keypad) Filter(in *Input, focused *Field) {
	if k.field != focused || in.Device != Gamepad {
		k.field = nil
	}
	if k.field == nil {
		if focused != nil && in.Device == Gamepad && in.Has(Accept) {
			*k = Keypad{field: focused, row: 1}
			in.Actions = 0
		}
		return
	}
	const rows = keypadRows + 1
	actions := in.Actions
	in.Actions &= Erase
	switch {
	case actions&Back != 0:
		k.field = nil
	case actions&Up != 0:
		k.row = (k.row + rows - 1) % rows
	case actions&Down != 0:
		k.row = (k.row + 1) % rows
	case actions&Left != 0:
		k.slide(keypadColumns - 1)
	case actions&Right != 0:
		k.slide(1)
	case actions&Accept != 0:
		k.press(in)
	}
}

// label returns what is on the key at a place. A command is several columns wide.
func (k *Keypad) label(row, column int) string {
	if row == keypadRows {
		return keypadCommands[column*len(keypadCommands)/keypadColumns]
	}
	return keypadPages[k.page][row][column : column+1]
}

func (k *Keypad) slide(step int) {
	for from := k.label(k.row, k.column); k.label(k.row, k.column) == from; {
		k.column = (k.column + step) % keypadColumns
	}
}

func (k *Keypad) press(in *Input) {
	switch label := k.label(k.row, k.column); label {
	case "A a #":
		k.page = (k.page + 1) % len(keypadPages)
	case "Space":
		in.Typed = " "
	case "Erase":
		in.Actions = Erase
	case "Done":
		in.Actions, k.field = Accept, nil
	default:
		in.Typed = label
	}
}

// Draw draws the keypad over the page, if it is open.
func (k *Keypad) Draw(s *Sheet) {
	if k.field == nil {
		return
	}
	const pitch, width = 56, 56 * keypadColumns
	corner := paint.V((Width-width+rowGap)/2, 140)
	s.Dim(0.8)
	s.RoundRect(corner.Sub(paint.V(20, 84)), paint.V(width+34, 420), 14, paint.RGB(0x1d1738))
	k.field.draw(s, corner.Sub(paint.V(0, 62)), paint.V(width-rowGap, 46), true)
	s.Focus = k.label(k.row, k.column)
	key := func(label string, at paint.Vec, width float32) {
		style, ground := Centred(Strong), rowColor
		if label == s.Focus {
			style.Color, ground = paint.Ink, paint.Gold
		}
		size := paint.V(width-rowGap, pitch-rowGap)
		s.RoundRect(corner.Add(at), size, 9, ground)
		s.Text(label, corner.Add(at).Add(size.Mul(0.5)), style)
	}
	for row := range keypadRows {
		for column := range keypadColumns {
			key(k.label(row, column), paint.V(float32(column), float32(row)).Mul(pitch), pitch)
		}
	}
	const commandWidth = float32(width / len(keypadCommands))
	for i, label := range keypadCommands {
		key(label, paint.V(commandWidth*float32(i), pitch*keypadRows), commandWidth)
	}
	s.Say("A types   ·   X erases   ·   B closes", paint.V(Width/2, corner.Y+306), Centred(Small))
}
