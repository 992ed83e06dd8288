package sim

// Tick is what one step is given. It is valid only during that call.
type Tick[I, E comparable] struct {
	// Frame is the frame that the step starts from.
	Frame Frame
	// Inputs holds one input for each seat. Inputs are held levels: derive a
	// press by comparing with the previous input, kept in the state.
	Inputs []I
	// Absent holds the seats that have no player. Their inputs are zero.
	Absent SeatSet
	// Commands holds this frame's commands: at most one for each seat, lowest first.
	// Read them with [CommandOf.In].
	Commands []Command
	// Effects holds what the step has emitted so far.
	Effects []E
}

// Emit asks for a sound, a spark or anything else that is outside the state.
// Equal values a few ticks apart count as one effect across a rollback, so say
// what happened to whom, and leave out positions that a rollback would nudge.
func (t *Tick[I, E]) Emit(effect E) { t.Effects = append(t.Effects, effect) }
