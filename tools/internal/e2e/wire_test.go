//go:build e2e

package e2e

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/bench"
	"github.com/retick/retick/tools/internal/portable"
)

var (
	wireLink     = flag.String("wire.link", "", "measure Chromium's wire on this link")
	wireBlackout = flag.Duration("wire.blackout", 0, "with blackouts this long")
	wireTicks    = flag.Int("wire.ticks", 7200, "for so many ticks")
	wirePion     = flag.Bool("wire.pion", false, "with pion as peer 0, in place of a second Chromium")
)

const seatPage = `<script src="go/wasm_exec.js"></script><script>
const go = new Go();
WebAssembly.instantiateStreaming(fetch("built/seat.wasm"), go.importObject).then((r) => go.run(r.instance));
</script>`

// browserSeat returns a seat of the standard workload that Chromium plays.
func browserSeat(t *testing.T) bench.Seat {
	dir := t.TempDir()
	// With the page's flags it reuses what make build has compiled.
	tool := portable.Go{Env: []string{"GOOS=js", "GOARCH=wasm"}, Stderr: os.Stderr}
	build, err := tool.Prepare(t.Context(), "build", "-trimpath", "-buildvcs=false", "-o", filepath.Join(dir, "seat.wasm"), "./seat")
	check(t, err)
	check(t, build.Command(t.Context()).Run())
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	check(t, err)

	sockets, site := make(chan *websocket.Conn, 1), http.NewServeMux()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, seatPage) })
	site.Handle("/built/", http.StripPrefix("/built", http.FileServer(http.Dir(dir))))
	site.Handle("/go/", http.StripPrefix("/go", http.FileServer(http.Dir(strings.TrimSpace(string(goroot))+"/lib/wasm"))))
	site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			sockets <- socket
		}
	})
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	newBrowser(t).blank("seat").visit(server.URL)
	if !eventually(patience, func() bool { return len(sockets) > 0 }) {
		t.Fatal("the page did not start")
	}
	socket := <-sockets
	socket.SetReadLimit(-1)
	t.Cleanup(func() { socket.CloseNow() })

	return func(ctx context.Context, id netplay.PeerID, frames sim.Frame, in <-chan rtc.Signal, out func(rtc.Signal)) (bench.Trace, error) {
		err := wsjson.Write(ctx, socket, map[string]int{"ID": int(id), "Frames": int(frames)})
		go func() {
			for {
				select {
				case s := <-in:
					_ = wsjson.Write(ctx, socket, s) // the reader reports a broken socket
				case <-ctx.Done():
					return
				}
			}
		}()
		var said struct {
			rtc.Signal
			bench.Trace
		}
		for err == nil && said.Confirmed == nil {
			if err = wsjson.Read(ctx, socket, &said); err == nil && said.Confirmed == nil {
				out(said.Signal)
			}
		}
		return said.Trace, err
	}
}

// measureWire plays Chromium, as peer 1, against the other seat.
func measureWire(t *testing.T, w bench.Wire, other bench.Seat) bench.WireFigures {
	seats := [2]bench.Seat{other, browserSeat(t)}
	ctx, cancel := context.WithTimeout(t.Context(), patience+2*time.Duration(w.Ticks)*time.Second/tickRate)
	defer cancel()
	figures, err := w.Measure(ctx, seats)
	check(t, err)
	t.Logf("Chromium is peer 1:\n%v", figures)
	return figures
}

func TestChromiumKeepsToThePacketBudget(t *testing.T) {
	t.Parallel()
	for id, d := range measureWire(t, bench.Wire{Link: netsim.Link{RTT: 100 * time.Millisecond}, Ticks: 3 * tickRate}, bench.Play).From {
		if d.PacketsPerS > 130 || d.Changes == 0 {
			t.Errorf("from peer %d: %+v", id, d)
		}
	}
}

// In a blackout Chromium cuts its window to one datagram, of about 1,200 bytes, and
// fills it with what was lost. Only what room is left can take a fresh packet.
func TestABlackoutLeavesRoomInChromiumsWindow(t *testing.T) {
	t.Parallel()
	w := bench.Wire{Link: netsim.Link{RTT: 40 * time.Millisecond}, Blackout: time.Second, Ticks: 5 * tickRate}
	if f := measureWire(t, w, bench.Play); f.From[1].Largest > 1000 || f.StalledTicks == 0 {
		t.Errorf("Chromium sent a datagram of %d bytes, and %d ticks stalled", f.From[1].Largest, f.StalledTicks)
	}
}

// TestMeasureChromium is `retick bench --wire` in browsers.
func TestMeasureChromium(t *testing.T) {
	if *wireLink == "" {
		t.Skip("a measurement: give -wire.link")
	}
	link, err := netsim.ParseLink(*wireLink)
	check(t, err)
	other := bench.Play
	if !*wirePion {
		other = browserSeat(t)
	}
	measureWire(t, bench.Wire{Link: link, Blackout: *wireBlackout, Ticks: sim.Frame(max(*wireTicks, tickRate))}, other)
}
