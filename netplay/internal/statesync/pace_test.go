package statesync

import (
	"slices"
	"testing"
	"time"
)

// path is a link with one queue and a round trip of 100 ms, as a pace sees it.
type path struct {
	capacity float64       // bytes a second
	update   time.Duration // the sender's period
	longer   time.Duration // added to the round trip after the first second
	lossy    bool          // every other probe is lost
}

// run paces a transfer for 12 s. It returns the share of the capacity that the state had in
// the second half, and the longest queue that an input found at the start of an update.
func (l path) run() (share float64, queue time.Duration) {
	const length, headers = 12 * time.Second, 120
	type answer struct {
		number uint16
		at     time.Duration
	}
	var answers []answer
	var now, busy time.Duration
	send := func(size int) { busy = max(busy, now) + time.Duration(float64(size)/l.capacity*1e9) }
	p, sent := newPace(), 0
	probe := func() {
		send(headers)
		next := answer{p.probe(now), busy + 100*time.Millisecond}
		if now > time.Second {
			next.at += l.longer
		}
		if !l.lossy || next.number%4 < 2 {
			answers = append(answers, next)
		}
	}
	for now = l.update; now < length; now += l.update {
		for len(answers) > 0 && answers[0].at <= now {
			p.onAnswer(answers[0].number, answers[0].at)
			answers = slices.Delete(answers, 0, 1)
		}
		queue = max(queue, busy-now)
		send(headers)
		if p.probeDue(now) {
			probe()
		} else if size := p.allowance(now); size > 0 {
			probe()
			send(size + (size+chunkSize-1)/chunkSize*headers)
			p.noteBurst(now, size)
			if now > length/2 {
				sent += size
			}
		}
	}
	return float64(sent) / (length / 2).Seconds() / l.capacity, queue
}

func TestThePaceFillsALinkAndBuildsNoQueue(t *testing.T) {
	const tick, ms = time.Second / 120, time.Millisecond
	for name, c := range map[string]struct {
		path
		share float64
		queue time.Duration
	}{
		"500 kbit/s":                {path{capacity: 62_500, update: tick}, 0.5, 70 * ms},
		"1 Mbit/s":                  {path{capacity: 125_000, update: tick}, 0.55, 25 * ms},
		"20 Mbit/s":                 {path{capacity: 2_500_000, update: tick}, 0.75, 15 * ms},
		"a sender at 60 Hz":         {path{capacity: 2_500_000, update: 2 * tick}, 0.75, 17 * ms},
		"a sender at 20 Hz":         {path{capacity: 2_500_000, update: 6 * tick}, 0.75, 50 * ms},
		"a sender at 1,000 Hz":      {path{capacity: 2_500_000, update: ms}, 0.75, 25 * ms},
		"a route that grows longer": {path{capacity: 2_500_000, update: tick, longer: 80 * ms}, 0.7, 15 * ms},
	} {
		share, queue := c.run()
		if share < c.share || queue > c.queue {
			t.Errorf("%s: the state had %.2f of the link, and an input waited %v", name, share, queue)
		}
	}
}

func TestHeavyLossWithNoQueueHoldsThePaceDown(t *testing.T) {
	l := path{capacity: 1e8, update: time.Second / 120, lossy: true}
	if share, _ := l.run(); share*l.capacity > policedRate || share*l.capacity < policedRate/2 {
		t.Errorf("%.0f bytes a second", share*l.capacity)
	}
}
