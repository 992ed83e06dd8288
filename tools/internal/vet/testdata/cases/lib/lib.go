package lib

import (
	"iter"
	"time"
)

var (
	Count int
	moves []func()
)

func Register(move func()) { moves = append(moves, move) }
func Play()                { moves[0]() }

func Each(f func()) { f() }

func Times() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		yield(time.Now().Unix()) // want clock: lib.Times → lib.Times.func1
	}
}

func Run[T interface{ Run() }](v T) { v.Run() }

func Any[M ~map[K]V, K comparable, V any](m M) (first K) {
	for k := range m { // want map-order
		return k
	}
	return first
}

type List[T any] struct{ items []T }

func (l *List[T]) Push(v T) { l.items = append(l.items, v) }
func (l *List[T]) Len() int { return len(l.items) }

func Bump(n *int)       { add(n, 1) }
func add(n *int, d int) { *n += d }
func Peek(n *int) int   { return *n }

func Double[T int | float64](v T) T { return v + v }
func Triple[T int | float64](v T) T { return v + v + v } // want float: does not set AllowFloats
