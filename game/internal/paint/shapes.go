package paint

import "math"

// Rect fills a rectangle, with its edges on whole pixels.
func (c *Canvas) Rect(corner, size Vec, color Color) { c.Gradient(corner, size, color, color) }

// Gradient fills a rectangle with a blend from top to bottom.
func (c *Canvas) Gradient(corner, size Vec, top, bottom Color) {
	c.blend(corner, size, [...]Color{top, top, bottom, bottom})
}

// Wash fills a rectangle with a blend from its corner's side to the other.
func (c *Canvas) Wash(corner, size Vec, near, far Color) {
	c.blend(corner, size, [...]Color{near, far, far, near})
}

func (c *Canvas) blend(corner, size Vec, colors [4]Color) {
	from, to, n := c.pixel(corner), c.pixel(corner.Add(size)), c.next()
	for i, p := range [...]Vec{from, {to.X, from.Y}, to, {from.X, to.Y}} {
		c.vertex(p, colors[i])
	}
	c.quad(n, n+1, n+2, n+3)
}

// Polygon fills a convex polygon, whose corners may run either way round.
func (c *Canvas) Polygon(color Color, corners ...Vec) { c.Grown(color, 0, corners...) }

// Grown fills a convex polygon with its sides moved out by margin. Drawn under
// the polygon itself, it makes an outline.
func (c *Canvas) Grown(color Color, margin float32, corners ...Vec) {
	if len(corners) < 3 {
		return
	}
	var area float32
	for i := 2; i < len(corners); i++ {
		p, q := corners[i-1].Sub(corners[0]), corners[i].Sub(corners[0])
		area += p.X*q.Y - p.Y*q.X
	}
	if area == 0 {
		return
	}
	outward := float32(math.Copysign(0.5, float64(-area)))
	first, count := c.next(), uint32(len(corners))
	before := corners[0].Sub(corners[count-1]).Unit().Across()
	for i := range count {
		j := (i + 1) % count
		after := corners[j].Sub(corners[i]).Unit().Across()
		// The floor on the divisor keeps a sharp corner from growing a spike.
		mitre := before.Add(after).Mul(outward / max(1+before.X*after.X+before.Y*after.Y, 0.1))
		before = after

		p := c.pixel(corners[i].Add(mitre.Mul(2 * margin)))
		c.vertex(p.Sub(mitre), color)
		c.vertex(p.Add(mitre), Color{})
		c.quad(first+2*i, first+2*i+1, first+2*j+1, first+2*j)
		if i > 0 && j > 0 {
			c.indices = append(c.indices, first, first+2*i, first+2*j)
		}
	}
}

// appendArc adds the ends of so many equal chords of an arc.
func appendArc(points []Vec, centre Vec, radius, from, sweep float32, steps int) []Vec {
	spoke, turn := Polar(from, radius), Polar(sweep/float32(steps), 1)
	for range steps + 1 {
		points = append(points, centre.Add(spoke))
		spoke = spoke.Turn(turn)
	}
	return points
}

// steps returns how many chords keep an arc within a third of a pixel.
func (c *Canvas) steps(radius, sweep float32) int {
	perRadian := 0.62 * math.Sqrt(float64(max(radius*c.scale, 1)))
	return min(max(1+int(perRadian*math.Abs(float64(sweep))), 2), 256)
}

func (c *Canvas) trace(centre Vec, radius, from, sweep float32) {
	c.outline = appendArc(c.outline, centre, radius, from, sweep, c.steps(radius, sweep))
}

// Circle fills a circle.
func (c *Canvas) Circle(centre Vec, radius float32, color Color) {
	c.outline = c.outline[:0]
	c.trace(centre, radius, 0, 2*math.Pi)
	c.Polygon(color, c.outline[1:]...)
}

// Ellipse fills an ellipse with the given radii.
func (c *Canvas) Ellipse(centre, radii Vec, color Color) {
	c.outline = appendArc(c.outline[:0], Vec{}, 1, 0, 2*math.Pi, c.steps(max(radii.X, radii.Y), 2*math.Pi))
	for i, p := range c.outline {
		c.outline[i] = centre.Add(Vec{p.X * radii.X, p.Y * radii.Y})
	}
	c.Polygon(color, c.outline[1:]...)
}

