package inputs

import (
	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Acks confirms a frame once every member has acknowledged it, that is, has said that it
// holds all the frame's inputs. Whoever is dropped next, this machine included, the rest
// then keep that frame. Holding the inputs oneself would not be enough: the others may
// drop a machine from a frame before its last input reached them.
//
// It also keeps this machine from running away from the others. That waits when it is a
// window past the inputs that it holds, which bounds a rollback, or when its timeline is
// full of unconfirmed frames.
//
// Invariant: nothing past the ceiling is acknowledged or confirmed.
type Acks struct {
	log    *Log
	self   agree.Machine
	window sim.Frame
	// opening, unless nil, holds the window back while the first frame is not to be predicted.
	opening *opening

	others      agree.Set
	ceiling     sim.Frame
	acked       agree.Frames
	confirmable sim.Frame // the least of the ceiling and of what the others have acknowledged
}

// Room returns how many unconfirmed frames a timeline must hold. It is more than the
// window, since acknowledgements come half a round trip after the inputs. A small window
// comes with a long input delay, which they lag by too.
func Room(window sim.Frame) int {
	return int(min(window+max(window, wire.MaxDelay+2), rollback.MaxWindow))
}

// NewAcks returns the acknowledgements of a machine that predicts up to window ticks.
func NewAcks(log *Log, self agree.Machine, window sim.Frame) *Acks {
	a := &Acks{log: log, self: self, window: window}
	for m := range a.acked {
		a.acked[m] = log.Head()
	}
	return a
}

type opening struct{ frame, window sim.Frame }

// AwaitOpening has the next step wait for every member's input, as it must if that holds
// the players' setups.
func (a *Acks) AwaitOpening() { a.opening, a.window = &opening{a.log.Head(), a.window}, 0 }

// SetMembers says whose acknowledgement counts. While the members are deciding on a change,
// the ceiling keeps the frames that it could affect from being confirmed.
func (a *Acks) SetMembers(others agree.Set, ceiling sim.Frame) {
	a.others, a.ceiling = others, ceiling
	a.update()
}

// Reset starts a new member off. The frames up to acked are confirmed without asking it.
func (a *Acks) Reset(m agree.Machine, acked sim.Frame) {
	a.acked[m] = acked
	a.update()
}

// Note takes a member's acknowledgement.
func (a *Acks) Note(m agree.Machine, frame sim.Frame) {
	a.acked[m] = max(a.acked[m], frame)
	a.update()
}

func (a *Acks) update() {
	frame := a.ceiling
	for m := range a.others.All() {
		frame = min(frame, a.acked[m])
	}
	a.confirmable = frame
}

// Own returns the frame that this machine acknowledges.
func (a *Acks) Own() sim.Frame {
	frame := min(a.ceiling, a.log.HeldFrom(a.self))
	for m := range a.others.All() {
		frame = min(frame, a.log.HeldFrom(m))
	}
	return frame
}

// Confirmable returns the newest frame that this machine may confirm.
func (a *Acks) Confirmable() sim.Frame { return a.confirmable }

// MustWait reports whether another step would go too far.
func (a *Acks) MustWait() bool {
	// All inputs are held up to the confirmed frame, so the first test mostly decides.
	return a.log.Unconfirmed() >= a.window && a.lacksRoom()
}

func (a *Acks) lacksRoom() bool {
	head := a.log.Head()
	if a.opening != nil && head > a.opening.frame {
		a.window, a.opening = a.opening.window, nil
	}
	return a.log.Full() || a.ceiling <= head-a.window || a.Awaited() != 0
}

// Awaited returns the members whose inputs or acknowledgement the next step needs.
func (a *Acks) Awaited() (set agree.Set) {
	head, room := a.log.Head(), sim.Frame(a.log.Window())
	for m := range a.others.All() {
		if a.log.HeldFrom(m)+a.window <= head || a.acked[m]+room <= head {
			set |= agree.Only(m)
		}
	}
	return set
}
