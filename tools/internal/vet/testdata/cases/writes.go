package cases

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/tools/internal/vet/testdata/cases/lib"
)

var (
	stats    struct{ hits [4]int }
	scratch  []int
	cache    = map[int]int{}
	list     lib.List[int]
	dice     rng.Source
	seeded   = rand.New(rand.NewPCG(1, 2))
	counter  atomic.Int32
	replacer = strings.NewReplacer()
)

func hits(i int) *int { return &stats.hits[i] }

type world struct {
	state *State
	level *level
}

func newWorld(s *State, l *level) *world { return &world{s, l} }

func (w *world) step() {
	w.state.N += w.level.tiles[0]
	w.level.tiles[0] = 1 // want write: w.level
}

func (r Rules) writes(s *State) {
	lib.Count = 1                     // want write: package variable Count
	stats.hits[1]++                   // want write
	scratch = append(scratch, 1)      // want write
	s.N = len(append(scratch[:0], 1)) // want write
	cache[1] = 2                      // want write
	delete(cache, 1)                  // want write
	copy(scratch, s.List)             // want write
	slices.Sort(scratch)              // want write
	list.Push(1)                      // want write: lib.List.Push's write to the package variable list
	dice.IntN(6)                      // want write
	seeded.IntN(6)                    // want write: package variable seeded
	counter.Add(1)                    // want write
	lib.Bump(&stats.hits[0])          // want write
	*hits(2) = 1                      // want write
	p := &stats
	p.hits[0] = 1 // want write: package variable stats

	r.level.tiles[0]++      // want write: the Rules' own data
	*r.level.at(1) = 2      // want write: the Rules' own data
	lib.Bump(r.level.at(1)) // want write
	newWorld(s, r.level).step()

	s.N = p.hits[0] + cache[1] + list.Len() + lib.Peek(&lib.Count) + *hits(1) + *r.level.at(0) + int(counter.Load())
	replacer.Replace("")
	own := stats
	own.hits[0]++
	lib.Bump(&own.hits[1])
	lib.Bump(&s.N)
	s.Own.Push(1)
	s.List = append(s.List, scratch...)
	s.List = slices.Clone(r.level.tiles)
	s.List[0] = 1
	r.level = nil
}
