package bench

import (
	"fmt"
	"runtime"
	"testing"
	"time"
)

func warm[S any, I comparable](t testing.TB, w workload[S, I], c Command) *match[S, I] {
	m, err := newMatch(w, &c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// untimed makes a workload's count of steps the same on every run: that of a game whose step is dear.
func untimed[S any, I comparable](w workload[S, I]) workload[S, I] {
	w.stopwatch = nil
	return w
}

func (m *match[S, I]) must(t testing.TB, ticks int) figures {
	f, err := m.measure(t.Context(), ticks)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// checkAllocations counts whole allocations in a minute, and so leaves out the runtime's own.
func (m *match[S, I]) checkAllocations(t *testing.T) {
	if allocs := testing.AllocsPerRun(4, func() { m.play(7200) }); allocs != 0 {
		t.Errorf("%d peers allocate %v times a minute", len(m.peers), allocs)
	}
}

func TestTheStandardBudgetsHold(t *testing.T) {
	var cleanDepth float64
	for _, c := range []Command{{Peers: 2}, {Peers: 2, Loss: 5}, {Peers: 4}, {Peers: 4, Loss: 5}} {
		m := warm(t, standard[small](), c)
		f := m.must(t, 72000)
		if c.Loss == 0 {
			cleanDepth = f.MeanDepth
		} else if f.MeanDepth <= cleanDepth {
			t.Errorf("%d peers roll back no deeper for their loss", c.Peers)
		}
		if f.BytesPerS == 0 || f.PacketsPerS == 0 || f.BytesPerS > 800 || f.PacketsPerS > 44 || f.MeanDepth > 4.1 || f.MeanDepth < 3.9 || f.StalledTicks > 0 {
			t.Errorf("%d peers at %v%% loss: %+v", c.Peers, c.Loss, f)
		}
		m.checkAllocations(t)
	}
}

func TestTheAnalogBudgetsHold(t *testing.T) {
	for c, mostSteps := range map[Command]float64{{Peers: 2}: 3.5, {Peers: 2, Loss: 5}: 3.5, {Peers: 2, Display: 60}: 3, {Peers: 2, Display: 60, Loss: 5}: 3} {
		f := warm(t, untimed(analog[small]()), c).must(t, 36000)
		if f.StepsPerTick > mostSteps || f.StepsPerTick < 2 || f.BytesPerS > 1800 || f.PacketsPerS > 70 || f.StalledTicks > 0 {
			t.Errorf("at %d Hz and %v%% loss: %+v", c.Display, c.Loss, f)
		}
	}
	warm(t, analog[small](), Command{Peers: 4, Loss: 5}).checkAllocations(t)
}

func TestThePhysicsWorkloadRollsBackAndAgrees(t *testing.T) {
	w := untimed(physics())
	w.warmUp = 10
	m := warm(t, w, Command{Peers: 2})
	f := m.must(t, 50)
	if got := m.peers[0].ConfirmedState().World.GetBodyCount(); got != 203 || f.StepsPerTick < 1.2 || f.StepsPerTick > 3 || f.EnginePercent == 0 {
		t.Errorf("%d bodies with the walls: %+v", got, f)
	}
}

func TestFewSnapshotsGiveTheSameMatch(t *testing.T) {
	w, c := untimed(analog[small]()), Command{Peers: 3, Loss: 5}
	all := warm(t, w, c).must(t, 3000)
	w.game.FewSnapshots = true
	few := warm(t, w, c).must(t, 3000)
	if few.StepsPerTick <= all.StepsPerTick {
		t.Errorf("few snapshots take %v steps a tick, and all of them %v", few.StepsPerTick, all.StepsPerTick)
	}
	all.NsPerTick, all.AllocsPerTick, all.StepsPerTick = few.NsPerTick, few.AllocsPerTick, few.StepsPerTick
	if all != few {
		t.Errorf("with few snapshots %+v, and otherwise %+v", few, all)
	}
}

func benchmark[S any, I comparable](b *testing.B, name string, w workload[S, I], peers ...int) {
	for _, n := range peers {
		b.Run(fmt.Sprintf("%s/peers=%d", name, n), func(b *testing.B) {
			m := warm(b, w, Command{Peers: n})
			for b.Loop() {
				m.play(60)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(60*b.N*n), "ns/tick")
		})
	}
}

func BenchmarkTick(b *testing.B) {
	benchmark(b, "4KiB", standard[small](), 2, 4, 8)
	benchmark(b, "64KiB", standard[medium](), 2, 4, 8)
	benchmark(b, "1MiB", standard[large](), 2, 4, 8)
	benchmark(b, "analog", analog[small](), 2, 4)
	benchmark(b, "physics", physics(), 2)
}

func BenchmarkTenHours(b *testing.B) {
	heap := func() float64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc)
	}
	for b.Loop() {
		m, hour := warm(b, standard[small](), Command{Peers: 2}), int(time.Hour/time.Second)*tickRate
		before := heap()
		b.ReportMetric(m.must(b, hour).NsPerTick, "first-hour-ns/tick")
		m.must(b, 8*hour)
		b.ReportMetric(m.must(b, hour).NsPerTick, "last-hour-ns/tick")
		b.ReportMetric(heap()-before, "heap-growth-B")
		runtime.KeepAlive(m)
	}
}
