package ebitenrun

import (
	"context"
	"io"
	"log/slog"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

const skipSeconds = 5

var seekChoices = []Choice{
	{Phrase: "Rewind", action: skipBack, Keys: []ebiten.Key{ebiten.KeyLeft}},
	{Phrase: "Skip", action: skipOn, Keys: []ebiten.Key{ebiten.KeyRight}},
	{Phrase: "Slower", action: slower, Keys: []ebiten.Key{ebiten.KeyDown}},
	{Phrase: "Faster", action: faster, Keys: []ebiten.Key{ebiten.KeyUp}},
	{Phrase: "Step back", action: stepBack, Keys: []ebiten.Key{ebiten.KeyComma}},
	{Phrase: "Step on", action: stepOn, Keys: []ebiten.Key{ebiten.KeyPeriod}},
}

// viewer is the controls of a replay. Invariant: paused and speed are the playback's.
type viewer[S any, I, E comparable] struct {
	playback *session.Playback[S, I, E]
	file     session.File
	paused   bool
	speed    float64
}

// do ignores the actions that are not a viewer's.
func (v *viewer[S, I, E]) do(a action, tickRate int) {
	switch a {
	case toggleReplay:
		v.paused = !v.paused
	case skipBack:
		v.playback.Skip(-skipSeconds * tickRate)
	case skipOn:
		v.playback.Skip(skipSeconds * tickRate)
	case faster:
		v.speed = v.playback.SetSpeed(v.speed * 2)
	case slower:
		v.speed = v.playback.SetSpeed(v.speed / 2)
	case stepBack:
		v.paused = true
		v.playback.Skip(-1)
	case stepOn:
		v.paused = true
		v.playback.Skip(1)
	}
	v.playback.Pause(v.paused)
}

// download does nothing on the desktop, where the file is already the player's.
func download(file session.File) {
	if runtime.GOOS == "js" {
		go func() {
			if err := file.Download(); err != nil {
				slog.Warn("cannot download the replay", "reason", err)
			}
		}()
	}
}

// panels returns the controls, and where the replay is. They are apart since only that changes in each frame.
func (v *viewer[S, I, E]) panels(l words.Language, view *View[S]) (controls, position Panel) {
	if view.Stage != Running {
		return controls, position
	}
	frame, last := view.Status.Frame, v.playback.Replay().Last()
	toggle, where := "Pause", l.Sprintf("Frame %d of %d, speed %g", frame, last, v.speed)
	if v.paused {
		toggle, where = "Play", l.Sprintf("Frame %d of %d, paused", frame, last)
	}
	controls.screen = ReplayScreen
	controls.add(true, offer(toggle, toggleReplay, ebiten.KeySpace))
	controls.Choices = append(controls.Choices, seekChoices...)
	controls.add(runtime.GOOS == "js", offer("Download", downloadReplay, ebiten.KeyD))
	controls.add(true, leaveChoice)
	return controls, Panel{screen: StatsScreen, Lines: []string{where}}
}

// explainDesync re-simulates a desync report, and prints what that shows.
func explainDesync[S any, I, E comparable](out io.Writer, game sim.Game[S, I, E], file session.File) error {
	report, err := file.Read()
	if err != nil {
		return err
	}
	side, err := replay.Judge(context.Background(), game, report)
	if err == nil {
		_, err = io.WriteString(out, report.Desync.Explain(side))
	}
	return err
}
