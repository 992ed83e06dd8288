package worldtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// What Arena's world promises.
const (
	ambushPixels       = 260
	mostDamageOfAHit   = 500
	mostDamageOfSecond = 2000
	latestBoss         = 2 * time.Minute
)

var ruleChecks = []check{
	arenaCheck("hidden monsters", checkAmbushers),
	arenaCheck("damage caps", checkDamageCaps),
	arenaCheck("one drop, two players", checkDrops),
	arenaCheck("the boss", checkBoss),
	{"a zone round", func(ctx context.Context) (string, error) { return checkZoneRound(ctx, game.Zone()) }},
}

func arenaCheck(name string, run func(context.Context, arenaWorld) (string, error)) check {
	return check{name, func(ctx context.Context) (string, error) { return run(ctx, game.World()) }}
}

// checkAmbushers carries a hero across half of the map, and watches what its client gets.
func checkAmbushers(ctx context.Context, arena arenaWorld) (string, error) {
	o, err := newArenaLine(ctx, arena, 1)
	if err != nil {
		return "", err
	}
	h := o.players[0]
	// The view's hero and entities are then of one update.
	h.SetSwitches(world.Switches{NoPrediction: true, NoInterpolation: true})
	o.arrange = func(*arenaTick) { h.Hero.Pos.X -= 8 * fixed.One }
	sent, farthest := map[world.EntityID]bool{}, 0.0
	err = o.play(ctx, 12*time.Second, func() bool {
		for _, e := range h.View().Entities {
			if e.Look.Lurking() {
				sent[e.ID], farthest = true, max(farthest, e.Pos.Sub(h.View().Hero.Pos).Len().Float())
			}
		}
		return false
	})
	switch {
	case err != nil:
		return "", err
	case farthest > ambushPixels+1:
		return "", fmt.Errorf("a hidden monster was sent from %.0f px away, beyond %d", farthest, ambushPixels)
	case len(sent) == 0:
		return "", errors.New("no hidden monster was sent, even from close by")
	}
	return fmt.Sprintf("%d were sent as the hero passed, none from beyond %.0f px", len(sent), farthest), nil
}

// checkDamageCaps sets a hero on the boss with a weapon that no player could have, and
// at three times the speed.
func checkDamageCaps(ctx context.Context, arena arenaWorld) (string, error) {
	o, err := newArenaLine(ctx, amended(arena, func(rules arenaRules) arenaRules {
		rules.(*game.WorldRules).BossFirst = 1
		return rules
	}), 2)
	if err != nil {
		return "", err
	}
	// The boss cannot be hit as it changes phase, so a second player makes the phases longer.
	h, helper := o.players[0], o.players[1]
	news := &h.Hero.News.Boss
	alone := news.Full
	for _, h := range o.players {
		h.Hero.Pos.X, h.hunts = news.X, true
	}
	if err := o.play(ctx, 10*time.Second, func() bool { return news.Full > alone }); err != nil {
		return "", err
	}
	helper.Hero.Pos.X, helper.hunts, h.Hero.Temper = news.X+5000*fixed.One, false, math.MaxUint8
	// Its health is told in 255ths.
	step, hit, second := news.Full/255+1, 0, int32(0)
	health := make([]int32, o.tickRate) // on each tick of the last second
	o.arrange = func(t *arenaTick) {
		h.Hero.Age += 2
		now, then := news.Full*int32(news.Health)/255, &health[t.Count%o.tickRate]
		second, *then = max(second, *then-now), now
	}
	err = o.play(ctx, 30*time.Second, func() bool {
		if boss := h.boss(); boss != nil {
			hit = max(hit, int(boss.Look.Damage))
		}
		return h.View().Hero.News.Boss.Felled > 0
	})
	switch {
	case err != nil:
		return "", err
	case hit > mostDamageOfAHit:
		return "", fmt.Errorf("one hit did %d damage, over the cap of %d", hit, mostDamageOfAHit)
	case second > mostDamageOfSecond+step:
		return "", fmt.Errorf("one second's hits did %d damage, over the cap of %d", second, mostDamageOfSecond)
	case hit < mostDamageOfAHit || second < mostDamageOfSecond-step:
		return "", fmt.Errorf("the damage never reached the caps: %d a hit, and %d a second", hit, second)
	}
	return fmt.Sprintf("a forged weapon did at most %d a hit, and %d ± %d a second", hit, second, step), nil
}

