//go:build !js

package screens

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// duelFile is a minute of the AI against itself, from the draft on.
func duelFile(t *table, names ...string) []byte {
	options := rules.ModeID(0).Defaults()
	options.Seconds = rules.MinSeconds
	header, err := replay.HeaderOf(rules.Game(), options.Setup(1))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	r := replay.NewRecorder(&file)
	r.Describe(replay.About{Names: names})
	r.Begin(header)
	for range 60 * rules.TickRate {
		r.Step(make([]byte, 2*binary.Size(rules.Input(0))), sim.SeatsOf(0, 1))
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func (t *table) save(name string, data []byte) string {
	path := filepath.Join(session.SavedFolder(rules.Name), name+replay.Extension)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (p *player) watching() *viewer {
	p.t.Helper()
	p.until("a replay", func() bool { return p.situation().viewer != nil })
	return p.situation().viewer
}

func TestLocalMatchAloneIsRecorded(t *testing.T) {
	p := newTable(t).open(ebitenrun.Launch{Name: "Ada"})
	duel, _ := rules.ParseOptions(quickDuel)
	for _, way := range []request{toPractice, offlineRequest{duel, sim.SeatsOf(0)}} {
		p.request(way)
		if way == toPractice {
			p.draft()
		}
		p.until("a step of play", func() bool {
			return p.match.view.Status.Confirmed > 0 && p.match.view.Confirmed.Phase != rules.PhaseDraft
		})
		p.leaveMatch()
		p.press(0)
	}
	p.choose("Replays")
	p.reads("Ada v Bot")
	p.expect("replays", "|Duel|", "1–1 of 1", session.SavedFolder(rules.Name))
	if strings.Contains(p.words(), "Not whole") {
		t.Errorf("the file was not closed: %s", p.words())
	}
}

func TestReplayList(t *testing.T) {
	table := newTable(t)
	whole := duelFile(table, "Ann\n\u202e", "Ann\n\u202e")
	for i := range 9 {
		table.save(fmt.Sprint("a", i), whole)
	}
	table.save("b", []byte("text"))
	cut := table.save("c", whole[:len(whole)-40])
	p := table.open(ebitenrun.Launch{})
	p.choose("Replays")
	p.reads("Ann v Ann 2")
	p.expect("replays", "1–8 of 11", "|Not whole|", "|b.retick||Unusable|", "|1:00|")

	p.press(ui.Accept)
	p.expect("file", "cut short")
	p.choose("Watch")
	p.watching()
	p.expect("viewer", "up to the damage")
	p.press(ui.Back)

	for _, answer := range []string{"Keep it", "Delete"} {
		if _, err := os.Stat(cut); err != nil {
			t.Fatal(err)
		}
		p.press(ui.Accept)
		p.choose("Delete", answer)
	}
	p.reads("1–8 of 10")
	if p.sheet.Focus != "b.retick" {
		t.Errorf("the focus is on %q", p.sheet.Focus)
	}
	if _, err := os.Stat(cut); err == nil {
		t.Error("the file is still there")
	}
	p.press(ui.Right)
	p.expect("replays", "3–10 of 10")
}

func TestViewer(t *testing.T) {
	table := newTable(t)
	p := table.open(ebitenrun.Launch{Entry: session.Entry{Way: session.Replay, Text: table.save("a", duelFile(table))}})
	v := p.watching()
	p.press(ui.Accept)
	rounds := v.index.rounds
	if len(rounds) < 2 || rounds[0].frame == 0 || v.view.Current.Phase != rules.PhaseIntro {
		t.Fatalf("the viewer began in phase %d, with rounds %v", v.view.Current.Phase, rounds)
	}
	tap := func(label string) func() {
		return func() {
			p.words()
			for _, target := range p.sheet.Targets {
				if target.Label == label {
					p.update(ui.Input{Actions: ui.Click, Pointer: target.Middle()})
				}
			}
		}
	}
	slide := func(x float32) func() {
		return func() { p.update(ui.Input{Actions: ui.Slide, Pointer: paint.V(x, 0)}) }
	}
	for i, step := range []struct {
		do   func()
		want sim.Frame
	}{
		{tap("Round →"), rounds[1].frame},
		{tap("Step →"), rounds[1].frame + 1},
		{func() { p.press(ui.Left) }, rounds[1].frame},
		{tap("← Step"), rounds[1].frame - 1},
		{tap("← Round"), rounds[0].frame},
		{slide(ui.Width), 60 * rules.TickRate},
		{slide(0), 0},
	} {
		step.do()
		p.expect("viewer", fmt.Sprintf("|Frame %d|", step.want), "|Play|")
		if v.view.Current.Ticks != uint64(step.want) {
			t.Fatalf("step %d shows tick %d, want %d", i, v.view.Current.Ticks, step.want)
		}
	}
	p.expect("viewer", "The players are choosing", "0:00 / 1:00")
	turn := func(action ui.Action, want string) {
		for range 8 {
			p.press(action)
		}
		p.expect("viewer", want)
	}
	turn(ui.Up, "|8×|")
	turn(ui.Down, "|1/8×|")
	v.slidAt = time.Time{} // the finger has left the bar
	p.press(ui.Accept)     // one frame of play skips the draft
	p.press(ui.Accept)
	if frame := v.view.Status.Frame; frame != rounds[0].frame {
		t.Errorf("the draft was left at frame %d, not %d", frame, rounds[0].frame)
	}
	p.press(ui.Back)
	p.expect("title")
}

func TestFileThatCannotBePlayed(t *testing.T) {
	p := newTable(t).open(ebitenrun.Launch{Entry: session.Entry{Way: session.Replay, Text: "missing.retick"}})
	p.await("message")
	p.expect("message", "Cannot play this file", "missing.retick")

	p.choose("Back", "Play a bot")
	p.request(replayRequest{file: namedFile("dropped.retick")})
	p.awaitNotice("Leave the match to watch a replay")
}

func TestDesyncReportIsAnnounced(t *testing.T) {
	table := newTable(t)
	p := table.open(ebitenrun.Launch{})
	p.choose("Play a bot")
	p.await("draft")
	p.match.view.Desync = table.save("a-desync-1", nil)
	p.tellEvents()
	p.expect("draft", "A desync report is saved in")
	p.nav.push(reportCard(&p.nav, p.match.desync))
	p.press(0)
	p.expect("file", "a-desync-1.retick, in "+session.SavedFolder(rules.Name))
}
