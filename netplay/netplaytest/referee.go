package netplaytest

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/rng"
)

// Referee describes the referee of a [Scenario]. The zero value is ready to use.
type Referee struct {
	// Link is that of each machine to the referee, unless Scenario.Links has one. Nil means Scenario.Link.
	Link *netsim.Link
	// NoDirectLinks leaves the players only their links to the referee, as between strangers.
	NoDirectLinks bool
	// NoLookAhead is that of [referee.Config], which a ranked match has.
	NoLookAhead bool
	// StoreTime is how long it takes to store a part of the log, and WatchDelay how long spectators
	// are kept behind.
	StoreTime, WatchDelay time.Duration
}

// A server updates its referee, and stores its log, so often.
const refereeGap, storeGap = 4 * time.Millisecond, 100 * time.Millisecond

// server runs a scenario's referees, one after another, as a cluster of nodes would.
type server struct {
	Referee
	cfg     referee.Config
	network Network
	random  rng.Source

	condition condition
	stalled   bool // the store is
	store     store

	port      netplay.Transport
	live      *process // nil while there is none
	zombie    *process // its predecessor, which has not noticed
	updatedAt time.Duration
	// movesAt is when each machine's packets begin to reach the zombie's successor.
	movesAt [netplay.MaxPeers]time.Duration
}

// process is one referee. It is its own transport, since two may share the network's port.
type process struct {
	*referee.Referee
	netplay.Transport
	epoch    uint32
	inbox    []netplay.Packet
	taken    int
	storedAt time.Duration
	writing  bool
}

func (p *process) Receive() (netplay.Packet, bool) {
	if p.taken == len(p.inbox) {
		p.inbox, p.taken = p.inbox[:0], 0
		return netplay.Packet{}, false
	}
	p.taken++
	return p.inbox[p.taken-1], true
}

func (p *process) deliver(packet netplay.Packet) {
	p.inbox = slices.Grow(p.inbox, 1)[:len(p.inbox)+1]
	slot := &p.inbox[len(p.inbox)-1]
	packet.Data = append(slot.Data[:0], packet.Data...)
	*slot = packet
}

// start has a new referee load the log, which fences all before it.
func (s *server) start(outbox *outbox) (err error) {
	if s.port == nil {
		s.port, err = s.network.Connect(netplay.Referee, uint16(s.store.epoch))
		if err != nil {
			return err
		}
		if outbox != nil {
			s.port = delayedTransport{s.port, netplay.Referee, outbox}
		}
	}
	s.store.epoch++
	s.live = &process{Transport: s.port, epoch: s.store.epoch}
	s.cfg.Transport, s.cfg.Epoch, s.cfg.Log = s.live, s.store.epoch, s.store.segments
	s.live.Referee, err = referee.New(s.cfg)
	return err
}

func (s *server) stop() {
	s.network.Disconnect(netplay.Referee)
	s.port, s.live, s.zombie = nil, nil, nil
}

// supplant starts a referee while the last still runs. The machines find the new one within some
// time, and well before it stops waiting for them.
func (s *server) supplant(now, within time.Duration) error {
	s.zombie, within = s.live, min(within, 5*time.Second)
	for id := range s.movesAt {
		s.movesAt[id] = now + time.Duration(s.random.IntN(int(within/time.Millisecond)+1))*time.Millisecond
	}
	return s.start(nil)
}

// update runs the store and the referees, and returns how many packets those have refused.
func (s *server) update(now time.Duration) (refused int) {
	s.updatedAt = now
	if !s.stalled {
		s.store.update(now, s.StoreTime)
	}
	if s.live == nil || s.condition.paused || !s.condition.handicap.begin(now) {
		return 0
	}
	for packet, ok := s.port.Receive(); ok; packet, ok = s.port.Receive() {
		if s.zombie != nil {
			s.zombie.deliver(packet)
		}
		if s.zombie == nil || now >= s.movesAt[packet.From] {
			s.live.deliver(packet)
		}
	}
	for _, p := range []*process{s.zombie, s.live} {
		if p == nil {
			continue
		}
		p.Update(s.condition.time(now))
		if !p.writing && now-p.storedAt >= storeGap {
			s.store.write(p, now)
			refused += p.Status().Refused
		}
	}
	return refused
}

// store holds a match's log. A write lands halfway through its time, and is then acknowledged.
//
// Invariant: only a write of the newest epoch lands.
type store struct {
	segments [][]byte
	epoch    uint32
	writes   []write
}

type write struct {
	by      *process
	segment []byte // nil once it has landed
	since   time.Duration
}

func (s *store) write(p *process, now time.Duration) {
	p.storedAt = now
	if segment := p.Unsaved(); segment != nil {
		s.writes, p.writing = append(s.writes, write{p, segment, now}), true
	}
}

func (s *store) update(now, takes time.Duration) {
	kept := s.writes[:0]
	for _, w := range s.writes {
		switch {
		case now-w.since < takes/2:
		case w.segment == nil:
			w.by.Saved()
			w.by.writing = false
			continue
		case w.by.epoch < s.epoch:
			continue // its referee is never told, which is the worst that it could be
		default:
			s.segments, w.segment, w.since = append(s.segments, w.segment), nil, now
		}
		kept = append(kept, w)
	}
	s.writes = kept
}

// refereeOnly is the transport of a machine that has no direct links.
type refereeOnly struct{ netplay.Transport }

func (t refereeOnly) Up(to netplay.PeerID) bool { return to == netplay.Referee && t.Transport.Up(to) }

func (t refereeOnly) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if to == netplay.Referee {
		t.Transport.Send(to, lane, data)
	}
}
