package bench

import (
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// pad is the input of the analog and physics workloads.
type pad struct {
	X, Y    int8
	Buttons uint16
}

func (p pad) buttons() uint16 { return p.Buttons }

type analogRules[Filler any] struct{ *work }

func (analogRules[F]) Init(s *state[F], setup sim.Setup) { s.Hash = setup.Seed }

func (r analogRules[F]) Step(s *state[F], t *sim.Tick[pad, struct{}]) {
	r.steps++
	for _, p := range t.Inputs {
		s.Hash = (s.Hash ^ (uint64(uint8(p.X)) | uint64(uint8(p.Y))<<8 | uint64(p.Buttons)<<16)) * hashPrime
	}
}

func analog[F any]() workload[state[F], pad] {
	done := new(work)
	return newWorkload(analogRules[F]{done}, done, padPlayer[state[F]](1), pad.buttons)
}

// pathTicks is the length of a player's inputs, which then repeat: about nine minutes. They are
// made beforehand, so that making them is not timed.
const pathTicks = 1 << 16

// padPlayer returns the players of a game whose tick is so many of the standard workload's.
func padPlayer[S any](stride uint) func(netplay.PeerID) func(sim.Seat, *S) pad {
	return func(id netplay.PeerID) func(sim.Seat, *S) pad {
		path, press := new([pathTicks]pad), presser[S](id)
		for i, at := range handPath(rng.New(3).Stream(uint64(id)), pathTicks) {
			path[i] = pad{int8(at.x), int8(at.y), press(0, nil)}
		}
		var tick uint
		return func(sim.Seat, *S) pad {
			tick += stride
			return path[tick%pathTicks]
		}
	}
}

type point struct{ x, y int }

// handPath returns where a thumb holds a stick on each of so many ticks, at 120 a second. Of five
// gestures, three are sweeps, one is a rest and one a flick. Away from the centre, which a dead zone
// keeps still, each axis is off by up to a count.
func handPath(random rng.Source, ticks int) []point {
	const rim = 126
	var path []point
	var at point
	// move eases in and out, over a number of ticks between two bounds.
	move := func(to point, least, most int) {
		from, n := at, least+random.IntN(most-least+1)
		for i := 1; i <= n; i++ {
			part, whole := i*i*(3*n-2*i), n*n*n
			at = point{from.x + (to.x-from.x)*part/whole, from.y + (to.y-from.y)*part/whole}
			shaken := at
			if at != (point{}) {
				shaken = point{at.x + random.IntN(3) - 1, at.y + random.IntN(3) - 1}
			}
			path = append(path, shaken)
		}
	}
	beyond := func(radius int) point {
		for {
			p := point{random.IntN(2*rim+1) - rim, random.IntN(2*rim+1) - rim}
			if square := p.x*p.x + p.y*p.y; square >= radius*radius && square <= rim*rim {
				return p
			}
		}
	}
	for len(path) < ticks {
		switch random.IntN(5) {
		case 0:
			move(at, 12, 60)
		case 1:
			move(beyond(rim-4), 3, 6)
			move(at, 4, 8)
			move(point{}, 2, 4)
			move(at, 6, 24)
		default:
			move(beyond(0), 18, 72)
		}
	}
	return path[:ticks]
}
