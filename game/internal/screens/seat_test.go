//go:build !js

package screens

import (
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

func TestEscapeInTheRoomAsksFirst(t *testing.T) {
	table := onlineTable(t)
	ada := table.gather("duel", "Ada")[0]
	invitation := ada.match.view.Invitation
	ada.press(ui.Back)
	ada.expect("question", "invitation will stop working")
	ada.press(ui.Back)
	ada.expect("room")

	bo := table.stage("Bo", ebitenrun.Launch{Entry: session.Entry{Way: session.Join, Text: invitation}})
	bo.await("room")
	bo.press(ui.Back)
	bo.expect("question", "Your seat will be open")
	bo.choose("Leave")
	bo.expect("title")
}

func TestASpectatorsAddressLeadsToItsRoom(t *testing.T) {
	table := onlineTable(t)
	ada, cy := table.host("Ada"), table.visit("Cy")
	cy.choose("Watch a match")
	cy.update(ui.Input{Pasted: table.server + "/?watch=" + ada.match.view.Code, Actions: ui.Accept})
	cy.until("an answer", func() bool { return cy.nav.top().name() != "connecting" })
	cy.expect("room", "|Ada|")
}

// afterARankedMatch returns two players who are back in its room.
func afterARankedMatch(t *testing.T) (ada, bo *player) {
	ladder := server.Ladder{Name: "1v1", Seats: 2, Options: quickDuel, Team: sim.SeatsOf(0)}
	table := onlineTable(t, server.Ranked(rules.Game(), ladder))
	queue := ebitenrun.Launch{Entry: session.Entry{Way: session.Ranked, Text: "1v1"}}
	ada, bo = table.stage("Ada", queue), table.stage("Bo", queue)
	ada.await("fight")
	bo.await("fight")
	bo.press(ui.Back)
	bo.choose("Leave the match", "Forfeit")
	ada.reads("|Ready|")
	bo.reads("|Ready|")
	return ada, bo
}

func TestARematchAfterARankedMatchSaysThatItIsUnranked(t *testing.T) {
	ada, bo := afterARankedMatch(t)
	ada.focus("Ready")
	ada.expect("room", "unranked")
	ada.choose("Ready")
	bo.choose("Ready")
	ada.awaitNotice("This match is unranked.")

	for _, p := range []*player{ada, bo} {
		p.await("fight")
		p.press(ui.Back)
		p.choose("Back to room")
	}
	for _, p := range []*player{ada, bo} {
		p.reads("|Find a ranked match|")
	}
	ada.choose("Find a ranked match")
	ada.await("search")
	ada.expect("search", "|Ranked 1v1|")
}
