package rollback_test

import (
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// machine gives the duel's steps and copies a cost, on a clock of its own.
type machine struct {
	duelRules
	step, copy    time.Duration
	now           time.Time
	steps, copies int
	onRead        func()
}

func (m *machine) Step(s *duel, t *sim.Tick[uint8, string]) {
	m.now, m.steps = m.now.Add(m.step), m.steps+1
	m.duelRules.Step(s, t)
}

func (m *machine) timeline(t *testing.T, window int, h hooks) *rollback.Timeline[duel, uint8, string] {
	game := duelGame
	game.Rules, game.Codec = m, &sim.Codec[duel]{
		Append: func(dst []byte, s *duel) []byte {
			return append(binary.LittleEndian.AppendUint64(dst, s.History), s.Last[0], s.Last[1], s.Pending)
		},
		Load: func(s *duel, data []byte) error {
			m.now, m.copies = m.now.Add(m.copy), m.copies+1
			*s = duel{binary.LittleEndian.Uint64(data), [2]uint8(data[8:]), data[10]}
			return nil
		},
	}
	timeline := newDuel(t, game, window, h)
	timeline.SetStopwatch(func() time.Time {
		if m.onRead != nil {
			m.onRead()
		}
		return m.now
	})
	return timeline
}

// play runs a second, in which the other seat's input comes 4 ticks late and changes every so many. It
// returns the steps and the copies of a tick.
func (m *machine) play(timeline *rollback.Timeline[duel, uint8, string], changeEvery sim.Frame) (steps, copies float64) {
	m.steps, m.copies = 0, 0
	for range 120 {
		head := timeline.Head()
		timeline.Add(0, 0, 1)
		if head >= 4 {
			timeline.Add(1, uint8(head/changeEvery)<<3, 1)
		}
		timeline.Step()
		timeline.Confirm(head - 10)
		if timeline.Confirmed()%rollback.CheckpointEvery == 0 {
			timeline.State(timeline.Confirmed())
		}
	}
	return float64(m.steps) / 120, float64(m.copies) / 120
}

func TestSnapshotsFollowTheMeasuredCosts(t *testing.T) {
	m := new(machine)
	timeline := m.timeline(t, 0, hooks{})
	const µs = time.Microsecond
	for _, c := range []struct {
		step, copy    time.Duration
		changeEvery   sim.Frame
		steps, copies float64 // the most
	}{
		{300 * µs, 300 * µs, 15, 1.3, 1.3},
		{300 * µs, 20_000 * µs, 15, 3, 0.07},
		{100 * µs, 500 * µs, 15, 1.75, 0.25},
		{100 * µs, 500 * µs, 1, 5, 1.4},
		{500 * µs, 100 * µs, 15, 1.3, 1.3},
	} {
		m.step, m.copy = c.step, c.copy
		for range 8 {
			m.play(timeline, c.changeEvery)
		}
		steps, copies := m.play(timeline, c.changeEvery)
		stats := timeline.Stats()
		if steps > c.steps || copies > c.copies || stats.AddedDelay > 0 {
			t.Errorf("%+v: a tick takes %.2f steps and %.2f copies, with %d ticks of delay", c, steps, copies, stats.AddedDelay)
		}
		if load := steps * 120 * c.step.Seconds(); (stats.Step.Each-c.step).Abs() > c.step/20 || stats.Step.Load < load*0.7 || stats.Step.Load > load*1.3 {
			t.Errorf("%+v: steps are said to cost %v, with a load of %.2f", c, stats.Step, load)
		}
	}
}

func TestAnInterruptedSampleIsNotBelieved(t *testing.T) {
	for _, step := range []time.Duration{time.Microsecond, 300 * time.Microsecond} {
		m := &machine{step: step}
		timeline := m.timeline(t, 0, hooks{})
		for range 10 {
			m.play(timeline, 1)
		}
		// The next step that is timed takes 100 ms, between the second reading of the stopwatch and the third.
		var steps int
		interrupted := false
		m.onRead = func() {
			if m.steps == steps+1 && !interrupted {
				m.now, interrupted = m.now.Add(100*time.Millisecond), true
			}
			steps = m.steps
		}
		for range 10 {
			m.play(timeline, 1)
			if stats := timeline.Stats(); stats.Step.Each > 2*step || stats.AddedDelay > 0 {
				t.Fatalf("a step of %v gives %+v", step, stats)
			}
		}
		if !interrupted {
			t.Error("there was no interruption")
		}
	}
}

func TestACoarseClockMeasuresShortSteps(t *testing.T) {
	for grain, step := range map[time.Duration]time.Duration{100 * time.Microsecond: 23 * time.Microsecond, time.Millisecond: 230 * time.Microsecond} {
		m := &machine{step: step}
		timeline := m.timeline(t, 0, hooks{})
		timeline.SetStopwatch(func() time.Time { return m.now.Truncate(grain) })
		var mean time.Duration
		for range 100 {
			m.play(timeline, 15)
			mean += timeline.Stats().Step.Each / 100
		}
		if mean < step/2 || mean > 2*step {
			t.Errorf("in steps of %v, %v is measured as %v", grain, step, mean)
		}
	}
}

// However a timeline takes its snapshots, and whenever it simulates, the confirmed states and effects are
// the same.
func TestCostsAndAimsChangeNothingConfirmed(t *testing.T) {
	for seed := range uint64(40) {
		var seen [2][]string
		for varied := range seen {
			r, whim, m := rng.New(seed), rng.New(^seed), new(machine)
			effects := map[string]int{}
			timeline := m.timeline(t, 30, hooks{
				Confirm: func(c rollback.Confirmation[duel, uint8]) { seen[varied] = append(seen[varied], fmt.Sprint(*c.State)) },
				Effect: func(e rollback.Effect[string]) {
					if e.Stage == rollback.Confirmed {
						effects[e.Value]++
					}
				},
			})
			var inputs [900][2]uint8
			for f := 1; f < len(inputs); f++ {
				inputs[f] = inputs[f-1]
				inputs[f][r.IntN(2)] ^= uint8(r.IntN(8) * r.IntN(2))
			}
			for timeline.Confirmed() < 800 {
				for seat := range sim.Seat(2) {
					for timeline.Held(seat) < timeline.Head()+2 && r.Chance(1, 2) {
						timeline.Add(seat, inputs[timeline.Held(seat)][seat], 1)
					}
				}
				if varied == 1 && whim.Chance(1, 100) {
					m.step, m.copy = time.Duration(whim.IntN(3))*2*time.Millisecond, time.Millisecond<<whim.IntN(8)
				}
				if varied == 1 {
					timeline.SetRunAhead(int(timeline.Head() / 50 % 3 * 5))
					timeline.SetDeferred(whim.Chance(1, 2))
					timeline.State(timeline.Confirmed() + sim.Frame(whim.IntN(20)))
				}
				timeline.Step()
				timeline.Confirm(min(timeline.Confirmed()+sim.Frame(r.IntN(4)), 800))
			}
			seen[varied] = append(seen[varied], fmt.Sprint(effects))
		}
		for i := range seen[0] {
			if seen[0][i] != seen[1][i] {
				t.Fatalf("seed %d, frame %d: %s, and otherwise %s", seed, i+1, seen[1][i], seen[0][i])
			}
		}
	}
}
