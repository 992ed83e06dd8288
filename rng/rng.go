// Package rng is a seeded random generator that lives inside game state.
//
// A [Source] is plain data, so a snapshot saves it and a rollback rewinds it
// with the rest of the state. The algorithm is xoshiro256** (Blackman and
// Vigna), seeded through SplitMix64. Every method gives the same results on
// every processor and in every release. It is not for secrets.
package rng

import "math/bits"

// Source is a stream of random numbers. Copying it copies the stream. The zero
// value is the stream of New(0).
type Source struct {
	s [4]uint64
}

// New returns the stream for a seed.
func New(seed uint64) Source {
	var r Source
	for i := range r.s {
		seed += golden
		r.s[i] = mix(seed)
	}
	return r
}

const golden = 0x9e3779b97f4a7c15

// mix is SplitMix64's output function.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Stream returns the sub-stream with the given number and leaves r as it is.
// Give each concern its own, so that one more draw for loot does not change
// the weather.
func (r Source) Stream(id uint64) Source {
	r.wake()
	key := mix(id + golden)
	for _, word := range r.s {
		key = mix(key ^ word)
	}
	return New(key)
}

// wake replaces the all-zero state, which xoshiro never leaves.
func (r *Source) wake() {
	if r.s[0]|r.s[1]|r.s[2]|r.s[3] == 0 {
		*r = New(0)
	}
}

// Uint64 returns the next 64 bits. It makes *Source a math/rand/v2 Source.
func (r *Source) Uint64() uint64 {
	r.wake()
	s := &r.s
	out := bits.RotateLeft64(s[1]*5, 7) * 9
	shifted := s[1] << 17
	s[2] ^= s[0]
	s[3] ^= s[1]
	s[1] ^= s[2]
	s[0] ^= s[3]
	s[2] ^= shifted
	s[3] = bits.RotateLeft64(s[3], 45)
	return out
}

// below returns an unbiased number in [0, n), by Lemire's multiply and reject.
func (r *Source) below(n uint64) uint64 {
	for {
		high, low := bits.Mul64(r.Uint64(), n)
		if low >= n || low >= -n%n {
			return high
		}
	}
}

// IntN returns a number from 0 to n-1, each as likely. It panics if n <= 0.
func (r *Source) IntN(n int) int {
	if n <= 0 {
		panic("rng: IntN needs a positive bound")
	}
	return int(r.below(uint64(n)))
}

// Between returns a number from low to high, both included, each as likely.
// It panics if high < low.
func (r *Source) Between(low, high int32) int32 {
	if high < low {
		panic("rng: Between needs low <= high")
	}
	return low + int32(r.below(uint64(int64(high)-int64(low)+1)))
}

// Chance reports true in n of outOf calls, on average. It panics if outOf <= 0.
func (r *Source) Chance(n, outOf int) bool {
	return r.IntN(outOf) < n
}
