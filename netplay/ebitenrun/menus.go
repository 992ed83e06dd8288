package ebitenrun

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

const (
	noticeTime = 4 * time.Second
	// resultTime keeps the fight's last key presses from dismissing its result.
	resultTime = 700 * time.Millisecond
)

// panel is something that [Play] says over the game, and what the player may answer.
type panel struct {
	title   string
	lines   []string
	choices []choice
}

// choice is made with its key, a click, a tap or a gamepad.
type choice struct {
	key    ebiten.Key
	label  string
	action action
}

// action is what a choice asks of the shell.
type action uint8

const (
	nothing action = iota
	exit
	quit
	startAgain
	newRoom
	findCasual
	findRanked
	playHere
	watchReplay
	downloadReplay
	backToRoom
	stopSittingOut
	typeRoomCode
	typeRecoveryCode
	showRecoveryCode
	useTypedCode
	pasteCode
	copyCode
	closeDialog
	togglePause
	saveMatch
	loadNewest
)

// pauseKey asks for a pause, agrees to one and ends it. No game is likely to want it.
const pauseKey = ebiten.KeyF2

var (
	newRoomChoice  = choice{ebiten.KeyN, "Open a new room", newRoom}
	replayChoice   = choice{ebiten.KeyP, "Watch the replay", watchReplay}
	recoveryChoice = choice{ebiten.KeyK, "Recovery code", showRecoveryCode}
	saveChoice     = choice{ebiten.KeyF4, "Save the match", saveMatch}
)

// menus words one frame of a session. It is made anew for each, and changes nothing.
type menus[S any] struct {
	view                 *View[S]
	match                *summary
	local, replaying     bool
	queued               bool // a queue led here
	hasLadder, hasReplay bool
	hasSave, loading     bool
}

// centre returns what belongs in the middle of the screen: nothing, during play.
func (s *menus[S]) centre() panel {
	v, m := s.view, s.match
	switch {
	case panics.Is(v.Err):
		p := crashPanel(v.Err, v.Replay)
		p.choices = append(p.choices, newRoomChoice)
		return p
	case s.loading && v.Stage != Over:
		return panel{title: "Loading the saved match"}
	case v.Stage == Over && s.replaying:
		return panel{"", []string{sentence(v.Message())}, append([]choice{newRoomChoice}, s.ways()...)}
	case v.Stage == Over:
		return panel{"", []string{sentence(v.Message())}, append([]choice{{ebiten.KeyEnter, "Try again", startAgain}, newRoomChoice}, s.ways()...)}
	case !m.overAt.IsZero() && (v.Stage == Running || v.Stage == Waiting && m.outcome.walkover):
		return s.result()
	case v.Stage == Running && v.Status.Pause.Paused && v.Status.Pause.ResumesIn == 0:
		return s.paused()
	case v.Stage == Running:
		return panel{}
	case v.Stage == Waiting && !v.Roster.Searching && (s.queued && v.Match > 0 || m.rated):
		return s.offerRecovery(panel{"The match is over", s.ratings(), []choice{s.again(), newRoomChoice}})
	case v.Stage == Waiting && !v.Roster.Searching:
		return s.room()
	case v.Stage == Waiting:
		return panel{v.Message(), nil, []choice{{ebiten.KeyEscape, "Stop looking", newRoom}}}
	}
	return panel{title: v.Message()}
}

func (s *menus[S]) paused() panel {
	p := panel{title: "Paused"}
	if s.view.Status.Local == 0 {
		return p
	}
	if !s.local {
		p.lines = []string{"Any player can end the pause."}
	}
	p.choices = []choice{{pauseKey, "Play on", togglePause}, saveChoice}
	return p
}

// matchChoices returns what a player can do with a match besides leaving it. Touch and gamepads
// reach them through the question whether to leave.
func (s *menus[S]) matchChoices() []choice {
	status := &s.view.Status
	switch {
	case s.view.Roster.Ranked:
		return nil
	case s.local || status.Pause.Paused:
		return []choice{saveChoice}
	case status.Pause.Asking&status.Local != 0:
		return []choice{{pauseKey, "Stop asking for a pause", togglePause}, saveChoice}
	case status.Pause.Asking != 0:
		return []choice{{pauseKey, "Agree to a pause", togglePause}, saveChoice}
	}
	return []choice{{pauseKey, "Ask for a pause", togglePause}, saveChoice}
}

