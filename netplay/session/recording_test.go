//go:build !js

package session

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netplay/session/internal/storage"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

func (s site) saved() []File {
	s.Helper()
	files, err := SavedFiles(s.game.Name)
	if err != nil {
		s.Fatal(err)
	}
	return files
}

// whole reads a file that must be complete, and must verify.
func (s site) whole(name string) *replay.Replay {
	s.Helper()
	r, err := NamedFile(s.game.Name, name).Read()
	if err != nil {
		s.Fatal(err)
	}
	if verdict, err := replay.Verify(s.Context(), s.game, r); err != nil || r.Damage != nil || verdict.Mismatch != nil {
		s.Fatalf("%s: error %v, damage %v, mismatch %v", name, err, r.Damage, verdict.Mismatch)
	}
	return r
}

func TestEveryMachineRecordsEachMatch(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{Name: "Ann"})
	guest := s.online(Launch{Name: "Bo", Entry: Entry{Way: Join, Text: host.Code}})
	s.reach(Running, host, guest)
	all := []*screen{host, guest, s.online(Launch{Name: "Cy", Entry: Entry{Way: Watch, Text: host.Code}})}
	recorded := func(before ...string) func() bool {
		return func() bool {
			return !slices.ContainsFunc(all, func(w *screen) bool { return w.Replay == "" || slices.Contains(before, w.Replay) })
		}
	}
	until(t, "each has a file", recorded(), all...)
	first := []string{host.Replay, guest.Replay, all[2].Replay}
	all[2].Leave()
	all = all[:2]
	host.Finish()
	guest.Finish()
	until(t, "the players have a second file", recorded(first...), all...)

	for i, local := range []sim.SeatSet{1, 2, 0} {
		if r := s.whole(first[i]); r.Local != local || !slices.Equal(r.Names, []string{"Ann", "Bo"}) || r.Began.IsZero() {
			t.Errorf("machine %d recorded %+v", i, r.About)
		}
	}
	if files := s.saved(); len(files) != 5 || filepath.Dir(host.Replay) != SavedFolder(s.game.Name) {
		t.Errorf("there are %d files, such as %s", len(files), host.Replay)
	}
}

// flakyRules goes wrong once for each time that it is told to.
type flakyRules struct {
	tallyRules
	slip *atomic.Bool
}

func (r flakyRules) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	r.tallyRules.Step(s, t)
	if r.slip.Swap(false) {
		s.Sum[0] += 1000
	}
}

func TestDesyncIsSaved(t *testing.T) {
	s := newSite(t)
	slip := new(atomic.Bool)
	host := s.waiting(Launch{})
	guest := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}, func(cfg *tallyConfig) { cfg.Game.Rules = flakyRules{slip: slip} })
	s.reach(Running, host, guest)
	until(t, "the guest has a report", func() bool {
		slip.Store(guest.Stats.Resyncs == 0)
		return guest.Desync != ""
	}, host, guest)
	if r := s.whole(guest.Desync); r.Desync == nil || !strings.Contains(r.Desync.Fields[0].Path, "Sum[0]") {
		t.Errorf("the report is %+v", r.Desync)
	}
}

func TestReportsAreCapped(t *testing.T) {
	s := newHome(t)
	r := recordToStorage(s.game.Name, nil, slog.Default())
	for range maxReports + 2 {
		r.saveReport([]byte("report"))
	}
	if files := s.saved(); len(files) != maxReports {
		t.Errorf("%d reports were saved", len(files))
	}
}

func TestOfflineIsRecordedIfAskedAndPlayed(t *testing.T) {
	s := newHome(t)
	s.offline(2, "Ann", "Bo").Leave()
	unasked := s.offline(2)
	until(t, "the match runs", func() bool { return unasked.Status.Confirmed > 0 }, unasked)
	if files := s.saved(); len(files) != 0 {
		t.Fatalf("%d files were left", len(files))
	}

	w := s.offline(2, "Ann", "Bo")
	for w.Status.Confirmed < 130 {
		w.frameAfter(100 * time.Millisecond)
	}
	if r, err := s.saved()[0].Read(); err != nil || r.Last() < 120 || r.Damage == nil {
		t.Errorf("in mid-match the file gives %+v and %v", r, err)
	}
	w.Leave()
	file := s.saved()[0]
	if r := s.whole(file.Name); r.Last() != w.Status.Confirmed || r.Names[1] != "Bo" {
		t.Errorf("the file ends at %d of %d, with names %q", r.Last(), w.Status.Confirmed, r.Names)
	}
	if NamedFile(s.game.Name, file.Name).Delete() == nil || file.Delete() != nil || len(s.saved()) != 0 {
		t.Error("a listed file, and no other, should be deleted")
	}
}

func TestFailingDiskHarmsNoMatch(t *testing.T) {
	s := newHome(t)
	folder := SavedFolder(s.game.Name)
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(folder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w := s.offline(2, "Ann", "Bo")
	for range 40 {
		w.frameAfter(100 * time.Millisecond)
	}
	storage.Flush()
	w.frameAfter(0)
	if w.Status.Confirmed < 400 || w.Err != nil || w.Replay != "" || strings.Count(s.log.String(), "cannot save the replay") != 1 {
		t.Errorf("got %+v, and the log:\n%s", *w.View, s.log)
	}
}
