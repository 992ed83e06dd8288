package rollback

import "github.com/retick/retick/sim"

// Marks is how far a timeline has come. It names no game type, so a driver that is
// not generic can read it at no cost.
type Marks struct {
	// Invariant: start <= confirmed <= dirty <= head <= confirmed+window.
	start     sim.Frame // nothing is known of earlier frames
	confirmed sim.Frame
	dirty     sim.Frame // the states after it rest on inputs that have changed
	head      sim.Frame
	window    sim.Frame
	logged    sim.Frame // the length of the input log

	held    [sim.MaxSeats]sim.Frame
	dropped sim.SeatSet
}

// Head returns the newest simulated frame.
func (m *Marks) Head() sim.Frame { return m.head }

// Confirmed returns the newest frame that no rollback can change.
func (m *Marks) Confirmed() sim.Frame { return m.confirmed }

// Window returns the prediction window, in ticks.
func (m *Marks) Window() int { return int(m.window) }

// Full reports whether the window is used up, so that Step must wait for
// inputs and a call to Settle.
func (m *Marks) Full() bool { return m.head-m.confirmed == m.window }

// Stale reports whether a prediction has turned out wrong, and the next Step or
// Settle will roll back.
func (m *Marks) Stale() bool { return m.dirty < m.head }

// Held returns the first frame for which a seat's input has not been added.
func (m *Marks) Held(seat sim.Seat) sim.Frame { return m.held[seat%sim.MaxSeats] }

// Oldest returns the first frame that the input log still covers: about a
// minute before the head.
func (m *Marks) Oldest() sim.Frame { return max(m.start, m.head+MaxAhead-m.logged) }

// Dropped returns the seats that are absent from their Held frame on.
func (m *Marks) Dropped() sim.SeatSet { return m.dropped }
