package screens

import (
	"cmp"
	"log/slog"

	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun/clipboard"
	"github.com/retick/retick/netplay/session"
)

// jobs runs what may block, such as storage and the clipboard, away from the frame.
//
// Invariant: a job touches no state of the game. Its outcome does, inside a frame.
type jobs chan outcome

// outcome finishes a job. It returns a notice for the player, or "".
type outcome func(in *ui.Input) (notice string)

func (j jobs) start(job func() outcome) { go func() { j <- job() }() }

// finish runs at most one outcome, or else takes what a browser has pasted.
func (j jobs) finish(in *ui.Input) (notice string) {
	select {
	case done := <-j:
		return done(in)
	case in.Pasted = <-clipboard.Pasted():
	default:
	}
	return ""
}

func saying(notice string) outcome { return func(*ui.Input) string { return notice } }

// paste asks for the clipboard's text, which comes in a later frame's input.
func (j jobs) paste() {
	j.start(func() outcome {
		text, err := clipboard.Read()
		return func(in *ui.Input) string {
			in.Pasted = text
			switch {
			case err != nil && in.Device == ui.Touch:
				return "Tap the field, then hold a finger on it to paste"
			case err != nil && in.Device == ui.Gamepad:
				return "Cannot paste. Press A on the field to type"
			case err != nil && inBrowser:
				return "Press Ctrl+V to paste, or Cmd+V on a Mac"
			case err != nil:
				return "Cannot paste: " + err.Error()
			case text == "":
				return "There is no text to paste"
			}
			return ""
		}
	})
}

// copy puts text on the clipboard, and then shows one of two notices.
func (j jobs) copy(text, done, failed string) {
	j.start(func() outcome {
		if err := clipboard.Write(text); err != nil {
			slog.Warn("cannot copy", "reason", err)
			return saying(failed)
		}
		return saying(done)
	})
}

func (j jobs) download(file session.File) {
	j.start(func() outcome { return saying(cmp.Or(sentence(file.Download()), "Downloading "+file.Name)) })
}
