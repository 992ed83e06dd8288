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
	controls = Panel{screen: ReplayScreen, Choices: []Choice{
		offer(toggle, toggleReplay, ebiten.KeySpace),
		offer("Rewind", skipBack, ebiten.KeyLeft), offer("Skip", skipOn, ebiten.KeyRight),
		offer("Slower", slower, ebiten.KeyDown), offer("Faster", faster, ebiten.KeyUp),
		offer("Step back", stepBack, ebiten.KeyComma), offer("Step on", stepOn, ebiten.KeyPeriod),
	}}
	if runtime.GOOS == "js" {
		controls.Choices = append(controls.Choices, offer("Download", downloadReplay, ebiten.KeyD))
	}
	controls.Choices = append(controls.Choices, leaveChoice)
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
