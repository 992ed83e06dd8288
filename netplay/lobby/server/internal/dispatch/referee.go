package dispatch

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/hub"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/referees"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/rtc"
)

// findReferee makes this node the referee of a room that is about to be stored, if it needs one.
// Else another node's sweep does that. It refuses a match that is starting if no node could.
func (d *Rooms) findReferee(r *room.Room, place *referees.Reservation, starting bool) error {
	if !r.NeedsReferee() || !place.Held() && d.leftToNearer(r) {
		return nil
	}
	var err error = wire.Busy
	if !starting || place.Held() || d.Referees.Free() > d.orphans() {
		err = d.Referees.Appoint(r, place)
	}
	if !starting || err == wire.Busy && d.cfg.Nodes.Spare() {
		return nil
	}
	return err
}

// refereeRefusal says why no node would referee a new match, if none would.
func (d *Rooms) refereeRefusal() error {
	switch {
	case d.Referees.Spare() || d.cfg.Nodes.Spare():
		return nil
	case d.Referees.Draining():
		return wire.Draining
	}
	return wire.Busy
}

// nearerWithin is how long a match waits for a node at its best site, before any takes it.
const nearerWithin = 3 * time.Second

// leftToNearer reports whether a match would have a shorter round trip through another site
// that has room for it, and which has yet to have its turn.
func (d *Rooms) leftToNearer(r *room.Room) bool {
	others := d.cfg.Nodes.SpareSites()
	return len(others) > 0 && time.Since(r.Referee.VacantAt) <= nearerWithin && queue.Nearer(r.Members, d.cfg.Site, others)
}

// orphans counts the running matches whose referee's node is not known to be up. A place is kept
// for each, or new matches would fill a restarted node before it has taken those over.
func (d *Rooms) orphans() (count int) {
	live := d.cfg.Nodes.Live()
	for _, r := range d.Replica.Rooms() {
		if r.Referee != nil && !r.Referee.Over && r.Match.Epoch > 0 && !slices.Contains(live, r.Referee.Node) {
			count++
		}
	}
	return count
}

// hosting reports whether a node's referees may still run.
func (d *Rooms) hosting(node string) bool { return node == d.cfg.Node || d.cfg.Nodes.Hosting(node) }

// changeMatch is change for a referee, which may have decided the room's match.
func (d *Rooms) changeMatch(code string, change func(*room.Room)) error {
	defer d.storeResults(code)
	return d.change(code, wire.NoRoom, func(r *room.Room) error {
		change(r)
		return nil
	})
}

func offerTopic(node string) string { return "referees" + node }

// callReferee passes a member's offer to the node of its match's referee.
func (d *Rooms) callReferee(c *Client, code string, s wire.Signal) error {
	known := d.Replica.Get(code)
	r := known.Room
	if r == nil || r.Referee == nil || r.Referee.Node == "" || r.Match.Round != s.Round || r.Match.Epoch != s.To.Attempt || s.Kind != rtc.Offer {
		return wire.NotLinked
	}
	m := r.Members.BySocket(c.id)
	if m == nil || !m.InMatch {
		return wire.NotLinked
	}
	s.From = m.Peer
	offer := referees.Offer{Code: code, Revision: known.Revision, Node: d.cfg.Node, Member: m.Key, Signal: s}
	if r.Referee.Node == d.cfg.Node {
		offer.Asked = c.Host
		d.Referees.Offer(offer)
	} else {
		d.cfg.Store.Publish(offerTopic(r.Referee.Node), wire.Encode(offer))
	}
	return nil
}

// tell gets a referee's message to the node that has a member's socket.
func (d *Rooms) tell(node string, e hub.Event) {
	if node == d.cfg.Node {
		d.Hub.Deliver(e)
	} else {
		d.cfg.Store.Publish(node, wire.Encode(e))
	}
}
