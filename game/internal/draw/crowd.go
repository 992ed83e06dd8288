package draw

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// crowdSize is the most monsters that are all drawn from their shapes. A monster has dozens, and a
// browser would spend most of a frame on those of a hundred.
const crowdSize = 20

// The pictures of each kind: the steps of a walk or a wingbeat, and then two more.
const (
	strides = 8

	atRest, reelingBack = strides, strides + 1
	pictures            = strides + 2
)

const (
	crowdDetail = 1.5 // pixels of a picture in a unit
	wingHertz   = 2.6
)

// crowd draws monsters from pictures that it has made once.
type crowd struct {
	sheet paint.Still
	cells [rules.Monsters][pictures]*ebiten.Image
}

// cellOf returns the size of a kind's pictures in pixels, and where its feet are in them.
func cellOf(kind rules.MonsterID) (size image.Point, feet vec) {
	const beside, above, below = 56, 56, 30 // its body, for wings, arms and tails
	body := kind.Table().Body.Max
	feet = xy(length(body.X)+beside, length(body.Y)+above).Mul(crowdDetail)
	return image.Pt(int(2*feet.X), int(feet.Y+below*crowdDetail)), feet
}

// prepare makes the pictures, unless it has. It uses f and m as scratch.
func (w *crowd) prepare(c *paint.Canvas, f *figure, m *monsterPose) {
	if w.cells[0][0] != nil {
		return
	}
	var all image.Point
	for kind := range rules.Monsters {
		size, _ := cellOf(kind)
		all = image.Pt(max(all.X, pictures*size.X), all.Y+size.Y)
	}
	sheet, _ := w.sheet.Image(all)
	c.Onto(sheet, func() {
		top := 0
		for kind := range rules.Monsters {
			size, feet := cellOf(kind)
			for i := range pictures {
				corner, share := image.Pt(i*size.X, top), float32(i)/strides
				w.cells[kind][i] = sheet.SubImage(image.Rectangle{corner, corner.Add(size)}).(*ebiten.Image)
				b := beast{kind: kind, facing: 1, presence: 1}
				if i < strides {
					b.pace, b.stride = 1, 2*pi*share
				} else if i == reelingBack {
					b.stance = rules.Stunned
				}
				c.SetView(xy(float32(corner.X), float32(corner.Y)).Add(feet), crowdDetail)
				b.draw(c, f, m, float64(share)/wingHertz)
			}
			top += size.Y
		}
	})
}

// plain reports whether a picture can stand for a monster.
func (b *beast) plain() bool { return b.stance != rules.Attacking && !b.elite && !b.buried }

// draw draws a plain monster, past the canvas. It takes the stage's view.
func (w *crowd) draw(dst *ebiten.Image, origin vec, scale float32, b *beast, now float64) {
	picture, size, turn := atRest, 0.4+0.6*easeOut(b.presence), float32(0)
	switch {
	case b.stance == rules.Out:
		t := progress(float32(b.age), 0, fallTicks)
		picture, size, turn = reelingBack, 1-t*t*t, 1.6*t
	case b.stance == rules.Stunned:
		picture = reelingBack
	case b.kind.Table().Flies:
		picture = int(strides*cycle(now, wingHertz, scatter(b.seed, 0))) % strides
	case b.pace > 0.5:
		picture = int(strides*b.stride/(2*pi)) % strides
	}
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true}
	_, feet := cellOf(b.kind)
	at, zoom := origin.Add(place(b.pos).Mul(scale)), float64(size*scale/crowdDetail)
	options.GeoM.Translate(-float64(feet.X), -float64(feet.Y))
	options.GeoM.Rotate(-float64(turn))
	options.GeoM.Scale(zoom*float64(b.facing), zoom)
	options.GeoM.Translate(float64(at.X)+float64(dst.Bounds().Min.X), float64(at.Y)+float64(dst.Bounds().Min.Y))
	flash := 1 + 2*b.hurt
	options.ColorScale.Scale(flash, flash, flash, 1)
	if b.chilled {
		options.ColorScale.Scale(0.7, 1, 1.6, 1)
	}
	dst.DrawImage(w.cells[b.kind][picture], &options)
}
