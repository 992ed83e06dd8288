package main

import (
	"errors"
	"math"
	"slices"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

const (
	width, height = 640, 480
	tankRadius    = 16
	shellSpeed    = 6
	goal          = 5
	maxShells     = 100 // more than eight tanks can keep in flight
)

var game = sim.Game[World, Input, struct{}]{
	Name: "tanks", Revision: 1, Rules: rules{}, TickRate: 60,
	AllowFloats: true, Validate: validate, Result: (*World).result,
}

// Input is what one player holds. X and Y are -1, 0 or 1.
type Input struct {
	X, Y int8
	Fire bool
}

// World is the state.
type World struct {
	Tanks  []*Tank
	Shells []*Shell
	RNG    rng.Source
	Fired  int // shells so far
}

// Tank is a player's. Its aim has length 1.
type Tank struct {
	X, Y, AimX, AimY float64
	Reload, Score    int
}

// Shell is a shot in flight.
type Shell struct {
	ID           int
	X, Y, VX, VY float64
	Owner        *Tank
}

type rules struct{}

func (rules) Init(w *World, setup sim.Setup) {
	w.RNG = rng.New(setup.Seed)
	for range setup.Seats {
		w.Tanks = append(w.Tanks, w.place(&Tank{AimX: 1}))
	}
}

func (rules) Step(w *World, t *sim.Tick[Input, struct{}]) {
	if _, over := w.result(); over {
		return
	}
	for seat, tank := range w.Tanks {
		w.drive(tank, t.Inputs[seat])
	}
	w.Shells = slices.DeleteFunc(w.Shells, w.fly)
}

func (w *World) place(tank *Tank) *Tank {
	tank.X, tank.Y = float64(w.RNG.IntN(width)), float64(w.RNG.IntN(height))
	return tank
}

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }

func (w *World) drive(tank *Tank, input Input) {
	if x, y := float64(input.X), float64(input.Y); x != 0 || y != 0 {
		tank.AimX, tank.AimY = x/length(x, y), y/length(x, y)
		tank.X = min(max(tank.X+2.5*tank.AimX, 0), width)
		tank.Y = min(max(tank.Y+2.5*tank.AimY, 0), height)
	}
	tank.Reload = max(tank.Reload-1, 0)
	if input.Fire && tank.Reload == 0 {
		tank.Reload, w.Fired = 20, w.Fired+1
		w.Shells = append(w.Shells, &Shell{w.Fired, tank.X, tank.Y, shellSpeed * tank.AimX, shellSpeed * tank.AimY, tank})
	}
}

// fly moves a shell, and reports whether it is spent.
func (w *World) fly(shell *Shell) bool {
	shell.X, shell.Y = shell.X+shell.VX, shell.Y+shell.VY
	for _, tank := range w.Tanks {
		if tank != shell.Owner && length(tank.X-shell.X, tank.Y-shell.Y) < tankRadius {
			shell.Owner.Score++
			w.place(tank)
			return true
		}
	}
	return !onField(shell.X, shell.Y)
}

func onField(x, y float64) bool { return x >= 0 && x <= width && y >= 0 && y <= height }

func (w *World) result() (winners sim.SeatSet, over bool) {
	for seat, tank := range w.Tanks {
		if tank.Score >= goal {
			winners |= sim.SeatsOf(sim.Seat(seat))
		}
	}
	return winners, winners != 0
}

// validate refuses a world from another machine that Step or draw could not handle.
func validate(w *World, setup sim.Setup) error {
	odd := func(t *Tank) bool {
		return t == nil || !onField(t.X, t.Y) || !(math.Abs(length(t.AimX, t.AimY)-1) < 0.01) || t.Score < 0 || t.Score > goal+maxShells
	}
	stray := func(s *Shell) bool { return s == nil || !slices.Contains(w.Tanks, s.Owner) }
	if len(w.Tanks) != setup.Seats || len(w.Shells) > maxShells || slices.ContainsFunc(w.Tanks, odd) || slices.ContainsFunc(w.Shells, stray) {
		return errors.New("no match leads to that world")
	}
	return nil
}
