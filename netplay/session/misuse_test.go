//go:build !js

package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// headless makes a session's hooks run inside Update alone. Its Input calls the session.
func headless(session **screen) func(*tallyConfig) {
	return func(cfg *tallyConfig) {
		cfg.Background = nil
		cfg.Hooks.Input = func(sim.Seat, *tally) uint8 {
			if w := *session; w != nil {
				w.Room()
			}
			return 1
		}
	}
}

func TestAnyGoroutineMayCallASessionWhileItsHooksDo(t *testing.T) {
	s := newSite(t)
	var host *screen
	host = s.waiting(Launch{}, headless(&host))
	guest := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}})
	s.reach(Running, host, guest)

	ctx, stop := context.WithCancel(t.Context())
	var other sync.WaitGroup
	other.Go(func() {
		for tick := time.Tick(100 * time.Microsecond); ctx.Err() == nil; <-tick {
			host.Room()
			host.ConfirmedState()
			_ = host.SetDelay(netplay.FixedDelay(2))
		}
		host.Leave()
	})
	until(t, "they have played", func() bool { return guest.Confirmed.Sum[0] > 60 }, host, guest)
	stop()
	until(t, "the host has left", func() bool { return host.View.Stage == Over }, host, guest)
	other.Wait()
	if host.Err != nil || guest.Stats.Resyncs != 0 {
		t.Errorf("%v, with %+v", host.Err, guest.Stats)
	}
}

func TestAnInterruptIsNoFailure(t *testing.T) {
	s := newSite(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	w := new(screen)
	w.Session = Online(ctx, s.config(w), s.here(Launch{}), twoSeats)
	s.reach(Waiting, w)
	cancel(fmt.Errorf("interrupt signal received: %w", context.Canceled)) // as signal.NotifyContext does
	s.reach(Over, w)
	w.Wait()
	if w.Err != nil || strings.Contains(s.log.String(), "WARN") {
		t.Errorf("%v, and the log is:\n%s", w.Err, s.log)
	}
}

func TestBreakingOutOfUpdatesLeaves(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{})
	for range host.Updates() {
		break
	}
	if stage := host.Update().Stage; stage != Over {
		t.Errorf("it is %v", stage)
	}
}

func TestAReplayThatCannotBeWrittenIsAnError(t *testing.T) {
	s := newSite(t)
	reader, writer := io.Pipe()
	reader.Close()
	host := s.waiting(Launch{}, func(cfg *tallyConfig) { cfg.Replay = writer })
	s.reach(Running, host, s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}))
	host.Leave()
	s.reach(Over, host)
	if !errors.Is(host.Err, io.ErrClosedPipe) {
		t.Errorf("it ended with %v", host.Err)
	}
}
