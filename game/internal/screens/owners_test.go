//go:build !js

package screens

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
)

func TestNavReturnsToTheMenuOrAfterPlayToTheTitle(t *testing.T) {
	for played, want := range map[bool][]string{false: {"title", "online"}, true: {"title"}} {
		n := &nav{base: 1, notices: new(notices)}
		names := func() (list []string) {
			for _, s := range n.stack {
				list = append(list, s.name())
			}
			return list
		}
		n.push(&form{id: "title"})
		n.push(&form{id: "online"})
		n.enter()
		n.show(&form{id: "room"})
		n.push(&form{id: "question"})
		n.show(&form{id: "fight"})
		if got := names(); !slices.Equal(got, []string{"title", "online", "fight"}) {
			t.Errorf("in the match, the screens are %q", got)
		}
		n.notices.add("Bo left")
		n.exit(played)
		if got := names(); !slices.Equal(got, want) || (len(n.notices.list) == 0) != played {
			t.Errorf("played %v: the screens are %q, with the notices %v", played, got, n.notices.list)
		}
	}
}

func TestNoticesAreFewAndDistinct(t *testing.T) {
	var n notices
	for _, text := range []string{"a", "b", "c", "", "b", "d"} {
		n.add(text)
	}
	n.tell(nil)
	if !slices.Equal(n.list, []notice{{text: "c"}, {text: "b"}, {text: "d"}}) {
		t.Errorf("got %v", n.list)
	}
}

func TestPrefsStoreOnlyWhatThePlayerChanged(t *testing.T) {
	newTable(t)
	p := newPrefs(ebitenrun.Launch{Name: "By flag", Delay: netplay.FixedDelay(3)}, new(settings.Defaults()), world.Switches{})
	p.server.Text = " example.com "
	p.toggleMute()
	if err := p.commit(); err != nil || p.launch.Server != "example.com" {
		t.Fatalf("the server is %q, %v", p.launch.Server, err)
	}
	if saved, err := settings.Load(); err != nil || !saved.Mute || saved.Name != "" || saved.Server != "" || saved.Delay != (netplay.Delay{}) {
		t.Errorf("stored %+v, %v", saved, err)
	}
}

func TestPrefsReportAFailureToStoreOnce(t *testing.T) {
	newTable(t)
	dir, _ := os.UserConfigDir()
	if err := os.MkdirAll(filepath.Join(dir, "retick", "arena", "settings.json"), 0o700); err != nil {
		t.Fatal(err)
	}
	p := newPrefs(ebitenrun.Launch{}, new(settings.Defaults()), world.Switches{})
	p.name.Text = "Ada"
	if first, second := p.commit(), p.commit(); first == nil || second != nil || p.launch.Name != "Ada" {
		t.Errorf("got %v and then %v, with the name %q", first, second, p.launch.Name)
	}
}

func TestRecoveryIsDueFromTheFirstGainUntilItIsShown(t *testing.T) {
	newTable(t)
	r := recovery{profile: "Ada"}
	if r.earned() == "" || r.earned() != "" || r.step != settings.CodeDue {
		t.Fatalf("the notice is not given once, or the step is %q", r.step)
	}
	code, _ := r.reveal()
	if saved, _ := settings.Load(); code == "" || r.earned() != "" || saved.Recovery["ada"] != settings.CodeShown {
		t.Errorf("the code is %q, and %v is stored", code, saved.Recovery)
	}
}

func TestAPlayerWhoLeavesKeepsTheSeatsName(t *testing.T) {
	var p players
	p.learn(&view{Roster: lobby.Roster{Members: []lobby.Member{{Name: "Ada", Seats: sim.SeatsOf(0, 2)}, {Name: "Bo", Seats: sim.SeatsOf(1)}}}})
	p.learn(new(view))
	if got := p.subject(sim.SeatsOf(0, 1, 2, 3)); got != "Ada, Bo, Ada 2 and P4 are" {
		t.Errorf("got %q", got)
	}
}

func TestAMatchEndsWhenItsRoomIsAtAnother(t *testing.T) {
	m := newMatch(nil)
	m.view = &view{Stage: ebitenrun.Running, Match: 1, Code: "K7PM", Roster: lobby.Roster{Ranked: true}}
	m.begin()
	if m.followRoom() || m.room != (roomProgress{entered: true, placed: true, rated: true, number: 1, ranked: true}) {
		t.Fatalf("in the first match: %+v", m.room)
	}
	m.view.Match, m.view.Roster.Ranked = 2, false // a hidden tab has missed the wait between them
	if !m.followRoom() || m.begun || m.room.ranked || !m.room.rated {
		t.Errorf("in the second: %+v", m.room)
	}
}

func TestAJobsOutcomeRunsInAFrame(t *testing.T) {
	j := make(jobs, 1)
	j.start(func() outcome { return saying("done") })
	j <- <-j // waits for it
	if first, second := j.finish(new(ui.Input)), j.finish(new(ui.Input)); first != "done" || second != "" {
		t.Errorf("got %q and then %q", first, second)
	}
}

func TestUnmutingBringsRemarksBack(t *testing.T) {
	c := chat{nav: new(nav), prefs: &prefs{mute: true}}
	for i := range keptRemarks + 5 {
		c.add(remark{own: i%2 == 0})
	}
	muted := len(c.recent(0))
	c.prefs.mute = false
	if all := len(c.recent(0)); muted != keptRemarks/2 || all != keptRemarks {
		t.Errorf("%d remarks show while muted, and %d after", muted, all)
	}
}
