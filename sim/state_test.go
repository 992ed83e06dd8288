package sim_test

import (
	"bytes"
	"container/list"
	"errors"
	"fmt"
	"image/color"
	"io"
	"log"
	"math/rand"
	randv2 "math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/sim"
)

type enemy interface{ bite() }

type (
	Bat struct {
		Target *hero
		OnHit  func() `retick:"-"`
	}
	spider struct{ Web chan int }
	hero   struct{ HP int }
)

func (*Bat) bite()    {}
func (*spider) bite() {}

type cave struct {
	Enemies []enemy
	Loot    map[string]int
	Best    *hero
	Heroes  []hero
	Extra   any
}

func TestDiffNamesAPathThroughAnyState(t *testing.T) {
	build := func(change func(*cave)) cave {
		c := cave{Enemies: []enemy{nil, &Bat{Target: &hero{9}}}, Loot: map[string]int{"gem": 1, "key": 2}, Heroes: []hero{{1}, {2}}}
		c.Best = &c.Heroes[1]
		change(&c)
		return c
	}
	for want, change := range map[string]func(*cave){
		"[{State.Enemies[1].(*Bat).Target.HP 3 9}]":                   func(c *cave) { c.Enemies[1].(*Bat).Target.HP = 3 },
		"[{State.Enemies[1].(*Bat).Target nil not nil}]":              func(c *cave) { c.Enemies[1].(*Bat).Target = nil },
		"[{State.Enemies[1] a *sim_test.spider a *sim_test.Bat}]":     func(c *cave) { c.Enemies[1] = &spider{} },
		"[{State.Enemies(length) 1 2}]":                               func(c *cave) { c.Enemies = c.Enemies[:1] },
		`[{State.Loot["key"] 5 2}]`:                                   func(c *cave) { c.Loot["key"] = 5 },
		`[{State.Loot["gem"] missing present}]`:                       func(c *cave) { delete(c.Loot, "gem") },
		"[{State.Heroes[1].HP 7 2}]":                                  func(c *cave) { c.Best.HP = 7 },
		"[{State.Best &State.Heroes[0] &State.Heroes[1]}]":            func(c *cave) { c.Best = &c.Heroes[0] },
		"[{State.Extra a string nil}]":                                func(c *cave) { c.Extra = "x" },
		"[{State.Enemies[1].(*Bat).Target &State.Heroes[0] not nil}]": func(c *cave) { c.Enemies[1].(*Bat).Target = &c.Heroes[0] },
	} {
		// A desync report is read with no game, from the schema's text.
		layout, got, usual := layoutOf[cave](t), build(change), build(func(*cave) {})
		var schema sim.Schema
		if err := schema.UnmarshalText([]byte(layout.String())); err != nil {
			t.Fatal(err)
		}
		if found := fmt.Sprint(schema.Diff(layout.Append(nil, &got), layout.Append(nil, &usual))); found != want {
			t.Errorf("got %s, want %s", found, want)
		}
	}
}

// stateError returns what a snapshot and then a checksum make of a state.
func stateError[S any](t *testing.T, game sim.Game[S, uint8, uint8], s S) (err error) {
	t.Helper()
	layout, err := game.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if thrown := recover(); thrown != nil {
			err = thrown.(*sim.StateError)
		}
	}()
	layout.Hash(layout.Clone(&s))
	return nil
}

func TestWhatCannotWorkIsRefusedAtTheFirstSnapshot(t *testing.T) {
	type cached struct {
		Cache struct{ N int } `retick:"-"`
		Into  *struct{ N int }
	}
	var game sim.Game[cave, uint8, uint8]
	intoCache := new(cached)
	intoCache.Into = &intoCache.Cache
	var nested any
	for range 100 {
		nested = struct{ In any }{nested}
	}
	told := game
	told.Types = []reflect.Type{reflect.TypeFor[color.RGBA](), reflect.TypeOf(nested)}
	type script struct{ Steps map[string]func() }
	for _, c := range []struct {
		err  error
		want []string
	}{
		{stateError(t, game, cave{Enemies: []enemy{nil, &spider{make(chan int)}}}), []string{"State.Enemies[1].(*spider).Web is chan int"}},
		{stateError(t, game, cave{Extra: color.RGBA{}}), []string{"State.Extra holds a color.RGBA", "add reflect.TypeFor[color.RGBA]() to Game.Types"}},
		{stateError(t, game, cave{Extra: []any{1, vec{}}}), []string{"State.Extra.([]interface {})[1].(vec).Y is float32", "AllowFloats"}},
		{stateError(t, game, cave{Extra: io.EOF}), []string{"*errors.errorString", "list the value in Game.Shared"}},
		{stateError(t, game, cave{Extra: []any{nap}[:0]}), []string{"[0] holds a func()", "spare capacity"}},
		{stateError(t, game, cave{Heroes: make([]hero, 1, 3<<20)}), []string{"State.Heroes makes it pack", "spare capacity"}},
		{stateError(t, told, cave{Extra: nested}), []string{"over 64 deep"}},
		{stateError(t, game, cave{Heroes: make([]hero, 3<<20)}), []string{"State.Heroes makes it pack to over 16777216 bytes", "Game.Shared"}},
		{stateError(t, sim.Game[map[*hero]bool, uint8, uint8]{}, map[*hero]bool{{1}: true, {1}: true}), []string{"State has two keys", "an ID"}},
		{stateError(t, sim.Game[*cached, uint8, uint8]{}, intoCache), []string{"State.Into points into a field that is left out"}},
		{stateError(t, sim.Game[script, uint8, uint8]{Shared: []any{nap}}, script{map[string]func(){"a": nap, "b": func() { t.Log() }}}), []string{`State.Steps["b"] is a function`}},
	} {
		for _, want := range c.want {
			if !strings.Contains(fmt.Sprint(c.err), want) {
				t.Errorf("got %v, want it to say %q", c.err, want)
			}
		}
	}
	if err := stateError(t, told, cave{Extra: color.RGBA{}, Enemies: []enemy{&spider{}, &Bat{OnHit: nap}}}); err != nil {
		t.Error(err)
	}
}

