package statesync

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/link/linktest"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// side is a machine with only its states. All inputs are zero.
type side struct {
	*Sync
	*linktest.Machine
	self     agree.Machine
	timeline *rollback.Timeline[probe.State, probe.Input, probe.Effect]
	faults   []Fault
	unstable int
}

func newSide(t *testing.T, self agree.Machine) *side {
	game, setup := probe.Game(), sim.Setup{Seats: 1}
	timeline, err := rollback.New(game, setup, 0, rollback.Hooks[probe.State, probe.Input, probe.Effect]{})
	if err != nil {
		t.Fatal(err)
	}
	states, _ := game.StateLayout()
	inputs, _ := game.InputLayout()
	header, _ := replay.HeaderOf(game, setup)
	s := &side{Machine: linktest.New(self), self: self, timeline: timeline}
	s.Sync = New(s.Clock, s.Links, timeline, Game[probe.State, probe.Input]{States: states, Inputs: inputs, Header: header}, Config{
		Self: self, Machines: []sim.SeatSet{1, 2}, OnMismatch: func(Mismatch) {},
		OnRepair: func(f Fault) { s.faults = append(s.faults, f) }, OnUnstable: func() { s.unstable++ },
	})
	return s
}

// play confirms the next checkpoint, after changing the state behind the game's back if asked to.
func (s *side) play(corrupt bool) {
	if corrupt {
		probe.Corrupt(s.timeline.Newest(), 1)
	}
	for range wire.CheckpointEvery {
		s.timeline.Add(0, 0, 1)
		s.timeline.Step()
		if !corrupt || s.timeline.Head()%wire.CheckpointEvery == 0 {
			s.Confirm(s.timeline.Head())
		}
	}
}

// compare has a guest compare with the host, and carries any repair through.
func compare(t *testing.T, guest, host *side) {
	guest.Offer(0, host.Newest(), host.Checksum())
	guest.CompareAll(agree.Only(0), 0)
	for range 2 {
		if _, err := guest.Fetch(); err != nil {
			t.Fatal(err)
		}
		for _, packet := range guest.Sent[0] {
			var pull Pull
			if err := pull.Decode(packet); err != nil {
				t.Fatal(err)
			}
			host.OnPull(guest.self, &pull, 0)
		}
		host.Upload()
		for _, packet := range host.Sent[guest.self] {
			if err := guest.OnChunk(0, packet, 0); err != nil {
				t.Fatal(err)
			}
		}
		guest.Sent[0], host.Sent[guest.self] = nil, nil
	}
}

// pair returns two machines that have agreed on a checkpoint.
func pair(t *testing.T) (host, guest *side) {
	host, guest = newSide(t, 0), newSide(t, 1)
	host.play(false)
	guest.play(false)
	compare(t, guest, host)
	if trusted, _ := guest.Trusted(); trusted != wire.CheckpointEvery || guest.Stats().Checked != trusted {
		t.Fatalf("frame %d is trusted", trusted)
	}
	return host, guest
}

func TestWhicheverSideIsWrongIsTheOneRepaired(t *testing.T) {
	for _, hostIsWrong := range []bool{false, true} {
		host, guest := pair(t)
		host.play(hostIsWrong)
		guest.play(!hostIsWrong)
		compare(t, guest, host)
		wrong, right := guest, host
		if hostIsWrong {
			wrong, right = host, guest
		}
		if len(right.faults) != 0 || len(wrong.faults) != 1 || wrong.faults[0].Fields[0].Path != "State.Planted" ||
			host.Checksum() != guest.Checksum() || host.timeline.State(24).Planted != 0 {
			t.Errorf("host is wrong %t: its faults are %v, and the guest's %v", hostIsWrong, host.faults, guest.faults)
		}
	}
}

func TestRepairsAreHeldBackAfterThreeInARow(t *testing.T) {
	host, guest := pair(t)
	for range 5 {
		host.play(false)
		guest.play(true)
		compare(t, guest, host)
	}
	if len(guest.faults) != repairBurst || guest.unstable != 1 {
		t.Fatalf("%d repairs, and unstable %d times", len(guest.faults), guest.unstable)
	}
	guest.Wait(repairGap)
	compare(t, guest, host)
	if len(guest.faults) != repairBurst+1 {
		t.Errorf("%d repairs after the wait", len(guest.faults))
	}
}

func TestAPeerIsSentFiveStatesInARow(t *testing.T) {
	host := newSide(t, 0)
	for id := range uint16(20) {
		host.OnPull(9, &Pull{ID: id + 1}, 0)
		host.Upload()
	}
	// Each is a probe and a chunk.
	if len(host.Sent[9]) != 2*statesInARow {
		t.Errorf("%d packets", len(host.Sent[9]))
	}
}

func TestASenderCannotStartOneStateAfterAnother(t *testing.T) {
	guest := newSide(t, 1)
	guest.Request(0)
	for hash := range uint64(100) {
		guest.Wait(10 * time.Millisecond)
		if _, err := guest.Fetch(); err != nil {
			t.Fatal(err)
		}
		chunk := Chunk{ID: guest.Transfer().ID, Hash: hash, Size: len(guest.checkpoints.export(0).data)}
		if err := guest.OnChunk(0, chunk.Append(nil), 0); err != nil {
			t.Fatal(err)
		}
	}
	if id := guest.Transfer().ID; id != 3 {
		t.Errorf("%d downloads in a second", id)
	}
}
