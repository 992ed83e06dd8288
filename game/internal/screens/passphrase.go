package screens

import (
	"errors"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
)

func passphraseField(placeholder string) *ui.Field {
	return &ui.Field{Placeholder: placeholder, Limit: 64, Secret: true}
}

// newUnlocking asks for a passphrase after [lobby.ErrLocked], and gives it to retry.
func newUnlocking(n *nav, err error, retry func(passphrase string)) screen {
	field, text := passphraseField(""), "Ask its host for the passphrase."
	if errors.Is(err, lobby.ErrWrongPassphrase) {
		text = "That is not the passphrase. Try again, or ask its host."
	}
	enter := n.closing("Enter", func() { retry(field.Text) })
	return newForm(n, "passphrase", func(*ui.Input) []ui.Item {
		return []ui.Item{{Label: "Passphrase", Field: field, Press: enter.Press}, enter, n.closing("Back", nil)}
	}, func(s *ui.Sheet, menu *ui.Menu) { drawDialog(s, "Locked", text, "", menu, 440) })
}

// drawLock draws a padlock around a point.
func drawLock(s *ui.Sheet, at paint.Vec, color paint.Color) {
	for _, bar := range [...]area{areaAt(-7, -2, 14, 11), areaAt(-5, -9, 2.5, 8), areaAt(2.5, -9, 2.5, 8), areaAt(-5, -10, 10, 2.5)} {
		s.RoundRect(at.Add(bar.corner), bar.size, 1.2, color)
	}
	s.Words = append(s.Words, "Locked")
}
