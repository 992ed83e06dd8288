package rollbacktest

import (
	"fmt"
	"math"
	"reflect"
	"regexp"

	"github.com/retick/retick/sim"
)

// Diff returns the first field in which two states differ, if they do. In a game
// with a Codec it follows pointers, slices, maps and unexported fields, and passes
// over those tagged `retick:"-"`.
func Diff[S any, I, E comparable](game sim.Game[S, I, E], got, want *S) (d sim.Difference, differs bool) {
	layout, err := game.StateLayout()
	if err != nil || game.Codec != nil {
		return deepDiff(got, want)
	}
	if fields := layout.Schema().Diff(layout.Append(nil, got), layout.Append(nil, want)); len(fields) > 0 {
		return fields[0], true
	}
	return d, false
}

func deepDiff[S any](got, want *S) (sim.Difference, bool) {
	d := visited{}.diff(reflect.ValueOf(got), reflect.ValueOf(want))
	if d == nil {
		return sim.Difference{}, false
	}
	return *under("State", d), true
}

var packageName = regexp.MustCompile(`\w+\.`)

// visited holds the pairs of references that a walk has entered, to end cycles.
type visited map[visit]bool

type visit struct {
	got, want uintptr
	length    int
	of        reflect.Type
}

// enter reports whether two references lead to anything that is still to compare.
func (v visited) enter(got, want reflect.Value, length int) bool {
	pair := visit{got.Pointer(), want.Pointer(), length, got.Type()}
	if pair.got == pair.want || v[pair] {
		return false
	}
	v[pair] = true
	return true
}

// diff compares two values of one type. The path is built on the way back, so
// equal values cost no text. A nil slice or map equals an empty one.
func (v visited) diff(got, want reflect.Value) *sim.Difference {
	var equal bool
	switch got.Kind() {
	case reflect.Struct:
		for i := range got.NumField() {
			if d := v.diff(got.Field(i), want.Field(i)); d != nil {
				if field := got.Type().Field(i); field.Name != "_" && field.Tag.Get("retick") != "-" {
					return under("."+field.Name, d)
				}
			}
		}
		return nil
	case reflect.Array, reflect.Slice:
		return v.diffElements(got, want)
	case reflect.Map:
		return v.diffEntries(got, want)
	case reflect.Pointer, reflect.Interface:
		switch {
		case got.IsNil() || want.IsNil():
			equal = got.IsNil() == want.IsNil()
		case got.Elem().Type() != want.Elem().Type():
			return &sim.Difference{Got: "a " + got.Elem().Type().String(), Want: "a " + want.Elem().Type().String()}
		case got.Kind() == reflect.Interface:
			if d := v.diff(got.Elem(), want.Elem()); d != nil {
				return under(".("+packageName.ReplaceAllString(got.Elem().Type().String(), "")+")", d)
			}
			return nil
		case v.enter(got, want, 0):
			return v.diff(got.Elem(), want.Elem())
		default:
			return nil
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		equal = got.IsNil() == want.IsNil()
	case reflect.Float32, reflect.Float64:
		equal = got.Equal(want) || math.IsNaN(got.Float()) && math.IsNaN(want.Float())
	default:
		equal = got.Equal(want)
	}
	if equal {
		return nil
	}
	return &sim.Difference{Got: show(got), Want: show(want)}
}

func (v visited) diffElements(got, want reflect.Value) *sim.Difference {
	if got.Len() != want.Len() {
		return lengths(got, want)
	}
	if got.Kind() == reflect.Slice && !v.enter(got, want, got.Len()) {
		return nil
	}
	for i := range got.Len() {
		if d := v.diff(got.Index(i), want.Index(i)); d != nil {
			return under(fmt.Sprintf("[%d]", i), d)
		}
	}
	return nil
}

// diffEntries returns the difference with the least path, whatever the maps' order.
func (v visited) diffEntries(got, want reflect.Value) (least *sim.Difference) {
	if got.Len() != want.Len() {
		return lengths(got, want)
	}
	if !v.enter(got, want, 0) {
		return nil
	}
	for key, value := range want.Seq2() {
		var d *sim.Difference
		if other := got.MapIndex(key); other.IsValid() {
			d = v.diff(other, value)
		} else if !holdsAddress(key) {
			d = &sim.Difference{Got: "missing", Want: show(value)}
		}
		if d != nil {
			under("["+show(key)+"]", d)
			if least == nil || d.Path < least.Path {
				least = d
			}
		}
	}
	return least
}

// holdsAddress reports whether a map's key cannot be looked up in another state.
func holdsAddress(key reflect.Value) bool {
	switch key.Kind() {
	case reflect.Interface:
		return holdsAddress(key.Elem())
	case reflect.Array:
		return key.Len() > 0 && holdsAddress(key.Index(0))
	case reflect.Struct:
		for i := range key.NumField() {
			if holdsAddress(key.Field(i)) {
				return true
			}
		}
	}
	return key.Kind() == reflect.Pointer
}

func lengths(got, want reflect.Value) *sim.Difference {
	return &sim.Difference{Path: "(length)", Got: fmt.Sprint(got.Len()), Want: fmt.Sprint(want.Len())}
}

func under(path string, d *sim.Difference) *sim.Difference {
	d.Path = path + d.Path
	return d
}

// show writes a number or a text, and only describes what may hold a cycle.
func show(value reflect.Value) string {
	switch value.Kind() {
	case reflect.String:
		return brief(fmt.Sprintf("%q", value))
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.Map, reflect.Slice:
		if value.IsNil() {
			return "nil"
		}
	default:
		if value.Comparable() {
			return brief(fmt.Sprintf("%+v", value))
		}
	}
	return "a " + value.Type().String()
}

func brief(text string) string {
	const most = 80
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return text
}
