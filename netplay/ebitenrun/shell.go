package ebitenrun

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// shell is the [ebiten.Game] that [Play] runs. It is a dispatcher: it gives the session's
// view to the match's summary and the menus, their panels to the overlay, and carries out
// the choice that the overlay returns.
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
	// passphrase is that of the last room that the player created. It locks the next too, and is tried on a typed code.
	passphrase string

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
	gestures           gestures
	overlay            overlay
	exitChoice         [1]Choice // so that a frame of play allocates nothing
}

// start opens what the launch asks for.
func (s *shell[S, I, E]) start() {
	if s.launch.Entry.Way == session.Replay {
		s.watch(session.NamedFile(s.game.Name, s.launch.Entry.Text))
		return
	}
	s.leave()
	if s.launch.Entry.Way == session.Create && !s.local {
		s.passphrase = s.launch.Entry.Passphrase
	}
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

func (s *shell[S, I, E]) enter(entry session.Entry) {
	s.launch.Entry, s.launch.Save, s.local, s.load = entry, nil, false, ""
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
	s.launch.Entry = session.Entry{Passphrase: s.passphrase}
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
		s.match.tell(explain(s.language(), answer.failed))
	case answer.stored != nil:
		s.match.tell(s.language().Sprintf("The match is saved"))
	}
}

