package membership

import (
	"math"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Heartbeat is a member's whole view of the match. It rides on the member's input packets
// only while there is trouble; in a calm match the packets themselves show that it is
// alive. Others relay it to those who do not hear the member, and keep only the newest.
type Heartbeat struct {
	Seq  uint32
	View agree.ViewID
	// Troubled asks the others to send their heartbeats too.
	Troubled bool

	Wants   agree.Set // whose inputs and heartbeats it wants relayed
	Reaches agree.Set // whom it has lately heard, by any route
	Gone    agree.Set // who has quit or restarted; itself, to quit
	Accused agree.Set // who keeps stalling it

	Ack  sim.Frame    // it holds every member's inputs up to here
	Held agree.Frames // and each machine's up to here

	// Last is the change that led to View. It is sent while a member may not know it.
	HasLast bool
	Last    agree.Change

	Arrivals agree.Arrivals // its followers that are ready to join
	Vote     agree.Vote
	Stance   Stance
}

// Heartbeats are the heartbeats in one packet: those of the machines in Set.
type Heartbeats struct {
	Set agree.Set
	Of  [agree.MaxMachines]*Heartbeat
}

// Get returns a machine's heartbeat, or nil if there is none.
func (h *Heartbeats) Get(m agree.Machine) *Heartbeat {
	if !h.Set.Has(m) {
		return nil
	}
	return h.Of[m]
}

// Add includes a machine's heartbeat.
func (h *Heartbeats) Add(m agree.Machine, beat *Heartbeat) {
	h.Set |= agree.Only(m)
	h.Of[m] = beat
}

func (h *Heartbeats) Append(b []byte) []byte {
	b = append(b, byte(h.Set))
	for m := range h.Set.All() {
		b = h.Of[m].append(b)
	}
	return b
}

// Read reuses the heartbeats that h points to.
func (h *Heartbeats) Read(r *wire.Reader) {
	h.Set = r.Set()
	for m := range h.Set.All() {
		if h.Of[m] == nil {
			h.Of[m] = new(Heartbeat)
		}
		h.Of[m].read(r)
	}
}

func (p *Heartbeat) append(b []byte) []byte {
	vote, proposal := &p.Vote, &p.Vote.Proposal
	b = wire.U32(wire.Number(b, p.Seq), p.View)
	b = wire.Flags(b, p.Troubled, p.HasLast, proposal.Chosen, p.Stance.Asking, p.Stance.Holding)
	b = wire.Number(append(b, byte(p.Wants), byte(p.Reaches), byte(p.Gone), byte(p.Accused)), p.Ack)

	// Only what lies past Ack matters, and that fits a byte or two.
	var ahead agree.Set
	for m, held := range p.Held {
		if held > p.Ack {
			ahead |= 1 << m
		}
	}
	b = append(b, byte(ahead))
	for m := range ahead.All() {
		b = wire.Number(b, p.Held[m]-p.Ack)
	}

	if p.Stance.Asking || p.Stance.Holding {
		b = wire.Number(b, p.Stance.Head)
	}
	if p.HasLast {
		b = appendChange(b, &p.Last)
	}
	b = appendArrivals(b, &p.Arrivals)
	b = wire.Number(b, vote.Promised)
	if vote.Promised == 0 {
		return b
	}
	b = wire.Number(wire.Number(b, vote.Ceiling), vote.Stored)
	if vote.Stored != 0 {
		b = appendChange(b, &vote.Change)
	}
	b = wire.Number(b, proposal.Ballot)
	if proposal.Ballot != 0 {
		b = wire.Number(append(b, byte(proposal.Quorum)), proposal.Horizon)
	}
	if proposal.Chosen {
		b = appendChange(b, &proposal.Change)
	}
	return b
}

func (p *Heartbeat) read(r *wire.Reader) {
	*p = Heartbeat{Seq: uint32(r.Number(math.MaxUint32)), View: agree.ViewID(r.U32())}
	vote, proposal := &p.Vote, &p.Vote.Proposal
	r.Flags(&p.Troubled, &p.HasLast, &proposal.Chosen, &p.Stance.Asking, &p.Stance.Holding)
	p.Wants, p.Reaches, p.Gone, p.Accused, p.Ack = r.Set(), r.Set(), r.Set(), r.Set(), r.Frame()

	ahead := r.Set()
	for m := range agree.Machine(agree.MaxMachines) {
		p.Held[m] = p.Ack
		if ahead.Has(m) {
			p.Held[m] += sim.Frame(r.Number(uint64(wire.MaxFrame - p.Ack)))
		}
	}

	if p.Stance.Asking || p.Stance.Holding {
		p.Stance.Head = r.Frame()
	}
	if p.HasLast {
		p.Last = readChange(r)
	}
	p.Arrivals = readArrivals(r)
	vote.Promised = readBallot(r)
	if vote.Promised != 0 {
		vote.Ceiling, vote.Stored = r.Frame(), readBallot(r)
		if vote.Stored != 0 {
			vote.Change = readChange(r)
		}
		proposal.Ballot = readBallot(r)
		if proposal.Ballot != 0 {
			proposal.Quorum, proposal.Horizon = r.Set(), r.Frame()
		}
	}
	if proposal.Chosen {
		r.Require(proposal.Ballot != 0)
		proposal.Change = readChange(r)
	}
}

func readBallot(r *wire.Reader) agree.Ballot { return agree.Ballot(r.Number(uint64(agree.MaxBallot))) }
