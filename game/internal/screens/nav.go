package screens

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
)

// screen is one page of the game. It is given only the owners whose state it shows or edits.
type screen interface {
	// name identifies the page in a status line.
	name() string
	update(in *ui.Input)
	draw(s *ui.Sheet)
}

// sideshow is a screen with a game of its own, which is neither the match nor the world.
type sideshow interface {
	screen
	// playing reports whether the devices belong to that game.
	playing() bool
	drawScene(dst *ebiten.Image, framing draw.Framing)
	drawTouch(s *ui.Sheet)
}

// nav is the stack of screens, and the ways in which any of them can answer the player.
// What takes more than that, such as starting a match, a screen asks of the [App].
//
// Invariant: the title is always at the bottom, and base is at least 1.
type nav struct {
	stack    []screen // the last one shows
	base     int      // how many screens lie below those of the match or the world
	requests []request

	notices *notices
	jobs    jobs
	speaker *sound.Speaker
}

func (n *nav) top() screen { return n.stack[len(n.stack)-1] }

func (n *nav) push(s ...screen) { n.stack = append(n.stack, s...) }

// back returns to the screen below.
func (n *nav) back() { n.keep(len(n.stack) - 1) }

// keep drops all but so many of the lowest screens.
func (n *nav) keep(count int) { n.stack = slices.Delete(n.stack, count, len(n.stack)) }

// enter begins the screens of a match or of the world.
func (n *nav) enter() { n.base = len(n.stack) }

// show replaces those screens with one.
func (n *nav) show(s screen) { n.stack = append(slices.Delete(n.stack, n.base, len(n.stack)), s) }

// exit drops them. Once something has been played, it drops the menus that led there too.
func (n *nav) exit(played bool) {
	n.notices.raised = false
	if played {
		n.base = 1
		n.notices.clear()
	}
	n.keep(n.base)
}

// ask leaves a request, which is carried out as soon as the screen's update returns.
func (n *nav) ask(r request) { n.requests = append(n.requests, r) }

// asking is ask for a menu's item.
func (n *nav) asking(r request) func() { return func() { n.ask(r) } }

// closing returns an item that closes the screen, and then does something unless that is nil.
func (n *nav) closing(label string, then func()) ui.Item {
	return ui.Item{Label: label, Press: func() {
		n.back()
		if then != nil {
			then()
		}
	}}
}

func (n *nav) play(cue sound.Cue) { n.speaker.Play(cue, 0) }

// run works a menu, and calls escape instead if the player backs out of it.
func (n *nav) run(menu *ui.Menu, in *ui.Input, escape func(), items ...ui.Item) {
	if in.Has(ui.Back) && escape != nil {
		n.play(sound.MenuMove)
		escape()
		return
	}
	n.play(menu.Update(in, items...))
}
