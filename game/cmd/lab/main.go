// Lab is the netcode lab alone, for its page in Arena's site. See docs/lab.md.
package main

import (
	"log"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/lab/labui"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
)

type page struct {
	lab      *labui.Lab
	reader   controls.Reader
	controls controls.Controls
	sheet    ui.Sheet
	size     paint.Vec
}

func (p *page) Update() error {
	p.controls.Slider = p.sheet.Slider
	in := p.controls.Update(p.reader.Read(&p.sheet, p.size), p.lab.Playing)
	p.sheet.Locate(&in)
	held, pressed := p.controls.Buttons(0, 1)
	p.lab.Update(&in, held|pressed, time.Now())
	return nil
}

func (p *page) Draw(screen *ebiten.Image) {
	p.sheet.Begin(screen)
	p.lab.Draw(&p.sheet)
	if p.controls.Device == ui.Touch && p.controls.Screen().Upright() {
		controls.DrawTurnPrompt(&p.sheet)
	}
	p.sheet.End()
}

// Layout asks for every pixel of the window.
func (p *page) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	width, height = int(math.Ceil(float64(width)*scale)), int(math.Ceil(float64(height)*scale))
	p.size = paint.V(float32(width), float32(height))
	return width, height
}

func main() {
	ebiten.SetWindowTitle("Netcode lab")
	ebiten.SetWindowSize(ui.Width, ui.Height)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	// Settings that cannot be read give the defaults. It is for Arena to say so.
	p := &page{lab: labui.New(leave)}
	saved, _ := settings.Load()
	p.controls.Keys, _ = controls.ParseBindings(saved.Keys)
	p.controls.Pad, _ = controls.ParsePadBindings(saved.Pad)
	if err := ebiten.RunGame(p); err != nil {
		log.Fatal(err)
	}
}
