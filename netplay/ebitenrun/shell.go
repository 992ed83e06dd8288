package ebitenrun

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// shell is the [ebiten.Game] that [Play] runs. It is a dispatcher: it gives the session's
// view to the match's summary and the menus, their panels to the overlay, and carries out
// the action that the overlay returns.
//
// Invariant: once started, it has a session or a viewer, unless it is loading a save or has failed to.
type shell[S any, I, E comparable] struct {
	game sim.Game[S, I, E]
	app  App[S, I, E]

	// What the session was opened for.
	launch Launch
	spec   lobby.RoomSpec
	local  bool
	load   string // the save to go on from, until that is read

	session *Session[S, I, E]
	viewer  *viewer[S, I, E]
	view    *View[S]
	seats   atomic.Uint32 // this machine's, for the Input hook
	results *resultWatch  // the session's
	effects effectStages[E]
	match   summary
	replay  string // the last match's

	saves              saves
	dialog             dialog
	showStats, focused bool
	overlay            overlay
}

// start opens what the launch asks for.
func (s *shell[S, I, E]) start() {
	if s.launch.Entry.Way == session.Replay {
		s.watch(session.NamedFile(s.game.Name, s.launch.Entry.Text))
		return
	}
	s.leave()
	if s.load != "" {
		s.loadFrom(session.NamedFile(s.game.Name, s.load))
		return
	}
	s.saves.look(s.game.Name)
	if s.local {
		setup := sim.Setup{Seed: rand.Uint64(), Seats: s.spec.Seats, Options: s.spec.Options}
		if s.launch.Save != nil {
			setup = s.launch.Save.Setup()
		}
		people := sim.Setup{Seats: min(setup.Seats, s.app.Controls.capacity())}.AllSeats()
		unnamed := make([]string, setup.Seats)
		s.session = Offline(s.game, netplay.Config{
			Setup: setup, Save: s.launch.Save, Machines: []sim.SeatSet{people}, Delay: s.launch.Delay, RunAhead: s.launch.RunAhead,
			PlayerSetups: s.playerSetups(people.Len()),
		}, s.hooks(), unnamed...)
	} else {
		// An unranked match must not follow a ranked one by itself.
		s.launch.Staging = s.launch.Entry.Way == session.Ranked
		copy(s.launch.PlayerSetups[:], s.playerSetups(s.launch.LocalPlayers))
		s.session = Online(s.game, s.launch, s.spec, s.hooks())
	}
}

func (s *shell[S, I, E]) playerSetups(people int) (setups []sim.Command) {
	if s.app.PlayerSetup == nil {
		return s.launch.PlayerSetups[:]
	}
	for player := range max(people, 1) {
		setups = append(setups, s.app.PlayerSetup(player, s.launch.Name))
	}
	return setups
}

func (s *shell[S, I, E]) enter(way session.Way, text string) {
	s.launch.Entry, s.launch.Save, s.local, s.load = session.Entry{Way: way, Text: text}, nil, false, ""
	s.start()
}

// open takes a file that was dropped on the window.
func (s *shell[S, I, E]) open(file session.File) {
	if strings.EqualFold(path.Ext(file.Name), replay.SaveExtension) {
		s.loadFrom(file)
	} else {
		s.watch(file)
	}
}

func (s *shell[S, I, E]) watch(file session.File) {
	s.leave()
	s.viewer = &viewer[S, I, E]{playback: session.NewPlayback(s.game, file, s.onEffect), file: file, speed: 1}
}

// loadFrom reads a saved match. takeSaveAnswer then opens a room for it, or plays it here.
func (s *shell[S, I, E]) loadFrom(file session.File) {
	s.leave()
	s.launch.Entry = session.Entry{}
	loadSave(&s.saves, s.game, file)
}

func (s *shell[S, I, E]) takeSaveAnswer() {
	switch answer := s.saves.poll(); {
	case answer.loading && (s.session != nil || s.viewer != nil): // the player has gone elsewhere
	case answer.loaded != nil:
		s.launch.Save, s.load = answer.loaded, ""
		s.start()
	case answer.loading:
		s.view.Stage, s.view.Err = Over, answer.failed
	case answer.failed != nil:
		s.match.tell(sentence(answer.failed.Error()))
	case answer.stored != nil:
		s.match.tell("The match is saved")
	}
}

// togglePause asks for a pause or agrees to one, or takes that back.
func (s *shell[S, I, E]) togglePause() {
	status := &s.view.Status
	s.dialog = dialog{}
	if err := s.session.AskPause(status.Pause.Asking&status.Local == 0 && (!status.Pause.Paused || status.Pause.ResumesIn > 0)); err != nil {
		s.match.tell(sentence(err.Error()))
	}
}

