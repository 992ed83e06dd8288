//go:build !js

package screens

import (
	"log"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
)

// homes outlasts every test, since a session erases its ticket in the background.
var homes string

func TestMain(m *testing.M) {
	var err error
	if homes, err = os.MkdirTemp("", "arena"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(homes)
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// table is the windows of one test, which share a home folder.
type table struct {
	*testing.T
	server  string
	players []*player
}

func newTable(t *testing.T) *table {
	home, err := os.MkdirTemp(homes, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(key, home)
	}
	return &table{T: t}
}

// player works one window through its input alone.
type player struct {
	*App
	t *table
}

func (t *table) open(launch ebitenrun.Launch) *player {
	launch.Loopback, launch.LocalPlayers = true, 1
	p := &player{New(Config{Launch: launch}), t}
	p.update(ui.Input{})
	t.players = append(t.players, p)
	t.Cleanup(func() {
		if p.match != nil {
			p.leaveMatch()
		}
	})
	return p
}

// frame runs every window for one display frame.
func (t *table) frame() {
	time.Sleep(time.Second / 60)
	for _, p := range t.players {
		p.update(ui.Input{})
	}
}

// until runs frames until done. The bound only ends a test that would hang.
func (p *player) until(what string, done func() bool) {
	p.t.Helper()
	for frames := 0; !done(); frames++ {
		if frames > 90*60 {
			p.t.Fatalf("never saw %s; screen %s says %q", what, p.nav.top().name(), p.words())
		}
		p.t.frame()
	}
}

func (p *player) await(screen string) {
	p.t.Helper()
	p.until("screen "+screen, func() bool { return p.nav.top().name() == screen })
}

func (p *player) awaitNotice(text string) {
	p.t.Helper()
	p.until(text, func() bool {
		return slices.ContainsFunc(p.notices.list, func(n notice) bool { return n.text == text })
	})
}

var window = ebiten.NewImage(ui.Width, ui.Height)

// words draws the window and returns its texts, each between bars.
func (p *player) words() string {
	p.Draw(window)
	return "|" + strings.Join(p.sheet.Words, "|") + "|"
}

func (p *player) expect(screen string, texts ...string) {
	p.t.Helper()
	words := p.words()
	if p.nav.top().name() != screen || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(words, text) }) {
		p.t.Fatalf("screen %s says %q; want %s with %q", p.nav.top().name(), words, screen, texts)
	}
}

func (p *player) request(r request) {
	p.nav.ask(r)
	p.serve()
}

func (p *player) press(action ui.Action) { p.update(ui.Input{Actions: action}) }

func (p *player) focus(label string) {
	p.t.Helper()
	for range 16 {
		p.words()
		if p.sheet.Focus == label {
			return
		}
		p.press(ui.Down)
	}
	p.t.Fatalf("no item %q in %q", label, p.words())
}

// draft takes the card under the cursor in each turn, until the fight begins. It
// uses the button, which serves every player at the machine in turn.
func (p *player) draft(others ...*player) {
	p.t.Helper()
	p.await("draft")
	p.until("the fight", func() bool {
		for _, q := range append(others, p) {
			if q.nav.top().name() == "draft" {
				q.click(takeButton)
			}
		}
		return p.nav.top().name() == "fight"
	})
}

// click presses the middle of an area. A page's unit is a pixel of the window.
func (p *player) click(r area) {
	if p.sheet.Scale() == 0 {
		p.words()
	}
	p.update(ui.Input{Actions: ui.Click, Pointer: r.middle()})
}

func (t *table) frames(n int) {
	for range n {
		t.frame()
	}
}

func (p *player) choose(labels ...string) {
	p.t.Helper()
	for _, label := range labels {
		p.focus(label)
		p.press(ui.Accept)
	}
}
