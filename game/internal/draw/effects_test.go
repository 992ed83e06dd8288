package draw

import (
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/sim/fixed"
)

func TestEveryEffectHasALook(t *testing.T) {
	for kind := range rules.EffectKinds {
		l := lookOf(rules.Effect{Kind: kind, Monster: rules.Tusker}, 0)
		if l.cue == sound.Silence {
			t.Errorf("effect kind %d has no sound", kind)
		}
		// A trail shows a swing, and the shot itself a firing.
		shows := l.seconds > 0 && (l.sparks > 0 || l.puffs > 0 || l.ring > 0)
		if want := kind.Placed() && kind != rules.Swung && kind != rules.Fired; shows != want {
			t.Errorf("effect kind %d shows: %v, want %v", kind, shows, want)
		}
	}
}

func TestEveryMoveIsHeard(t *testing.T) {
	for hero, slot := range everyMove {
		move, kinds := &hero.Table().Moves[slot], []rules.EffectKind{rules.Swung, rules.Fired, rules.Struck}
		if move.Shot.Wait > 0 {
			kinds = append(kinds, rules.Erupted)
		}
		for _, kind := range kinds {
			if l := lookOf(rules.Effect{Kind: kind, Slot: slot}, hero); l.cue == sound.Silence || l.color.A == 0 {
				t.Errorf("effect kind %d of %s has the look %+v", kind, move.Name, l)
			}
		}
	}
}

func TestHeavierBlowsShakeMore(t *testing.T) {
	var lighter float32
	for _, slot := range []rules.Slot{rules.SlotLight1, rules.SlotAir, rules.SlotHeavy} {
		shake := lookOf(rules.Effect{Kind: rules.Struck, Slot: slot}, 0).shake
		if shake <= lighter {
			t.Errorf("slot %d shakes by %v, and a lighter blow by %v", slot, shake, lighter)
		}
		lighter = shake
	}
}

func TestCancellingAnEffectEndsOnlyThatOne(t *testing.T) {
	scene, s := NewScene(nil), begin(duel)
	scene.Started(1, rules.Effect{Kind: rules.Shocked})
	scene.Started(2, rules.Effect{Kind: rules.KnockedOut})
	scene.Cancelled(2)
	if got, want := scene.ageBursts(&s, 0), looks[rules.Shocked].shake; got != want {
		t.Errorf("the screen shakes by %v, want the shock's %v", got, want)
	}
	if got := scene.ageBursts(&s, 1); got != 0 {
		t.Errorf("a second later the screen shakes by %v", got)
	}
}

func TestAnEruptionShowsAtItsShot(t *testing.T) {
	const cinder = 2
	scene, s := NewScene(nil), begin(teams)
	for i, shot := range []rules.Shot{{Life: 9}, {Life: 22}, {Life: 22, Wait: 13}} {
		shot.Pos, shot.Facing, shot.Slot = fixed.V(100*int32(i), 0), 1, rules.SlotUltimate
		s.Shots[cinder][i] = shot
	}
	scene.Started(1, rules.Effect{Kind: rules.Erupted, Seat: cinder, Slot: rules.SlotUltimate})
	shown(scene, s, s, 0)
	if b := &scene.bursts[scene.latest]; b.count != 1 || b.places[0] != xy(100, 0) {
		t.Errorf("it shows at %v, want only the second pillar", b.places[:b.count])
	}
}
