package screens

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/retick/retick/game"
	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

type (
	hooks = netplay.Hooks[rules.State, rules.Input, rules.Effect]
	view  = ebitenrun.View[rules.State]
)

// match joins a session to the keyboard, the scene and the screens. It is all of
// Arena's netcode.
type match struct {
	app     *App
	session *ebitenrun.Session[rules.State, rules.Input, rules.Effect]
	view    *view
	pads    [sim.MaxSeats]ebitenrun.Pad[rules.Input]
	scene   *draw.Scene
	roster  draw.Roster
	events  []netplay.Event // told once the frame's roster is known

	online bool
	retry  func() // makes the same attempt again, or is nil
	watch  func() // enters the same room as a spectator, or is nil
	base   int    // how many screens lie below the match's own
	seated bool   // the room has been entered
	begun  bool   // the fight has been shown
}

func (a *App) newMatch() *match {
	return &match{app: a, scene: draw.NewScene(a.speaker), view: new(view), base: len(a.stack)}
}

func (m *match) hooks() hooks {
	return hooks{
		Input:   func(seat sim.Seat, _ *rules.State) rules.Input { return m.pads[seat].Take() },
		Effect:  m.onEffect,
		Correct: m.scene.Corrected,
		Event:   func(event netplay.Event) { m.events = append(m.events, event) },
	}
}

func (a *App) goOnline(launch ebitenrun.Launch, spec lobby.RoomSpec) {
	m := a.newMatch()
	m.session = ebitenrun.Online(rules.Game(), launch, spec, m.hooks())
	m.retry = func() {
		if m.seated && launch.Watch == "" {
			launch.Create, launch.Join = "", m.view.Invitation
		}
		a.goOnline(launch, spec)
	}
	if launch.Join != "" {
		m.watch = func() {
			launch.Join, launch.Watch = "", launch.Join
			a.goOnline(launch, spec)
		}
	}
	m.showRoom()
}

func (a *App) resume() {
	m := a.newMatch()
	if session, ok := ebitenrun.Resume(rules.Game(), a.launch, m.hooks()); ok {
		m.session, m.retry = session, a.resume
		m.showRoom()
	}
}

func (m *match) showRoom() {
	m.online, m.app.match = true, m
	m.app.push(&room{match: m})
}

// playOffline starts a duel in which the AI has the seats that no person has.
func (a *App) playOffline(local sim.SeatSet, names ...string) {
	m := a.newMatch()
	copy(m.roster.Names[:], names)
	cfg := netplay.Config{Setup: game.Modes()[0].Setup(rand.Uint64()), Machines: []sim.SeatSet{local}}
	m.session = ebitenrun.Offline(rules.Game(), cfg, m.hooks())
	a.match = m
	m.update(new(ui.Input))
}

// newBackdrop starts a silent fight of bots.
func newBackdrop(a *App) *match {
	m := &match{app: a, scene: draw.NewScene(nil), view: new(view)}
	m.scene.HideHUD, m.scene.Shake = true, 0
	setup := game.Modes()[0].Setup(rand.Uint64())
	bots := [...]*game.Bot{game.NewBot(setup.Seed, 0), game.NewBot(setup.Seed, 1)}
	m.session = ebitenrun.Offline(rules.Game(), netplay.Config{Setup: setup}, hooks{
		Effect: m.onEffect,
		Input:  func(seat sim.Seat, s *rules.State) rules.Input { return bots[seat].Input(s) },
	})
	return m
}

// update steps the match and brings up the screen for the stage that it is at.
func (m *match) update(in *ui.Input) {
	a := m.app
	_, fighting := a.top().(*fight)
	for i, seat := range slices.Collect(m.roster.Local.All()) {
		if fighting {
			m.pads[seat].Observe(a.buttons(i, m.roster.Local.Len()))
		} else {
			m.pads[seat].Observe(0, 0)
		}
	}
	_, paused := a.top().(*pause)
	m.session.Pause(paused)
	m.view = m.session.Update()
	m.learnNames()
	m.tellEvents()

	if !m.seated && m.view.Code != "" {
		m.seated = true
		if !inBrowser {
			a.launch.Server = m.view.Server
			remember(func(s *settings.Settings) { s.Server = m.view.Server })
		}
	}
	switch {
	case m.view.Stage == ebitenrun.Over:
		m.leave()
		a.push(m.failure())
		*in = ui.Input{} // it was meant for the screen that has gone
	case m.view.Stage == ebitenrun.Running && !m.begun:
		m.begun = true
		a.keep(m.base)
		a.push(&fight{match: m})
		*in = ui.Input{}
	}
}

// leave returns to the menu that the match was entered from or, once it has been
// played, to the title.
func (m *match) leave() {
	m.session.Leave()
	m.app.match = nil
	if m.begun {
		m.base = 1
		m.app.notices.clear()
	}
	m.app.keep(m.base)
}

// learnNames notes who sits where. A player who has left keeps their name.
func (m *match) learnNames() {
	m.roster.Local = m.view.Status.Local
	for _, member := range m.view.Roster.Members {
		for seat := range member.Seats.All() {
			if seat < rules.MaxFighters {
				m.roster.Names[seat] = seatName(member, seat)
			}
		}
	}
}

// seatName numbers the players who share a machine, and so its name.
func seatName(member lobby.Member, seat sim.Seat) string {
	switch {
	case member.Name == "":
		return fmt.Sprint("P", seat+1)
	case seat == member.Seats.First():
		return member.Name
	}
	return fmt.Sprint(member.Name, " ", (member.Seats&(1<<seat-1)).Len()+1)
}

func (m *match) onEffect(effect rollback.Effect[rules.Effect]) {
	switch effect.Stage {
	case rollback.Started:
		m.scene.Started(effect.ID, effect.Value)
	case rollback.Cancelled:
		m.scene.Cancelled(effect.ID)
	}
}

func (m *match) tellEvents() {
	for _, event := range m.events {
		if text := eventText(event, &m.roster); text != "" {
			m.app.notices.add(text)
		}
	}
	m.events = m.events[:0]
}
