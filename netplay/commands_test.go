package netplay_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/probe/probetest"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

func commandGame() probeGame { return probe.WithCommands(probe.Game()) }

// The oracle holds each process's commands against the confirmed frames.
func TestCommandsComeExactlyOnceUnderChaos(t *testing.T) {
	t.Parallel()
	var runs, commands, rejoins, spectators int
	rollbacktest.EachSeed(t, 1, 24, func(seed uint64) error {
		_, cfg := probetest.Of(netplaytest.Chaos(seed, 0, 0))
		cfg.Commander = probe.Commander[probe.State]
		result, err := netplaytest.Run(commandGame(), cfg)
		if err != nil {
			return fmt.Errorf("%w\nthe faults were %v", err, cfg.Faults)
		}
		runs, commands, spectators = runs+1, commands+result.Commands, spectators+len(result.Spectators)
		for _, peer := range result.Peers {
			rejoins += peer.Stats.Rejoins
		}
		return nil
	})
	t.Logf("%d runs had %d commands, %d rejoins and %d spectators", runs, commands, rejoins, spectators)
	if runs > 1 && (commands < 500*runs || rejoins < runs/2 || spectators == 0) {
		t.Error("that is too few to show anything")
	}
}

// commandRig is a rig whose machines note the commands that they confirm.
type commandRig struct {
	*probeRig
	game      probeGame
	confirmed map[netplay.PeerID][]rollback.Issued
}

func newCommandRig(t *testing.T, seats int, link string) *commandRig {
	r := &commandRig{newRig[probe.State, probe.Input, probe.Effect](t, seats, link), commandGame(), map[netplay.PeerID][]rollback.Issued{}}
	for id := range netplay.PeerID(seats) {
		r.join(netplay.Config{Self: id, PlayerSetups: []sim.Command{probe.Hero.With(uint32(id) + 1)}})
	}
	return r
}

func (r *commandRig) join(cfg netplay.Config) *machine[probe.State, probe.Input, probe.Effect] {
	hooks := probePlayer(cfg.Self)
	hooks.Confirm = func(c rollback.Confirmation[probe.State, probe.Input]) {
		for _, command := range c.Commands {
			r.confirmed[cfg.Self] = append(r.confirmed[cfg.Self], rollback.Issued{Frame: c.Frame - 1, Command: command})
		}
	}
	return r.add(r.game, cfg, hooks)
}

func (r *commandRig) send(id sim.Seat, command sim.Command) {
	r.t.Helper()
	if err := r.machines[id].Send(id, command); err != nil {
		r.t.Fatal(err)
	}
}

// count returns how many commands of a name a machine has confirmed.
func (r *commandRig) count(id netplay.PeerID, name string) (n int) {
	for _, c := range r.confirmed[id] {
		if c.Name == name {
			n++
		}
	}
	return n
}

func (r *commandRig) cutOff(id netplay.PeerID, sending, hearing bool) {
	for other := range netplay.PeerID(r.seats) {
		r.SetCut(id, other, sending)
		r.SetCut(other, id, hearing)
	}
}

var largest = probe.Map.With([sim.MaxCommandSize / 4]uint32{1})

func TestADroppedMachineSendsAgainJustWhatWasCutOff(t *testing.T) {
	r := newCommandRig(t, 3, "rtt=60ms")
	r.run(second)
	r.cutOff(2, false, true)
	r.send(2, probe.Order.With(1)) // the others get it, but it never hears so
	r.run(20)
	r.cutOff(2, true, true)
	r.send(2, probe.Order.With(2)) // only its own prediction has it
	r.run(3 * second)
	r.send(2, probe.Order.With(3)) // no frame has it
	if pending := r.machines[2].Status().PendingCommands; pending != 3 || r.count(0, "order") != 1 {
		t.Fatalf("%d are pending, and the others have %v", pending, r.confirmed[0])
	}
	r.cutOff(2, false, false)
	r.until(3*second, "none is pending", func() bool { return r.machines[2].Status().PendingCommands == 0 })
	r.run(second)
	var orders []uint32
	for _, c := range r.confirmed[0] {
		for _, order := range probe.Order.In([]sim.Command{c.Command}) {
			orders = append(orders, order)
		}
	}
	if fmt.Sprint(orders) != "[1 2 3]" || r.count(0, "hero") != 3 || r.machines[2].count(netplay.Dropped) != 1 {
		t.Errorf("the match has the orders %v and %d setups, after %v", orders, r.count(0, "hero"), r.machines[2].events)
	}
}

// strandAfter has machine 2 dropped with a command on its way, and then lose the others for good
// at an event of its return.
func strandAfter(t *testing.T, event netplay.EventKind) *commandRig {
	r := newCommandRig(t, 3, "rtt=60ms")
	r.run(second)
	r.cutOff(2, true, true)
	r.send(2, probe.Order.With(1))
	r.run(3 * second)
	r.cutOff(2, false, false)
	r.until(2*second, "it is "+event.String(), func() bool { return r.machines[2].count(event) == 1 })
	r.cutOff(2, true, true)
	r.run(17 * second)
	return r
}

func TestAMachineThatIsLeftAloneKeepsItsCommands(t *testing.T) {
	r := strandAfter(t, netplay.Dropped)
	if r.count(2, "order") != 1 || r.machines[2].count(netplay.CommandsInDoubt) != 0 {
		t.Errorf("it confirmed %v, after %v", r.confirmed[2], r.machines[2].events)
	}
}

