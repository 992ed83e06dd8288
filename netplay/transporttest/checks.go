package transporttest

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/inbox"
)

var checks = []check{
	{"addresses", addresses},
	{"sizes", sizes},
	{"send copies", sendCopies},
	{"data lasts", dataLasts},
	{"reliable order", reliableOrder},
	{"lossy flow", lossyFlow},
	{"absent peers", absentPeers},
	{"no blocking", noBlocking},
	{"waited", waited},
	{"wake", wake},
	{"restart", restart},
}

// between returns a parcel of each size on each lane.
func (r *rig) between(from, to netplay.PeerID, sizes ...int) (parcels []parcel) {
	for _, size := range sizes {
		parcels = append(parcels, parcel{from, to, netplay.Lossy, r.payload(size)}, parcel{from, to, netplay.Reliable, r.payload(size)})
	}
	return parcels
}

// addresses checks that a packet reaches its peer alone, and names its sender and its lane.
func addresses(r *rig) error {
	var parcels []parcel
	for from, to := range r.pairs() {
		parcels = append(parcels, r.between(from, to, 40)...)
	}
	return r.carry(parcels, r.send, nil)
}

// sizes checks that packets of any size come whole, and are neither split nor joined.
func sizes(r *rig) error {
	return r.carry(r.between(0, 1, 1, 1100, 1200, 1500, 4096, netplay.MaxPacketSize), r.send, nil)
}

func sendCopies(r *rig) error {
	buffer := make([]byte, 40)
	err := r.carry(r.between(0, 1, len(buffer), len(buffer)), func(p parcel) {
		copy(buffer, p.data)
		r.Transports[p.from].Send(p.to, p.lane, buffer)
		clear(buffer)
	}, nil)
	if err != nil {
		return fmt.Errorf("with a buffer that is used again after Send, %w", err)
	}
	return nil
}

// dataLasts checks that only Receive writes over the data that it has returned.
func dataLasts(r *rig) error {
	for range 4 {
		r.send(parcel{0, 1, netplay.Reliable, r.payload(100)})
	}
	var got netplay.Packet
	if !r.until(func() (ok bool) { r.Transports[0].Receive(); got, ok = r.Transports[1].Receive(); return ok }) {
		return fmt.Errorf("no reliable packet has arrived after %v", patience)
	}
	want := bytes.Clone(got.Data)
	for range 10 {
		r.send(parcel{0, 1, netplay.Lossy, r.payload(100)})
		r.send(parcel{1, 0, netplay.Lossy, r.payload(100)})
		r.wait(step)
	}
	if !bytes.Equal(got.Data, want) {
		return errors.New("a packet's Data changed before the next Receive")
	}
	return nil
}

// reliableOrder sends as much as a match does with a large state, before the peer reads any.
func reliableOrder(r *rig) (fault error) {
	var sent [][]byte
	for total := 0; total < inbox.InFlight-2*1200; total += len(sent[len(sent)-1]) {
		sent = append(sent, r.payload(1100+len(sent)%100))
		r.send(parcel{0, 1, netplay.Reliable, sent[len(sent)-1]})
	}
	r.wait(10 * step)
	next := 0
	take := func(_ netplay.PeerID, got netplay.Packet) {
		switch {
		case fault != nil:
		case next == len(sent):
			fault = fmt.Errorf("more than the %d reliable packets that were sent have arrived", len(sent))
		case !bytes.Equal(got.Data, sent[next]):
			fault = fmt.Errorf("reliable packet %d of %d is not the one that was sent: one is lost, repeated or out of order", next+1, len(sent))
		}
		next++
	}
	if !r.until(func() bool { r.pump(take); return fault != nil || next >= len(sent) }) {
		return fmt.Errorf("only %d of %d reliable packets have arrived after %v", next, len(sent), patience)
	}
	r.wait(10 * step)
	r.pump(take)
	return fault
}

// lossyFlow sends inputs as a match does, and wants most of them, soon.
func lossyFlow(r *rig) error {
	const count, late = 100, 5 * time.Second
	missing := map[string]bool{}
	take := func(_ netplay.PeerID, got netplay.Packet) { delete(missing, string(got.Data)) }
	for range count {
		data := r.payload(20)
		missing[string(data)] = true
		r.send(parcel{0, 1, netplay.Lossy, data})
		r.wait(step)
		r.pump(take)
	}
	deadline := r.now() + late
	r.until(func() bool { r.pump(take); return len(missing) <= count*2/5 || r.now() > deadline })
	if len(missing) > count*2/5 {
		return fmt.Errorf("%d of %d lossy packets have not arrived after %v", len(missing), count, late)
	}
	return nil
}

