//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const tickRate = 120

// plainDuel has no draft, no hazard, and a round that outlasts a test.
const plainDuel = "duel map=shrine time=300 heroes=kestrel,kestrel"

// status is one of Arena's status lines.
type status struct {
	Time                time.Time
	Screen, Focus, Room string
	Text                []string
	Device              string
	Targets             map[string][2]float64
	Lobby               struct {
		Typing  bool
		Members []struct{ Ready bool }
		Chat    []remark
		Results []struct {
			Name, Outcome string
			Rating        int
		}
	}
	World  worldStatus
	Viewer struct {
		File, Warning string
		Last          int
	}
	Match struct {
		Number                    int
		Phase                     string
		Frame, Confirmed, Checked int
		Checksum                  string
		Local, Absent             []int
		Host, Finished            int
		Fighters                  [4]struct{ X, Health, Held, Hits int }

		Replay     string
		Mode, Map  string
		RulesPhase string `json:"rules_phase"`
		Round      int
		Heroes     []string
		Lineups    [4][]string

		PingMS                      int `json:"ping_ms"`
		StalledTicks                int `json:"stalled_ticks"`
		Rollbacks, Resyncs, Rejoins int
	}
}

type remark struct{ From, Text string }

func (s status) says(words string) bool {
	return strings.Contains(strings.ToLower(strings.Join(s.Text, " ")), strings.ToLower(words))
}

// value returns the words that follow a label, or "" if it is not shown.
func (s status) value(label string) string {
	if i := slices.Index(s.Text, label); i >= 0 && i+1 < len(s.Text) {
		return s.Text[i+1]
	}
	return ""
}

// loss returns the percentage on the network panel, if that is shown.
func (s status) loss() (percent float64, shown bool) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(s.value("Loss"), "%"), 64)
	return percent, err == nil
}

// key is named as X names it.
type key string

const (
	enter     key = "Return"
	escape    key = "Escape"
	down      key = "Down"
	left      key = "Left"
	right     key = "Right"
	showStats key = "F3"
	runLeft   key = "a"
	runRight  key = "d"
	attack    key = "j"
	shoot     key = "l"
)

// device is the keyboard and screen of a window or a page.
type device interface {
	keyDown(key)
	keyUp(key)
	tap(key)
	png() ([]byte, error)
	// fault says how the program has died, or is "".
	fault() string
}

// player is someone in front of Arena.
type player struct {
	device
	t      *testing.T
	name   string
	output *transcript
	read   int // lines of output
	// unwrap, unless nil, finds the status in a line, or returns "".
	unwrap  func(line string) string
	history []status
}

func newPlayer(t *testing.T, name string, d device, output *transcript) *player {
	p := &player{device: d, t: t, name: name, output: output}
	t.Cleanup(func() {
		if fault := d.fault(); fault != "" {
			t.Errorf("%s: %s", name, fault)
		}
		if t.Failed() {
			t.Logf("%s last showed %+v", name, p.now())
			p.screenshot("failed")
		}
	})
	return p
}

// seen returns every status so far.
func (p *player) seen() []status {
	for _, line := range p.output.all()[p.read:] {
		var s status
		p.read++
		if p.unwrap != nil {
			line = p.unwrap(line)
		}
		if line == "" {
			continue
		}
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			p.t.Errorf("%s printed %q: %v", p.name, line, err)
		}
		p.history = append(p.history, s)
	}
	return p.history
}

// now returns the newest status, which is zero before the first.
func (p *player) now() (s status) {
	if seen := p.seen(); len(seen) > 0 {
		s = seen[len(seen)-1]
	}
	return s
}

// until waits for a status that fits, from the newest one on.
func (p *player) until(what string, fits func(status) bool) status {
	p.t.Helper()
	next, found := max(len(p.seen())-1, 0), -1
	eventually(patience, func() bool {
		for seen := p.seen(); next < len(seen) && found < 0; next++ {
			if fits(seen[next]) {
				found = next
			}
		}
		return found >= 0 || p.fault() != ""
	})
	if found < 0 {
		p.t.Fatalf("%s never saw %s", p.name, what)
	}
	return p.history[found]
}

func (p *player) onScreen(name string) status {
	p.t.Helper()
	return p.until("the "+name+" screen", func(s status) bool { return s.Screen == name })
}

func (p *player) reads(words string) status {
	p.t.Helper()
	return p.until("the words "+words, func(s status) bool { return s.says(words) })
}

// playing waits until the player is in a fight with no empty seat, and returns
// its own.
func (p *player) playing() (seat int) {
	p.t.Helper()
	return p.until("a full match", func(s status) bool {
		return s.Match.Phase == "playing" && s.Match.RulesPhase == "fight" && len(s.Match.Absent) == 0
	}).Match.Local[0]
}

// awaitFrames waits for n more status lines, and returns the last.
func (p *player) awaitFrames(n int) status {
	p.t.Helper()
	shown := len(p.seen())
	p.until("later frames", func(status) bool { return len(p.seen()) >= shown+n })
	return p.now()
}

// fighting waits for the fight's screen, with a round under way.
func (p *player) fighting() status {
	p.t.Helper()
	return p.until("a round under way", func(s status) bool { return s.Screen == "fight" && s.Match.RulesPhase == "fight" })
}

// screenshot saves the screen if pictures were asked for or the test has failed.
func (p *player) screenshot(moment string) {
	dir := os.Getenv("E2E_SCREENSHOTS")
	if dir == "" && !p.t.Failed() {
		return
	} else if dir == "" {
		dir = filepath.Join(os.TempDir(), "retick-e2e")
	}
	path := filepath.Join(dir, strings.ReplaceAll(p.t.Name(), "/", "-")+"-"+p.name+"-"+moment+".png")
	picture, err := p.png()
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, picture, 0o644)
	}
	if err != nil {
		p.t.Errorf("cannot save %s: %v", path, err)
	} else if p.t.Failed() {
		p.t.Log("saved", path)
	}
}
