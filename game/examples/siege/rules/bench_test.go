package rules

import (
	"testing"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/sim"
)

// BenchmarkBox2D holds a snapshot against a step, for a pile of 200 bodies that never sleep.
// Each step is of a fresh copy, as on a timeline. A restore is a copy back from an older state.
func BenchmarkBox2D(b *testing.B) {
	s := &State{World: new(box2d.MakeB2World(vec(0, -10)))}
	s.World.SetAllowSleeping(false)
	s.add(Rock, 0, 0, -1).box(60, 2)
	for i := range 200 {
		s.add(Wood, 0, float64(i%20)*1.05-10, 0.5+float64(i/20)).box(1, 1)
	}
	step := func(s *State) { s.World.Step(1.0/Rate, 8, 3) }
	for range 2 * Rate {
		step(s)
	}
	layout, err := Game.StateLayout()
	if err != nil {
		b.Fatal(err)
	}
	export, err := sim.NewExporter(Game, sim.Setup{Seats: 2}, s)
	if err != nil {
		b.Fatal(err)
	}
	var ring [8]State
	for i := range ring {
		layout.Copy(&ring[i], s)
	}
	run := func(name string, do func(this, next *State)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				do(&ring[i%len(ring)], &ring[(i+1)%len(ring)])
			}
		})
	}
	run("step", func(this, _ *State) { step(this) })
	run("snapshot", func(this, next *State) { layout.Copy(next, this) })
	run("restore", func(this, _ *State) { layout.Copy(s, this) })
	run("checksum", func(this, _ *State) { layout.Hash(this) })
	b.Logf("%d contacts; a state is sent as %d bytes", s.World.GetContactCount(), len(export.Export(s)))
}
