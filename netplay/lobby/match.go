package lobby

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
)

const (
	// A spectator asks for another player when its link has been down for sourceTimeout,
	// or at once if that player has lost the server too. It asks at most every askEvery.
	sourceTimeout, askEvery = 5 * time.Second, 250 * time.Millisecond
	// stragglerWait is how long one working link waits for the rest. A match can
	// relay through it meanwhile.
	stragglerWait = 3 * time.Second
	linkPoll      = 10 * time.Millisecond
)

// match is this machine's links in one of a room's matches. Room.mu guards it. The methods
// that the server's messages call do nothing on a nil one.
//
// Invariant: the mesh links with exactly the neighbours.
type match struct {
	wire.Match
	spec       wire.Spec
	self       rtc.Peer
	mesh       *rtc.Mesh
	referee    *refereeLink // nil without one
	neighbours []wire.Member

	// These are a spectator's: its player, and when it last saw that link alive or asked for another.
	source   rtc.Peer
	sourceAt time.Time
}

func newMatch(v *view, opts Options, wake chan struct{}, send func(wire.Message)) *match {
	m := &match{Match: *v.Match, spec: v.Spec, self: v.self().Peer, sourceAt: time.Now()}
	cfg := rtc.Config{
		Self: m.self, ICEServers: v.ICE.Servers, Loopback: opts.Loopback || v.ICE.Loopback, Wake: wake, Log: opts.Log,
		Signal: func(s rtc.Signal) {
			send(wire.Message{Type: wire.TypeSignal, Signal: &wire.Signal{Round: m.Round, Signal: s}})
		},
	}
	m.mesh = rtc.New(cfg)
	if m.Refereed {
		m.referee = newRefereeLink(cfg, v.ICE.Referee)
	}
	return m
}

func (m *match) close() {
	if m.referee != nil {
		m.referee.mesh.Close()
	}
	m.mesh.Close()
}

func (m *match) followReferee(epoch uint16) {
	if m.referee != nil {
		m.referee.follow(epoch)
	}
}

// trailing reports whether this machine is a spectator whom a referee still feeds. Its match
// goes on when the room's has ended, since it may be seconds behind.
func (m *match) trailing() bool {
	return m.spectating() && m.referee != nil && m.referee.mesh.Up(wire.ServerEnd)
}

// link makes the mesh follow the room. Signals to and from a member who was away from the
// server were lost, so one who is back is dialled again at once.
func (m *match) link(neighbours []wire.Member) {
	for _, old := range m.neighbours {
		if !slices.ContainsFunc(neighbours, func(n wire.Member) bool { return n.ID == old.ID }) {
			m.mesh.Unlink(old.ID)
		}
	}
	for _, n := range neighbours {
		m.mesh.Link(n.Peer)
		wasAway := slices.ContainsFunc(m.neighbours, func(old wire.Member) bool { return old.Peer == n.Peer && !old.Connected })
		if wasAway && n.Connected {
			m.mesh.Retry(n.ID)
		}
	}
	m.neighbours = neighbours
}

// expectLostSignals is for when this machine was the one away. The next link retries everyone.
func (m *match) expectLostSignals() {
	if m != nil {
		for i := range m.neighbours {
			m.neighbours[i].Connected = false
		}
		if m.referee != nil {
			m.referee.mesh.Retry(wire.ServerEnd)
		}
	}
}

func (m *match) setICE(ice wire.ICE) {
	if m != nil {
		m.mesh.SetICEServers(ice.Servers)
		if m.referee != nil {
			m.referee.mesh.SetICEServers(ice.Referee)
		}
	}
}

func (m *match) deliver(s wire.Signal) {
	switch {
	case m == nil || m.Round != s.Round:
	case m.referee != nil && s.From.ID == netplay.Referee:
		m.referee.deliver(s.Signal)
	default:
		m.mesh.Deliver(s.Signal)
	}
}

