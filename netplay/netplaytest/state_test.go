package netplaytest_test

import (
	"bytes"
	"io"
	"log"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// cave is a state as a game for one machine would have it.
type cave struct {
	Heroes  []*hero
	Enemies []enemy
	Loot    map[string]int
	turn    int
}

type hero struct {
	HP int
	X  float64
}

type enemy interface{ act(c *cave) }

// Bat has a logger in place of an image, which needs a window. No bat is there at the start.
type Bat struct {
	Target *hero
	kind   int
	Wings  *wings // a package variable, which the game has not said is shared
	sprite *log.Logger
}

type trap struct {
	Spring func() `retick:"-"`
}

type wings struct{ Span int }

var leathery = &wings{3}

var sprites = [...]*log.Logger{log.New(io.Discard, "", 0), log.New(io.Discard, "", 0), log.New(io.Discard, "", 0)}

func (b *Bat) act(*cave) {
	if b.sprite != sprites[b.kind] {
		panic("a bat has lost its sprite")
	}
	b.Target.HP -= b.Wings.Span
}

func (trap) act(c *cave) { c.Loot["sprung"]++ }

type caveRules struct{ late enemy }

func (caveRules) Init(c *cave, setup sim.Setup) {
	c.Loot = map[string]int{}
	for range setup.Seats {
		c.Heroes = append(c.Heroes, new(hero))
	}
}

func (r caveRules) Step(c *cave, t *sim.Tick[int, struct{}]) {
	c.turn++
	for seat, h := range c.Heroes {
		h.X = math.Sin(h.X + float64(t.Inputs[seat]%7))
		c.Loot[string(rune('a'+t.Inputs[seat]&3))]++
	}
	if c.turn%50 == 0 {
		kind := c.turn / 50 % len(sprites)
		c.Enemies = append(c.Enemies[max(len(c.Enemies)-4, 0):], &Bat{&hero{HP: len(slices.Sorted(maps.Keys(c.Loot)))}, kind, leathery, sprites[kind]}, trap{})
	}
	if c.turn == 300 && r.late != nil {
		c.Enemies = append(c.Enemies, r.late)
	}
	for _, e := range c.Enemies {
		e.act(c)
	}
}

var caveGame = sim.Game[cave, int, struct{}]{Name: "cave", Rules: caveRules{}, TickRate: 30, AllowFloats: true}

func TestAnOrdinaryStateIsRepairedRejoinedWatchedAndReplayed(t *testing.T) {
	cfg := netplaytest.Config[cave, int, struct{}]{Setup: sim.Setup{Seed: 3, Seats: 2}, Record: true}
	cfg.Corrupt = func(c *cave, _ uint8) { c.Enemies[2].(*Bat).Target.HP += 1000 }
	cfg.Ticks, cfg.Faults = 900, []netplaytest.Fault{
		{Kind: netplaytest.Corrupt, Seats: []sim.Seat{1}, Tick: 215},
		{Kind: netplaytest.Watch, Seats: []sim.Seat{0}, Tick: 300},
		{Kind: netplaytest.Drop, Seats: []sim.Seat{1}, Tick: 400, Ticks: 90},
	}
	result, err := netplaytest.Run(caveGame, cfg)
	if err != nil {
		t.Fatal(err)
	}
	guest := result.Peers[1]
	i := slices.IndexFunc(guest.Events, func(e netplaytest.Event) bool { return e.Kind == netplay.Resynced })
	if i < 0 || guest.Stats.Rejoins != 1 || len(result.Spectators) != 1 {
		t.Fatalf("the guest had %v", guest.Events)
	}
	report, err := replay.Read(bytes.NewReader(guest.Events[i].Desync))
	if err != nil {
		t.Fatal(err)
	}
	side, err := replay.Judge(t.Context(), caveGame, report)
	if fields := report.Desync.Fields; err != nil || side != replay.Other || len(fields) != 1 || fields[0].Path != "State.Enemies[2].(*Bat).Target.HP" {
		t.Errorf("the report names %v, and the verdict is %v, %v", fields, side, err)
	}

	// The end of the replay becomes a save, from which a match goes on with every sprite.
	for file, again := result.Replay, 2; again > 0; again-- {
		read, err := replay.Read(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		save, err := replay.LoadSave(t.Context(), caveGame, read)
		if err != nil {
			t.Fatal(err)
		}
		m, err := netplay.NewMatch(caveGame, netplay.Config{Save: save}, netplay.Hooks[cave, int, struct{}]{Input: func(sim.Seat, *cave) int { return 1 }})
		for now := (time.Time{}); err == nil && m.Status().Confirmed < save.Frame()+10; now = now.Add(time.Second / 30) {
			err = m.Update(now)
		}
		if err == nil {
			save, err = m.Save()
		}
		if err != nil {
			t.Fatal(err)
		}
		file = save.File()
	}
}

func TestAnOrdinaryStateSurvivesChaos(t *testing.T) {
	rollbacktest.EachSeed(t, 0, 4, func(seed uint64) error {
		cfg := netplaytest.Config[cave, int, struct{}]{Setup: sim.Setup{Seed: seed, Seats: 3}, Scenario: netplaytest.Chaos(seed, 3, 0), Record: true}
		game := caveGame
		game.TickRate, game.FewSnapshots = 0, seed%2 == 0
		_, err := netplaytest.Run(game, cfg)
		return err
	})
}

// clingy makes play depend on which of two equal values a pointer leads to.
type clingy struct{ Wings *wings }

func (e clingy) act(c *cave) {
	if e.Wings == leathery {
		c.Loot["same"]++
	}
}

func TestPointingToAPackageVariableIsAFaultOnlyIfPlayCanTell(t *testing.T) {
	run := func(game sim.Game[cave, int, struct{}]) error {
		_, err := rollbacktest.Run(game, rollbacktest.Config[cave, int]{Setup: sim.Setup{Seats: 2}, Ticks: 400, Depth: 2})
		return err
	}
	game := caveGame
	if err := run(game); err != nil {
		t.Error(err)
	}
	game.Rules = caveRules{late: clingy{leathery}}
	if err := run(game); err == nil || !strings.Contains(err.Error(), `State.Loot["same"]`) || !strings.Contains(err.Error(), "Game.Shared") {
		t.Errorf("got %v", err)
	}
	game.Shared = []any{leathery}
	if err := run(game); err != nil {
		t.Error(err)
	}
}

type haunted struct{ Wail chan int }

func (haunted) act(*cave) {}

func TestWhatCannotWorkEndsAMatchAtOnceAndByName(t *testing.T) {
	game := caveGame
	game.Rules = caveRules{late: haunted{make(chan int)}}
	m, err := netplay.NewMatch(game, netplay.Config{Setup: sim.Setup{Seats: 1}}, netplay.Hooks[cave, int, struct{}]{Input: func(sim.Seat, *cave) int { return 0 }})
	for now := (time.Time{}); err == nil && m.Status().Frame < 302; now = now.Add(time.Second / 30) {
		err = m.Update(now)
	}
	if err == nil || !strings.Contains(err.Error(), "State.Enemies[6].(haunted).Wail is chan int") {
		t.Errorf("got %v", err)
	}
}
