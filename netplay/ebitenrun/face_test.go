package ebitenrun

import (
	"bytes"
	"image"
	"image/draw"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/retick/retick/netplay/ebitenrun/sysfont"
)

func TestAPanelDrawsNamesWithTheSystemsFonts(t *testing.T) {
	render := func(title string) []byte {
		s := space{look: new(Style).look(), em: 20, size: image.Pt(600, 600)}
		l := arrange(&Panel{Title: title}, s)
		return l.render(s, -1).Pix
	}
	if box := render("\U000D1234"); !bytes.Equal(box, render("\U000D1235")) || bytes.Equal(box, render(" ")) {
		t.Error("no box stands in for a character that no font has")
	}
	_, installed := sysfont.Draw('王', sysfont.Style{Size: 20})
	if differ := !bytes.Equal(render("王"), render("玉")); differ != installed {
		t.Errorf("a Chinese font is installed: %v, but two characters differ: %v", installed, differ)
	}
}

func TestPaintingAgreesWithTheStandardLibrary(t *testing.T) {
	const text = "Åg 王ж, and over the edge"
	area, look, face := image.Rect(0, 0, 120, 24), new(Style).look(), faceOf(nil, 20)
	got, want := image.NewRGBA(area), image.NewRGBA(area)
	fill(got, area, look.background)
	drawText(got, face, text, image.Pt(-3, 16), look.accent)
	draw.Draw(want, area, image.NewUniform(panelColor), image.Point{}, draw.Over)
	(&font.Drawer{Dst: want, Src: image.NewUniform(accentColor), Face: face, Dot: fixed.P(-3, 16)}).DrawString(text)
	for i := range want.Pix {
		if abs(int(got.Pix[i])-int(want.Pix[i])) > 2 {
			t.Fatalf("byte %d is %d, want %d", i, got.Pix[i], want.Pix[i])
		}
	}
}
