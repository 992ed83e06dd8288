// Package membership decides who is in a match from which frame, and who hosts it.
//
// A [Bench] finds the members that keep stalling the rest. A [Group] finds those that have
// gone silent, with its [Detector], puts both to a vote by the rules of package agree, and
// keeps the result in its [Views]. It never touches the timeline: it hands each decided
// change to its caller.
package membership

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/sim"
)

// Config is what stays the same for a process.
type Config struct {
	Self     agree.Machine
	Attempt  uint16
	Machines agree.Set // all the players' machines
	Founders agree.Set // those that start the match
	Start    sim.Frame // and the frame at which they do
	// DropAfter is the silence after which a majority drops a member, and Countdown the
	// silence after which any side does.
	DropAfter, Countdown time.Duration
}

// Progress is what the group needs to know of the match's inputs and timing.
type Progress struct {
	Held agree.Frames // how far this machine holds each one's inputs
	Ack  sim.Frame    // what it has acknowledged
	// JoinFrame is the earliest frame at which a join would not stall the match.
	JoinFrame sim.Frame

	Stalled      bool
	Lacking      agree.Set // whom a stall of some length is waiting for
	Accused      agree.Set // who keeps stalling this machine
	ShortestTrip time.Duration
	Leaving      bool // this machine is on its way out, and does not vote

	Stance  Stance
	Pausing bool // a pause is asked for or on, so heartbeats must flow
}

// Group is this machine's part in the agreement on who is in the match.
//
// A match is calm while every member is heard and nobody wants a change. It then costs one
// comparison in each update and no byte on the wire. Otherwise it is alert, and the members
// exchange heartbeats.
//
// Invariant: the vote, the arrivals and the decided change belong to the current view.
type Group struct {
	Views    Views
	Detector Detector

	clock       *clock.Clock
	cfg         Config
	incarnation agree.Incarnation
	election    election
	gone        agree.Set // members whose incarnation is known to be over
	released    bool      // the others have gone on without this machine, which was leaving

	// calmUntil is when a link could next go quiet. Until then only a stall, or a packet
	// that is not calm, can bring trouble.
	calmUntil time.Duration
	wants     agree.Set // whose inputs and heartbeats may come by relay
	troubled  bool      // something is amiss here
	alert     bool      // here or at another member
	news      bool      // the heartbeat has changed in a way that others wait for
	beat      Heartbeat // as last sent
}

// NewGroup returns the group at the start of a match.
func NewGroup(c *clock.Clock, links *link.Links, cfg Config) *Group {
	g := &Group{
		Views:    Views{clock: c, links: links, self: cfg.Self, machines: cfg.Machines, current: agree.Founding(cfg.Founders)},
		Detector: Detector{clock: c, self: cfg.Self, dropAfter: cfg.DropAfter},
		clock:    c, cfg: cfg, incarnation: agree.FirstIncarnation(cfg.Attempt),
	}
	g.AwaitFounders()
	return g
}

// AwaitFounders starts the wait for the other founders.
func (g *Group) AwaitFounders() { g.Detector.expect(g.Views.Others(), connectWait) }

// Incarnation returns this machine's.
func (g *Group) Incarnation() agree.Incarnation { return g.incarnation }

// Ceiling returns the highest frame that this machine may acknowledge or confirm.
func (g *Group) Ceiling() sim.Frame { return g.election.vote.Limit() }

// Wants returns the members whose inputs may come by relay.
func (g *Group) Wants() agree.Set { return g.wants }

// Countdown returns the silent members and, if this side lacks a majority, how long it will
// go on waiting for them.
func (g *Group) Countdown() (silent agree.Set, left time.Duration) {
	return g.election.silent, g.election.countdown
}

// Calm reports whether an update that has not stalled may skip [Group.Update].
func (g *Group) Calm() bool { return g.clock.Now() <= g.calmUntil || g.stillCalm() }

func (g *Group) stillCalm() bool {
	if g.calmUntil != 0 {
		g.calmUntil = g.Detector.firstQuiet(g.Views.Others())
	}
	return g.clock.Now() <= g.calmUntil
}

// Wake makes the next update look for trouble.
func (g *Group) Wake() { g.calmUntil = 0 }

// Announce has the next update send this machine's heartbeat.
func (g *Group) Announce() { g.calmUntil, g.news = 0, true }