// stalled reports whether a link that the match waits for has gone quiet.
func (m *match) stalled() bool {
	if m != nil && m.referee != nil {
		return m.referee.mesh.Quiet(wire.ServerEnd)
	}
	return m != nil && slices.ContainsFunc(m.neighbours, func(n wire.Member) bool { return m.mesh.Quiet(n.ID) })
}

func (m *match) spectating() bool { return m.self.ID >= netplay.FirstSpectator }

// needsNewSource reports whether a spectator should ask for another player now. Only the
// spectator can tell: a player who has lost the server may still be playing.
func (m *match) needsNewSource() bool {
	if !m.spectating() || len(m.neighbours) == 0 {
		return false
	}
	player, down := m.neighbours[0], time.Since(m.sourceAt)
	fine := player.Peer != m.source || m.mesh.Alive(player.ID)
	ask := !fine && (down > sourceTimeout || !player.Connected && down > askEvery)
	if fine || ask {
		m.source, m.sourceAt = player.Peer, time.Now()
	}
	return ask
}

func (m *match) config() netplay.Config {
	cfg := netplay.Config{
		Setup:    sim.Setup{Seed: m.Seed, Seats: m.spec.Seats, Options: m.spec.Options},
		Machines: m.Seats(), Vacant: m.Vacant, SaveID: m.SaveID, Self: m.self.ID, Attempt: m.self.Attempt, Transport: m.mesh,
		Stopwatch: time.Now,
	}
	if m.referee != nil {
		cfg.Refereed, cfg.Transport = true, refereedTransport{m.referee.mesh, m.mesh}
	}
	return cfg
}

var errMatchOver = errors.New("the match ended before this machine was linked")

// linkWait times one call's wait for the links of a match.
type linkWait struct {
	match          *match
	began, firstUp time.Time
}

// check reports whether a match has enough links to be played, or why it never will.
func (w *linkWait) check(m *match, v *view, timeout time.Duration) (linked bool, err error) {
	if w.match != m {
		*w = linkWait{match: m, began: time.Now()}
	}
	switch {
	case m.referee == nil:
		return w.checkPlayers(m, v, timeout)
	case v.Results != nil && !m.spectating():
		return false, errMatchOver
	case m.referee.mesh.Up(wire.ServerEnd):
		return true, nil
	case time.Since(w.began) > 3*timeout:
		return false, errNoReferee
	}
	return false, nil
}

func (w *linkWait) checkPlayers(m *match, v *view, timeout time.Duration) (linked bool, err error) {
	var players, up, expected int
	for _, n := range m.neighbours {
		if n.Seats == 0 {
			continue
		}
		players++
		if m.mesh.Up(n.ID) {
			up++
		} else if n.Connected {
			expected++
		}
	}
	if up > 0 && w.firstUp.IsZero() {
		w.firstUp = time.Now()
	}
	// A process that was there at the start can play alone, and any other needs the state
	// from a peer. But peers who leave after a long wait have given up for want of a route.
	fromStart := m.self.Attempt == 0
	mayPlayAlone := fromStart && time.Since(w.began) < 2*timeout
	stranded := players == 0 && !fromStart && !m.spectating()
	someAreBack := slices.ContainsFunc(v.Members, func(p wire.Member) bool { return p.Seats != 0 && !p.InMatch })
	switch {
	case stranded && someAreBack:
		return false, errMatchOver
	case expected == 0 && (up > 0 || mayPlayAlone), up > 0 && time.Since(w.firstUp) > stragglerWait:
		return true, nil
	case stranded:
		return false, ErrAlone
	case up > 0 || time.Since(w.began) <= 3*timeout:
		return false, nil
	case slices.ContainsFunc(v.ICE.Servers, func(s rtc.ICEServer) bool { return s.Credential != "" }):
		return false, ErrNoRoute
	}
	return false, fmt.Errorf("%w; this server has no TURN relay to get round that", ErrNoRoute)
}
