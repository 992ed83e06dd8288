package referee_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

// race is a game in which each seat gains what its input says, up to 3 a frame. An empty seat gains 4,
// as if a program played it better than anyone. Even seats are one team, and odd seats the other.
type race struct {
	Frames int32
	Points [2]int32
}

const (
	rate   = 60
	length = 50 * rate
)

type raceRules struct{}

func (raceRules) Init(*race, sim.Setup) {}

func (raceRules) Step(s *race, t *sim.Tick[uint8, struct{}]) {
	s.Frames++
	for seat, input := range t.Inputs {
		if t.Absent.Has(sim.Seat(seat)) {
			input = 4
		} else {
			input = min(input, 3)
		}
		s.Points[seat%2] += int32(input)
	}
}

const evens, odds sim.SeatSet = 0x55, 0xaa

var raceGame = sim.Game[race, uint8, struct{}]{Name: "race", Rules: raceRules{}, TickRate: rate, Result: func(s *race) (sim.SeatSet, bool) {
	if s.Points[0] >= s.Points[1] {
		return evens, s.Frames >= length
	}
	return odds, s.Frames >= length
}}

// lasting returns a race of so many seconds.
func lasting(seconds int32) sim.Game[race, uint8, struct{}] {
	game := raceGame
	game.Result = func(s *race) (ahead sim.SeatSet, over bool) {
		if s.Points[0] != s.Points[1] {
			ahead, _ = raceGame.Result(s)
		}
		return ahead, s.Frames >= seconds*rate
	}
	return game
}

// table is a ranked match on virtual time. Seat 0 is honest, and plays better than the odd seats.
type table struct {
	*testing.T
	network *netsim.Network
	referee *referee.Referee
	judge   *referee.Judge
	matches []*netplay.Match[race, uint8, struct{}]
	ports   []*port
	server  *port // the referee's
	tick    int
	stop    bool // ends play before the verdict
}

// port is a machine's transport, whose packets a cheat may change, hold back or drop.
type port struct {
	netplay.Transport
	tamper func(to netplay.PeerID, data []byte) []byte
	peek   func(netplay.Packet)
}

func (p *port) Receive() (netplay.Packet, bool) {
	packet, ok := p.Transport.Receive()
	if ok && p.peek != nil {
		p.peek(packet)
	}
	return packet, ok
}

func (p *port) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if p.tamper != nil {
		data = p.tamper(to, slices.Clone(data))
	}
	if data != nil {
		p.Transport.Send(to, lane, data)
	}
}

func newTable(t *testing.T, seats int) *table { return tableOf(t, raceGame, seats) }

func tableOf(t *testing.T, game sim.Game[race, uint8, struct{}], seats int) *table {
	tb := &table{T: t, network: netsim.NewNetwork(netsim.Link{RTT: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, LossPercent: 2}, 1)}
	setup, machines := sim.Setup{Seats: seats}, []sim.SeatSet{1, 2, 4, 8}[:seats]
	var err error
	tb.server = &port{Transport: tb.network.Connect(netplay.Referee)}
	tb.referee, err = referee.New(referee.Config{Machines: machines, TickRate: rate, Transport: tb.server, NoPause: true, NoLookAhead: true})
	tb.must(err)
	tb.judge, err = referee.NewJudge(game, setup, machines, []sim.SeatSet{evens & setup.AllSeats(), odds & setup.AllSeats()})
	tb.must(err)
	for id := range netplay.PeerID(seats) {
		p, reads := &port{Transport: tb.network.Connect(id)}, 0
		m, err := netplay.NewMatch(game, netplay.Config{Setup: setup, Machines: machines, Self: id, Transport: p, Refereed: true},
			netplay.Hooks[race, uint8, struct{}]{Input: func(seat sim.Seat, _ *race) uint8 {
				reads++
				return [...]uint8{3 + uint8(reads/20%2), uint8(reads / 20 % 2)}[seat%2]
			}})
		tb.must(err)
		tb.matches, tb.ports = append(tb.matches, m), append(tb.ports, p)
	}
	return tb
}

