//go:build !js

package screens

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay/lobby"
)

func (p *player) say(text string) {
	p.press(ui.Talk)
	p.update(ui.Input{Typed: text, Actions: ui.Accept})
}

func TestChatInTheRoomAndTheMatch(t *testing.T) {
	table := onlineTable(t)
	players := table.gather(quickDuel, "Ada", "Bo")
	ada, bo := players[0], players[1]
	cy := table.watch("Cy", ada)
	ada.reads("1 watching: Cy")

	if err := cy.match.session.Room().Emote("shrug"); err != nil {
		t.Fatal(err)
	}
	cy.say("<b>%s 你好")
	ada.reads("|Cy|<b>%s 你好|")
	if len(ada.chat.remarks) != 1 {
		t.Errorf("an unknown emote was kept: %+v", ada.chat.remarks)
	}

	// A line that is under way outlasts the start of the match.
	readyUp(ada)
	ada.press(ui.Talk)
	ada.update(ui.Input{Typed: "good "})
	readyUp(bo)
	ada.await("fight")
	ada.update(ui.Input{Typed: "luck", Actions: ui.Accept})
	ada.say("again")
	ada.awaitNotice(sentence(lobby.ErrTooSoon))
	if ada.chat.field.Text != "again" {
		t.Error("the line that came too soon is lost")
	}
	ada.press(ui.Back)
	cy.await("fight")
	cy.reads("|Ada|good luck|")

	bo.await("fight")
	bo.update(ui.Input{Digit: 6})
	ada.until("Bo's emote", func() bool { return ada.match.players.Emotes[1] == draw.EmoteOf("gg") })
	ada.press(ui.Talk)
	ada.click(layOutChat(true).buttons[muteButton])
	table.frame()
	if words := ada.words(); ada.match.players.Emotes[1] != draw.NoEmote || strings.Contains(words, "你好") || !strings.Contains(words, "good luck") {
		t.Errorf("muted, Ada sees %s", words)
	}
	if saved, err := settings.Load(); !saved.Mute || err != nil {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

func TestTypingLetsGoOfTheButtons(t *testing.T) {
	ada := onlineTable(t).gather(quickDuel, "Ada")[0]
	ada.choose("Start now")
	ada.await("fight")
	held := func() rules.Input { return ada.match.view.Current.Fighters[0].Held }
	running := controls.Frame{Held: []ebiten.Key{ebiten.KeyD}}
	ada.step(running)
	ada.until("the run", func() bool { return held() == rules.Right })
	ada.step(controls.Frame{Held: running.Held, Pressed: []ebiten.Key{ebiten.KeyT}, Typed: "t"})
	ada.step(controls.Frame{Held: running.Held, Pressed: []ebiten.Key{ebiten.KeyJ}, Typed: "j"})
	ada.until("no button", func() bool { return held() == 0 })
	if text := ada.chat.field.Text; text != "j" {
		t.Errorf("typed %q", text)
	}
}

func TestAGamepadChats(t *testing.T) {
	ada := onlineTable(t).gather("duel", "Ada")[0]
	press := func(buttons ...controls.PadButtons) {
		for _, button := range buttons {
			ada.step(controls.Frame{Pads: []controls.Pad{{}}})
			ada.words()
			ada.step(controls.Frame{Pads: []controls.Pad{{Buttons: button}}})
		}
	}
	press(controls.PadRS, controls.PadRight, controls.PadA)
	ada.reads("|Ada|Nice!|")
	// The keypad opens on A, and Done is to the left of its last row's first key.
	press(controls.PadRS, controls.PadUp, controls.PadA, controls.PadA, controls.PadUp, controls.PadUp, controls.PadLeft, controls.PadA)
	ada.reads("|Ada|A|")
}

func TestRemarksStayInTheirBox(t *testing.T) {
	var s ui.Sheet
	s.Begin(window)
	defer s.End()
	const width = 340
	for _, text := range []string{strings.Repeat("W", 200), strings.Repeat("漢", 200), strings.Repeat("a bc ", 40)} {
		said := remark{from: lobby.Member{Name: strings.Repeat("W", lobby.MaxNameLength)}, text: text}
		for limit := 1; limit <= 4; limit++ {
			rows := layOut(&s, []remark{said, said}, width, limit)
			if size := feedSize(&s, rows); len(rows) != limit || size.X > width+24 || rows[0].name == "" || !strings.HasSuffix(rows[limit-1].words, "…") {
				t.Errorf("%d rows of %.9q take %v: %+v", limit, text, size, rows)
			}
		}
	}
}
