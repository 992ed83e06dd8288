// Package link is a machine's connection to the others. It sends packets, and opens each
// link with a handshake that makes sure both ends run the same match.
package link

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/wire"
)

const (
	// MaxSpectators is how many machines may watch, and MaxPeers how many there are in all.
	MaxSpectators = 32
	MaxPeers      = agree.MaxMachines + MaxSpectators
	// MaxPacketSize is the most bytes in a packet.
	MaxPacketSize = 16 << 10

	// RetryGap is the time between two tries at a question.
	RetryGap = 50 * time.Millisecond
	// ReplyGap is the least time between two answers of a kind to one peer. It keeps a
	// flood of questions from becoming a flood of answers.
	ReplyGap = 20 * time.Millisecond
)

// Transport carries packets.
type Transport interface {
	Send(to agree.Machine, reliable bool, packet []byte)
	Up(agree.Machine) bool
	Relayed(agree.Machine) bool
}

// Links holds what this machine knows of the process at the far end of each link, whether
// or not that is a member.
//
// Invariant: a peer is never both accepted and rejected, and stays so until it restarts.
type Links struct {
	clock     *clock.Clock
	transport Transport
	players   agree.Set // the other players' machines
	known     uint64    // a bit for each of those, and for each other spectator
	attempt   uint16
	terms     Terms
	build     wire.Build

	peers    [MaxPeers]peer
	answered bool // by every player
	buffer   []byte

	packetsSent, bytesSent int64
}

type peer struct {
	attempt  uint16
	accepted bool // its Hello has come, with equal terms
	rejected bool // its Hello has come, with other terms
	answered bool // it has had our Hello

	greetedAt, repliedAt time.Duration
}

// New returns the links of a process, with no handshake done.
func New(c *clock.Clock, transport Transport, self agree.Machine, machines agree.Set, attempt uint16, terms Terms, build wire.Build) *Links {
	const spectators = 1<<MaxPeers - 1<<agree.MaxMachines
	return &Links{
		clock: c, transport: transport, players: machines &^ agree.Only(self), known: (spectators | uint64(machines)) &^ (1 << self),
		attempt: attempt, terms: terms, build: build, buffer: make([]byte, 0, MaxPacketSize),
	}
}

// Buffer returns an empty buffer to append the next packet to.
func (l *Links) Buffer() []byte { return l.buffer }

// Send sends a packet on the lossy lane.
func (l *Links) Send(to agree.Machine, packet []byte) { l.SendOn(to, false, packet) }

// SendOn sends a packet on either lane.
func (l *Links) SendOn(to agree.Machine, reliable bool, packet []byte) {
	l.packetsSent++
	l.bytesSent += int64(len(packet))
	l.transport.Send(to, reliable, packet)
}

// Sent counts all that has been sent.
func (l *Links) Sent() (packets, bytes int64) { return l.packetsSent, l.bytesSent }

// Up reports whether the transport can reach a machine.
func (l *Links) Up(m agree.Machine) bool { return l.transport.Up(m) }

// Relayed reports whether the link to a machine is known to pass through a TURN relay.
func (l *Links) Relayed(m agree.Machine) bool { return l.transport.Relayed(m) }

// Knows reports whether the match can have another machine of this number.
func (l *Links) Knows(m agree.Machine) bool { return l.known>>m&1 != 0 }

// Accepted reports whether a machine has shown that it runs this match.
func (l *Links) Accepted(m agree.Machine) bool { return l.peers[m].accepted }

// Attempt returns the number of the machine's newest process.
func (l *Links) Attempt(m agree.Machine) uint16 { return l.peers[m].attempt }

// Open returns the players that are accepted and can be reached.
func (l *Links) Open() (open agree.Set) {
	for m := range l.players.All() {
		if l.peers[m].accepted && l.Up(m) {
			open |= agree.Only(m)
		}
	}
	return open
}

// Rejected returns the players whose terms differ, and those of them that have yet to
// hear ours.
func (l *Links) Rejected() (all, untold agree.Set) {
	for m := range l.players.All() {
		if l.peers[m].rejected {
			all |= agree.Only(m)
		}
		if l.peers[m].rejected && !l.peers[m].answered {
			untold |= agree.Only(m)
		}
	}
	return all, untold
}

// Answered reports whether every player has had this machine's Hello.
func (l *Links) Answered() bool { return l.answered }

// GreetPlayers says Hello to each player until it has answered. Spectators speak first.
// member says whether this machine is in the match, and not on its way in.
func (l *Links) GreetPlayers(member bool) {
	l.answered = true
	for m := range l.players.All() {
		l.Greet(m, member)
		l.answered = l.answered && l.peers[m].answered
	}
}

// Greet says Hello to a machine that has not had one from this process.
func (l *Links) Greet(to agree.Machine, member bool) {
	if p := &l.peers[to]; !p.answered && l.Up(to) && l.clock.Due(&p.greetedAt, RetryGap) {
		l.sendHello(to, member)
	}
}

func (l *Links) sendHello(to agree.Machine, member bool) {
	p := &l.peers[to]
	hello := Hello{
		Version: wire.Version, Ask: !p.answered, Got: p.accepted || p.rejected,
		Member: member, Attempt: l.attempt, Terms: l.terms, Build: l.build,
	}
	l.Send(to, hello.Append(l.buffer))
}

// OnHello answers a Hello. It reports whether that comes from a new process, and for the
// first Hello of a process that runs another match, what differs.
func (l *Links) OnHello(from agree.Machine, hello *Hello, member bool) (restarted bool, difference string) {
	p := &l.peers[from]
	if hello.Attempt < p.attempt {
		return false, ""
	}
	restarted = hello.Attempt > p.attempt
	if restarted {
		*p, l.answered = peer{attempt: hello.Attempt}, false
	}
	p.answered = p.answered || hello.Got
	if !p.accepted && !p.rejected {
		difference = l.terms.difference(hello)
		p.accepted, p.rejected = difference == "", difference != ""
	}
	if hello.Ask && l.clock.Due(&p.repliedAt, ReplyGap) {
		l.sendHello(from, member)
	}
	return restarted, difference
}
