package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/internal/probe/probetest"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// withReferee is scenario, with a referee.
func withReferee(t testing.TB, seats, ticks int, link string, faults ...string) probeConfig {
	t.Helper()
	cfg := scenario(t, seats, ticks, link, faults...)
	cfg.Referee = &netplaytest.Referee{StoreTime: 10 * time.Millisecond}
	return cfg
}

func TestWithARefereeNobodyWaitsForTheSlowest(t *testing.T) {
	for _, seats := range []int{2, 4} {
		for _, fault := range []string{"slow:%d@10ms", "far:%d@1500ms", "blackout:%d@600+1200", "cut:0-%d@600", "cut:%d-ref@600", "drop:%d@600"} {
			fault = fmt.Sprintf(fault, seats-1)
			for _, peer := range play(t, withReferee(t, seats, 2000, "rtt=60ms,jitter=10ms,loss=2%", fault)).Peers[:seats-1] {
				if s := peer.Stats; !peer.Present || s.StalledTicks > 0 || s.ReplacedInputs > 0 || peer.AbsentTicks > 0 {
					t.Errorf("%s, seats %v of %d: %+v", fault, peer.Seats, seats, s)
				}
			}
		}
	}
}

func TestAnHonestPlayerFarFromTheRefereeKeepsItsInputs(t *testing.T) {
	const ticks = 60 * second
	for _, delay := range []netplay.Delay{{}, netplay.FixedDelay(0)} {
		cfg := withReferee(t, 2, ticks, "rtt=200ms,jitter=20ms,loss=5%")
		cfg.Delay, cfg.Referee.NoDirectLinks = delay, true
		for _, peer := range play(t, cfg).Peers {
			if s := peer.Stats; s.ReplacedInputs*1000 >= ticks || s.StalledTicks > 0 || s.PassedOn == 0 {
				t.Errorf("with a delay of %v: %+v", delay, s)
			}
		}
	}
}

func TestOnlyTheFartherPlayerPaysForNoLookAhead(t *testing.T) {
	depths := func(noLookAhead bool) (near, far float64) {
		cfg := withReferee(t, 2, 30*second, "rtt=20ms,jitter=2ms,loss=1%")
		cfg.Referee.NoDirectLinks, cfg.Referee.NoLookAhead = true, noLookAhead
		link := netsim.Link{RTT: 200 * time.Millisecond, Jitter: 10 * time.Millisecond, LossPercent: 1}
		cfg.Links = map[[2]netplay.PeerID]netsim.Link{{1, netplay.Referee}: link, {netplay.Referee, 1}: link}
		peers := play(t, cfg).Peers
		for _, peer := range peers {
			s := peer.Stats
			t.Logf("NoLookAhead %t, seats %v: mean depth %.1f, deepest %d, delay %d", noLookAhead, peer.Seats, s.MeanDepth, s.MaxDepth, s.Delay)
			if s.StalledTicks > 0 || s.ReplacedInputs > 0 {
				t.Errorf("it had %+v", s)
			}
		}
		return peers[0].Stats.MeanDepth, peers[1].Stats.MeanDepth
	}
	near, far := depths(false)
	rankedNear, rankedFar := depths(true)
	// The far player's inputs take 90 ms longer to come, which is 11 ticks.
	if rankedNear > near+1 || rankedFar <= far+1 || rankedFar > far+13 {
		t.Errorf("the mean depths went from %.1f and %.1f to %.1f and %.1f", near, far, rankedNear, rankedFar)
	}
}

func TestDirectLinksHideHowFarTheRefereeIs(t *testing.T) {
	depth := func(cfg probeConfig) (mean float64) {
		for _, peer := range play(t, cfg).Peers {
			mean += peer.Stats.MeanDepth / float64(cfg.Setup.Seats)
		}
		return mean
	}
	for _, link := range []string{"rtt=40ms", "rtt=100ms,jitter=20ms,loss=5%"} {
		for _, seats := range []int{2, 4} {
			cfg := withReferee(t, seats, 30*second, link)
			cfg.Referee.Link = &netsim.Link{RTT: 300 * time.Millisecond}
			with, without := depth(cfg), depth(scenario(t, seats, 30*second, link))
			t.Logf("%d seats at %s: %.2f, and %.2f with no referee", seats, link, with, without)
			if with > without+0.5 || without == 0 {
				t.Error("that is too deep")
			}
		}
	}
}

func TestATakeoverCostsNoInput(t *testing.T) {
	for _, fault := range []string{"drop:ref@600+360", "drop:ref@600+20", "zombie:ref@600+240", "stall:ref@600+600", "pause:ref@600+600"} {
		for _, peer := range play(t, withReferee(t, 3, 1500, "rtt=100ms", fault)).Peers {
			if !peer.Present || peer.Stats.ReplacedInputs > 0 || peer.AbsentTicks > 0 {
				t.Errorf("%s: %+v", fault, peer)
			}
		}
	}
}

