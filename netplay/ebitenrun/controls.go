package ebitenrun

import (
	"sync"

	"github.com/retick/retick/sim"
)

// Controls are how [Play] reads the people at this machine. [Keyboard] and
// [Poll] make them.
type Controls[I comparable] interface {
	// capacity returns how many people can play at once.
	capacity() int
	// observe reads one display frame's input for so many players.
	observe(players int)
	// take returns one tick's input, on any goroutine.
	take(player int) I
}

// Keyboard returns controls with one set of keys for each person who may share
// the keyboard. Someone who has it alone can use every set. No tap is lost,
// however short.
func Keyboard[B Buttons](sets ...Keys[B]) Controls[B] { return &keyboard[B]{sets: sets} }

type keyboard[B Buttons] struct {
	sets []Keys[B]
	pads [sim.MaxSeats]Pad[B]
}

func (k *keyboard[B]) capacity() int     { return len(k.sets) }
func (k *keyboard[B]) take(player int) B { return k.pads[player].Take() }

func (k *keyboard[B]) observe(players int) {
	for player := range players {
		var held, pressed B
		for i, set := range k.sets {
			if i == player || players == 1 {
				h, p := set.Read()
				held, pressed = held|h, pressed|p
			}
		}
		k.pads[player].Observe(held, pressed)
	}
}

// Poll returns controls for any type of input, such as a stick or the mouse. It
// calls read in each Update for each person at this machine, counted from 0.
// Return what is held. A tick plays the latest answer, but a button or a direction
// that was tapped between two ticks is held for one.
func Poll[I comparable](read func(player int) I) Controls[I] {
	p := &polled[I]{read: read}
	for player := range p.latches {
		p.latches[player] = newInputLatch[I]()
	}
	return p
}

type polled[I comparable] struct {
	read    func(player int) I
	mu      sync.Mutex
	latches [sim.MaxSeats]inputLatch[I]
}

func (p *polled[I]) capacity() int { return sim.MaxSeats }

func (p *polled[I]) observe(players int) {
	for player := range players {
		input := p.read(player)
		p.mu.Lock()
		p.latches[player].observe(input)
		p.mu.Unlock()
	}
}

func (p *polled[I]) take(player int) I {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latches[player].take()
}
