package paint

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

func TestAStillIsDrawnOnceForEachSize(t *testing.T) {
	var c Canvas
	var still Still
	var drawn []Vec
	c.Begin(ebiten.NewImage(200, 200))
	for _, scale := range []float32{1, 1, 2, 2, 0} {
		c.SetView(Vec{}, scale)
		c.Keep(&still, V(5, 5), V(40, 30), func() { drawn = append(drawn, c.Size()) })
		if c.Scale() != scale || c.Size() != V(200, 200) {
			t.Fatalf("the canvas is left at scale %v and size %v", c.Scale(), c.Size())
		}
	}
	if want := []Vec{V(40, 30), V(80, 60)}; !slices.Equal(drawn, want) {
		t.Errorf("drawn at %v, want %v", drawn, want)
	}
}
