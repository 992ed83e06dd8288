package serverless

import (
	"errors"

	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// stage is where a process stands.
type stage uint8

const (
	idle     stage = iota // in no match, and waiting for none
	ready                 // waiting for one
	entering              // in one, whose state it may not have yet
	playing
	gone
)

func (s stage) inMatch() bool { return s == entering || s == playing }

// presence is all that a process says of itself. It says it again and again, so none needs to arrive.
type presence struct {
	process  uint64 // random
	sequence uint32
	machines int
	name     string
	people   int

	stage stage
	// ticket is random, and new for each match that the process waits for.
	ticket   uint64
	finished uint64 // the seed of the last match that it has come back from
	// terms are its match's, or else those that it would offer. match is zero outside one.
	terms terms
	match match
}

// terms are what a match plays.
type terms struct {
	seats, players int
	options        string
	save           replay.SaveID
}

// match is named by its seed, which is never 0.
type match struct {
	seed  uint64
	seats [sim.MaxSeats]sim.SeatSet // by machine
	// holders has the newest process of each machine that the sender knows of.
	holders [sim.MaxSeats]holder
}

type holder struct {
	ticket  uint64
	attempt uint16
}

// errVersion reports a presence of which only the version can be read.
var errVersion = errors.New("another version")

func (p *presence) append(b []byte) []byte {
	b = wire.U32(wire.U64(wire.U16(append(b, byte(wire.KindPresence)), uint16(wire.Version)), p.process), p.sequence)
	b = append(b, byte(p.machines), byte(p.people), byte(p.stage), byte(p.terms.seats), byte(p.terms.players))
	b = wire.Blob(wire.Blob(wire.U64(wire.U64(b, p.ticket), p.finished), []byte(p.name)), []byte(p.terms.options))
	b = wire.Number(b, p.terms.save.Frame)
	b = wire.Flags(b, p.terms.save != replay.SaveID{})
	if p.terms.save != (replay.SaveID{}) {
		b = wire.U64(wire.U64(b, p.terms.save.Seed), p.terms.save.Hash)
	}
	if p.stage.inMatch() {
		b = wire.U64(b, p.match.seed)
		for m, h := range p.match.holders[:p.machines] {
			b = wire.U16(wire.U64(append(b, byte(p.match.seats[m])), h.ticket), h.attempt)
		}
	}
	return b
}

// decode reads a packet in place of the sender's last, whose strings it keeps if they are the same.
func (p *presence) decode(packet []byte) error {
	r := wire.NewReader(packet[1:])
	if len(packet) >= 3 && r.U16() != wire.Version {
		return errVersion
	}
	p.process, p.sequence = r.U64(), r.U32()
	p.machines, p.people, p.stage, p.terms.seats, p.terms.players = int(r.U8()), int(r.U8()), stage(r.U8()), int(r.U8()), int(r.U8())
	p.ticket, p.finished = r.U64(), r.U64()
	name, options := r.Blob(), r.Blob()
	for _, count := range [...]int{p.machines, p.people, p.terms.seats, p.terms.players} {
		r.Require(count >= 1 && count <= sim.MaxSeats)
	}
	r.Require(p.process != 0 && p.stage <= gone && p.terms.players <= p.terms.seats && len(name) <= 4*text.MaxName && len(options) <= sim.MaxOptionsSize)
	var saved bool
	p.terms.save, p.match = replay.SaveID{Frame: r.Frame()}, match{}
	r.Flags(&saved)
	if saved {
		p.terms.save.Seed, p.terms.save.Hash = r.U64(), r.U64()
	}
	if p.stage.inMatch() {
		p.match.read(&r, min(p.machines, sim.MaxSeats), sim.Setup{Seats: min(p.terms.seats, sim.MaxSeats)}.AllSeats())
	}
	if err := r.Finish(); err != nil {
		return err
	}
	if p.name != string(name) {
		p.name = text.Clean(string(name), text.MaxName)
	}
	if p.terms.options != string(options) {
		p.terms.options = string(options)
	}
	return p.terms.save.Check()
}

func (m *match) read(r *wire.Reader, machines int, free sim.SeatSet) {
	m.seed = r.U64()
	r.Require(m.seed != 0)
	for i := range machines {
		m.seats[i], m.holders[i] = sim.SeatSet(r.U8()), holder{r.U64(), r.U16()}
		r.Require(m.seats[i] != 0 && m.seats[i]&^free == 0)
		free &^= m.seats[i]
	}
}