// togglePause asks for a pause or agrees to one, or takes that back.
func (s *shell[S, I, E]) togglePause() {
	status := &s.view.Status
	s.dialog = dialog{}
	if err := s.session.AskPause(status.Pause.Asking&status.Local == 0 && (!status.Pause.Paused || status.Pause.ResumesIn > 0)); err != nil {
		s.match.tell(explain(s.language(), err))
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
			s.match.noteEvent(s.language(), event)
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
	s.submit(s.dialog.update())
	s.noteFocus(ebiten.IsFocused())
	// A file that is dropped by mistake must not cost a match.
	if s.session == nil || s.view.Stage != Linking && s.view.Stage != Running {
		if file, ok := DroppedFile(); ok {
			s.open(file)
		}
	}
	s.frame(s.gestures.read())
	return nil
}

// frame answers a gesture, advances, and gives the overlay what to show.
func (s *shell[S, I, E]) frame(g gesture) {
	switch chosen, made := s.overlay.choose(&g); {
	case made:
		s.take(chosen)
	case g.start || g.pressed(ebiten.KeyEscape):
		s.do(exit)
	case g.pressed(pauseKey) && s.playing() && s.session != nil:
		s.do(togglePause)
	case g.pressed(ebiten.KeyF3):
		s.showStats = !s.showStats
	}
	s.advance()
	shown := s.panels()
	for at, p := range shown {
		s.overlay.swapped[at] = !p.empty() && s.app.Screens[p.screen].Draw != nil
	}
	s.overlay.show(&shown)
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
		m.begin(s.language(), v.Match, &v.Roster)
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
	if s.dialog.topic == askToLeave && !s.inMatch() {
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

// panels returns what to show over the game, as the App has edited it.
func (s *shell[S, I, E]) panels() (shown panels) {
	way, l := s.launch.Entry.Way, s.language()
	m := menus[S]{
		language: l, device: s.overlay.device, view: s.view, match: &s.match, dialog: &s.dialog,
		local: s.local, replaying: s.session == nil, forfeits: s.forfeits(), roomless: s.launch.Finder != nil, signedIn: s.launch.Account != nil,
		queued: way == session.Queue || way == session.Ranked, hasLadder: s.app.Ladder != "", hasReplay: s.replay != "",
		hasSave: s.saves.newest != nil, loading: s.session == nil && s.viewer == nil,
	}
	shown[centreSlot], shown[topSlot] = m.centre(), m.banner()
	if s.viewer != nil {
		shown[barSlot], shown[cornerSlot] = s.viewer.panels(l, s.view)
	} else if s.showStats {
		shown[cornerSlot] = statsPanel(l, &s.view.Stats, s.game.Rate())
	}
	shown[buttonSlot] = s.exitButton()
	for at := range shown {
		p := &shown[at]
		p.label(l)
		if screen, edit := p.screen, s.app.Screens[p.screen].Edit; edit != nil && !p.empty() {
			*p = edit(*p, s.view)
			p.screen = screen
		}
		p.hint(l, s.overlay.device)
	}
	return shown
}

// exitButton shows the way out of a match or a wait: to a finger always, and else while it is news.
func (s *shell[S, I, E]) exitButton() Panel {
	wanted := s.overlay.device == withTouch || time.Since(s.match.beganAt) < noticeTime || s.view.Stage != Running
	switch {
	case !wanted || s.dialog.topic != noDialog || s.view.Stage == Over || s.viewer != nil && s.view.Stage == Running:
		return Panel{}
	case s.onlooker():
		s.exitChoice[0] = leaveChoice
	case s.inMatch():
		s.exitChoice[0] = menuChoice
	default:
		return Panel{}
	}
	return Panel{screen: ButtonScreen, Choices: s.exitChoice[:]}
}

// take carries out a choice, whether Play's or the game's.
func (s *shell[S, I, E]) take(c Choice) {
	if c.Do != nil {
		c.Do()
	}
	switch {
	case c.Enter != nil:
		if c.Enter.Way == session.Create {
			s.spec.Options = cmp.Or(c.Enter.Text, s.spec.Options)
		}
		s.enter(*c.Enter)
	case c.action == typeCharacter:
		s.submit(s.dialog.edit([]rune(c.Phrase), false))
	default:
		s.do(c.action)
	}
}

func (s *shell[S, I, E]) do(a action) {
	switch a {
	case exit: // asks before it leaves the player's own match
		if s.onlooker() {
			s.do(newRoom)
		} else if s.inMatch() {
			s.dialog.open(s.language(), askToLeave)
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
		if s.launch.Finder != nil && s.session != nil && !s.local && s.view.Stage != Over {
			s.session.Leave() // to enter anew would be to meet the same players, and rejoin their match
			s.dialog = dialog{}
		} else {
			s.enter(session.Entry{Way: session.Create, Passphrase: s.passphrase})
		}
	case findCasual:
		s.enter(session.Entry{Way: session.Queue, Text: cmp.Or(s.app.Ladder, "casual")})
	case findRanked:
		s.enter(session.Entry{Way: session.Ranked, Text: cmp.Or(s.app.Ladder, "casual")})
	case playHere:
		if s.view.Roster.Spec.SaveID == (replay.SaveID{}) {
			s.launch.Save = nil
		}
		s.launch.Entry, s.local, s.load = session.Entry{}, true, ""
		s.start()
	case watchReplay:
		s.enter(session.Entry{Way: session.Replay, Text: s.replay})
	case downloadReplay:
		if s.viewer != nil {
			download(s.viewer.file)
		} else {
			download(session.NamedFile(s.game.Name, s.view.Replay))
		}
	case backToRoom:
		s.session.Finish()
	case stopSittingOut:
		s.match.overAt = time.Time{}
		s.session.SitOut(false)
	case typeRoomCode:
		s.dialog.open(s.language(), askRoomCode)
	case typeRecoveryCode:
		s.dialog.open(s.language(), askRecoveryCode)
	case typePassphrase:
		s.dialog.open(s.language(), askPassphrase)
	case showRecoveryCode:
		profile, err := lobby.LoadProfile(s.game.Name, s.launch.Profile)
		s.dialog.openRecoveryCode(s.language(), profile, err)
	case useTypedCode:
		s.submit(s.dialog.text, true)
	case pasteCode:
		s.dialog.paste()
	case copyCode:
		s.dialog.copy(s.dialog.text)
	case copyInvitation: // the room's panel shows the note
		s.dialog.open(s.language(), noDialog)
		s.dialog.copy(s.view.Invitation)
	case typeSpace:
		s.dialog.edit([]rune{' '}, false)
	case eraseCharacter:
		s.dialog.edit(nil, true)
	case closeDialog:
		s.dialog = dialog{}
	default:
		if s.viewer != nil {
			s.viewer.do(a, s.game.Rate())
		}
	}
}

// submit takes the text that the dialog has asked for, if it is whole.
func (s *shell[S, I, E]) submit(text string, whole bool) {
	switch {
	case !whole:
	case s.dialog.topic == askRoomCode:
		s.enter(session.Entry{Way: session.Join, Text: text, Passphrase: s.passphrase})
	case s.dialog.topic == askPassphrase:
		s.launch.Entry.Passphrase = text
		s.start()
	default:
		s.recoverProfile(text)
	}
}

func (s *shell[S, I, E]) recoverProfile(code string) {
	profile, err := lobby.ParseRecoveryCode(code)
	if err != nil {
		s.dialog.note = explain(s.language(), err)
		return
	}
	movedTo, err := lobby.StoreProfile(s.game.Name, s.launch.Profile, profile)
	s.do(newRoom)
	s.do(showRecoveryCode)
	if err != nil {
		return // the dialog says why
	}
	s.dialog.note = s.language().Sprintf("You now play as this code's profile.")
	if movedTo != "" {
		s.dialog.note = s.language().Sprintf("You now play as this code's profile. The one before is kept as the profile %s.", movedTo)
	}
}

// playing reports whether a match shows, with no result over it.
func (s *shell[S, I, E]) playing() bool { return s.view.Stage == Running && s.match.overAt.IsZero() }

// inMatch reports whether a match shows or is being linked, so that there is one to leave.
func (s *shell[S, I, E]) inMatch() bool { return s.playing() || s.view.Stage == Linking }

// onlooker reports whether a replay or another's match shows, which can be left with no question.
func (s *shell[S, I, E]) onlooker() bool {
	return s.session == nil || s.inMatch() && s.match.own|s.view.Roster.Self.Seats == 0
}

// Style is for the screen that [Run] shows after a panic.
func (s *shell[S, I, E]) Style() *Style { return s.app.Style }

func (s *shell[S, I, E]) language() words.Language { return s.app.Style.language() }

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
	for i := range slotCount {
		if at := slotCount - 1 - i; s.overlay.swapped[at] {
			p := s.overlay.shown[at].Panel
			s.overlay.drawnAt(at, s.app.Screens[p.screen].Draw(screen, p, s.view))
		}
	}
}

// DrawFinalScreen puts the panels on at the window's resolution, whatever the game's is.
func (s *shell[S, I, E]) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
	s.overlay.draw(screen, geoM, s.app.Style.look())
}

// Layout implements [ebiten.Game].
func (s *shell[S, I, E]) Layout(int, int) (int, int) { return s.app.Width, s.app.Height }
