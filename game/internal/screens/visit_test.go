//go:build !js

package screens

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/world"
)

// atGate opens a window at the open world's menu, with a line typed.
func (t *table) atGate(name, profile, line string) *player {
	p := t.open(ebitenrun.Launch{Name: name, Profile: profile, Server: t.server})
	t.Cleanup(func() {
		if p.visit != nil {
			p.leaveWorld()
		}
	})
	p.choose("Open world")
	p.focus("Line")
	p.update(ui.Input{Typed: line})
	return p
}

func TestFriendsMeetInALineAndLeave(t *testing.T) {
	table := onlineTable(t, server.World(wilds.Game()))
	ada, guest := table.atGate("Ada", "ada", " Line 12"), table.atGate("", "guest", "12")
	ada.choose("Hero", "Enter")
	ada.expect("world-entering", "Entering the world")
	ada.await("world")
	guest.choose("Enter")
	guest.await("world")
	ada.until("the guest", func() bool { return len(describeWorld(ada.visit, ada.chat).Players) == 1 })
	if w := describeWorld(ada.visit, ada.chat); w.Line != 12 || w.Hero != "Bram" || w.Players[0].Name != "Player 2" {
		t.Errorf("Ada sees %+v", w)
	}

	guest.update(ui.Input{Digit: 2})
	ada.press(ui.Accept)
	ada.update(ui.Input{Typed: "over here", Actions: ui.Accept})
	ada.until("both remarks", func() bool { return len(ada.chat.remarks) == 2 })
	ada.expect("world", "|Ada|over here|", "|Player 2|Nice!|")
	table.frames(3)
	if len(ada.chat.remarks) != 2 || ada.visit.scene.Emotes[2] != draw.EmoteOf("nice") {
		t.Errorf("Ada has heard %+v, and sees the emotes %v", ada.chat.remarks, ada.visit.scene.Emotes)
	}

	guest.until("its turn to speak", func() bool { return guest.chat.say("Thanks") == nil })
	ada.until("the thanks", func() bool { return len(ada.chat.remarks) == 3 })
	if r := ada.chat.remarks[2]; r.text != "Thanks" || r.emote != draw.NoEmote {
		t.Errorf("a typed word is heard as %+v", r)
	}

	// The switches answer to their keys and buttons only while they show.
	ada.update(ui.Input{Digit: 7})
	ada.press(ui.Stats)
	ada.update(ui.Input{Digit: 8})
	ada.click(switchButton(ada.sheet.Bottom(), 2))
	ada.expect("world", "kbit/s", "|Prediction|On|Interpolation|Off|Compensation|Off|")
	ada.press(ui.Back)
	ada.choose("Interpolation")
	ada.expect("world-menu", "Line 12", "Players: 2 of 40")
	if ada.prefs.switches != (world.Switches{NoCompensation: true}) {
		t.Errorf("the switches are %+v", ada.prefs.switches)
	}
	for _, text := range [...]string{"Chapter 1 of", "Stampede", "|Controls|Keys|"} {
		ada.choose("Show")
		ada.expect("world-menu", text)
	}

	ada.choose("Leave the world")
	ada.expect("world-leaving", "Saving your hero")
	ada.await("title")
	ada.expect("title", "Your hero is saved.")
	if strings.Contains(ada.words(), "Hunt together") {
		t.Error("the menu's hint shows under the notice")
	}
	ada.notices.clear()
	ada.expect("title", "Hunt together")
	guest.until("Ada gone", func() bool { return slices.Equal(describeWorld(guest.visit, guest.chat).Members, []string{"Player 2"}) })
	ada.choose("Open world")
	ada.expect("world-gate", "|Hero|Bram|")
	if saved, err := settings.Load(); saved.Hero != "Kestrel" || err != nil {
		t.Errorf("the guest came last as Kestrel, but the settings have %q, %v", saved.Hero, err)
	}

	twin := table.atGate("Twin", "guest", "")
	twin.choose("Hero", "Enter")
	twin.awaitNotice("Kestrel was still in the world. To be Bram, leave it and enter again.")
	guest.await("message")
	guest.expect("message", "Playing elsewhere", "--profile NAME", "Try again")
}

