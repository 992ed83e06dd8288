package ebitenrun

import (
	"bytes"
	"image"
	"testing"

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
