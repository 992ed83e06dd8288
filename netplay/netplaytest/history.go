package netplaytest

import (
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// history is what the machines have been told is confirmed. Until the match splits there
// is one, whatever becomes of a machine after it has been told.
type history struct {
	hashes []uint64 // of the straight run, from frame 1
	// told is the newest frame that each running process knows, and so could hand on.
	told   [netplay.FirstSpectator]sim.Frame
	absent sim.SeatSet // in the newest frame
	// absences counts each seat's absent frames, up to the scenario's last.
	absences [sim.MaxSeats]int
	commands []rollback.Issued
}

func (h *history) forget(id netplay.PeerID) {
	if id < netplay.FirstSpectator {
		h.told[id] = 0
	}
}

// add takes the next frame, in a scenario whose last is given.
func (h *history) add(hash uint64, absent sim.SeatSet, commands []sim.Command, last int) {
	for _, command := range commands {
		h.commands = append(h.commands, rollback.Issued{Frame: sim.Frame(len(h.hashes)), Command: command})
	}
	h.hashes, h.absent = append(h.hashes, hash), absent
	for seat := range absent.All() {
		if len(h.hashes) <= last {
			h.absences[seat]++
		}
	}
}

// checkHistory holds a confirmed frame against what any machine has been told of it.
func (n *node[S, I, E]) checkHistory(frame sim.Frame, hash uint64, absent sim.SeatSet, commands []sim.Command) {
	r, h := n.run, &n.run.history
	switch known := int(frame) <= len(h.hashes); {
	case r.referee != nil:
		r.referee.checkConfirmed(n, frame, hash)
	case !known:
		h.add(hash, absent, commands, r.Ticks)
	case h.hashes[frame-1] == hash || r.split:
	case h.diedWith(frame):
		r.split = true
	default:
		r.failf(n, "it confirmed a frame %d that differs from the one that was confirmed before", frame)
	}
	if n.id < netplay.FirstSpectator {
		h.told[n.id] = max(h.told[n.id], frame)
	}
}

// diedWith reports whether all who knew of a frame have died. Only a machine that they had
// dropped can then be left, and it goes on from where it was.
func (h *history) diedWith(frame sim.Frame) bool {
	for _, told := range h.told {
		if told >= frame {
			return false
		}
	}
	return h.absent != 0
}
