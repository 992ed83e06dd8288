package bench

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
)

// The standard workload. docs/performance.md compares other engines on it, so it
// never changes.
const (
	tickRate    = 120
	inputDelay  = 2
	window      = 32
	linkTicks   = 6
	changeEvery = 15
	warmUp      = 1200
	checkEvery  = 12 // the engine's own, for the floor
)

// state is a running hash, and filler up to the size that is measured.
type state[Filler any] struct {
	Hash   uint64
	Filler Filler
}

type (
	small  = [4<<10 - 8]uint8
	medium = [64<<10 - 8]uint8
	large  = [1<<20 - 8]uint8

	tick = sim.Tick[uint16, struct{}]
)

type rules[Filler any] struct{}

func (rules[F]) Init(s *state[F], setup sim.Setup) { s.Hash = setup.Seed }

func (rules[F]) Step(s *state[F], t *tick) {
	for _, input := range t.Inputs {
		s.Hash = (s.Hash ^ uint64(input)) * 0x100000001b3
	}
}

func configOf(id netplay.PeerID, peers int, transport netplay.Transport) netplay.Config {
	cfg := netplay.Config{Setup: sim.Setup{Seed: 1, Seats: peers}, Self: id, Transport: transport, Delay: netplay.FixedDelay(inputDelay), Window: window, Stopwatch: time.Now}
	for seat := range cfg.Setup.AllSeats().All() {
		cfg.Machines = append(cfg.Machines, sim.SeatsOf(seat))
	}
	return cfg
}

func inputOf[F any](id netplay.PeerID) func(sim.Seat, *state[F]) uint16 {
	random, held := rng.New(1).Stream(uint64(id)), uint16(0)
	return func(sim.Seat, *state[F]) uint16 {
		if draw := random.Uint64(); uint32(draw)%changeEvery == 0 {
			held = uint16(draw >> 32)
		}
		return held
	}
}

// figures are a run's, for each peer, and for traffic each link in one direction.
type figures struct {
	NsPerTick      float64 `json:"ns_per_tick"`
	FloorNsPerTick float64 `json:"floor_ns_per_tick"`
	AllocsPerTick  float64 `json:"allocs_per_tick"`
	BytesPerS      float64 `json:"bytes_per_s"`
	PacketsPerS    float64 `json:"packets_per_s"`
	MeanDepth      float64 `json:"mean_depth"`
	StalledTicks   int     `json:"stalled_ticks"`
	// Frame is the last that the first peer found equal to another's, and Hash its checksum.
	Frame sim.Frame `json:"frame"`
	Hash  string    `json:"hash"`

	steps int // of all peers, re-simulated ones too
}

// match is the workload's peers, warmed up.
type match[F any] struct {
	game  sim.Game[state[F], uint16, struct{}]
	net   *network
	peers []*netplay.Match[state[F], uint16, struct{}]
	began time.Time
}

func newMatch[F any](c *Command) (*match[F], error) {
	peers := c.Peers
	m := &match[F]{
		game: sim.Game[state[F], uint16, struct{}]{Name: "bench", Rules: rules[F]{}, TickRate: tickRate, FewSnapshots: c.FewSnapshots},
		net:  newNetwork(peers, float64(c.Loss)), began: time.Now(),
	}
	for id := range netplay.PeerID(peers) {
		peer, err := netplay.NewMatch(m.game, configOf(id, peers, &m.net.ports[id]), netplay.Hooks[state[F], uint16, struct{}]{Input: inputOf[F](id)})
		if err != nil {
			return nil, err
		}
		m.peers = append(m.peers, peer)
	}
	return m, m.play(warmUp)
}

// play updates every peer once in each tick.
func (m *match[F]) play(ticks int) error {
	for range ticks {
		m.net.tick++
		// Rounding up keeps a tick from falling just short of its time.
		now := m.began.Add((time.Duration(m.net.tick)*time.Second + tickRate - 1) / tickRate)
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
	bytes, packets, depths            float64
	rollbacks, stalls, frames, faults int
	allocs                            uint64
}

func (m *match[F]) totals() (t totals) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	t.allocs = memory.Mallocs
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
func (m *match[F]) measure(ctx context.Context, ticks int) (f figures, err error) {
	before, began := m.totals(), time.Now()
	for left := ticks; left > 0 && err == nil; left -= warmUp {
		err = cmp.Or(m.play(min(left, warmUp)), ctx.Err())
	}
	took, after, stats := time.Since(began), m.totals(), m.peers[0].Stats()
	if err == nil && (after.faults > 0 || int(stats.Checked) < m.net.tick/2) {
		err = errors.New("the peers did not stay in one match, so the figures would mean nothing")
	}
	peerTicks := float64(ticks * len(m.peers))
	linkSeconds := peerTicks * float64(len(m.peers)-1) / tickRate
	return figures{
		NsPerTick: float64(took) / peerTicks, AllocsPerTick: float64(after.allocs-before.allocs) / peerTicks,
		BytesPerS: (after.bytes - before.bytes) / linkSeconds, PacketsPerS: (after.packets - before.packets) / linkSeconds,
		MeanDepth: (after.depths - before.depths) / float64(max(after.rollbacks-before.rollbacks, 1)), StalledTicks: after.stalls - before.stalls,
		Frame: stats.Checked, Hash: report.Hash(stats.Checksum), steps: after.frames - before.frames + int(after.depths-before.depths),
	}, err
}

// floor returns the time of so many steps, each into a copy of the last state, and a
// run's hashes, with no engine around them.
func (m *match[F]) floor(steps, ticks int) time.Duration {
	layout, _ := m.game.StateLayout()
	states, t := make([]state[F], window+1), tick{Inputs: make([]uint16, len(m.peers))}
	hashes, hashed := ticks*len(m.peers)/checkEvery, 0
	began := time.Now()
	for step := range steps {
		next := &states[(step+1)%len(states)]
		layout.Copy(next, &states[step%len(states)])
		m.game.Rules.Step(next, &t)
		if int64(hashed)*int64(steps) < int64(step)*int64(hashes) {
			next.Hash, hashed = layout.Hash(next), hashed+1
		}
	}
	return time.Since(began)
}
