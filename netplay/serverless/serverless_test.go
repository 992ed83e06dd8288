package serverless

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// party is some machines on a simulated network, in a bubble of package synctest.
type party struct {
	*testing.T
	machines int
	game     sim.Game[probe.State, probe.Input, probe.Effect]

	mu         sync.Mutex
	network    *netsim.Network
	advancedAt time.Time

	all []*process
}

type process struct {
	*session.Session[probe.State, probe.Input, probe.Effect]
	*session.View[probe.State]
	replay    bytes.Buffer
	confirmed map[[2]int]probe.State // by the view's Match, and frame
}

func withParty(t *testing.T, machines int, test func(*party)) {
	synctest.Test(t, func(t *testing.T) {
		link := netsim.Link{RTT: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, LossPercent: 10}
		test(&party{T: t, machines: machines, game: probe.Game(), network: netsim.NewNetwork(link, 1), advancedAt: time.Now()})
	})
}

// port is a simulated transport that keeps the bubble's time.
type port struct {
	*party
	inner netplay.Transport
}

func (p *party) locked(use func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.network.Advance(time.Since(p.advancedAt))
	p.advancedAt = time.Now()
	use()
}

func (p port) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	p.locked(func() { p.inner.Send(to, lane, data) })
}

func (p port) Receive() (packet netplay.Packet, ok bool) {
	p.locked(func() { packet, ok = p.inner.Receive() })
	return packet, ok
}

func (p port) Up(id netplay.PeerID) (up bool) {
	p.locked(func() { up = p.inner.Up(id) })
	return up
}

// start runs a process. An earlier one of its machine is cut off with no word, as if it were killed.
func (p *party) start(self netplay.PeerID, launch session.Launch, spec lobby.RoomSpec) *process {
	links := Links{Machines: p.machines, Self: self, Code: "K7PM"}
	p.locked(func() { links.Transport = port{p, p.network.Connect(self)} })
	launch.Finder = Finder(func(context.Context, session.Request) (Links, error) { return links, nil })
	w, player := &process{View: new(session.View[probe.State]), confirmed: map[[2]int]probe.State{}}, probe.Player[probe.State](1, sim.Seat(self))
	w.Session = session.Online(p.Context(), session.Config[probe.State, probe.Input, probe.Effect]{
		Game: p.game, Ephemeral: true, Replay: &w.replay, Log: slog.New(slog.DiscardHandler),
		Hooks: netplay.Hooks[probe.State, probe.Input, probe.Effect]{
			Input: func(sim.Seat, *probe.State) probe.Input { return player(nil) },
			Confirm: func(c rollback.Confirmation[probe.State, probe.Input]) {
				w.confirmed[[2]int{w.Match, int(c.Frame)}] = *c.State
			},
		},
	}, launch, spec)
	p.Cleanup(w.Wait)
	p.all = append(p.all, w)
	return w
}

func (p *party) player(self netplay.PeerID) *process {
	return p.start(self, session.Launch{Name: []string{"Ann", "Bo", "Cy"}[self]}, lobby.RoomSpec{Seats: p.machines})
}

func (p *party) until(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(12 * time.Second); ; time.Sleep(8 * time.Millisecond) {
		for _, w := range p.all {
			w.View = w.Update()
		}
		if holds() {
			return
		}
		if time.Now().After(deadline) {
			for _, w := range p.all {
				p.Logf("%v, match %d: %v, %+v, %+v", w.Stage, w.Match, w.Err, w.Status, w.Roster)
			}
			p.Fatal("it never came about that", what)
		}
	}
}

// playTogether waits until some processes all play, and have confirmed equal states for a second.
func (p *party) playTogether(processes ...*process) {
	p.Helper()
	first := processes[0]
	p.until("all play", func() bool {
		return !slices.ContainsFunc(processes, func(w *process) bool {
			return w.Stage != session.Running || w.Status.Phase != netplay.Playing || w.Status.Absent&first.Status.Local != 0 || first.Status.Absent&w.Status.Local != 0
		})
	})
	frame := first.Status.Frame + 120
	p.until("all confirm a later frame", func() bool {
		return !slices.ContainsFunc(processes, func(w *process) bool { return w.Status.Confirmed < frame || w.Stats.Checked < frame })
	})
	for _, w := range processes {
		if state, ok := w.confirmed[[2]int{w.Match, int(frame)}]; !ok || state != first.confirmed[[2]int{first.Match, int(frame)}] || w.Stats.Desyncs+w.Stats.Refused > 0 {
			p.Fatalf("at frame %d seats %v have %+v, with %+v", frame, w.Status.Local, state, w.Stats)
		}
	}
}

