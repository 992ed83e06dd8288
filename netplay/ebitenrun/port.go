package ebitenrun

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/sim"
)

// maxPortKeys is the most keys that a player of a ported game has: one for each bit of an input.
const maxPortKeys = 16

// Portable is an [ebiten.Game] whose Update is given the keys and the random numbers.
type Portable interface {
	// Update is the game's step, so it must do the same on every machine. An error ends the match.
	Update(t *Tick) error
	Draw(screen *ebiten.Image)
	Layout(outsideWidth, outsideHeight int) (width, height int)
}

// Ported is the state of a game that [Port] has wrapped.
type Ported[G Portable] struct {
	Game G
	rand *rand.Rand
	keys [sim.MaxSeats][maxPortKeys]keyState
}

type keyState struct {
	ticks    int32 // for which it has been down
	released bool  // in this tick
}

// Tick is what a [Portable] game's Update asks, in place of packages ebiten, inpututil and rand.
// It is valid only during that call. Its Emit takes the name of a sound, for [App.Effect].
type Tick struct {
	*sim.Tick[uint16, string]
	// Rand gives the same numbers on every machine. It is the one that the game was made with.
	Rand *rand.Rand

	sets [][]ebiten.Key
	keys *[sim.MaxSeats][maxPortKeys]keyState
}

// state returns that of a key, of whichever player has held it longest.
func (t *Tick) state(key ebiten.Key) (state keyState) {
	listed := false
	for seat, set := range t.sets {
		if i := slices.Index(set, key); i >= 0 {
			own := t.keys[seat][i]
			listed, state.ticks, state.released = true, max(state.ticks, own.ticks), state.released || own.released
		}
	}
	if !listed {
		panic(fmt.Sprintf("Update asks for the key %v, which is no player's: add it to the keys that are given to ebitenrun.Port", key))
	}
	return state
}

// IsKeyPressed is [ebiten.IsKeyPressed] for the player who has that key.
func (t *Tick) IsKeyPressed(key ebiten.Key) bool { return t.state(key).ticks > 0 }

// IsKeyJustPressed is that of package inpututil, likewise.
func (t *Tick) IsKeyJustPressed(key ebiten.Key) bool { return t.state(key).ticks == 1 }

// IsKeyJustReleased is that of package inpututil, likewise.
func (t *Tick) IsKeyJustReleased(key ebiten.Key) bool { return t.state(key).released }

// KeyPressDuration is that of package inpututil, likewise.
func (t *Tick) KeyPressDuration(key ebiten.Key) int { return int(t.state(key).ticks) }

// Port wraps a game that was written for players at one keyboard, and returns what [Play] needs.
// Either result can be changed first, as to give the game a Result or the app an Effect.
//
// newGame makes the game for each match. There is a list of keys for each player, of at most 16
// and in the same order, since a player who has the keyboard alone can use any of the lists. A key
// that is in several is pressed if any of those players presses it. The game runs at 60 ticks a second,
// and has [sim.Game.AllowFloats].
func Port[G Portable](name string, newGame func(*rand.Rand) G, keys ...[]ebiten.Key) (sim.Game[Ported[G], uint16, string], App[Ported[G], uint16, string]) {
	game := sim.Game[Ported[G], uint16, string]{
		Name: name, Rules: portRules[G]{newGame, keys}, TickRate: ebiten.DefaultTPS, AllowFloats: true,
		CheckSetup: func(sim.Setup) error {
			if len(keys) == 0 || len(keys) > sim.MaxSeats || slices.ContainsFunc(keys, func(set []ebiten.Key) bool { return len(set) > maxPortKeys }) {
				return fmt.Errorf("ebitenrun.Port needs a list of keys for each of 1 to %d players, with at most %d in each", sim.MaxSeats, maxPortKeys)
			}
			return nil
		},
	}
	sets := make([]Keys[uint16], len(keys))
	for player, set := range keys {
		sets[player] = Keys[uint16]{}
		for i, key := range set {
			sets[player][key] |= 1 << i
		}
	}
	app := App[Ported[G], uint16, string]{
		Seats: len(keys), Controls: Keyboard(sets...),
		Draw: func(screen *ebiten.Image, v *View[Ported[G]]) { v.Current.Game.Draw(screen) },
	}
	app.Width, app.Height = newGame(rand.New(rand.NewPCG(0, 0))).Layout(640, 480)
	return game, app
}

type portRules[G Portable] struct {
	newGame func(*rand.Rand) G
	sets    [][]ebiten.Key
}

func (r portRules[G]) Init(s *Ported[G], setup sim.Setup) {
	s.rand = rand.New(rand.NewPCG(setup.Seed, 0))
	s.Game = r.newGame(s.rand)
}

func (r portRules[G]) Step(s *Ported[G], t *sim.Tick[uint16, string]) {
	for seat := range min(len(t.Inputs), len(r.sets)) {
		for i := range r.sets[seat] {
			key := &s.keys[seat][i]
			if t.Inputs[seat]>>i&1 != 0 {
				*key = keyState{ticks: key.ticks + 1}
			} else {
				*key = keyState{released: key.ticks > 0}
			}
		}
	}
	if err := s.Game.Update(&Tick{t, s.rand, r.sets, &s.keys}); err != nil {
		panic(err)
	}
}
