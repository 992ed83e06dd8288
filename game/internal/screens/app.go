// Package screens is Arena as a player meets it: the menus, the waiting room,
// the fight and its result.
//
// [App] is a dispatcher. Each piece of state has an owner, such as prefs, match or chat.
// A screen gets the owners that it needs, and leaves a request for anything more.
package screens

import (
	"cmp"
	"io"
	"log/slog"
	"math"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
)

const inBrowser = runtime.GOOS == "js"

// MaxPlayers is how many people can play at one machine.
const MaxPlayers = controls.MaxPlayers

// Config says how the game starts.
type Config struct {
	// Launch may lead straight into a room. Its other fields are what the
	// menus begin with.
	Launch   ebitenrun.Launch
	LateJoin bool
	// NeedsName lets no one play with others and have no name.
	NeedsName bool
	// World, unless nil, leads straight into the open world: with Zone into zone rounds, and with Host into one's own.
	World      *lobby.Visit
	Zone, Host bool
	Switches   world.Switches

	// Settings gives the volume, the shake and the keys, or is nil for the defaults.
	Settings *settings.Settings
	// SettingsErr is why the stored settings are not in use.
	SettingsErr error

	Speaker *sound.Speaker // nil for silence
	Status  io.Writer      // gets status lines, unless nil
}

// App is the whole game, as an [ebiten.Game]. It passes values between the owners below.
//
// Invariants: it has a match, a visit or neither. It has a chat while the match is online, or
// the visit has reached the world.
type App struct {
	nav      nav
	notices  notices
	prefs    prefs
	recovery recovery
	network  network
	stats    statsPanel
	reporter reporter
	backdrop *backdrop
	match    *match
	visit    *visit
	chat     *chat
	tab      tabStorage
	quit     bool

	reader   controls.Reader
	controls controls.Controls
	keypad   ui.Keypad
	input    ui.Input  // the frame's, here because a local one would escape to the heap
	size     paint.Vec // of the window, in pixels
	sheet    ui.Sheet
}

// New returns the game at its title, or on its way into a room: the launch's, or
// the one whose seat an earlier process still has.
func New(cfg Config) *App {
	saved, profile := cmp.Or(cfg.Settings, new(settings.Defaults())), cfg.Launch.Profile
	a := &App{
		prefs: newPrefs(cfg.Launch, saved, cfg.Switches), recovery: recovery{profile: profile, step: saved.Recovery[profileKey(profile)]},
		reporter: reporter{out: cfg.Status}, backdrop: newBackdrop(),
	}
	a.nav = nav{base: 1, notices: &a.notices, jobs: make(jobs, 8), speaker: cfg.Speaker}
	a.nav.push(&title{nav: &a.nav, controls: &a.controls, recovery: &a.recovery, local: newLocal(&a.nav, &a.prefs)})
	cfg.Speaker.SetVolume(saved.Volume.Share())
	var err error
	a.controls.Keys, err = controls.ParseBindings(saved.Keys)
	if err != nil {
		slog.Warn("using the default keys", "reason", err)
		a.notices.add("Using the default keys. In the settings, " + err.Error())
	}
	a.controls.Pad, err = controls.ParsePadBindings(saved.Pad)
	if err != nil {
		slog.Warn("using the default buttons", "reason", err)
		a.notices.add("Using the default buttons. In the settings, " + err.Error())
	}
	if cfg.SettingsErr != nil {
		slog.Warn("using the default settings", "reason", cfg.SettingsErr)
		a.notices.tell(cfg.SettingsErr)
	}
	a.prefs.needsName = cfg.NeedsName
	a.launch(&cfg)
	return a
}

