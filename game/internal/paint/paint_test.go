package paint

import (
	"math"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

func newCanvas() *Canvas {
	var c Canvas
	c.Begin(ebiten.NewImage(200, 100))
	return &c
}

// coverage returns the area of what is collected, weighted by its opacity.
func (c *Canvas) coverage() (sum float64) {
	for i := 0; i < len(c.indices); i += 3 {
		p, q, r := c.vertices[c.indices[i]], c.vertices[c.indices[i+1]], c.vertices[c.indices[i+2]]
		area := math.Abs(float64((q.DstX-p.DstX)*(r.DstY-p.DstY)-(q.DstY-p.DstY)*(r.DstX-p.DstX))) / 2
		sum += area * float64(p.ColorA+q.ColorA+r.ColorA) / 3
	}
	return sum
}

func TestShapesCoverTheirArea(t *testing.T) {
	for name, shape := range map[string]struct {
		draw func(*Canvas)
		area float64
	}{
		"clockwise":     {func(c *Canvas) { c.Polygon(White, V(0, 0), V(40, 0), V(40, 20), V(0, 20)) }, 800},
		"anticlockwise": {func(c *Canvas) { c.Polygon(White, V(0, 20), V(40, 20), V(40, 0), V(0, 0)) }, 800},
		"circle":        {func(c *Canvas) { c.Circle(V(5, 5), 30, White) }, 900 * math.Pi},
		"ring":          {func(c *Canvas) { c.Ring(V(5, 5), 30, 4, White) }, 240 * math.Pi},
		"line":          {func(c *Canvas) { c.Line(V(0, 0), V(30, 40), 20, White) }, 1000 + 100*math.Pi},
		"round rect":    {func(c *Canvas) { c.RoundRect(V(0, 0), V(60, 40), 10, White) }, 2000 + 100*math.Pi},
	} {
		c := newCanvas()
		c.SetView(V(7, 7), 2)
		shape.draw(c)
		if got := c.coverage() / 4; !(math.Abs(got/shape.area-1) < 0.01) {
			t.Errorf("%s covers %.1f, want %.1f", name, got, shape.area)
		}
	}
}

func TestClipKeepsWholeRunes(t *testing.T) {
	c, style := newCanvas(), Style{Size: 20}
	if got := c.Clip("Zoë Müller", c.TextWidth("Zoë", style)+1, style); got != "Zoë" {
		t.Errorf("clipped to %q", got)
	}
}

func TestFullAtlasStartsAgain(t *testing.T) {
	c := newCanvas()
	const letters, sizes = "MW", 30
	for i := range sizes {
		c.Text(letters, Vec{}, Style{Size: float32(maxGlyphSize - i), Color: White})
	}
	if known := len(glyphs.known); known == 0 || known >= len(letters)*sizes {
		t.Errorf("the atlas holds %d glyphs", known)
	}
	for _, v := range c.vertices {
		if v.SrcX > atlasSize || v.SrcY > atlasSize {
			t.Fatalf("a glyph reaches (%v, %v)", v.SrcX, v.SrcY)
		}
	}
}

func TestSteadyDrawingAllocatesNothing(t *testing.T) {
	c := newCanvas()
	allocations := testing.AllocsPerRun(10, func() {
		c.vertices, c.indices = c.vertices[:0], c.indices[:0]
		c.Text("Round 1", V(50, 50), Style{Size: 20, Color: White, Align: Centre, Shadow: Ink})
		c.TeamMark(1, V(9, 9), 8, Gold)
		c.Ring(V(9, 9), 8, 2, Gold)
		c.Glow(V(9, 9), 8, Gold)
	})
	if allocations != 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}

func TestAGrowingPictureSeldomOutgrowsEbitenginesCopy(t *testing.T) {
	var c Canvas
	most, growths := 0, 0
	for range 5000 {
		c.vertex(Vec{}, Color{})
		if n := len(c.batch()); n < len(c.vertices) {
			t.Fatalf("%d of %d vertices are drawn", n, len(c.vertices))
		} else if n > most {
			most, growths = n, growths+1
		}
	}
	if growths > 30 {
		t.Errorf("the copy grew %d times", growths)
	}
}
