package screens

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/world"
)

// roaming is the screen on which the devices belong to the hero in the open world.
type roaming struct {
	nav      *nav
	visit    *visit
	controls *controls.Controls
	chat     *chat
	stats    *statsPanel

	lesson  memo[ui.Device, string]
	figures memo[time.Time, [][2]string]
}

// netSwitches are what hides the link's delay. Each has a digit, after those of the emotes.
var netSwitches = [...]struct {
	label, key, about string
	off               func(*world.Switches) *bool
}{
	{"Prediction", "7", "Your hero moves before the server answers.", func(s *world.Switches) *bool { return &s.NoPrediction }},
	{"Interpolation", "8", "Others glide between updates, a little in the past.", func(s *world.Switches) *bool { return &s.NoInterpolation }},
	{"Compensation", "9", "Despite lag, you hit what your screen showed.", func(s *world.Switches) *bool { return &s.NoCompensation }},
}

const firstSwitchDigit = 7

func (v *visit) switchOn(i int) bool { return !*netSwitches[i].off(v.switches) }

func (v *visit) flip(i int) {
	*netSwitches[i].off(v.switches) = v.switchOn(i)
	v.session.SetSwitches(*v.switches)
}

func (r *roaming) name() string { return "world" }

func (r *roaming) update(in *ui.Input) {
	if in.Has(ui.Back) {
		r.lesson.known = false // the keys may be changed there
		r.nav.ask(toWorldMenu)
		return
	}
	// Only while they show, so that a slip of the finger does not spoil the game unseen.
	for i := range netSwitches {
		if r.stats.shown && (in.Digit == firstSwitchDigit+i || switchButton(in.Bottom, i).clicked(in)) {
			r.nav.play(sound.MenuMove)
			r.visit.flip(i)
		}
	}
}

func (r *roaming) draw(s *ui.Sheet) {
	const lessonTime = 10 * time.Second
	switch {
	case r.chat.open:
	case r.stats.shown:
		r.drawNetwork(s)
	case time.Since(r.visit.began) < lessonTime:
		drawFooter(s, r.lesson.get(s.Device, func() string { return lesson(r.controls, 1, true) }))
	}
	if wait := r.visit.stallText(); r.visit.view.Stage == ebitenrun.Linking {
		s.Dim(0.4)
		comfort := "Your hero waits for a minute"
		if r.visit.view.Hosted {
			comfort = "Your hero is saved on this device"
		}
		drawStall(s, wait, comfort)
	} else if wait != "" {
		drawStall(s, wait, "")
	}
}

// networkPanel lies on the ground, between the touch controls.
func networkPanel(bottom float32) area {
	const width, height = 490, 74
	return areaAt((ui.Width-width)/2, bottom-height-3, width, height)
}

func switchButton(bottom float32, i int) area {
	const gap = 6
	panel := networkPanel(bottom)
	pitch := (panel.size.X - gap) / float32(len(netSwitches))
	return area{panel.at(gap+pitch*float32(i), 28), paint.V(pitch-gap, 40)}
}

func (r *roaming) drawNetwork(s *ui.Sheet) {
	panel, stats := networkPanel(s.Bottom()), &r.visit.view.World.Stats
	panel.panel(s)
	s.Tappable = s.Pixels(panel.corner, panel.size)
	drawFigures(s, r.figures.get(time.Now().Truncate(statsEvery), func() [][2]string {
		return [][2]string{
			{"Ping", fmt.Sprintf("%d ms", stats.Ping.Milliseconds())},
			{"Delay", fmt.Sprintf("%d ms", stats.Delay.Milliseconds())},
			{"Updates", fmt.Sprintf("%.0f/s", stats.UpdatesPerSecond)},
			{"Data", fmt.Sprintf("%.1f kbit/s", stats.BytesPerSecond*8/1000)},
			{"Display", fmt.Sprintf("%.0f fps", ebiten.ActualFPS())},
		}
	}), panel.corner.Y+15)
	for i, sw := range netSwitches {
		button, on := switchButton(s.Bottom(), i), r.visit.switchOn(i)
		ground, style := buttonColors(on, paint.Style{Font: paint.Bold, Size: 13, Color: paint.Paper})
		button.fill(s, 8, ground)
		s.Offer(sw.label, button.corner, button.size)
		left := button.at(10, 20)
		if s.Device == ui.Keyboard {
			s.Text(sw.key, left, ui.Tinted(style, style.Color.Fade(0.6)))
			left.X += 14
		}
		s.Say(sw.label, left, style)
		s.Say(onOff(on), button.at(button.size.X-10, 20), rightAligned(style))
	}
}