// launch goes where the flags or the page's address lead.
func (a *App) launch(cfg *Config) {
	entry := cfg.Launch.Entry
	spec, _ := cfg.spec() // which Configure has checked
	var first request = roomRequest{entry: entry, spec: spec, resume: entry == session.Entry{}}
	switch {
	case entry.Way == session.Replay:
		a.watchReplay(replayRequest{file: namedFile(entry.Text)})
		return
	case cfg.Host:
		first = hostRequest{options: cfg.World.Options, passphrase: entry.Passphrase}
	case cfg.Zone:
		first = zoneRequest(*cfg.World)
	case cfg.World != nil:
		first = worldRequest(*cfg.World)
	}
	// One who follows an invitation is asked. Any other launch may be a script's, and must not wait.
	switch invited := inBrowser && cfg.Launch.Staging && (entry.Way == session.Join || entry.Way == session.Watch); {
	case !a.prefs.nameless() || entry == session.Entry{} && cfg.World == nil:
	case invited:
		a.nav.push(newNaming(&a.nav, &a.prefs, first))
		return
	default:
		a.prefs.name.Text = madeUpName()
		a.notices.tell(a.prefs.commit())
	}
	first.carryOut(a)
}

// situation is what follows from the screen that shows.
type situation struct {
	showsFight bool     // of a match or in the world, under no menu
	fighting   bool     // the devices belong to the fighters
	overPlay   bool     // an online match or the world shows, under no menu and no chat box
	mayTalk    bool     // a key can open the chat
	live       bool     // something is under way that cannot be paused, and so must stay in sight
	inMatch    bool     // a match is running
	inWorld    bool     // the world fills the window
	backdrop   bool     // the bots' fight does
	viewer     *viewer  // a replay does, unless this is nil
	sideshow   sideshow // or this does
}

func (a *App) situation() (now situation) {
	top, m, typing := a.nav.top(), a.match, a.chat.typing()
	now.showsFight = is[*fight](top) || is[*roaming](top)
	now.fighting = now.showsFight && !typing
	now.overPlay = a.chat != nil && !typing && (now.showsFight || is[*draft](top) || is[*result](top))
	now.mayTalk = now.overPlay || is[*room](top) && m.waiting() && m.room.placed
	now.inMatch = m != nil && m.view.Stage == ebitenrun.Running
	now.inWorld = a.visit != nil && a.visit.scene != nil
	now.live = now.inWorld || m != nil && m.online && m.begun
	if v, ok := top.(*viewer); ok && v.begun {
		now.viewer = v
	}
	if show, ok := top.(sideshow); ok {
		now.sideshow, now.fighting = show, show.playing()
	}
	now.backdrop = !now.inMatch && !now.inWorld && now.viewer == nil && now.sideshow == nil && !is[*draft](top)
	return now
}

func is[T screen](s screen) bool {
	_, ok := s.(T)
	return ok
}

// Update implements [ebiten.Game].
func (a *App) Update() error {
	if file, ok := ebitenrun.DroppedFile(); ok {
		a.watchReplay(replayRequest{file: file})
	}
	a.step(a.reader.Read(&a.sheet, a.size))
	if a.quit {
		return ebiten.Termination
	}
	return nil
}

// step runs one frame of the devices.
func (a *App) step(frame controls.Frame) {
	c, s, now := &a.controls, &a.sheet, a.situation()
	pads := c.Pads()
	c.Slider, c.Tappable, c.Chat, c.Live = s.Slider, s.Tappable, now.overPlay, now.live
	in := c.Update(frame, now.fighting)
	s.Inset, s.Device = ui.Box{Min: frame.Screen.Safe.Min, Max: frame.Screen.Size.Sub(frame.Screen.Safe.Max)}, c.Device
	a.keypad.Filter(&in, s.Editing)
	if c.Pads() < pads {
		a.notices.add("Gamepad disconnected")
	} else if c.Pads() > pads {
		a.notices.add("Gamepad connected")
	}
	if c.Pads() < pads || c.Away() {
		a.interrupt()
	}
	a.update(in)
}