func TestCommandsAreInDoubtWhenNoOneIsLeftToSay(t *testing.T) {
	r := strandAfter(t, netplay.Replaced)
	if r.count(2, "order") != 0 || r.machines[2].count(netplay.CommandsInDoubt) != 1 || r.machines[2].Status().PendingCommands != 0 {
		t.Errorf("it confirmed %v, after %v", r.confirmed[2], r.machines[2].events)
	}
}

func TestNothingIsShownBeforeTheFoundersSetups(t *testing.T) {
	r := newCommandRig(t, 3, "rtt=300ms")
	want := probe.State{}
	r.game.Rules.Init(&want, sim.Setup{Seed: 1})
	r.until(second, "all play", func() bool {
		playing := 0
		for _, m := range r.machines {
			if previous, _, _ := m.States(); m.Status().Phase == netplay.Playing {
				playing++
				if previous.Steps == 0 || previous.Steps == 1 && want.Steps == 1 && previous.History != want.History {
					t.Fatalf("a machine shows %+v", previous)
				} else if previous.Steps == 1 {
					want = *previous
				}
			}
		}
		return playing == 3
	})
	r.run(second)
	if c := r.confirmed[1]; len(c) != 3 || c[2] != (rollback.Issued{Command: sim.Command{Seat: 2, Name: "hero", Data: "\x03\x00\x00\x00"}}) || want.Steps != 1 {
		t.Errorf("the setups came as %+v", c)
	}
}

func TestARestartedPlayersSetupComesWithTheirFirstFrame(t *testing.T) {
	r := newCommandRig(t, 3, "rtt=60ms")
	r.run(second)
	r.machines = r.machines[:2]
	back := r.join(netplay.Config{Self: 2, Attempt: 1, PlayerSetups: []sim.Command{probe.Hero.With(9)}})
	r.run(3 * second)
	joined, last := back.events[len(back.events)-1], r.confirmed[0][len(r.confirmed[0])-1]
	if joined.Kind != netplay.Joined || last.Frame != joined.Frame || last.Data != probe.Hero.With(9).Data {
		t.Errorf("it %v, and the last command is %+v", joined, last)
	}
}

func TestWhatCannotBeSentIsRefusedAtOnce(t *testing.T) {
	r := newCommandRig(t, 2, "rtt=20ms")
	m := r.machines[0]
	_, badSetup := netplay.NewMatch(r.game, netplay.Config{Setup: sim.Setup{Seats: 1}, PlayerSetups: []sim.Command{probe.Hero.With(0)}}, probePlayer(0))
	for want, err := range map[string]error{
		"this machine has the seats [0]": m.Send(1, probe.Order.With(1)),
		"not one of Game.Commands":       m.Send(0, probe.Hero.With(1)),
		"has 4 bytes, not 1":             m.Send(0, sim.Command{Name: "order", Data: "x"}),
		"the most is 4096":               m.Send(0, sim.Command{Name: "map", Data: largest.Data + "x"}),
		"there is no hero 0":             badSetup,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	sent := 0
	for ; m.Send(0, largest) == nil; sent++ {
	}
	if err := m.Send(0, largest); !errors.Is(err, netplay.ErrTooManyCommands) || sent != 15 {
		t.Fatalf("after %d: %v", sent, err)
	}
	r.run(4 * second)
	if got := r.count(1, "map"); got != 4 {
		t.Errorf("%d came in 4 s", got)
	}
	r.run(12 * second)
	if got := r.count(1, "map"); got != sent || r.machines[1].Stats().Refused != 0 {
		t.Errorf("%d of %d came", got, sent)
	}
}

func TestALargeCommandIsNotRepeatedInEveryPacket(t *testing.T) {
	r := newCommandRig(t, 2, "rtt=200ms")
	r.run(2 * second)
	before := r.machines[0].Stats()
	r.send(0, largest)
	r.run(second)
	after := r.machines[0].Stats()
	bytes := after.BytesSent - before.BytesSent
	t.Log(bytes, "bytes")
	if r.count(1, "map") != 1 || bytes > 5*sim.MaxCommandSize || r.machines[1].Stats().StalledTicks > before.StalledTicks+2 {
		t.Errorf("it took %d bytes, and the other has %+v", bytes, r.machines[1].Stats())
	}
}

func TestEightLargeCommandsAtOnceReachASpectator(t *testing.T) {
	r := newCommandRig(t, 8, "rtt=40ms")
	r.join(netplay.Config{Self: netplay.FirstSpectator})
	r.tap = func(_, _ netplay.PeerID, data []byte) []byte {
		if len(data) > netplay.MaxPacketSize {
			t.Fatalf("a packet has %d bytes", len(data))
		}
		return data
	}
	r.run(2 * second)
	r.SetCut(0, 1, true) // so they are relayed too
	for seat := range sim.Seat(8) {
		r.send(seat, largest)
		r.send(seat, largest)
	}
	r.run(3 * second)
	if watched, relayed := r.count(netplay.FirstSpectator, "map"), r.count(1, "map"); watched != 16 || relayed != 16 {
		t.Errorf("the spectator has %d, and seat 1 has %d", watched, relayed)
	}
}

func TestGamesWithOtherCommandsDoNotPlayTogether(t *testing.T) {
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=20ms")
	other := commandGame()
	other.Commands = []sim.CommandKind{sim.NewCommand[uint16]("order", nil), probe.Deck, probe.Map}
	r.add(commandGame(), netplay.Config{Self: 0}, probePlayer(0))
	m := r.add(other, netplay.Config{Self: 1}, probePlayer(1))
	r.run(second)
	if !errors.Is(m.err, netplay.ErrIncompatible) || other.Version() == commandGame().Version() {
		t.Errorf("it ends with %v", m.err)
	}
}
