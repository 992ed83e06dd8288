package rng

import (
	"math"
	"math/bits"
	"testing"
)

// The vectors in the next two tests are the published outputs of Blackman and
// Vigna's xoshiro256starstar.c and splitmix64.c.

func TestXoshiroReferenceVector(t *testing.T) {
	r := Source{s: [4]uint64{1, 2, 3, 4}}
	for i, want := range []uint64{
		11520, 0, 1509978240, 1215971899390074240, 1216172134540287360, 607988272756665600,
		16172922978634559625, 8476171486693032832, 10595114339597558777, 2904607092377533576,
	} {
		if got := r.Uint64(); got != want {
			t.Fatalf("output %d is %d, want %d", i, got, want)
		}
	}
}

func TestSplitMixReferenceVectors(t *testing.T) {
	for seed, want := range map[uint64][4]uint64{
		0:                   {0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f, 0xf88bb8a8724c81ec},
		1234567:             {6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431},
		1477776061723855037: {1985237415132408290, 2979275885539914483, 13511426838097143398, 8488337342461049707},
	} {
		if got := New(seed).s; got != want {
			t.Errorf("seed %d expands to %d, want %d", seed, got, want)
		}
	}
}

func TestZeroValueIsSeedZero(t *testing.T) {
	var zero Source
	seeded := New(0)
	if zero.Stream(3) != seeded.Stream(3) || zero.Uint64() != seeded.Uint64() || zero != seeded {
		t.Error("the zero Source differs from New(0)")
	}
}

// checkUniform fails if draw's results are uneven by a chi-squared test, at
// five standard deviations.
func checkUniform(t *testing.T, name string, buckets int, draw func() int) {
	t.Helper()
	const each = 2000
	counts := make([]float64, buckets)
	for range buckets * each {
		counts[draw()]++
	}
	var chi float64
	for _, n := range counts {
		chi += (n - each) * (n - each) / each
	}
	if freedom := float64(buckets - 1); chi > freedom+5*math.Sqrt(2*freedom) {
		t.Errorf("%s is uneven: %v", name, counts)
	}
}

func TestRangesAreUnbiased(t *testing.T) {
	r := New(1)
	checkUniform(t, "IntN", 7, func() int { return r.IntN(7) })
	checkUniform(t, "Between", 11, func() int { return int(r.Between(-5, 5)) + 5 })
	checkUniform(t, "Between over all of int32", 16, func() int {
		return int(r.Between(math.MinInt32, math.MaxInt32)>>28) + 8
	})
	// With this bound, a remainder would double the lowest third, and a
	// multiply with no rejection would double every third number.
	const bound = 3 << 62
	checkUniform(t, "a large bound's thirds", 3, func() int { return int(r.below(bound) >> 62) })
	checkUniform(t, "a large bound's residues", 3, func() int { return int(r.below(bound) % 3) })
}

func TestChance(t *testing.T) {
	r, hits := New(2), 0
	for range 10000 {
		if r.Chance(0, 5) || !r.Chance(5, 5) {
			t.Fatal("a certainty went the other way")
		}
		if r.Chance(3, 10) {
			hits++
		}
	}
	if hits < 2800 || hits > 3200 {
		t.Errorf("3 in 10 came up %d times in 10000", hits)
	}
}

func TestEmptyRangesPanic(t *testing.T) {
	var r Source
	for name, call := range map[string]func(){
		"IntN":    func() { r.IntN(0) },
		"Between": func() { r.Between(1, 0) },
		"Chance":  func() { r.Chance(1, -1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestStreamsAreIndependent(t *testing.T) {
	parent := New(3)
	streams := []Source{parent, parent.Stream(0), parent.Stream(1), parent.Stream(0).Stream(1),
		parent.Stream(1).Stream(0), New(4).Stream(0)}
	if parent != New(3) {
		t.Fatal("Stream advanced its parent")
	}
	for i, first := range streams {
		for _, b := range streams[:i] {
			a := first
			checkUniform(t, "two streams' joint draws", 16, func() int { return a.IntN(4)*4 + b.IntN(4) })
			differing := 0
			for range 1000 {
				differing += bits.OnesCount64(a.Uint64() ^ b.Uint64())
			}
			if differing < 31400 || differing > 32600 {
				t.Errorf("stream %d differs from an earlier one in %d bits of 64000", i, differing)
			}
		}
	}
}

func TestStreamsDoNotOverlap(t *testing.T) {
	seen := map[uint64]bool{}
	for id := range uint64(200) {
		r := New(5).Stream(id)
		for range 200 {
			seen[r.Uint64()] = true
		}
	}
	if len(seen) != 200*200 {
		t.Errorf("200 streams of 200 draws hold %d different numbers", len(seen))
	}
}