func (a *App) update(input ui.Input) {
	a.input = input
	in := &a.input
	a.sheet.Locate(in)
	a.notices.add(a.nav.jobs.finish(in))
	a.serve()
	if in.Has(ui.Paste) && !a.situation().fighting {
		a.nav.jobs.paste()
	}
	if in.Has(ui.Stats) {
		a.stats.shown = !a.stats.shown
	}
	var room *view
	if a.match != nil {
		a.stepMatch(in)
	} else if a.visit != nil {
		a.stepWorld(in)
	}
	if a.match != nil {
		room = a.match.view
	}
	a.network.advertise(room, a.prefs.launch.Name)
	now := a.situation()
	if a.chat != nil {
		a.chat.update(in, now)
		a.chat.keep(&a.tab)
	}
	if now.backdrop {
		a.backdrop.update()
	}
	delay := a.prefs.launch.Delay
	// A screen that has just come up sets out its menu before it is drawn.
	for top := screen(nil); top != a.nav.top(); in.Consume() {
		top = a.nav.top()
		top.update(in)
		if err := a.prefs.commit(); err != nil {
			a.notices.add("Not saved: " + err.Error())
		}
		a.serve()
	}
	if m := a.match; a.prefs.launch.Delay != delay && m != nil && m.online && m.players.Local != 0 {
		a.notices.tell(m.session.SetDelay(a.prefs.launch.Delay))
	}
}

// Draw implements [ebiten.Game].
func (a *App) Draw(dst *ebiten.Image) {
	s, now, top := &a.sheet, a.situation(), a.nav.top()
	framing := draw.Framing{Shake: a.prefs.shake.Share(), Notch: max(s.Inset.Min.X, s.Inset.Max.X), HideHUD: !now.showsFight}
	switch {
	case now.backdrop:
		a.backdrop.draw(dst)
	case now.sideshow != nil:
		now.sideshow.drawScene(dst, framing)
	case now.viewer != nil:
		now.viewer.drawScene(dst, s, framing)
	case now.inWorld:
		a.visit.drawScene(dst, framing)
	case !is[*draft](top): // which brings a picture of its own
		// The HUD shows beside the practice menu, unless a touch screen's back button lies on its portrait.
		framing.HideHUD = framing.HideHUD && (!is[*practiceMenu](top) || s.Device == ui.Touch)
		a.match.drawScene(dst, framing)
	}
	s.Begin(dst)
	s.Seconds = a.backdrop.seconds()
	a.notices.makeRoom(s)
	if now.backdrop {
		s.Dim(0.8)
	}
	top.draw(s)
	if now.inMatch {
		a.stats.draw(s, a.match, now.showsFight)
	}
	if a.chat != nil {
		a.chat.draw(s, now)
	}
	a.keypad.Draw(s)
	if s.Device == ui.Touch {
		a.drawTouch(s, now)
	}
	a.notices.draw(s)
	s.End()
	// Until an update has known the scale, rows for fingers are not yet where they will stay.
	if (s.Device != ui.Touch || a.input.Scale != 0) && a.reporter.due() {
		a.reporter.report(a.status(now))
	}
}

// drawTouch draws what a touch screen adds to the screen that shows.
func (a *App) drawTouch(s *ui.Sheet, now situation) {
	upright := a.controls.Screen().Upright()
	if upright && !now.live {
		controls.DrawTurnPrompt(s)
		return
	}
	if upright {
		controls.DrawTurnBanner(s)
	}
	if now.sideshow != nil {
		now.sideshow.drawTouch(s)
		return
	}
	if now.fighting && now.inWorld {
		a.controls.DrawTouch(s, &a.visit.view.World.Hero.Fighter)
	} else if now.fighting && a.match.players.Local != 0 {
		a.controls.DrawTouch(s, &a.match.view.Current.Fighters[a.match.players.Local.First()])
	}
	// Over a fight the chat has a button that closes it, and the arrow would cover a portrait.
	// So it is with a replay.
	if len(a.nav.stack) > 1 && !(a.chat.typing() && now.showsFight) && now.viewer == nil {
		a.controls.DrawEscape(s, now.fighting)
	}
	if now.overPlay {
		a.controls.DrawChat(s, now.fighting)
	}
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
	width, height = max(math.Ceil(width*scale-0.001), 1), max(math.Ceil(height*scale-0.001), 1)
	a.size = paint.V(float32(width), float32(height))
	return width, height
}

// DrawFinalScreen copies pixel for pixel. Where the window's size was rounded the
// other way, Ebitengine would resample the whole picture to lose one row.
func (a *App) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	if spare := offscreen.Bounds().Size().Sub(screen.Bounds().Size()); min(spare.X, spare.Y) >= 0 && max(spare.X, spare.Y) <= 1 {
		geoM.Reset()
	}
	ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
}