func TestASessionHasNamesRematchesAndAReplay(t *testing.T) {
	withParty(t, 2, func(p *party) {
		ann := p.start(0, session.Launch{Name: "Ann", LocalPlayers: 2}, lobby.RoomSpec{Seats: 4, Options: "hers"})
		p.until("Ann waits", func() bool { return ann.Stage == session.Waiting })
		if ann.Code != "K7PM" || len(ann.Roster.Members) != 1 || ann.Roster.Spec.Players != 3 || ann.Room() != nil {
			p.Errorf("alone, she has %+v", ann.View)
		}
		bo := p.start(1, session.Launch{Name: "Bo\x1b"}, lobby.RoomSpec{Seats: 2, Options: "his"})
		p.playTogether(ann, bo)
		if bo.Status.Local != 0b100 || bo.Status.Absent != 0b1000 || bo.Roster.Spec.Options != "hers" || bo.Resumed || bo.Stats.Rollbacks == 0 {
			p.Errorf("Bo has %+v", bo.View)
		}

		bo.Finish()
		p.until("Bo waits for Ann", func() bool { return bo.Stage == session.Waiting && !ann.Roster.Members[1].InMatch })
		ann.Finish()
		p.until("the rematch begins", func() bool { return ann.Match == 2 && bo.Match == 2 })
		p.playTogether(ann, bo)
		if ann.confirmed[[2]int{1, 1}] == ann.confirmed[[2]int{2, 1}] || ann.Match+bo.Match != 4 {
			p.Error("the rematch has the first match's seed, or was given up")
		}

		bo.Leave()
		p.until("Ann hears that Bo has left", func() bool { return len(ann.Roster.Members) == 1 && ann.Status.Absent.Has(2) })
		bo.Wait()
		r, err := replay.Read(&bo.replay)
		if err != nil || !slices.Equal(r.Names, []string{"Ann", "Ann", "Bo"}) {
			p.Fatalf("the replay is %+v, %v", r, err)
		}
		if v, err := replay.Verify(p.Context(), p.game, r); err != nil || v.Mismatch != nil || v.Checked == 0 {
			p.Errorf("it verifies as %+v, %v", v, err)
		}
	})
}

func TestAnyMachineRejoinsAgainAndAgain(t *testing.T) {
	for _, machines := range []int{2, 3} {
		withParty(t, machines, func(p *party) {
			var live []*process
			for id := range netplay.PeerID(machines) {
				live = append(live, p.player(id))
			}
			p.playTogether(live...)
			for _, id := range []netplay.PeerID{1, 0, 1} {
				killed, other := live[id], live[1-id]
				live[id] = p.player(id)
				killed.Leave()
				p.until("it is back", func() bool {
					if m := other.Roster.Members; len(m) == machines && !m[id].InMatch {
						p.Fatal("it was shown as having left the match, which would forfeit it")
					}
					return live[id].Stage == session.Running
				})
				p.playTogether(live...)
				if w := live[id]; !w.Resumed || w.Stats.Rejoins != 1 || w.Match != 1 || other.Match != 1 {
					p.Errorf("machine %d of %d has %+v", id, machines, w.View)
				}
			}
		})
	}
}

func TestAMatchThatNoOneHasAnyMoreGivesWayToANewOne(t *testing.T) {
	withParty(t, 2, func(p *party) {
		p.playTogether(p.player(0), p.player(1))
		bo := p.player(1)
		p.until("Bo is on his way in", func() bool { return bo.Match == 1 })
		p.locked(func() { p.network.Disconnect(0) })
		p.until("he gives the match up", func() bool { return bo.Stage == session.Waiting && bo.Abandoned })
		p.playTogether(p.player(0), bo)
	})
}

