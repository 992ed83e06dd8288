package rollbacktest

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// Commander returns a source of commands for a seat, which is asked once a tick and gives the
// zero Command for none. In a game with a PlayerSetup, its first answer is the player's setup.
// The same seed must give the same commands, and the source must not change the state.
type Commander[S any] func(seed uint64, seat sim.Seat) func(*S) sim.Command

// RandomCommander sends a game's commands with random values, about five a second. Step must
// take them all, since another machine can send any that passes its kind's check. Half the
// values hold only small numbers and short lists, so that most checks let some through.
func RandomCommander[S any, I, E comparable](game sim.Game[S, I, E]) Commander[S] {
	return func(seed uint64, seat sim.Seat) func(*S) sim.Command {
		random, first := rng.New(seed).Stream(0xc0d+uint64(seat)), game.PlayerSetup != nil
		return func(*S) sim.Command {
			switch {
			case first:
				first = false
				return drawCommand(&random, game.PlayerSetup, game.CheckPlayerSetup)
			case len(game.Commands) > 0 && random.Chance(5, game.Rate()):
				return drawCommand(&random, game.Commands[random.IntN(len(game.Commands))], game.CheckCommand)
			}
			return sim.Command{}
		}
	}
}

// drawCommand returns the zero Command if a few tries give none that the game takes.
func drawCommand(random *rng.Source, kind sim.CommandKind, check func(sim.Command) error) sim.Command {
	with := reflect.ValueOf(kind).MethodByName("With")
	for range 32 {
		value := reflect.New(with.Type().In(0)).Elem()
		filler := filler{random: random, tame: random.Chance(1, 2), budget: 256}
		filler.fill(value)
		command, _ := reflect.TypeAssert[sim.Command](with.Call([]reflect.Value{value})[0])
		if check(command) == nil {
			return command
		}
	}
	return sim.Command{}
}

// filler makes one random value.
type filler struct {
	random *rng.Source
	tame   bool
	budget int // of elements, so that a recursive type ends
}

func (f *filler) fill(v reflect.Value) {
	// Going through its address makes an unexported field settable.
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			f.fill(v.Field(i))
		}
	case reflect.Array, reflect.Slice:
		if v.Kind() == reflect.Slice {
			count := f.length()
			v.Set(reflect.MakeSlice(v.Type(), count, count))
		}
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range f.length() {
			v.SetMapIndex(f.make(v.Type().Key()), f.make(v.Type().Elem()))
		}
	case reflect.Pointer:
		if f.length() > 0 {
			v.Set(f.make(v.Type().Elem()).Addr())
		}
	case reflect.String:
		text := make([]byte, f.length())
		for i := range text {
			text[i] = byte(f.random.IntN(256))
			if f.tame {
				text[i] = 'a' + text[i]%26
			}
		}
		v.SetString(string(text))
	default:
		f.fillNumber(leaf{v})
	}
}

func (f *filler) fillNumber(l leaf) {
	switch {
	case l.CanFloat() && f.tame:
		l.SetFloat(float64(f.random.IntN(9)) / 8)
	case l.CanFloat():
		values := [...]float64{0, -1, 1e30, math.Inf(1), math.Inf(-1), math.NaN(), float64(f.random.IntN(2000) - 1000)}
		l.SetFloat(values[f.random.IntN(len(values))])
	case l.Kind() != reflect.Bool && !l.CanInt() && !l.CanUint():
	case f.tame:
		l.set(uint64(f.random.IntN(4)))
	case f.random.Chance(1, 4):
		l.set(f.random.Uint64())
	default:
		l.set(l.notable(f.random))
	}
}

func (f *filler) make(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	f.fill(v)
	return v
}

func (f *filler) length() int {
	most := 64
	if f.tame {
		most = 4
	}
	count := f.random.IntN(1 + min(most, f.budget))
	f.budget -= count
	return count
}
