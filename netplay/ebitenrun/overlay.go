package ebitenrun

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// These are in device-independent pixels.
const (
	touchTarget = 44
	readableEm  = 16
)

// slot is a place for a panel. An earlier one lies over a later one.
type slot uint8

const (
	centreSlot slot = iota
	barSlot         // along the foot
	buttonSlot      // at the top right, since a game's own touch controls are usually at the foot
	topSlot
	cornerSlot // at the bottom left
	slotCount
)

// panels is what one frame shows.
type panels [slotCount]Panel

// overlay holds the panels that lie over the game, and finds the choice that a gesture makes.
type overlay struct {
	shown    [slotCount]shownPanel
	swapped  [slotCount]bool // the game draws that panel
	device   device
	toWindow ebiten.GeoM // from the game's pixels
	window   image.Point
	scale    float64 // the window's pixels in a device-independent one
}

// show takes the panels of a frame. A gamepad starts on the first choice, but not in a panel that may
// come up in mid-fight: the A that was meant for the fight only shows the focus there.
func (o *overlay) show(next *panels) {
	for i := range o.shown {
		o.shown[i].show(next[i])
	}
	switch p := o.focusable(); {
	case o.device != withGamepad:
		p.setFocus(-1)
	case !p.focused() && len(p.Choices) > 0 && p.screen != ResultScreen && p.screen != PauseScreen && p.screen != ErrorScreen:
		p.setFocus(0)
	}
}

// focusable returns the panel that a gamepad moves in.
func (o *overlay) focusable() *shownPanel {
	if o.shown[centreSlot].empty() {
		return &o.shown[barSlot]
	}
	return &o.shown[centreSlot]
}

// choose returns the choice that a gesture makes, if it makes one.
func (o *overlay) choose(g *gesture) (_ Choice, made bool) {
	p, wasFocused := o.focusable(), o.focusable().focused()
	o.device = g.device
	switch {
	case len(p.Choices) == 0:
	case g.confirm && wasFocused:
		return p.Choices[p.Focus], true
	case g.confirm || g.move != image.Point{}:
		p.moveFocus(g.move)
	}
	x, y := o.toWindow.Apply(g.x, g.y)
	at := image.Pt(int(x), int(y))
	for i := range o.shown {
		shown := &o.shown[i]
		escape := shown == p && (g.back || g.start)
		for n, c := range shown.Choices {
			pointedAt := g.pointed && n < len(shown.buttons) && at.In(shown.buttons[n])
			if pointedAt || slices.ContainsFunc(c.Keys, g.pressed) || escape && slices.Contains(c.Keys, ebiten.KeyEscape) {
				return c, true
			}
		}
		g.pointed = g.pointed && !at.In(shown.area) // it hides what is under it
	}
	return Choice{}, false
}

// drawnAt notes where the game has drawn a panel's choices, in its own pixels.
func (o *overlay) drawnAt(s slot, buttons []image.Rectangle) {
	p := &o.shown[s]
	p.area, p.buttons = image.Rectangle{}, p.buttons[:0]
	if len(buttons) != len(p.Choices) {
		return
	}
	for _, b := range buttons {
		left, top := o.toWindow.Apply(float64(b.Min.X), float64(b.Min.Y))
		right, foot := o.toWindow.Apply(float64(b.Max.X), float64(b.Max.Y))
		p.buttons = append(p.buttons, image.Rect(int(left), int(top), int(right), int(foot)))
	}
}

func (o *overlay) draw(screen ebiten.FinalScreen, toWindow ebiten.GeoM, look look) {
	o.toWindow = toWindow
	if size := screen.Bounds().Size(); size != o.window { // asking may wait for the main thread
		o.window, o.scale = size, 1
		if monitor := ebiten.Monitor(); monitor != nil {
			o.scale = monitor.DeviceScaleFactor()
		}
	}
	o.place(look)
	for i := range slotCount {
		o.shown[slotCount-1-i].draw(screen)
	}
}

// place lays the panels out. The one in the middle keeps clear of the button, and the others of each other.
func (o *overlay) place(look look) {
	s := space{look: look, device: o.device, em: max(min(o.window.X/32, o.window.Y/26), int(readableEm*o.scale))}
	if o.device == withTouch {
		s.target = int(touchTarget*o.scale + 0.999)
	}
	small := s
	small.em = s.em * 3 / 4
	put := func(at slot, s space, within image.Rectangle, x, y float64) image.Rectangle {
		if !o.swapped[at] {
			o.shown[at].place(s, within, x, y)
		}
		return o.shown[at].area
	}
	free := image.Rectangle{Max: o.window}
	button := put(buttonSlot, s, free, 1, 0)
	free.Max.Y -= put(barSlot, small, free, 0.5, 1).Dy()
	put(cornerSlot, small, free, 0, 1)
	if o.window.X > o.window.Y {
		free.Min.X, free.Max.X = button.Dx(), free.Max.X-button.Dx()
	} else {
		free.Min.Y = button.Max.Y
	}
	put(topSlot, s, free, 0.5, 0)
	put(centreSlot, s, free, 0.5, 0.5)
}
