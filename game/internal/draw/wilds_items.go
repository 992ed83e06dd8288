package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/wilds"
)

var itemColors = [wilds.Items]paint.Color{
	wilds.Tonic: healthColor, wilds.Ember: paint.RGB(0xff9a3c), wilds.Waystone: paint.RGB(0x7ec8ff),
	wilds.Plume: paint.RGB(0xffd0e8), wilds.Fang: paint.RGB(0xfff4d6), wilds.Scale: paint.RGB(0x4fd8c8),
}

// itemUnits follow the number that floats up from a gain.
var itemUnits = func() (units [wilds.Items]string) {
	for id := range wilds.Items {
		units[id] = " " + id.Table().Name
	}
	return units
}()

// Item draws an item around a point, about 30 high at a size of 1.
func Item(c *paint.Canvas, id wilds.ItemID, centre paint.Vec, size float32) {
	at := func(x, y float32) vec { return centre.Add(xy(x, -y).Mul(size)) }
	color, edge := itemColors[id], 1.4*size
	switch id {
	case wilds.Tonic:
		outlined(c, edge, paint.Paper, at(-4, 14), at(4, 14), at(4, 0), at(-4, 0))
		c.Circle(at(0, -4), 10*size+edge, paint.Ink)
		c.Circle(at(0, -4), 10*size, color)
		c.Circle(at(-4, -1), 2.4*size, paint.White)
	case wilds.Ember:
		c.Taper(at(0, -5), at(2, 13), 9*size+edge, edge+size, paint.Ink)
		c.Taper(at(0, -5), at(2, 13), 9*size, size, color)
		c.Taper(at(0, -7), at(0, 3), 4.5*size, size, paint.Gold)
	case wilds.Waystone:
		outlined(c, edge, color, at(-7, 13), at(6, 14), at(11, -13), at(-11, -13))
		c.Ring(at(0, 0), 4.5*size, 2*size, paint.White)
	case wilds.Plume:
		outlined(c, edge, color, at(12, 15), at(9, 0), at(-5, -9), at(-5, 5))
		c.Line(at(-11, -14), at(8, 10), 1.6*size, paint.Red)
	case wilds.Fang:
		outlined(c, edge, color, at(-9, 12), at(8, 12), at(7, 0), at(-3, -15))
		c.Line(at(-8, 10), at(7, 10), 3.5*size, paint.Red)
	default:
		outlined(c, edge, color, at(-11, 11), at(0, 14), at(11, 11), at(9, -5), at(0, -15), at(-9, -5))
		c.Polygon(paint.White.Fade(0.45), at(0, 14), at(11, 11), at(9, -5), at(0, -15))
	}
}

// drawItem draws an item that lies in the world, under a beam that sets it apart from coins.
func (b *trackedEntity) drawItem(c *paint.Canvas, now float64) {
	id, centre := wilds.ItemID(b.Look.Row), place(b.Pos).Add(xy(0, -24+3*wave(now, 0.9, float32(b.ID))))
	c.Polygon(itemColors[id].Fade(0.3).Light(), centre.Add(xy(-9, 0)), centre.Add(xy(0, -110)), centre.Add(xy(9, 0)))
	c.Glow(centre, 42, itemColors[id].Fade(0.6).Light())
	Item(c, id, centre, 1.1*easeOut(b.presence))
}

// drawBagStrip draws a row of what the hero carries, from the middle of its left end.
func drawBagStrip(c *paint.Canvas, bag *wilds.Bag, at vec) {
	const pitch = 43
	for id := range wilds.Items {
		if bag[id] > 0 {
			c.RoundRect(at.Sub(xy(2, 11)), xy(pitch-2, 22), 6, paint.Ink.Fade(0.7))
			Item(c, id, at.Add(xy(9, 0)), 0.58)
			words("").count(int(bag[id])).draw(c, at.Add(xy(20, 0)), hudText(13, paint.Paper, paint.Left))
			at.X += pitch
		}
	}
}
