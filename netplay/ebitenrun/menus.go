package ebitenrun

import (
	"errors"
	"runtime"
	"time"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun/clipboard"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

const (
	noticeTime = 4 * time.Second
	// resultTime keeps the fight's last key presses from dismissing its result.
	resultTime = 700 * time.Millisecond
)

// No game is likely to want these keys.
const (
	pauseKey = ebiten.KeyF2 // asks for a pause, agrees to one and ends it
	saveKey  = ebiten.KeyF4
)

var (
	replayChoice   = Choice{Phrase: "Watch the replay", action: watchReplay, Keys: []ebiten.Key{ebiten.KeyP}}
	recoveryChoice = Choice{Phrase: "Recovery code", action: showRecoveryCode, Keys: []ebiten.Key{ebiten.KeyK}}
	saveChoice     = Choice{Phrase: "Save the match", action: saveMatch, Keys: []ebiten.Key{saveKey}}
	leaveChoice    = Choice{Phrase: "Leave", action: exit, Keys: []ebiten.Key{ebiten.KeyEscape}}
	menuChoice     = Choice{Phrase: "Menu", action: exit, Keys: []ebiten.Key{ebiten.KeyEscape}}
)

// menus words one frame of a session. It is made anew for each, and changes nothing.
type menus[S any] struct {
	language             words.Language
	device               device
	view                 *View[S]
	match                *summary
	dialog               *dialog
	local, replaying     bool
	forfeits             bool // leaving is a loss
	signedIn             bool // so its ratings are not its profile's
	roomless             bool // the game finds its players itself, so there are no codes and no queues
	queued               bool // a queue led here
	hasLadder, hasReplay bool
	hasSave, loading     bool
}

// centre returns what belongs in the middle of the screen: nothing, during play.
func (s *menus[S]) centre() Panel {
	l, v, m := s.language, s.view, s.match
	switch {
	case s.dialog.topic == askToLeave:
		return s.menu()
	case s.dialog.topic != noDialog:
		return s.dialog.panel(s.device)
	case panics.Is(v.Err):
		p := Panel{screen: ErrorScreen}
		p.Title, p.Lines = crashText(l, v.Err, v.Replay)
		p.add(runtime.GOOS == "js" && v.Replay != "", offer("Download the replay", downloadReplay, ebiten.KeyD))
		p.add(true, s.afresh())
		return p
	case s.loading && v.Stage != Over:
		return Panel{screen: ConnectingScreen, Title: l.Sprintf("Loading the saved match")}
	case v.Stage == Over:
		return s.failure()
	case !m.overAt.IsZero() && (v.Stage == Running || v.Stage == Waiting && m.outcome.walkover):
		return s.result()
	case v.Stage == Running && v.Status.Pause.Paused && v.Status.Pause.ResumesIn == 0:
		return s.paused()
	case v.Stage == Running:
		return Panel{}
	case v.Stage == Waiting && v.Roster.Searching:
		return Panel{
			screen: SearchScreen, Title: l.Sprintf("Looking for players"), Lines: v.QueueNews(l),
			Choices: []Choice{offer("Stop looking", newRoom, ebiten.KeyEscape)},
		}
	case v.Stage == Waiting && (s.queued && v.Match > 0 || m.rated):
		p := Panel{screen: ResultScreen, Title: l.Sprintf("The match is over"), Lines: s.ratings(), Winners: m.outcome.winners}
		s.addNextSteps(&p)
		return p
	case v.Stage == Waiting:
		return s.room()
	case v.Stage == Dialling && s.roomless:
		return Panel{screen: ConnectingScreen, Title: l.Sprintf("Connecting to the other players")}
	}
	return Panel{screen: ConnectingScreen, Title: v.MessageIn(l)}
}

func (s *menus[S]) failure() Panel {
	p := Panel{screen: ErrorScreen, Lines: []string{sentence(s.view.MessageIn(s.language))}}
	// With no rooms there is one way to play online, so one of these two would repeat the other.
	oneWay := s.roomless && !s.local && !s.replaying
	locked := errors.Is(s.view.Err, lobby.ErrLocked)
	p.add(locked, offer("Type the passphrase", typePassphrase, ebiten.KeyEnter))
	p.add(!locked && !s.replaying && (!oneWay || s.view.Err != nil), offer("Try again", startAgain, ebiten.KeyEnter))
	p.add(!oneWay || s.view.Err == nil, s.afresh())
	s.addWays(&p)
	return p
}

// menu asks whether to leave the match. It is also how touch and gamepads reach a pause and a save.
func (s *menus[S]) menu() Panel {
	l := s.language
	p := Panel{screen: MenuScreen, Title: l.Sprintf("Leave the match?")}
	switch {
	case s.local:
		p.Title = l.Sprintf("Paused")
	case s.view.Status.Pause.Paused: // it does not go on meanwhile
	case s.forfeits || s.view.Roster.Ranked:
		p.Lines = []string{l.Sprintf("Leaving forfeits it, and it goes on meanwhile.")}
	default:
		p.Lines = []string{l.Sprintf("The match goes on meanwhile.")}
	}
	p.add(true, offer("Keep playing", closeDialog, ebiten.KeyEscape))
	s.addMatchChoices(&p)
	p.add(true, offer("Leave the match", newRoom, ebiten.KeyY))
	return p
}

func (s *menus[S]) paused() Panel {
	p := Panel{screen: PauseScreen, Title: s.language.Sprintf("Paused")}
	if s.view.Status.Local == 0 {
		return p
	}
	p.say(!s.local, s.language.Sprintf("Any player can end the pause."))
	p.add(true, offer("Play on", togglePause, pauseKey))
	p.add(true, saveChoice)
	return p
}

// addMatchChoices adds what a player can do with a match besides leaving it.
func (s *menus[S]) addMatchChoices(p *Panel) {
	status, pause := &s.view.Status, "Ask for a pause"
	switch {
	case s.view.Roster.Ranked || s.view.Stage != Running:
		return
	case status.Pause.Asking&status.Local != 0:
		pause = "Stop asking for a pause"
	case status.Pause.Asking != 0:
		pause = "Agree to a pause"
	}
	p.add(!s.local && !status.Pause.Paused, offer(pause, togglePause, pauseKey))
	p.add(true, saveChoice)
}

// pauseRequest says who asks for a pause that has yet to be agreed.
func (s *menus[S]) pauseRequest() []string {
	l, status := s.language, &s.view.Status
	asking, playing := status.Pause.Asking, sim.Setup{Seats: s.view.Roster.Spec.Seats}.AllSeats()&^status.Absent
	switch {
	case asking == 0 || playing&^asking == 0 || status.Pause.Paused:
		return nil
	case asking&status.Local != 0:
		return []string{l.Sprintf("Waiting for %s to agree to a pause", s.match.name(l, playing&^asking))}
	}
	request := s.match.about(l, asking, "%s asks for a pause", "%s ask for a pause")
	switch {
	case status.Local == 0:
		return []string{request}
	case s.device == withTouch || s.device == withGamepad:
		return []string{request, l.Sprintf("Open the menu to agree")}
	}
	return []string{request, l.Sprintf("Press %v to agree", pauseKey)}
}

func (s *menus[S]) room() Panel {
	l, v := s.language, s.view
	p := Panel{screen: RoomScreen, Title: l.Sprintf("Room %s", v.Code)}
	if v.Code == "" {
		p.Title = l.Sprintf("Waiting for players")
	}
	p.say(v.Invitation != "", v.Invitation)
	p.say(s.dialog.note != "", s.dialog.note)
	p.Lines = append(p.Lines, s.ratings()...)
	p.say(v.Abandoned, l.Sprintf("The last match has ended, since no one else was in it"))
	p.say(v.Roster.Spec.SaveID != replay.SaveID{}, l.Sprintf("This room goes on with a saved match"))
	open := v.Roster.Spec.Players
	for _, member := range v.Roster.Members {
		open -= member.Seats.Len()
		if member.Seats != 0 && (member.InMatch || !member.Connected) && member.ID != v.Roster.Self.ID {
			p.Lines = append(p.Lines, l.Sprintf("Waiting for %s", s.match.name(l, member.Seats)))
		}
	}
	p.say(open > 0, l.Plural("Waiting for %d more player", "Waiting for %d more players", open))
	p.say(!v.Roster.Online && v.Server != "", l.Sprintf("Reaching the server again"))
	p.add(v.Invitation != "" && clipboard.Supported, offer("Copy the invitation", copyInvitation, ebiten.KeyC))
	s.addWays(&p)
	return p
}

func (s *menus[S]) result() Panel {
	l, m, o := s.language, s.match, s.match.outcome
	p := Panel{screen: ResultScreen, Lines: s.ratings(), Winners: o.winners}
	switch {
	case o.cutOff, o.winners == 0 && o.quitters != 0:
		p.Title = l.Sprintf("No winner")
	case o.winners == 0:
		p.Title = l.Sprintf("A draw")
	case m.own.Len() == 1 && !s.local && o.winners&m.own != 0:
		p.Title = l.Sprintf("You win")
	default:
		p.Title = m.about(l, o.winners, "%s wins", "%s win")
	}
	if m.ranked && p.Lines == nil {
		p.Lines = []string{l.Sprintf("Checking the result")}
	}
	if o.cutOff {
		p.Lines = append(p.Lines, l.Sprintf("The connection to %s was lost", m.name(l, o.quitters)))
	} else if o.quitters != 0 {
		p.Lines = append(p.Lines, m.about(l, o.quitters, "%s left, which forfeits the match", "%s have left, which forfeits the match"))
	} else if s.departed() != 0 {
		p.Lines = append(p.Lines, m.left(l, s.departed()))
	}
	if time.Since(m.overAt) >= resultTime {
		s.addNextSteps(&p)
	}
	return p
}

// departed returns the players' seats that have no one at the server.
func (s *menus[S]) departed() sim.SeatSet {
	seats := sim.Setup{Seats: s.view.Roster.Spec.Players}.AllSeats()
	for _, member := range s.view.Roster.Members {
		if member.Connected {
			seats &^= member.Seats
		}
	}
	return seats
}

// addNextSteps adds what may follow a match. That includes the recovery code, once the player has a rating to lose.
func (s *menus[S]) addNextSteps(p *Panel) {
	m := s.match
	p.add(m.own != 0 || s.view.Stage == Waiting, s.again())
	p.add(true, s.afresh())
	p.add(s.view.Replay != "", replayChoice)
	p.add(m.rated && !s.signedIn, recoveryChoice)
	advice := "Keep your recovery code, so that you never lose this rating."
	if m.profileUnsaved {
		advice = unsavedNote
	}
	p.say(m.rated && !s.signedIn, s.language.Translate(advice))
}

// ratingPhrases has whole sentences, since other languages do not build them as English does.
var ratingPhrases = map[lobby.Outcome]struct{ own, other string }{
	lobby.Won:       {"You won: %d (%+d)", "%s won: %d (%+d)"},
	lobby.Lost:      {"You lost: %d (%+d)", "%s lost: %d (%+d)"},
	lobby.Drew:      {"You drew: %d (%+d)", "%s drew: %d (%+d)"},
	lobby.Forfeited: {"You forfeited: %d (%+d)", "%s forfeited: %d (%+d)"},
}

// ratings words a ranked match's results, if there are any.
func (s *menus[S]) ratings() (lines []string) {
	l, roster := s.language, &s.view.Roster
	for _, r := range roster.Results {
		if r.Name == "" {
			r.Name = l.Sprintf("Another player")
		}
		switch phrases, rated := ratingPhrases[r.Outcome]; {
		case r.Member == roster.Self.ID && rated:
			lines = append(lines, l.Sprintf(phrases.own, r.Rating, r.Change))
		case r.Member == roster.Self.ID:
			lines = append(lines, l.Sprintf("You: unrated"))
		case rated:
			lines = append(lines, l.Sprintf(phrases.other, r.Name, r.Rating, r.Change))
		default:
			lines = append(lines, l.Sprintf("%s: unrated", r.Name))
		}
	}
	return lines
}

func (s *menus[S]) again() Choice {
	phrase, a := "Play again", backToRoom
	switch {
	case s.local:
		a = startAgain
	case s.queued:
		phrase, a = "Find another match", startAgain
	case s.match.ranked || s.match.rated: // a reload has forgotten the queue
		phrase, a = "Find another match", findRanked
	case s.match.outcome.walkover:
		phrase, a = "Wait for another player", stopSittingOut
	case s.departed() != 0:
		phrase = "Wait for another player"
	}
	return offer(phrase, a, ebiten.KeyEnter)
}

// afresh returns the choice that leaves whatever shows now.
func (s *menus[S]) afresh() Choice {
	phrase := "Open a new room"
	if s.roomless && (s.local || s.view.Stage == Over) {
		phrase = "Play online"
	} else if s.roomless {
		phrase = "Leave"
	}
	return offer(phrase, newRoom, ebiten.KeyN)
}

// addWays adds the ways to play other than in a room of one's own.
func (s *menus[S]) addWays(p *Panel) {
	p.add(!s.roomless, offer("Join with a code", typeRoomCode, ebiten.KeyJ))
	p.add(!s.roomless, offer("Find a match", findCasual, ebiten.KeyF))
	p.add(!s.roomless && s.hasLadder, offer("Play ranked", findRanked, ebiten.KeyR))
	p.add(true, offer("Play on this machine", playHere, ebiten.KeyL))
	p.add(!s.roomless && s.hasLadder && !s.signedIn, recoveryChoice)
	p.add(s.hasReplay, replayChoice)
	p.add(s.hasSave && s.view.Roster.Spec.SaveID == replay.SaveID{}, offer("Go on with the saved match", loadNewest, ebiten.KeyG))
}

// banner returns what the player should know during play.
func (s *menus[S]) banner() Panel {
	p, v, m := Panel{screen: BannerScreen}, s.view, s.match
	if v.Stage != Running || !m.overAt.IsZero() {
		if m.refusedSetup != nil && v.Stage != Over {
			p.Lines = []string{explain(s.language, m.refusedSetup)}
		}
		return p
	}
	// The panel in the middle says "Paused".
	still := v.Status.Pause.Paused && v.Status.Pause.ResumesIn == 0 && v.Status.Countdown == 0
	if message := v.MessageIn(s.language); message != "" && !still {
		p.Lines = append(p.Lines, message)
	}
	p.Lines = append(p.Lines, s.pauseRequest()...)
	if time.Since(m.noticeAt) < noticeTime {
		p.Lines = append(p.Lines, m.notice)
	}
	return p
}

func statsPanel(l words.Language, stats *netplay.Stats, tickRate int) Panel {
	delay := l.Sprintf("Input delay %d ms", stats.Delay*1000/tickRate)
	if stats.AddedDelay > 0 {
		delay = l.Sprintf("Input delay %d ms, and %d ms to save time", stats.Delay*1000/tickRate, stats.AddedDelay*1000/tickRate)
	}
	return Panel{screen: StatsScreen, Lines: []string{
		l.Sprintf("Ping %d ms, loss %.0f%%", stats.Ping.Milliseconds(), stats.LossPercent),
		delay,
		l.Sprintf("Rollbacks %d, mean depth %.1f", stats.Rollbacks, stats.MeanDepth),
		l.Sprintf("Stalled ticks %d, resyncs %d", stats.StalledTicks, stats.Resyncs),
		l.Sprintf("Step %s", l.Translate(stats.StepCost.String())),
		l.Sprintf("Snapshot %s", l.Translate(stats.SnapshotCost.String())),
		l.Sprintf("Checksum %s", l.Translate(stats.ChecksumCost.String())),
		l.Sprintf("Display %.0f fps", ebiten.ActualFPS()),
	}}
}

// explain words an error for a player.
func explain(l words.Language, err error) string { return sentence(l.Translate(err.Error())) }

// sentence starts an error's text with a capital.
func sentence(text string) string {
	runes := []rune(text)
	if len(runes) > 0 {
		runes[0] = unicode.ToUpper(runes[0])
	}
	return string(runes)
}
