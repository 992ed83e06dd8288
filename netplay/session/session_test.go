//go:build !js

package session

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// Outside Update, every hook would race with the test, and find inUpdate false.
func TestHooksRunOnlyInsideUpdate(t *testing.T) {
	s := newSite(t)
	inUpdate, calls := false, map[string]int{}
	called := func(hook string) {
		calls[hook]++
		if !inUpdate {
			t.Errorf("%s ran outside Update", hook)
		}
	}
	launch := Launch{Link: netsim.Link{RTT: 60 * time.Millisecond}, Delay: netplay.FixedDelay(0)}
	host := s.waiting(launch)
	launch.Entry = Entry{Way: Join, Text: host.Code}
	guest := s.online(launch, func(cfg *tallyConfig) {
		cfg.Background, cfg.Hooks = nil, tallyHooks{
			Input:   func(sim.Seat, *tally) uint8 { called("Input"); return 1 },
			Confirm: func(rollback.Confirmation[tally, uint8]) { called("Confirm") },
			Effect:  func(rollback.Effect[sim.Seat]) { called("Effect") },
			Correct: func(_, _ *tally) { called("Correct") },
		}
	})
	var held uint8
	until(t, "every hook has run", func() bool {
		held ^= 1
		host.pad.Observe(held, 0)
		inUpdate = true
		guest.Update()
		inUpdate = false
		return len(calls) == 4
	}, host)

	// The farewells are said with no further Update, and so with no hook.
	guest.Leave()
	guest.Wait()
	until(t, "the host hears of it", func() bool { return slices.Contains(host.events, netplay.Left) }, host)
}

func TestAHookThatWouldRunInTheBackgroundIsRefused(t *testing.T) {
	s := newSite(t)
	w := s.online(Launch{}, func(cfg *tallyConfig) { cfg.Hooks.Input = cfg.Background.Input })
	if err := s.over(w); err == nil || !strings.Contains(err.Error(), "Config.Background") || w.Code != "" {
		t.Errorf("got %v in room %q", err, w.Code)
	}
}

func TestAHookMayFinishAndTheReplayEndsThere(t *testing.T) {
	s := newSite(t)
	var file bytes.Buffer
	var host *screen
	host = s.waiting(Launch{}, inUpdateOnly, func(cfg *tallyConfig) {
		cfg.OneMatch, cfg.Ephemeral, cfg.Replay = true, true, &file
		cfg.Hooks.Confirm = func(c rollback.Confirmation[tally, uint8]) {
			if c.Frame == 30 && host.ConfirmedState().Steps >= 29 {
				host.Finish()
			}
		}
	})
	if err := host.Room().Start(); err != nil {
		t.Fatal(err)
	}
	for host.View = range host.Updates() {
	}
	r, err := replay.Read(&file)
	if err != nil || r.Last() != 30 || r.Damage != nil || host.Err != nil || host.Match != 1 {
		t.Fatalf("the replay is %+v, %v, after %+v", r, err, *host.View)
	}
	if _, err := os.Stat(filepath.Dir(SavedFolder(s.game.Name))); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an ephemeral session has a folder: %v", err)
	}
}

func TestOneMatchEndsWithItsRankedResult(t *testing.T) {
	s := newRankedSite(t)
	once := func(cfg *tallyConfig) { cfg.OneMatch, cfg.Ephemeral = true, true }
	launch := Launch{Entry: Entry{Way: Ranked, Text: "1v1"}}
	ann, bo := s.online(launch, inUpdateOnly, once), s.online(launch, inUpdateOnly, once)
	s.reach(Running, ann, bo)
	bo.Leave()
	if err := s.over(ann); err != nil || len(ann.Roster.Results) != 2 {
		t.Errorf("Ann ended with %v and the results %+v", err, ann.Roster.Results)
	}
}

func TestNoMatchFollowsWhileAPlayerSitsOut(t *testing.T) {
	s := newSite(t)
	host, guest := s.duel(Launch{})
	host.SitOut(true)
	host.Finish()
	guest.Finish()
	until(t, "the guest is ready again", func() bool { return guest.Roster.Self.Ready || guest.Match > 1 }, host, guest)
	// A request that has come back was sent after any ready mark.
	if err := host.Room().Say("gg"); err != nil {
		t.Fatal(err)
	}
	until(t, "the host has been heard", func() bool { return len(host.Room().Chat(0)) == 1 })
	if roster := host.Room().Roster(); roster.Self.Ready || roster.Started {
		t.Fatalf("the host was made ready: %+v", roster)
	}
	host.SitOut(false)
	until(t, "a second match runs", func() bool { return host.Match == 2 && guest.Match == 2 }, host, guest)
}

func TestATicketFileOutlastsTheContextButNotLeave(t *testing.T) {
	s := newSite(t)
	path := filepath.Join(t.TempDir(), "seat")
	filed := func(cfg *tallyConfig) { cfg.Ephemeral, cfg.TicketFile = true, path }
	ctx, cancel := context.WithCancel(t.Context())
	first := new(screen)
	first.Session = Online(ctx, s.config(first, filed), s.here(Launch{}), twoSeats)
	s.reach(Waiting, first)
	cancel()
	first.Wait()

	second := s.waiting(Launch{}, filed)
	if second.Code != first.Code || !second.Resumed {
		t.Errorf("after room %s it came to %+v", first.Code, *second.View)
	}
	second.Leave()
	second.Wait()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file outlasts the seat: %v", err)
	}
}

func TestTheHookQueueIsBoundedAndKeepsTheNewestEvents(t *testing.T) {
	var q hookQueue[tally, sim.Seat]
	layout, _ := tallyGame.StateLayout()
	for i := range 100 {
		q.addCorrection(layout, &tally{}, &tally{})
		q.addEvent(netplay.Event{Frame: sim.Frame(i)})
	}
	if len(q.corrections) != maxCorrections || len(q.events) != maxEvents || q.events[maxEvents-1].Frame != 99 {
		t.Errorf("it holds %d corrections, and the events %v", len(q.corrections), q.events)
	}
}

// lateResult is a ranked room whose match never links, and is rated at a given time.
type lateResult struct {
	Place
	ratedAt time.Time
	changed chan struct{}
}

func (f lateResult) Err() error            { return nil }
func (f lateResult) Wake() <-chan struct{} { return f.changed }

func (f lateResult) Next(context.Context) (netplay.Config, error) {
	return netplay.Config{}, lobby.ErrNoRoute
}

func (f lateResult) Read(s *PlaceView) {
	r := &s.Roster
	*r = lobby.Roster{Ranked: true, Self: lobby.Member{ID: 1, Seats: 1}}
	if !time.Now().Before(f.ratedAt) {
		r.Results = []lobby.Result{{Member: 1}}
	}
}

func TestOneMatchWaitsForALateResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := lateResult{ratedAt: time.Now().Add(15 * time.Second), changed: make(chan struct{})}
		time.AfterFunc(15*time.Second, func() { close(f.changed) })
		s := newSession(t.Context(), tallyConfig{Game: tallyGame}, netplay.Delay{})
		if err := s.playOnce(f, Launch{}); err != nil || time.Now().Before(f.ratedAt) {
			t.Errorf("it ended %v early, with %v", time.Until(f.ratedAt), err)
		}
	})
}

func TestASilentRefereeIsNotBlamedOnThePlayers(t *testing.T) {
	v := View[int]{Stage: Running}
	v.Roster.Refereed, v.Status.Countdown = true, 20*time.Second
	if got := v.Message(); got != "Waiting for the server: 20 s" {
		t.Errorf("got %q", got)
	}
}
