// Package phone is Sumo for Android and iOS, to be built with `ebitenmobile bind`.
package phone

import (
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/mobile"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/words/russian"

	"github.com/retick/retick/game/examples/sumo/rules"
)

// The left thumb steers, by where it is from the stick's centre. The right one dashes.
const width, height, stickX, dashX, thumbY, reach = 900, 480, 110, 790, 370, 80

// Start is for the app to call once, before it shows its view. folder is as [ebitenrun.Mobile] takes
// it, and locale is the phone's, such as "ru-RU".
func Start(server, folder, locale string) error {
	app := ebitenrun.App[rules.State, rules.Input, rules.Bump]{
		Width: width, Height: height, Ladder: "1v1", Launch: ebitenrun.Launch{Server: server},
		Controls: ebitenrun.Poll(thumbs), Draw: draw,
	}
	if strings.HasPrefix(locale, "ru") {
		app.Style = &ebitenrun.Style{Language: russian.Language}
	}
	game, err := ebitenrun.Mobile(rules.Game, app, folder)
	if err == nil {
		mobile.SetGame(game)
	}
	return err
}

func thumbs(player int) (input rules.Input) {
	hold := func(button rules.Input, when bool) {
		if when && player == 0 {
			input |= button
		}
	}
	for _, id := range ebiten.AppendTouchIDs(nil) {
		x, y := ebiten.TouchPosition(id)
		steers := x < width/2
		hold(rules.Left, steers && x < stickX-reach/4)
		hold(rules.Right, steers && x > stickX+reach/4)
		hold(rules.Up, steers && y < thumbY-reach/4)
		hold(rules.Down, steers && y > thumbY+reach/4)
		hold(rules.Dash, !steers && y > height/2)
	}
	return input
}

func draw(screen *ebiten.Image, v *ebitenrun.View[rules.State]) {
	screen.Fill(color.Gray{0x24})
	vector.FillCircle(screen, width/2, height/2, float32(v.Current.Ring.Float()), color.RGBA{0xd8, 0xc0, 0x90, 0xff}, false)
	own := color.Color(color.White) // the controls have the colour of the player's disc
	for seat, ink := range [...]color.RGBA{{0xe0, 0x48, 0x40, 0xff}, {0x30, 0x78, 0xe0, 0xff}} {
		x, y := v.Smooth(60, func(s *rules.State) (x, y float64) { return s.Discs[seat].Pos.Float() })
		vector.FillCircle(screen, float32(width/2+x), float32(height/2+y), rules.Radius, ink, false)
		for point := range v.Current.Points[seat] {
			vector.FillCircle(screen, float32(200+500*seat), float32(40+30*point), 10, ink, false)
		}
		if int(v.Status.Local.First()) == seat {
			own = ink
		}
	}
	vector.StrokeCircle(screen, stickX, thumbY, reach, 3, own, false)
	vector.FillCircle(screen, dashX, thumbY, reach/2, own, false)
}
