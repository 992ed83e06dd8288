package world_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

func TestEntitiesAreShownWhereTheyWere(t *testing.T) {
	for _, link := range []string{"rtt=200ms", "rtt=200ms,jitter=80ms,dup=5%"} {
		r := newRig(t)
		r.step = patrols(10)
		g := r.join("a", link)
		r.run(5 * time.Second)
		var errors []float64
		longestStep, last := 0.0, g.View().Entities[0].Pos
		r.run(10*time.Second, func() {
			for _, e := range g.View().Entities {
				errors = append(errors, apart(e.Pos, patrol(e.ID, g.View().Count).Pos))
			}
			longestStep, last = max(longestStep, apart(last, g.View().Entities[0].Pos)), g.View().Entities[0].Pos
		})
		// Count is rounded to a tick, in which a patrol moves 2 pixels. A frame is half of one.
		slices.Sort(errors)
		if p99 := errors[len(errors)*99/100]; p99 > 2 || longestStep > 3 || len(errors) < 24000 {
			t.Errorf("%s: %.1f px out at the 99th percentile of %d, and a step of %.1f", link, p99, len(errors), longestStep)
		}
	}
}

func TestDelayFollowsJitterBothWays(t *testing.T) {
	r := newRig(t)
	g := r.join("a", "")
	for _, c := range []struct {
		link        string
		least, most time.Duration
	}{{"rtt=100ms", 80, 85}, {"rtt=100ms,jitter=60ms", 115, 150}, {"rtt=100ms,jitter=400ms", 280, 280}, {"rtt=100ms", 80, 85}, {"rtt=900ms", 80, 85}} {
		g.setLink(parse(t, c.link))
		r.run(20 * time.Second)
		stats := g.View().Stats
		if stats.Delay < c.least*time.Millisecond || stats.Delay > c.most*time.Millisecond {
			t.Errorf("%s: the delay is %v, want %d to %d ms", c.link, stats.Delay, c.least, c.most)
		}
		if l := parse(t, c.link); l.Jitter == 0 {
			behind := time.Duration(r.last.Count-g.View().Count) * time.Second / 120
			if (behind-l.RTT/2-stats.Delay).Abs() > 15*time.Millisecond || (stats.Ping-l.RTT).Abs() > 15*time.Millisecond {
				t.Errorf("%s: the view is %v behind, and the round trip %v", c.link, behind, stats.Ping)
			}
		}
	}
}

func TestExtrapolationIsBrief(t *testing.T) {
	r := newRig(t)
	r.step = func(t *tick) { t.Show(entity{Pos: fixed.V(int32(t.Count), 0), Vel: fixed.V(1, 0)}) }
	g := r.join("a", "")
	r.run(2 * time.Second)
	g.cut(true)
	cutAt := int32(r.last.Count)
	r.run(time.Second)
	// The newest update was up to 8 ticks old, and 150 ms is 18.
	if e, _ := g.sees(0); e.Pos.X.Round() < cutAt+10 || e.Pos.X.Round() > cutAt+18 {
		t.Errorf("cut at %d, it stands at %v", cutAt, e.Pos.X)
	}
	g.cut(false)
	r.run(2 * time.Second)
	if e, _ := g.sees(0); r.last.Count-int64(e.Pos.X.Round()) > 15 {
		t.Errorf("after the cut it is at %v on tick %d", e.Pos.X, r.last.Count)
	}
}

func TestTeleportAndReusedIDSnap(t *testing.T) {
	r := newRig(t)
	r.step = func(t *tick) {
		side := int32(t.Count / 75 % 2)
		t.Show(entity{ID: 0, Pos: fixed.V(300*side, 0)})
		if t.Count%75 != 0 {
			t.Show(entity{ID: 1, Pos: fixed.V(50*side, 0)})
		}
	}
	g := r.join("a", "rtt=100ms,jitter=50ms,loss=20%")
	r.run(2 * time.Second)
	places := map[fixed.Num]bool{}
	r.run(20*time.Second, func() {
		for _, e := range g.View().Entities {
			places[e.Pos.X] = true
		}
	})
	if len(places) != 3 || !places[fixed.Int(300)] || !places[fixed.Int(50)] {
		t.Errorf("shown at %v, want only 0, 50 and 300", places)
	}
}

func TestWhatKeepsItsCourseCostsNothing(t *testing.T) {
	cost := func(step func(*tick)) int64 {
		r := newRig(t)
		r.step = step
		g := r.join("a", "rtt=100ms")
		r.run(3 * time.Second)
		before := g.View().Stats.Bytes
		r.run(5 * time.Second)
		if step != nil && len(g.View().Entities) != 400 {
			t.Errorf("%d entities are in view", len(g.View().Entities))
		}
		return g.View().Stats.Bytes - before
	}
	crowd := cost(func(t *tick) {
		for id := range int32(400) {
			vel := fixed.V(id%2, 0)
			t.Show(entity{ID: world.EntityID(id), Pos: fixed.V(vel.X.Round()*int32(t.Count), id), Vel: vel, Look: look{Kind: 3}})
		}
	})
	if empty := cost(nil); crowd != empty {
		t.Errorf("a steady crowd costs %d bytes, and an empty world %d", crowd, empty)
	}
}

