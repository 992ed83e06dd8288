//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

const openChat key = "t"

func (p *player) hears(from, text string) {
	p.t.Helper()
	p.until(from+" say "+text, func(s status) bool { return slices.Contains(s.Lobby.Chat, remark{from, text}) })
}

// say types a word of small letters into the chat.
func (p *player) say(opener key, word string) {
	p.t.Helper()
	p.tap(opener)
	p.until("the chat open", func(s status) bool { return s.Lobby.Typing })
	for _, letter := range word {
		p.tap(key(letter))
	}
	p.until(word+" typed", func(s status) bool { return slices.Contains(s.Text, word) })
	p.tap(enter)
	p.hears(p.name, word)
}

func TestReadyChatPlayAndBackInTheRoom(t *testing.T) {
	s := serve(t)
	ann := newBrowser(t).stage(s, "Ann", creating(plainDuel))
	code := ann.onScreen("room").Room
	bo := s.window("Bo", "--join", code, "--ready=false")
	bo.onScreen("room")
	ann.say(openChat, "welcome")
	bo.hears("Ann", "welcome")

	ann.choose("Ready")
	bo.until("Ann ready", func(s status) bool { return s.Screen == "room" && s.Lobby.Members[0].Ready })
	bo.screenshot("room")
	bo.choose("Ready")
	ann.fighting()
	bo.fighting()

	// Each of these letters is one of a fighter's keys.
	bo.say(enter, "walks")
	ann.hears("Bo", "walks")
	ann.tap("6")
	bo.hears("Ann", "Good game")
	bo.screenshot("fight")
	agree(t, ann.player, bo.player)
	for _, s := range ann.seen() {
		if held := s.Match.Fighters[1].Held; held != 0 {
			t.Fatalf("Bo's typing held the buttons %b", held)
		}
	}

	for _, p := range [...]*player{ann.player, bo.player} {
		p.tap(escape)
		p.onScreen("pause")
		p.choose("Back to room")
		if got := p.onScreen("room").Room; got != code {
			t.Fatalf("%s is in room %s, want %s", p.name, got, code)
		}
	}
	for _, p := range [...]*player{ann.player, bo.player} {
		p.reads("Choose Ready")
		p.choose("Ready")
	}
	for _, p := range [...]*player{ann.player, bo.player} {
		p.until("a second match", func(s status) bool { return s.Match.Number == 2 && s.Match.RulesPhase == "fight" })
	}
}
