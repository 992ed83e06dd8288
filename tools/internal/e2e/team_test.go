//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/retick/retick/tools/internal/report"
)

const fourHeroes = "heroes=kestrel,bram,sorrel,juniper"

// The browsers are one team and hardly fight, so the bots soon win.
func TestTwoAgainstTwoWithSpectators(t *testing.T) {
	s, b := serve(t), newBrowser(t)
	ann := b.play(s, "Ann", creating("pp_pp map=shrine time=15 ai=easy "+fourHeroes)+"&link="+badLink)
	code := ann.onScreen("room").Room
	bo := b.play(s, "Bo", "link="+badLink+"&room="+code)
	bo.onScreen("room")
	bots := []bot{s.bot("Cy", "--join", code, "--link", badLink), s.bot("Di", "--join", code, "--link", badLink)}
	for seat, p := range [...]page{ann, bo} {
		if got := p.playing(); got != seat {
			t.Fatalf("%s has seat %d, want %d", p.name, got, seat)
		}
		p.keyDown(attack)
		ann.until(p.name+"'s key held", func(s status) bool { return s.Match.Fighters[seat].Held != 0 })
		p.keyUp(attack)
	}

	joinedAt := ann.until("the fight under way", func(s status) bool { return s.Match.Confirmed > 5*tickRate }).Match.Confirmed
	bots = append(bots, s.bot("Ed", "--watch", code))
	flo := s.window("Flo", "--watch", code)
	if m := flo.until("the match", func(s status) bool { return s.Match.Phase == "watching" }).Match; m.Confirmed < joinedAt || m.Finished > 0 || len(m.Local) > 0 {
		t.Fatalf("Flo should watch the first match from frame %d on, with no seat: %+v", joinedAt, m)
	}
	agree(t, flo.player, ann.player, bo.player)
	ann.screenshot("fight")
	flo.screenshot("fight")

	// Three rounds may each run to their clock.
	const longestMatch = 5 * time.Minute
	var end report.Peer
	for i, b := range bots {
		got := b.result(longestMatch)
		t.Logf("%s: %+v", b.name, got)
		if i == 0 {
			end = got
		}
		if player := i < 2; got.Frame != end.Frame || got.Hash != end.Hash || got.Resyncs != 0 || player && got.Rollbacks == 0 {
			t.Errorf("%s should end at frame %d on hash %s, with no resync and, as a player, with rollbacks", b.name, end.Frame, end.Hash)
		}
	}
	for _, p := range [...]*player{ann.player, bo.player, flo.player} {
		p.onScreen("result")
		p.reads(" win")
		// Or else the bots might have ended a match of their own.
		for _, s := range p.seen() {
			if m := s.Match; m.Finished > 0 != (m.Confirmed >= int(end.Frame)) || m.Finished == 0 && len(m.Absent) > 0 {
				t.Fatalf("the bots' match had four players and ended at frame %d, but %s showed %+v", end.Frame, p.name, m)
			}
		}
	}
	agree(t, flo.player, ann.player, bo.player)
	bo.screenshot("result")
}
