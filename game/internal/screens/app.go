// Package screens is Arena as a player meets it: the menus, the waiting room,
// the fight and its result.
package screens

import (
	"io"
	"log/slog"
	"math"
	"runtime"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/clipboard"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
)

const inBrowser = runtime.GOOS == "js"

// MaxPlayers is how many people can share a keyboard.
const MaxPlayers = len(sharedLayouts)

// screen is one page of the game.
type screen interface {
	// name identifies the page in a status line.
	name() string
	update(in *ui.Input)
	draw(s *ui.Sheet)
}

// Config says how the game starts.
type Config struct {
	// Launch may lead straight into a room. Its other fields are what the
	// menus begin with.
	Launch   ebitenrun.Launch
	LateJoin bool

	// SettingsErr is why the stored settings are not in use.
	SettingsErr error

	Speaker *sound.Speaker // nil for silence
	Status  io.Writer      // gets status lines, unless nil
}

// App is the whole game, as an [ebiten.Game].
type App struct {
	launch   ebitenrun.Launch // with no room in it
	speaker  *sound.Speaker
	reporter reporter

	stack    []screen // the last one shows
	match    *match   // nil in the menus
	backdrop *match   // plays behind the menus
	notices  notices
	stats    bool
	quit     bool

	devices ui.Devices
	sheet   ui.Sheet
	// results carries the outcome of a background job to the next frame.
	results chan func(in *ui.Input)
}

// New returns the game at its title, or on its way into a room: the launch's, or
// the one whose seat an earlier process still has.
func New(cfg Config) *App {
	a := &App{
		launch: cfg.Launch, speaker: cfg.Speaker,
		reporter: reporter{out: cfg.Status}, results: make(chan func(*ui.Input), 8),
	}
	a.launch.Create, a.launch.Join, a.launch.Watch = "", "", ""
	a.backdrop = newBackdrop(a)
	a.push(&title{app: a})
	if cfg.SettingsErr != nil {
		slog.Warn("using the default settings", "reason", cfg.SettingsErr)
		a.notices.add(sentence(cfg.SettingsErr))
	}
	if cfg.Launch != a.launch {
		options, _ := rules.ParseOptions(cfg.Launch.Create)
		a.goOnline(cfg.Launch, roomSpec(options, cfg.LateJoin))
	} else {
		a.resume()
	}
	return a
}

func roomSpec(options rules.Options, lateJoin bool) lobby.RoomSpec {
	mode := options.Mode.Table()
	return lobby.RoomSpec{Seats: mode.Seats, Players: mode.Players, Options: options.Text(), LateJoin: lateJoin}
}

// Update implements [ebiten.Game].
func (a *App) Update() error {
	a.update(a.devices.Read())
	if a.quit {
		return ebiten.Termination
	}
	return nil
}

func (a *App) update(in ui.Input) {
	select {
	case result := <-a.results:
		result(&in)
	case in.Pasted = <-clipboard.Pasted():
	default:
	}
	if in.Has(ui.Paste) {
		a.paste()
	}
	if in.Has(ui.Stats) {
		a.stats = !a.stats
	}
	if a.match != nil {
		a.match.update(&in)
	}
	if a.shown() == a.backdrop {
		a.backdrop.view = a.backdrop.session.Update()
	}
	// A screen that has just come up sets out its menu before it is drawn.
	for top := screen(nil); top != a.top(); in = (ui.Input{}) {
		top = a.top()
		top.update(&in)
	}
}

// shown returns the match that fills the window.
func (a *App) shown() *match {
	if a.match != nil && a.match.view.Stage == ebitenrun.Running {
		return a.match
	}
	return a.backdrop
}

// Draw implements [ebiten.Game].
func (a *App) Draw(dst *ebiten.Image) {
	m := a.shown()
	if v := m.view; v.Current != nil {
		m.scene.Draw(dst, v.Previous, v.Current, v.Fraction, m.roster)
	}
	s := &a.sheet
	s.Begin(dst)
	if m == a.backdrop {
		s.Dim(0.8)
	}
	a.top().draw(s)
	if m != a.backdrop && a.stats {
		if _, fighting := a.top().(*fight); fighting {
			drawStats(s, m)
		} else {
			drawStatsLine(s, m)
		}
	}
	a.notices.draw(s)
	s.End()
	a.reporter.report(a)
}

// Layout implements [ebiten.Game]. It asks for every pixel of the window.
func (a *App) Layout(width, height int) (int, int) {
	x, y := a.LayoutF(float64(width), float64(height))
	return int(x), int(y)
}

// LayoutF is Layout for a display whose scale is not a whole number.
func (a *App) LayoutF(width, height float64) (float64, float64) {
	scale := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		scale = monitor.DeviceScaleFactor()
	}
	return max(math.Round(width*scale), 1), max(math.Round(height*scale), 1)
}

func (a *App) top() screen { return a.stack[len(a.stack)-1] }

func (a *App) push(s screen) { a.stack = append(a.stack, s) }

// back returns to the screen below.
func (a *App) back() { a.keep(len(a.stack) - 1) }

// keep drops all but the lowest n screens.
func (a *App) keep(n int) { a.stack = slices.Delete(a.stack, n, len(a.stack)) }

// run works a menu, and calls escape instead if the player backs out of it.
func (a *App) run(menu *ui.Menu, in *ui.Input, escape func(), items ...ui.Item) {
	if in.Has(ui.Back) && escape != nil {
		a.speaker.Play(sound.MenuMove, 0)
		escape()
		return
	}
	a.speaker.Play(menu.Update(in, items...), 0)
}

// remember changes the stored settings.
func remember(change func(*settings.Settings)) {
	if err := settings.Update(change); err != nil {
		slog.Warn("cannot save the settings", "reason", err)
	}
}
