package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// WireFigures are those of a run over WebRTC.
type WireFigures struct {
	// The traffic of the side that sends more bytes.
	WireBytesPerS   float64 `json:"wire_bytes_per_s"`
	WirePacketsPerS float64 `json:"wire_packets_per_s"`
	// From holds each direction, by its sender.
	From [2]direction `json:"from"`
	// StalledTicks is the greater of the two peers' counts.
	StalledTicks int `json:"stalled_ticks"`
	Blackouts    int `json:"blackouts"`
	// Resume is from the end of a blackout until both peers have confirmed a frame
	// and stall no more, so a trickle of stale packets does not pass for play.
	ResumeP50Ms float64 `json:"resume_p50_ms"`
	ResumeMaxMs float64 `json:"resume_max_ms"`
}

// direction's traffic is every datagram sent, lost or not, with IPv4 and UDP headers.
// An age is from the tick that reads a change of buttons to the far side's first tick
// that uses it, less half the link's round trip. Changes made in a blackout have none.
type direction struct {
	PacketsPerS float64 `json:"udp_packets_per_s"`
	BytesPerS   float64 `json:"udp_bytes_per_s"`
	Largest     int     `json:"largest_udp_packet"`
	Changes     int     `json:"changes"`
	AgeP50Ms    float64 `json:"age_p50_ms"`
	AgeP99Ms    float64 `json:"age_p99_ms"`
}

func (f WireFigures) String() string {
	var text strings.Builder
	for id, d := range f.From {
		fmt.Fprintf(&text, "from peer %d  %.0f UDP packets and %.0f bytes a second, the largest of %d, with IP and UDP headers\n", id, d.PacketsPerS, d.BytesPerS, d.Largest)
		fmt.Fprintf(&text, "             %d input changes, older than the link's delay by %.1f ms (p50) and %.1f ms (p99)\n", d.Changes, d.AgeP50Ms, d.AgeP99Ms)
	}
	fmt.Fprintf(&text, "stalled      %d ticks\n", f.StalledTicks)
	if f.Blackouts > 0 {
		fmt.Fprintf(&text, "blackouts    %d, and play resumed after %.0f ms (p50) and at most %.0f ms\n", f.Blackouts, f.ResumeP50Ms, f.ResumeMaxMs)
	}
	return text.String()
}

func (t *wiretap) figures(traces [2]Trace, delay time.Duration) (f WireFigures, err error) {
	confirmed := traces[0].Confirmed
	start, end := confirmed[wireWarmUp], confirmed[len(confirmed)-1]
	measured := func(at time.Time) bool { return !at.Before(start) && at.Before(end) }
	for id := range f.From {
		d := &f.From[id]
		for _, sent := range t.sent[id] {
			if measured(sent.at) {
				d.PacketsPerS, d.BytesPerS, d.Largest = d.PacketsPerS+1, d.BytesPerS+float64(sent.size), max(d.Largest, sent.size)
			}
		}
		d.PacketsPerS, d.BytesPerS = d.PacketsPerS/end.Sub(start).Seconds(), d.BytesPerS/end.Sub(start).Seconds()
		if d.BytesPerS > f.WireBytesPerS {
			f.WireBytesPerS, f.WirePacketsPerS = d.BytesPerS, d.PacketsPerS
		}

		var ages []time.Duration
		for i, used := range traces[1-id].Used {
			if i >= len(traces[id].Read) || traces[id].Read[i].Input != used.Input {
				return WireFigures{}, errors.New("a peer confirmed an input that the other did not read")
			} else if read := traces[id].Read[i].At; measured(read) && !t.dark(read) {
				ages = append(ages, used.At.Sub(read)-delay)
			}
		}
		d.Changes, d.AgeP50Ms, d.AgeP99Ms = len(ages), percentileMs(ages, 50), percentileMs(ages, 99)
		f.StalledTicks = max(f.StalledTicks, len(between(traces[id].Stalled, start, end)))
	}

	var waits []time.Duration
	for light := t.began; t.blackout > 0 && light.Before(end); light = light.Add(blackoutGap + t.blackout) {
		// The run must outlast the play that follows, or its stalls are not all known.
		if dark := light.Add(blackoutGap); measured(light) && measured(dark) {
			waits = append(waits, max(traces[0].resumed(light, dark), traces[1].resumed(light, dark)))
		}
	}
	f.Blackouts, f.ResumeP50Ms, f.ResumeMaxMs = len(waits), percentileMs(waits, 50), percentileMs(waits, 100)
	return f, nil
}

// resumed returns how long after light the play began that lasted until dark. It is
// the whole time if none did.
func (t Trace) resumed(light, dark time.Time) time.Duration {
	confirmed := between(t.Confirmed, light, dark)
	if len(confirmed) == 0 {
		return dark.Sub(light)
	}
	wait := confirmed[0].Sub(light)
	if stalled := between(t.Stalled, light, dark); len(stalled) > 0 {
		wait = max(wait, stalled[len(stalled)-1].Sub(light)+time.Second/tickRate)
	}
	return wait
}

// between returns those of the sorted times that are from start on and before end.
func between(times []time.Time, start, end time.Time) []time.Time {
	first, _ := slices.BinarySearchFunc(times, start, time.Time.Compare)
	last, _ := slices.BinarySearchFunc(times, end, time.Time.Compare)
	return times[first:last]
}

// percentileMs sorts times, and returns the least that so many percent do not exceed.
func percentileMs(times []time.Duration, percent int) float64 {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return float64(times[(len(times)*percent+99)/100-1]) / float64(time.Millisecond)
}
