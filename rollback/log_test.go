package rollback

import (
	"testing"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// The naive log has a row for every frame that there will ever be.
func TestTheLogAgreesWithANaiveOne(t *testing.T) {
	const size, frames = 64, 3000
	for seed := range uint64(20) {
		random, log, naive := rng.New(seed), inputLog[uint8]{ring: make([]row[uint8], size)}, make([][2]entry[uint8], frames+8*size)
		log.restart(0)
		for head := size; head < frames; head += 1 + random.IntN(2)*random.IntN(2)*random.IntN(2)*random.IntN(3*size) {
			seat, from := sim.Seat(random.IntN(2)), head-random.IntN(size/4)
			e, to := entry[uint8]{input: uint8(random.IntN(3))}, len(naive)
			if random.Chance(1, 4) {
				e = entry[uint8]{absent: true}
			}
			if random.Chance(1, 2) {
				log.set(seat, sim.Frame(from), e)
			} else {
				to = from + random.IntN(size/4)
				want := from
				for want < to && naive[want][seat] == e {
					want++
				}
				if first, changed := log.write(seat, sim.Frame(from), sim.Frame(to), e); int(first) != want || changed != (want < to) {
					t.Fatalf("seed %d: the frames from %d to %d first change at %d, not %d", seed, from, to, want, first)
				}
			}
			for frame := from; frame < to; frame++ {
				naive[frame][seat] = e
			}
			for frame := head - size/2; frame < head+size; frame++ {
				if r := log.at(sim.Frame(frame)); [2]entry[uint8]{r.of(0), r.of(1)} != naive[frame] {
					t.Fatalf("seed %d, frame %d: %v, not %v", seed, frame, *r, naive[frame])
				}
			}
		}
	}
}
