package flow

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay/netsim"
)

// flood sends all that the throttle allows: for 3 s on a wide link, and then for a minute
// on the given one. It returns the delay beyond the link's own at the 95th percentile,
// and the kilobits a second that arrived, both after the first 10 s.
func flood(link netsim.Link, seed uint64) (queue time.Duration, kbit float64) {
	type answer struct {
		due, sentAt time.Duration
		bytes       int
	}
	const settled, length = 10 * time.Second, 63 * time.Second
	path, back := netsim.NewPath(netsim.Link{RTT: link.RTT}, seed), netsim.NewPath(netsim.Link{RTT: link.RTT, Jitter: link.Jitter}, seed)
	t := NewThrottle(0)
	var answers []answer
	var queues []time.Duration
	for n := range length / interval {
		now := n * interval
		if n == 45 {
			path = netsim.NewPath(link, seed)
		}
		answers = slices.DeleteFunc(answers, func(a answer) bool {
			if a.due <= now {
				t.Delivered(a.due, a.bytes)
				t.Timed(a.due, a.sentAt, a.due-a.sentAt)
			}
			return a.due <= now
		})
		budget, ok := t.Budget(now, true)
		if !ok {
			continue
		}
		size := max(budget, Overhead+15)
		t.Sent(now, size-Overhead)
		if there, arrives := path.Fate(now, size); arrives {
			home, _ := back.Fate(now, 0)
			answers = append(answers, answer{now + there + home, now, size})
			if now > settled {
				sending := time.Duration(float64(size) * 8e6 / link.Kbit)
				queues, kbit = append(queues, there-link.RTT/2-link.Jitter-sending), kbit+float64(size)*8/1000
			}
		}
	}
	slices.Sort(queues)
	return queues[len(queues)*95/100], kbit / (length - settled).Seconds()
}

func TestThrottleFillsALinkWithoutAQueue(t *testing.T) {
	for _, kbit := range []float64{12, 20, 30, 40, 64, 100, 180, 5000} {
		for _, link := range []netsim.Link{
			{RTT: 20 * time.Millisecond},
			{RTT: 200 * time.Millisecond, LossPercent: 2},
			{RTT: 150 * time.Millisecond, Jitter: 50 * time.Millisecond, LossPercent: 10},
			{RTT: 600 * time.Millisecond},
		} {
			link.Kbit = kbit
			queue, used := flood(link, 1)
			// The link itself would queue 250 ms.
			if room := min(kbit, mostRate*8/1000) * (1 - link.LossPercent/100); queue > 130*time.Millisecond || used < room*0.6 || kbit > 1000 && used < room*0.95 {
				t.Errorf("%v: a queue of %v, with %.1f kbit/s used", link, queue, used)
			}
		}
	}
}
