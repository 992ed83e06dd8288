package worldtest

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

type (
	arenaWorld  = world.Game[game.WorldHero, game.WorldInput, game.WorldLook]
	arenaRules  = world.Rules[game.WorldHero, game.WorldLook]
	arenaPlayer = world.Player[game.WorldHero]
	arenaTick   = world.Tick[game.WorldHero, game.WorldLook]
	arenaEntity = world.Entity[game.WorldLook]
)

const outingFrame = time.Second / 30

// outing is a line of Arena's world and its clients, on virtual time. Nothing hurts
// its heroes.
type outing struct {
	arenaRules
	// arrange, if set, may change the heroes before each Step.
	arrange func(*arenaTick)

	line     *world.Line[game.WorldHero, game.WorldInput, game.WorldLook]
	tickRate int64
	hikers   []*hiker
	now      time.Duration
}

// hiker is a player at both of its ends.
type hiker struct {
	*arenaPlayer
	*world.Client[game.WorldHero, game.WorldInput, game.WorldLook]
	network *netsim.Network
	hunts   bool // or else it stands still
}

// amended returns a world whose lines' rules pass through change.
func amended(arena arenaWorld, change func(arenaRules) arenaRules) arenaWorld {
	start := arena.Rules
	arena.Rules = func(seed uint64, random rng.Source) arenaRules { return change(start(seed, random)) }
	return arena
}

// newOuting returns once its players have their views.
func newOuting(ctx context.Context, arena arenaWorld, players int) (o *outing, err error) {
	o = &outing{tickRate: int64(arena.TickRate)}
	arena = amended(arena, func(rules arenaRules) arenaRules {
		o.arenaRules = rules
		return o
	})
	if o.line, err = world.NewLine(arena, 1, 1, rng.New(1)); err != nil {
		return nil, err
	}
	for i := range uint64(players) {
		h, hunter, name := &hiker{network: netsim.NewNetwork(netsim.Link{RTT: 60 * time.Millisecond}, i)}, game.NewHunter(i), fmt.Sprint("Player ", i+1)
		o.hikers = append(o.hikers, h)
		if err := o.line.Join(world.Guest{Key: name, Name: name}, h.network.Connect(world.ServerPeer)); err != nil {
			return nil, err
		}
		h.Client, err = world.NewClient(arena, h.network.Connect(world.ClientPeer), func() (in game.WorldInput) {
			if h.hunts {
				in = hunter(h.View())
			}
			return in
		})
		if err != nil {
			return nil, err
		}
	}
	return o, o.play(ctx, time.Second/2, func() bool { return false })
}

func (o *outing) Join(p *arenaPlayer, options string, saved []byte) error {
	o.hikers[len(o.hikers)-1].arenaPlayer = p
	return o.arenaRules.Join(p, options, saved)
}

func (o *outing) Act(p *arenaPlayer, t *arenaTick) {
	p.Hero.Safe = math.MaxUint16
	o.arenaRules.Act(p, t)
}

func (o *outing) Step(t *arenaTick) {
	if o.arrange != nil {
		o.arrange(t)
	}
	o.arenaRules.Step(t)
}

// play runs frames for some time, or until done, which it calls after each.
func (o *outing) play(ctx context.Context, limit time.Duration, done func() bool) error {
	for end := o.now + limit; o.now < end && ctx.Err() == nil; {
		o.now += outingFrame
		o.line.Update(virtual(o.now))
		for _, h := range o.hikers {
			h.network.Advance(outingFrame)
			if err := h.Update(virtual(o.now)); err != nil {
				return fmt.Errorf("%s, after %v: %w", h.Name, o.now, err)
			}
		}
		if done() {
			break
		}
	}
	return ctx.Err()
}

// boss returns the world boss as the player's screen shows it, or nil.
func (h *hiker) boss() *arenaEntity {
	for i := range h.View().Entities {
		if e := &h.View().Entities[i]; e.Look.Boss() {
			return e
		}
	}
	return nil
}
