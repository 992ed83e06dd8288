//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/game"
	rooms "github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/sim"
	own "github.com/retick/retick/tools/serve"
)

// shortLadderVar makes the tests' program a server, which a test can kill.
const shortLadderVar = "E2E_SHORT_LADDER"

// serveShortLadder is that server's main function. Its ranked duels have no draft, and go to the first
// side that is clearly ahead.
func serveShortLadder() {
	arena := game.New()
	result := arena.Result
	arena.Result = func(s *game.State) (sim.SeatSet, bool) {
		ahead, over := result(s)
		return ahead, over || ahead != 0
	}
	own.Main(rooms.Ranked(arena, rooms.Ladder{Name: "1v1", Seats: 2, Team: 0b01, Options: plainDuel}))
}

func TestARankedMatchOutlastsItsKilledServer(t *testing.T) {
	self, err := os.Executable()
	check(t, err)
	args := []string{"--loopback", "--listen", freeAddr(t, 7), "--data", t.TempDir(), "--web", built("web")}
	run := func() *server {
		p := start(t, "server", []string{shortLadderVar + "=1"}, self, args...)
		return &server{p, strings.TrimSuffix(p.after(&p.stdout, "Open "), "/")}
	}
	s := run()
	bo := newBrowser(t).play(s, "Bo", "queue=1v1&ranked")
	bo.onScreen("search")
	ann := s.window("Ann", "--queue", "1v1", "--ranked")
	foe := 1 - ann.playing()
	bo.playing()

	s.kill()
	s = run()
	agree(t, ann.player, bo.player)

	// Only Ann fights, so the one right result is her win.
	rated := func(st status) bool { return st.Lobby.Results != nil }
	eventually(patience, func() bool {
		at := ann.now().Match.Fighters
		towards := map[bool]key{true: runLeft, false: runRight}[at[foe].X < at[1-foe].X]
		ann.keyDown(towards)
		ann.awaitFrames(2)
		ann.keyUp(towards)
		ann.tap(attack)
		return rated(ann.now())
	})
	for _, p := range []*player{ann.player, bo.player} {
		var results []string
		for _, r := range p.until("the result", rated).Lobby.Results {
			results = append(results, fmt.Sprint(r))
		}
		slices.Sort(results)
		if fmt.Sprint(results) != "[{Ann won 1662} {Bo lost 1338}]" {
			t.Errorf("%s sees the results %v", p.name, results)
		}
	}
	s.wantBoard(map[string]string{"Ann": "1662 1", "Bo": "1338 1"})
	logged(t, &s.stderr, "(took a match over)")
}

func TestAWatchingBotEndsWellWhenThePlayersDo(t *testing.T) {
	t.Parallel()
	s := serve(t)
	code := s.bot("Ann", "--create", "duel", "--ticks", "120").room()
	cy := s.bot("Cy", "--watch", code)
	cy.room()
	s.bot("Bo", "--join", code, "--ticks", "120").result(patience)
	if seen := cy.result(patience); seen.Frame < 100 {
		t.Errorf("the spectator saw %+v", seen)
	}
}
