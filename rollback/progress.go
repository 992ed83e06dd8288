package rollback

import "github.com/retick/retick/sim"

// Progress is how far a timeline has come. It names no game type, so the code that drives a
// timeline need not be generic.
type Progress struct {
	// Invariants: start <= confirmed <= dirty <= simulated, and confirmed <= head <= confirmed+window.
	start     sim.Frame // nothing is known of earlier frames
	confirmed sim.Frame
	dirty     sim.Frame // the states after it rest on inputs that have changed
	simulated sim.Frame
	head      sim.Frame
	goal      sim.Frame // how far the last Step wanted to simulate
	runAhead  sim.Frame
	deferred  bool
	owed      bool // the last call that would have simulated was deferred
	waiting   bool // the last Step had nothing to simulate
	window    sim.Frame
	logged    sim.Frame // the length of the input log

	seats   int
	held    [sim.MaxSeats]sim.Frame
	dropped sim.SeatSet
}

// Head returns the frame of the present: the one that Step has counted up to.
func (p *Progress) Head() sim.Frame { return p.head }

// Simulated returns the frame of the newest state. It is the head, unless the timeline runs ahead,
// has added delay or is deferring.
func (p *Progress) Simulated() sim.Frame { return p.simulated }

// SetRunAhead has later steps simulate so many ticks past the head, from 0 to [MaxRunAhead].
func (p *Progress) SetRunAhead(ticks int) { p.runAhead = sim.Frame(min(max(ticks, 0), MaxRunAhead)) }

// SetDeferred has Step and Confirm leave the simulating to a later call, unless the window is full.
// Inputs that come meanwhile then share one rollback.
func (p *Progress) SetDeferred(deferred bool) { p.deferred = deferred }

// Waiting reports whether the newest state stands still, for a delay that has been added.
func (p *Progress) Waiting() bool { return p.waiting }

// Owes reports whether some steps have been deferred, which Confirm would now take.
func (p *Progress) Owes() bool { return p.owed && !p.deferred }

// Confirmed returns the newest frame that no rollback can change.
func (p *Progress) Confirmed() sim.Frame { return p.confirmed }

// Unconfirmed returns how many frames the head is past Confirmed.
func (p *Progress) Unconfirmed() sim.Frame { return p.head - p.confirmed }

// Window returns the prediction window, in ticks.
func (p *Progress) Window() int { return int(p.window) }

// Full reports whether the window is used up, so that Step must wait for
// inputs and a call to Confirm.
func (p *Progress) Full() bool { return p.head-p.confirmed == p.window }

// Stale reports whether a prediction has turned out wrong, and the next Step or
// Confirm will roll back.
func (p *Progress) Stale() bool { return p.dirty < p.simulated }

// Held returns the first frame for which a seat's input has not been added.
func (p *Progress) Held(seat sim.Seat) sim.Frame { return p.held[seat%sim.MaxSeats] }

// Oldest returns the first frame that the input log still covers: about a
// minute before the head.
func (p *Progress) Oldest() sim.Frame { return max(p.start, p.head+MaxAhead+1-p.logged) }

// Dropped returns the seats that are absent from their Held frame on.
func (p *Progress) Dropped() sim.SeatSet { return p.dropped }
