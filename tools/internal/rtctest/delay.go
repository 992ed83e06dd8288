package rtctest

import (
	"net"
	"slices"
	"sync"
	"time"
)

type datagram struct {
	due  time.Time
	from net.PacketConn
	to   net.Addr
	data []byte
}

// delayLine sends datagrams when they are due. A timer for each would reorder
// those with the same delay.
type delayLine struct {
	mu    sync.Mutex
	queue []datagram // by due time
	timer *time.Timer
}

func newDelayLine() *delayLine {
	l := new(delayLine)
	l.timer = time.AfterFunc(time.Hour, l.send)
	return l
}

func (l *delayLine) add(d datagram) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := len(l.queue)
	for i > 0 && l.queue[i-1].due.After(d.due) {
		i--
	}
	l.queue = slices.Insert(l.queue, i, d)
	if i == 0 {
		l.timer.Reset(time.Until(d.due))
	}
}

func (l *delayLine) send() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; len(l.queue) > 0; l.queue = l.queue[1:] {
		d := l.queue[0]
		if wait := time.Until(d.due); wait > 0 {
			l.timer.Reset(wait)
			return
		}
		_, _ = d.from.WriteTo(d.data, d.to) // a closed socket loses it
	}
}

func (l *delayLine) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = nil
	l.timer.Stop()
}
