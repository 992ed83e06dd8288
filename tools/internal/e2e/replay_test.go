//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/proto"
)

func TestReplayOutlastsAReloadAndTravelsAsAFile(t *testing.T) {
	s, b, downloads := serve(t), newBrowser(t), t.TempDir()
	check(t, proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorAllow, DownloadPath: downloads}.Call(b.rod))
	ann := b.play(s, "Ann", "room="+s.bot("Bo", "--create", plainDuel, "--ticks", "100000").room())
	played := ann.until("some of a fight", func(s status) bool { return s.Match.Confirmed > 4*tickRate }).Match
	ann.tap(escape)
	ann.onScreen("pause")
	ann.choose("Leave the match")

	// The second match is cut off by the reload.
	ann.onScreen("title")
	ann.choose("Play a bot")
	ann.until("a second file", func(s status) bool { return s.Match.Replay != "" && s.Match.Confirmed > 2*tickRate })
	ann.visit(s.url + "/?status")
	ann.onScreen("title")
	ann.choose("Replays")
	if list := ann.reads("Bo v Ann"); !list.says("Ann v Bot") || !list.says("Not whole") {
		t.Errorf("the list says %q", list.Text)
	}
	ann.screenshot("list")
	ann.choose(played.Replay)
	ann.onScreen("file")
	ann.choose("Download")
	path := filepath.Join(downloads, played.Replay)
	if !eventually(patience, func() bool { _, err := os.Stat(path); return err == nil }) {
		t.Fatal("nothing was downloaded")
	}
	if out, err := exec.Command(built("retick"), "replay", "verify", path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	ann.choose("Delete")
	ann.onScreen("question")
	ann.choose("Delete")
	ann.reads("1–1 of 1")

	check(t, proto.PageSetInterceptFileChooserDialog{Enabled: true}.Call(ann.timed()))
	var chooser proto.PageFileChooserOpened
	opened := ann.timed().WaitEvent(&chooser)
	ann.choose("Open a file")
	opened()
	check(t, proto.DOMSetFileInputFiles{Files: []string{path}, BackendNodeID: chooser.BackendNodeID}.Call(ann.timed()))
	seen := ann.until("the replay play", func(s status) bool { return s.Screen == "viewer" && s.Match.Frame > 0 })
	if v := seen.Viewer; v.File != played.Replay || v.Last < played.Confirmed || v.Warning != "" {
		t.Errorf("the viewer has %+v, of a match that reached frame %d", v, played.Confirmed)
	}
	ann.tap(escape)
	ann.onScreen("replays")

	drag := &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
	for _, event := range [...]proto.InputDispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		check(t, proto.InputDispatchDragEvent{Type: event, X: 100, Y: 100, Data: drag}.Call(ann.timed()))
	}
	ann.until("the dropped file", func(s status) bool { return s.Viewer.File == played.Replay })
}
