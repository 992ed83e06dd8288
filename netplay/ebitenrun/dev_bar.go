//go:build !js

package ebitenrun

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
)

// The bar's size, in the heights of its letters.
const barColumns, barRows = 80, 11

const restartKey, swapKey = ebiten.KeyF5, ebiten.KeyF6

var (
	barColor   = color.NRGBA{0x10, 0x14, 0x20, 0xff}
	chartColor = color.NRGBA{0x1c, 0x22, 0x36, 0xff}
	stallColor = color.NRGBA{0xf0, 0x60, 0x60, 0xff}
)

// slider sets one field of a link, from 0 to most.
type slider struct {
	format     string
	most, step float64
	get        func(netsim.Link) float64
	set        func(*netsim.Link, float64)
}

var sliders = [...]slider{
	{
		"Lag %.0f ms", 500, 10,
		func(l netsim.Link) float64 { return l.RTT.Seconds() * 1000 },
		func(l *netsim.Link, ms float64) { l.RTT = time.Duration(ms) * time.Millisecond },
	},
	{
		"Jitter %.0f ms", 100, 5,
		func(l netsim.Link) float64 { return l.Jitter.Seconds() * 1000 },
		func(l *netsim.Link, ms float64) { l.Jitter = time.Duration(ms) * time.Millisecond },
	},
	{
		"Loss %g%%", 50, 1,
		func(l netsim.Link) float64 { return l.LossPercent },
		func(l *netsim.Link, percent float64) { l.LossPercent = percent },
	},
}

// moveTo puts the knob at a share of its track.
func (s slider) moveTo(link *netsim.Link, share float64) {
	s.set(link, math.Round(min(max(share, 0), 1)*s.most/s.step)*s.step)
}

// devBar is the foot of the window: each side's figures, and the sliders.
type devBar struct {
	sides [2]sideChart
	names [len(sliders)]label
	hint  label
	pixel *ebiten.Image
	held  int // the slider that the mouse holds, from 1, or 0

	// Where it was last drawn.
	em       int
	tracks   [len(sliders)]image.Rectangle
	toWindow ebiten.GeoM
}

// drag returns the link as the mouse leaves it, and whether the mouse holds a slider.
func (b *devBar) drag(link netsim.Link) (_ netsim.Link, dragging bool) {
	x, y := b.toWindow.Apply(ebiten.CursorPositionF())
	for i, track := range b.tracks {
		if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && image.Pt(int(x), int(y)).In(track.Inset(-b.em)) {
			b.held = i + 1
		}
	}
	if !ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
		b.held = 0
	}
	if b.held > 0 {
		track := b.tracks[b.held-1]
		sliders[b.held-1].moveTo(&link, (x-float64(track.Min.X))/float64(max(track.Dx(), 1)))
	}
	return link, b.held > 0
}

func (b *devBar) draw(screen ebiten.FinalScreen, area image.Rectangle, toWindow ebiten.GeoM, link netsim.Link) {
	b.em, b.toWindow = max(area.Dx()/barColumns, 6), toWindow
	// at returns a rectangle that is given in columns and rows.
	at := func(left, top, right, foot float64) image.Rectangle {
		unit := float64(area.Dx()) / barColumns
		return image.Rect(int(left*unit), int(top*unit), int(right*unit), int(foot*unit)).Add(area.Min)
	}
	b.fill(screen, area, barColor)
	for i := range b.sides {
		side, left := &b.sides[i], float64(i)*barColumns/2+1
		side.title.draw(screen, side.figures, at(left, 0.4, left, 0.4).Min, b.em, textColor)
		b.chart(screen, side, at(left, 2, left+barColumns/2-2, 5))
		side.caption.draw(screen, side.legend, at(left, 5.1, left, 5.1).Min, b.em*7/8, accentColor)
	}
	for i, s := range sliders {
		left, value := 1+float64(i)*26.5, s.get(link)
		b.names[i].draw(screen, fmt.Sprintf(s.format, value), at(left, 7.1, left, 7.1).Min, b.em, textColor)
		track := at(left+7, 7.6, left+24, 7.9)
		knob := track.Min.X + int(min(value/s.most, 1)*float64(track.Dx()))
		b.tracks[i] = track
		b.fill(screen, track, buttonColor)
		b.fill(screen, image.Rect(track.Min.X, track.Min.Y, knob, track.Max.Y), accentColor)
		b.fill(screen, image.Rect(knob-b.em/4, track.Min.Y-b.em/2, knob+b.em/4, track.Max.Y+b.em/2), textColor)
	}
	hint := fmt.Sprintf("%v  Pause        %v  Save        %v  New match        %v  Swap sides", pauseKey, saveKey, restartKey, swapKey)
	b.hint.draw(screen, hint, at(1, 9.1, 1, 9.1).Min, b.em*7/8, textColor)
}

