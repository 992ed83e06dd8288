//go:build e2e

package e2e

import (
	"slices"
	"strings"
)

// focusOn moves down a menu to an item.
func (p *player) focusOn(label string) {
	p.t.Helper()
	var passed []string
	for focus := p.until("a menu", func(s status) bool { return s.Focus != "" }).Focus; focus != label; {
		if slices.Contains(passed, focus) {
			p.t.Fatalf("%s's menu has %q, and no %q", p.name, passed, label)
		}
		passed = append(passed, focus)
		p.tap(down)
		focus = p.until("the next item", func(s status) bool { return s.Focus != focus }).Focus
	}
}

// choose presses an item of a menu.
func (p *player) choose(label string) {
	p.t.Helper()
	p.focusOn(label)
	p.tap(enter)
}

// option is a row of a menu, and a part of the value that it should show.
type option struct{ label, value string }

// plainDuelOptions are those of plainDuel that a menu offers.
var plainDuelOptions = []option{{"Time limit", "300"}, {"Map", "Shrine"}}

// turnTo calls step until the row shows the value.
func (p *player) turnTo(o option, step func()) {
	p.t.Helper()
	var passed []string
	for value := p.now().value(o.label); !strings.Contains(value, o.value); {
		if slices.Contains(passed, value) {
			p.t.Fatalf("%s offers %q, and no %q", o.label, passed, o.value)
		}
		passed = append(passed, value)
		step()
		value = p.until("the next value of "+o.label, func(s status) bool { return s.value(o.label) != value }).value(o.label)
	}
}

// createByMenu goes from the title to a new room, and returns its code.
func (p *player) createByMenu(options ...option) string {
	p.t.Helper()
	p.onScreen("title")
	p.choose("Play online")
	p.onScreen("online")
	p.choose("Create a room")
	p.onScreen("create")
	for _, o := range options {
		p.focusOn(o.label)
		p.turnTo(o, func() { p.tap(right) })
	}
	p.choose("Create")
	return p.onScreen("room").Room
}

// joinByMenu goes from the title to the code's field, and types it in lower case.
func (p *player) joinByMenu(code string) {
	p.t.Helper()
	p.onScreen("title")
	p.choose("Play online")
	p.onScreen("online")
	p.choose("Join a room")
	p.onScreen("code")
	for _, letter := range strings.ToLower(code) {
		p.tap(key(letter))
	}
	p.reads(code)
	p.tap(enter)
}

// playABot goes from the title through the draft, to a fight.
func (p *player) playABot() status {
	p.t.Helper()
	p.onScreen("title")
	p.choose("Play a bot")
	p.pick("Kestrel")
	return p.fighting()
}

// pick takes a hero in a draft, once it is the player's turn.
func (p *player) pick(hero string) {
	p.t.Helper()
	p.reads("Your turn: pick")
	p.pointAt(hero)
	p.takes(hero, func() { p.tap(enter) }, hasPicked(hero))
}

func hasPicked(hero string) func(status) bool {
	return func(s status) bool { return slices.Contains(s.Match.Lineups[s.Match.Local[0]], hero) }
}

// pointAt moves along the draft's cards to a hero's.
func (p *player) pointAt(hero string) {
	p.t.Helper()
	for now := p.now(); now.Focus != hero; {
		card, open := now.Targets[hero]
		if !open {
			p.t.Fatalf("%s cannot choose %s", p.name, hero)
		}
		if card[0] < now.Targets[now.Focus][0] {
			p.tap(left)
		} else {
			p.tap(right)
		}
		now = p.until("the next card", func(s status) bool { return s.Focus != now.Focus })
	}
}

// takes checks that it is press which takes a hero's card, and not the end of the
// turn, which would take the same one.
func (p *player) takes(hero string, press func(), taken func(status) bool) {
	p.t.Helper()
	const halfATurn = 10 * tickRate
	from := p.now().Match.Confirmed
	press()
	if ticks := p.until(hero+" taken", taken).Match.Confirmed - from; ticks > halfATurn {
		p.t.Fatalf("%s was taken only %d ticks after %s chose", hero, ticks, p.name)
	}
}
