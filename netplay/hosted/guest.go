package hosted

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
)

// enterEvery is how often a guest asks until it is answered. A link may come up at one end first.
const enterEvery = time.Second

// Guest is one visit to a host, and the transport to give to [world.NewClient]. It is not safe
// for concurrent use.
//
// A hero must be on only one visit at a time. End a visit's writes before the next begins, and
// begin that with the newest save that was written.
type Guest struct {
	link    netplay.Transport
	visit   uint32
	entry   []byte // nil once the host has answered
	askedAt time.Time
	save    Save // the newest, until it is taken
	err     error
	packet  []byte // only saves an allocation
}

var _ netplay.Transport = (*Guest)(nil)

// Save is a hero's progress, for its guest to store.
type Save struct {
	Data   []byte
	number uint32 // from 1
}

// NewGuest returns a visit over a link whose peer [world.ServerPeer] is the host. Give each
// visit a random number.
func NewGuest(link netplay.Transport, visit uint32, e Entry) (*Guest, error) {
	e.Name = text.Clean(e.Name, text.MaxName)
	if err := e.check(); err != nil {
		return nil, err
	}
	return &Guest{link: link, visit: visit, entry: e.append(begin(nil, kindEnter, visit))}, nil
}

func (e *Entry) check() error {
	switch {
	case len(e.Saved) > MaxSaveSize:
		return fmt.Errorf("%w: its save is over %d bytes", ErrBadHero, MaxSaveSize)
	case max(len(e.Game), len(e.Version)) > sim.MaxNameSize, len(e.Options) > sim.MaxOptionsSize:
		return fmt.Errorf("%w: its options are over %d bytes, or its game's name over %d", ErrBadHero, sim.MaxOptionsSize, sim.MaxNameSize)
	}
	return nil
}

// Update asks to enter, until the host answers. It returns why the host has ended the visit,
// if it has. A last save may then still be there to take.
func (g *Guest) Update(now time.Time) error {
	if g.entry != nil && g.link.Up(world.ServerPeer) && (g.askedAt.IsZero() || now.Sub(g.askedAt) >= enterEvery) {
		g.link.Send(world.ServerPeer, netplay.Reliable, g.entry)
		g.askedAt = now
	}
	return g.err
}

// TakeSave returns the newest save that Receive has come upon since the last call.
func (g *Guest) TakeSave() (s Save, ok bool) {
	s, g.save = g.save, Save{}
	return s, s.number != 0
}

// Stored tells the host that a save will outlast a crash. The rules rely on that: see [world.Tick.Stored].
func (g *Guest) Stored(s Save) {
	g.packet = binary.BigEndian.AppendUint32(begin(g.packet, kindStored, g.visit), s.number)
	g.link.Send(world.ServerPeer, netplay.Reliable, g.packet)
}

// Send implements [netplay.Transport].
func (g *Guest) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	g.packet = append(begin(g.packet, kindPlay, g.visit), data...)
	g.link.Send(to, lane, g.packet)
}

// Receive implements [netplay.Transport].
func (g *Guest) Receive() (netplay.Packet, bool) {
	for range mostReads {
		p, ok := g.link.Receive()
		if !ok {
			break
		}
		k, visit, body, ok := open(p.Data)
		if !ok || visit != g.visit || p.From != world.ServerPeer || g.err != nil {
			continue
		}
		g.entry = nil
		switch {
		case k == kindPlay:
			p.Data = body
			return p, true
		case p.Lane != netplay.Reliable:
		case k == kindSave && len(body) >= 4 && len(body)-4 <= MaxSaveSize:
			g.save = Save{Data: bytes.Clone(body[4:]), number: binary.BigEndian.Uint32(body)}
		case k == kindEnd:
			g.err = endError(body)
		}
	}
	return netplay.Packet{}, false
}

// Up implements [netplay.Transport].
func (g *Guest) Up(id netplay.PeerID) bool { return g.link.Up(id) }
