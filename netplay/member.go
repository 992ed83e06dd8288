package netplay

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/inputs"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// member is the dispatcher's part for a machine that plays. It runs the ticks and the
// exchange of inputs (this file), and carries changes of the group out on the timeline
// (changes.go). It knows nothing of roles.
type member struct {
	self   agree.Machine
	window sim.Frame
	emit   func(Event)

	clock *clock.Clock
	links *link.Links
	log   *inputs.Log

	pacer    *timesync.Pacer
	group    *membership.Group
	sync     *statesync.Sync
	exchange *inputs.Exchange
	acks     *inputs.Acks
	bench    *membership.Bench
	pause    membership.Pause
	meters   timesync.Meters
	delay    timesync.Delay

	in, out inputs.Packet // reused, so that a tick allocates nothing
}

// play runs the ticks that are due.
func (m *member) play(due int) {
	if m.pause.Holding() && due > 0 {
		due = m.hold(due)
	}
	// A correction is made even if no step follows: a stall must not hide it.
	if due > 0 && (m.log.Stale() || m.log.Full() || m.pacer.Stalled()) || due == 0 && m.log.Owes() {
		m.sync.Confirm(m.acks.Confirmable())
	}
	if due == 0 {
		return
	}
	for ; due > 0; due-- {
		m.exchange.ReadInput(m.delay.Ticks) // even in a stall: without prediction the others wait for this very input
		if m.acks.MustWait() {
			awaited := m.acks.Awaited()
			m.pacer.Stall(awaited)
			m.bench.Stalled(awaited, m.group.Views.Current().Members)
			continue
		}
		m.pacer.Stepped()
		m.bench.Stepped()
		m.log.Step()
		if frame := m.acks.Confirmable(); frame > m.log.Confirmed() {
			m.sync.Confirm(frame)
		}
		if m.exchange.Overtaken() {
			m.catchUp()
		}
	}
	if m.pacer.TuneDue() {
		m.tune()
	}
}

// catchUp takes extra steps while the others are ahead.
func (m *member) catchUp() {
	for extra := 0; m.exchange.Overtaken() && !m.pause.Holding() && m.pacer.MayCatchUp(extra) && m.behind() && !m.acks.MustWait(); extra++ {
		m.pacer.CatchUp()
		m.exchange.ReadInput(m.delay.Ticks)
		m.log.Step()
		m.sync.Confirm(m.acks.Confirmable())
	}
}

// tune sets the speed and the input delay.
func (m *member) tune() {
	views := &m.group.Views
	others := views.Others()
	if slowest := m.pacer.Tune(&m.meters, others&^m.group.Wants()); slowest {
		// Running slow to stay with a member costs time just as a stall does.
		m.bench.Charge(timesync.SlowdownCost, m.pacer.Trailing(&m.meters, others), views.Current().Members)
		m.group.Wake()
	}
	m.delay.Tune(m.clock, &m.meters, others, m.window)
}

func (m *member) behind() bool {
	for other := range m.group.Views.Others().All() {
		if m.meters[other].Behind(m.log.HeldFrom(other)-m.log.Head(), m.delay.Ticks) {
			return true
		}
	}
	return false
}

// checkState compares checksums and sees to repairs. An error is why a state was refused.
func (m *member) checkState() error {
	others, host := m.group.Views.Others(), m.group.Views.Current().Host
	m.sync.CompareAll(others, m.group.Detector.Reference(others, host))
	repaired, err := m.sync.Fetch()
	if repaired {
		m.sync.Confirm(m.acks.Confirmable())
	}
	if m.log.Machines().Len() == 1 {
		m.sync.TrustAll()
	}
	m.sync.RecheckIfUnmatched(others == 0, host == m.self)
	return err
}

// sendInputs sends every other member its packet.
func (m *member) sendInputs() {
	alert := m.group.Alert()
	if alert {
		progress := m.progress()
		m.group.Beat(&progress)
	}
	m.out.Epoch, m.out.Ack = uint8(m.group.Views.Current().Epoch), wire.Short(m.acks.Own())
	for to := range m.group.Views.Others().All() {
		if m.links.Up(to) {
			m.links.Send(to, m.packetFor(to, alert))
		}
	}
	if _, countdown := m.group.Countdown(); countdown > 0 {
		m.askOutsiders()
	}
}

