// Package dice knows nothing of games.
package dice

import "math/rand/v2"

func Roll() int32 {
	return rand.Int32N(1000) // want random: (in planted.Rules.Step → planted.State.hit → dice.Roll)
}

func Highest(scores map[int32]int32) (best int32) {
	for id, score := range scores { // want map-order: (in planted.Rules.Step → dice.Highest)
		if score > scores[best] {
			best = id
		}
	}
	return best
}

func Unused() int { return rand.Int() }
