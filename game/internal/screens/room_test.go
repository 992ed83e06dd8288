//go:build !js

package screens

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

const quickDuel = "duel map=shrine heroes=kestrel,bram"

// stage opens a window whose player has a profile of its own, and has to choose Ready.
func (t *table) stage(name string, launch ebitenrun.Launch) *player {
	launch.Name, launch.Profile, launch.Server, launch.Staging = name, name, t.server, true
	return t.open(launch)
}

// gather opens a room, with its host first.
func (t *table) gather(options string, names ...string) (players []*player) {
	launch := ebitenrun.Launch{Entry: session.Entry{Way: session.Create, Text: options}}
	for _, name := range names {
		p := t.stage(name, launch)
		p.await("room")
		players, launch = append(players, p), ebitenrun.Launch{Entry: session.Entry{Way: session.Join, Text: p.match.view.Code}}
	}
	players[0].until("everyone", func() bool { return len(players[0].match.view.Roster.Members) == len(names) })
	return players
}

func (p *player) reads(text string) {
	p.t.Helper()
	p.until(text, func() bool { return strings.Contains(p.words(), text) })
}

// readyUp needs players who have seen the room's latest change, since it clears the marks made before.
func readyUp(players ...*player) {
	for _, p := range players {
		p.reads("|Choose Ready")
		p.choose("Ready")
	}
}

func TestTheHostArrangesTheRoom(t *testing.T) {
	table := onlineTable(t)
	players := table.gather("pp_pp", "Ada", "Bo", "Cy")
	ada, bo, cy := players[0], players[1], players[2]
	seatOf := func(p *player, want sim.Seat) {
		t.Helper()
		p.until("the new seat", func() bool { return p.match.view.Roster.Self.Seats == sim.SeatsOf(want) })
	}
	if team := ada.match.view.Roster.Spec.Team; team != sim.SeatsOf(0, 1) {
		t.Errorf("the first team has seats %v", team)
	}

	bo.click(seatRow(ada.match.options().Mode.Table(), rosterCorner, 3))
	seatOf(bo, 3)
	cy.reads("|Ada|host|Open seat|")
	cy.choose("Change seat", "Move to seat 2")
	seatOf(cy, 1)
	cy.choose("Done")
	ada.choose("Players", "Move to seat 4")
	seatOf(bo, 0)
	ada.choose("Done", "Start now")
	ada.awaitNotice("Not every player is ready.")

	bo.choose("Ready")
	bo.reads("|Cancel ready|")
	ada.choose("Match options", "Mode", "Public", "Apply")
	ada.awaitNotice("Raid seats 2 players, and the room has 3")
	ada.choose("Cancel")

	ada.click(seatRow(ada.match.options().Mode.Table(), rosterCorner, 1))
	ada.choose("Remove from the room")
	ada.expect("question", "Cy will not be able to come back")
	ada.choose("Remove")
	cy.await("message")
	cy.expect("message", "Removed from the room")
	if strings.Contains(cy.words(), "Try again") {
		t.Error("Cy is offered a retry")
	}
	bo.awaitNotice("Cy was removed by the host.")
	ada.until("Cy gone", func() bool { return len(ada.match.view.Roster.Members) == 2 })

	ada.choose("Done", "Match options", "Mode", "Map", "Public", "Apply")
	bo.reads("|Raid|Dusk Shrine|180 s a round|Public|")
	if roster := bo.match.view.Roster; roster.Self.Ready || roster.Spec.Team != 0 {
		t.Errorf("after the change: %+v", roster)
	}
}

func TestEveryoneIsBackInTheRoomAfterAMatch(t *testing.T) {
	table := onlineTable(t)
	players := table.gather("duel", "Ada", "Bo")
	ada, bo := players[0], players[1]
	readyUp(ada)
	ada.reads("Waiting for Bo to be ready")
	readyUp(bo)
	bo.draft(ada)
	ada.await("fight")
	scene := ada.match.scene

	ada.press(ui.Back)
	ada.choose("Back to room")
	ada.reads("Bo is still in the match")
	if strings.Contains(ada.words(), "|Start now|") {
		t.Error("Ada can start while Bo plays")
	}
	bo.press(ui.Back)
	bo.choose("Back to room")
	ada.reads("|Choose Ready")
	ada.choose("Players", "Move to seat 2", "Done")
	bo.reads("|Bo|you|Ada|host|")
	ada.reads("|Bo|Ada|you, host|")

	readyUp(ada, bo)
	ada.await("draft")
	if m := ada.match; m.room.number != 2 || m.scene == scene || m.players.Local != sim.SeatsOf(1) || m.players.Names[0] != "Bo" {
		t.Errorf("match %d has the roster %+v", m.room.number, m.players)
	}
}