// checkDrops keeps two heroes on one spot while one hunts, so both touch each drop on the
// same tick. What they take must match what goes from the hunter's screen.
func checkDrops(ctx context.Context, arena arenaWorld) (string, error) {
	const enough = 4
	o, err := newArenaLine(ctx, arena, 2)
	if err != nil {
		return "", err
	}
	a, b := o.players[0], o.players[1]
	a.Hero.Temper, a.hunts = math.MaxUint8, true
	o.arrange = func(*arenaTick) { b.Hero.Pos = a.Hero.Pos }
	gone, lying := 0, []arenaEntity{}
	watch := func() {
		view := a.View()
		for _, drop := range lying {
			stays := slices.ContainsFunc(view.Entities, func(e arenaEntity) bool { return e.ID == drop.ID && e.Look == drop.Look })
			// Others have gone out of sight.
			if !stays && drop.Pos.Sub(view.Pos).Len() < 1200*fixed.One {
				gone++
			}
		}
		lying = slices.DeleteFunc(append(lying[:0], view.Entities...), func(e arenaEntity) bool { return !e.Look.Loot() })
	}
	// No drop is old enough to vanish by itself.
	if err := o.play(ctx, 19*time.Second, func() bool { watch(); return gone >= enough }); err != nil {
		return "", err
	}
	// Out of reach, they wait for the screens to catch up.
	o.arrange = func(*arenaTick) { a.Hero.Pos.Y, b.Hero.Pos.Y = 900*fixed.One, 900*fixed.One }
	err = o.play(ctx, time.Second/2, func() bool { watch(); return false })
	took := func(h *arenaClient) int {
		saved, _ := readHero(o.Save(h.arenaPlayer)) // one that cannot be read has found nothing
		return int(h.View().Hero.Pickups) + saved.Found
	}
	first, second := took(a), took(b)
	switch {
	case err != nil:
		return "", err
	case first+second != gone:
		return "", fmt.Errorf("%d drops went, but the players took %d and %d", gone, first, second)
	case gone < enough:
		return "", fmt.Errorf("only %d drops were taken", gone)
	}
	return fmt.Sprintf("both touched %d drops at once, and they took %d and %d", gone, first, second), nil
}

// checkBoss has two players wait at the lair for the time that they are told, and fight.
func checkBoss(ctx context.Context, arena arenaWorld) (string, error) {
	o, err := newArenaLine(ctx, arena, 2)
	if err != nil {
		return "", err
	}
	a, b := o.players[0], o.players[1]
	told := a.View().Hero.News.Boss
	due := time.Duration(told.Until) * time.Second / time.Duration(o.tickRate)
	if due > latestBoss {
		return "", fmt.Errorf("the boss is not due for %v", due)
	}
	for _, h := range o.players {
		h.Hero.Pos.X, h.Hero.Temper = told.X, 60 // for a short fight
	}
	if err := o.play(ctx, due, func() bool { return a.boss() != nil && b.boss() != nil }); err != nil {
		return "", err
	}
	if late := a.View().Count - told.Until; a.boss() == nil || max(late, -late) > o.tickRate/4 {
		return "", fmt.Errorf("the boss was announced for tick %d, and did not come then", told.Until)
	}
	a.hunts, b.hunts = true, true
	fell := func(h *arenaClient) bool { return h.View().Hero.News.Boss.Felled > 0 }
	err = o.play(ctx, 40*time.Second, func() bool { return fell(a) && fell(b) })
	first, second := a.View().Hero, b.View().Hero
	switch {
	case err != nil:
		return "", err
	case !fell(a):
		return "", errors.New("two players could not kill the boss")
	case first.Bosses != 1 || second.Bosses != 1:
		return "", fmt.Errorf("two players killed one boss, and were credited with %d and %d", first.Bosses, second.Bosses)
	case first.News.Boss.Until <= a.View().Count:
		return "", errors.New("no boss is due after the first")
	}
	return fmt.Sprintf("it came after %v as announced, fell to two players, and paid each once", due), nil
}
