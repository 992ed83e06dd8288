package world

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/world/internal/flow"
	"github.com/retick/retick/netplay/world/internal/replica"
	"github.com/retick/retick/netplay/world/internal/wire"
)

// What a line takes from a client: four times what an honest one sends.
const (
	packetGap, packetBurst = inputGap / 4, 64
	// mostReads bounds the packets that one call reads from one link, to use or discard.
	mostReads = 256
)

// Remarks are limited for each player and, since all hear them, for the line.
const (
	chatGap, chatBurst         = 500 * time.Millisecond, 4
	lineChatGap, lineChatBurst = 125 * time.Millisecond, 16
)

// connection is a line's end of one link.
type connection struct {
	link     netplay.Transport
	sender   *replica.Sender // nil until the link is up
	origin   int64           // the tick of update number 0
	throttle flow.Throttle
	packets  *rate.Limiter
}

func (c *connection) tell(message []byte) {
	if c.sender != nil {
		c.link.Send(ClientPeer, netplay.Reliable, message)
	}
}

func (c *connection) bye(why wire.Reason) {
	c.link.Send(ClientPeer, netplay.Reliable, []byte{byte(wire.KindBye), byte(why)})
	c.sender = nil
}

func (l *Line[H, I, L]) greet(s *seat[H, I]) {
	s.sender, s.throttle = replica.NewSender(l.game.sizes(), uint8(s.id), l.game.Near), flow.NewThrottle(l.watch.now)
	// Players' updates fall on different ticks, so that they do not queue behind each other.
	period := l.game.period()
	s.origin = l.tick.Count - (l.tick.Count+int64(s.id))%period
	welcome := l.welcome
	welcome.Self, welcome.Origin = uint8(s.id), s.origin
	s.tell(welcome.Encode())
	s.tell(l.roster.Encode(&wire.Roster{}))
}

// receive reads a player's packets, and reports whether it asks to leave. It ignores
// what is malformed.
func (l *Line[H, I, L]) receive(s *seat[H, I]) (leaves bool) {
	for range mostReads {
		p, ok := s.link.Receive()
		switch {
		case !ok:
			return false
		case len(p.Data) == 0:
		case wire.Kind(p.Data[0]) == wire.KindLeave:
			return true
		case !l.watch.allows(s.packets):
		case wire.Kind(p.Data[0]) == wire.KindSay:
			l.relay(s, p.Data)
		case l.inputs.Decode(p.Data, l.game.input.Size()) == nil:
			l.take(s, &l.inputs, l.watch.now-p.Waited)
		}
	}
	return false
}

func (l *Line[H, I, L]) take(s *seat[H, I], p *wire.Inputs, arrived time.Duration) {
	s.heardAt, s.Away = l.tick.Count, false
	receipt := s.sender.Acknowledge(p.Ack)
	if receipt.Bytes > 0 {
		s.throttle.Delivered(l.watch.now, receipt.Bytes)
	}
	if receipt.Timed && p.Held < wire.MaxHeld {
		s.throttle.Timed(l.watch.now, receipt.SentAt, arrived-receipt.SentAt-p.Held, receipt.Size)
	}
	known := int(int16(uint16(s.queue.Taken()+int64(s.queue.Len())) - p.First))
	if known < 0 || known >= len(p.List) {
		return
	}
	for i := range p.List[known:] {
		in := &p.List[known+i]
		var timed flow.Timed[I]
		if l.game.input.Unpack(&l.input, in.Packed[:l.game.input.Size()]) == nil {
			timed.Input = l.game.Clamp(l.input)
		}
		if p.Compensate {
			timed.Saw = max(l.tick.Count+int64(int16(in.Saw-uint16(l.tick.Count))), 1)
		}
		s.queue.Push(timed)
	}
}

func (l *Line[H, I, L]) relay(s *seat[H, I], packet []byte) {
	var remark wire.Remark
	if remark.Decode(packet, wire.KindSay) != nil || remark.Text == "" || !l.watch.allows(s.chat) {
		return
	}
	if !l.watch.allows(l.chat) {
		s.tell(wire.Remark{Text: "Too many are talking, so that was not sent."}.Encode(wire.KindRemark))
		return
	}
	remark.From, remark.Name = uint8(s.id), l.roster[s.id].Name
	l.tellAll(remark.Encode(wire.KindRemark))
}

func (l *Line[H, I, L]) tellAll(message []byte) {
	for _, s := range l.seats {
		s.tell(message)
	}
}

// tellRoster sends what has changed among the members: at once if one came or went, and
// otherwise only when it is due.
func (l *Line[H, I, L]) tellRoster(due bool) {
	present := 0
	for id := range l.roster {
		if l.roster[id].Present {
			present++
		}
	}
	due = due || present != len(l.seats)
	for _, s := range l.seats {
		due = due || !l.roster[s.id].Present || l.roster[s.id].Away != s.Away
	}
	if !due {
		return
	}
	var roster wire.Roster
	for _, s := range l.seats {
		roster[s.id] = wire.Member{Present: true, Away: s.Away, Score: s.Score, Name: l.roster[s.id].Name}
		if s.Name != roster[s.id].Name {
			roster[s.id].Name = text.Clean(s.Name, text.MaxName)
		}
	}
	if roster != l.roster {
		l.tellAll(roster.Encode(&l.roster))
		l.roster = roster
	}
}

func (l *Line[H, I, L]) sendUpdates() {
	period := l.game.period()
	// Who goes first keeps changing, or a full uplink would always drop one player's packets.
	const stride = 101 // a prime above MaxPlayers
	for i := range l.seats {
		s := l.seats[(int64(i)+l.tick.Count/period*stride)%int64(len(l.seats))]
		since := l.tick.Count - s.origin
		if s.sender == nil || since%(period*(l.skips+1)) != 0 || !s.link.Up(ClientPeer) {
			continue
		}
		budget, ok := s.throttle.Budget(l.watch.now, s.sender.Behind())
		if !ok {
			continue
		}
		l.scene = replica.Scene{
			Number: wire.Number(since / period), Now: l.watch.now, Eye: l.physics.Place(&s.Hero), Actors: l.tick.history.actors,
			Own: wire.Own{
				Applied: uint16(s.queue.Taken()), Waiting: s.queue.Len(), RTT: s.throttle.RTT(),
				Hero: l.game.hero.Append(l.scene.Own.Hero[:0], &s.Hero),
			},
		}
		s.sender.Send(&l.scene, budget, flow.Overhead, func(packet []byte) {
			s.throttle.Sent(l.watch.now, len(packet))
			s.link.Send(ClientPeer, netplay.Lossy, packet)
		})
	}
}
