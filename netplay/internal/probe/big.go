package probe

import (
	"encoding/binary"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// Big is a [State] with 4 MiB in all, for tests of sending one.
type Big struct {
	Probe State
	Cells [4<<20 - 64]byte
}

// Filling says what the cells of a [Big] hold.
type Filling string

const (
	Zeros Filling = "zeros"
	// Entities is a pool of 32-byte records, half of them in use: a number, a kind, a place, a speed and health.
	Entities Filling = "entities"
	Random   Filling = "random"
)

// BigGame returns the game with a big state.
func BigGame(f Filling) sim.Game[Big, Input, Effect] {
	return sim.Game[Big, Input, Effect]{Name: "big", Rules: f, FewSnapshots: true}
}

func (f Filling) Init(s *Big, setup sim.Setup) {
	Rules{}.Init(&s.Probe, setup)
	random, cells := rng.New(setup.Seed), s.Cells[:0]
	for f != Zeros && len(cells) < len(s.Cells) {
		switch {
		case f == Random:
			cells = binary.LittleEndian.AppendUint64(cells, random.Uint64())
		case random.Chance(1, 2):
			cells = cells[:len(cells)+32]
		default:
			for _, field := range [8]int{len(cells) / 32, random.IntN(12), random.IntN(1 << 24), random.IntN(1 << 24), random.IntN(512) - 256, random.IntN(512) - 256, 100} {
				cells = binary.LittleEndian.AppendUint32(cells, uint32(field))
			}
		}
	}
}

func (Filling) Step(s *Big, t *sim.Tick[Input, Effect]) { Rules{}.Step(&s.Probe, t) }
