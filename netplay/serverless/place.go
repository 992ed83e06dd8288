package serverless

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/netplay/session"
)

const (
	// A presence goes out every waitingGap, or every playingGap in a match that has had no news for a second.
	// News goes out at once, but newsGap after the last.
	newsGap, waitingGap, playingGap = 20 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond
	// goodbyes is how often the last presence is sent, since there is no later one to make up for it.
	goodbyes = 3
	// maxPackets bounds those that one call takes from the transport.
	maxPackets = 1024
)

// place runs a meeting over some links. Its goroutine sends the presences, and reads the links between
// matches. During one, the match reads them through a [matchTransport], so that no packet waits for a goroutine.
type place struct {
	links   Links
	wake    chan struct{} // for the session
	changed chan struct{} // for Next
	leave   chan struct{}
	gone    chan struct{}

	mu      sync.Mutex // also for each use of links.Transport
	meeting *meeting
	reader  *matchTransport // nil between matches
	buffer  []byte

	sent           presence
	sentAt, newsAt time.Time
}

func newPlace(links Links, r session.Request, release func()) *place {
	p := &place{
		links: links, meeting: newMeeting(links.Self, links.Machines, &r, rand.Uint64),
		wake: make(chan struct{}, 1), changed: make(chan struct{}, 1), leave: make(chan struct{}), gone: make(chan struct{}),
	}
	go func() {
		defer close(p.gone)
		defer release()
		p.run()
	}()
	return p
}

func (p *place) run() {
	ticker := time.NewTicker(newsGap)
	defer ticker.Stop()
	for wake := p.links.Wake; ; {
		select {
		case _, open := <-wake:
			if !open {
				wake = nil
			}
			chans.Notify(p.wake)
		case <-ticker.C:
		case <-p.leave:
			p.sayGoodbye()
			return
		}
		p.mu.Lock()
		if p.reader == nil {
			p.receive(nil)
		}
		p.step(time.Now())
		p.mu.Unlock()
	}
}

func (p *place) sayGoodbye() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meeting.finish()
	p.meeting.own.stage, p.reader = gone, nil
	for range goodbyes {
		p.announce(time.Now())
	}
}

// step lets the meeting act, and sends its presence if that is due. It needs p.mu, as the next two do.
func (p *place) step(now time.Time) {
	m := p.meeting
	m.step(now)
	gap := waitingGap
	switch {
	case m.own != p.sent || p.newsAt.After(p.sentAt):
		gap, p.newsAt = newsGap, now
		chans.Notify(p.wake)
	case m.own.stage == playing && now.Sub(p.newsAt) > time.Second:
		gap = playingGap
	}
	if now.Sub(p.sentAt) >= gap {
		p.announce(now)
	}
	if m.own.stage != ready || m.err != nil {
		chans.Notify(p.changed)
	}
}

func (p *place) announce(now time.Time) {
	own := &p.meeting.own
	own.sequence++
	p.sent, p.sentAt, p.buffer = *own, now, own.append(p.buffer[:0])
	for to := range netplay.PeerID(p.links.Machines) {
		if to != p.links.Self && p.links.Transport.Up(to) {
			p.links.Transport.Send(to, netplay.Lossy, p.buffer)
		}
	}
}

// receive takes presences, and returns the next packet that is for a match, unless that is nil.
func (p *place) receive(match *matchTransport) (netplay.Packet, bool) {
	for range maxPackets {
		packet, ok := p.links.Transport.Receive()
		switch {
		case !ok:
			return packet, false
		case len(packet.Data) == 0 || int(packet.From) >= p.links.Machines || packet.From == p.links.Self:
		case wire.KindOf(packet.Data) == wire.KindPresence:
			if now := time.Now(); p.meeting.hear(packet.From, packet.Data, now) {
				p.newsAt = now
				p.step(now) // the packets behind it may be of the process that it announces
			}
		case match != nil && p.meeting.shares(packet.From) && match.untag(&packet):
			return packet, true
		}
	}
	return netplay.Packet{}, false
}

// Next implements [session.Place], as the methods below do.
func (p *place) Next(ctx context.Context) (netplay.Config, error) {
	for {
		if cfg, err := p.tryMatch(); err != nil || cfg.Transport != nil {
			return cfg, err
		}
		select {
		case <-p.changed:
		case <-ctx.Done():
			return netplay.Config{}, ctx.Err()
		}
	}
}

// tryMatch returns a Config with no Transport while there is no match.
func (p *place) tryMatch() (netplay.Config, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	m := p.meeting
	if m.own.stage == idle {
		m.own.stage = ready
		p.step(time.Now())
	}
	if !m.own.stage.inMatch() {
		return netplay.Config{}, m.err
	}
	cfg := m.config()
	p.reader = newMatchTransport(p, cfg.Setup.Seed)
	cfg.Transport = p.reader
	return cfg, nil
}

func (p *place) Follow(status netplay.Status) {
	if status.Phase == netplay.Playing {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.meeting.play()
	}
}

func (p *place) Finish() (more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meeting.finish()
	p.reader = nil
	return true
}

func (p *place) Leave(error) <-chan struct{} {
	close(p.leave)
	return p.gone
}

func (p *place) Wake() <-chan struct{} { return p.wake }

func (p *place) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.meeting.err
}

func (p *place) Read(s *session.PlaceView) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.Server, s.Code, s.Invitation = "", p.links.Code, p.links.Invitation
	p.meeting.read(s, time.Now())
}
