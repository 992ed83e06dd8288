package sim

// Latch carries button presses from the display's frames to the simulation's
// ticks, which fall at other times. B is a bit set of buttons. Every press
// shows in at least one tick, after at least one tick without it, however
// short the tap. The zero value is ready to use.
type Latch[B ~uint8 | ~uint16 | ~uint32 | ~uint64] struct {
	held    B // down at the last Observe
	pending B // pressed, and not yet shown to a tick
	shown   B // the result of the last Take
}

// Observe records one display frame: the buttons that are down now, and those
// that went down since the last frame, even if they are up again.
func (l *Latch[B]) Observe(held, pressed B) {
	l.pending |= pressed | held&^l.held
	l.held = held
}

// Take returns the buttons for one tick.
func (l *Latch[B]) Take() B {
	// A button pressed anew while the last tick saw it down must go up first.
	again := l.pending & l.shown
	l.shown = (l.held | l.pending) &^ again
	l.pending = again
	return l.shown
}
