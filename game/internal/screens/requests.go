package screens

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/sim"
)

// request is something that a screen asks of the [App].
type request interface{ carryOut(*App) }

// route is a request that needs no details.
type route uint8

const (
	toOnline route = iota
	toNearby
	toWorldGate
	toSettings
	toPractice
	toDraft
	toPause
	toResult
	toWorldMenu
	toLab
	toWarmUp
	outOfMatch
	outOfWorld
	outOfGame
)

// roomRequest enters a room or a queue.
type roomRequest struct {
	entry  session.Entry
	spec   lobby.RoomSpec // of a room to create, or a queue's
	server string         // in place of the usual one
	resume bool           // instead, take back the seat that an earlier process had
}

// offlineRequest starts a match in which the AI has the seats that no person has.
type offlineRequest struct {
	options rules.Options
	people  sim.SeatSet
}

// worldRequest enters the open world.
type worldRequest lobby.Visit

// replayRequest plays a file from one of its matches, counted from 0.
type replayRequest struct {
	file  session.File
	match uint32
}

func (to route) carryOut(a *App)        { a.follow(to) }
func (r roomRequest) carryOut(a *App)   { a.goOnline(r) }
func (r worldRequest) carryOut(a *App)  { a.enterWorld(lobby.Visit(r)) }
func (r replayRequest) carryOut(a *App) { a.watchReplay(r) }

func (r offlineRequest) carryOut(a *App) {
	a.playOffline(newOfflineMatch(a.nav.speaker, &a.prefs.launch, r))
}

// joining asks to enter a room by its code or invitation, as a player or as a spectator.
func joining(room string, watch bool) roomRequest {
	if watch {
		return roomRequest{entry: session.Entry{Way: session.Watch, Text: room}}
	}
	return roomRequest{entry: session.Entry{Way: session.Join, Text: room}}
}

// serve carries out what the screens have asked for.
func (a *App) serve() {
	for len(a.nav.requests) > 0 {
		next := a.nav.requests[0]
		a.nav.requests = a.nav.requests[1:]
		next.carryOut(a)
	}
}

// follow gives each screen the owners that it needs.
func (a *App) follow(to route) {
	n, keys := &a.nav, &a.controls
	if (to == toOnline || to == toWorldGate) && a.prefs.nameless() {
		n.push(newNaming(n, &a.prefs, to))
		return
	}
	switch to {
	case toLab:
		openLab(n, keys)
	case toWarmUp:
		n.push(newWarmUp(n, keys, &a.prefs, a.match))
	case toOnline:
		n.push(&online{nav: n, prefs: &a.prefs})
	case toNearby:
		openNearby(n, &a.network, &a.prefs)
	case toWorldGate:
		n.push(newWorldGate(n, &a.prefs, &a.recovery, keys))
	case toSettings:
		n.push(newSettings(n, &a.prefs, &a.recovery, keys, a.match != nil || a.visit != nil))
	case toPractice:
		a.playOffline(newPracticeMatch(n.speaker, a.prefs.launch.Name))
	case toDraft:
		n.push(newDraft(n, a.match, keys, a.chat, &a.stats))
	case toPause:
		n.push(&pause{nav: n, match: a.match, controls: keys, chat: a.chat, prefs: &a.prefs, stats: &a.stats})
	case toResult:
		n.push(&result{nav: n, match: a.match, recovery: &a.recovery})
	case toWorldMenu:
		n.push(&worldMenu{nav: n, visit: a.visit, controls: keys, chat: a.chat, recovery: &a.recovery, stats: &a.stats})
	case outOfMatch:
		a.leaveMatch()
	case outOfWorld:
		a.leaveWorld()
	case outOfGame:
		a.quit = true
	}
}

func (a *App) watchReplay(r replayRequest) {
	switch v, viewing := a.nav.top().(*viewer); {
	case a.match != nil:
		a.notices.add("Leave the match to watch a replay")
	case a.visit != nil:
		a.notices.add("Leave the world to watch a replay")
	case viewing:
		v.leave()
		fallthrough
	default:
		a.nav.push(newViewer(&a.nav, &a.controls, r))
	}
}
