//go:build e2e

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

var uplinkTime = flag.Duration("uplink", 0, "measure the server's traffic for so long")

// traffic returns the bytes that a machine has received and sent, with their IP headers.
func (m *machine) traffic() (received, sent int) {
	const ethernet = 14
	table, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/dev", m.pid))
	check(m.t, err)
	_, row, _ := strings.Cut(string(table), "eth0:")
	column := func(i int) int {
		n, err := strconv.Atoi(strings.Fields(row)[i])
		check(m.t, err)
		return n
	}
	return column(0) - ethernet*column(1), column(8) - ethernet*column(9)
}

// measureUplink counts all that crosses a server's interface while bots play in a world, or a ranked duel.
func measureUplink(t *testing.T, bots int, world bool) {
	if *uplinkTime == 0 {
		t.Skip("a measurement: give -uplink")
	}
	args, playing := []string{"--queue", "1v1", "--ranked"}, "playing: "
	if world {
		args, playing = []string{"--world", "--line", "1"}, "line "
	}
	internet := newSubnet(t, "203.0.113")
	host := internet.add(10)
	s := host.serve(internet.address(10))
	var first *process
	for i := range bots {
		name := fmt.Sprint("Bot", i)
		b := internet.add(20+i).start(t, name, []string{"XDG_CONFIG_HOME=" + t.TempDir()}, built("retick"),
			append([]string{"bot", "--json", "--server", s.url, "--name", name, "--seed", fmt.Sprint(i + 1)}, args...)...)
		first = cmp.Or(first, b)
		if world || i == bots-1 {
			b.after(&b.stderr, playing)
		}
	}
	received, sent := host.traffic()
	began := time.Now()
	busiest, last := 0, sent
	for tick := time.Tick(time.Second); time.Since(began) < *uplinkTime; {
		<-tick
		_, now := host.traffic()
		busiest, last = max(busiest, now-last), now
	}
	allReceived, allSent := host.traffic()
	kbit := func(bytes int) float64 { return float64(bytes) * 8 / 1000 / time.Since(began).Seconds() }
	t.Logf("the server sent %.0f kbit/s, and %d in its busiest second, and received %.0f", kbit(allSent-sent), busiest*8/1000, kbit(allReceived-received))
	if world {
		check(t, first.cmd.Process.Signal(os.Interrupt))
		first.wait(patience)
		t.Logf("the first bot's own count: %s", first.stdout.tail())
	}
}

func TestMeasureUplinkOfALine(t *testing.T) {
	for _, players := range []int{2, 8, 16, 40} {
		t.Run(fmt.Sprint(players), func(t *testing.T) { measureUplink(t, players, true) })
	}
}

func TestMeasureUplinkOfADuel(t *testing.T) {
	measureUplink(t, 2, false)
}
