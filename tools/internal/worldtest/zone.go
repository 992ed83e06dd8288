package worldtest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/world"
)

// What a zone round promises.
const (
	contenders      = 16
	zoneSightPixels = 900
	longestRound    = 3 * time.Minute
)

// checkZoneRound has 16 bots play a round as clients, and goes on until the next has begun.
func checkZoneRound(ctx context.Context, zone arenaWorld) (string, error) {
	o, err := newArenaLine(ctx, zone, contenders)
	if err != nil {
		return "", err
	}
	o.mortal = true
	for _, h := range o.players {
		// The view's hero and entities are then of one update.
		h.SetSwitches(world.Switches{NoPrediction: true, NoInterpolation: true})
		h.hunts, h.Hero.Safe = true, 0
	}
	var farthest, farthestHidden float64
	var decidedAt time.Duration
	winners, watchers, again := map[world.PlayerID]int{}, map[world.PlayerID]bool{}, 0
	told := map[*arenaClient]bool{}
	err = o.play(ctx, longestRound+time.Minute, func() bool {
		again = 0
		for _, h := range o.players {
			view := h.View()
			for _, e := range view.Entities {
				far := e.Pos.Sub(view.Hero.Pos).Len().Float()
				farthest = max(farthest, far)
				if e.Look.Lurking() {
					farthestHidden = max(farthestHidden, far)
				}
			}
			switch round := &view.Hero.Round; {
			case round.Winner() != 0 && !told[h]:
				winners[round.Winner()]++
				told[h], decidedAt = true, o.now
			case round.Watched != 0:
				watchers[view.Self] = true
			case told[h] && round.Winner() == 0 && round.Standing(view.Self) != nil:
				again++
			}
		}
		return again == contenders
	})
	switch {
	case err != nil:
		return "", err
	case farthest > zoneSightPixels+1:
		return "", fmt.Errorf("something was sent from %.0f px away, beyond %d", farthest, zoneSightPixels)
	case farthestHidden > ambushPixels+1:
		return "", fmt.Errorf("a hidden monster was sent from %.0f px away, beyond %d", farthestHidden, ambushPixels)
	case farthestHidden == 0:
		return "", errors.New("no hidden monster was sent, even from close by")
	case len(winners) != 1 || len(told) != contenders || decidedAt > longestRound:
		return "", fmt.Errorf("after %v the players named these winners, each so many times: %v", o.now, winners)
	case len(watchers) != contenders-1:
		return "", fmt.Errorf("%d of the %d who fell went on to watch", len(watchers), contenders-1)
	case again != contenders:
		return "", fmt.Errorf("%d of %d players were in the next round", again, contenders)
	}
	return fmt.Sprintf("%d bots agreed on a winner after %v, and the next round began; nothing was sent from beyond %.0f px, nor a hidden monster from beyond %.0f",
		contenders, decidedAt.Round(time.Second), farthest, farthestHidden), nil
}
