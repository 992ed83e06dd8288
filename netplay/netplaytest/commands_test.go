package netplaytest

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

type (
	shop struct {
		Hero  [sim.MaxSeats]uint8
		Stock [3]uint32
		Noise uint32
	}
	purchase struct {
		Item  int8
		Count uint16
	}
	shopTick = sim.Tick[byte, struct{}]
)

var (
	hero = sim.NewCommand[uint8]("hero", nil)
	buy  = sim.NewCommand("buy", func(p purchase) error {
		if p.Item < 0 || p.Item > 2 {
			return errors.New("no such item")
		}
		return nil
	})
)

type shopping struct{ buy *sim.CommandOf[purchase] }

func (shopping) Init(*shop, sim.Setup) {}

func (r shopping) Step(s *shop, t *shopTick) {
	s.Noise = s.Noise*31 + uint32(t.Inputs[0]+t.Inputs[1])
	for seat, chosen := range hero.In(t.Commands) {
		s.Hero[seat] = chosen
	}
	for seat, p := range r.buy.In(t.Commands) {
		s.Stock[p.Item] = s.Stock[p.Item]*31 + uint32(p.Count) + uint32(s.Hero[seat]) + uint32(t.Frame)
	}
}

func shopGame(buy *sim.CommandOf[purchase]) sim.Game[shop, byte, struct{}] {
	return sim.Game[shop, byte, struct{}]{Name: "shop", Rules: shopping{buy}, TickRate: 20, PlayerSetup: hero, Commands: []sim.CommandKind{buy}}
}

func TestAGameWithCommandsPasses(t *testing.T) {
	game := shopGame(buy)
	game.FewSnapshots = true
	Test(t, game, sim.Setup{Seats: 3})
}

func TestAKindThatLacksItsCheckIsFoundOut(t *testing.T) {
	unchecked := shopGame(sim.NewCommand[purchase]("buy", nil))
	_, err := rollbacktest.Run(unchecked, rollbacktest.Config[shop, byte]{Setup: sim.Setup{Seats: 2}, Ticks: 200})
	if err == nil || !strings.Contains(err.Error(), "index out of range") {
		t.Errorf("got %v", err)
	}
}

func TestADesyncReportHoldsTheCommands(t *testing.T) {
	cfg := Config[shop, byte, struct{}]{Scenario: badLink(1), Setup: sim.Setup{Seats: 2}, Corrupt: func(s *shop, _ uint8) { s.Noise++ }}
	cfg.Ticks, cfg.Faults = 200, []Fault{{Kind: Corrupt, Seats: []sim.Seat{1}, Tick: 100}}
	result, err := Run(shopGame(buy), cfg)
	if err != nil || result.Commands < 50 || len(result.Peers[1].Events) != 1 || result.Peers[1].Events[0].Kind != netplay.Resynced {
		t.Fatalf("%v, after %d commands and %v", err, result.Commands, result.Peers[1].Events)
	}
	report, err := replay.Read(bytes.NewReader(result.Peers[1].Events[0].Desync))
	if err != nil {
		t.Fatal(err)
	}
	if side, err := replay.Judge(t.Context(), shopGame(buy), report); side != replay.Other {
		t.Errorf("re-simulating gives %q, %v", side, err)
	}
}

type (
	order struct {
		Units []int
		Shout string
		Aim   *[2]int16
		Roles map[string]uint8
	}
	army struct {
		Orders [2]order
		Noise  int
	}
)

var give = sim.NewCommand[order]("order", nil)

// marching keeps each order in the state, and changes it there.
type marching struct{}

func (marching) Init(*army, sim.Setup) {}

func (marching) Step(s *army, t *shopTick) {
	s.Noise = (s.Noise*31 + int(t.Inputs[0]+t.Inputs[1])) % 1000
	for seat, o := range give.In(t.Commands) {
		s.Orders[seat] = o
		for i := range o.Units {
			o.Units[i] = o.Units[i]%1000 + 1
		}
	}
}

var armyGame = sim.Game[army, byte, struct{}]{Name: "army", Rules: marching{}, TickRate: 20, Commands: []sim.CommandKind{give}}

func TestStepMayKeepAndChangeACommandsValue(t *testing.T) {
	cfg := Config[army, byte, struct{}]{Scenario: badLink(1), Setup: sim.Setup{Seats: 2}, Record: true}
	cfg.scale(armyGame.Rate())
	if result, err := Run(armyGame, cfg); err != nil || result.Commands < 100 || result.Peers[0].Stats.Rollbacks == 0 {
		t.Errorf("%v, after %d commands", err, result.Commands)
	}
	if err := armyGame.CheckCommand(give.With(order{Units: make([]int, 5000)})); err == nil || !strings.Contains(err.Error(), "4096") {
		t.Errorf("a long order gave %v", err)
	}
}

func TestAStateOfSlicesAndMapsIsSavedAndLoaded(t *testing.T) {
	hooks := netplay.Hooks[army, byte, struct{}]{Input: func(sim.Seat, *army) byte { return 1 }}
	first, err := netplay.NewMatch(armyGame, netplay.Config{Setup: sim.Setup{Seats: 2}}, hooks)
	if err != nil {
		t.Fatal(err)
	}
	err = first.Send(1, give.With(order{Units: []int{4, 5}, Shout: "charge", Roles: map[string]uint8{"scout": 2}}))
	err = errors.Join(err, first.Update(time.Unix(0, 0)), first.Update(time.Unix(1, 0)))
	save, unsaved := first.Save()
	if err := errors.Join(err, unsaved); err != nil {
		t.Fatal(err)
	}
	file, _ := replay.Read(bytes.NewReader(save.File()))
	if save, err = replay.LoadSave(t.Context(), armyGame, file); err != nil {
		t.Fatal(err)
	}
	second, err := netplay.NewMatch(armyGame, netplay.Config{Save: save}, hooks)
	if err != nil {
		t.Fatal(err)
	}
	if got := second.ConfirmedState(); !reflect.DeepEqual(got, first.ConfirmedState()) || got.Orders[1].Shout != "charge" {
		t.Errorf("it loaded %+v", got)
	}
}
