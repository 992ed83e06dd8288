//go:build !js

package udp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/serverless"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/transporttest"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"

	"github.com/retick/retick/game/examples/sumo/rules"
)

// playerVariable makes the test's program a player. It holds its Machines, as JSON.
const playerVariable = "SUMOUDP_PLAYER"

func TestMain(m *testing.M) {
	var machines Machines
	if json.Unmarshal([]byte(os.Getenv(playerVariable)), &machines) == nil {
		play(&machines)
		return
	}
	m.Run()
}

// progress is a line that a player prints.
type progress struct {
	Frame   sim.Frame
	Hash    uint64
	Absent  sim.SeatSet
	Resumed bool
	Rejoins int
	Resyncs int
}

// play prints every tenth confirmed frame, until its standard input is closed.
func play(machines *Machines) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	layout, _ := rules.Game.StateLayout()
	var line progress
	ticks, out := 0, json.NewEncoder(os.Stdout)
	s := session.Online(ctx, session.Config[rules.State, rules.Input, rules.Bump]{
		Game: rules.Game, Ephemeral: true, Log: slog.New(slog.DiscardHandler),
		Hooks: netplay.Hooks[rules.State, rules.Input, rules.Bump]{
			Input: func(seat sim.Seat, _ *rules.State) rules.Input {
				ticks++
				return rules.Left << ((ticks/7 + int(seat)) % 4)
			},
			Confirm: func(c rollback.Confirmation[rules.State, rules.Input]) {
				if c.Frame%10 == 0 {
					line.Frame, line.Hash, line.Absent = c.Frame, layout.Hash(c.State), c.Absent
					out.Encode(line)
				}
			},
		},
	}, session.Launch{Finder: machines.Finder()}, lobby.RoomSpec{Seats: 2})
	for view := range s.Updates() {
		line.Resumed, line.Rejoins, line.Resyncs = view.Resumed, view.Stats.Rejoins, view.Stats.Resyncs
		if view.Err != nil {
			fmt.Fprintln(os.Stderr, view.Err)
		}
	}
}

// freeAddresses returns some on loopback that nothing used a moment ago.
func freeAddresses(t *testing.T, n int) (addresses []netip.AddrPort) {
	for range n {
		conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		addresses = append(addresses, conn.LocalAddr().(*net.UDPAddr).AddrPort())
	}
	return addresses
}

type process struct {
	*testing.T
	*exec.Cmd
	lines *bufio.Scanner
}

func start(t *testing.T, machines Machines) process {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	text, _ := json.Marshal(machines)
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), playerVariable+"="+string(text)), os.Stderr
	out, _ := cmd.StdoutPipe()
	cmd.StdinPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); cmd.Wait() })
	return process{t, cmd, bufio.NewScanner(out)}
}

// until reads up to a line that is as wanted.
func (p process) until(what string, wanted func(progress) bool) (line progress) {
	p.Helper()
	for p.lines.Scan() {
		if json.Unmarshal(p.lines.Bytes(), &line) == nil && wanted(line) {
			return line
		}
	}
	p.Fatalf("a player ended at %+v, before %s", line, what)
	return line
}

func TestAKilledProcessRejoinsItsMatch(t *testing.T) {
	addresses := freeAddresses(t, 2)
	players := [2]process{start(t, Machines{addresses, 0}), start(t, Machines{addresses, 1})}
	agree := func(frame sim.Frame) (lines [2]progress) {
		for i, p := range players {
			lines[i] = p.until(fmt.Sprint("frame ", frame), func(line progress) bool { return line.Frame == frame })
		}
		if lines[0].Hash != lines[1].Hash || lines[0].Absent|lines[1].Absent != 0 || lines[0].Resyncs+lines[1].Resyncs > 0 {
			t.Fatalf("the players have %+v", lines)
		}
		return lines
	}
	before := agree(120) // the discs move from frame 90

	for _, victim := range []int{1, 0} {
		players[victim].Process.Kill()
		players[victim].Wait()
		players[victim] = start(t, Machines{addresses, victim})
		back := players[victim].until("it rejoined", func(line progress) bool { return line.Rejoins == 1 && line.Absent == 0 })
		after := agree(back.Frame + 30)
		if !back.Resumed || back.Frame < before[0].Frame || after[0].Hash == before[0].Hash {
			t.Errorf("machine %d came back with %+v, from %+v to %+v", victim, back, before, after)
		}
		before = after
	}
}

func TestTheTransportKeepsTheContract(t *testing.T) {
	transporttest.Test(t, func(t *testing.T) (network transporttest.Network) {
		addresses, links := freeAddresses(t, 3), make([]serverless.Links, 3)
		open := func(self netplay.PeerID) netplay.Transport {
			var err error
			links[self], err = (&Machines{addresses, int(self)}).link()
			if err != nil {
				panic(err)
			}
			t.Cleanup(links[self].Close)
			return links[self].Transport
		}
		for self := range netplay.PeerID(len(links)) {
			network.Transports = append(network.Transports, open(self))
			network.Wakes = append(network.Wakes, links[self].Wake)
		}
		network.Restart = func(self netplay.PeerID) netplay.Transport {
			links[self].Close()
			return open(self)
		}
		return network
	})
}
