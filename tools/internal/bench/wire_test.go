package bench

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay/netsim"
)

func TestTheWireKeepsToThePacketBudget(t *testing.T) {
	f, err := Wire{Link: netsim.Link{RTT: 100 * time.Millisecond}, Ticks: 3 * tickRate}.Measure(t.Context(), [2]Seat{Play, Play})
	if err != nil {
		t.Fatal(err)
	}
	for id, d := range f.From {
		if d.PacketsPerS > 90 || d.PacketsPerS == 0 || d.Changes == 0 {
			t.Errorf("from peer %d: %+v", id, d)
		}
	}
}

func TestARunTooShortForABlackoutIsRefused(t *testing.T) {
	c := Command{Peers: 2, State: "4KiB", Wire: true, Blackout: time.Second, Ticks: minBlackoutTicks}
	if err := c.Validate(); err != nil {
		t.Error(err)
	}
	c.Ticks--
	if c.Validate() == nil {
		t.Errorf("%d ticks are taken", c.Ticks)
	}
}

func TestWireFiguresOfAKnownRun(t *testing.T) {
	began := time.Unix(0, 0)
	at := func(ms int) time.Time { return began.Add(time.Duration(ms) * time.Millisecond) }
	light := int(blackoutGap/time.Millisecond) + 1000

	// The measured time is from 1 s to 9 s. It has one blackout with all its play
	// after it, in which a frame is confirmed at once but a stall follows.
	confirmed := append(make([]time.Time, wireWarmUp), at(1000), at(light+60), at(9000))
	traces := [2]Trace{
		{Confirmed: confirmed, Read: []stamp{{1, at(500)}, {2, at(2000)}, {3, at(2500)}, {4, at(light - 500)}}},
		{
			Confirmed: confirmed, Stalled: []time.Time{at(light - 100), at(light + 400)},
			Used: []stamp{{1, at(999)}, {2, at(2055)}, {3, at(2580)}, {4, at(light + 60)}},
		},
	}
	tap := wiretap{began: began, blackout: time.Second}
	tap.sent[0] = []datagram{{at(999), 1000}, {at(1000), 100}, {at(8999), 140}, {at(9000), 1000}}

	resume := float64(400*time.Millisecond+time.Second/tickRate) / 1e6
	want := WireFigures{
		WireBytesPerS: 30, WirePacketsPerS: 0.25,
		From:         [2]direction{{PacketsPerS: 0.25, BytesPerS: 30, Largest: 140, Changes: 2, AgeP50Ms: 5, AgeP99Ms: 30}},
		StalledTicks: 2, Blackouts: 1, ResumeP50Ms: resume, ResumeMaxMs: resume,
	}
	if got, err := tap.figures(traces, 50*time.Millisecond); got != want || err != nil {
		t.Errorf("got %v\n%vwant\n%v", err, got, want)
	}
	traces[1].Used[1].Input++
	if _, err := tap.figures(traces, 0); err == nil {
		t.Error("an input that no one read has an age")
	}
}