// absentPeers checks the IDs that no machine has. A match asks after spectators and a referee.
func absentPeers(r *rig) error {
	for id := netplay.PeerID(len(r.Transports)); id <= netplay.Referee; id++ {
		if r.Transports[0].Up(id) {
			return fmt.Errorf("Up(%d) is true, and there is no such machine", id)
		}
		for _, p := range r.between(0, id, 40) {
			r.send(p)
		}
	}
	return r.carry(r.between(0, 1, 40), r.send, nil)
}

// noBlocking makes calls that find nothing to read, and that fill a peer which reads nothing.
func noBlocking(r *rig) error {
	const calls, limit = 2000, 2 * time.Second
	t, data := r.Transports[0], r.payload(100)
	for name, call := range map[string]func(){
		"Receive": func() { t.Receive() },
		"Send":    func() { t.Send(1, netplay.Lossy, data) },
		"Up":      func() { t.Up(1) },
	} {
		for began, n := time.Now(), 0; n < calls; n++ {
			call()
			if time.Since(began) > limit {
				return fmt.Errorf("%d calls of %s have taken over %v, so it blocks", n+1, name, limit)
			}
		}
	}
	return nil
}

// waited checks that no packet claims to have arrived before it was sent, or in the future.
func waited(r *rig) (fault error) {
	began := r.now()
	err := r.carry(r.between(0, 1, 40), r.send, func(got netplay.Packet) {
		if since := r.now() - began; got.Waited < 0 || got.Waited > since+step {
			fault = fmt.Errorf("a packet has Waited %v, and was sent at most %v ago", got.Waited, since)
		}
	})
	return errors.Join(err, fault)
}

func wake(r *rig) error {
	if len(r.Wakes) != len(r.Transports) {
		return fmt.Errorf("%w, for want of Network.Wakes", errSkipped)
	}
	woken := func() bool {
		select {
		case <-r.Wakes[1]:
			return true
		default:
			return false
		}
	}
	// The first value may be for the link, and a later one for the last packet.
	for range 5 {
		woken()
		p := parcel{0, 1, netplay.Reliable, r.payload(40)}
		r.send(p)
		if !r.until(func() bool { r.Transports[0].Receive(); return woken() }) {
			return fmt.Errorf("%v has not woken it after %v", p, patience)
		}
		if err := r.carry([]parcel{p}, func(parcel) {}, nil); err != nil {
			return err
		}
	}
	return nil
}

// restart checks that a new process gets links of its own, on which both lanes start afresh.
func restart(r *rig) error {
	if r.Restart == nil {
		return fmt.Errorf("%w, for want of Network.Restart", errSkipped)
	}
	exchange := func() []parcel { return append(r.between(0, 1, 40), r.between(1, 0, 40)...) }
	if err := r.carry(exchange(), r.send, nil); err != nil {
		return err
	}
	r.Transports[1] = r.Restart(1)
	// The other end may take the old link for up, so only an answer shows that there is a new one.
	ping, heard := r.payload(40), [2]bool{}
	linked := r.until(func() bool {
		r.send(parcel{0, 1, netplay.Lossy, ping})
		r.send(parcel{1, 0, netplay.Lossy, ping})
		r.pump(func(at netplay.PeerID, got netplay.Packet) {
			if at < 2 && bytes.Equal(got.Data, ping) {
				heard[at] = true
			}
		})
		return heard[0] && heard[1] && r.Transports[0].Up(1) && r.Transports[1].Up(0)
	})
	if !linked {
		return fmt.Errorf("a restarted machine has no link after %v", patience)
	}
	missing := map[string]bool{}
	for from := range netplay.PeerID(2) {
		data := r.payload(40)
		missing[string(data)] = true
		r.send(parcel{from, 1 - from, netplay.Reliable, data})
	}
	take := func(_ netplay.PeerID, got netplay.Packet) { delete(missing, string(got.Data)) }
	if !r.until(func() bool { r.pump(take); return len(missing) == 0 }) {
		return fmt.Errorf("after a restart, a reliable packet has not arrived in %v", patience)
	}
	return nil
}
