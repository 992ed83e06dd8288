//go:build !js

package screens

import (
	"slices"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby/server"
)

// ladderTable has a server with both ranked queues. Its duels need no draft.
func ladderTable(t *testing.T) *table {
	return onlineTable(t, server.Ranked(rules.Game(),
		server.Ladder{Name: "1v1", Seats: 2, Team: 0b01, Options: "duel time=15 heroes=Kestrel,Bram"},
		server.Ladder{Name: "2v2", Seats: 4, Team: rules.Queues()[1].Teams[0], Options: "pp_pp"},
	))
}

// seek enters a queue under a profile of its own, after turning the named choices once.
func (t *table) seek(name string, choices ...string) *player {
	p := t.open(ebitenrun.Launch{Name: name, Profile: name, Server: t.server})
	p.choose("Play online", "Find a match")
	p.choose(append(choices, "Search")...)
	return p
}

func TestACasualQueueMakesADuel(t *testing.T) {
	table := onlineTable(t)
	ada := table.seek("Ada")
	ada.await("search")
	ada.expect("search", "|Casual 1v1|", "|Time waited|0:", "|1 of 2|")
	table.seek("Bo").await("draft")
	ada.await("draft")
}

func TestASearchCountsPlayersAndCanBeCancelled(t *testing.T) {
	table := ladderTable(t)
	ada := table.seek("Ada", "Match", "Queue")
	bo := table.seek("Bo", "Match", "Queue")
	ada.awaitWords("|2 of 4|")
	ada.expect("search", "|Ranked 2v2|", "|Your rating|1500|", "Ratings from 1")
	bo.await("search")
	bo.choose("Cancel")
	bo.expect("find", "|Ranked|", "|2v2|")
	ada.awaitWords("|1 of 4|")
	ada.press(ui.Back)
	ada.expect("find")
}

func TestAQueueRefusesASharedKeyboard(t *testing.T) {
	p := onlineTable(t).visit("Ada")
	p.choose("Players on this keyboard", "Find a match", "Search")
	p.expect("find", oneToAQueue)
	if p.match != nil {
		t.Error("the search began")
	}
}

func TestFriendsQueueAsOneTeam(t *testing.T) {
	table := ladderTable(t)
	withWord := func(name, word string) *player {
		p := table.visit(name)
		p.choose("Find a match", "Queue")
		p.focus("Party word")
		p.update(ui.Input{Typed: word})
		p.choose("Search")
		return p
	}
	ada := withWord("Ada", "Tigers")
	ada.awaitWords("|Waiting for your party|")
	table.seek("Cy", "Queue")
	table.seek("Di", "Queue")
	ada.awaitWords("|Others searching: 2|")
	bo := withWord("Bo", "tigers ")
	bo.await("draft")
	ada.await("draft")
	if team := ada.match.view.Roster.Self.Seats | bo.match.view.Roster.Self.Seats; !slices.Contains(rules.Queues()[1].Teams, team) {
		t.Errorf("the friends have the seats %v", team)
	}
}
