package rules

// Input is the set of buttons that a seat holds. Step derives presses from it,
// so a prediction that repeats the last input never invents one.
type Input uint16

// The buttons. Step ignores the other bits.
const (
	Left Input = 1 << iota
	Right
	Down // drops through a platform, and falls faster
	Jump // jumps higher while held
	Light
	Heavy // charges while held
	Shoot
	Block
	Dodge
	Rematch // asks for another match, in PhaseResult
)

// buffered are the buttons whose presses wait for a busy fighter.
const buffered = Jump | Light | Heavy | Shoot | Dodge

// Has reports whether any of the buttons is held.
func (in Input) Has(buttons Input) bool { return in&buttons != 0 }

// steer returns the side that in points to, or 0 for neither or both.
func (in Input) steer() Side {
	switch in & (Left | Right) {
	case Left:
		return -1
	case Right:
		return 1
	}
	return 0
}