// packetFor has each owner write its part of a member's packet.
func (m *member) packetFor(to agree.Machine, alert bool) []byte {
	out := &m.out
	m.exchange.Write(out, to)
	meter := &m.meters[to]
	out.HasReport = meter.Sending(m.clock, m.sync.Newest())
	if out.HasReport {
		checkpoint := m.sync.Newest()
		out.Report = meter.Report(m.clock, checkpoint, m.delay.Ticks)
		out.Checkpoint, out.Checksum = wire.Short(checkpoint), m.sync.Checksum()
	}
	out.Heartbeats.Set = 0
	if alert {
		wanted, held := m.group.Gossip(&out.Heartbeats, to)
		m.exchange.Relay(out, to, wanted, held)
	}
	return out.Append(m.links.Buffer())
}

// askOutsiders sends this machine's heartbeat to the machines outside its view.
func (m *member) askOutsiders() {
	beat := m.group.Heartbeat()
	beat.HasLast = false // one that this view has dropped is told so by Evicted
	ask := inputs.Packet{Epoch: m.out.Epoch, Ack: m.out.Ack}
	ask.Heartbeats.Add(m.self, &beat)
	for to := range m.group.Views.OutsidersToAsk().All() {
		m.links.Send(to, ask.Append(m.links.Buffer()))
	}
}

// onInputs checks the whole of an input packet and then, if this machine is a member, gives
// each owner its part.
func (m *member) onInputs(from agree.Machine, data []byte, waited time.Duration, isMember bool) error {
	in, views := &m.in, &m.group.Views
	if err := in.Decode(data); err != nil || !isMember {
		return err
	}
	beat := in.Heartbeats.Get(from)
	relation := views.RelateEpoch(in.Epoch)
	if beat != nil {
		relation = views.Relate(beat)
	}
	if relation == membership.Unrelated || !views.Current().Members.Has(from) {
		if beat != nil {
			views.TellIfDropped(from, beat.View)
		}
		return nil
	}
	if in.Heartbeats.Set != 0 && !views.Check(&in.Heartbeats, m.log.Horizon()) {
		return wire.ErrRefused
	}
	held := m.log.HeldFrom(from)
	ack, ok := m.exchange.Take(in, from, m.group.Wants())
	if !ok {
		return wire.ErrRefused
	}

	// The acknowledgement of a member that is a view ahead does not count: that view may
	// be without this machine.
	if relation != membership.Ahead {
		m.acks.Note(from, ack)
	}
	meter := &m.meters[from]
	meter.Received()
	if end := m.log.HeldFrom(from); end > held {
		meter.Arrived(m.pacer.Ahead(end, waited))
	}
	if in.HasReport {
		meter.OnReport(&in.Report, m.clock.Real()-waited)
		m.sync.Offer(from, in.Checkpoint.Near(m.log.Confirmed()), in.Checksum)
	}
	m.group.Detector.OnPacket(from, beat == nil, relation == membership.Same)
	if in.Heartbeats.Set != 0 {
		m.onHeartbeats(from, &in.Heartbeats)
	}
	return nil
}

func (m *member) onHeartbeats(from agree.Machine, beats *membership.Heartbeats) {
	// One at second hand counts only for a member that is not heard.
	for origin := range (beats.Set & (m.group.Wants() | agree.Only(from))).All() {
		beat, sent := beats.Of[origin], m.log.HeldFrom(m.self)
		switch m.group.OnHeartbeat(origin, beat) {
		case membership.Same:
			m.exchange.NoteDelivered(origin, min(beat.Held[m.self], sent))
			fallthrough
		case membership.Behind:
			m.acks.Note(origin, min(beat.Ack, sent))
		}
	}
}

// quit says that this machine is gone, once the members hold its last inputs or it is too
// late to wait. It reports whether they have all heard.
func (m *member) quit(late bool) (heard bool) {
	staying, unaware := m.group.Staying()
	if m.group.Gone(m.self) {
		return unaware == 0
	}
	if late || m.exchange.Undelivered(staying) == 0 {
		m.group.NoteGone(m.self)
	}
	// Those who are leaving too still wait to hear it.
	return m.group.Views.Others() == 0
}

// sayGoodbye quits with no update to come that would repeat it, so it uses both lanes.
func (m *member) sayGoodbye() {
	m.group.NoteGone(m.self)
	progress := m.progress()
	m.group.Beat(&progress)
	m.out.Epoch, m.out.Ack = uint8(m.group.Views.Current().Epoch), wire.Short(progress.Ack)
	for to := range m.group.Views.Others().All() {
		m.links.Send(to, m.packetFor(to, true))
		m.links.SendOn(to, true, m.packetFor(to, true))
	}
}
