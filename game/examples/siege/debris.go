package main

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/game/examples/siege/rules"
)

// debris is what flies when a piece bursts. It is no part of the state, so it may use the
// clock and any random numbers.
type debris struct {
	// Where the pieces were in this frame and the last, by ID. A piece is gone from the
	// state by the time its burst is heard of.
	places, earlier map[int]box2d.B2Vec2
	chips           []chip
}

type chip struct {
	from, speed box2d.B2Vec2
	size        float64
	paint       color.RGBA
	born        time.Time
}

const chipLife = 700 * time.Millisecond

func (d *debris) note(id int, at box2d.B2Vec2) {
	if d.places == nil {
		d.places = map[int]box2d.B2Vec2{}
	}
	d.places[id] = at
}

func (d *debris) burst(b rules.Burst) {
	at, seen := d.earlier[b.ID]
	count, force := 8, 5.0
	if b.Kind == rules.Bomb || b.Kind == rules.King {
		count, force = 40, 12
	}
	for ; seen && count > 0; count-- {
		sin, cos := math.Sincos(2 * math.Pi * rand.Float64())
		speed := force * (0.3 + rand.Float64())
		d.chips = append(d.chips, chip{at, vec(cos*speed, sin*speed+3), 0.2 + 0.4*rand.Float64(), paints[b.Kind], time.Now()})
	}
}

func (d *debris) draw(p *pen) {
	d.places, d.earlier = d.earlier, d.places
	clear(d.places)
	d.chips = slices.DeleteFunc(d.chips, func(c chip) bool { return time.Since(c.born) > chipLife })
	for _, c := range d.chips {
		t := time.Since(c.born).Seconds()
		size := c.size * (1 - t/chipLife.Seconds())
		p.box(vec(c.from.X+c.speed.X*t, c.from.Y+c.speed.Y*t-5*t*t), c.speed.X*t, size, size, c.paint)
	}
}
