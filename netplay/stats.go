package netplay

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Stats are a match's measurements.
type Stats struct {
	// Ping, Jitter and LossPercent (of incoming packets) are the worst link's.
	Ping, Jitter time.Duration
	LossPercent  float64
	// Links has the link to each other player's machine, by PeerID, and Referee that to a referee.
	Links   [sim.MaxSeats]LinkStats
	Referee LinkStats
	// PassedOn holds the seats whose inputs come through a third machine, or a referee.
	PassedOn sim.SeatSet
	// Delay is the input delay in use, in ticks.
	Delay int
	// AddedDelay is how many ticks more this machine has taken, since it cannot afford its rollbacks.
	AddedDelay int
	// Lead is how many ticks this machine runs ahead of the others.
	Lead float64

	// Rollbacks counts rewinds. The depths are in ticks.
	Rollbacks           int
	LastDepth, MaxDepth int
	MeanDepth           float64
	// StalledTicks counts the ticks lost to a full prediction window.
	StalledTicks int
	// Desyncs counts the times that this machine's state began to differ from another's, whichever was wrong.
	Desyncs int
	// Resyncs counts repairs of this machine's state, and Rejoins its entries
	// into the running match.
	Resyncs, Rejoins int
	// ReplacedInputs counts this machine's frames whose input came too late for a referee.
	ReplacedInputs int

	// StepCost is the time that the game's Step takes, SnapshotCost that of copying its state, and
	// ChecksumCost that of hashing it. They need Config.Stopwatch.
	StepCost, SnapshotCost, ChecksumCost rollback.Cost

	// Checked is the last frame whose checksum equalled another machine's,
	// and Checksum is that checksum.
	Checked  sim.Frame
	Checksum uint64

	// PacketsSent and BytesSent count payload, over all links. Refused counts
	// the incoming packets that broke the protocol.
	PacketsSent, BytesSent int64
	Refused                int
}

// LinkStats are the measurements of the link to one machine.
type LinkStats struct {
	// Seats holds the other machine's. It is empty for a referee, and where there is no link.
	Seats sim.SeatSet
	// RoundTrip is a recent mean, and Jitter how far from that a sample tends to lie. LossPercent is of the
	// incoming packets of about 2 s. All three are 0 until they are measured, and while either machine is not
	// playing. For inputs that come through a referee they are of that path, as far as this machine can tell.
	RoundTrip, Jitter time.Duration
	LossPercent       float64
	// Rollbacks counts those that corrected a prediction of the other machine's input. The depths
	// are in ticks, from its first wrong one.
	Rollbacks int
	MaxDepth  int
	MeanDepth float64
	// StalledTicks counts the ticks that waited for it. With a referee, all wait for the referee.
	StalledTicks int
	// Desyncs counts the times that its state began to differ from this machine's.
	Desyncs int
}

func (l *LinkStats) measure(meter *timesync.Meter) {
	l.RoundTrip, l.Jitter = meter.RoundTrip()
	l.LossPercent = 100 * meter.Loss()
}

// Stats returns the match's measurements so far.
func (m *Match[S, I, E]) Stats() Stats {
	s := m.driver.stats(m.timeline.Stats())
	for i := range s.Links {
		if l := &s.Links[i]; l.Seats != 0 {
			caused := m.timeline.CausedBy(l.Seats.First())
			l.Rollbacks, l.MaxDepth, l.MeanDepth = caused.Rollbacks, caused.Max, float64(caused.Total)/float64(max(caused.Rollbacks, 1))
		}
	}
	return s
}

// measure takes the meters of some machines, and the worst of them.
func (s *Stats) measure(meters *timesync.Meters, machines agree.Set) {
	for m := range machines.All() {
		l := &s.Links[m]
		l.measure(&meters[m])
		s.Ping, s.Jitter, s.LossPercent = max(s.Ping, l.RoundTrip), max(s.Jitter, l.Jitter), max(s.LossPercent, l.LossPercent)
	}
}

func newStats(cfg *Config, rollbacks rollback.Stats, states *statesync.Sync) Stats {
	sync := states.Stats()
	s := Stats{
		Rollbacks: rollbacks.Rollbacks, LastDepth: rollbacks.LastDepth, MaxDepth: rollbacks.MaxDepth,
		MeanDepth: float64(rollbacks.TotalDepth) / float64(max(rollbacks.Rollbacks, 1)),
		Desyncs:   sync.Desyncs, Resyncs: sync.Repairs, Checked: sync.Checked, Checksum: sync.Checksum,
		StepCost: rollbacks.Step, SnapshotCost: rollbacks.Snapshot, ChecksumCost: rollbacks.Checksum, AddedDelay: rollbacks.AddedDelay,
	}
	for m, seats := range cfg.Machines {
		if PeerID(m) != cfg.Self {
			s.Links[m].Seats, s.Links[m].Desyncs = seats, states.Desyncs(agree.Machine(m))
		}
	}
	return s
}

func (p *peer) stats(rollbacks rollback.Stats) Stats {
	s := newStats(&p.cfg, rollbacks, p.sync)
	s.StalledTicks, s.Rejoins, s.Refused = p.pacer.StalledTicks(), p.rejoins, p.refused
	s.PacketsSent, s.BytesSent = p.links.Sent()
	for m := range p.cfg.Machines {
		s.Links[m].StalledTicks = p.pacer.StalledFor(agree.Machine(m))
	}
	if p.role.member() || p.role == ended && !p.self.Spectator() {
		others := p.group.Views.Others()
		s.measure(&p.member.meters, others)
		s.PassedOn = p.log.Seats(p.group.Detector.Relayed(others))
		s.Delay, s.Lead = p.member.delay.Ticks, p.pacer.Lead()
	}
	return s
}
