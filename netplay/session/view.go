package session

import (
	"fmt"
	"math"
	"strings"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
)

// Stage is how far a session has come.
type Stage uint8

// The stages, in order. A session may skip some. After a match it is Waiting again.
const (
	// Dialling asks the server for a place in a room.
	Dialling Stage = iota
	// Waiting is in a room or a queue, and in no match.
	Waiting
	// Linking connects to the other players, or fetches their running match.
	Linking
	// Running plays or watches the match.
	Running
	// Over follows an error or [Session.Leave].
	Over
)

// String returns the stage's name in lower case.
func (s Stage) String() string {
	return [...]string{"dialling", "waiting", "linking", "running", "over"}[s]
}

// View is a session at one moment. It is a copy, which nothing changes
// until the next [Session.Update].
type View[S any] struct {
	Stage Stage
	// Err says, in words for a player, why the session is Over. It is nil after
	// Leave.
	Err error
	// Resumed reports that the session is taking back an earlier process's seat.
	Resumed bool
	// Abandoned reports that no machine had the room's match any more when the session
	// came to it, so the room waits for the next.
	Abandoned bool
	// Match counts the session's matches. Start each one's drawing afresh.
	Match int

	// These describe the room. They are zero while Dialling, and offline.
	Server, Code, Invitation string
	Roster                   lobby.Roster

	// Draw the match Fraction of the way from Previous to Current, as [View.Smooth]
	// does. Take results from Confirmed alone. The states are nil before each
	// match is Running.
	Previous, Current, Confirmed *S
	Fraction                     float64

	// Self is this machine in the match.
	Self   netplay.PeerID
	Status netplay.Status
	Stats  netplay.Stats

	// Replay and Desync say where the newest match's replay and its last desync
	// report are saved, or are empty. See [NamedFile].
	Replay, Desync string

	easing easing[S]
	note   string // a playback's message, or why a session is Over with no error
}

// Message returns a line that tells the player what the session is waiting for
// or why it ended, or "" while all is well.
func (v *View[S]) Message() string {
	switch {
	case v.Err != nil:
		return v.Err.Error()
	case v.note != "":
		return v.note
	case v.Stage == Over:
		return "You have left the match"
	case v.Stage == Dialling:
		return "Reaching the server"
	case v.Stage == Waiting && v.Roster.Searching:
		return "Looking for players"
	case v.Stage == Waiting:
		return fmt.Sprintf("Room %s: waiting for players", v.Code)
	case v.Status.Benched != 0:
		reason := v.Status.Benched.String()
		return strings.ToUpper(reason[:1]) + reason[1:] + ". You will play again once it keeps up"
	case v.Stage == Linking && v.Roster.Ranked && v.Roster.Self.Seats == 0:
		return "Joining the match, which is shown with a delay"
	case v.Stage == Linking:
		return "Connecting to the other players"
	case v.Status.Pause.ResumesIn > 0:
		return fmt.Sprintf("Play goes on in %.0f s", math.Ceil(v.Status.Pause.ResumesIn.Seconds()))
	case v.Status.Pause.Paused && v.Status.Countdown == 0:
		return "Paused"
	case v.Status.Phase == netplay.Joining:
		return "Rejoining the match"
	case v.Status.Countdown > 0 && v.Roster.Refereed:
		return fmt.Sprintf("Waiting for the server: %.0f s", math.Ceil(v.Status.Countdown.Seconds()))
	case v.Status.Countdown > 0:
		return fmt.Sprintf("Waiting for the other side: %.0f s", math.Ceil(v.Status.Countdown.Seconds()))
	case v.Status.WaitingFor != 0:
		return "Waiting for the other side"
	}
	return ""
}
