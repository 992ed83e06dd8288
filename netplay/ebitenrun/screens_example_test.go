package ebitenrun_test

import (
	"image"
	"image/color"
	"log"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"

	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words/russian"
)

var app ebitenrun.App[State, Input, struct{}]

func ExampleStyle() {
	font, err := opentype.Parse(gomono.TTF) // or the bytes of any TrueType or OpenType file
	if err != nil {
		log.Fatal(err)
	}
	app.Style = &ebitenrun.Style{
		Language: russian.Language, Font: font,
		Background: color.NRGBA{0xf6, 0xec, 0xd4, 0xf0}, Text: color.Black,
		Button: color.NRGBA{0xe2, 0xc4, 0x8c, 0xff}, Accent: color.NRGBA{0xa8, 0x20, 0x18, 0xff},
	}
}

func ExampleOverride() {
	app.Screens = map[ebitenrun.Screen]ebitenrun.Override[State]{
		// The room loses one choice and gains another. Play still draws it.
		ebitenrun.RoomScreen: {Edit: func(p ebitenrun.Panel, _ *ebitenrun.View[State]) ebitenrun.Panel {
			p.Choices = slices.DeleteFunc(p.Choices, func(c ebitenrun.Choice) bool { return c.Phrase == "Play on this machine" })
			p.Choices = append(p.Choices, ebitenrun.Choice{
				Label: "Sudden death", Keys: []ebiten.Key{ebiten.KeyS}, Enter: &session.Entry{Way: session.Queue, Text: "sudden"},
			})
			return p
		}},
		// The game draws the result, and says where it has put each choice.
		ebitenrun.ResultScreen: {Draw: func(screen *ebiten.Image, p ebitenrun.Panel, _ *ebitenrun.View[State]) (buttons []image.Rectangle) {
			ebitenutil.DebugPrintAt(screen, p.Title, 20, 20)
			for i, c := range p.Choices {
				if i == p.Focus {
					c.Label = "> " + c.Label
				}
				ebitenutil.DebugPrintAt(screen, c.Label, 160*i+20, 430)
				buttons = append(buttons, image.Rect(160*i, 400, 160*i+160, 480))
			}
			return buttons
		}},
	}
}