func (tb *table) must(err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// play runs until the match is decided, with a cheat's script before each tick.
func (tb *table) play(script func(second float64)) referee.Verdict {
	tb.Helper()
	for ; !tb.judge.Verdict().Decided && !tb.stop; tb.tick++ {
		if tb.tick > 300*rate {
			tb.Fatalf("nothing is decided: %+v", tb.referee.Status())
		}
		script(float64(tb.tick) / rate)
		for half := range time.Duration(2) {
			tb.network.Advance(time.Second / rate / 2)
			now := time.Unix(0, 0).Add((2*time.Duration(tb.tick) + half) * time.Second / rate / 2)
			tb.referee.Update(now)
			for id, m := range tb.matches {
				if err := m.Update(now); id == 0 {
					tb.must(err)
				}
			}
		}
		if tb.tick%6 == 0 {
			if segment := tb.referee.Unsaved(); segment != nil {
				tb.must(tb.judge.Add(segment))
			}
			tb.referee.Saved()
		}
	}
	return tb.judge.Verdict()
}

func (tb *table) cut(a, b netplay.PeerID, cut bool) {
	tb.network.SetCut(a, b, cut)
	tb.network.SetCut(b, a, cut)
}

// expect holds that seat 0 has won, and that its play did not suffer.
func (tb *table) expect(v referee.Verdict, forfeited sim.SeatSet) {
	tb.Helper()
	if !v.Winners.Has(0) || v.Winners&odds != 0 || v.Forfeited != forfeited {
		tb.Errorf("the verdict is %+v, want forfeits of %v", v, forfeited)
	}
	if s := tb.matches[0].Stats(); s.StalledTicks > 0 || s.ReplacedInputs > 0 || s.Resyncs > 0 {
		tb.Errorf("the honest player had %+v", s)
	}
}

// restory makes all the inputs of a batch the best there is.
func restory(own rulings.Batch) rulings.Batch {
	var story rulings.Stream
	story.Reset(own.Start)
	end, _ := own.End()
	story.Append(rulings.Run{Start: own.Start, End: end, Input: []byte{3}})
	_, batch, _ := story.Pack(nil, own.Start, end, 100)
	return batch
}

func TestNoCheatGainsAPointOrCostsOne(t *testing.T) {
	t.Run("fair play", func(t *testing.T) {
		tb := newTable(t, 2)
		v := tb.play(func(float64) {})
		tb.expect(v, 0)
		if v.Frame != length || tb.matches[0].Stats().Rollbacks == 0 || tb.matches[0].Stats().PassedOn != 0 {
			t.Errorf("%+v, after %+v", v, tb.matches[0].Stats())
		}
	})
	t.Run("cut the peer link", func(t *testing.T) {
		tb := newTable(t, 2)
		tb.expect(tb.play(func(second float64) { tb.cut(0, 1, second > 10) }), 0)
		if s := tb.matches[0].Stats(); s.PassedOn != odds&3 {
			t.Errorf("the inputs of %v came through the referee", s.PassedOn)
		}
	})
	t.Run("cut the server link while behind", func(t *testing.T) {
		tb := newTable(t, 2)
		tb.expect(tb.play(func(second float64) { tb.cut(1, netplay.Referee, second > 10) }), 2)
	})
	t.Run("leave while behind", func(t *testing.T) {
		tb := newTable(t, 2)
		v := tb.play(func(second float64) {
			if second == 10 {
				tb.matches[1].Leave()
			}
		})
		tb.expect(v, 2)
		if v.Frame > 11*rate {
			t.Errorf("the winner had to wait until frame %d", v.Frame)
		}
	})
	t.Run("never link", func(t *testing.T) {
		tb := newTable(t, 2)
		tb.expect(tb.play(func(float64) { tb.cut(1, netplay.Referee, true) }), 2)
	})
	t.Run("stay away until the other gives up", func(t *testing.T) {
		tb := newTable(t, 2)
		tb.expect(tb.play(func(second float64) {
			tb.cut(1, netplay.Referee, second > 5)
			if second == 20 {
				tb.matches[0].Leave()
			}
		}), 2)
	})
	t.Run("send two stories", func(t *testing.T) {
		tb := newTable(t, 2)
		told := 0
		tb.ports[1].tamper = func(to netplay.PeerID, data []byte) []byte {
			var hint rulings.Hint
			if to != 0 || hint.Decode(data) != nil {
				return data
			}
			hint.Own, told = restory(hint.Own), told+1
			return hint.Append(nil)
		}
		tb.expect(tb.play(func(float64) {}), 0)
		// Once it is caught it is not believed, so it causes no more rollbacks than its real inputs do.
		if s := tb.matches[0].Stats(); told < length/2 || s.Rollbacks > 2*length/20 {
			t.Errorf("%d lies caused %d rollbacks", told, s.Rollbacks)
		}
	})
	t.Run("hold inputs back", func(t *testing.T) {
		tb := newTable(t, 2)
		late := netsim.Link{RTT: 1600 * time.Millisecond}
		tb.expect(tb.play(func(second float64) {
			if second == 5 {
				tb.network.SetLink(1, netplay.Referee, late)
			}
		}), 2)
		if depth := tb.matches[0].Stats().MaxDepth; depth > rate/2 {
			t.Errorf("the honest player rolled back %d ticks", depth)
		}
	})
	t.Run("fake a slow link", func(t *testing.T) {
		// The cheat sits beside the server. So it reads each packet as that is sent, and may change its
		// own until they arrive.
		tb := newTable(t, 2)
		slow := netsim.Link{RTT: 500 * time.Millisecond}
		tb.network.SetLink(1, netplay.Referee, slow)
		tb.network.SetLink(netplay.Referee, 1, slow)
		tb.cut(0, 1, true)
		var given, seen, lookAhead sim.Frame
		tb.server.peek = func(p netplay.Packet) {
			var in rulings.Submission
			if p.From == 1 && in.Decode(p.Data, 2) == nil {
				end, _ := in.Own.End()
				given = max(given, end)
			}
		}
		tb.server.tamper = func(to netplay.PeerID, data []byte) []byte {
			var out rulings.Ruling
			if to == 1 && out.Decode(data) == nil && out.Ruled.Has(0) && tb.tick > 5*rate {
				seen, _ = out.Batches[0].End()
				lookAhead = max(lookAhead, seen-given)
			}
			return data
		}
		tb.expect(tb.play(func(float64) {}), 0)
		if lookAhead > 0 || seen < length-rate {
			t.Errorf("it saw up to frame %d, and as much as %d frames ahead", seen, lookAhead)
		}
	})
	t.Run("flood", func(t *testing.T) {
		tb := newTable(t, 2)
		var last []byte
		tb.ports[1].tamper = func(to netplay.PeerID, data []byte) []byte {
			last = data
			return data
		}
		v := tb.play(func(second float64) {
			for i := 0; i < 100 && second > 5 && second < 15; i++ {
				junk := [...][]byte{last, {byte(wire.KindSubmission), 0xff}, make([]byte, 1000)}[i%3]
				tb.ports[1].Transport.Send([...]netplay.PeerID{0, netplay.Referee}[i%2], netplay.Lossy, junk)
			}
		})
		// A flood drowns its own sender's inputs, and so is an absence, in which the game's program plays.
		if s := tb.matches[0].Stats(); !v.Winners.Has(0) || s.StalledTicks > 0 || s.ReplacedInputs > 0 || s.Refused == 0 || tb.referee.Status().Refused == 0 {
			t.Errorf("the verdict is %+v, and the honest player had %+v", v, s)
		}
	})
	t.Run("come back in the last second", func(t *testing.T) {
		tb := newTable(t, 2)
		tb.expect(tb.play(func(second float64) { tb.cut(1, netplay.Referee, second > 1 && second < 49) }), 2)
	})
	t.Run("leave and come back again and again", func(t *testing.T) {
		tb := newTable(t, 2)
		tb.expect(tb.play(func(second float64) { tb.cut(1, netplay.Referee, int(second)%12 > 0) }), 2)
	})
	t.Run("pretend to catch up", func(t *testing.T) {
		// The empty seat wins the race, and is away for longer than a leaver may be.
		for _, until := range []float64{115, 199} {
			tb := tableOf(t, lasting(116), 2)
			tb.ports[1].tamper = func(to netplay.PeerID, data []byte) []byte {
				var in rulings.Submission
				if in.Decode(data, 2) != nil || tb.tick < 20*rate || float64(tb.tick) > until*rate {
					return data
				}
				if tb.tick > 50*rate {
					in.Own.Runs, in.Checksum.Frame = nil, sim.Frame(tb.tick/2)
				} else {
					in.Own = restory(in.Own)
				}
				return in.Append(nil, 2)
			}
			v := tb.play(func(float64) {})
			tb.expect(v, 2)
			if v.Frame != 116*rate {
				t.Errorf("it was not believed: %+v", v)
			}
		}
	})
	t.Run("an accomplice on the other team", func(t *testing.T) {
		// Seat 2 plays with seat 0, and for the odd seats. All three cut seat 0 off, lie to it, and at last leave.
		tb := newTable(t, 4)
		for _, p := range tb.ports[1:] {
			p.tamper = func(to netplay.PeerID, data []byte) []byte {
				var submission rulings.Submission
				if to != netplay.Referee || submission.Decode(data, 4) != nil {
					return data
				}
				submission.Checksum.Hash, submission.Pauses = 1, true
				return submission.Append(nil, 4)
			}
		}
		tb.expect(tb.play(func(second float64) {
			for other := range netplay.PeerID(3) {
				tb.cut(0, other+1, second > 10)
			}
			if second == 30 {
				tb.matches[2].Leave()
			}
		}), 4)
	})
}
