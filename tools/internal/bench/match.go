package bench

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
)

// figures are a run's, for each peer, and for traffic each link in one direction.
type figures struct {
	NsPerTick      float64 `json:"ns_per_tick"`
	FloorNsPerTick float64 `json:"floor_ns_per_tick"`
	// EnginePercent is the share of the time that is not Step's, if that is long enough to time.
	EnginePercent float64 `json:"engine_percent,omitempty"`
	AllocsPerTick float64 `json:"allocs_per_tick"`
	StepsPerTick  float64 `json:"steps_per_tick"`
	BytesPerS     float64 `json:"bytes_per_s"`
	PacketsPerS   float64 `json:"packets_per_s"`
	MeanDepth     float64 `json:"mean_depth"`
	StalledTicks  int     `json:"stalled_ticks"`
	AddedDelay    int     `json:"added_delay"` // the most of any peer, at the end
	// Frame is the last that the first peer found equal to another's, and Hash its checksum.
	Frame sim.Frame `json:"frame"`
	Hash  string    `json:"hash"`

	leastSteps int // of all peers: one for each frame, and for each that was predicted wrongly or after one
}

// match is a workload's peers, warmed up.
type match[S any, I comparable] struct {
	workload[S, I]
	net   *network
	peers []*netplay.Match[S, I, struct{}]
	began time.Time

	display int // pictures a second
	owed    int // pictures, times the tick rate
}

func newMatch[S any, I comparable](w workload[S, I], c *Command) (*match[S, I], error) {
	m := &match[S, I]{
		workload: w, net: newNetwork(c.Peers, w.linkTicks, float64(c.Loss)), began: time.Now(),
		display: min(cmp.Or(c.Display, w.game.Rate()), w.game.Rate()),
	}
	for id := range netplay.PeerID(c.Peers) {
		peer, err := netplay.NewMatch(w.game, w.config(id, c.Peers, &m.net.ports[id]), netplay.Hooks[S, I, struct{}]{Input: w.player(id)})
		if err != nil {
			return nil, err
		}
		// A match's ticks count from its first update.
		if err := peer.Update(m.began); err != nil {
			return nil, err
		}
		m.peers = append(m.peers, peer)
	}
	return m, m.play(w.warmUp)
}

// play updates every peer once for each picture.
func (m *match[S, I]) play(ticks int) error {
	rate := m.game.Rate()
	for range ticks {
		m.net.tick++
		m.owed += m.display
		if m.owed < rate {
			continue
		}
		m.owed -= rate
		// Rounding up keeps a tick from falling just short of its time.
		now := m.began.Add((time.Duration(m.net.tick)*time.Second + time.Duration(rate-1)) / time.Duration(rate))
		for _, peer := range m.peers {
			if err := peer.Update(now); err != nil {
				return err
			}
		}
	}
	return nil
}

// totals are sums over the peers.
type totals struct {
	work
	bytes, packets, depths            float64
	rollbacks, stalls, frames, faults int
	allocs                            uint64
}

func (m *match[S, I]) totals() (t totals) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	t.allocs, t.work = memory.Mallocs, *m.work
	for _, peer := range m.peers {
		s := peer.Stats()
		t.bytes, t.packets = t.bytes+float64(s.BytesSent), t.packets+float64(s.PacketsSent)
		t.depths, t.rollbacks = t.depths+s.MeanDepth*float64(s.Rollbacks), t.rollbacks+s.Rollbacks
		t.stalls, t.frames = t.stalls+s.StalledTicks, t.frames+int(peer.Status().Frame)
		t.faults += s.Resyncs + s.Rejoins + s.Refused + peer.Status().Absent.Len()
	}
	return t
}

// measure plays on for so many ticks.
func (m *match[S, I]) measure(ctx context.Context, ticks int) (f figures, err error) {
	before, began := m.totals(), time.Now()
	for left := ticks; left > 0 && err == nil; left -= m.warmUp {
		err = cmp.Or(m.play(min(left, m.warmUp)), ctx.Err())
	}
	took, after, stats := time.Since(began), m.totals(), m.peers[0].Stats()
	if err == nil && (after.faults > 0 || int(stats.Checked) < m.net.tick/2) {
		err = errors.New("the peers did not stay in one match, so the figures would mean nothing")
	}
	peerTicks := float64(ticks * len(m.peers))
	linkSeconds := peerTicks * float64(len(m.peers)-1) / float64(m.game.Rate())
	f = figures{
		NsPerTick: float64(took) / peerTicks, AllocsPerTick: float64(after.allocs-before.allocs) / peerTicks,
		StepsPerTick: float64(after.steps-before.steps) / peerTicks,
		BytesPerS:    (after.bytes - before.bytes) / linkSeconds, PacketsPerS: (after.packets - before.packets) / linkSeconds,
		MeanDepth: (after.depths - before.depths) / float64(max(after.rollbacks-before.rollbacks, 1)), StalledTicks: after.stalls - before.stalls,
		Frame: stats.Checked, Hash: report.Hash(stats.Checksum), leastSteps: after.frames - before.frames + int(after.depths-before.depths),
	}
	if after.took > 0 {
		f.EnginePercent = 100 * (1 - float64(after.took-before.took)/float64(took))
	}
	for _, peer := range m.peers {
		f.AddedDelay = max(f.AddedDelay, peer.Stats().AddedDelay)
	}
	return f, err
}

// floor returns the time of so many steps, each into a copy of the last state, and a
// run's hashes, with no engine around them.
func (m *match[S, I]) floor(steps, ticks int) time.Duration {
	layout, _ := m.game.StateLayout()
	states, t := make([]S, window+1), sim.Tick[I, struct{}]{Inputs: make([]I, len(m.peers))}
	layout.Copy(&states[0], m.peers[0].ConfirmedState())
	hashes, hashed := ticks*len(m.peers)/rollback.CheckpointEvery, 0
	began := time.Now()
	for step := range steps {
		next := &states[(step+1)%len(states)]
		layout.Copy(next, &states[step%len(states)])
		m.game.Rules.Step(next, &t)
		if int64(hashed)*int64(steps) < int64(step)*int64(hashes) {
			layout.Hash(next)
			hashed++
		}
	}
	return time.Since(began)
}