// RoundRect fills a rectangle with rounded corners.
func (c *Canvas) RoundRect(corner, size Vec, radius float32, color Color) {
	r := min(radius, size.X*0.499, size.Y*0.499)
	if r <= 0 {
		c.Rect(corner, size, color)
		return
	}
	c.outline = c.outline[:0]
	for i, centre := range [...]Vec{{size.X - r, size.Y - r}, {r, size.Y - r}, {r, r}, {size.X - r, r}} {
		c.trace(corner.Add(centre), r, float32(i)*math.Pi/2, math.Pi/2)
	}
	c.Polygon(color, c.outline...)
}

// Line draws a line with round ends.
func (c *Canvas) Line(from, to Vec, width float32, color Color) {
	c.Taper(from, to, width/2, width/2, color)
}

// Taper draws a line with round ends of two radii.
func (c *Canvas) Taper(from, to Vec, fromRadius, toRadius float32, color Color) {
	c.traceTaper(from, to, fromRadius, toRadius)
	c.Polygon(color, c.outline...)
}

// StrokeTaper strokes the edge of what Taper would fill.
func (c *Canvas) StrokeTaper(from, to Vec, fromRadius, toRadius, width float32, color Color) {
	c.traceTaper(from, to, fromRadius, toRadius)
	c.Stroke(color, width, c.outline...)
}

func (c *Canvas) traceTaper(from, to Vec, fromRadius, toRadius float32) {
	along := to.Sub(from)
	angle := float32(math.Atan2(float64(along.Y), float64(along.X)))
	c.outline = c.outline[:0]
	c.trace(to, toRadius, angle-math.Pi/2, math.Pi)
	c.trace(from, fromRadius, angle+math.Pi/2, math.Pi)
}

// Stroke draws the sides of a polygon.
func (c *Canvas) Stroke(color Color, width float32, corners ...Vec) {
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		half := to.Sub(from).Unit().Across().Mul(width / 2)
		c.Band([]Vec{from.Sub(half), to.Sub(half)}, []Vec{from.Add(half), to.Add(half)}, color, color)
	}
}

// Arc strokes part of a circle, from an angle through a sweep, in radians
// clockwise from the right.
func (c *Canvas) Arc(centre Vec, radius, width, from, sweep float32, color Color) {
	steps := c.steps(radius, sweep)
	c.outline = appendArc(c.outline[:0], centre, radius-width/2, from, sweep, steps)
	c.opposite = appendArc(c.opposite[:0], centre, radius+width/2, from, sweep, steps)
	c.Band(c.outline, c.opposite, color, color)
}

// Ring strokes a circle.
func (c *Canvas) Ring(centre Vec, radius, width float32, color Color) {
	c.Arc(centre, radius, width, 0, 2*math.Pi, color)
}

// Band fills the strip between two paths of as many points, blending from one
// path's colour to the other's.
func (c *Canvas) Band(near, far []Vec, nearColor, farColor Color) {
	for i := range near {
		p, q, n := c.pixel(near[i]), c.pixel(far[i]), c.next()
		half := q.Sub(p).Unit().Mul(0.5)
		c.vertex(p.Sub(half), Color{})
		c.vertex(p.Add(half), nearColor)
		c.vertex(q.Sub(half), farColor)
		c.vertex(q.Add(half), Color{})
		if i > 0 {
			for k := n; k < n+3; k++ {
				c.quad(k-4, k-3, k+1, k)
			}
		}
	}
}

// Glow draws a disc that fades to nothing at its rim.
func (c *Canvas) Glow(centre Vec, radius float32, color Color) {
	const spokes = 14
	hub, n := c.pixel(centre), c.next()
	c.vertex(hub, color)
	c.outline = appendArc(c.outline[:0], Vec{}, radius*c.scale, 0, 2*math.Pi, spokes)
	for i := range uint32(spokes) {
		// Three rings bend the straight fade into a soft one.
		c.vertex(hub.Add(c.outline[i].Mul(0.35)), color.Fade(0.48))
		c.vertex(hub.Add(c.outline[i].Mul(0.68)), color.Fade(0.13))
		c.vertex(hub.Add(c.outline[i]), Color{})
		p, q := n+1+3*i, n+1+3*((i+1)%spokes)
		c.indices = append(c.indices, n, p, q)
		c.quad(p, p+1, q+1, q)
		c.quad(p+1, p+2, q+2, q+1)
	}
}
