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

// status is one of Arena's status lines.
type status struct {
	Time                time.Time
	Screen, Focus, Room string
	Text                []string
	Match               struct {
		Phase                     string
		Frame, Confirmed, Checked int
		Checksum                  string
		Local, Absent             []int
		Host, Finished            int
		Fighters                  [4]struct{ X, Health, Held int }

		PingMS                      int `json:"ping_ms"`
		StalledTicks                int `json:"stalled_ticks"`
		Rollbacks, Resyncs, Rejoins int
	}
}

func (s status) says(words string) bool {
	return strings.Contains(strings.ToLower(strings.Join(s.Text, " ")), strings.ToLower(words))
}

// loss returns the percentage on the network panel, if that is shown.
func (s status) loss() (percent float64, shown bool) {
	i := slices.Index(s.Text, "Loss")
	if i < 0 || i+1 == len(s.Text) {
		return 0, false
	}
	percent, err := strconv.ParseFloat(strings.TrimSuffix(s.Text[i+1], "%"), 64)
	return percent, err == nil
}

// key is named as X names it.
type key string

const (
	enter     key = "Return"
	escape    key = "Escape"
	down      key = "Down"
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
	t       *testing.T
	name    string
	output  *transcript
	read    int // lines of output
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
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			p.t.Errorf("%s printed %q: %v", p.name, line, err)
		}
		p.read, p.history = p.read+1, append(p.history, s)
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

// playing waits until the player is in a match with no empty seat, and returns
// its own.
func (p *player) playing() (seat int) {
	p.t.Helper()
	return p.until("a full match", func(s status) bool {
		return s.Match.Phase == "playing" && s.Match.Confirmed > 0 && len(s.Match.Absent) == 0
	}).Match.Local[0]
}

// choose moves down a menu to an item, and presses it.
func (p *player) choose(label string) {
	p.t.Helper()
	var passed []string
	for focus := p.until("a menu", func(s status) bool { return s.Focus != "" }).Focus; focus != label; {
		if slices.Contains(passed, focus) {
			p.t.Fatalf("%s's menu has %q, and no %q", p.name, passed, label)
		}
		passed = append(passed, focus)
		p.tap(down)
		focus = p.until("the next item", func(s status) bool { return s.Focus != focus }).Focus
	}
	p.tap(enter)
}

// createByMenu goes from the title to a new room, and returns its code.
func (p *player) createByMenu() string {
	p.t.Helper()
	p.onScreen("title")
	p.choose("Play online")
	p.onScreen("online")
	p.choose("Create a room")
	p.onScreen("create")
	p.choose("Create")
	return p.onScreen("room").Room
}

// joinByMenu goes from the title to the code's field, and types it in lower case.
func (p *player) joinByMenu(code string) {
	p.t.Helper()
	p.onScreen("title")
	p.choose("Play online")
	p.onScreen("online")
	p.choose("Join a room")
	p.onScreen("code")
	for _, letter := range strings.ToLower(code) {
		p.tap(key(letter))
	}
	p.reads(code)
	p.tap(enter)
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
