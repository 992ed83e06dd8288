package controls

import (
	"math/bits"
	"slices"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
)

// PadButtons is a set of a gamepad's buttons.
type PadButtons uint32

// The buttons, by their names on an Xbox pad and in the order of the W3C's
// standard layout, which is Ebitengine's too. The stick's directions follow.
const (
	PadA PadButtons = 1 << iota
	PadB
	PadX
	PadY
	PadLB
	PadRB
	PadLT
	PadRT
	PadSelect
	PadStart
	_
	PadRS // the right stick, pressed in
	PadUp
	PadDown
	PadLeft
	PadRight
	// stickUp is not PadUp, since a stick that is pushed aside strays upward,
	// and must not jump.
	stickUp
	stickDown
	stickLeft
	stickRight

	padButtonCount = 16
)

var padNames = [padButtonCount]string{"A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Select", "Start", 12: "↑", "↓", "←", "→"}

// Name returns the name of the first button in the set.
func (b PadButtons) Name() string { return padNames[bits.TrailingZeros32(uint32(b))] }

func (b PadButtons) first() PadButtons { return b & -b }

// stickAsPad returns the stick's directions as those of the d-pad, but for up.
func (b PadButtons) stickAsPad() PadButtons {
	return b & (stickDown | stickLeft | stickRight) / (stickDown / PadDown)
}

var padMenu = [...]struct {
	buttons PadButtons
	action  ui.Action
}{
	{PadUp | stickUp, ui.Up}, {PadDown | stickDown, ui.Down}, {PadLeft | stickLeft, ui.Left}, {PadRight | stickRight, ui.Right},
	{PadA, ui.Accept}, {PadB | PadStart, ui.Back}, {PadX, ui.Erase}, {PadSelect, ui.Stats}, {PadRS, ui.Talk},
}

func (b PadButtons) actions() (actions ui.Action) {
	for _, row := range padMenu {
		if b&row.buttons != 0 {
			actions |= row.action
		}
	}
	return actions
}

// Pad is one gamepad at one frame.
type Pad struct {
	ID      int
	Buttons PadButtons
	Stick   paint.Vec // from -1 to 1, with Y down
}

// unmapped guesses at a pad that has no standard mapping. Nearly all have the stick
// on the first two axes, and the face buttons, the shoulders, Select and Start on
// the first ten buttons. Ebitengine puts a hat after the buttons, as up, right,
// down and left, but does not say whether there is one.
func unmapped(buttons []bool, axes []float64) (p Pad) {
	const known = 10
	hat := [...]PadButtons{PadUp, PadRight, PadDown, PadLeft}
	for i, down := range buttons {
		if fromHat := i - (len(buttons) - len(hat)); down && i < known {
			p.Buttons |= 1 << i
		} else if down && fromHat >= 0 && len(buttons) >= known+len(hat) {
			p.Buttons |= hat[fromHat]
		}
	}
	if len(axes) >= 2 {
		p.Stick = paint.V(float32(axes[0]), float32(axes[1]))
	}
	return p
}

// A stick's direction begins at one tilt and ends at a smaller, so that it does
// not flutter at the edge of the dead zone. Up and down ask for more, so that a
// run does not drop through a platform.
const sideTilt, uprightTilt, tiltSlack = 0.4, 0.65, 0.1

// tilt returns a stick's directions, given those of the last frame.
func tilt(stick paint.Vec, before PadButtons) (now PadButtons) {
	for _, way := range [...]struct {
		direction  PadButtons
		tilt, need float32
	}{
		{stickLeft, -stick.X, sideTilt}, {stickRight, stick.X, sideTilt},
		{stickUp, -stick.Y, uprightTilt}, {stickDown, stick.Y, uprightTilt},
	} {
		if way.tilt >= way.need || before&way.direction != 0 && way.tilt >= way.need-tiltSlack {
			now |= way.direction
		}
	}
	return now
}

// pad is a gamepad that is plugged in.
type pad struct {
	id            int
	player        int // whose it is when two play, or nobody
	held, pressed PadButtons
	// spent are those of held that worked a menu. The B that closes one must not also throw a skill.
	spent PadButtons
	// menusAt is when it may work a menu that the player did not ask for. A skill
	// pressed just as the result comes up must not leave the match.
	menusAt time.Time
}

const (
	nobody     = -1
	menusAfter = 700 * time.Millisecond
)

// readPads returns the repeating actions that are held.
func (c *Controls) readPads(in *ui.Input, fighting bool) (held ui.Action) {
	c.pads = slices.DeleteFunc(c.pads, func(p pad) bool {
		return !slices.ContainsFunc(c.frame.Pads, func(now Pad) bool { return now.ID == p.id })
	})
	for _, now := range c.frame.Pads {
		i := slices.IndexFunc(c.pads, func(p pad) bool { return p.id == now.ID })
		if i < 0 {
			// A browser reveals a pad at its first press, which should choose nothing.
			i, c.pads = len(c.pads), append(c.pads, pad{id: now.ID, player: nobody, held: now.Buttons | tilt(now.Stick, 0)})
			if now.Buttons != 0 {
				c.Device = ui.Gamepad
			}
		}
		p := &c.pads[i]
		buttons := now.Buttons | tilt(now.Stick, p.held)
		p.held, p.pressed = buttons, buttons&^p.held
		p.spent &= buttons
		if p.pressed != 0 {
			c.Device = ui.Gamepad
		}
		if p.player == nobody {
			p.player = c.playerWithoutPad()
		}
		const system = PadStart | PadSelect | PadRS
		if fighting || c.frame.Time.Before(p.menusAt) {
			in.Actions |= (p.pressed & system).actions()
			if p.pressed&PadStart != 0 || c.Chat && p.pressed&PadRS != 0 {
				p.menusAt = time.Time{}
			} else if fighting && p.pressed&^system != 0 {
				p.menusAt = c.frame.Time.Add(menusAfter)
			}
		} else {
			in.Actions |= p.pressed.actions()
			held |= p.held.actions()
			p.spent |= p.pressed & (PadA | PadB)
		}
	}
	return held & repeating
}

// playerWithoutPad prefers the second player, which leaves the keyboard or the
// touch screen to the first. A pad keeps its player while others come and go.
func (c *Controls) playerWithoutPad() int {
	for player := MaxPlayers - 1; player >= 0; player-- {
		if !slices.ContainsFunc(c.pads, func(p pad) bool { return p.player == player }) {
			return player
		}
	}
	return nobody
}

// Pads returns how many gamepads are plugged in.
func (c *Controls) Pads() int { return len(c.pads) }