func (s *shell[S, I, E]) leave() {
	if s.session != nil {
		s.session.Leave()
	} else if s.viewer != nil {
		s.viewer.playback.Leave()
	}
	s.session, s.viewer, s.view, s.match, s.dialog = nil, nil, new(View[S]), summary{}, dialog{}
	s.effects.cancelAll(s.app.EffectStage)
	s.results = new(resultWatch) // the old session may yet confirm a step
}

func (s *shell[S, I, E]) hooks() netplay.Hooks[S, I, E] {
	results := s.results
	hooks := netplay.Hooks[S, I, E]{
		Input: func(seat sim.Seat, _ *S) I {
			lower := sim.SeatSet(s.seats.Load()) & (sim.SeatsOf(seat) - 1)
			return s.app.Controls.take(lower.Len())
		},
		Effect: s.onEffect,
		Event: func(event netplay.Event) {
			if event.Kind == netplay.Resynced {
				results.forget()
			}
			s.match.noteEvent(event)
		},
	}
	if s.game.Result != nil {
		hooks.Confirm = func(c rollback.Confirmation[S, I]) {
			results.see(c.Frame, c.Absent, func() (sim.SeatSet, bool) { return s.game.Result(c.State) })
		}
	}
	return hooks
}

func (s *shell[S, I, E]) onEffect(e rollback.Effect[E]) {
	if e.Stage == rollback.Started && s.app.Effect != nil {
		s.app.Effect(e.Value)
	}
	if s.app.EffectStage != nil {
		s.effects.fresh = append(s.effects.fresh, e)
	}
}

// Update implements [ebiten.Game].
func (s *shell[S, I, E]) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyF3) {
		s.showStats = !s.showStats
	}
	s.submit(s.dialog.update())
	s.noteFocus(ebiten.IsFocused())
	if s.viewer != nil {
		for _, key := range inpututil.AppendJustPressedKeys(nil) {
			s.viewer.press(key, s.game.Rate())
		}
	}
	// A file that is dropped by mistake must not cost a match.
	if s.session == nil || s.view.Stage != Linking && s.view.Stage != Running {
		if file, ok := DroppedFile(); ok {
			s.open(file)
		}
	}
	chosen := s.overlay.choose()
	if chosen == nothing && s.overlay.exitPressed() {
		chosen = exit
	} else if chosen == nothing && s.playing() && s.session != nil && inpututil.IsKeyJustPressed(pauseKey) {
		chosen = togglePause
	}
	s.do(chosen)
	s.advance()
	centre, top, corner := s.panels()
	s.overlay.showExit(s.playing() && s.dialog.topic == noDialog || s.session == nil, time.Since(s.match.beganAt) < noticeTime)
	s.overlay.centre.show(centre)
	s.overlay.top.show(top)
	s.overlay.corner.show(corner)
	return nil
}

// advance is the part of a frame that needs no window.
func (s *shell[S, I, E]) advance() {
	s.takeSaveAnswer()
	if s.viewer != nil {
		s.view = s.viewer.playback.Update()
	} else if s.session != nil {
		s.advanceSession()
	}
	s.effects.report(s.view.Match, s.view.Stage == Running, s.app.EffectStage)
}

func (s *shell[S, I, E]) advanceSession() {
	s.app.Controls.observe(s.view.Status.Local.Len())
	s.session.Pause(s.dialog.topic == askToLeave)
	s.view = s.session.Update()
	v, m := s.view, &s.match
	s.seats.Store(uint32(v.Status.Local))
	s.replay = cmp.Or(v.Replay, s.replay)
	if m.number != v.Match {
		m.begin(v.Match, &v.Roster)
		s.results.forget()
		s.dialog = dialog{} // the match needs the screen and the keyboard
	}
	if newlyRated := m.noteRoster(&v.Roster); newlyRated {
		_, err := lobby.LoadProfile(s.game.Name, s.launch.Profile)
		m.profileUnsaved = errors.Is(err, lobby.ErrNotKept)
	}
	if v.Stage == Running && m.judge(s.results.read(), s.forfeits(), &v.Status, &v.Roster) {
		s.session.SitOut(true)
		s.session.Finish()
	}
	if s.dialog.topic == askToLeave && !s.playing() {
		s.dialog = dialog{}
	}
	s.askApp()
}

// askApp takes the game's commands during play, and its setups for the next match otherwise.
func (s *shell[S, I, E]) askApp() {
	switch {
	case !s.playing() && s.app.PlayerSetup != nil:
		s.match.refusedSetup = s.session.SetPlayerSetups(s.playerSetups(s.launch.LocalPlayers)...)
	case s.playing() && s.app.Update != nil && s.view.Status.Local != 0 && !s.view.Status.Pause.Paused && s.dialog.topic == noDialog:
		s.app.Update(s.view, s.session.Send)
	}
}

