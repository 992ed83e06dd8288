package inputs

import (
	"math"
	"testing"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/link/linktest"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const window = 8

// side is one of three machines, with only its inputs.
type side struct {
	*Exchange
	*Acks
	log      *Log
	timeline *rollback.Timeline[probe.State, probe.Input, probe.Effect]
}

func newSide(t *testing.T, self agree.Machine) side {
	setup := sim.Setup{Seats: 3}
	timeline, err := rollback.New(probe.Game(), setup, Room(window), rollback.Hooks[probe.State, probe.Input, probe.Effect]{})
	if err != nil {
		t.Fatal(err)
	}
	layout, _ := probe.Game().InputLayout()
	player := probe.Player[probe.State](1, sim.Seat(self))
	log := NewLog(timeline, layout, func(sim.Seat, *probe.State) probe.Input { return player(nil) }, setup.AllSeats(), []sim.SeatSet{1, 2, 4})
	s := side{NewExchange(linktest.New(self).Clock, log, self, window), NewAcks(log, self, window), log, timeline}
	s.SetMembers(agree.First(3)&^agree.Only(self), math.MaxInt32)
	return s
}

func (s side) step() {
	if !s.MustWait() {
		s.ReadInput(1)
		s.log.Step()
	}
	s.timeline.Confirm(s.Confirmable())
}

// send carries a packet, with the third machine's inputs if the receiver wants them.
func send(t *testing.T, from, to side, wanted agree.Set) {
	out, held := Packet{Ack: wire.Short(from.Own())}, to.log.HeldFromEach()
	from.Write(&out, to.Acks.self)
	from.Relay(&out, to.Acks.self, wanted, &held)
	var in Packet
	if err := in.Decode(out.Append(nil)); err != nil {
		t.Fatal(err)
	}
	ack, ok := to.Take(&in, from.Acks.self, wanted)
	if !ok {
		t.Fatalf("an honest packet was refused: %+v", in)
	}
	to.Note(from.Acks.self, ack)
}

func TestAFrameIsConfirmedOnlyWhenEveryMachineHoldsIt(t *testing.T) {
	sides, random := []side{newSide(t, 0), newSide(t, 1), newSide(t, 2)}, rng.New(1)
	hashes := map[sim.Frame]uint64{}
	for range 20000 {
		i, j := random.IntN(3), random.IntN(3)
		if i != j {
			send(t, sides[i], sides[j], agree.Only(agree.Machine(3-i-j))&agree.Set(random.Uint64()))
			continue
		}
		s := sides[i]
		s.step()
		frame := s.log.Confirmed()
		for _, other := range sides {
			if held := other.log.HeldFromEach(); min(held[0], held[1], held[2]) < frame {
				t.Fatalf("frame %d is confirmed, but a machine holds only %v", frame, held)
			}
		}
		if held := s.log.HeldFromEach(); s.log.Head() > min(held[0], held[1], held[2])+window {
			t.Fatalf("frame %d is more than a window past %v", s.log.Head(), held)
		}
		hash := s.timeline.State(frame).History
		if known, ok := hashes[frame]; ok && known != hash {
			t.Fatalf("two machines differ on frame %d", frame)
		}
		hashes[frame] = hash
	}
	if s := sides[0]; s.log.Confirmed() < 1000 || s.timeline.Stats().Rollbacks == 0 {
		t.Errorf("only %d frames, with %+v", s.log.Confirmed(), s.timeline.Stats())
	}
}

func TestNothingPastTheCeilingIsAcknowledgedOrConfirmed(t *testing.T) {
	sides := []side{newSide(t, 0), newSide(t, 1), newSide(t, 2)}
	sides[0].SetMembers(0b110, 5)
	for range 100 {
		for i, s := range sides {
			s.step()
			send(t, s, sides[(i+1)%3], 0)
			send(t, s, sides[(i+2)%3], 0)
		}
	}
	for i, s := range sides {
		if s.log.Confirmed() != 5 || !s.MustWait() {
			t.Errorf("machine %d has confirmed frame %d", i, s.log.Confirmed())
		}
	}
}

func TestOneBadRelayVoidsTheWholePacket(t *testing.T) {
	s := newSide(t, 0)
	p := Packet{Own: Batch{Runs: []byte{3, 1, 0}}, Relayed: agree.Only(2)}
	p.Relays[2].Runs = []byte{3, 1}
	if _, ok := s.Take(&p, 1, agree.Only(2)); ok || s.log.HeldFrom(1) != 0 {
		t.Errorf("taken %t, up to frame %d", ok, s.log.HeldFrom(1))
	}
	if _, ok := s.Take(&p, 1, 0); !ok || s.log.HeldFrom(1) != 3 || s.log.HeldFrom(2) != 0 {
		t.Error("a relay that was not wanted was not just skipped")
	}
}
