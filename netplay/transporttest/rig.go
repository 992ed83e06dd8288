package transporttest

import (
	"bytes"
	"fmt"
	"iter"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
)

var lanes = map[netplay.Lane]string{netplay.Lossy: "lossy", netplay.Reliable: "reliable"}

// rig is a network during one check.
type rig struct {
	Network
	began   time.Time
	virtual time.Duration
	made    uint64 // payloads so far
}

func (r *rig) now() time.Duration {
	if r.Advance != nil {
		return r.virtual
	}
	return time.Since(r.began)
}

func (r *rig) wait(d time.Duration) {
	if r.Advance == nil {
		time.Sleep(d)
		return
	}
	r.virtual += d
	r.Advance(d)
}

// until lets time pass until a condition holds, and reports whether that was soon enough.
func (r *rig) until(holds func() bool) bool {
	for deadline := r.now() + patience; !holds(); r.wait(step) {
		if r.now() > deadline {
			return false
		}
	}
	return true
}

// pairs yields each sender and receiver.
func (r *rig) pairs() iter.Seq2[netplay.PeerID, netplay.PeerID] {
	return func(yield func(from, to netplay.PeerID) bool) {
		for from := range netplay.PeerID(len(r.Transports)) {
			for to := range netplay.PeerID(len(r.Transports)) {
				if from != to && !yield(from, to) {
					return
				}
			}
		}
	}
}

// pump receives for every machine, as matches would, since a transport may do its work only then.
func (r *rig) pump(take func(at netplay.PeerID, p netplay.Packet)) {
	const most = 1024 // as a match takes in one update
	for at, t := range r.Transports {
		for range most {
			p, ok := t.Receive()
			if !ok {
				break
			}
			take(netplay.PeerID(at), p)
		}
	}
}

func ignore(netplay.PeerID, netplay.Packet) {}

func (r *rig) awaitLinks() error {
	for from, to := range r.pairs() {
		if !r.until(func() bool { r.pump(ignore); return r.Transports[from].Up(to) }) {
			return fmt.Errorf("machine %d does not have Up(%d) after %v", from, to, patience)
		}
	}
	return nil
}

// payload returns new bytes of a size.
func (r *rig) payload(size int) []byte {
	r.made++
	data, random := make([]byte, size), rng.New(r.made)
	for i := range data {
		data[i] = byte(random.Uint64())
	}
	return data
}

// parcel is a packet that a check has sent.
type parcel struct {
	from, to netplay.PeerID
	lane     netplay.Lane
	data     []byte
}

func (p parcel) String() string {
	return fmt.Sprintf("a %s packet of %d bytes from machine %d to %d", lanes[p.lane], len(p.data), p.from, p.to)
}

func (r *rig) send(p parcel) { r.Transports[p.from].Send(p.to, p.lane, bytes.Clone(p.data)) }

// carry sends parcels, the lossy ones again and again, until each has arrived. Any other packet is an
// error. see, unless nil, gets each packet as it is received.
func (r *rig) carry(parcels []parcel, send func(parcel), see func(netplay.Packet)) (fault error) {
	const resendEvery = 50 * time.Millisecond
	missing := map[int]bool{}
	for i, p := range parcels {
		missing[i] = true
		send(p)
	}
	sentAt := r.now()
	r.until(func() bool {
		r.pump(func(at netplay.PeerID, got netplay.Packet) {
			i, err := identify(parcels, at, got)
			if err != nil && fault == nil {
				fault = err
			}
			delete(missing, i)
			if see != nil {
				see(got)
			}
		})
		if r.now()-sentAt >= resendEvery {
			sentAt = r.now()
			for i, p := range parcels {
				if missing[i] && p.lane == netplay.Lossy {
					send(p)
				}
			}
		}
		return fault != nil || len(missing) == 0
	})
	for i, p := range parcels {
		if missing[i] && fault == nil {
			return fmt.Errorf("%v has not arrived after %v", p, patience)
		}
	}
	return fault
}

// identify returns the index of the parcel that a packet is.
func identify(parcels []parcel, at netplay.PeerID, got netplay.Packet) (int, error) {
	for i, p := range parcels {
		switch {
		case !bytes.Equal(p.data, got.Data):
			continue
		case at != p.to:
			return i, fmt.Errorf("%v came to machine %d", p, at)
		case got.From != p.from:
			return i, fmt.Errorf("%v came with From %d", p, got.From)
		case got.Lane != p.lane:
			return i, fmt.Errorf("%v came with Lane %d", p, got.Lane)
		}
		return i, nil
	}
	return -1, fmt.Errorf("machine %d received %d bytes that were never sent", at, len(got.Data))
}
