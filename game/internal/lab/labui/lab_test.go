package labui

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/lab"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim/fixed"
)

type visitor struct {
	*testing.T
	*Lab
	sheet  ui.Sheet
	screen *ebiten.Image
	now    time.Time
	left   bool
}

func visit(t *testing.T) *visitor {
	v := &visitor{T: t, screen: ebiten.NewImage(ui.Width, ui.Height)}
	v.Lab = New(func() { v.left = true })
	v.step(ui.Input{}, 0, 1)
	return v
}

func (v *visitor) step(in ui.Input, held rules.Input, frames int) {
	for range frames {
		v.now = v.now.Add(time.Second / 30)
		in := in
		in.At = in.Pointer
		v.Update(&in, held, v.now)
	}
	v.sheet.Begin(v.screen)
	v.Draw(&v.sheet)
	v.sheet.End()
}

// hold puts a finger on a target, a share of the way across it.
func (v *visitor) hold(label string, across float32, frames int) {
	box := v.sheet.Targets[slices.IndexFunc(v.sheet.Targets, func(t ui.Target) bool { return t.Label == label })].Box
	v.step(ui.Input{Actions: ui.Slide, Device: ui.Touch, Pointer: paint.V(box.Min.X+across*(box.Max.X-box.Min.X), box.Middle().Y)}, 0, frames)
	v.step(ui.Input{Device: ui.Touch}, 0, 1)
}

func (v *visitor) choose(label string) {
	for tries := 0; v.sheet.Focus != label && tries < 20; tries++ {
		v.step(ui.Input{Actions: ui.Down}, 0, 1)
	}
	v.step(ui.Input{Actions: ui.Accept}, 0, 1)
}

func (v *visitor) reads(text string) {
	v.Helper()
	if words := strings.Join(v.sheet.Words, "|"); !strings.Contains(words, text) {
		v.Errorf("%q is not in %s", text, words)
	}
}

func TestByTouchAlone(t *testing.T) {
	v := visit(t)
	v.hold("Lag", 0.99, 1)
	v.hold("Compensation", 0.5, 6) // which is one press, however long
	v.reads("|Lag|400 ms|")
	v.reads("|Compensation|Off")
	v.hold("Court", 0.2, 60)
	if x := v.ownPlace(); (x-fixed.Int(lab.Width/5)).Abs() > fixed.Int(10) || v.shootout.Server.Shots == 0 {
		t.Errorf("the player is at %v, after %d shots", x, v.shootout.Server.Shots)
	}
	v.hold("Back", 0.5, 1)
	if !v.left {
		t.Error("Back did nothing")
	}
}

func TestByKeysOrGamepadAlone(t *testing.T) {
	v := visit(t)
	v.choose("Rollback")
	v.choose("Loss")
	v.step(ui.Input{Actions: ui.Right}, 0, 2)
	v.reads("|Loss|4%|")
	v.choose("Plant a desync")
	v.step(ui.Input{}, 0, 90)
	v.reads("repaired with the host's state. State.Score[1]")
	v.choose("Play")
	v.step(ui.Input{Device: ui.Gamepad}, rules.Left, 60)
	v.reads("fire. Start gives")
	if x := v.ownPlace(); x != fixed.Int(lab.Reach) {
		t.Errorf("the bat is at %v", x)
	}
	v.step(ui.Input{Actions: ui.Back}, 0, 1)
	if v.Playing || v.left {
		t.Error("the first Back must only give the panel back")
	}
}
