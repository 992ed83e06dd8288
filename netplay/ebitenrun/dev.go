//go:build !js

package ebitenrun

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/session"
)

// firstLink is an ordinary connection across a continent.
var firstLink = netsim.Link{RTT: 100 * time.Millisecond, LossPercent: 2}

// develop runs the window of `retick dev` and ends the process, if that command has
// started it. Otherwise it returns.
func develop[S any, I, E comparable](s *shell[S, I, E]) {
	d := &devWindow[S, I, E]{app: s.app}
	d.parent.file = os.Getenv(devVariable)
	if d.parent.file == "" {
		return
	}
	fail := func(err error, status int) {
		fmt.Fprintf(os.Stderr, "%s: %v\n", s.game.Name, err)
		os.Exit(status)
	}
	if s.load != "" {
		save, err := session.LoadSave(process, s.game, session.NamedFile(s.game.Name, s.load))
		if err != nil {
			fail(err, 1) // the next build may be able to
		}
		s.launch.Save, s.spec.Seats = save, save.Setup().Seats
	}
	switch {
	case s.spec.Seats < 2:
		fail(errors.New("retick dev shows two players, and the match has one seat"), noWindow)
	case s.launch.Entry.Way != session.Create:
		fail(errors.New("retick dev plays with no server: leave out join, watch, queue and replay"), noWindow)
	}
	go func() {
		d.parent.listen(os.Stdin)
		os.Exit(0) // even if the game hangs
	}()
	d.pair = newPair(s)
	options := d.open(s.launch.Link)
	d.pair.start()
	// After a panic the window has shown it, and has been closed.
	if err := RunWithOptions(d, &options); err != nil && !panics.Is(err) {
		fail(err, noWindow)
	}
	os.Exit(0)
}

// devWindow is the [ebiten.Game] of `retick dev`: two machines side by side, over a bar of
// sliders and figures. The left one has the window's origin, so the cursor's position is right for it.
type devWindow[S any, I, E comparable] struct {
	app    App[S, I, E]
	parent devParent
	pair   *pair[S, I, E]
	halves [2]*ebiten.Image
	bar    devBar

	trouble, desync shownPanel
}

// open sets the window up as the last run left it.
func (d *devWindow[S, I, E]) open(asked netsim.Link) (options ebiten.RunGameOptions) {
	if d.app.RunOptions != nil {
		options = *d.app.RunOptions
	}
	settings, rebuilt := d.parent.load()
	if rebuilt && !settings.Window.Empty() {
		ebiten.SetWindowPosition(settings.Window.Min.X, settings.Window.Min.Y)
		ebiten.SetWindowSize(settings.Window.Dx(), settings.Window.Dy())
		options.InitUnfocused = true // someone is typing in an editor
	} else {
		settings.Link = cmp.Or(asked, firstLink)
		ebiten.SetWindowSize(windowSize(d.Layout(0, 0)))
	}
	d.pair.setLink(settings.Link)
	d.pair.swapped = settings.Swapped
	ebiten.SetWindowTitle(d.app.Title + " (retick dev)")
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetRunnableOnUnfocused(true)
	return options
}

// Update implements [ebiten.Game].
func (d *devWindow[S, I, E]) Update() error {
	p := d.pair
	switch {
	case inpututil.IsKeyJustPressed(pauseKey):
		p.togglePause()
	case inpututil.IsKeyJustPressed(saveKey):
		p.on(0).do(saveMatch)
	case inpututil.IsKeyJustPressed(restartKey):
		p.start()
	case inpututil.IsKeyJustPressed(swapKey):
		p.swapped = !p.swapped
	}
	link, dragging := d.bar.drag(p.link)
	p.setLink(link)
	if !dragging { // the game must not take that for a click
		p.observe()
	}
	p.advance()

	for side := range d.halves {
		m := p.on(side)
		d.bar.sides[side].note(p.side(side)+1, m.game.Rate(), &m.view.Stats, messageOf(m))
	}
	d.trouble.show(Panel{Lines: d.troubles()})
	d.desync.show(Panel{Lines: p.desync})

	x, y := ebiten.WindowPosition()
	width, height := ebiten.WindowSize()
	d.parent.save(devSettings{p.link, p.swapped, image.Rect(x, y, x+width, y+height)})
	return nil
}

// maxNotice is how many bytes fit under a chart. What is longer is an event, which the log has.
const maxNotice = 70

// messageOf returns what Play would tell a machine's player.
func messageOf[S any, I, E comparable](m *shell[S, I, E]) string {
	switch {
	case m.view.Err != nil:
		return "Stopped by an error"
	case time.Since(m.match.noticeAt) < noticeTime && len(m.match.notice) <= maxNotice:
		return m.match.notice
	case !m.match.overAt.IsZero():
		return "The match is over"
	}
	return m.view.Message()
}

// maxBuildLines of the compiler's output are shown. The terminal has the rest.
const maxBuildLines = 7

func (d *devWindow[S, I, E]) troubles() (lines []string) {
	for line := range strings.Lines(d.parent.buildNews()) {
		if len(lines) < maxBuildLines {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	for id, m := range d.pair.machines {
		if m.view.Err != nil {
			lines = append(lines, fmt.Sprintf("Player %d: %v", id+1, m.view.Err))
		}
	}
	return lines
}

// Draw implements [ebiten.Game].
func (d *devWindow[S, I, E]) Draw(screen *ebiten.Image) {
	for side := range d.halves {
		if d.halves[side] == nil {
			d.halves[side] = ebiten.NewImage(d.app.Width, d.app.Height)
		}
		if ebiten.IsScreenClearedEveryFrame() {
			d.halves[side].Clear()
		}
		d.pair.on(side).Draw(d.halves[side])
		var options ebiten.DrawImageOptions
		options.GeoM.Translate(float64(side*(d.app.Width+d.gap())), 0)
		screen.DrawImage(d.halves[side], &options)
	}
}

// DrawFinalScreen puts the bar and the panels on at the window's resolution.
func (d *devWindow[S, I, E]) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
	size := offscreen.Bounds().Size()
	left, top := geoM.Apply(0, float64(d.app.Height))
	right, foot := geoM.Apply(float64(size.X), float64(size.Y))
	d.bar.draw(screen, image.Rect(int(left), int(top), int(right), int(foot)), geoM, d.pair.link)
	plain := space{look: new(Style).look(), em: d.bar.em}
	d.trouble.place(plain, screen.Bounds(), 0, 0)
	d.trouble.draw(screen)
	d.desync.place(plain, screen.Bounds(), 1, 0)
	d.desync.draw(screen)
}

func (d *devWindow[S, I, E]) gap() int { return max(d.app.Width/160, 1) }

// Layout implements [ebiten.Game].
func (d *devWindow[S, I, E]) Layout(int, int) (int, int) {
	width := 2*d.app.Width + d.gap()
	return width, d.app.Height + max(width*barRows/barColumns, 1)
}