// panels returns what to show over the game.
func (s *shell[S, I, E]) panels() (centre, top, corner panel) {
	way := s.launch.Entry.Way
	m := menus[S]{
		view: s.view, match: &s.match, local: s.local, replaying: s.session == nil,
		queued: way == session.Queue || way == session.Ranked, hasLadder: s.app.Ladder != "", hasReplay: s.replay != "",
		hasSave: s.saves.newest != nil, loading: s.session == nil && s.viewer == nil,
	}
	if s.dialog.topic != noDialog {
		centre = s.dialog.panel(s.local, s.view.Roster.Ranked || s.forfeits())
		if s.dialog.topic == askToLeave && s.view.Status.Pause.Paused {
			centre.lines = nil // it does not go on meanwhile
		}
		if s.dialog.topic == askToLeave {
			centre.choices = slices.Insert(centre.choices, 1, m.matchChoices()...)
		}
	} else {
		centre = m.centre()
	}
	if s.viewer != nil {
		corner = s.viewer.panel(s.view)
	} else if s.showStats {
		corner = statsPanel(&s.view.Stats, s.game.Rate())
	}
	return centre, m.banner(), corner
}

func (s *shell[S, I, E]) do(a action) {
	switch a {
	case exit: // asks before it leaves the player's own match
		if s.session == nil || s.playing() && s.match.own == 0 {
			s.do(newRoom)
		} else if s.playing() {
			s.dialog.open(askToLeave)
		}
	case startAgain:
		if s.view.Stage != Over {
			s.launch.Save = nil // the saved match has been played out
		}
		s.start()
	case togglePause:
		s.togglePause()
	case saveMatch:
		s.saves.store(s.session.Save)
	case loadNewest:
		s.local = false
		s.loadFrom(*s.saves.newest)
	case newRoom:
		s.enter(session.Create, "")
	case findCasual:
		s.enter(session.Queue, cmp.Or(s.app.Ladder, "casual"))
	case findRanked:
		s.enter(session.Ranked, cmp.Or(s.app.Ladder, "casual"))
	case playHere:
		if s.view.Roster.Spec.SaveID == (replay.SaveID{}) {
			s.launch.Save = nil
		}
		s.launch.Entry, s.local, s.load = session.Entry{}, true, ""
		s.start()
	case watchReplay:
		s.enter(session.Replay, s.replay)
	case downloadReplay:
		download(session.NamedFile(s.game.Name, s.view.Replay))
	case backToRoom:
		s.session.Finish()
	case stopSittingOut:
		s.match.overAt = time.Time{}
		s.session.SitOut(false)
	case typeRoomCode:
		s.dialog.open(askRoomCode)
	case typeRecoveryCode:
		s.dialog.open(askRecoveryCode)
	case showRecoveryCode:
		s.dialog.openRecoveryCode(lobby.LoadProfile(s.game.Name, s.launch.Profile))
	case useTypedCode:
		s.submit(s.dialog.text, true)
	case pasteCode:
		s.dialog.paste()
	case copyCode:
		s.dialog.copy()
	case closeDialog:
		s.dialog = dialog{}
	}
}

// submit takes the code that the dialog has asked for, if it is whole.
func (s *shell[S, I, E]) submit(code string, whole bool) {
	if !whole {
		return
	}
	if s.dialog.topic == askRoomCode {
		s.enter(session.Join, code)
		return
	}
	profile, err := lobby.ParseRecoveryCode(code)
	if err != nil {
		s.dialog.note = sentence(err.Error())
		return
	}
	movedTo, err := lobby.StoreProfile(s.game.Name, s.launch.Profile, profile)
	s.do(newRoom)
	s.do(showRecoveryCode)
	if err != nil {
		return // the dialog says why
	}
	s.dialog.note = "You now play as this code's profile."
	if movedTo != "" {
		s.dialog.note += " The one before is kept as the profile " + movedTo + "."
	}
}

// playing reports whether a match shows, with no result over it.
func (s *shell[S, I, E]) playing() bool { return s.view.Stage == Running && s.match.overAt.IsZero() }

// forfeits reports whether leaving is a loss.
func (s *shell[S, I, E]) forfeits() bool { return !s.local && !s.app.NoForfeit && s.game.Result != nil }

// noteFocus pauses a match on this machine when the window loses the focus.
func (s *shell[S, I, E]) noteFocus(focused bool) {
	if s.focused && !focused && s.local && s.session != nil {
		s.do(exit)
	}
	s.focused = focused
}

// Draw implements [ebiten.Game].
func (s *shell[S, I, E]) Draw(screen *ebiten.Image) {
	if s.view.Current != nil {
		s.app.Draw(screen, s.view)
	}
}

// DrawFinalScreen puts the panels on at the window's resolution, whatever the game's is.
func (s *shell[S, I, E]) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
	s.overlay.draw(screen, geoM)
}

// Layout implements [ebiten.Game].
func (s *shell[S, I, E]) Layout(int, int) (int, int) { return s.app.Width, s.app.Height }
