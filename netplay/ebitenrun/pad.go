package ebitenrun

import (
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/sim"
)

// Buttons is a bit set of buttons.
type Buttons interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Keys says which buttons each key holds.
type Keys[B Buttons] map[ebiten.Key]B

// Read returns the buttons that are down, and those that went down since the
// last frame. Call it from the game's Update.
func (k Keys[B]) Read() (held, pressed B) {
	for key, buttons := range k {
		// Ebitengine stamps each key event with a frame, so a key that went down
		// and up within one is still just pressed. IsKeyPressed would hold it for
		// that whole frame; its duration is 0.
		if inpututil.KeyPressDuration(key) > 0 {
			held |= buttons
		}
		if inpututil.IsKeyJustPressed(key) {
			pressed |= buttons
		}
	}
	return held, pressed
}

// Pad carries one player's buttons from the game's Update to the Input hook, and
// loses no tap, however short. It is a [sim.Latch] that is safe for concurrent
// use. The zero value is ready.
type Pad[B Buttons] struct {
	mu    sync.Mutex
	latch sim.Latch[B]
}

// Observe records one display frame, as [Keys.Read] returns it.
func (p *Pad[B]) Observe(held, pressed B) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latch.Observe(held, pressed)
}

// Take returns the buttons for one tick.
func (p *Pad[B]) Take() B {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latch.Take()
}