// Alert reports whether packets carry heartbeats.
func (g *Group) Alert() bool { return g.alert }

// TakeNews reports, once, that the heartbeat should go out without delay.
func (g *Group) TakeNews() (news bool) {
	news, g.news = g.news, false
	return news
}

// OnHeartbeat takes a member's heartbeat and places it. One that is outdated is Unrelated.
func (g *Group) OnHeartbeat(m agree.Machine, beat *Heartbeat) Relation {
	relation, others := g.Views.Relate(beat), g.Views.Others()
	// From before its own admission, a heartbeat is of an earlier incarnation.
	earlier := relation == Behind && g.Views.current.Last.Join.Set.Has(m)
	if relation == Unrelated || earlier || !g.Detector.onHeartbeat(m, beat, relation != Behind) {
		return Unrelated
	}
	if beat.Held[m] > g.cfg.Start {
		g.Detector.stopExpecting(others) // it has started, so nobody is still on the way
	}
	// A member may say that it is gone itself, but of another only if that one is mute.
	g.gone |= beat.Gone & (g.wants&^g.Detector.alive(others, RelayAfter) | agree.Only(m))
	if relation == Ahead {
		g.election.decide(&beat.Last)
	}
	return relation
}

// NoteGone takes it that a member will never vote again, and tells the others.
func (g *Group) NoteGone(m agree.Machine) {
	if g.Views.current.Members.Has(m) && !g.gone.Has(m) {
		g.gone |= agree.Only(m)
		g.news = true
	}
}

// Sponsor asks the members to admit a follower that has caught up.
func (g *Group) Sponsor(m agree.Machine, incarnation agree.Incarnation) {
	e := &g.election
	g.news = g.news || !e.arrivals.Set.Has(m)
	e.arrivals.Add(m, incarnation)
	e.arrivedAt[m] = g.clock.Now()
}

// Update notices trouble, and votes to end it.
func (g *Group) Update(p *Progress) {
	wasAlert, others := g.alert, g.Views.Others()
	g.calmUntil = 0
	g.assess(p)
	if !g.alert && !wasAlert {
		g.calmUntil = g.Detector.firstQuiet(others)
		return
	}
	e := &g.election
	e.expireArrivals(g.clock)
	poll := poll{cfg: &g.cfg, view: &g.Views.current, detector: &g.Detector, gone: g.gone, Progress: p}
	mayDrop := e.countSilent(&poll)
	if p.Leaving || e.decided {
		return
	}
	before := e.vote
	blockers := e.castVote(&poll, mayDrop)
	if e.vote != before {
		g.news, g.alert, g.troubled = true, true, true
	}
	g.Detector.blame(others, blockers, p.Stalled || e.vote.Promised != 0, p.ShortestTrip)
}

// assess decides whether the match is calm, and whose inputs to have relayed: those of a
// member that is not heard, that a stall waits for, or that is about to be dropped.
func (g *Group) assess(p *Progress) {
	e, others := &g.election, g.Views.Others()
	leavers := e.vote.Proposal.Change.Drop
	if e.decided {
		leavers |= e.change.Drop
	}
	troubled := p.Pausing || p.Leaving || g.gone|e.benching|p.Accused&others != 0 || e.decided || e.arrivals.Set != 0 || e.vote.Promised != 0
	asked := false
	for m := range others.All() {
		c := &g.Detector.members[m]
		troubled = troubled || !c.inView || c.hasBeat && !c.beat.Reaches.Has(g.cfg.Self)
		asked = asked || c.hasBeat && c.beat.Troubled
		if c.hasBeat && c.beat.View == g.Views.current.ID {
			leavers |= c.beat.Vote.Proposal.Change.Drop
		}
	}
	g.wants = g.Detector.quiet(others) | p.Lacking | leavers&others
	g.troubled = troubled || g.wants != 0
	g.alert = g.troubled || asked
}

// Beat brings this machine's heartbeat up to date.
func (g *Group) Beat(p *Progress) {
	view, others := &g.Views.current, g.Views.Others()
	g.beat = Heartbeat{
		Seq: g.beat.Seq + 1, View: view.ID, Troubled: g.troubled,
		Wants: g.wants, Reaches: g.Detector.alive(others, g.cfg.DropAfter), Gone: g.gone, Accused: p.Accused & others,
		Ack: p.Ack, Held: p.Held, Arrivals: g.election.arrivals, Vote: g.election.vote, Stance: p.Stance,
		Last: view.Last, HasLast: g.Detector.where(others, func(c *contact) bool { return !c.inView }) != 0,
	}
}

