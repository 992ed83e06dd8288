package sim_test

import (
	"testing"

	"github.com/retick/retick/sim"
)

type entity struct {
	ID, HP       int
	X, Y, VX, VY float64
	Name         string
	Target       *entity
}

type crowd struct{ Entities []*entity }

// clone is as quick as a hand-written one gets: it finds each target by its ID, with no map.
func (c *crowd) clone() *crowd {
	twin := &crowd{make([]*entity, len(c.Entities))}
	for i, e := range c.Entities {
		twin.Entities[i] = new(*e)
	}
	for _, e := range twin.Entities {
		if e.Target != nil {
			e.Target = twin.Entities[e.Target.ID]
		}
	}
	return twin
}

// BenchmarkSnapshot copies 1,000 entities behind pointers, each copy from the last as a timeline does.
func BenchmarkSnapshot(b *testing.B) {
	first := new(crowd)
	for id := range 1000 {
		first.Entities = append(first.Entities, &entity{ID: id, Name: "bat"})
	}
	for id, e := range first.Entities {
		e.Target = first.Entities[id*7%1000]
	}
	layout, err := sim.Game[crowd, bool, bool]{AllowFloats: true}.StateLayout()
	if err != nil {
		b.Fatal(err)
	}
	run := func(name string, next func(ring []*crowd, to int, from *crowd)) {
		b.Run(name, func(b *testing.B) {
			ring, last := make([]*crowd, 8), first
			for i := range ring {
				ring[i] = new(crowd)
				next(ring, i, first)
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % len(ring) {
				next(ring, i, last)
				last = ring[i]
			}
		})
	}
	run("engine", func(ring []*crowd, to int, from *crowd) { layout.Copy(ring[to], from) })
	run("by-hand", func(ring []*crowd, to int, from *crowd) { ring[to] = from.clone() })
	run("checksum", func(ring []*crowd, to int, from *crowd) { ring[to] = from; layout.Hash(from) })
}
