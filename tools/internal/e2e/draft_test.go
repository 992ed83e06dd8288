//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

// Ann never fights back, so she loses each round and brings in all her heroes.
func TestRelayFromTheTitleToARematch(t *testing.T) {
	s := serve(t)
	ann := newBrowser(t).play(s, "Ann", "")
	code := ann.createByMenu(option{"Mode", "Relay"}, option{"AI level", "Hard"}, option{"Time limit", "15 s"}, option{"Map", "Shrine"})
	s.bot("Bo", "--join", code, "--ticks", "100000")

	for i, hero := range ann.draftRelay("Sorrel") {
		m := ann.until("the next round", func(s status) bool { return s.Match.Round == i+1 }).Match
		if m.Heroes[0] != hero || m.Heroes[1] != m.Lineups[1][0] {
			t.Fatalf("round %d is between %q, of the lineups %q", m.Round, m.Heroes, m.Lineups)
		}
	}
	if result := ann.onScreen("result"); !result.says("Bo wins") || !result.says("3 – 0") || result.Match.Finished != 1 {
		t.Fatalf("Bo should have won the first match 3 – 0: %+v", result)
	}
	ann.reads("Rematch offered by Bo")
	ann.screenshot("result")

	ann.choose("Rematch")
	lineup := ann.draftRelay("Bram")
	if m := ann.fighting().Match; m.Finished != 1 || m.Round != 1 || m.Heroes[0] != lineup[0] || len(m.Absent) > 0 || m.Resyncs != 0 {
		t.Fatalf("the rematch should begin with %s against Bo, and no resync: %+v", lineup[0], m)
	}
}

// draftRelay plays the first seat's part in a relay's draft, and returns its picks.
func (p *player) draftRelay(ban string) (lineup []string) {
	p.t.Helper()
	p.reads("Your turn: ban")
	p.pointAt(ban)
	p.takes(ban, func() { p.tap(enter) }, func(s status) bool { return s.says("Bans " + ban) })
	for len(lineup) < 3 {
		turn := p.until("a turn to pick", func(s status) bool {
			return s.says("Your turn: pick") && len(s.Match.Lineups[0]) == len(lineup)
		})
		if _, open := turn.Targets[ban]; open {
			p.t.Fatalf("%s is banned, and still on offer", ban)
		}
		lineup = append(lineup, otherCard(turn))
		p.pick(lineup[len(lineup)-1])
	}

	end := p.until("the last pick", func(s status) bool { return len(s.Match.Lineups[1]) == 3 })
	p.screenshot("draft")
	picked := slices.Compact(slices.Sorted(slices.Values(slices.Concat(end.Match.Lineups[:]...))))
	isBanned := func(hero string) bool { return end.says("Bans " + hero) }
	if !slices.Equal(end.Match.Lineups[0], lineup) || len(picked) != 6 || slices.ContainsFunc(picked, isBanned) {
		p.t.Fatalf("%s picked %q, and the draft gave %q and showed %q", p.name, lineup, end.Match.Lineups, end.Text)
	}
	return lineup
}

// otherCard returns the rightmost open card but the one that has the focus.
func otherCard(s status) (hero string) {
	row, x := s.Targets[s.Focus][1], 0.0
	for label, at := range s.Targets {
		if label != s.Focus && at[1] == row && at[0] > x {
			hero, x = label, at[0]
		}
	}
	return hero
}
