package screens

import (
	"fmt"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
)

func (a *App) enterWorld(asked lobby.Visit) {
	a.beginVisit(worldRequest(asked), asked, func(input func() wilds.Input) *worldSession {
		return ebitenrun.EnterWorld(wilds.Client(), a.prefs.launch, asked, input)
	})
}

// zoneRequest enters a line of zone rounds.
type zoneRequest lobby.Visit

func (r zoneRequest) carryOut(a *App) {
	a.beginVisit(r, lobby.Visit(r), func(input func() wilds.Input) *worldSession {
		return ebitenrun.EnterWorld(wilds.ZoneClient(), a.prefs.launch, lobby.Visit(r), input)
	})
}

func (a *App) beginVisit(again request, asked lobby.Visit, enter func(input func() wilds.Input) *worldSession) {
	a.visit = newVisit(again, asked, &a.prefs.switches, enter)
	a.nav.enter()
	a.nav.show(&worldWait{nav: &a.nav, visit: a.visit})
}

// stepWorld steps the visit, and brings up the screen for the stage that it is at.
func (a *App) stepWorld(in *ui.Input) {
	v, now := a.visit, a.situation()
	a.notices.raised = now.showsFight
	v.advance(&a.controls, now.fighting)
	a.network.advertiseWorld(v.view.Rooms)
	switch {
	case v.view.Stage == ebitenrun.Over:
		a.endVisit()
		in.Consume() // it was meant for the screen that has gone
		return
	case v.view.Visits != v.number && !v.leaving:
		a.arrive(in)
	}
	if v.scene == nil {
		return
	}
	for _, said := range v.unheard() {
		if said.From == 0 { // the server
			a.notices.add(said.Text)
		} else {
			a.chat.heard++
			a.chat.add(v.hear(said, a.prefs.mute))
		}
	}
	a.notices.add(v.orders.follow(&v.view.World.Hero, v.nameOf))
	if v.view.World.Hero.Experience > 0 && !v.view.Hosted && !v.inZone() { // a recovery code leads only to a server's hero
		a.notices.add(a.recovery.earned())
	}
}

// arrive takes in a new connection.
func (a *App) arrive(in *ui.Input) {
	v := a.visit
	here, first := v.view.World, v.scene == nil
	if v.asked.Line != 0 && here.Line != v.asked.Line {
		a.notices.add(otherLineText(v.asked.Line, here.Line, first))
	}
	v.connect(draw.NewWilds(a.nav.speaker))
	if !first {
		return
	}
	hero := here.Hero.Hero.Table().Name
	if asked, err := rules.ParseHero(v.asked.Options); err == nil && asked != here.Hero.Hero {
		a.notices.add(fmt.Sprintf("%s was still in the world. To be %s, leave it and enter again.", hero, asked.Table().Name))
	}
	a.prefs.keepHero(hero)
	if !v.hosting() { // which needs no server
		a.keepServer(v.view.Server)
	}
	if !v.view.Hosted {
		a.notices.add(a.recovery.warning())
	}
	a.chat = &chat{
		nav: &a.nav, prefs: &a.prefs, say: v.session.Say,
		emote: func(e draw.Emote) error { return v.session.Say(emoteCommand + e.Word()) },
	}
	a.chat.resume(&a.tab, fmt.Sprint(v.view.Server, v.inZone(), v.heading()))
	a.nav.show(&roaming{nav: &a.nav, visit: v, controls: &a.controls, chat: a.chat, stats: &a.stats})
	in.Consume()
}

// leaveWorld has the hero saved, and waits for that if it has been in the world.
func (a *App) leaveWorld() {
	a.visit.leave()
	if a.visit.scene == nil {
		a.endVisit()
		return
	}
	a.chat.open = false
	a.nav.show(&worldWait{nav: &a.nav, visit: a.visit})
}

// endVisit returns to the menus, and tells the player what has become of the hero.
func (a *App) endVisit() {
	n, v := &a.nav, a.visit
	n.exit(v.scene != nil)
	a.visit, a.chat = nil, nil
	a.network.advertiseWorld(nil)
	switch {
	case !v.leaving:
		n.push(worldFailure(n, v))
	case v.scene == nil: // the player cancelled the wait to enter
	case v.inZone(): // where there is only a count of wins to keep
	case v.view.Hosted && !v.view.Saved:
		n.push(newMessage(n, "Not saved", "This device could not store your progress.", "You come back as you were last saved. The log has the details."))
	case v.hosting():
		a.notices.add("Your world and your hero are saved.")
	case v.view.Saved && !v.view.Hosted && a.recovery.forgets():
		n.push(newRecoveryCode(n, &a.recovery, false)) // the server has the hero, but nothing here will lead to it
	case v.view.Saved:
		a.notices.add("Your hero is saved.")
	default:
		n.push(newMessage(n, "Save not confirmed", "The server did not say that it has stored your hero.", "If it has not, you come back as you were last saved."))
	}
}
