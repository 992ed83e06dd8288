//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"testing"
)

// moves shows that the player's keys reach the fighter on every given screen. It
// runs away from the foe in a duel, unless a wall is close.
func (p *player) moves(watchers ...*player) {
	p.t.Helper()
	seat := p.playing()
	fighters := p.now().Match.Fighters
	x, foe := fighters[seat].X, fighters[1-seat].X
	if x > 500 || x < foe && x > -500 {
		p.run(runLeft, watchers...)
	} else {
		p.run(runRight, watchers...)
	}
}

// run holds a key until the fighter has gone some way on every given screen.
// Status lines give confirmed positions, so no prediction counts.
func (p *player) run(k key, watchers ...*player) {
	p.t.Helper()
	const stride = 60
	seat, side := p.playing(), map[key]int{runLeft: -1, runRight: 1}[k]
	from := p.until("the fighter at rest", func(s status) bool { return s.Match.Fighters[seat].Held == 0 }).Match.Fighters[seat].X
	p.keyDown(k)
	for _, w := range append(watchers, p) {
		w.until(p.name+"'s fighter run", func(s status) bool {
			f := s.Match.Fighters[seat]
			return f.Held != 0 && (f.X-from)*side >= stride
		})
	}
	p.keyUp(k)
}

// agree waits until the first player and each other have shown the checksum of
// one frame past the present. Every pair for one frame must be equal, and no one
// may have been repaired. A slow screen shows few checksums, so put a window first.
func agree(t *testing.T, first *player, others ...*player) {
	t.Helper()
	present := first.now().Match.Confirmed
	for _, other := range others {
		var shared []int
		other.until("checksums of the frames that "+first.name+" checked", func(status) bool {
			ours, theirs := first.checksums(), other.checksums()
			shared = slices.DeleteFunc(slices.Sorted(maps.Keys(ours)), func(frame int) bool { return theirs[frame] == "" })
			for _, frame := range shared {
				if ours[frame] != theirs[frame] {
					t.Fatalf("at frame %d, %s has checksum %s and %s has %s", frame, first.name, ours[frame], other.name, theirs[frame])
				}
			}
			return len(shared) > 0 && shared[len(shared)-1] > present
		})
		t.Logf("%s and %s agree at %d frames, from %d to %d", first.name, other.name, len(shared), shared[0], shared[len(shared)-1])
	}
	for _, p := range append(others, first) {
		if resyncs := p.now().Match.Resyncs; resyncs != 0 {
			t.Errorf("%s was resynced %d times", p.name, resyncs)
		}
	}
}

// checksums returns those that the player has shown, by frame.
func (p *player) checksums() map[int]string {
	sums := map[int]string{}
	for _, s := range p.seen() {
		if s.Match.Checked > 0 {
			sums[s.Match.Checked] = s.Match.Checksum
		}
	}
	return sums
}
