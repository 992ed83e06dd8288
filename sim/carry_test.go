package sim_test

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/retick/retick/sim"
)

// As on a timeline, each copy is of the last one, which has been played on. The twin is never copied.
func TestALongLineOfCopiesPlaysOnAsATwinDoes(t *testing.T) {
	layout := floatLayout[jungle](t)
	for seed := range uint64(6) {
		twin, copies := grow(seed, true, 100), [3]*jungle{grow(seed, true, 100), new(jungle), new(jungle)}
		for step := range 150 {
			from, to := copies[step%3], copies[(step+1)%3]
			before := layout.Hash(from)
			layout.Copy(to, from)
			if step%50 == 0 {
				runtime.GC()
			}
			playOn(to, seed<<8+uint64(step), true, step%4)
			playOn(twin, seed<<8+uint64(step), true, step%4)
			if got, want := layout.Append(nil, to), layout.Append(nil, twin); !bytes.Equal(got, want) || look(to) != look(twin) {
				t.Fatalf("seed %d, step %d: %v", seed, step, layout.Schema().Diff(got, want))
			}
			if layout.Hash(from) != before {
				t.Fatalf("seed %d, step %d: playing on a copy changed the original", seed, step)
			}
		}
	}
}

type spark struct {
	Heat [100]int32
	Next *spark
	Then any
}

type bonfire struct{ Sparks []*spark }

func TestDeadObjectsAreLeftBehind(t *testing.T) {
	layout := floatLayout[bonfire](t)
	copies := [2]*bonfire{new(bonfire), new(bonfire)}
	heap := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	before := heap()
	for step := range 60 {
		to := copies[(step+1)%2]
		layout.Copy(to, copies[step%2])
		to.Sparks = nil
		for range 1000 {
			to.Sparks = append(to.Sparks, new(spark))
		}
	}
	if grown := heap() - before; grown > 8<<20 {
		t.Errorf("two copies of a state of 400 kB hold %d bytes", grown)
	}
	runtime.KeepAlive(layout)
}

func TestOnlyWhatIsAliveCanBeRefused(t *testing.T) {
	layout := floatLayout[bonfire](t)
	first, second := new(bonfire), new(bonfire)
	try := func() (err error) {
		defer sim.CatchPanic(&err)
		layout.Copy(second, first)
		return nil
	}
	layout.Copy(first, &bonfire{Sparks: []*spark{{Next: new(spark)}}})
	first.Sparks[0].Next.Then = func() {}
	if err := try(); err == nil || !strings.Contains(err.Error(), "Sparks[0].Next.Then") {
		t.Errorf("a closure gives %v", err)
	}
	first.Sparks[0].Next = nil
	if err := try(); err != nil {
		t.Errorf("a dead object's closure gives %v", err)
	}
}