// resultOver puts the result screen over a fight, which would take a minute to win.
// The window must not run another frame of its own.
func (p *player) resultOver() *result {
	p.t.players = slices.DeleteFunc(p.t.players, func(other *player) bool { return other == p })
	r := &result{nav: &p.nav, match: p.match, recovery: &p.recovery}
	p.nav.push(r)
	return r
}

// step runs one frame of a result from resultOver.
func (r *result) step(t *table) {
	t.frame()
	r.match.session.Update()
	if r.match.view.Confirmed != nil {
		r.match.view.Confirmed.Phase = rules.PhaseResult
		r.update(new(ui.Input))
	}
}

func TestTheResultFollowsAPlayerWhoHasGoneBack(t *testing.T) {
	table := onlineTable(t)
	players := table.gather(quickDuel, "Ada", "Bo")
	ada, bo := players[0], players[1]
	readyUp(ada, bo)
	ada.await("fight")
	bo.await("fight")
	result := ada.resultOver()
	result.step(table)
	ada.expect("result", "|Rematch|Back to room|Leave|")

	bo.press(ui.Back)
	bo.choose("Back to room")
	bo.until("Ada to be told", func() bool { result.step(table); return !result.followAt.IsZero() })
	ada.expect("result", "Bo is back in the room. You follow in")
	if strings.Contains(ada.words(), "Rematch") {
		t.Error("a rematch is still on offer")
	}
	result.followAt = time.Now().Add(-time.Second)
	result.step(table)
	table.players = append(table.players, ada)
	ada.reads("|Choose Ready")
}

func TestNamesakesShareARoom(t *testing.T) {
	table := onlineTable(t)
	ada := table.gather("duel", "Ada")[0]
	twin := table.open(ebitenrun.Launch{Name: "Ada", Entry: session.Entry{Way: session.Join, Text: ada.match.view.Invitation}, Staging: true})
	ada.reads("|Ada 2|")
	twin.reads("|Ada 2|")
}

func TestRatingText(t *testing.T) {
	result := func(member lobby.MemberID, outcome lobby.Outcome, change int) lobby.Result {
		return lobby.Result{Member: member, Name: "Bo", Outcome: outcome, Rating: 1500 + change, Change: change}
	}
	for want, results := range map[string][]lobby.Result{
		"Checking the result…":                                          nil,
		"You lost. Your rating is now 1488 (-12).":                      {result(1, lobby.Lost, -12), result(2, lobby.Won, 12)},
		"Bo forfeited. You won. Your rating is now 1512 (+12).":         {result(1, lobby.Won, 12), result(2, lobby.Forfeited, -12)},
		"The match is unrated for you, so your rating stays as it was.": {result(1, lobby.Unrated, 0)},
	} {
		if got := ratingText(&lobby.Roster{Self: lobby.Member{ID: 1}, Results: results}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestForfeitingARankedMatch(t *testing.T) {
	ladder := server.Ladder{Name: "1v1", Seats: 2, Options: quickDuel, Team: sim.SeatsOf(0)}
	table := onlineTable(t, server.Ranked(rules.Game(), ladder))
	queue := ebitenrun.Launch{Entry: session.Entry{Way: session.Ranked, Text: "1v1"}}
	ada, bo := table.stage("Ada", queue), table.stage("Bo", queue)
	ada.await("fight")
	bo.await("fight")
	result := ada.resultOver()
	result.step(table)
	ada.expect("result", "Checking the result")
	if strings.Contains(ada.words(), "Rematch") {
		t.Error("a ranked match offers a rematch")
	}
	ada.nav.back()
	table.players = append(table.players, ada)

	bo.press(ui.Back)
	bo.choose("Leave the match", "Keep playing", "Leave the match")
	bo.expect("question", "counts as a loss")
	bo.choose("Forfeit")
	bo.reads("You forfeited, which counts as a loss. Your rating is now 1338 (-162).")
	ada.reads("Bo forfeited. You won. Your rating is now 1662 (+162).")
	ada.expect("room", "Forfeited, 1338 (-162)")
}
