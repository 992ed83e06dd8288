package worldtest

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/retick/retick/game"
)

var partySeeds = flag.Uint64("parties", 1, "how many seeds to play hosted worlds with")

func TestNoKillDuplicatesOrLosesAnItem(t *testing.T) {
	for seed := range *partySeeds {
		detail, err := hostedCheck(seed + 2).run(t.Context())
		t.Log(detail)
		if err != nil {
			t.Error(err)
		}
	}
}

// forgetful rules leave a list out of their saves.
type forgetful struct {
	arenaRules
	list string
}

func (r forgetful) Save(p *arenaPlayer) []byte {
	return regexp.MustCompile(`,"`+r.list+`":\[[^]]*]`).ReplaceAll(r.arenaRules.Save(p), nil)
}

func TestThePartyFindsPlantedFaults(t *testing.T) {
	forgetting := func(list string) *hostedRun {
		return newHostedRun(amended(game.World(), func(rules arenaRules) arenaRules { return forgetful{rules, list} }), 1)
	}
	hasty := newHostedRun(game.World(), 1)
	hasty.hasty = true
	for fault, c := range map[string]struct {
		hostedRun *hostedRun
		says      string
	}{
		"saves without receipts":            {forgetting("receipts"), "duplicated"},
		"saves without parcels":             {forgetting("parcels"), "lost"},
		"a save called stored before it is": {hasty, "items are"},
	} {
		if _, err := c.hostedRun.run(t.Context()); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", fault, err, c.says)
		}
	}
}
