package screens

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/world"
)

// roaming is the screen on which the devices belong to the hero in the open world.
type roaming struct {
	*visit
	lesson  memo[ui.Device, string]
	figures memo[time.Time, [][2]string]
}

// remedies are what hides the link's delay. Each has a digit, after those of the emotes.
var remedies = [...]struct {
	label, key, about string
	off               func(*world.Switches) *bool
}{
	{"Prediction", "7", "Your hero moves before the server answers.", func(s *world.Switches) *bool { return &s.NoPrediction }},
	{"Interpolation", "8", "Others glide between updates, a little in the past.", func(s *world.Switches) *bool { return &s.NoInterpolation }},
	{"Compensation", "9", "Despite lag, you hit what your screen showed.", func(s *world.Switches) *bool { return &s.NoCompensation }},
}

const firstRemedyDigit = 7

func (v *visit) remedyOn(i int) bool { return !*remedies[i].off(&v.app.switches) }

func (v *visit) flip(i int) {
	*remedies[i].off(&v.app.switches) = v.remedyOn(i)
	v.session.SetSwitches(v.app.switches)
}

func (r *roaming) name() string { return "world" }

func (r *roaming) update(in *ui.Input) {
	a := r.app
	if in.Has(ui.Back) {
		r.lesson.known = false // the keys may be changed there
		a.push(&worldMenu{visit: r.visit})
		return
	}
	// Only while they show, so that a slip of the finger does not spoil the game unseen.
	for i := range remedies {
		if a.stats && (in.Digit == firstRemedyDigit+i || a.clicked(in, remedyButton(&a.sheet, i))) {
			a.speaker.Play(sound.MenuMove, 0)
			r.flip(i)
		}
	}
}

func (r *roaming) draw(s *ui.Sheet) {
	const lessonTime = 10 * time.Second
	switch a := r.app; {
	case r.chat.open:
	case a.stats:
		r.drawNetwork(s)
	case time.Since(r.began) < lessonTime:
		drawFooter(s, r.lesson.get(a.controls.Device, func() string { return a.lesson(1) }))
	}
	if wait := r.holdUp(); r.view.Stage == ebitenrun.Linking {
		s.Dim(0.4)
		drawHoldUp(s, wait, "Your hero waits for a minute")
	} else if wait != "" {
		drawHoldUp(s, wait, "")
	}
}

// networkPanel lies on the ground, between the touch controls.
func networkPanel(s *ui.Sheet) area {
	const width, height = 490, 74
	_, to := s.Clear()
	return areaAt((ui.Width-width)/2, to.Y-height-3, width, height)
}

func remedyButton(s *ui.Sheet, i int) area {
	const gap = 6
	panel := networkPanel(s)
	pitch := (panel.size.X - gap) / float32(len(remedies))
	return area{panel.at(gap+pitch*float32(i), 28), paint.V(pitch-gap, 40)}
}

func (r *roaming) drawNetwork(s *ui.Sheet) {
	panel, stats := networkPanel(s), &r.view.World.Stats
	s.Panel(panel.corner, panel.size)
	s.Island = s.Pixels(panel.corner, panel.size)
	drawFigures(s, r.figures.get(time.Now().Truncate(statsEvery), func() [][2]string {
		return [][2]string{
			{"Ping", fmt.Sprintf("%d ms", stats.Ping.Milliseconds())},
			{"Delay", fmt.Sprintf("%d ms", stats.Delay.Milliseconds())},
			{"Updates", fmt.Sprintf("%.0f/s", stats.UpdatesPerSecond)},
			{"Data", fmt.Sprintf("%.1f kbit/s", stats.BytesPerSecond*8/1000)},
			{"Display", fmt.Sprintf("%.0f fps", ebiten.ActualFPS())},
		}
	}), panel.corner.Y+15)
	for i, remedy := range remedies {
		button, on := remedyButton(s, i), r.remedyOn(i)
		ground, style := buttonColors(on, paint.Style{Font: paint.Bold, Size: 13, Color: paint.Paper})
		button.fill(s, 8, ground)
		s.Offer(remedy.label, button.corner, button.size)
		left := button.at(10, 20)
		if r.app.controls.Device == ui.Keyboard {
			s.Text(remedy.key, left, ui.Tinted(style, style.Color.Fade(0.6)))
			left.X += 14
		}
		s.Say(remedy.label, left, style)
		s.Say(onOff(on), button.at(button.size.X-10, 20), rightAligned(style))
	}
}