// pauseRequest says who asks for a pause that has yet to be agreed.
func (s *menus[S]) pauseRequest() string {
	status := &s.view.Status
	asking, playing := status.Pause.Asking, sim.Setup{Seats: s.view.Roster.Spec.Seats}.AllSeats()&^status.Absent
	switch {
	case asking == 0 || playing&^asking == 0 || status.Pause.Paused:
		return ""
	case asking&status.Local != 0:
		return "Waiting for " + s.match.name(playing&^asking) + " to agree to a pause"
	case asking.Len() == 1:
		return fmt.Sprintf("%s asks for a pause. Press %v to agree", s.match.name(asking), pauseKey)
	}
	return fmt.Sprintf("%s ask for a pause. Press %v to agree", s.match.name(asking), pauseKey)
}

func (s *menus[S]) room() panel {
	v := s.view
	p := panel{title: "Room " + v.Code, lines: append([]string{v.Invitation}, s.ratings()...)}
	if v.Abandoned {
		p.lines = append(p.lines, "The last match has ended, since no one else was in it")
	}
	if v.Roster.Spec.SaveID != (replay.SaveID{}) {
		p.lines = append(p.lines, "This room goes on with a saved match")
	}
	open := v.Roster.Spec.Players
	for _, member := range v.Roster.Members {
		open -= member.Seats.Len()
		if member.Seats != 0 && (member.InMatch || !member.Connected) && member.ID != v.Roster.Self.ID {
			p.lines = append(p.lines, "Waiting for "+s.match.name(member.Seats))
		}
	}
	if open == 1 {
		p.lines = append(p.lines, "Waiting for 1 more player")
	} else if open > 1 {
		p.lines = append(p.lines, fmt.Sprintf("Waiting for %d more players", open))
	}
	if !v.Roster.Online {
		p.lines = append(p.lines, "Reaching the server again")
	}
	p.choices = s.ways()
	return p
}

