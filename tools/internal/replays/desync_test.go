package replays

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
)

func expectDesync(t *testing.T, command Desync, want string) {
	t.Helper()
	var out strings.Builder
	if err := command.Run(t.Context(), &report.Console{Out: &out, Err: &out}); err != nil {
		out.WriteString(err.Error())
	}
	if !regexp.MustCompile(want).MatchString(out.String()) {
		t.Errorf("%+v gave %q, want %q", command, out.String(), want)
	}
}

func TestAReportOfTheFirstReleaseStillOpens(t *testing.T) {
	file := source{File: "testdata/released-desync.retick"}
	expectDesync(t, Desync{source: file}, `State.Ticks was \d{10}, against 600\n.*so the reporting machine went wrong[^\n]*\n$`)
	file.JSON = true
	expectDesync(t, Desync{source: file}, `"whole":true.*"reproduces":"other","one_sided":false,"machines":\[\]`)
}

func TestTheSideThatWasRightHasAReportThatNamesTheMachines(t *testing.T) {
	result, err := netplaytest.Run(game.New(), netplaytest.Config[game.State, game.Input, game.Effect]{
		Scenario: netplaytest.Scenario{Ticks: 600, Faults: []netplaytest.Fault{{Kind: netplaytest.Corrupt, Seats: []sim.Seat{1}, Tick: 240}}},
		Setup:    game.Modes()[0].Setup(1), Corrupt: game.Corrupt,
		Player: func(seed uint64, seat sim.Seat) func(*game.State) game.Input { return game.NewBot(seed, seat).Input },
	})
	if err != nil {
		t.Fatal(err)
	}
	host, guest := filepath.Join(t.TempDir(), "host.retick"), filepath.Join(t.TempDir(), "guest.retick")
	for seat, path := range []string{host, guest} {
		if err := os.WriteFile(path, result.Peers[seat].Events[0].Desync, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const machines = `Seats \[0\], reporting: \(test\), built with go, on netplaytest, simulated\nSeats \[1\], which differed: \(test\)`
	expectDesync(t, Desync{source: source{File: host}}, `(?s)only the other's checksum.*so the other machine went wrong.*`+machines)
	expectDesync(t, Desync{source{File: host}, guest}, `(?s)State.Ticks was 240, against \d{10}\n.*`+machines)
	expectDesync(t, Desync{source: source{File: host, JSON: true}}, `"one_sided":true,"machines":\[\{"seats":1,"reporting":true,"version":"\(test\)"`)
	expectDesync(t, Desync{source{File: host}, "testdata/released-desync.retick"}, `cannot compare .*: one report is of frame 240 and the other of frame 600`)
}