func TestASavedMatchIsPlayedOnOnce(t *testing.T) {
	withParty(t, 2, func(p *party) {
		offline, err := netplay.NewMatch(p.game, netplay.Config{Setup: sim.Setup{Seed: 5, Seats: 2}}, netplay.Hooks[probe.State, probe.Input, probe.Effect]{
			Input: func(sim.Seat, *probe.State) probe.Input { return 0 },
		})
		for i := 0; err == nil && i < 50; i++ {
			err = offline.Update(time.Now().Add(time.Duration(i) * 200 * time.Millisecond))
		}
		if err != nil {
			p.Fatal(err)
		}
		save, _ := offline.Save()
		ann, bo := p.start(0, session.Launch{Save: save}, lobby.RoomSpec{Seats: 2}), p.player(1)
		p.playTogether(ann, bo)
		first := bo.Status.Confirmed
		ann.Finish()
		bo.Finish()
		p.until("the rematch begins", func() bool { return ann.Match == 2 && bo.Match == 2 })
		p.playTogether(ann, bo)
		if first < save.Frame() || bo.Status.Confirmed > save.Frame() {
			p.Errorf("from a save at frame %d, the matches reached %d and %d", save.Frame(), first, bo.Status.Confirmed)
		}
	})
}

func TestMachinesThatCannotPlayTogetherAreToldWhy(t *testing.T) {
	for want, second := range map[string]func(*party) *process{
		"its rules are revision": func(p *party) *process { p.game.Revision++; return p.player(1) },
		"all need the same list": func(p *party) *process { p.machines++; return p.player(1) },
		"the machines have 3 players, and the match is for 2": func(p *party) *process {
			return p.start(1, session.Launch{LocalPlayers: 2}, lobby.RoomSpec{Seats: 4})
		},
	} {
		withParty(t, 2, func(p *party) {
			both := []*process{p.player(0), second(p)}
			p.until("both end", func() bool { return both[0].Stage == session.Over && both[1].Stage == session.Over })
			for _, w := range both {
				if !strings.Contains(w.Message(), want) {
					p.Errorf("got %v, want %q", w.Err, want)
				}
			}
		})
	}
}

func TestEnterRefusesWhatCannotWorkAndClosesTheLinks(t *testing.T) {
	transport, two := netsim.NewNetwork(netsim.Link{}, 1).Connect(0), lobby.RoomSpec{Seats: 2}
	for want, c := range map[string]struct {
		links Links
		session.Request
	}{
		"need a server":        {Request: session.Request{Spec: two, Launch: session.Launch{Entry: session.Entry{Way: session.Watch}}}},
		"use Session.SitOut":   {Request: session.Request{Spec: two, Launch: session.Launch{Staging: true}}},
		"of 9 seats":           {Request: session.Request{Spec: lobby.RoomSpec{Seats: 9}}},
		"Transport is nil":     {Links{Machines: 2}, session.Request{Spec: two}},
		"there are 3 machines": {Links{Transport: transport, Machines: 3}, session.Request{Spec: two}},
		"no machine 2 among 2": {Links{Transport: transport, Machines: 2, Self: 2}, session.Request{Spec: two}},
	} {
		open := 0
		c.links.Close = func() { open-- }
		_, err := Finder(func(context.Context, session.Request) (Links, error) { open++; return c.links, nil }).Enter(t.Context(), c.Request)
		if err == nil || !strings.Contains(err.Error(), want) || open != 0 {
			t.Errorf("got %v with %d links open, want %q", err, open, want)
		}
	}
}

func TestANewSessionWaitsForTheLastOnesPort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bound := false
		f := Finder(func(context.Context, session.Request) (Links, error) {
			if bound {
				return Links{}, errors.New("the port is in use")
			}
			bound = true
			return Links{Transport: netsim.NewNetwork(netsim.Link{}, 1).Connect(0), Machines: 1, Close: func() { bound = false }}, nil
		})
		for range 2 {
			place, err := f.Enter(t.Context(), session.Request{Spec: lobby.RoomSpec{Seats: 1}})
			if err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(time.Second, func() { place.Leave(nil) })
		}
		time.Sleep(2 * time.Second)
	})
}

func TestAMatchGetsOnlyItsOwnPackets(t *testing.T) {
	ours, other := newMatchTransport(nil, 1), newMatchTransport(nil, 2)
	longest := make([]byte, netplay.MaxPacketSize)
	for _, c := range []struct{ sent, want []byte }{{append(ours.tagged, 7), []byte{7}}, {append(other.tagged, 7), nil}, {[]byte{7}, nil}, {longest, longest}} {
		packet := netplay.Packet{Data: c.sent}
		if taken := ours.untag(&packet); taken != (c.want != nil) || taken && !bytes.Equal(packet.Data, c.want) {
			t.Errorf("%.8x was taken %t, as %.8x", c.sent, taken, packet.Data)
		}
	}
}