func TestAMatchOutlivesAllItsProcesses(t *testing.T) {
	for _, peer := range play(t, withReferee(t, 2, 1200, "rtt=50ms", "drop:ref@600+100", "drop:0@600+50", "drop:1@610+200")).Peers {
		if !peer.Present || peer.AbsentTicks > 0 {
			t.Errorf("%+v", peer)
		}
	}
}

func TestAMatchWhoseRefereeIsGoneEnds(t *testing.T) {
	result, err := netplaytest.Run(probe.Game(), withReferee(t, 2, 1200, "rtt=50ms", "drop:ref@600", "watch:0@0"))
	if waited := (result.Ticks - 600) / second; !errors.Is(err, netplay.ErrUnreachable) || waited != 45 || result.Peers[0].Frame < 400 {
		t.Errorf("after %d s, at frame %d: %v", waited, result.Peers[0].Frame, err)
	}
}

func TestLockstepWithAReferee(t *testing.T) {
	for _, faults := range [][]string{nil, {"drop:2@300"}} {
		cfg := withReferee(t, 3, 20*second, "rtt=60ms,jitter=10ms,loss=2%", faults...)
		cfg.Window = netplay.NoPrediction
		s := play(t, cfg).Peers[0].Stats
		if s.Rollbacks > 0 || s.ReplacedInputs > 0 || s.StalledTicks > second/4+len(faults)*2*second {
			t.Errorf("with %v: %+v", faults, s)
		}
	}
}

func TestARefereeKeepsAPause(t *testing.T) {
	// The third player is absent, and heard too late to have a say.
	cfg := withReferee(t, 3, 1500, "rtt=240ms,jitter=10ms", "agree:0-1@600+600", "far:2@1500ms", "watch:0@0")
	cfg.Delay = netplay.FixedDelay(0)
	var stops []sim.Frame
	cfg.EachTick = func(tick int, matches []*probeMatch) {
		for id, m := range matches {
			if tick == 1100 && id != 2 && m != nil && m.Status().Pause.Paused {
				stops = append(stops, m.Status().Frame)
			}
		}
	}
	result := play(t, cfg)
	if len(stops) != 3 || slices.Min(stops) != slices.Max(stops) {
		t.Errorf("the machines stood at the frames %v", stops)
	}
	for _, peer := range result.Peers[:2] {
		if s := peer.Stats; s.ReplacedInputs > 0 || s.StalledTicks > 0 {
			t.Errorf("%+v", s)
		}
	}
}

func TestASetupComesWithItsPlayersFirstFrame(t *testing.T) {
	for seed := range uint64(8) {
		cfg := withReferee(t, 4, 900, "rtt=200ms,jitter=40ms,loss=20%,burst=4", "late:3@400")
		cfg.Seed, cfg.Machines, cfg.Commander = seed, []sim.SeatSet{0b0011, 0b0100, 0b1000}, probe.Commander[probe.State]
		cfg.Record = true
		result, err := netplaytest.Run(probe.WithCommands(probe.Game()), cfg)
		if err != nil || result.Peers[2].AbsentTicks < 300 {
			t.Fatalf("seed %d: %v, after %d frames of absence", seed, err, result.Peers[2].AbsentTicks)
		}
		file, err := replay.Read(bytes.NewReader(result.Replay))
		if err != nil {
			t.Fatal(err)
		}
		game := probe.WithCommands(probe.Game())
		entries := &entryWatch{Rules: game.Rules}
		game.Rules = entries
		if _, err := replay.Open(t.Context(), game, file); err != nil || entries.withSetup != 0b1111 {
			t.Errorf("seed %d: %v; only the seats %v came with a setup", seed, err, entries.withSetup)
		}
	}
}

// entryWatch notes the seats whose first frame has a setup.
type entryWatch struct {
	sim.Rules[probe.State, probe.Input, probe.Effect]
	entered, withSetup sim.SeatSet
}

func (w *entryWatch) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	for seat := range probe.Hero.In(t.Commands) {
		w.withSetup |= sim.SeatsOf(seat) &^ w.entered
	}
	w.entered |= ^t.Absent
	w.Rules.Step(s, t)
}

