//go:build !js

package session

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback/replay"
)

// desync plays a duel until its guest has desynced once, and both sides have saved a report.
func (s site) desync(launch Launch) (host, guest *screen) {
	slip := new(atomic.Bool)
	launch.Link, launch.Release = netsim.Link{RTT: 40 * time.Millisecond}, "1.0"
	host = s.waiting(launch)
	launch.Entry, launch.Release = Entry{Way: Join, Text: host.Code}, "1.1"
	guest = s.online(launch, func(cfg *tallyConfig) { cfg.Game.Rules = flakyRules{slip: slip} })
	s.reach(Running, host, guest)
	until(s.T, "the links are measured", func() bool { return host.Stats.Checked > 60 && guest.Stats.Checked > 60 }, host, guest)
	slip.Store(true)
	until(s.T, "both have a report", func() bool { return host.Desync != "" && guest.Desync != "" }, host, guest)
	return host, guest
}

func TestWithConsentTheServerHearsOfAMatchAndItsDesyncFromBothSides(t *testing.T) {
	for route, launch := range map[string]Launch{"direct": {Reports: true}, "referee": {Reports: true, Referee: true}} {
		t.Run(route, func(t *testing.T) {
			s := newSite(t)
			host, guest := s.desync(launch)
			host.SitOut(true)
			host.Finish()
			guest.Leave()
			poll.Until(t, "the server has it all", func() bool {
				return s.server.Stats().Reports.Routes[route].Matches == 2 && len(s.server.DesyncReports()) == 2
			})
			stats := s.server.Stats().Reports
			if r := stats.Routes[route]; r.Desynced != 2 || r.RoundTrip.Count != 2 || r.RoundTrip.AtMost[0.02] != 0 || r.PlayedSeconds == 0 || stats.Ignored > 0 {
				t.Errorf("%+v", stats)
			}
			var reporters []string
			for _, kept := range s.server.DesyncReports() {
				file, _ := s.server.ReadDesyncReport(t.Context(), kept.ID)
				r, err := replay.Read(bytes.NewReader(file))
				if err != nil {
					t.Fatal(err)
				}
				machines := r.Desync.Machines
				if machines[0].Version != "1.0" || machines[1].Version != "1.1" || machines[0].System != runtime.GOOS || !strings.HasPrefix(machines[1].Processor, runtime.GOARCH) {
					t.Errorf("the machines are %v", machines)
				}
				reporters = append(reporters, machines[slices.IndexFunc(machines, func(m replay.Machine) bool { return m.Reporting })].Version)
			}
			if reporters[0] == reporters[1] {
				t.Errorf("both are from %s", reporters[0])
			}
		})
	}
}

func TestWithoutConsentTheServerHearsNothing(t *testing.T) {
	s := newSite(t)
	host, guest := s.desync(Launch{})
	for _, w := range []*screen{host, guest} {
		w.Leave()
		w.Wait()
	}
	if stats := s.server.Stats().Reports; stats.Routes["direct"].Matches+stats.Ignored+stats.DesyncReports > 0 {
		t.Errorf("%+v", stats)
	}
}

func TestAMatchIsReportedOnceItIsDecided(t *testing.T) {
	s := newRankedSite(t)
	host, guest := s.duel(Launch{Reports: true})
	host.pad.Observe(1, 1)
	until(t, "both have reported", func() bool { return s.server.Stats().Reports.Routes["direct"].Matches == 2 }, host, guest)
	if host.Stage != Running {
		t.Errorf("the host is %v", host.Stage)
	}
	host.Leave()
	host.Wait()
	if ignored := s.server.Stats().Reports.Ignored; ignored > 0 {
		t.Errorf("%d were repeated", ignored)
	}
}

// impatient is a room that waits for no link.
type impatient struct{ *roomPlace }

func (p impatient) Enter(ctx context.Context, r Request) (Place, error) {
	_, err := p.roomPlace.Enter(ctx, r)
	return p, err
}

func (p impatient) Next(ctx context.Context) (netplay.Config, error) {
	if _, err := p.roomPlace.Next(ctx); err != nil {
		return netplay.Config{}, err
	}
	return netplay.Config{}, lobby.ErrNoRoute
}

func TestAFailureToConnectIsReported(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{})
	launch := s.here(Launch{Entry: Entry{Way: Join, Text: host.Code}, Reports: true})
	launch.Finder = impatient{newRoomPlace(s.config(new(screen)), launch)}
	guest := s.online(launch)
	until(t, "the server counts it", func() bool { return s.server.Stats().Reports.Failures["no-route"] == 1 }, host, guest)
	if r := s.server.Stats().Reports.Routes["direct"]; r.Matches != 1 || r.RoundTrip.Count != 0 {
		t.Errorf("%+v", r)
	}
}
