package world_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

type (
	Walker struct {
		Pos   fixed.Vec
		Coins uint8
	}
	Stick struct{ X int8 }
	Look  struct{ Coin bool }
)

// Road is the physics, which clients run too.
type Road struct{}

func (Road) Move(w *Walker, in Stick)  { w.Pos.X += fixed.Int(int32(in.X)) }
func (Road) Place(w *Walker) fixed.Vec { return w.Pos }

// Hunt is the rules, which only the server runs. Whoever reaches the coin takes it.
type Hunt struct{ coin fixed.Vec }

func (h *Hunt) Join(p *world.Player[Walker], _ string, saved []byte) error {
	if len(saved) == 2 {
		p.Hero.Coins = saved[1]
	}
	return nil
}

func (h *Hunt) Act(p *world.Player[Walker], t *world.Tick[Walker, Look]) {
	if coin, there := t.Seen(p, 0); there && coin.Sub(p.Hero.Pos).Len() < fixed.Int(10) && coin == h.coin {
		p.Hero.Coins++
		h.coin.X += fixed.Int(500)
	}
}

func (h *Hunt) Step(t *world.Tick[Walker, Look]) {
	t.Show(world.Entity[Look]{ID: 0, Pos: h.coin, Look: Look{Coin: true}})
	for _, p := range t.Players {
		t.Show(world.Entity[Look]{ID: world.EntityID(p.ID), Pos: p.Hero.Pos, Owner: p.ID})
	}
}

func (h *Hunt) Save(p *world.Player[Walker]) []byte { return []byte{1, p.Hero.Coins} }

// A line and a client, over a simulated link.
func Example() {
	game := world.Game[Walker, Stick, Look]{
		Name:    "coins",
		Physics: func(uint64) world.Physics[Walker, Stick] { return Road{} },
		Rules:   func(uint64, rng.Source) world.Rules[Walker, Look] { return &Hunt{coin: fixed.V(200, 0)} },
		Clamp:   func(in Stick) Stick { return Stick{min(max(in.X, -2), 2)} },
	}
	network := netsim.NewNetwork(netsim.Link{RTT: 200 * time.Millisecond, LossPercent: 5}, 1)

	line, err := world.NewLine(game, 1, 42, rng.New(1))
	if err != nil {
		log.Fatal(err)
	}
	if err := line.Join(world.Guest{Key: "ada", Name: "Ada"}, network.Connect(world.ServerPeer)); err != nil {
		log.Fatal(err)
	}
	client, err := world.NewClient(game, network.Connect(world.ClientPeer), func() Stick { return Stick{X: 2} })
	if err != nil {
		log.Fatal(err)
	}

	const frame = time.Second / 120
	now := time.Now()
	for range 240 {
		now = now.Add(frame)
		network.Advance(frame)
		line.Update(now)
		if err := client.Update(now); err != nil {
			log.Fatal(err)
		}
	}
	view := client.View()
	fmt.Println(view.Members[0].Name, "has", view.Hero.Coins, "and sees the next at", view.Entities[0].Pos.X)
	// Output: Ada has 1 and sees the next at 700
}
