//go:build !js

package screens

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

func TestANewPlayerIsAskedForANameOnce(t *testing.T) {
	for _, typed := range []string{"Ada", ""} {
		p := newTable(t).open(ebitenrun.Launch{})
		p.prefs.needsName = true
		p.choose("Play online")
		p.expect("name")
		p.update(ui.Input{Typed: typed, Actions: ui.Accept})
		p.expect("online")
		if saved, err := settings.Load(); err != nil || saved.Name == "" || saved.Name != p.prefs.launch.Name || typed != "" && saved.Name != typed {
			t.Errorf("after typing %q, the stored name is %q: %v", typed, saved.Name, err)
		}
		p.press(ui.Back)
		p.choose("Open world")
		p.expect("world-gate")
	}
}

func TestALaunchIntoARoomGetsANameWithoutWaiting(t *testing.T) {
	table := onlineTable(t)
	launch := ebitenrun.Launch{Server: table.server, Loopback: true, LocalPlayers: 1, Entry: session.Entry{Way: session.Create, Text: quickDuel}}
	p := &player{New(Config{Launch: launch, NeedsName: true}), table}
	table.players = append(table.players, p)
	defer p.leaveMatch()
	p.await("room")
	if name := p.match.view.Roster.Self.Name; name == "" {
		t.Error("the player has no name")
	}
}

func (t *table) watch(name string, of *player) *player {
	p := t.stage(name, ebitenrun.Launch{Entry: session.Entry{Way: session.Watch, Text: of.match.view.Code}})
	p.await("room")
	return p
}

func TestASpectatorTakesAnOpenSeatAndKeepsTheChat(t *testing.T) {
	table := onlineTable(t)
	ada := table.gather(quickDuel, "Ada")[0]
	cy := table.watch("Cy", ada)
	ada.say("Come and play")
	cy.reads("Come and play")
	cy.choose("Take a seat")
	cy.until("a seat", func() bool { return cy.match.view.Roster.Self.Seats == sim.SeatsOf(1) })
	cy.expect("room", "Come and play", "|Ready|")
	ada.reads("No one is watching")
}

func TestASpectatorKeepsTheResultWhenThePlayersLeave(t *testing.T) {
	table := onlineTable(t)
	ada := table.gather(fmt.Sprint("last heroes=kestrel,bram,rime,cinder,kestrel,bram,rime,cinder time=", rules.MinSeconds), "Ada")[0]
	cy := table.watch("Cy", ada)
	ada.choose("Start now")
	cy.await("result")
	ada.expect("result")
	ada.choose("Leave")
	cy.until("the room to close", func() bool { return cy.match == nil })
	cy.expect("result", "|Ada|", "The players have left")
	cy.choose("Continue")
	cy.expect("message")
}

func TestAWinnerWhoLeftHasOneNameForEarlyAndLateSpectators(t *testing.T) {
	var state rules.State
	rules.Game().Rules.Init(&state, rules.ModeID(0).Defaults().Setup(1))
	state.Phase, state.Absent, state.Last.Winner = rules.PhaseFight, sim.SeatsOf(1), 1
	var early, late players
	early.Names[1], early.people = "Bo", sim.SeatsOf(1)
	for _, p := range []*players{&early, &late} {
		p.learn(&view{Confirmed: &state})
		if got := verdict(&state, p); got != "Bot wins" {
			t.Errorf("one reads %q", got)
		}
	}
}

func TestTheNoticeNamesTheHostThatTheRoomHas(t *testing.T) {
	table := onlineTable(t)
	players := table.gather("pp_pp map=shrine heroes=kestrel,bram,rime,cinder", "Ada", "Bo", "Cy")
	ada, bo, cy := players[0], players[1], players[2]
	readyUp(cy)
	cy.reads("|Cancel ready|")
	// Cy then has the lower seat, and so would host the match, while Bo came first.
	bo.choose("Change seat", "Move to seat 4", "Done")
	cy.until("Ready to be cleared by the change of teams", func() bool { return cy.match.view.Roster.Members[2].Name == "Bo" && !cy.match.view.Roster.Self.Ready })
	bo.until("the new seat", func() bool { return bo.match.view.Roster.Self.Seats == sim.SeatsOf(3) })
	readyUp(bo, cy)
	ada.until("both ready", func() bool { m := ada.match.view.Roster.Members; return m[1].Ready && m[2].Ready })
	ada.choose("Start now")
	ada.await("fight")
	cy.await("fight")
	ada.press(ui.Back)
	ada.choose("Leave the match")
	cy.awaitNotice("Bo is now the host.")
	bo.awaitNotice("You are now the host.")
}

func TestASearcherFightsTheAIUntilAMatchIsFound(t *testing.T) {
	table := onlineTable(t)
	ada := table.seek("Ada")
	ada.await("search")
	ada.choose("Fight the AI meanwhile")
	warm := ada.nav.top().(*warmUp)
	ada.until("the fight to run", func() bool { return warm.own.view.Status.Frame > 10 })
	ada.expect("warm-up")
	bo := table.seek("Bo")
	ada.until("the draft, though she keeps jumping", func() bool {
		ada.press(ui.Accept)
		return ada.match == nil || ada.nav.top().name() == "draft"
	})
	ada.expect("draft")
	bo.await("draft")
}

func TestLeavingInTheDraftSavesNoReplay(t *testing.T) {
	p := newTable(t).open(ebitenrun.Launch{})
	p.choose("Play a bot")
	p.await("draft")
	p.until("confirmed frames", func() bool { return p.match.view.Status.Confirmed > 30 })
	left := p.match.session
	p.leaveMatch()
	left.Wait()
	if files, err := session.SavedFiles(rules.Name); len(files) != 0 || err != nil {
		t.Errorf("the saved files are %v: %v", files, err)
	}
}

func TestTheChatScrollsBackToItsFirstRemark(t *testing.T) {
	p := onlineTable(t).gather(quickDuel, "Ada")[0]
	for i := range 40 {
		p.chat.add(remark{text: fmt.Sprintf("<%d>", i), team: -1})
	}
	p.press(ui.Talk)
	if words := p.words(); strings.Contains(words, "<0>") || !strings.Contains(words, "<39>") {
		t.Fatal(words)
	}
	for range 50 {
		p.press(ui.Up)
	}
	p.expect("room", "<0>")
}

func TestTheLabOpensFromTheTitle(t *testing.T) {
	p := newTable(t).open(ebitenrun.Launch{})
	p.choose("Netcode lab")
	p.expect("lab", "What the server has")
	p.press(ui.Back)
	p.expect("title")
}
