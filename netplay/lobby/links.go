package lobby

import (
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
)

// sourcePatience is how long a spectator's link may be down before it asks for
// another player, if that player still answers the server.
const sourcePatience = 5 * time.Second

// update takes in the room's new state and makes the links follow it. It needs r.mu.
func (r *Room) update(state wire.Room) {
	if r.Err() != nil || r.mesh != nil && state.Match == nil {
		return
	}
	defer r.notify()
	before := r.state.Neighbours()
	r.state = state
	if state.Match == nil {
		return
	}
	if r.mesh == nil {
		r.startMesh()
	}
	after := state.Neighbours()
	for _, old := range before {
		if !slices.ContainsFunc(after, func(m wire.Member) bool { return m.ID == old.ID }) {
			r.mesh.Unlink(old.ID)
		}
	}
	for _, m := range after {
		r.mesh.Link(rtc.Peer(m.Peer))
		wasAway := slices.ContainsFunc(before, func(old wire.Member) bool { return old.Peer == m.Peer && !old.Connected })
		if wasAway && m.Connected {
			r.mesh.Retry(m.ID)
		}
	}
}

// setICE needs r.mu.
func (r *Room) setICE(ice wire.ICE) {
	if r.ice = ice; r.mesh != nil {
		r.mesh.SetICEServers(r.iceServers())
	}
}

func (r *Room) iceServers() (servers []rtc.ICEServer) {
	for _, s := range r.ice.Servers {
		servers = append(servers, rtc.ICEServer(s))
	}
	return servers
}

// noRoute says why no link came up, as far as this machine can tell.
func (r *Room) noRoute() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.ice.Servers, func(s wire.ICEServer) bool { return s.Credential != "" }) {
		return ErrNoRoute
	}
	return fmt.Errorf("%w; this server has no TURN relay to get round that", ErrNoRoute)
}

func (r *Room) startMesh() {
	r.mesh = rtc.New(rtc.Config{
		Self:       rtc.Peer(r.self().Peer),
		ICEServers: r.iceServers(),
		Loopback:   r.opts.Loopback || r.ice.Loopback,
		Wake:       r.wake,
		Log:        r.opts.Log,
		Signal: func(s rtc.Signal) {
			signal := wire.Signal{To: wire.Peer(s.To), Dial: s.Dial, Kind: string(s.Kind), Text: s.Text}
			r.send(wire.Message{Type: wire.TypeSignal, Signal: &signal})
		},
	})
	if r.self().ID >= netplay.FirstSpectator {
		r.tasks.Go(r.watchSource)
	}
	close(r.started)
}

func (r *Room) deliver(s wire.Signal) {
	if r.hasStarted() {
		r.mesh.Deliver(rtc.Signal{From: rtc.Peer(s.From), To: rtc.Peer(s.To), Dial: s.Dial, Kind: rtc.SignalKind(s.Kind), Text: s.Text})
	}
}

// watchSource asks for another player whenever a spectator's link stays down.
// Only the spectator can tell: a player who has lost the server may still play.
func (r *Room) watchSource() {
	poll := time.NewTicker(250 * time.Millisecond)
	defer poll.Stop()
	var source wire.Peer
	good := time.Now()
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-poll.C:
		}
		r.mu.Lock()
		neighbours := r.state.Neighbours()
		r.mu.Unlock()
		for _, m := range neighbours {
			if m.Peer != source || r.mesh.Alive(m.ID) {
				source, good = m.Peer, time.Now()
			} else if !m.Connected || time.Since(good) > sourcePatience {
				r.send(wire.Message{Type: wire.TypeMove})
				good = time.Now()
			}
		}
	}
}
