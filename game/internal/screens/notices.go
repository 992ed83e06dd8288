package screens

import (
	"slices"
	"time"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
)

const (
	maxNotices = 3
	noticeLife = 5 * time.Second

	noticeHeight, noticeGap = 32, 3
)

// notices are short messages that come and go at the foot of any screen.
type notices struct {
	list []notice
	// raised stacks them above the foot of a fight. Elsewhere they take turns in
	// the footer's line, where they cover no button.
	raised bool
}

type notice struct {
	text  string
	shown time.Time // zero until it is drawn, so a hidden tab misses none
}

func (n *notices) add(text string) {
	n.remove(text)
	n.list = append(n.list, notice{text: text})
	n.list = slices.Delete(n.list, 0, max(len(n.list)-maxNotices, 0))
}

func (n *notices) remove(text string) {
	n.list = slices.DeleteFunc(n.list, func(old notice) bool { return old.text == text })
}

func (n *notices) clear() { n.list = nil }

// makeRoom comes before the screen is drawn, so that no hint shows half covered.
func (n *notices) makeRoom(s *ui.Sheet) {
	n.list = slices.DeleteFunc(n.list, func(old notice) bool { return !old.shown.IsZero() && time.Since(old.shown) > noticeLife })
	if len(n.list) > 0 && !n.raised {
		s.Foot -= noticeHeight + noticeGap
	}
}

func (n *notices) draw(s *ui.Sheet) {
	y := ui.Height + s.Margin.Y - noticeGap - noticeHeight/2
	if n.raised {
		_, to := s.Clear()
		y = to.Y - 87
	}
	for i := range slices.Backward(n.list) {
		one := &n.list[i]
		if one.shown.IsZero() {
			one.shown = time.Now()
		}
		opacity := min(max(float32((noticeLife-time.Since(one.shown)).Seconds())*3, 0), 1)
		style := paint.Style{Font: paint.Bold, Size: 16, Color: paint.Ink.Fade(opacity), Align: paint.Centre}
		text := s.Clip(one.text, ui.Width-60, style)
		size := paint.V(s.TextWidth(text, style)+36, noticeHeight)
		s.RoundRect(paint.V(ui.Width/2, y).Sub(size.Mul(0.5)), size, 16, paint.Paper.Fade(opacity))
		s.Say(text, paint.V(ui.Width/2, y), style)
		if !n.raised {
			break
		}
		y -= 38
	}
}
