package simtest

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/retick/retick/game"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/tools/internal/report"
)

func parse(line string) (*Netplay, error) {
	c := new(Netplay)
	_, err := kong.Must(c, kong.Vars{"modes": ""}).Parse(strings.Fields(line))
	return c, err
}

// runIn runs a command line in a new folder, and returns its peers.
func runIn(t *testing.T, line string) ([]report.Peer, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	c, err := parse(line + " --json")
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	err = c.Run(t.Context(), &report.Console{Out: &out, Err: io.Discard})
	var printed struct{ Peers []report.Peer }
	if err := json.Unmarshal(out.Bytes(), &printed); err != nil {
		t.Fatal(err)
	}
	return printed.Peers, err
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFiveMinutesOfAHardMatchMakeASmallTrueReplay(t *testing.T) {
	peers, err := runIn(t, "--ticks 36000 --link rtt=100ms,jitter=20ms,loss=5% --fault corrupt:1@6000 --fault drop:0@18000+1200 "+
		"--record match --desync desync --report page.html")
	if err != nil || peers[1].Resyncs != 1 || peers[0].Rejoins != 1 || peers[1].Rollbacks == 0 {
		t.Fatalf("%+v, %v", peers, err)
	}
	data := contents(t, "match")
	t.Logf("the replay has %d bytes", len(data))
	file, err := replay.Read(bytes.NewReader(data))
	if err != nil || file.Damage != nil || len(data) >= 50_000 || len(file.Spans) != 1 || file.Spans[0].First != 0 || len(file.Resyncs) != 1 {
		t.Fatalf("%d bytes: %+v, %v", len(data), file, err)
	}
	v, err := replay.Verify(t.Context(), game.New(), file)
	if err != nil || v.Mismatch != nil || v.Frame != 36000 || report.Hash(v.Hash) != peers[0].Hash {
		t.Errorf("%+v, %v; the match has %s", v, err, peers[0].Hash)
	}

	file, err = replay.Read(bytes.NewReader(contents(t, "desync")))
	if err != nil || file.Desync == nil || file.Desync.Fields[0].Path != peers[1].DesyncFields[0] {
		t.Errorf("%+v, %v", file, err)
	}
	for _, want := range []string{"Held.", ">corrupt:1@6000<", "repaired a desync", "took up the match", "retick netplay-test --seed 1 --ticks 36000"} {
		if !bytes.Contains(contents(t, "page.html"), []byte(want)) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestAFailingRunHasItsPage(t *testing.T) {
	_, err := runIn(t, "--ticks 200 --fault drop:0@100 --fault drop:1@100 --report page.html --desync desync")
	if err == nil || !bytes.Contains(contents(t, "page.html"), []byte("no player is left")) {
		t.Errorf("%v, with\n%s", err, contents(t, "page.html"))
	}
	if _, err := os.Stat("desync"); err == nil {
		t.Error("a run with no desync left a report of one")
	}
}

func TestFilesThatCannotBeKeptAreRefusedAtOnce(t *testing.T) {
	for line, want := range map[string]string{
		"--chaos --record a":                      "add --mode",
		"--report " + filepath.Join("no", "page"): "make the folder no",
		"--desync .":                              "is a folder",
		"--record a --desync ./a":                 "named twice",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
