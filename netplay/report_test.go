package netplay_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

func readReport(t *testing.T, event netplay.Event) *replay.Replay {
	t.Helper()
	r, err := replay.Read(bytes.NewReader(event.Desync))
	if err != nil || r.Damage != nil || r.Desync == nil {
		t.Fatalf("the report of %q is %+v, %v", event, r, err)
	}
	return r
}

func judge(t *testing.T, r *replay.Replay) replay.Side {
	t.Helper()
	side, err := replay.Judge(t.Context(), probe.Game(), r)
	if err != nil {
		t.Fatal(err)
	}
	return side
}

// The wrong machine may be repaired before the other has seen any checksum that shows it.
func TestBothSidesReportADesyncThatPasses(t *testing.T) {
	for name, setUp := range map[string]func(testing.TB, int, int, string, ...string) probeConfig{"peers": scenario, "a referee": withReferee} {
		for victim := range 2 {
			for tick := 240; tick < 264; tick += 3 {
				cfg := setUp(t, 2, 5*second, "rtt=40ms,loss=20%", fmt.Sprintf("corrupt:%d@%d", victim, tick))
				cfg.Seed = uint64(tick)
				peers := play(t, cfg).Peers
				wrong, right := peers[victim], peers[1-victim]
				repair, mismatch := only(t, wrong, netplay.Resynced), only(t, right, netplay.Desynced)
				if judge(t, readReport(t, repair.Event)) != replay.Other || judge(t, readReport(t, mismatch.Event)) != replay.Own || mismatch.Seats != wrong.Seats {
					t.Errorf("%s, seat %d at %d: the reports of %v and %v blame the wrong side", name, victim, tick, repair, mismatch)
				}
				if len(wrong.Events)+len(right.Events) != 2 || right.Stats.Desyncs != 1 || right.Stats.Links[victim].Desyncs != 1 || wrong.Stats.Desyncs != 1 {
					t.Errorf("%s, seat %d at %d: %+v and %+v", name, victim, tick, wrong, right)
				}
			}
		}
	}
}

func TestADesyncCountsOnlyForTheLinksOfTheWrongMachine(t *testing.T) {
	peers := play(t, scenario(t, 3, 8*second, "rtt=60ms", "corrupt:2@240", "corrupt:1@600")).Peers
	if s := peers[0].Stats; s.Desyncs != 2 || s.Links[1].Desyncs != 1 || s.Links[2].Desyncs != 1 || len(eventsOf(peers[0], netplay.Desynced)) != 2 {
		t.Errorf("the host has %+v", peers[0])
	}
	if s := peers[1].Stats; s.Desyncs != 2 || s.Links[0].Desyncs != 1 || s.Links[2].Desyncs != 2 {
		t.Errorf("a guest has %+v", s)
	}
}

var builds = [2]replay.Build{
	{Version: "v1.4.0", Compiler: "go1.26.0", System: "windows", Processor: "amd64/v3"},
	{Version: "v1.4.1", Compiler: "go1.26.1", System: "darwin", Processor: "arm64"},
}

// slipping are rules that one build gets wrong at one frame, each time that it steps it.
type slipping struct{ probe.Rules }

func (r slipping) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	r.Rules.Step(s, t)
	if t.Frame == 300 {
		s.Planted++
	}
}

// slippingHost plays a duel whose seat 0 has such a build, and returns the report of each side.
func slippingHost(t *testing.T, refereed bool, link string) (reports [2]*replay.Replay) {
	r := newRig[probe.State, probe.Input, probe.Effect](t, 2, link)
	games := [2]probeGame{probe.Game(), probe.Game()}
	games[0].Rules = slipping{}
	for id := range netplay.PeerID(2) {
		r.add(games[id], netplay.Config{Self: id, Build: builds[id], Refereed: refereed}, probePlayer(id))
	}
	if refereed {
		r.addReferee()
	}
	r.run(8 * second)
	for id, m := range r.machines {
		if len(m.events) != 1 || m.Stats().Desyncs != 1 {
			t.Fatalf("machine %d had %v, and counts %d desyncs", id, m.events, m.Stats().Desyncs)
		}
		reports[id] = readReport(t, m.events[0])
		want := []replay.Machine{
			{Seats: 1, Reporting: id == 0, Differed: id != 0, Build: builds[0]},
			{Seats: 2, Reporting: id == 1, Differed: id != 1, Build: builds[1]},
		}
		if got := reports[id].Desync.Machines; !slices.Equal(got, want) {
			t.Errorf("machine %d names %v, want %v", id, got, want)
		}
	}
	return reports
}

func TestAHostThatIsWrongEveryTimeGetsAReportToo(t *testing.T) {
	reports := slippingHost(t, false, "rtt=100ms")
	host, guest := reports[0], reports[1]
	if !host.Desync.OneSided || judge(t, host) != replay.Other || guest.Desync.OneSided || judge(t, guest) != replay.Own {
		t.Errorf("the host has %+v, and the guest %+v", host.Desync, guest.Desync)
	}
	text := host.Desync.Explain(replay.Other)
	for _, want := range []string{"State.Planted was 1, against 0", "reporting: v1.4.0, built with go1.26.0, on windows, amd64/v3", "which differed: v1.4.1"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q lacks %q", text, want)
		}
	}
}

func TestWithARefereeTheTwoReportsOfALastingDesyncGiveItsFields(t *testing.T) {
	for _, link := range []string{"rtt=10ms", "rtt=60ms,loss=20%", "rtt=100ms,jitter=30ms,loss=10%", "rtt=150ms,loss=30%"} {
		reports := slippingHost(t, true, link)
		if err := reports[1].Pair(reports[1]); err == nil {
			t.Errorf("%s: a report was paired with itself", link)
		}
		if err := reports[1].Pair(reports[0]); err != nil {
			t.Fatalf("%s: %v", link, err)
		}
		if want := []sim.Difference{{Path: "State.Planted", Got: "0", Want: "1"}}; !slices.Equal(reports[1].Desync.Fields, want) {
			t.Errorf("%s: the fields are %v", link, reports[1].Desync.Fields)
		}
		if judge(t, reports[0]) != replay.Other || judge(t, reports[1]) != replay.Own {
			t.Errorf("%s: re-simulating blames the wrong side", link)
		}
	}
}

func TestADesyncIsReportedThoughTheMatchIsLeftAtOnce(t *testing.T) {
	r := driftingRig(t, probe.Game())
	host := r.machines[0]
	r.until(second, "the host notices", func() bool { return host.Stats().Desyncs > 0 })
	host.Leave()
	r.run(1)
	if host.count(netplay.Desynced) != 1 {
		t.Errorf("the host had %v", host.events)
	}
}

// flickering are rules that are wrong for a moment in every other second.
type flickering struct{ probe.Rules }

func (r flickering) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	r.Rules.Step(s, t)
	s.Planted = 0
	if t.Frame%(2*second) > 3*second/2 {
		s.Planted = 1
	}
}

func TestAPeerCannotAskForReportsWithoutEnd(t *testing.T) {
	r, guest := newRig[probe.State, probe.Input, probe.Effect](t, 2, "rtt=20ms"), probe.Game()
	guest.Rules = flickering{}
	host := r.add(probe.Game(), netplay.Config{}, probePlayer(0))
	r.add(guest, netplay.Config{Self: 1}, probePlayer(1))
	r.run(41 * second)
	if host.Stats().Desyncs < 20 || host.count(netplay.Desynced) != 3 {
		t.Errorf("%d desyncs, and the events %v", host.Stats().Desyncs, host.events)
	}
}
