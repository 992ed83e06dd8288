package screens

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
)

// fight is the screen on which the keyboard belongs to the fighters.
type fight struct {
	nav      *nav
	match    *match
	controls *controls.Controls
	chat     *chat // nil offline
	lesson   memo[lessonKey, string]
	choice   memo[lessonKey, string] // how to take an upgrade
}

// lessonKey is what the lesson depends on, but for the keys.
type lessonKey struct {
	device, first ui.Device // the last one used, and the first player's
}

func (f *fight) name() string { return "fight" }

func (f *fight) update(in *ui.Input) {
	switch {
	case f.match.decided():
		f.nav.ask(toResult)
	case f.match.drafting():
		f.nav.ask(toDraft)
	case f.match.practice != nil && (in.Has(ui.Back) || clickedPracticeButton(in)):
		f.nav.push(newPracticeMenu(f.nav, f.match))
	case in.Has(ui.Back):
		f.lesson.known, f.choice.known = false, false // the keys may be changed there
		f.nav.ask(toPause)
	case f.match.practice != nil:
		slideLag(in, f.match.practice)
	}
}

func (f *fight) draw(s *ui.Sheet) {
	const lessonTicks = 8 * rules.TickRate
	var footer string
	local, key := f.match.players.Local, lessonKey{f.controls.Device, f.controls.DeviceOf(0, 1)}
	switch state := f.match.view.Current; {
	case f.match.practice != nil:
		drawLag(s, f.match, "Options")
	case local == 0:
		footer = "Watching"
		if f.controls.Device == ui.Keyboard {
			footer = "Watching   ·   Enter chat   ·   Esc menu   ·   F3 network"
		}
	case state.Choosing()&local != 0:
		footer = f.choice.get(key, func() string { return choiceLesson(f.controls, local.Len()) })
	case state.Phase == rules.PhaseFight && state.Fill > 0 && state.Standing()&local == 0:
		footer = "You are out, and watching until the next match"
		if state.Mode.Table().Waves {
			footer = "You have fallen. A partner can revive you, or you return with the next wave"
		}
	case state.Finished == 0 && state.Round == state.Skipped+1 && state.Time < lessonTicks:
		footer = f.lesson.get(key, func() string { return lesson(f.controls, local.Len(), f.chat != nil) })
	}
	if footer != "" && !f.chat.typing() {
		drawFooter(s, footer)
	}
	drawWait(s, f.match)
}

// drawFooter draws a line of help at the foot of a fight.
func drawFooter(s *ui.Sheet, text string) {
	size := paint.V(s.TextWidth(text, ui.Small)+28, 28)
	middle := paint.V(ui.Width/2, s.Bottom()-22)
	s.Panel(middle.Sub(size.Mul(0.5)), size)
	s.Text(text, middle, ui.Centred(ui.Small))
}

// drawWait says what the match stands still for, if it does.
func drawWait(s *ui.Sheet, m *match) {
	if title, detail := waitText(m.view.Status, m.view.Roster.Refereed, &m.players); title != "" {
		drawStall(s, title, detail)
	}
}

// drawStall draws a panel over a fight that stands still. The detail may be empty.
func drawStall(s *ui.Sheet, title, detail string) {
	size := paint.V(max(s.TextWidth(title, ui.Strong)+60, s.TextWidth(detail, ui.Body)+60, 300), 48)
	if detail != "" {
		size.Y += 30
	}
	s.Panel(paint.V((ui.Width-size.X)/2, 226), size)
	s.Say(title, paint.V(ui.Width/2, 250), ui.Centred(ui.Strong))
	s.Paragraph(detail, paint.V(ui.Width/2, 280), size.X, ui.Centred(ui.Tinted(ui.Body, paint.Gold)))
}
