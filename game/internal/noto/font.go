package noto

import (
	"log"
	"sync"
	"sync/atomic"
)

// Presence says whether a character can be drawn.
type Presence uint8

// The answers of [Font.Glyph].
const (
	Absent  Presence = iota // the font lacks it, or its page could not be had
	Pending                 // its page is on the way
	Present
)

// Loader gets a page's file without waiting for the network. It calls done
// once, either before it returns or later from any goroutine.
type Loader func(page Page, done func(file []byte, err error))

// Font loads each page when it is first needed, and keeps it.
type Font struct {
	load     Loader
	arrivals atomic.Uint32

	mu    sync.Mutex
	pages map[Page]map[rune][]byte // nil while a page is on the way
}

// New returns a font that has loaded nothing. A program passes [Load].
func New(load Loader) *Font { return &Font{load: load, pages: map[Page]map[rune][]byte{}} }

// Arrivals changes whenever a character may have stopped being Pending.
func (f *Font) Arrivals() uint32 { return f.arrivals.Load() }

// Glyph returns a character's outline, if it is Present.
func (f *Font) Glyph(r rune) (Glyph, Presence) {
	page, offered := pageOf(r)
	if !offered {
		return Glyph{}, Absent
	}
	f.request(page)
	f.mu.Lock()
	bodies := f.pages[page]
	f.mu.Unlock()
	if bodies == nil {
		return Glyph{}, Pending
	}
	if g, ok := decode(bodies[r]); ok {
		return g, Present
	}
	return Glyph{}, Absent
}

func (f *Font) request(page Page) {
	f.mu.Lock()
	_, asked := f.pages[page]
	if !asked {
		f.pages[page] = nil
	}
	f.mu.Unlock()
	if !asked {
		f.load(page, func(file []byte, err error) { f.arrive(page, file, err) })
	}
}

func (f *Font) arrive(page Page, file []byte, err error) {
	var bodies map[rune][]byte
	if err == nil {
		bodies, err = index(file)
	}
	if err != nil {
		log.Printf("some characters are shown as boxes: font page %s: %v", page.File(), err)
		bodies = map[rune][]byte{}
	}
	f.mu.Lock()
	f.pages[page] = bodies
	f.mu.Unlock()
	f.arrivals.Add(1)
}