// Heartbeat returns this machine's, as of the last Beat.
func (g *Group) Heartbeat() Heartbeat { return g.beat }

// Gossip adds this machine's heartbeat to a member's packet, and those that the member does
// not hear for itself. It returns the machines whose inputs the member wants relayed too,
// and how far it holds them.
func (g *Group) Gossip(beats *Heartbeats, to agree.Machine) (wanted agree.Set, held *agree.Frames) {
	beats.Add(g.cfg.Self, &g.beat)
	receiver := &g.Detector.members[to]
	thirds := g.cfg.Machines &^ agree.Only(to) &^ agree.Only(g.cfg.Self)
	// One that has gone quiet may hear no one, so it is told of all.
	if g.clock.Since(receiver.aliveAt) < StaleAfter {
		thirds &= receiver.beat.Wants
		wanted = thirds
	}
	for m := range g.Detector.alive(thirds&g.Views.current.Members, StaleAfter).All() {
		if c := &g.Detector.members[m]; c.hasBeat {
			beats.Add(m, &c.beat)
		}
	}
	return wanted, &receiver.beat.Held
}

// Decided returns the change that the members have decided on, or nil. The caller applies it
// with Advance once it holds the inputs of those who leave.
func (g *Group) Decided() *agree.Change {
	if !g.election.decided {
		return nil
	}
	return &g.election.change
}

// Advance moves on to the view after the decided change. It returns the machine that was
// being benched, if any, and the followers that this machine had sponsored.
func (g *Group) Advance() (benched, sponsored agree.Set) {
	v, e := &g.Views, &g.election
	benched, sponsored = e.benching, e.arrivals.Set
	v.past[v.current.Epoch%ancestors] = v.current.ID
	g.enter(v.current.Next(&e.change))
	return benched, sponsored
}

// Join takes up the view that has admitted this machine.
func (g *Group) Join(admit *Admit) {
	g.Views.past = admit.Past
	g.enter(admit.View)
}

// GoAlone makes this machine the only member, from a frame on.
func (g *Group) GoAlone(from sim.Frame) {
	g.Join(&Admit{View: g.Views.current.Alone(g.cfg.Self, g.incarnation, from)})
}

// Dropped ends this incarnation, since the others have gone on without it.
func (g *Group) Dropped() {
	g.incarnation++
	g.enter(g.Views.current)
	g.gone, g.wants, g.election.silent = 0, 0, 0
}

// Release is Dropped for a machine that was leaving anyway.
func (g *Group) Release() { g.election.decided, g.released = false, true }

func (g *Group) enter(view agree.View) {
	g.Views.current = view
	g.election = election{silent: g.election.silent & view.Members}
	g.gone &= view.Members
	g.wants &= view.Members
	g.calmUntil, g.news, g.alert, g.troubled = 0, true, true, true
	for m := range g.Views.Others().All() {
		c := &g.Detector.members[m]
		c.inView = c.hasBeat && c.beat.View == view.ID
	}
}

// LeftBehind reports whether to believe a member that says the match has dropped this
// machine. One that still hears a majority has not been dropped by one.
func (g *Group) LeftBehind(from agree.Machine, notice Evicted, leaving bool) bool {
	view := &g.Views.current
	hears := view.Members &^ g.Detector.quiet(g.Views.Others()) &^ agree.Only(from)
	return notice.View == view.ID && (leaving || !view.Majority(hears, 0))
}

// Staying returns the other members that are neither gone nor silent, and those of them
// that have not yet heard that this machine has quit.
func (g *Group) Staying() (all, unaware agree.Set) {
	all = g.Views.Others() &^ g.gone &^ g.election.silent
	if g.released {
		return all, 0
	}
	return all, g.Detector.where(all, func(c *contact) bool { return !c.beat.Gone.Has(g.cfg.Self) })
}

// Gone reports whether a member is known to be gone.
func (g *Group) Gone(m agree.Machine) bool { return g.gone.Has(m) }