func nap() {}

func TestTheStandardLibrarysValuesAreState(t *testing.T) {
	type state struct {
		Dice   *rand.Rand
		Dice2  *randv2.Rand
		Queue  list.List
		Tint   color.Color
		Text   bytes.Buffer
		Dawn   time.Time
		Wave   complex128
		Guard  sync.Mutex
		Reason error
	}
	s := &state{Dice: rand.New(rand.NewSource(1)), Dice2: randv2.New(randv2.NewPCG(1, 2)), Tint: color.RGBA{R: 9}, Dawn: time.Unix(99, 0), Wave: 2i, Reason: io.EOF}
	s.Queue.PushBack(&hero{4})
	s.Text.WriteString("a")
	s.Guard.Lock()
	game := sim.Game[state, uint8, uint8]{AllowFloats: true, Shared: []any{io.EOF}}
	layout, export := exporterOf(t, game, &state{Dawn: time.Unix(0, 0)})
	imported := new(state)
	if err := export.Import(imported, export.Export(s)); err != nil || !imported.Guard.TryLock() {
		t.Fatalf("it came locked, or with %v", err)
	}
	use := func(s *state) string {
		s.Text.WriteString("b")
		s.Queue.MoveToFront(s.Queue.PushBack(1))
		return fmt.Sprint(s.Dice.Int63(), s.Dice2.Int64(), s.Queue.Back().Value, s.Tint, s.Text.String(), s.Dawn, s.Wave, errors.Is(s.Reason, io.EOF))
	}
	clone := use(layout.Clone(s))
	if want := use(s); clone != want || use(imported) != want {
		t.Errorf("got %s, want %s", clone, want)
	}
}

type level struct {
	Tiles  []uint8
	Doors  map[string]*hero
	Script func(*hero)
}

func heal(h *hero) { h.HP++ }

func TestSharedDataIsNeitherCopiedNorSent(t *testing.T) {
	type state struct {
		Level *level
		Row   []uint8
		Door  *int
		Doors map[string]*hero
		Then  func(*hero)
	}
	// Each machine has loaded its own.
	load := func() (*level, sim.Game[state, uint8, uint8]) {
		l := &level{make([]uint8, 20<<20), map[string]*hero{"north": {1}, "south": {1}, "west": {1}}, heal}
		return l, sim.Game[state, uint8, uint8]{Shared: []any{&l}}
	}
	pointInto := func(l *level) *state { return &state{l, l.Tiles[64:128], &l.Doors["south"].HP, l.Doors, heal} }
	same := func(got, want *state) bool {
		return got.Level == want.Level && &got.Row[63] == &want.Row[63] && len(got.Row) == 64 && got.Door == want.Door &&
			reflect.ValueOf(got.Doors).Pointer() == reflect.ValueOf(want.Doors).Pointer() && reflect.ValueOf(got.Then).Pointer() == reflect.ValueOf(heal).Pointer()
	}
	here, game := load()
	there, otherGame := load()
	otherGame.Shared = append(otherGame.Shared, &hero{}) // a later build's may have grown
	layout, export := exporterOf(t, game, new(state))
	otherLayout, otherExport := exporterOf(t, otherGame, new(state))
	s, arrived := pointInto(here), new(state)
	data := export.Export(s)
	if err := otherExport.Import(arrived, data); err != nil || len(data) > 32 || !same(arrived, pointInto(there)) || !same(layout.Clone(s), s) {
		t.Errorf("%d bytes gave %+v, %v", len(data), arrived.Door, err)
	}
	hash := layout.Hash(s)
	s.Door = &here.Doors["west"].HP
	if hash != otherLayout.Hash(arrived) || hash == layout.Hash(s) {
		t.Error("the checksum does not tell just which shared data the state points to")
	}
}

func TestALaterBuildPacksAGraphAsAnEarlierOneDid(t *testing.T) {
	type oldMob struct {
		HP     int32
		Friend *oldMob
		Sprite *log.Logger
	}
	type oldState struct {
		Lead  *int32
		Mobs  []oldMob
		Slots [][2]int8
	}
	type mob struct {
		Items  []string
		Friend *mob
		HP     int32
	}
	type state struct {
		Slots [][3]int8
		Mobs  []mob
		Round int
		Lead  *int32
	}
	was := oldState{Mobs: []oldMob{{HP: 1}, {HP: 2}}, Slots: [][2]int8{{1, 2}, {3, 4}}}
	was.Mobs[0].Friend, was.Lead = &was.Mobs[1], &was.Mobs[1].HP
	old := layoutOf[oldState](t)
	var schema sim.Schema
	if err := schema.UnmarshalText([]byte(old.String())); err != nil {
		t.Fatal(err)
	}
	layout, err := layoutOf[state](t).As(schema)
	if err != nil {
		t.Fatal(err)
	}
	now := state{Round: 5}
	if err := layout.Unpack(&now, old.Append(nil, &was)); err != nil {
		t.Fatal(err)
	}
	now.Mobs[0].Items, now.Slots[0][2] = []string{"new"}, 9
	if now.Round != 5 || now.Mobs[0].Friend != &now.Mobs[1] || now.Lead != &now.Mobs[1].HP || now.Slots[1] != [3]int8{3, 4} || layout.Hash(&now) != old.Hash(&was) {
		t.Errorf("it became %+v", now)
	}
}
