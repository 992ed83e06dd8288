package controls

import (
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
)

// TouchPhase is what a finger did.
type TouchPhase uint8

const (
	Began TouchPhase = iota
	Moved
	Ended
	Cancelled // by the system, so it is no tap
)

// Touch is one event of one finger.
type Touch struct {
	ID    int
	Phase TouchPhase
	At    paint.Vec // in pixels
}

// Screen describes the window.
type Screen struct {
	Size    paint.Vec // in pixels
	Safe    ui.Box    // the part that is clear of notches
	Density float32   // pixels in a CSS pixel
	Coarse  bool      // its main pointer is a finger
}

// Upright reports whether the window is taller than wide, and so narrow that a
// finger could not work the menus.
func (s Screen) Upright() bool { return s.Size.Y > s.Size.X && s.Size.X < 600*s.Density }

// unit returns the pixels in a unit of the touch controls: a CSS pixel on a
// phone, and a little more on a tablet.
func (s Screen) unit() float32 {
	return min(s.Size.Y/390, s.Size.X/640, 1.3*s.Density)
}

// disc is a round control, in pixels.
type disc struct {
	centre paint.Vec
	radius float32
}

// distance returns how far p is from the centre, in radii.
func (d disc) distance(p paint.Vec) float32 { return p.Sub(d.centre).Len() / d.radius }

// touchButton is placed in units from the safe area's bottom right corner.
type touchButton struct {
	button       rules.Input
	label        string
	x, y, radius float32
}

var touchButtons = [...]touchButton{
	{rules.Jump, "Jump", -52, -50, 35},
	{rules.Light, "Light", -130, -48, 35},
	{rules.Block, "Block", -202, -40, 28},
	{rules.Dodge, "Dodge", -42, -122, 28},
	{rules.Heavy, "Heavy", -108, -118, 30},
	{rules.Skill1, "Skill 1", -174, -106, 28},
	{rules.Skill2, "Skill 2", -132, -180, 28},
	{rules.Ultimate, "Ult", -66, -184, 28},
}

func (s Screen) button(b touchButton) disc {
	return disc{s.Safe.Max.Add(paint.V(b.x, b.y).Mul(s.unit())), b.radius * s.unit()}
}

// stick returns where the stick rests.
func (s Screen) stick() disc {
	return disc{paint.V(s.Safe.Min.X, s.Safe.Max.Y).Add(paint.V(92, -84).Mul(s.unit())), 56 * s.unit()}
}

// escape returns the button that pauses a fight, below its health bars, and goes
// back from a menu.
func (s Screen) escape(fighting bool) disc {
	at := paint.V(32, 32)
	if fighting {
		at.Y = 124
	}
	return disc{s.Safe.Min.Add(at.Mul(s.unit())), 20 * s.unit()}
}

// chat returns the button that opens the chat.
func (s Screen) chat(fighting bool) disc {
	d := s.escape(fighting)
	d.centre.Y += 56 * s.unit()
	return d
}

const (
	reach   = 1.4 // in radii: how far from a button's centre a finger still counts
	tapSlop = 12  // CSS pixels that a tap may wander
)

// buttonAt returns the nearest button within reach of p.
func (s Screen) buttonAt(p paint.Vec) (in rules.Input) {
	nearest := float32(reach)
	for _, b := range touchButtons {
		if d := s.button(b).distance(p); d < nearest {
			in, nearest = b.button, d
		}
	}
	return in
}

// role is what a finger is for, which depends on where it lands.
type role uint8

const (
	tapping role = iota
	dragging
	sliding
	tappingInFight
	escaping
	talking
	steering
	pressing
)

type finger struct {
	id         int
	role       role
	origin, at paint.Vec // a steering finger's origin is the centre of its stick
	tilt       PadButtons
	held       rules.Input
}

// touchScreen follows the fingers.
type touchScreen struct {
	fingers       []finger
	held, pressed rules.Input
}

func (t *touchScreen) update(in *ui.Input, f *Frame, fighting, chat, covered bool, slider, tappable ui.Box) {
	t.held, t.pressed = 0, 0
	for _, touch := range f.Touches {
		i := slices.IndexFunc(t.fingers, func(one finger) bool { return one.id == touch.ID })
		if touch.Phase == Began && i < 0 && !covered {
			i, t.fingers = len(t.fingers), append(t.fingers, land(touch, f.Screen, fighting, chat, slider, tappable))
		}
		if i < 0 {
			continue
		}
		one := &t.fingers[i]
		if touch.Phase != Cancelled {
			before := one.held
			one.move(in, touch.At, f.Screen)
			t.pressed |= one.held &^ before
		}
		switch {
		case touch.Phase != Ended:
		case one.role == tapping && !fighting, one.role == tappingInFight:
			in.Actions, in.Pointer = in.Actions|ui.Click, one.origin
		case one.role == escaping && f.Screen.escape(fighting).distance(touch.At) < reach:
			in.Actions |= ui.Back
		case one.role == talking && f.Screen.chat(fighting).distance(touch.At) < reach:
			in.Actions |= ui.Talk
		}
		if touch.Phase >= Ended {
			t.fingers = slices.Delete(t.fingers, i, i+1)
		}
	}
	for _, one := range t.fingers {
		t.held |= one.held
	}
}

func land(touch Touch, s Screen, fighting, chat bool, slider, tappable ui.Box) finger {
	f := finger{id: touch.ID, origin: touch.At, at: touch.At}
	switch {
	case s.escape(fighting).distance(touch.At) < reach:
		f.role = escaping
	case chat && s.chat(fighting).distance(touch.At) < reach:
		f.role = talking
	case slider.Holds(touch.At):
		f.role = sliding
	case !fighting:
	case tappable.Holds(touch.At) && s.buttonAt(touch.At) == 0:
		f.role = tappingInFight
	case touch.At.X >= s.Size.X/2:
		f.role = pressing
	default:
		// On the resting stick a touch steers at once, as on a d-pad. Anywhere else
		// it brings the stick to itself.
		f.role = steering
		if s.stick().distance(touch.At) < reach {
			f.origin = s.stick().centre
		}
	}
	return f
}

func (f *finger) move(in *ui.Input, to paint.Vec, s Screen) {
	switch f.role {
	case tapping:
		if to.Sub(f.origin).Len() > tapSlop*s.Density {
			f.role = dragging
			in.Scroll += f.origin.Y - to.Y
		}
	case dragging:
		in.Scroll += f.at.Y - to.Y
	case sliding:
		in.Actions, in.Pointer = in.Actions|ui.Slide, to
	case pressing:
		f.held = s.buttonAt(to)
	case steering:
		// The stick trails a finger that leaves it, so that turning round is quick.
		radius := s.stick().radius
		if offset := to.Sub(f.origin); offset.Len() > radius {
			f.origin = to.Sub(offset.Unit().Mul(radius))
		}
		// A thumb on glass travels less far sideways than a real stick does.
		offset := to.Sub(f.origin).Mul(1 / radius)
		f.tilt = tilt(paint.V(offset.X*1.4, offset.Y), f.tilt)
		f.held = new(PadBindings).buttons(f.tilt)
		if f.tilt&stickUp != 0 {
			f.held |= rules.Jump
		}
	}
	f.at = to
}

// TouchName returns the label of the touch control for a button.
func TouchName(button rules.Input) string {
	if i := slices.IndexFunc(touchButtons[:], func(b touchButton) bool { return b.button == button }); i >= 0 {
		return touchButtons[i].label
	}
	return "Stick"
}
