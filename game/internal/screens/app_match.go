package screens

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
)

func (a *App) playOffline(m *match) {
	a.match = m
	a.nav.enter()
	a.stepMatch(new(ui.Input))
}

func (a *App) goOnline(r roomRequest) {
	launch := a.prefs.launch
	launch.Entry, launch.Server = r.entry, cmp.Or(r.server, launch.Server)
	m, ok := newOnlineMatch(a.nav.speaker, launch, r)
	if !ok {
		return
	}
	if r.entry.Way == session.Ranked {
		a.notices.add(a.recovery.warning())
	}
	a.match, a.chat = m, &chat{
		nav: &a.nav, prefs: &a.prefs,
		say:   func(text string) error { return m.session.Room().Say(text) },
		emote: func(e draw.Emote) error { return m.session.Room().Emote(e.Word()) },
	}
	a.nav.enter()
	a.showRoom()
}

func (a *App) showRoom() {
	a.nav.show(&room{nav: &a.nav, match: a.match, chat: a.chat, recovery: &a.recovery, asksReady: a.prefs.launch.Staging})
}

// stepMatch steps the match, and brings up the screen for the stage that it is at.
func (a *App) stepMatch(in *ui.Input) {
	m, fighting := a.match, a.situation().fighting
	m.holdButtons(&a.controls, fighting)
	if time.Now().Before(m.room.deafUntil) {
		in.Consume()
	}
	wasAbandoned := m.view.Abandoned
	m.advance(slices.ContainsFunc(a.nav.stack, is[*pause]))
	a.notices.raised = fighting || is[*practiceMenu](a.nav.top())
	if m.online {
		a.followRoom(in)
	}
	if m.view.Abandoned && !wasAbandoned {
		a.notices.add("The match has ended, since no one else was in it.")
	}
	m.players.learn(m.view)
	a.tellEvents()

	switch {
	case errors.Is(m.view.Err, lobby.ErrHosted): // the code is a world's
		a.leaveMatch()
		a.nav.ask(guestRequest{entry: m.asked.entry})
		in.Consume()
	case m.view.Stage == ebitenrun.Over:
		watched := a.watchedResult()
		a.leaveMatch()
		a.nav.push(matchFailure(&a.nav, m))
		a.nav.push(watched...)
		in.Consume() // it was meant for the screen that has gone
	case m.view.Stage == ebitenrun.Running && !m.begun:
		m.begin()
		if is[*warmUp](a.nav.top()) {
			m.room.deafUntil = time.Now().Add(startleTime)
		}
		a.nav.show(&fight{nav: &a.nav, match: m, controls: &a.controls, chat: a.chat})
		if !a.chat.typing() { // the chat outlasts a change of screen
			in.Consume()
		}
		if m.room.rated && !m.room.ranked {
			a.notices.add("This match is unranked.")
		}
	}
}

// followRoom keeps up with a room in which matches come and go.
func (a *App) followRoom(in *ui.Input) {
	m, v := a.match, a.match.view
	entered, watched := m.room.entered, a.watchedResult()
	if ended := m.followRoom(); ended && v.Stage != ebitenrun.Over {
		a.showRoom()
		a.nav.push(watched...)
		if !a.chat.typing() {
			in.Consume()
		}
	}
	if m.room.entered && !entered {
		a.keepServer(v.Server)
	}
	if m.room.placed {
		m.news.follow(&v.Roster, &a.notices)
		a.chat.resume(&a.tab, v.Invitation)
	}
	if own, ok := resultOf(&v.Roster, v.Roster.Self.ID); ok && own.Outcome != lobby.Unrated {
		a.notices.add(a.recovery.earned())
	}
	here := m.session.Room()
	if here == nil {
		return
	}
	select {
	case err := <-here.Refusals():
		a.notices.tell(err)
	default:
	}
	for _, line := range here.Chat(a.chat.heard) {
		a.chat.heard = line.Number
		if r, ok := m.remarkOf(line); ok {
			a.chat.add(r)
		}
	}
	m.players.showEmotes(a.chat.recent(emoteTime))
}

// watchedResult returns the result that a spectator is reading, if any, as a screen that outlasts its match.
func (a *App) watchedResult() []screen {
	if r, shown := a.nav.top().(*result); shown && r.final != nil {
		return []screen{&result{nav: r.nav, match: r.final, final: r.final}}
	}
	return nil
}

func (a *App) tellEvents() {
	m := a.match
	for _, event := range m.takeEvents() {
		if event.Kind == netplay.Benched {
			a.notices.remove(droppedText) // the fight's screen gives the true cause
		}
		a.notices.add(eventText(event, &m.players))
	}
	if m.newDesync() {
		a.notices.add(reportText())
	}
}

// keepServer remembers a server that has let the player in, unless it is another player's game.
func (a *App) keepServer(server string) {
	if !inBrowser && !a.network.temporary(server) {
		a.prefs.keepServer(server)
	}
}

// interrupt pauses an offline match whose player has lost sight of it, or the controls.
// That includes its draft, whose turns run out.
func (a *App) interrupt() {
	if a.match == nil || a.match.online || a.match.players.Local == 0 {
		return
	}
	switch a.nav.top().(type) {
	case *practiceMenu:
		a.nav.back()
		a.follow(toPause)
	case *fight, *draft:
		a.follow(toPause)
	}
}

func (a *App) leaveMatch() {
	a.match.session.Leave()
	a.nav.exit(a.match.played)
	a.match, a.chat = nil, nil
}
