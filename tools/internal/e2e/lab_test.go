//go:build e2e

package e2e

import (
	"bytes"
	"image/png"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// click holds the button for two pictures, at a point of the 960 by 540 sheet.
func (t *tab) click(x, y float64) {
	t.browser.t.Helper()
	mouse := t.page.Mouse
	check(t.browser.t, mouse.MoveTo(proto.Point{X: x * screenWidth / 960, Y: y * screenHeight / 540}))
	check(t.browser.t, mouse.Down(proto.InputMouseButtonLeft, 1))
	evaluate[float64](t, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
	check(t.browser.t, mouse.Up(proto.InputMouseButtonLeft, 1))
}

// showsGreen waits for the lab's green in a row of the sheet.
func (p page) showsGreen(what string, row int) {
	p.t.Helper()
	if !eventually(patience, func() bool {
		file, err := p.tab.png()
		check(p.t, err)
		picture, err := png.Decode(bytes.NewReader(file))
		check(p.t, err)
		for x := range screenWidth {
			if r, g, b, _ := picture.At(x, row*screenHeight/540).RGBA(); g > 0x9000 && g > r*3/2 && g > b*5/4 {
				return true
			}
		}
		return false
	}) {
		p.t.Fatal("the lab never showed", what)
	}
}

func TestTheLabsPageShowsAHitAndARepair(t *testing.T) {
	p := newBrowser(t).blank("Ann")
	p.visit(serve(t).url + "/lab/")
	p.await(`document.querySelector("#cover")?.dataset.state == "running"`)
	p.showsGreen("a hit", 200)
	p.screenshot("world")
	p.click(560, 30) // Rollback
	p.showsGreen("confirmed frames", 302)
	p.click(800, 475) // Plant a desync
	p.showsGreen("the repair", 370)
	p.screenshot("rollback")
}

func TestOnlyAnOperatorSeesAWorldFromAbove(t *testing.T) {
	const token = "a token of the operator's"
	s := serve(t, "--admin-token", token)
	s.window("<b>Bo", "--line", "7").until("the world", func(s status) bool { return s.World.Connected })

	p := newBrowser(t).blank("operator")
	for _, try := range [...][2]string{{"a guess", "not this server's --admin-token"}, {token, "entities in reach"}} {
		p.visit(s.url + "/admin/map")
		p.await(`document.activeElement?.id == "token"`)
		check(t, p.page.InsertText(try[0]))
		check(t, p.page.Keyboard.Type(input.Enter))
		p.await(`document.body?.innerText.includes("` + try[1] + `")`)
	}
	p.await(`document.querySelector("#player").value == "1. <b>Bo"`)
	p.screenshot("map")
}