func TestHiddenAndOwnEntitiesAreNotSent(t *testing.T) {
	r := newRig(t)
	r.step = func(t *tick) {
		t.Show(entity{ID: 0, Pos: fixed.V(500, 0), Within: fixed.Int(200), Look: look{Lit: true}})
		t.Show(entity{ID: 1, Owner: 1})
		t.Show(entity{ID: 2, Owner: 2})
	}
	g := r.join("a", "")
	g.SetSwitches(world.Switches{NoInterpolation: true, NoPrediction: true})
	r.run(time.Second)
	var changes []int32
	seen := false
	watch := func() {
		if e, sees := g.sees(0); sees != seen {
			seen, changes = sees, append(changes, 500-g.View().Pos.X.Round())
			if sees && !e.Look.Lit {
				t.Errorf("it came as %+v", e)
			}
		}
	}
	g.in.X = 1
	r.run(3*time.Second, watch)
	g.in.X = -1
	r.run(3*time.Second, watch)
	if len(changes) != 2 || changes[0] > 190 || changes[0] < 182 || changes[1] <= 200 || changes[1] > 208 {
		t.Errorf("it came and went at %v px, want at 190 and 200", changes)
	}
	if e := g.View().Entities; len(e) != 1 || e[0].Owner != 2 {
		t.Errorf("player 1 sees %+v, want only player 2's", e)
	}
}

func TestThinLinkThinsUpdatesAndRecovers(t *testing.T) {
	// Sending 300 bytes takes 120 and 60 ms, and a full queue would add 250.
	for thin, oldest := range map[string]time.Duration{"rtt=100ms,kbit=20": 250 * time.Millisecond, "rtt=100ms,kbit=40,loss=2%": 200 * time.Millisecond} {
		r := newRig(t)
		r.frame, r.step = time.Second/60, patrols(300)
		g := r.join("a", "rtt=100ms")
		g.SetSwitches(world.Switches{NoInterpolation: true})
		// measure returns the updates a second, their age at the 95th percentile, and the
		// mean error of the nearest and the farthest monster.
		measure := func() (rate float64, age time.Duration, near, far float64) {
			var ages []time.Duration
			count := g.View().Count
			r.run(10*time.Second, func() {
				if v := g.View(); v.Count != count {
					count, ages = v.Count, append(ages, time.Duration(r.last.Count-v.Count)*time.Second/120)
					near += apart(v.Entities[0].Pos, patrol(0, count).Pos)
					last := v.Entities[len(v.Entities)-1]
					far += apart(last.Pos, patrol(last.ID, count).Pos)
				}
			})
			slices.Sort(ages)
			n := float64(len(ages))
			return n / 10, ages[len(ages)*95/100], near / n, far / n
		}
		r.run(3 * time.Second)
		g.network.SetLink(world.ServerPeer, world.ClientPeer, parse(t, thin))
		r.run(5 * time.Second)
		rate, age, near, far := measure()
		t.Logf("%s: %.1f updates a second, %v old, %.1f and %.1f px out", thin, rate, age, near, far)
		if rate < 4 || rate > 14.5 || age > oldest || near > far/10 {
			t.Error("want fewer updates, no queue, and the near monster first")
		}
		// The link that follows is wide, but longer, which must not pass for a queue.
		g.setLink(parse(t, "rtt=300ms"))
		r.run(25 * time.Second)
		if rate, age, near, _ := measure(); rate < 14.9 || age > 170*time.Millisecond || near > 2 {
			t.Errorf("after %s: %.1f updates a second, %v old, %.1f px out", thin, rate, age, near)
		}
	}
}

func TestJitterAndLossAreNotTakenForAThinLink(t *testing.T) {
	r := newRig(t)
	r.frame, r.step = time.Second/120, patrols(100)
	g := r.join("a", "rtt=150ms,jitter=60ms,loss=10%")
	r.run(5 * time.Second)
	mean := 0.0
	r.run(40*time.Second, func() { mean += g.View().Stats.UpdatesPerSecond / (40 * 120) })
	if mean < 13 {
		t.Errorf("%.1f updates arrive a second, of the 13.5 that are not lost", mean)
	}
}

func TestSteadyPlayAllocatesNothing(t *testing.T) {
	r := newRig(t)
	r.frame, r.step = time.Second/120, patrols(50)
	r.join("a", "rtt=100ms").in.X = 1
	r.run(41 * time.Second)
	r.line.Saves()
	if got := testing.AllocsPerRun(5, func() { r.run(time.Second) }); got > 0 {
		t.Errorf("%v allocations a second", got)
	}
}

// The counts of packets, inputs and ticks travel as 16 bits.
func TestCountsWrap(t *testing.T) {
	r := newRig(t, func(g *world.Game[hero, input, look]) { g.TickRate = 15 })
	r.frame = time.Second / 30
	r.step = func(t *tick) { t.Show(entity{Pos: fixed.V(int32(t.Count%50), 0)}) }
	missed := 0
	r.act = func(p *player, t *tick) {
		if at, _ := t.Seen(p, 0); t.Count > 100 && (t.Count-int64(at.X.Round()))%50 < 3 {
			missed++
		}
	}
	g := r.join("a", "rtt=200ms")
	r.run(80 * time.Minute)
	if v := g.View(); g.err != nil || v.Stats.UpdatesPerSecond < 14 || v.Hero.Moves < 71990 || r.last.Count-v.Count > 4 || missed > 0 {
		t.Errorf("error %v, %+v, %d moves, tick %d of %d, %d without compensation", g.err, v.Stats, v.Hero.Moves, v.Count, r.last.Count, missed)
	}
}
