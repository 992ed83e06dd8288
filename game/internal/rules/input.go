package rules

// Input is the set of buttons that a seat holds. Step derives presses from it,
// so a prediction that repeats the last input never invents one.
type Input uint16

// The buttons. The bits above them hold a draft's choice.
const (
	Left Input = 1 << iota
	Right
	Down // drops through a platform, and falls faster
	Jump // jumps higher while held
	Light
	Heavy // charges while held
	Skill1
	Skill2
	Ultimate
	Block
	Dodge
	Confirm // takes the choice in a draft, and asks for a rematch after a match

	choiceShift = iota
)

// Choosing returns the input that points at a hero or a map in a draft. The
// number travels in the input, so that a mouse can jump to any of them.
func Choosing[ID HeroID | MapID](id ID) Input { return Input(id+1) << choiceShift }

// choice returns the row that in points at, plus one, or 0 for none.
func (in Input) choice() uint8 { return uint8(in >> choiceShift) }

// buffered are the buttons whose presses wait for a busy fighter.
const buffered = Jump | Light | Heavy | Skill1 | Skill2 | Ultimate | Dodge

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
