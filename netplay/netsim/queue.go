package netsim

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
)

// route is a path with the state of its reliable lane.
type route struct {
	Path
	cut  bool
	last time.Duration // when the newest reliable message is due
}

// flight is a packet on its way.
type flight struct {
	due  time.Duration
	peer netplay.PeerID // the far end of its route
	lane netplay.Lane
	data []byte
}

// queue holds the packets in flight between one machine and all others, in one
// direction. It reuses its buffers.
type queue struct {
	routes  [netplay.Referee + 1]route
	flights []flight // by due time, then by order of sending; the next is first
	spare   [][]byte
	lent    []byte // the data that pop returned last
}

func (q *queue) push(now time.Duration, peer netplay.PeerID, lane netplay.Lane, data []byte) {
	r := &q.routes[peer]
	if lane == netplay.Reliable {
		// A message waits for those before it: head-of-line blocking.
		r.last = max(r.last, now+r.reliable(now, len(data)))
		q.insert(flight{r.last, peer, lane, q.clone(data)})
		return
	}
	if r.cut {
		return
	}
	copies := 1
	if r.duplicates() {
		copies++
	}
	for range copies {
		if delay, ok := r.lossy(now, len(data)); ok {
			q.insert(flight{now + delay, peer, lane, q.clone(data)})
		}
	}
}

func (q *queue) clone(data []byte) []byte {
	var buffer []byte
	if last := len(q.spare) - 1; last >= 0 {
		buffer, q.spare = q.spare[last], q.spare[:last]
	} else {
		buffer = make([]byte, 0, 128)
	}
	return append(buffer[:0], data...)
}

func (q *queue) insert(f flight) {
	at := len(q.flights)
	for at > 0 && q.flights[at-1].due > f.due {
		at--
	}
	q.flights = slices.Insert(q.flights, at, f)
}

// pop returns the next packet that is due. Its data lasts until the next pop.
func (q *queue) pop(now time.Duration) (flight, bool) {
	if q.lent != nil {
		q.spare, q.lent = append(q.spare, q.lent), nil
	}
	for len(q.flights) > 0 && q.flights[0].due <= now {
		f := q.flights[0]
		if f.lane == netplay.Reliable && q.routes[f.peer].cut {
			q.postpone(f.peer, now)
			continue
		}
		q.flights = slices.Delete(q.flights, 0, 1)
		q.lent = f.data
		return f, true
	}
	return flight{}, false
}

// postpone moves a cut route's reliable messages, in order, to its next try.
func (q *queue) postpone(peer netplay.PeerID, now time.Duration) {
	r := &q.routes[peer]
	retry := now + r.timeout()
	r.last = max(r.last, retry)
	for i := range q.flights {
		if f := &q.flights[i]; f.peer == peer && f.lane == netplay.Reliable {
			f.due = max(f.due, retry)
		}
	}
	slices.SortStableFunc(q.flights, func(a, b flight) int { return int(min(max(a.due-b.due, -1), 1)) })
}

// forget discards all that is in flight on a route.
func (q *queue) forget(peer netplay.PeerID) {
	q.flights = slices.DeleteFunc(q.flights, func(f flight) bool { return f.peer == peer })
	q.routes[peer].last = 0
}
