package rules

import (
	"testing"

	"github.com/retick/retick/sim/fixed"
)

func TestRunStopAndWall(t *testing.T) {
	b := fightAt(t, 0, 600)
	f := &b.Fighters[0]
	b.hold(12, Left)
	want(t, "speed after 100 ms", f.Vel.X, -heroes[0].Run)
	want(t, "facing", f.Facing, -1)
	b.hold(12, Left|Right)
	want(t, "speed with both directions held", f.Vel.X, 0)
	b.hold(300, Left)
	want(t, "place at the wall", f.Pos, maps[0].Bounds.Min)
}

func TestJumpHeights(t *testing.T) {
	// peak holds and releases Jump in turn for these numbers of ticks.
	peak := func(spans ...int) (top fixed.Num) {
		b := fightAt(t, -600, 600)
		for i, ticks := range append(spans, 200) {
			for range ticks {
				b.hold(1, [...]Input{Jump, 0}[i%2])
				top = max(top, b.Fighters[0].Pos.Y)
			}
		}
		want(t, "landings", b.count(Landed), 1)
		return top
	}
	hop, full, double := peak(2), peak(40), peak(40, 1, 38)
	low, high := maps[0].Platforms[1].Top, maps[0].Platforms[3].Top
	if hop > full/2 || full < low || full > high || double < high {
		t.Errorf("a hop reaches %v, a jump %v and a double jump %v", hop, full, double)
	}
	want(t, "the peak with a third press", peak(40, 1, 38, 1, 38), double)
}

func TestPlatformsHoldUntilDown(t *testing.T) {
	b := fightAt(t, -340, 600)
	f := &b.Fighters[0]
	b.hold(120, Jump)
	want(t, "height after jumping through a ledge", f.Pos.Y, maps[0].Platforms[1].Top)
	want(t, "jumps from one press", b.count(Jumped), 1)
	b.hold(120, Down)
	want(t, "height after holding Down", f.Pos.Y, 0)
	want(t, "standing on the floor", f.Grounded, true)
}

func TestLateJumpOffALedge(t *testing.T) {
	for late, kind := range map[int]EffectKind{3: Jumped, coyoteTicks + 1: AirJumped} {
		b := fightAt(t, -340, 600)
		b.hold(120, Jump)
		b.until(func() bool { return !b.Fighters[0].Grounded }, Right)
		b.hold(late, Right)
		b.effects = nil
		b.hold(1, Jump)
		want(t, "jumps of the expected kind", b.count(kind), 1)
	}
}

func TestFoesCannotRunThroughEachOther(t *testing.T) {
	b := fightAt(t, 400, 500)
	b.hold(400, Right, Left)
	b.hold(400, Right)
	want(t, "the cornered one's place", b.Fighters[1].Pos.X, maps[0].Bounds.Max.X)
	want(t, "overlap", b.Fighters[0].Body().Overlaps(b.Fighters[1].Body()), false)
}

func TestFoesArePushedApart(t *testing.T) {
	b := fightAt(t, -5, 5)
	b.hold(30)
	want(t, "overlap", b.Fighters[0].Body().Overlaps(b.Fighters[1].Body()), false)
	want(t, "the left one's place", b.Fighters[0].Pos.X, -b.Fighters[1].Pos.X)
}
