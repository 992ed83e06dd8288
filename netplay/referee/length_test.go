package referee_test

import (
	"errors"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

// scribe is the transport of a referee with one player.
type scribe struct {
	netplay.Transport
	packet []byte
}

func (*scribe) Send(netplay.PeerID, netplay.Lane, []byte) {}

func (s *scribe) Receive() (p netplay.Packet, ok bool) {
	p.Data, s.packet = s.packet, nil
	return p, p.Data != nil
}

// scribble plays alone, with an input of some size that changes on every tick, and so many bytes of
// commands a second. It returns how long it was present, up to a limit, and how the match stands then.
func scribble(t *testing.T, tickRate, input, commands int, limit time.Duration) (time.Duration, referee.Status) {
	const step = 250 * time.Millisecond
	s := new(scribe)
	ref, err := referee.New(referee.Config{Machines: []sim.SeatSet{1}, Transport: s})
	if err != nil {
		t.Fatal(err)
	}
	var own rulings.Stream
	var runs []byte
	run, bundle := rulings.Run{Input: make([]byte, input)}, make([]byte, commands/4)
	for n := 0; ; n++ {
		own.Reset(run.End)
		run.Commands, run.Bundle = bundle, n
		for range tickRate / 4 {
			run.Start, run.End = run.End, run.End+1
			run.Input[0]++
			own.Append(run)
			run.Commands = nil
		}
		in := rulings.Submission{TickRate: uint8(tickRate), Sequence: uint16(n)}
		runs, in.Own, _ = own.Pack(runs[:0], 0, own.End(), netplay.MaxPacketSize)
		s.packet = in.Append(nil, 1)
		lasted := time.Duration(n) * step
		ref.Update(time.Unix(0, 0).Add(lasted))
		ref.Unsaved()
		ref.Saved()
		if status := ref.Status(); status.Phase == referee.Closed || status.Absent != 0 || lasted == limit {
			return lasted, status
		}
	}
}

func TestALogHoldsAnyRankedMatchAndHoursOfAStick(t *testing.T) {
	for _, c := range []struct {
		tickRate, input, commands int
		least                     time.Duration
	}{{240, sim.MaxInputSize, 6 << 10, 33 * time.Minute}, {120, 4, 0, 210 * time.Minute}} {
		lasted, status := scribble(t, c.tickRate, c.input, c.commands, c.least*11/10)
		if lasted < c.least || !status.TooLong || status.Phase != referee.Closed || status.Absent != 0 {
			t.Errorf("%+v lasted %v, and then had %+v", c, lasted, status)
		}
	}
}

func TestAMatchThatIsTooLongEndsForEveryoneWithTheReason(t *testing.T) {
	tb := &table{T: t, network: netsim.NewNetwork(netsim.Link{RTT: 20 * time.Millisecond}, 1)}
	machines := []sim.SeatSet{1, 2}
	ref, err := referee.New(referee.Config{Machines: machines, Transport: tb.network.Connect(netplay.Referee)})
	tb.must(err)
	for _, id := range []netplay.PeerID{0, 1, netplay.FirstSpectator} {
		m, err := netplay.NewMatch(raceGame, netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: machines, Self: id, Transport: tb.network.Connect(id), Refereed: true},
			netplay.Hooks[race, uint8, struct{}]{Input: func(sim.Seat, *race) uint8 { return 1 }})
		tb.must(err)
		tb.matches = append(tb.matches, m)
	}
	ref.Update(time.Unix(0, 0).Add(3*time.Second - 12*time.Hour))
	var now time.Time
	for tick := range time.Duration(6 * rate) {
		tb.network.Advance(time.Second / rate)
		now = time.Unix(0, 0).Add(tick * time.Second / rate)
		ref.Update(now)
		ref.Unsaved()
		ref.Saved()
		for _, m := range tb.matches {
			_ = m.Update(now) // it is repeated below
		}
	}
	for i, m := range tb.matches {
		if err, s := m.Update(now), m.Status(); !errors.Is(err, netplay.ErrTooLong) || s.Confirmed < 2*rate || s.Confirmed != ref.Status().Confirmed {
			t.Errorf("machine %d has %v, with %+v", i, err, s)
		}
	}
}

func TestATakeoverDoesNotLengthenAMatch(t *testing.T) {
	streams := make([]rulings.Stream, 1)
	streams[0].Append(rulings.Run{End: 12*3600*rate - rate, Kind: rulings.Absent})
	ref, err := referee.New(referee.Config{Machines: []sim.SeatSet{1}, Transport: new(scribe), Log: [][]byte{rulings.Segment(streams, rate, 0, streams[0].End())}})
	if err != nil {
		t.Fatal(err)
	}
	for second, want := range []bool{false, true} {
		ref.Update(time.Unix(int64(second), 0))
		if ref.Status().TooLong != want {
			t.Errorf("after %d s it has %+v", second, ref.Status())
		}
	}
}
