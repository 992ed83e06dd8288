//go:build !js

package server

import (
	"bytes"
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/coder/websocket"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/reports"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// inMatch returns the two players of a room whose first match has started.
func inMatch(t *testing.T, s *Server) (host, guest *speaker) {
	h := creating(2)
	h.Profile = rand.Text()
	host = enter(t, s, h)
	guest = enter(t, s, host.invite())
	host.until(started)
	guest.until(started)
	return host, guest
}

// report returns once the server has dealt with it.
func (c *speaker) report(round int, f wire.Figures) {
	c.Helper()
	c.send(wire.Message{Type: wire.TypeReport, Report: &wire.Report{Round: round, Figures: &f}})
	c.send(wire.Message{Type: wire.TypePing})
	c.next(wire.TypePong)
}

var calm = wire.Figures{Route: wire.DirectRoute, Played: 100, RoundTrip: 0.05, Jitter: 0.004, Loss: 0.01, MeanDepth: 2.5, MaxDepth: 9, Stalled: 2, Desyncs: 2}

func TestAMembersMatchCountsOnceOnAnyNode(t *testing.T) {
	a, b := twoNodes(t, Config{})
	host, guest := inMatch(t, a)
	watcher := enter(t, a, wire.Hello{Action: wire.Watch, Code: host.welcome.Code})
	host.report(1, calm)
	host.report(1, calm)
	host.report(2, calm)
	watcher.report(1, calm)
	guest.report(1, wire.Figures{Route: "carrier pigeon"})
	guest.report(1, wire.Figures{Route: wire.DirectRoute, Failure: "a label of my own"})
	guest.report(1, wire.Figures{Route: wire.DirectRoute, Failure: wire.NoRoute})
	guest.report(1, calm) // from its next process
	poll.Until(t, "five are ignored", func() bool { s := a.Stats().Reports; return s.Ignored == 5 && s.Routes["direct"].RoundTrip.Count == 2 })

	stats := a.Stats().Reports
	r := stats.Routes["direct"]
	if r.Matches != 2 || r.Desynced != 2 || r.Desyncs != 4 || r.PlayedSeconds != 200 || r.StalledSeconds != 4 || stats.Failures["no-route"] != 1 ||
		len(stats.Routes) != len(wire.MatchRoutes) || len(stats.Failures) != len(wire.Failures) {
		t.Errorf("%+v", stats)
	}
	for _, c := range []struct {
		Histogram
		value, below, bound float64
	}{{r.RoundTrip, 0.05, 0.04, 0.06}, {r.Jitter, 0.004, 0.002, 0.005}, {r.Loss, 0.01, 0.005, 0.01}, {r.MeanDepth, 2.5, 2, 3}, {r.MaxDepth, 9, 8, 12}, {r.Stalled, 0.02, 0.01, 0.02}} {
		if c.Sum != 2*c.value || c.AtMost[c.below] != 0 || c.AtMost[c.bound] != 2 {
			t.Errorf("two of %v gave %+v", c.value, c.Histogram)
		}
	}

	// Claims come in order, so once b has a later one it has the host's.
	marker := reports.Claim{Round: 1, Parts: reports.Match}
	poll.Until(t, "the other node has heard", func() bool {
		marker.Key++
		a.cfg.Store.Publish(reports.Topic, wire.Encode(marker))
		return b.reports.Ledger.Take(reports.Claim{Member: reports.Member{Key: marker.Key - 1}, Round: 1, Parts: reports.Match}) == 0
	})
	host.redial(b).report(1, calm)
	poll.Until(t, "it ignores the repeat", func() bool { return b.Stats().Reports.Ignored == 1 })
}

func TestFiguresAreBroughtWithinTheirLimits(t *testing.T) {
	s := listen(t, Config{Loopback: true})
	host, _ := inMatch(t, s)
	host.report(1, wire.Figures{Route: wire.RelayRoute, Played: 1e300, Stalled: 5e299, RoundTrip: 1e9, Jitter: -1, Loss: 7, MeanDepth: 1e6, MaxDepth: 1e6, Desyncs: 1e30})
	poll.Until(t, "it is counted", func() bool { return s.Stats().Reports.Routes["relay"].Matches == 1 })
	r := s.Stats().Reports.Routes["relay"]
	got := []float64{r.PlayedSeconds, math.Round(r.StalledSeconds), r.RoundTrip.Sum, r.Jitter.Sum, r.Loss.Sum, r.MeanDepth.Sum, r.MaxDepth.Sum, float64(r.Desyncs)}
	if want := []float64{3600, 1800, 5, 0, 1, 240, 240, 10}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneClientsRoomsReportOnlySoMuch(t *testing.T) {
	s := listen(t, Config{Loopback: true, ClientSockets: 4})
	c := enter(t, s, creating(1))
	for round := 1; round <= 6; round++ {
		c.until(func(r wire.Room) bool { return started(r) && r.Match.Round == round })
		c.report(round, calm)
		c.send(wire.Message{Type: wire.TypeFinish, Finish: round})
		c.until(func(r wire.Room) bool { return !started(r) })
		c.send(wire.Message{Type: wire.TypeReady, Ready: &wire.Ready{On: true, Epoch: c.room.ReadyEpoch}})
	}
	if stats := s.Stats().Reports; stats.Routes["direct"].Matches != 4 || stats.Ignored != 2 {
		t.Errorf("%d are counted, and %d ignored", stats.Routes["direct"].Matches, stats.Ignored)
	}
}

// desyncFile returns a report of a game, with a state of so many bytes that does not compress.
func desyncFile(game string, size int) []byte {
	var file bytes.Buffer
	state := make([]byte, size)
	rand.Read(state)
	r := replay.NewRecorder(&file)
	r.Begin(replay.Header{Game: game, TickRate: 120, Setup: sim.Setup{Seats: 2}})
	r.Machines([]replay.Machine{{Seats: 1, Reporting: true, Build: replay.Build{System: "plan9\x1b"}}})
	r.Mismatch(600, state, 7)
	r.Close()
	return file.Bytes()
}

// upload returns the server's refusal, or "".
func (c *speaker) upload(s *Server, round int, file []byte) wire.Refusal {
	c.Helper()
	up := speak(c.T, s, wire.Hello{Action: wire.Upload, Token: c.welcome.Token})
	defer up.ws.CloseNow()
	if m := up.read(); m.Error != "" {
		return m.Error
	}
	for at := 0; at < len(file); at += wire.MaxPiece {
		piece := wire.Piece{Data: file[at:min(at+wire.MaxPiece, len(file))], Last: at+wire.MaxPiece >= len(file)}
		_ = up.ws.Write(c.Context(), websocket.MessageText, wire.Encode(wire.Message{Type: wire.TypeReport, Report: &wire.Report{Round: round, Piece: &piece}}))
	}
	return up.read().Error
}

func TestDesyncReportsAreKeptListedAndErased(t *testing.T) {
	a, b := twoNodes(t, Config{})
	host, guest := inMatch(t, a)
	large, small := desyncFile(race.Name, 600<<10), desyncFile(race.Name, 10)
	if got := [2]wire.Refusal{host.upload(a, 1, large), guest.upload(a, 1, small)}; got != [2]wire.Refusal{} || a.Stats().Reports.DesyncReports != 2 {
		t.Fatalf("the uploads gave %q", got)
	}
	poll.Until(t, "the other node lists both", func() bool { return len(b.DesyncReports()) == 2 })
	kept := b.DesyncReports()
	if r := kept[1]; r.Size != len(large) || r.Match != kept[0].Match || r.Game != race.Name || r.Version != race.Version() || r.Frame != 600 || !r.OneSided || r.Machines[0].System != "plan9?" {
		t.Errorf("%+v", kept)
	}
	if file, err := b.ReadDesyncReport(t.Context(), kept[1].ID); err != nil || !bytes.Equal(file, large) {
		t.Errorf("it read %d bytes, %v", len(file), err)
	}

	profile := a.rooms.Replica.Get(host.welcome.Code).Room.Members[0].Profile
	if err := b.reports.Erase(t.Context(), []string{profile}); err != nil {
		t.Fatal(err)
	}
	if _, err := b.ReadDesyncReport(t.Context(), kept[1].ID); !errors.Is(err, ErrMissing) || len(b.DesyncReports()) != 1 {
		t.Errorf("after erasing the host, reading gave %v, and there are %v", err, b.DesyncReports())
	}
}

func TestUploadsOutsideTheLimitsAreRefused(t *testing.T) {
	t.Parallel()
	s, good := listen(t, Config{Loopback: true}), desyncFile(race.Name, 10)
	var replayOnly bytes.Buffer
	r := replay.NewRecorder(&replayOnly)
	r.Begin(replay.Header{Game: race.Name, TickRate: 120, Setup: sim.Setup{Seats: 2}})
	r.Close()
	for name, file := range map[string][]byte{
		"any bytes": []byte("hello"), "a replay": replayOnly.Bytes(), "a part": good[:len(good)-9],
		"another game's": desyncFile("other", 10), "too large": desyncFile(race.Name, wire.MaxUpload),
	} {
		if host, _ := inMatch(t, s); host.upload(s, 1, file) != wire.BadMessage {
			t.Errorf("%s was not refused", name)
		}
	}
	host, guest := inMatch(t, s)
	guest.welcome.Token = host.welcome.Code + rand.Text()[:wire.TokenLength-wire.CodeLength]
	got := []wire.Refusal{guest.upload(s, 1, good), host.upload(s, 2, good)}
	for range 4 {
		got = append(got, host.upload(s, 1, desyncFile(race.Name, 10)))
	}
	if want := []wire.Refusal{wire.BadToken, wire.BadMessage, "", "", "", wire.RateLimit}; !slices.Equal(got, want) || len(s.DesyncReports()) != 3 {
		t.Errorf("got %q, want %q, and %d are kept", got, want, len(s.DesyncReports()))
	}

	// So few sockets get 2 MiB, of which each file takes at least an eighth.
	s = listen(t, Config{Loopback: true, ClientSockets: 32})
	host, guest = inMatch(t, s)
	got = []wire.Refusal{host.upload(s, 1, desyncFile(race.Name, 1500<<10)), host.upload(s, 1, good), guest.upload(s, 1, good), guest.upload(s, 1, good)}
	if want := []wire.Refusal{"", "", "", wire.RateLimit}; !slices.Equal(got, want) {
		t.Errorf("one client got %q, want %q", got, want)
	}
}
