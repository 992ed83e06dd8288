package serverless

import (
	"fmt"
	"iter"
	"math"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// silenceLimit is how long a machine counts as connected after it was last heard.
const silenceLimit = 3 * time.Second

// meeting is one process's part in agreeing on matches. It does no I/O, and reads no clock.
//
// Machine 0 founds a match when all are ready, and names each one's ticket in it. Whoever finds its ticket
// in another's match is a founder too. Any other process that is ready joins a match that someone is
// playing, with an attempt above all that it has heard of. Nothing is voted on. Where a restart has made
// two machines disagree, the one that has no state to lose gives its match up, and waits again.
//
// Invariant: a ticket enters at most one match.
type meeting struct {
	self   netplay.PeerID
	random func() uint64
	offer  terms

	own   presence
	peers []peer // by machine; this one's is unused
	// lost is set when the process must come back from its match, and may enter it again. abandoned
	// adds that no one had the match any more, and lasts until the next.
	lost, abandoned bool
	err             error
}

type peer struct {
	presence // zero until it is heard
	heardAt  time.Time
}

func newMeeting(self netplay.PeerID, machines int, r *session.Request, random func() uint64) *meeting {
	m := &meeting{
		self: self, peers: make([]peer, machines), random: func() uint64 { return max(random(), 1) },
		offer: terms{r.Spec.Seats, r.Spec.Players, r.Spec.Options, r.Spec.SaveID},
	}
	m.own = presence{
		process: m.random(), machines: machines, name: text.Clean(r.Launch.Name, text.MaxName), people: r.Launch.LocalPlayers,
		ticket: m.random(), terms: m.offer,
	}
	return m
}

func (p *peer) connected(now time.Time) bool {
	return p.process != 0 && p.stage != gone && now.Sub(p.heardAt) < silenceLimit
}

// connected yields the other machines that are.
func (m *meeting) connected(now time.Time) iter.Seq2[netplay.PeerID, *peer] {
	return func(yield func(netplay.PeerID, *peer) bool) {
		for id := range m.peers {
			if p := &m.peers[id]; p.connected(now) && !yield(netplay.PeerID(id), p) {
				return
			}
		}
	}
}

// hear takes another machine's presence, and reports whether that says anything new.
func (m *meeting) hear(from netplay.PeerID, packet []byte, now time.Time) (news bool) {
	p := &m.peers[from]
	in := p.presence
	switch err := in.decode(packet); {
	case err == errVersion:
		m.refuse(fmt.Errorf("%w: its network protocol is not version %d; both need the same version", netplay.ErrIncompatible, wire.Version))
		return false
	case err != nil, in.process == p.process && in.sequence <= p.sequence:
		return false
	case in.machines != len(m.peers):
		m.refuse(fmt.Errorf("machine %d counts %d machines, and this one %d: all need the same list", from, in.machines, len(m.peers)))
		return false
	}
	p.sequence = in.sequence
	news = in != p.presence || !p.connected(now)
	p.presence, p.heardAt = in, now
	return news
}

// refuse ends the meeting, unless that would cost a match.
func (m *meeting) refuse(err error) {
	if m.err == nil && !m.own.stage.inMatch() {
		m.err = err
	}
}

// step enters or gives up a match, if what has been heard calls for that.
func (m *meeting) step(now time.Time) {
	if m.own.stage == ready && m.err == nil {
		m.choose(now)
	}
	if m.own.stage.inMatch() {
		m.follow(now)
	}
}

func (m *meeting) choose(now time.Time) {
	var running *peer
	unready := len(m.peers) - 1
	for _, p := range m.connected(now) {
		switch {
		case p.stage.inMatch() && p.match.holders[m.self].ticket == m.own.ticket:
			m.enter(p.terms, p.match)
			return
		case p.stage == playing && p.match.seed != m.own.finished && running == nil:
			running = p
		case p.stage == ready:
			unready--
		}
	}
	switch {
	case running != nil:
		m.join(running, now)
	case unready == 0:
		m.found()
	}
}

// found starts a match if this is machine 0. Every machine checks that there can be one.
func (m *meeting) found() {
	terms, seats, people := m.seating()
	if people > terms.players {
		m.refuse(fmt.Errorf("the machines have %d players, and the match is for %d", people, terms.players))
	} else if m.self == 0 {
		next := match{seed: m.random(), seats: seats}
		for id := range m.peers {
			next.holders[id].ticket = m.presenceOf(id).ticket
		}
		m.enter(terms, next)
	}
}

func (m *meeting) join(source *peer, now time.Time) {
	next := source.match
	var attempt uint16
	for _, p := range m.connected(now) {
		if p.match.seed == next.seed {
			attempt = max(attempt, p.match.holders[m.self].attempt)
		}
	}
	switch seats := next.seats[m.self].Len(); {
	case seats != m.own.people:
		m.refuse(fmt.Errorf("this machine has %d players in the running match, and was started with %d", seats, m.own.people))
	case attempt < math.MaxUint16:
		next.holders[m.self] = holder{m.own.ticket, attempt + 1}
		m.enter(source.terms, next)
	}
}

func (m *meeting) enter(t terms, next match) {
	m.own.stage, m.own.terms, m.own.match, m.abandoned = entering, t, next, false
}

// follow notes the others' new processes, and whether this one's match can go on.
func (m *meeting) follow(now time.Time) {
	ours := &m.own.match
	own, running, strayed := ours.holders[m.self], false, false
	for id := range m.peers {
		p := &m.peers[id]
		if p.connected(now) && p.match.seed == ours.seed {
			if claim := p.match.holders[id]; claim.attempt > ours.holders[id].attempt {
				ours.holders[id] = claim
			}
			// An earlier process has used this attempt, with a machine that had not been heard then.
			known := p.match.holders[m.self]
			m.lost = m.lost || known.ticket != own.ticket && known.attempt >= own.attempt
			running = running || p.stage == playing
		}
		elsewhere := p.ticket != ours.holders[id].ticket || p.stage.inMatch() && p.match.seed != ours.seed
		strayed = strayed || p.stage == gone || p.connected(now) && elsewhere
	}
	if m.own.stage == entering && !running && (own.attempt > 0 || strayed) {
		m.lost, m.abandoned = true, own.attempt > 0
	}
}

// shares reports whether a machine's process is the one that this one's match has for it.
func (m *meeting) shares(id netplay.PeerID) bool {
	if int(id) >= len(m.peers) || !m.own.stage.inMatch() {
		return false
	}
	p := &m.peers[id]
	return p.match.seed == m.own.match.seed && p.ticket == m.own.match.holders[id].ticket
}

// play notes that this process has its match's state.
func (m *meeting) play() {
	if m.own.stage == entering {
		m.own.stage = playing
		m.offer.save = replay.SaveID{} // a rematch starts afresh
	}
}

// finish comes back from the match.
func (m *meeting) finish() {
	if m.own.stage.inMatch() && !m.lost {
		m.own.finished = m.own.match.seed
	}
	m.own.stage, m.own.ticket, m.own.terms, m.own.match, m.lost = idle, m.random(), m.offer, match{}, false
}

func (m *meeting) presenceOf(id int) *presence {
	if id == int(m.self) {
		return &m.own
	}
	return &m.peers[id].presence
}

// seating returns the terms and the seats of this process's match, or else of the next as far as
// they are known, and how many people that has.
func (m *meeting) seating() (t terms, seats [sim.MaxSeats]sim.SeatSet, people int) {
	t = m.own.terms
	if m.own.stage.inMatch() {
		for _, set := range m.own.match.seats {
			people += set.Len()
		}
		return t, m.own.match.seats, people
	}
	if first := m.presenceOf(0); first.process != 0 {
		t = first.terms
	}
	for id := range m.peers {
		count := max(m.presenceOf(id).people, 1)
		seats[id] = sim.Setup{Seats: count}.AllSeats() << people
		people += count
	}
	return t, seats, people
}

// config describes this process's match, but for its transport.
func (m *meeting) config() netplay.Config {
	t, ours := m.own.terms, m.own.match
	return netplay.Config{
		Setup:    sim.Setup{Seed: ours.seed, Seats: t.seats, Options: t.options},
		Machines: ours.seats[:len(m.peers)], SaveID: t.save, Self: m.self, Attempt: ours.holders[m.self].attempt,
	}
}

// read describes the meeting as a room. It leaves out a machine that has left, or has never been heard.
func (m *meeting) read(s *session.PlaceView, now time.Time) {
	t, seats, people := m.seating()
	roster := &s.Roster
	*roster = lobby.Roster{
		Spec:    lobby.RoomSpec{Seats: t.seats, Players: min(people, t.players), Options: t.options, SaveID: t.save},
		Members: roster.Members[:0], Online: true,
	}
	for id := range m.peers {
		p := m.presenceOf(id)
		if p.process == 0 || p.stage == gone {
			continue
		}
		// A restarted process is on its way back into this one's match, and has not left it.
		returning := p.stage <= ready && m.own.stage == playing && p.finished != m.own.match.seed
		member := lobby.Member{
			ID: lobby.MemberID(id + 1), Name: p.name, Seats: seats[id], Host: id == 0, Ready: p.stage == ready,
			Connected: m.peers[id].connected(now), InMatch: p.stage.inMatch() || returning,
		}
		if id == int(m.self) {
			member.Connected, member.InMatch = true, member.InMatch && !m.lost
			roster.Self = member
		}
		roster.Started = roster.Started || member.InMatch && member.Connected
		roster.Members = append(roster.Members, member)
	}
	s.Resumed, s.Abandoned = m.own.match.holders[m.self].attempt > 0, m.abandoned
}
