package bench

import (
	"math"
	"testing"

	"github.com/retick/retick/netplay"
)

// The numbers here are those of docs/performance.md, and so are not the package's constants.
func TestTheWorkloadIsTheStatedOne(t *testing.T) {
	m := warm(t, standard[small](), Command{Peers: 2})
	layout, _ := m.game.StateLayout()
	if size, delay := layout.Size(), m.peers[0].Stats().Delay; size != 4096 || delay != 2 || m.game.Rate() != 120 || m.net.tick != 1200 {
		t.Errorf("a state of %d bytes, delay %d and %d ticks a second, after %d ticks", size, delay, m.game.Rate(), m.net.tick)
	}
	if f := m.must(t, 600); m.peers[0].Status().Frame < 1780 || f.leastSteps <= 2*600 {
		t.Errorf("1800 ticks led to frame %d, with %d steps in the last 600", m.peers[0].Status().Frame, f.leastSteps)
	}

	input, held, changes := presser[state[small]](0), uint16(0), 0
	for range 72000 {
		if next := input(0, nil); next != held {
			held = next
			changes++
		}
	}
	if math.Abs(float64(changes)-72000/15) > 200 {
		t.Errorf("the input changed %d times in 72,000 ticks", changes)
	}
}

func TestTheAnalogStickMovesOnMostTicks(t *testing.T) {
	input, press := padPlayer[state[small]](1)(0), presser[state[small]](0)
	press(0, nil)
	var last pad
	var moves, flicks int
	for range 60000 {
		next := input(0, nil)
		if next.X != last.X || next.Y != last.Y {
			moves++
		}
		if math.Abs(float64(next.X)-float64(last.X)) > 30 {
			flicks++
		}
		last = next
		if next.Buttons != press(0, nil) {
			t.Fatal("the buttons are not those of the standard workload")
		}
	}
	if moves < 48000 || flicks < 500 {
		t.Errorf("in 60,000 ticks the stick moved on %d, and by over 30 on %d", moves, flicks)
	}
}

func TestTheLinkDelaysAndLoses(t *testing.T) {
	const sent = 20000
	for _, loss := range []float64{0, 5} {
		n, arrived := newNetwork(2, linkTicks, loss), 0
		for ; n.tick < sent+6; n.tick++ {
			n.ports[0].Send(1, netplay.Lossy, []byte{byte(n.tick)})
			for p, ok := n.ports[1].Receive(); ok; p, ok = n.ports[1].Receive() {
				arrived++
				if p.Data[0] != byte(n.tick-6) {
					t.Fatalf("a packet took %d ticks", byte(n.tick)-p.Data[0])
				}
			}
		}
		if lost := 100 * float64(sent-arrived) / sent; math.Abs(lost-loss) > loss/10 {
			t.Errorf("a link of %v%% loss lost %v%%", loss, lost)
		}
	}
}

// Only checksums can find the first fault, and only membership the second.
func TestAFaultSpoilsTheFigures(t *testing.T) {
	for name, plant := range map[string]func(*match[state[small], uint16]){
		"a desync": func(m *match[state[small], uint16]) {
			for range 60 {
				_, newest, _ := m.peers[1].States()
				newest.Filler[0] = 1
				m.play(1)
			}
		},
		"a silent peer": func(m *match[state[small], uint16]) { m.peers = m.peers[:2] },
	} {
		m := warm(t, untimed(standard[small]()), Command{Peers: 3})
		plant(m)
		if f, err := m.measure(t.Context(), 600); err == nil {
			t.Errorf("after %s, the run gives %+v", name, f)
		}
	}
}