func (s *menus[S]) result() panel {
	m, o := s.match, s.match.outcome
	p := panel{lines: s.ratings()}
	switch {
	case o.cutOff, o.winners == 0 && o.quitters != 0:
		p.title = "No winner"
	case o.winners == 0:
		p.title = "A draw"
	case m.own.Len() == 1 && !s.local && o.winners&m.own != 0:
		p.title = "You win"
	case o.winners.Len() == 1:
		p.title = m.name(o.winners) + " wins"
	default:
		p.title = m.name(o.winners) + " win"
	}
	if m.ranked && p.lines == nil {
		p.lines = []string{"Checking the result"}
	}
	if o.cutOff {
		p.lines = append(p.lines, "The connection to "+m.name(o.quitters)+" was lost")
	} else if o.quitters != 0 {
		p.lines = append(p.lines, m.name(o.quitters)+" left, which forfeits the match")
	} else if s.departed() != 0 {
		p.lines = append(p.lines, m.name(s.departed())+" left")
	}
	if m.own == 0 || time.Since(m.overAt) < resultTime {
		return p
	}
	p.choices = []choice{s.again(), newRoomChoice}
	if s.view.Replay != "" {
		p.choices = append(p.choices, replayChoice)
	}
	return s.offerRecovery(p)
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

// offerRecovery adds the recovery code to a panel, once the player has a rating to lose.
func (s *menus[S]) offerRecovery(p panel) panel {
	if !s.match.rated {
		return p
	}
	advice := "Keep your recovery code, so that you never lose this rating."
	if s.match.profileUnsaved {
		advice = unsavedNote
	}
	p.lines, p.choices = append(p.lines, advice), append(p.choices, recoveryChoice)
	return p
}

// ratings words a ranked match's results, if there are any.
func (s *menus[S]) ratings() (lines []string) {
	roster := &s.view.Roster
	for _, r := range roster.Results {
		who := cmp.Or(r.Name, "Another player")
		if r.Member == roster.Self.ID {
			who = "You"
		}
		if r.Outcome == lobby.Unrated {
			lines = append(lines, who+": unrated")
		} else {
			lines = append(lines, fmt.Sprintf("%s %s: %d (%+d)", who, r.Outcome, r.Rating, r.Change))
		}
	}
	return lines
}

func (s *menus[S]) again() choice {
	switch {
	case s.local:
		return choice{ebiten.KeyEnter, "Play again", startAgain}
	case s.queued:
		return choice{ebiten.KeyEnter, "Find another match", startAgain}
	case s.match.ranked || s.match.rated: // a reload has forgotten the queue
		return choice{ebiten.KeyEnter, "Find another match", findRanked}
	case s.match.outcome.walkover:
		return choice{ebiten.KeyEnter, "Wait for another player", stopSittingOut}
	case s.departed() != 0:
		return choice{ebiten.KeyEnter, "Wait for another player", backToRoom}
	}
	return choice{ebiten.KeyEnter, "Play again", backToRoom}
}

// ways returns the ways to play other than in a room of one's own.
func (s *menus[S]) ways() []choice {
	ways := []choice{
		{ebiten.KeyJ, "Join with a code", typeRoomCode},
		{ebiten.KeyF, "Find a match", findCasual},
		{ebiten.KeyL, "Play on this machine", playHere},
	}
	if s.hasLadder {
		ways = slices.Insert(ways, 2, choice{ebiten.KeyR, "Play ranked", findRanked})
		ways = append(ways, recoveryChoice)
	}
	if s.hasReplay {
		ways = append(ways, replayChoice)
	}
	if s.hasSave && s.view.Roster.Spec.SaveID == (replay.SaveID{}) {
		ways = append(ways, choice{ebiten.KeyG, "Go on with the saved match", loadNewest})
	}
	return ways
}

// banner returns what the player should know during play.
func (s *menus[S]) banner() (p panel) {
	v, m := s.view, s.match
	if v.Stage != Running || !m.overAt.IsZero() {
		if m.refusedSetup != nil && v.Stage != Over {
			p.lines = []string{sentence(m.refusedSetup.Error())}
		}
		return p
	}
	// The panel in the middle says "Paused".
	still := v.Status.Pause.Paused && v.Status.Pause.ResumesIn == 0 && v.Status.Countdown == 0
	if message := v.Message(); message != "" && !still {
		p.lines = append(p.lines, message)
	}
	if request := s.pauseRequest(); request != "" {
		p.lines = append(p.lines, request)
	}
	if time.Since(m.noticeAt) < noticeTime {
		p.lines = append(p.lines, m.notice)
	}
	return p
}

func statsPanel(stats *netplay.Stats, tickRate int) panel {
	delay := fmt.Sprintf("Input delay %d ms", stats.Delay*1000/tickRate)
	if stats.AddedDelay > 0 {
		delay += fmt.Sprintf(", and %d ms to save time", stats.AddedDelay*1000/tickRate)
	}
	return panel{lines: []string{
		fmt.Sprintf("Ping %d ms, loss %.0f%%", stats.Ping.Milliseconds(), stats.LossPercent),
		delay,
		fmt.Sprintf("Rollbacks %d, mean depth %.1f", stats.Rollbacks, stats.MeanDepth),
		fmt.Sprintf("Stalled ticks %d, resyncs %d", stats.StalledTicks, stats.Resyncs),
		fmt.Sprint("Step ", stats.StepCost),
		fmt.Sprint("Snapshot ", stats.SnapshotCost),
		fmt.Sprint("Checksum ", stats.ChecksumCost),
		fmt.Sprintf("Display %.0f fps", ebiten.ActualFPS()),
	}}
}

// sentence starts an error's text with a capital.
func sentence(text string) string {
	runes := []rune(text)
	if len(runes) > 0 {
		runes[0] = unicode.ToUpper(runes[0])
	}
	return string(runes)
}