func TestChatGoesOnAfterARestartAndAnUnconfirmedSaveIsTold(t *testing.T) {
	table := newTable(t)
	config := server.Config{Loopback: true, Games: []server.Game{server.World(wilds.Game())}}
	listen := func() *server.Server {
		srv, err := server.Listen(config)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(srv.Close)
		table.server, config.Addr = srv.URL(), strings.TrimPrefix(srv.URL(), "http://")
		return srv
	}
	srv := listen()
	ada := table.atGate("Ada", "ada", "")
	ada.choose("Enter")
	ada.await("world")
	// Each connection numbers its remarks afresh, so these two are alike in every field.
	for n := 1; n <= 2; n++ {
		if n == 2 {
			srv = listen()
		}
		ada.until("a connection", func() bool { return ada.visit.number == n && len(ada.visit.view.World.Members) > 0 })
		ada.update(ui.Input{Digit: 1})
		ada.until("the greeting", func() bool { return len(ada.chat.remarks) == n })
		if words := ada.words(); !ada.visit.updated && strings.Contains(words, "Waiting for the server") {
			t.Errorf("a new connection says %q", words)
		}
		ada.until("a second of updates", func() bool { return ada.visit.updated })
		ada.visit.view.World.Stats.UpdatesPerSecond = 0 // of a copy
		ada.expect("world", "Waiting for the server")
		srv.Close()
		ada.until("the loss", func() bool { return ada.visit.view.Stage == ebitenrun.Linking })
	}
	ada.press(ui.Back)
	ada.focus("Leave the world")
	ada.expect("world-menu", "reconnecting", "as you were last saved")
	ada.press(ui.Accept)
	ada.await("message")
	ada.expect("message", "Save not confirmed")
}

func TestTheGateKeepsWhatWasTypedWhenItFails(t *testing.T) {
	table := onlineTable(t)
	p := table.atGate("Ada", "", "0")
	p.choose("Enter")
	p.expect("world-gate", "give a number from 1 to 999")
	p.focus("Line")
	p.update(ui.Input{Actions: ui.Erase | ui.Accept, Typed: "5"})
	p.await("message")
	p.expect("message", "No open world here")
	p.choose("Back")
	p.expect("world-gate", "|Line|5|")

	silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Cleanup(silent.Close)
	p.focus("Server")
	p.update(ui.Input{Pasted: silent.URL})
	p.choose("Enter", "Cancel")
	p.focus("Server")
	p.update(ui.Input{Pasted: notALobby(t)})
	p.choose("Enter")
	p.await("message")
	p.expect("message", "Server unreachable", "Try again")
}

func TestTheWorldByItsFlags(t *testing.T) {
	newTable(t)
	for args, want := range map[string]*lobby.Visit{
		"": nil, "--no-prediction": nil, "--world": {}, "--line １２": {Line: 12}, "--world --line= --hero RIME": {Options: "RIME"},
	} {
		cfg, err := configured(strings.Fields(args)...)
		if err != nil || (cfg.World == nil) != (want == nil) || want != nil && *cfg.World != *want {
			t.Errorf("%q leads to %+v, %v", args, cfg.World, err)
		}
	}
	if cfg, _ := configured("--no-interpolation", "--no-compensation"); cfg.Switches != (world.Switches{NoInterpolation: true, NoCompensation: true}) {
		t.Errorf("the switches are %+v", cfg.Switches)
	}
	for args, want := range map[string]string{
		"--line 1000": "from 1 to 999", "--line x": `no line "x"`, "--hero colossus": "use one of kestrel",
		"--world --join K7PM": "give none of", "--world --players 2": "one player a window",
		"--host --zone": "give neither", "--host --create duel": "give none of", "--world --passphrase x": "has no passphrase",
	} {
		if _, err := configured(strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", args, err, want)
		}
	}
}
