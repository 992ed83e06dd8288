package netplay

import (
	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/follower"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// progress gathers what the group needs to know of the other owners.
func (m *member) progress() membership.Progress {
	shortest, longest := m.meters.RoundTrips(m.group.Views.Others())
	// From a join's frame on nobody confirms until the vote, two round trips, is over and
	// the newcomer's first inputs are back. Half the window absorbs some of that.
	margin := int(m.clock.Ticks(7*longest/2)) - int(m.window)/2
	return membership.Progress{
		Held: m.log.HeldFromEach(), Ack: m.acks.Own(), JoinFrame: m.log.Head() + sim.Frame(min(max(margin, 0), rollback.MaxWindow)),
		Stalled: m.pacer.Stalled(), Lacking: m.lacking(), Accused: m.bench.Accused(), ShortestTrip: shortest,
		Stance: m.pause.Stance(m.log.Head()), Pausing: m.pause.Pending(),
	}
}

// lacking returns the members that a stall of some length is waiting for.
func (m *member) lacking() agree.Set {
	if m.pacer.Stalled() && m.pacer.SinceStep() > membership.RelayAfter {
		return m.acks.Awaited()
	}
	return 0
}

// vote has the group look for trouble, and take a step towards ending it.
func (m *member) vote(leaving bool) {
	m.pause.Update(m.group, m.log.Head())
	progress := m.progress()
	progress.Leaving = leaving
	m.group.Update(&progress)
	m.shareView()
}

// shareView tells the confirmation rule of the group's members and of any promise.
func (m *member) shareView() { m.acks.SetMembers(m.group.Views.Others(), m.group.Ceiling()) }

// outcome is what a decided change means for this machine.
type outcome uint8

const (
	stillMember outcome = iota
	droppedSelf
	impossible // the change cuts into frames that are confirmed
)

// applyChange makes any decided change, unless inputs that it needs are still to come.
func (m *member) applyChange() outcome {
	c := m.group.Decided()
	if c == nil {
		return stillMember
	}
	if c.Drop.Has(m.self) {
		return droppedSelf
	}
	held := m.log.HeldFromEach()
	if !c.Holds(&held) {
		return stillMember
	}
	for other := range c.Moved().All() {
		if from := c.From[other]; from < m.log.Confirmed() || from > m.log.Horizon() || c.Join.Set.Has(other) && from < held[other] {
			return impossible
		}
	}

	view := m.group.Views.Current()
	host, accused := view.Host, m.bench.Accused()
	benched, sponsored := m.group.Advance()
	m.shareView()
	c = &view.Last
	for other := range c.Moved().All() {
		kind, joins, seats := Left, c.Join.Set.Has(other), m.log.Seats(agree.Only(other))
		if joins {
			kind = Joined
			m.welcome(other, c.From[other])
		} else {
			m.bench.Dropped(other, (benched | accused).Has(other))
		}
		if joins && c.Join.Incarnation[other].Dropped() {
			m.bench.Readmitted(other)
		}
		m.log.SetPresent(seats, joins, c.From[other])
		m.emit(Event{Kind: kind, Frame: c.From[other], Seats: seats})
	}
	for joiner := range (c.Join.Set & sponsored).All() {
		m.group.Views.Admit(joiner)
	}
	m.announceHost(host)
	return stillMember
}

// welcome has each owner start afresh with a machine. The frames up to acked are confirmed
// without asking it.
func (m *member) welcome(other agree.Machine, acked sim.Frame) {
	m.group.Detector.Reset(other)
	m.exchange.Reset(other)
	m.acks.Reset(other, acked)
	m.sync.Forget(other)
	m.meters[other] = timesync.Meter{}
}

func (m *member) announceHost(before agree.Machine) {
	if host := m.group.Views.Current().Host; host != before {
		m.emit(Event{Kind: HostChanged, Frame: m.log.Head(), Seats: m.log.Seats(agree.Only(host))})
	}
}

// sponsor takes a player's request to be fed, and asks the group to admit it if it has caught
// up. It reports whether the player is benched.
func (m *member) sponsor(player agree.Machine, ask *follower.Follow) (benched bool) {
	view, others := m.group.Views.Current(), m.group.Views.Others()
	if others.Has(player) {
		if ask.Incarnation > view.Incarnation[player] {
			m.group.NoteGone(player) // it has restarted, so there is no use in waiting
		}
		return false
	}
	// A joiner must be fed past the last change, which may lie beyond a pause. So it waits.
	if m.pause.Holding() {
		if ask.Objects {
			m.pause.Ask(false)
		}
		return false
	}
	// One member alone could not have benched it, and has no match to protect.
	_, longestTrip := m.meters.RoundTrips(others)
	if others != 0 && !m.bench.Served(player, ask.Head, m.log.Confirmed(), m.window, longestTrip) {
		return true
	}
	// One change of view since its last feed need not cost it another round trip.
	current := (ask.View == view.ID || ask.View == view.Parent) && ask.From+rollback.MaxWindow >= m.log.Confirmed()
	if ask.Ready && current && ask.Incarnation >= view.Incarnation[player] {
		m.group.Sponsor(player, ask.Incarnation)
	}
	return false
}

// restarted forgets a player's earlier process.
func (m *member) restarted(player agree.Machine) {
	m.group.Views.Restarted(player)
	m.bench.Restarted(player)
}

// dropped ends this machine's incarnation.
func (m *member) dropped() {
	m.group.Dropped()
	m.bench.Pardon()
	m.pause = membership.NewPause(m.clock)
	m.exchange.Outbox.Dropped()
}

// join starts to play in the view that has admitted this machine. It has been fed the
// confirmed inputs up to a frame.
func (m *member) join(admit *membership.Admit, fed sim.Frame) {
	view := &admit.View
	stayers := m.log.Seats(view.Members &^ view.Last.Join.Set)
	m.log.SetPresent(m.log.AllSeats()&^stayers, false, fed)
	m.log.SetPresent(stayers, true, fed)
	for joiner := range view.Last.Join.Set.All() {
		m.log.SetPresent(m.log.Seats(agree.Only(joiner)), true, view.Last.From[joiner])
	}
	from := view.Last.From[m.self]
	for other := range view.Members.All() {
		m.welcome(other, 0)
		m.exchange.NoteDelivered(other, from)
	}
	m.group.Join(admit)
	m.exchange.Outbox.Return(view.CutOff[m.self])
	m.resume(from)
}

// goAlone gives up on a match that no longer answers, and plays on from the confirmed frame
// as its only member.
func (m *member) goAlone() {
	all, own, host := m.log.AllSeats(), m.log.Seats(agree.Only(m.self)), m.group.Views.Current().Host
	from := m.log.Confirmed()
	if inDoubt := m.exchange.Outbox.ReturnAlone(); inDoubt != 0 {
		m.emit(Event{Kind: CommandsInDoubt, Frame: from, Seats: inDoubt})
	}
	left := all &^ m.log.Dropped() &^ own
	m.log.SetPresent(all, false, from)
	if left != 0 {
		m.emit(Event{Kind: Left, Frame: from, Seats: left})
	}
	for seat := range all.All() {
		from = max(from, m.log.Held(seat))
	}
	m.log.SetPresent(own, true, from)
	m.group.GoAlone(from)
	m.resume(from)
	m.announceHost(host)
}

func (m *member) resume(from sim.Frame) {
	m.shareView()
	m.sync.Cancel()
	m.exchange.Resume()
	m.pacer.Stepped()
	m.pacer.Earn(rollback.MaxAhead)
	m.emit(Event{Kind: Joined, Frame: from, Seats: m.log.Seats(agree.Only(m.self))})
}
