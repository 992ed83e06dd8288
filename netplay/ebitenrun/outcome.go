package ebitenrun

import (
	"sync"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// ending is what a match's confirmed steps say of its end.
type ending struct {
	over    bool
	winners sim.SeatSet // as the rules have it
	absent  sim.SeatSet // in the step that ended the match, or else in the newest
}

// resultWatch follows a session's confirmed steps, which come on any goroutine. It looks
// at each one, so that a winner who leaves at once is not taken for a quitter.
type resultWatch struct {
	mu    sync.Mutex
	frame sim.Frame
	ending
}

// see takes in a step. It calls result only until the match is over.
func (w *resultWatch) see(frame sim.Frame, absent sim.SeatSet, result func() (sim.SeatSet, bool)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	anew := frame != w.frame+1 // another match, or another machine's timeline
	w.frame = frame
	if anew || !w.over {
		w.absent = absent
		w.winners, w.over = result()
	}
}

// forget has the next step decide afresh, as it must after a repair.
func (w *resultWatch) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ending = ending{}
}

func (w *resultWatch) read() ending {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.ending
}

// outcome is how a match ended.
type outcome struct {
	winners  sim.SeatSet
	quitters sim.SeatSet
	// walkover reports that the quitters left no one to play against.
	walkover bool
	// cutOff reports that it may be this machine that has lost the others.
	cutOff bool
}

// leftBehind returns the outcome for a machine that has been away for so long that all the
// others have ended the match without it, and are back in the room.
func leftBehind(missing sim.SeatSet, roster *lobby.Roster) (_ outcome, over bool) {
	var finished sim.SeatSet
	for _, member := range roster.Members {
		switch {
		case member.Seats == 0 || member.ID == roster.Self.ID:
		case member.InMatch:
			return outcome{}, false
		case member.Connected:
			finished |= member.Seats & missing
		}
	}
	if finished == 0 || roster.Self.Seats == 0 || !roster.Online || roster.Ranked {
		return outcome{}, false
	}
	return outcome{winners: finished, quitters: roster.Self.Seats, walkover: true}, true
}

// decide applies the rule that leaving forfeits: a player who has left does not win,
// and the last machine in the match does. A seat that is absent while its player is at
// the server and in the match is on its way back, and has not left.
func decide(s ending, all sim.SeatSet, roster *lobby.Roster) (_ outcome, over bool) {
	quitters := s.absent &^ roster.Self.Seats
	for _, member := range roster.Members {
		if member.InMatch && member.Connected && roster.Online {
			quitters &^= member.Seats
		}
	}
	if s.over {
		return outcome{winners: s.winners &^ quitters, quitters: quitters}, true
	}
	// The server decides a ranked match that is not played out.
	if quitters == 0 || roster.Ranked {
		return outcome{}, false
	}
	for _, member := range roster.Members {
		if member.Seats == 0 || member.Seats != all&^quitters {
			continue
		}
		if !roster.Online {
			return outcome{quitters: quitters, walkover: true, cutOff: true}, true
		}
		return outcome{winners: member.Seats, quitters: quitters, walkover: true}, true
	}
	return outcome{}, false
}
