//go:build !js

package session

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func TestOnlineMatch(t *testing.T) {
	s := newSite(t)
	host, guest := s.duel(Launch{Link: netsim.Link{RTT: 100 * time.Millisecond}, Delay: netplay.FixedDelay(0)})
	if host.Status.Local != sim.SeatsOf(0) || guest.Status.Local != sim.SeatsOf(1) || guest.View.Resumed {
		t.Fatalf("two windows on one machine have seats %v and %v", host.Status.Local, guest.Status.Local)
	}
	var held uint8
	until(t, "both sides have been corrected", func() bool {
		held ^= 1
		host.pad.Observe(held, 0)
		guest.pad.Observe(held, 0)
		return host.corrections > 0 && guest.corrections > 0 && host.Stats.Ping >= 100*time.Millisecond
	}, host, guest)

	host.pad.Observe(0, 0)
	guest.pad.Observe(0, 0)
	watcher, quiet := s.online(Launch{Entry: Entry{Way: Watch, Text: host.Invitation}}), max(host.Status.Frame, guest.Status.Frame)+120
	until(t, "all three are past the last press", func() bool {
		return min(host.Status.Confirmed, guest.Status.Confirmed, watcher.Status.Confirmed) > quiet && watcher.Confirmed != nil
	}, host, guest, watcher)
	if sum := host.Confirmed.Sum; sum[0] == 0 || sum[1] == 0 || guest.Confirmed.Sum != sum || watcher.Confirmed.Sum != sum {
		t.Errorf("the sums are %v, %v and %v", sum, guest.Confirmed.Sum, watcher.Confirmed.Sum)
	}

	guest.Leave()
	s.reach(Over, guest)
	until(t, "the host hears of it", func() bool { return slices.Contains(host.events, netplay.Left) }, host)
	if guest.Err != nil || host.View.Stage != Running {
		t.Errorf("the guest ended with %v, and the host is at stage %d", guest.Err, host.View.Stage)
	}
}

func TestSpectatorsCleanEndIsNoWarning(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{})
	if err := host.Room().Start(); err != nil {
		t.Fatal(err)
	}
	watcher := s.online(Launch{Entry: Entry{Way: Watch, Text: host.Code}})
	s.reach(Running, host, watcher)
	host.Leave()
	s.reach(Over, watcher)
	host.Wait()
	watcher.Wait()
	if text := s.log.String(); watcher.Err != nil || strings.Contains(text, "WARN") || !strings.Contains(text, "the match ended") {
		t.Errorf("the spectator ended with %v, and the log is:\n%s", watcher.Err, text)
	}
}

func TestUnseenSessionPlaysOnWithNeutralInput(t *testing.T) {
	s := newSite(t)
	host, guest := s.duel(Launch{})
	host.pad.Observe(1, 0)
	until(t, "the host's button is down", func() bool { return guest.Confirmed.Held[0] == 1 }, host, guest)

	// From here the host draws no frame.
	until(t, "its button is let go", func() bool { return guest.Confirmed.Held[0] == 0 }, guest)
	guest.pad.Observe(1, 0)
	until(t, "the guest's press is confirmed", func() bool { return guest.Confirmed.Held[1] == 1 }, guest)
	frame, state := guest.Status.Confirmed, *host.Current
	until(t, "the match goes on", func() bool { return guest.Status.Confirmed > frame+120 }, guest)
	if guest.Status.Absent != 0 || *host.Current != state {
		t.Errorf("seats %v are absent, and the host's view went from %+v to %+v with no Update", guest.Status.Absent, state, *host.Current)
	}

	until(t, "the button counts again", func() bool { return guest.Confirmed.Held[0] == 1 }, host, guest)
	if slices.ContainsFunc(host.effects, func(e rollback.Effect[sim.Seat]) bool { return e.Value == 1 }) {
		t.Errorf("a press that no one saw was reported late: %+v", host.effects)
	}
}

func TestStartWithAnOpenSeat(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{})
	if !strings.Contains(host.Message(), host.Code) || len(host.Code) != 4 {
		t.Errorf("room %q shows %q", host.Code, host.Message())
	}
	if err := errors.Join(host.SetDelay(netplay.FixedDelay(5)), host.Room().Start()); err != nil {
		t.Fatal(err)
	}
	until(t, "the match runs", func() bool { return host.Status.Confirmed > 10 }, host)
	if host.Status.Absent != sim.SeatsOf(1) || host.Stats.Delay != 5 {
		t.Errorf("seats %v are absent and the delay is %d", host.Status.Absent, host.Stats.Delay)
	}
}

func TestBadDelayIsRefusedBeforeTheMatch(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{})
	if err := host.SetDelay(netplay.FixedDelay(-1)); err == nil {
		t.Error("a delay out of range was taken")
	}
	s.reach(Running, host, s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}))
}

// over waits for a session's end, and returns its error.
func (s site) over(w *screen, others ...*screen) error {
	s.Helper()
	until(s.T, "the session is over", func() bool { return w.View.Stage == Over }, append(others, w)...)
	return w.Err
}

func (s site) fails(w *screen, want error) {
	s.Helper()
	s.reach(Over, w)
	if !errors.Is(w.Err, want) || w.Message() != w.Err.Error() {
		s.Errorf("got %v, shown as %q; want %v", w.Err, w.Message(), want)
	}
}

func TestFailures(t *testing.T) {
	s := newSite(t)
	s.fails(s.online(Launch{Entry: Entry{Way: Join, Text: "CCCC"}}), lobby.ErrNoRoom)

	host := s.waiting(Launch{})
	s.fails(s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}, LocalPlayers: 2}), lobby.ErrFull)

	newer := func(cfg *tallyConfig) { cfg.Game.Revision++ }
	s.fails(s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}, newer), lobby.ErrWrongVersion)

	// The host's version is what a portable build has, and go test makes none.
	drifting := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}, func(cfg *tallyConfig) { cfg.Game.AllowFloats = true })
	s.fails(drifting, lobby.ErrWrongVersion)
	if !strings.Contains(drifting.Message(), "must be made with retick build") {
		t.Errorf("a build with other floats was told %q", drifting.Message())
	}

	if w := s.online(Launch{Entry: Entry{Way: Ranked}}); s.over(w) == nil || !strings.Contains(w.Message(), "needs a name") {
		t.Errorf("a queue with no name gave %v", w.Err)
	}

	s.server.Close()
	s.fails(s.online(Launch{}), lobby.ErrUnreachable)
}

func TestTheFlagForNoPredictionReachesTheMatch(t *testing.T) {
	var launch Launch
	for text, want := range map[string]int{"12": 12, " None": netplay.NoPrediction, "0": netplay.NoPrediction, "241": 0, "-1": 0, "x": 0} {
		var parsed Launch
		err := parsed.parseArgs("--prediction-window", text)
		if parsed.Window != want || (err == nil) != (want != 0) {
			t.Errorf("%q gave %d, %v", text, parsed.Window, err)
		} else if text == "0" {
			launch.Window = parsed.Window
		}
	}
	launch.Link, launch.Delay = netsim.Link{RTT: 20 * time.Millisecond}, netplay.FixedDelay(0)
	host, guest := newSite(t).duel(launch)
	until(t, "the guest has changed its input many times", func() bool {
		guest.pad.Observe(guest.Current.Held[1]^1, 0)
		return len(host.effects) > 6
	}, host, guest)
	if host.Stats.Rollbacks != 0 {
		t.Errorf("the host rolled back %d times", host.Stats.Rollbacks)
	}
}
