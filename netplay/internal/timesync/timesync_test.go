package timesync

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/link/linktest"
)

// measure has two machines exchange reports over a link, with the first so many ticks ahead.
func measure(roundTrip time.Duration, lead float64) (*linktest.Machine, *Meters) {
	m, ours, theirs := linktest.New(0), new(Meters), new(Meter)
	cross := func(from, to *Meter, ahead float64) {
		from.Sending(m.Clock, 0)
		report := from.Report(m.Clock, 0, 0)
		m.Wait(roundTrip / 2)
		to.Received()
		to.Arrived(ahead)
		to.OnReport(&report, m.Real())
		m.Wait(30 * time.Millisecond) // the time that a report is held is no part of the trip
	}
	for range 5 {
		cross(&ours[1], theirs, 6-lead)
		cross(theirs, &ours[1], 6+lead)
	}
	return m, ours
}

func TestTheMachineThatLeadsSlowsDownWithinTheLimit(t *testing.T) {
	for _, lead := range []float64{-100, -1, 0, 1, 100} {
		m, meters := measure(100*time.Millisecond, lead)
		p := NewPacer(m.Clock, DefaultWindow)
		slowest := p.Tune(meters, agree.Only(1))
		_, roundTrip := meters.RoundTrips(agree.Only(1))
		if roundTrip != 100*time.Millisecond || p.Lead() != lead || slowest != (lead == 100) ||
			p.stretch*lead > 0 || (p.stretch == 0) != (lead == 0) || max(p.stretch, -p.stretch) > maxStretch {
			t.Errorf("%v ahead: round trip %v, lead %v, stretch %v", lead, roundTrip, p.Lead(), p.stretch)
		}
	}
}

func TestAnEchoOfAnEarlierProcessIsNoRoundTrip(t *testing.T) {
	for _, apart := range []time.Duration{-20 * time.Second, -time.Second, time.Second, 20 * time.Second} {
		m, meter := linktest.New(0), new(Meter)
		ours := meter.Report(m.Clock, 0, 0)
		m.Wait(100 * time.Millisecond)
		meter.OnReport(&Report{Sent: 1, Measured: true, Echo: ours.Stamp + uint16(apart.Milliseconds())}, m.Real())
		meter.OnReport(&Report{Sent: 2, Measured: true, Echo: ours.Stamp}, m.Real())
		if trip, jitter := meter.RoundTrip(); trip != 100*time.Millisecond || jitter != 0 {
			t.Errorf("with clocks %v apart, the round trip is %v ± %v", apart, trip, jitter)
		}
	}
}

func TestCatchingUpCostsLostTicks(t *testing.T) {
	p := NewPacer(linktest.New(0).Clock, DefaultWindow)
	p.Stall(0)
	steps := 0
	for range 100 {
		p.Advance(0, 0)
		for extra := 0; p.MayCatchUp(extra); extra++ {
			p.CatchUp()
			steps++
		}
	}
	if steps != DefaultWindow+1 {
		t.Errorf("%d extra steps, want a window and the one tick that was lost", steps)
	}
}

func TestAFollowersStepsAreBounded(t *testing.T) {
	p := NewPacer(linktest.New(0).Clock, DefaultWindow)
	p.Advance(0, 0)
	if spectator, player := p.Follow(2, 40, true), p.Follow(30, 1000, false); spectator != 2 || player != 30+maxUpdateSteps {
		t.Errorf("a spectator within its buffer takes %d steps, and a player far behind %d", spectator, player)
	}
	if p.Follow(3, 2, false) != 2 || !p.Stalled() {
		t.Error("it went past its inputs, or did not stall for more")
	}
}

func TestAnAutomaticDelayIsHalfTheOneWayTripUpTo50ms(t *testing.T) {
	for roundTrip, want := range map[time.Duration]int{2 * time.Millisecond: 1, 100 * time.Millisecond: 3, time.Second: 6} {
		m, meters := measure(roundTrip, 0)
		var auto, fixed Delay
		fixed.Set(true, 9)
		for range 10 {
			auto.Tune(m.Clock, meters, agree.Only(1), DefaultWindow)
			fixed.Tune(m.Clock, meters, agree.Only(1), DefaultWindow)
			m.Wait(delayGap)
		}
		if auto.Ticks != want || fixed.Ticks != 9 {
			t.Errorf("at %v: %d ticks, want %d; a fixed 9 became %d", roundTrip, auto.Ticks, want, fixed.Ticks)
		}
	}
}
