package wilds

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

func TestLandFollowsFromItsSeed(t *testing.T) {
	want(t, "one seed gives one map", slices.Equal(NewLand(1).Platforms, NewLand(1).Platforms), true)
	want(t, "two seeds give one map", slices.Equal(NewLand(1).Platforms, NewLand(2).Platforms), false)
	for seed := range uint64(200) {
		platforms := NewLand(seed).Platforms
		if n := len(platforms); n < 50 || n > 256 {
			t.Fatalf("seed %d has %d platforms", seed, n)
		}
		for _, p := range platforms[len(Regions):] {
			if !open(p.Left, p.Right) || p.Left < 0 || p.Right > Width || p.Top+px(250) > Height {
				t.Fatalf("seed %d has a ledge out of place: %+v", seed, p)
			}
		}
	}
}

func TestEveryHeroCanJumpToEveryLedge(t *testing.T) {
	land := NewLand(testSeed)
	stage := rules.NewStage(land)
	for hero := range rules.Heroes {
		for i := len(Regions); i < len(land.Platforms); i++ {
			ledge := land.Platforms[i]
			from := fixed.Vec{X: ledge.Left, Y: ledge.Top - px(storey)}
			if from.Y > 0 {
				from.X = max(from.X, land.Platforms[i-1].Left)
			}
			o := rules.NewSolo(hero, from)
			stage.Step(&o, 0, nil)
			for range second {
				stage.Step(&o, rules.Jump, nil)
			}
			if o.Pos.Y != ledge.Top {
				t.Fatalf("%s jumps from %v to %v, short of %+v", hero.Table().Name, from, o.Pos, ledge)
			}
		}
	}
}

// A client predicts by this code, so when the hash changes, revision must rise.
func TestPinnedPhysics(t *testing.T) {
	digest, random, p := xxhash.New(), rng.New(1), Game().Physics(testSeed)
	for hero := range rules.Heroes {
		h, in := Hero{Solo: rules.NewSolo(hero, fixed.Vec{X: Width.Scale(int32(hero), int32(rules.Heroes-1))})}, Input{}
		for i := range 20 * second {
			if i%20 == 0 {
				bits := random.Uint64()
				in, h.Meter = clamp(Input{rules.Input(bits & (bits >> 16)), int8(bits >> 32), int8(bits >> 40), Order{}}), rules.MaxMeter
				fmt.Fprintf(digest, "%d", []fixed.Num{h.Pos.X, h.Pos.Y, h.Ball.Pos.X, h.Shots[0].Pos.X, fixed.Num(h.Stance)})
			}
			p.Move(&h, in)
			if (rules.Box{Max: fixed.Vec{X: Width, Y: Height}}).Clamp(h.Pos) != h.Pos {
				t.Fatalf("%s has left the map, at %v", hero.Table().Name, h.Pos)
			}
		}
	}
	want(t, "the revision and its hash", fmt.Sprintf("%d %016x", revision, digest.Sum64()), "3 dc59a82c09e1ffe7")
}

func TestClampKeepsOnlyWhatAnHonestClientSends(t *testing.T) {
	want(t, "a wild input", clamp(Input{0xffff, -128, 127, Order{}}), Input{allowed, -aimReach, aimReach, Order{}})
	honest := Input{rules.Left | rules.Dodge, 12, -3, Order{1, Give, 2, 3}}
	want(t, "an honest one", clamp(honest), honest)
}
