package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
)

func expect(t *testing.T, line string, want int, pattern string) {
	t.Helper()
	if status, out, errs := retick(t, line); status != want || !regexp.MustCompile(pattern).MatchString(errs+out) {
		t.Errorf("retick %s: status %d, want %d and %s:\n%s%.500s", line, status, want, pattern, errs, out)
	}
}

func save(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReplayCommands(t *testing.T) {
	const pinned = "../../game/testdata/r3-raid.retick"
	expect(t, "replay info "+pinned, held, `(?s)"arena", revision 3.*options "raid".*0 to 2400 \(20s\).*2460 to .*seats \[2 3\] from frame 0`)
	expect(t, "replay info --json "+pinned, held, `"whole":true,"game":"arena".*"spans":\[\[0,2400\],\[2460,`)
	expect(t, "replay dump "+pinned, held, `^frame\tsteps\tseat 0.*\n0\t\d+\t\d+\t\d+\tabsent\tabsent\n`)

	whole, _ := os.ReadFile(pinned)
	cut := save(t, whole[:len(whole)-100])
	expect(t, "replay verify --json "+cut, held, `(?s)ends at frame \d+: the file is cut short.*"ok":true,"whole":false`)
	expect(t, "replay verify --json main.go", failed, `(?s)not a Retick replay.*"ok":false`)
	expect(t, "replay verify missing", failed, "no such file")
	expect(t, "desync "+pinned, failed, "holds no desync")
}

func TestADesyncReportNamesTheFieldAndTheSide(t *testing.T) {
	for seat, want := range []string{"its own second try", "the other machine"} {
		result, err := netplaytest.Run(game.New(), netplaytest.Config[game.State, game.Input, game.Effect]{
			Scenario: netplaytest.Scenario{Ticks: 900, Faults: []netplaytest.Fault{{Kind: netplaytest.Corrupt, Seats: []sim.Seat{sim.Seat(seat)}, Tick: 600}}},
			Setup:    game.Modes()[0].Setup(1), Corrupt: game.Corrupt,
			Player: func(seed uint64, seat sim.Seat) func(*game.State) game.Input { return game.NewBot(seed, seat).Input },
		})
		if err != nil || len(result.Peers[seat].Events) != 1 {
			t.Fatal(err, result.Peers[seat].Events)
		}
		path := save(t, result.Peers[seat].Events[0].Desync)
		expect(t, "desync "+path, held, `differed from `+want+`:\n  State.Ticks was \d{10}, against 600\n.*so the reporting machine went wrong`)
		expect(t, "desync --json "+path, held, `"frame":600,"agreed_frame":588,.*"reproduces":"other"`)
		expect(t, "replay verify "+path, held, "no checksum to compare")
		report := result.Peers[seat].Events[0].Desync
		expect(t, "desync --json "+save(t, report[:len(report)-2]), held, `"whole":false.*"reproduces":"other"`)
		expect(t, "desync "+save(t, report[:len(report)-20]), failed, `(?s)cut short.*no desync in the part that is whole`)
	}
}