// chart draws a column for each rollback, as tall as it was deep, and a red one for each stall.
func (b *devBar) chart(screen ebiten.FinalScreen, side *sideChart, area image.Rectangle) {
	b.fill(screen, area, chartColor)
	for i, s := range side.samples {
		height, ink := area.Dy()*s.depth/side.scale(), accentColor
		if s.stalled {
			height, ink = area.Dy(), stallColor
		}
		left, right := area.Min.X+area.Dx()*i/len(side.samples), area.Min.X+area.Dx()*(i+1)/len(side.samples)
		b.fill(screen, image.Rect(left, area.Max.Y-height, max(right-1, left+1), area.Max.Y), ink)
	}
}

func (b *devBar) fill(screen ebiten.FinalScreen, area image.Rectangle, ink color.Color) {
	if area.Empty() {
		return
	}
	if b.pixel == nil {
		b.pixel = ebiten.NewImage(1, 1)
		b.pixel.Fill(color.White)
	}
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(float64(area.Dx()), float64(area.Dy()))
	options.GeoM.Translate(float64(area.Min.X), float64(area.Min.Y))
	options.ColorScale.ScaleWithColor(ink)
	screen.DrawImage(b.pixel, &options)
}

// sampleTime is the width of a chart's column. The figures change no faster, so they can be read.
const sampleTime = 100 * time.Millisecond

// sideChart is one machine's last ten seconds.
type sideChart struct {
	samples         [100]sample // the newest is last
	sampledAt       time.Time
	last            netplay.Stats
	figures, legend string
	title, caption  label
}

type sample struct {
	depth   int // of the deepest rollback
	stalled bool
}

// note records a display frame. Any message takes the place of the legend.
func (c *sideChart) note(player, tickRate int, stats *netplay.Stats, message string) {
	newest := &c.samples[len(c.samples)-1]
	if time.Since(c.sampledAt) >= sampleTime {
		copy(c.samples[:], c.samples[1:])
		*newest, c.sampledAt = sample{}, time.Now()
		c.figures = fmt.Sprintf("Player %d     Ping %d ms     Delay %d ms     Rollbacks %d, mean depth %.1f",
			player, stats.Ping.Milliseconds(), stats.Delay*1000/tickRate, stats.Rollbacks, stats.MeanDepth)
		c.legend = cmp.Or(message, fmt.Sprintf("Rollbacks in the last 10 s, up to %d ticks deep. Red is a stall.", c.scale()))
	}
	if stats.Rollbacks > c.last.Rollbacks {
		newest.depth = max(newest.depth, stats.LastDepth)
	}
	newest.stalled = newest.stalled || stats.StalledTicks > c.last.StalledTicks
	c.last = *stats
}

// scale is the depth of a full column.
func (c *sideChart) scale() int {
	deepest := 8
	for _, s := range c.samples {
		for s.depth > deepest {
			deepest *= 2
		}
	}
	return deepest
}

// label is a line of text as an image, which is made again only when it must be.
type label struct {
	text  string
	em    int
	face  font.Face
	image *ebiten.Image
}

func (l *label) draw(screen ebiten.FinalScreen, text string, at image.Point, em int, ink color.Color) {
	if l.em != em {
		l.face = faceOf(nil, em)
	}
	if l.em != em || l.text != text {
		if l.image != nil {
			l.image.Deallocate()
		}
		picture := image.NewRGBA(image.Rect(0, 0, widthOf(l.face, text)+1, em*3/2))
		(&font.Drawer{Dst: picture, Src: image.NewUniform(ink), Face: l.face, Dot: fixed.P(0, em)}).DrawString(text)
		l.text, l.em, l.image = text, em, ebiten.NewImageFromImage(picture)
	}
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(float64(at.X), float64(at.Y))
	screen.DrawImage(l.image, &options)
}
