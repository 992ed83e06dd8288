package ebitenrun

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// shownPanel is a panel in the window: where it is, which choice a gamepad is on, and its image,
// which is made again only when it must be.
//
// Invariant: buttons is empty, or says where each of the present choices was last drawn.
type shownPanel struct {
	Panel
	buttons []image.Rectangle // in the window
	area    image.Rectangle   // likewise; empty while Play does not draw it

	space  space // that the layout was made for, or zero if that is stale
	layout layout
	image  *ebiten.Image // nil if stale
}

// show copies a panel in. The focus stays on its choice, if that is still there.
func (p *shownPanel) show(next Panel) {
	focus := -1
	if p.focused() && next.screen == p.screen {
		focus = p.Focus
		if was := p.Choices[focus]; focus >= len(next.Choices) || !was.sameAs(next.Choices[focus]) {
			focus = slices.IndexFunc(next.Choices, was.sameAs)
		}
	}
	if next.screen != p.screen || !slices.EqualFunc(next.Choices, p.Choices, Choice.looksLike) {
		p.space, p.buttons = space{}, p.buttons[:0]
	} else if next.Title != p.Title || !slices.Equal(next.Lines, p.Lines) {
		p.space = space{}
	}
	next.Lines, next.Choices, next.Focus = append(p.Lines[:0], next.Lines...), append(p.Choices[:0], next.Choices...), p.Focus
	p.Panel = next
	p.setFocus(focus)
}

func (p *shownPanel) focused() bool { return p.Focus >= 0 && p.Focus < len(p.Choices) }

func (p *shownPanel) setFocus(focus int) {
	if focus != p.Focus {
		p.Focus = focus
		p.dropImage()
	}
}

func (p *shownPanel) dropImage() {
	if p.image != nil {
		p.image.Deallocate()
		p.image = nil
	}
}

// moveFocus goes to the nearest choice in a direction, or from the last one round to the first.
func (p *shownPanel) moveFocus(way image.Point) {
	n := len(p.Choices)
	switch {
	case !p.focused():
		p.setFocus(0)
		return
	case len(p.buttons) == 0:
		p.setFocus((p.Focus + way.X + way.Y + n) % n)
		return
	}
	from, best, least := p.buttons[p.Focus], p.Focus, math.MaxInt
	for i, to := range p.buttons {
		step := to.Min.Add(to.Max).Sub(from.Min).Sub(from.Max).Div(2)
		ahead, aside := step.X*way.X+step.Y*way.Y, abs(step.X*way.Y+step.Y*way.X)
		// Left and right keep to a row. Up and down reach the next one, however it is divided.
		cost := ahead<<12 + aside
		if way.X != 0 {
			cost = aside<<14 + ahead
		}
		if ahead < 0 && way.X != 0 {
			cost += 1 << 14
		} else if ahead < 0 {
			cost += 1 << 26
		}
		if ahead != 0 && cost < least {
			best, least = i, cost
		}
	}
	p.setFocus(best)
}

func abs(n int) int { return max(n, -n) }

// place puts the panel at a share of the free width and height of an area.
func (p *shownPanel) place(s space, within image.Rectangle, x, y float64) {
	p.area, p.buttons = image.Rectangle{}, p.buttons[:0]
	if p.empty() {
		return
	}
	s.size, s.align = within.Size(), x
	if s != p.space {
		p.space, p.layout = s, arrange(&p.Panel, s)
		p.dropImage()
	}
	free := within.Size().Sub(p.layout.size)
	p.area = image.Rectangle{Max: p.layout.size}.Add(within.Min).Add(image.Pt(int(float64(free.X)*x), int(float64(free.Y)*y)))
	for _, button := range p.layout.buttons {
		p.buttons = append(p.buttons, button.Add(p.area.Min))
	}
}

// draw draws what has been placed.
func (p *shownPanel) draw(screen ebiten.FinalScreen) {
	if p.area.Empty() {
		return
	}
	if p.image == nil {
		p.image = upload(p.layout.render(p.space, p.Focus))
	}
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(float64(p.area.Min.X), float64(p.area.Min.Y))
	screen.DrawImage(p.image, &options)
}
