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

const arenaFrame = time.Second / 30

// arenaLine is a line of Arena's world and its clients, on virtual time.
type arenaLine struct {
	arenaRules
	mortal bool // or else nothing hurts its heroes
	// arrange, if set, may change the heroes before each Step.
	arrange func(*arenaTick)

	line     *world.Line[game.WorldHero, game.WorldInput, game.WorldLook]
	tickRate int64
	players  []*arenaClient
	now      time.Duration
}

// arenaClient is a player at both of its ends.
type arenaClient struct {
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

// newArenaLine returns once its players have their views.
func newArenaLine(ctx context.Context, arena arenaWorld, players int) (o *arenaLine, err error) {
	o = &arenaLine{tickRate: int64(arena.TickRate)}
	arena = amended(arena, func(rules arenaRules) arenaRules {
		o.arenaRules = rules
		return o
	})
	if o.line, err = world.NewLine(arena, 1, 1, rng.New(1)); err != nil {
		return nil, err
	}
	for i := range uint64(players) {
		h, hunter, name := &arenaClient{network: netsim.NewNetwork(netsim.Link{RTT: 60 * time.Millisecond}, i)}, game.NewHunter(i), fmt.Sprint("Player ", i+1)
		o.players = append(o.players, h)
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

func (o *arenaLine) Join(p *arenaPlayer, options string, saved []byte) error {
	o.players[len(o.players)-1].arenaPlayer = p
	return o.arenaRules.Join(p, options, saved)
}

func (o *arenaLine) Act(p *arenaPlayer, t *arenaTick) {
	if !o.mortal {
		p.Hero.Safe = math.MaxUint16
	}
	o.arenaRules.Act(p, t)
}

func (o *arenaLine) Step(t *arenaTick) {
	if o.arrange != nil {
		o.arrange(t)
	}
	o.arenaRules.Step(t)
}

// play runs frames for some time, or until done, which it calls after each.
func (o *arenaLine) play(ctx context.Context, limit time.Duration, done func() bool) error {
	for end := o.now + limit; o.now < end && ctx.Err() == nil; {
		o.now += arenaFrame
		o.line.Update(virtual(o.now))
		for _, h := range o.players {
			h.network.Advance(arenaFrame)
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
func (h *arenaClient) boss() *arenaEntity {
	for i := range h.View().Entities {
		if e := &h.View().Entities[i]; e.Look.Boss() {
			return e
		}
	}
	return nil
}
