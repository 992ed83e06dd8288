package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// maxShells is more than eight tanks can keep in flight.
const maxShells = 100

type savedWorld struct {
	Fired         uint32
	Tanks, Shells uint8
}

type savedShell struct {
	Flight
	Owner uint8 // a pointer is saved as an index
}

func save(dst []byte, w *World) []byte {
	dst, _ = w.RNG.AppendBinary(dst)
	// binary.Append fails only for a type that has no fixed size.
	dst, _ = binary.Append(dst, binary.LittleEndian, savedWorld{w.Fired, uint8(len(w.Tanks)), uint8(len(w.Shells))})
	for _, tank := range w.Tanks {
		dst, _ = binary.Append(dst, binary.LittleEndian, tank)
	}
	for _, shell := range w.Shells {
		dst, _ = binary.Append(dst, binary.LittleEndian, savedShell{shell.Flight, uint8(slices.Index(w.Tanks, shell.Owner))})
	}
	return dst
}

var errDamaged = errors.New("those bytes are no world")

func load(w *World, data []byte) error {
	var head savedWorld
	var source rng.Source
	r := bytes.NewBuffer(data)
	if source.UnmarshalBinary(r.Next(rng.Size)) != nil || binary.Read(r, binary.LittleEndian, &head) != nil {
		return errDamaged
	}
	tanks, shells := make([]Tank, head.Tanks), make([]savedShell, head.Shells)
	if binary.Read(r, binary.LittleEndian, tanks) != nil || binary.Read(r, binary.LittleEndian, shells) != nil || r.Len() > 0 {
		return errDamaged
	}
	*w = World{RNG: source, Fired: head.Fired}
	for i := range tanks {
		w.Tanks = append(w.Tanks, &tanks[i])
	}
	for _, shell := range shells {
		if shell.Owner >= head.Tanks {
			return errDamaged
		}
		w.Shells = append(w.Shells, &Shell{shell.Flight, w.Tanks[shell.Owner]})
	}
	return nil
}

// validate refuses a world from another machine that Step or draw could not handle.
func validate(w *World, setup sim.Setup) error {
	odd := func(t *Tank) bool {
		return !onField(t.X, t.Y) || !(math.Abs(length(t.AimX, t.AimY)-1) < 0.01) || t.Score < 0 || t.Score > goal+maxShells
	}
	if len(w.Tanks) != setup.Seats || len(w.Shells) > maxShells || slices.ContainsFunc(w.Tanks, odd) {
		return errors.New("no match leads to that world")
	}
	return nil
}
