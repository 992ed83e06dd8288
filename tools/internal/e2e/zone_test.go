//go:build e2e

package e2e

import "testing"

func TestAWindowFightsAZoneRoundAndALateBrowserWatches(t *testing.T) {
	const fighting = 3
	s := serve(t)
	bo := s.window("Bo")
	bo.choose("Open world")
	bo.onScreen("world-gate")
	bo.choose("Zone round")
	bo.until("the wait for a round", func(s status) bool { return s.World.Round == 1 })
	bo.screenshot("waiting")
	bo.until("the fight", func(s status) bool { return s.World.Round == fighting })
	bo.screenshot("fight")

	ann := newBrowser(t).stage(s, "Ann", "zone")
	first := ann.until("a hero to watch", func(s status) bool { return s.World.Watched != 0 && len(s.World.Players) > 0 }).World
	if first.Line != bo.now().World.Line {
		t.Fatalf("Ann is in line %d, without Bo", first.Line)
	}
	ann.tap(runRight)
	ann.until("another hero", func(s status) bool { return s.World.Watched != first.Watched })
	ann.screenshot("watching")
	ann.tap(escape)
	ann.onScreen("world-menu")
	ann.screenshot("scoreboard")
}