func TestARefereedTickAllocatesNothing(t *testing.T) {
	const warmUp, measured = 40 * second, 11 * second
	network := netsim.NewNetwork(parseLink(t, "rtt=100ms,jitter=20ms,loss=5%,dup=1%"), 1)
	join := func(id netplay.PeerID, transport netplay.Transport) *probeMatch {
		cfg := netplay.Config{Setup: sim.Setup{Seats: 2}, Machines: []sim.SeatSet{1, 2}, Self: id, Transport: transport, Refereed: true}
		hooks := probePlayer(id)
		hooks.Effect = func(rollback.Effect[probe.Effect]) {}
		m, err := netplay.NewMatch(probe.Game(), cfg, hooks)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	ref, err := referee.New(referee.Config{Machines: []sim.SeatSet{1, 2}, TickRate: second, Transport: network.Connect(netplay.Referee)})
	if err != nil {
		t.Fatal(err)
	}
	// The referee allocates its log, so one player's packets are taped, and played to it again alone.
	heard := &tape{Transport: network.Connect(0)}
	matches, now := []*probeMatch{join(0, heard), join(1, network.Connect(1))}, time.Unix(0, 0)
	for range warmUp + measured {
		now = now.Add(tickTime)
		network.Advance(tickTime)
		ref.Update(now)
		ref.Unsaved()
		ref.Saved()
		if err := errors.Join(matches[0].Update(now), matches[1].Update(now)); err != nil {
			t.Fatal(err)
		}
	}
	heard.Transport, now = nil, time.Unix(0, 0)
	again := join(0, heard)
	run := func(ticks int) {
		for range ticks {
			now = now.Add(tickTime)
			_ = again.Update(now) // an error shows in the stats
			again.Status()
			again.Stats()
		}
	}
	run(warmUp)
	allocs := testing.AllocsPerRun(measured/second-1, func() { run(second) })
	if s := again.Stats(); allocs > 0 || s != matches[0].Stats() || s.Checked < warmUp+9*second {
		t.Errorf("%v allocations a second; %+v", allocs, s)
	}
}

// tape records what a transport receives. Without one it plays that back.
type tape struct {
	netplay.Transport
	packets []netplay.Packet // with no Data where there was none
}

func (t *tape) Up(netplay.PeerID) bool { return true }

func (t *tape) Send(to netplay.PeerID, lane netplay.Lane, data []byte) {
	if t.Transport != nil {
		t.Transport.Send(to, lane, data)
	}
}

func (t *tape) Receive() (p netplay.Packet, ok bool) {
	if t.Transport == nil {
		p, t.packets = t.packets[0], t.packets[1:]
		return p, p.Data != nil
	}
	p, ok = t.Transport.Receive()
	p.Data = slices.Clone(p.Data)
	t.packets = append(t.packets, p)
	return p, ok
}

func TestRefereedChaos(t *testing.T) {
	t.Parallel()
	rollbacktest.EachSeed(t, 1, 12, func(seed uint64) error {
		game, cfg := probetest.Of(netplaytest.RefereedChaos(seed, 0, 0))
		if seed%3 == 0 {
			game, cfg.Commander = probe.WithCommands(game), probe.Commander[probe.State]
		}
		game.FewSnapshots = seed%5 == 0
		if _, err := netplaytest.Run(game, cfg); err != nil {
			return fmt.Errorf("%w\nthe faults were %v", err, cfg.Faults)
		}
		return nil
	})
}

// The first referee replaces the only player's last inputs, and dies before it has stored that.
func TestATakeoverFromAPlayerWithNoInputToOffer(t *testing.T) {
	if _, err := netplaytest.Run(probetest.Of(netplaytest.RefereedChaos(1256, 0, 0))); err != nil {
		t.Error(err)
	}
}

func TestAPauseEndsCleanly(t *testing.T) {
	// One ruling is sent in the pause's last millisecond.
	if _, err := netplaytest.Run(probetest.Of(netplaytest.RefereedChaos(16952, 0, 0))); err != nil {
		t.Error(err)
	}
	// The only player who is present dies in it, while the other is absent.
	play(t, withReferee(t, 2, 1200, "rtt=50ms", "blackout:0@200+700", "agree:1@600+600", "drop:1@800"))
}

// The first submissions to a new referee echo its predecessor's clock.
func TestANewRefereeAllowsForAFarPlayer(t *testing.T) {
	if _, err := netplaytest.Run(probetest.Of(netplaytest.RefereedChaos(25968, 0, 0))); err != nil {
		t.Error(err)
	}
}

// The referee's clock stands while it hears no one, and then sets the player's back.
func TestATickThatFallsDueTwiceIsNoStall(t *testing.T) {
	for ticks := 19; ticks < 30; ticks++ {
		cfg := withReferee(t, 2, 600, "rtt=100ms", "late:1@590", fmt.Sprint("oneway:0-ref@300+", ticks))
		if stalls := play(t, cfg).Peers[0].Stats.StalledTicks; stalls > 0 {
			t.Errorf("a silence of %d ticks cost %d stalls", ticks, stalls)
		}
	}
}

func TestARefereeAtOtherTickRates(t *testing.T) {
	for _, rate := range []int{10, 240} {
		game, at := probe.Game(), func(seconds int) int { return seconds * rate }
		game.TickRate = rate
		cfg := withReferee(t, 3, at(20), "rtt=200ms,jitter=20ms,loss=5%", "watch:0@0",
			fmt.Sprintf("blackout:2@%d+%d", at(3), at(4)), fmt.Sprintf("drop:ref@%d+%d", at(10), at(3)))
		result, err := netplaytest.Run(game, cfg)
		if err != nil || result.Peers[2].Stats.Rejoins != 1 || result.Peers[0].AbsentTicks > 0 {
			t.Errorf("at %d ticks a second: %v, %+v", rate, err, result.Peers)
		}
	}
}
