package netplay

import (
	"errors"
	"time"

	"github.com/retick/retick/sim"
)

// PauseStatus says where a pause by agreement stands. The zero value is a match in full play.
type PauseStatus struct {
	// Asking holds the seats of the machines that want a pause.
	Asking sim.SeatSet
	// Paused reports that every machine stands at this frame, which is confirmed.
	Paused bool
	// ResumesIn, when above 0, is the time until a pause that someone has ended is over.
	ResumesIn time.Duration
}

// AskPause asks for a pause, or agrees to another's request. With false it withdraws that,
// which ends a pause 3 s later.
//
// The match plays on until every machine asks, and a request lapses after 10 s. Then all stop at
// one frame, for as long as all like. A machine that is alone pauses at once. One that is
// joining waits for the pause to end, and can end it too. A ranked match cannot be paused.
func (m *Match[S, I, E]) AskPause(on bool) error { return m.driver.askPause(on) }

func (p *peer) askPause(on bool) error {
	switch {
	case p.self.Spectator():
		return errors.New("a spectator has no say in a pause")
	case p.role == playing:
		p.member.pause.Ask(on)
		p.group.Announce()
	case p.role == joining && !on:
		p.follower.Object()
	case on:
		return errors.New("only a machine that is playing can ask for a pause")
	}
	return nil
}

func (p *peer) pauseStatus() PauseStatus {
	if p.role.following() {
		return PauseStatus{Paused: p.follower.Paused()}
	}
	if p.role != playing || !p.member.pause.Pending() {
		return PauseStatus{}
	}
	asking, paused, left := p.member.pause.Status(p.self, p.log.Confirmed())
	return PauseStatus{p.log.Seats(asking), paused, left}
}

// hold returns how many of the ticks that are due a pause lets run. The rest are no stall: they are
// not made up later, and no one is blamed for them.
func (m *member) hold(due int) int {
	m.sync.Confirm(m.acks.Confirmable())
	left := int(m.pause.Stop() - m.log.Head())
	if left <= 0 {
		m.pacer.Stepped()
		m.bench.Stepped()
	}
	return min(due, max(left, 0))
}
