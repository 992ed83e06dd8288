package session

import (
	"math"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/words"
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
func (v *View[S]) Message() string { return v.MessageIn(words.English) }

// MessageIn is Message in a language.
func (v *View[S]) MessageIn(l words.Language) string {
	phrase, left := "", v.Status.Countdown
	switch {
	case v.Err != nil:
		phrase = v.Err.Error()
	case v.note != "":
		phrase = v.note
	case v.Stage == Over:
		phrase = "You have left the match"
	case v.Stage == Dialling:
		phrase = "Reaching the server"
	case v.Stage == Waiting && v.Roster.Searching:
		message := l.Sprintf("Looking for players")
		for _, news := range v.QueueNews(l) {
			message = l.Sprintf("%s. %s", message, news)
		}
		return message
	case v.Stage == Waiting && v.Code == "":
		phrase = "Waiting for players"
	case v.Stage == Waiting:
		return l.Sprintf("Room %s: waiting for players", v.Code)
	case v.Status.Benched == netplay.SlowComputer:
		phrase = "Your computer is too slow. You will play again once it keeps up"
	case v.Status.Benched != 0:
		phrase = "Your connection is too slow. You will play again once it keeps up"
	case v.Stage == Linking && v.Roster.Ranked && v.Roster.Self.Seats == 0:
		phrase = "Joining the match, which is shown with a delay"
	case v.Stage == Linking:
		phrase = "Connecting to the other players"
	case v.Status.Pause.ResumesIn > 0:
		return countDown(l, "Play goes on in %d s", v.Status.Pause.ResumesIn)
	case v.Status.Pause.Paused && left == 0:
		phrase = "Paused"
	case v.Status.Phase == netplay.Joining:
		phrase = "Rejoining the match"
	case left > 0 && v.Roster.Refereed:
		return countDown(l, "Waiting for the server: %d s", left)
	case left > 0:
		return countDown(l, "Waiting for the other side: %d s", left)
	case v.Status.WaitingFor != 0:
		phrase = "Waiting for the other side"
	default:
		return ""
	}
	return l.Translate(phrase)
}

func countDown(l words.Language, format string, left time.Duration) string {
	return l.Sprintf(format, int(math.Ceil(left.Seconds())))
}

// QueueNews returns, a line at a time, what [View.Message] tells a player who is searching: how many
// others are, and what keeps a match from being made.
func (v *View[S]) QueueNews(l words.Language) (lines []string) {
	if !v.Roster.Searching {
		return nil
	}
	q := &v.Roster.Queue
	switch {
	case !v.Roster.Online: // the counts are stale
		return []string{l.Sprintf("Reaching the server again")}
	case q.Others > 0:
		lines = append(lines, l.Plural("%d other player is searching", "%d other players are searching", q.Others))
	case q.Newer+q.Older > 0:
		lines = append(lines, l.Sprintf("No one else is searching with your version"))
	default:
		lines = append(lines, l.Sprintf("No one else is searching yet"))
	}
	if q.Awaited > 0 {
		lines = append(lines, l.Plural("Waiting for %d more player of your party", "Waiting for %d more players of your party", q.Awaited))
	}
	if q.TooFar {
		lines = append(lines, l.Sprintf("You are far from the server, so a match may not come"))
	}
	if q.Older > 0 {
		lines = append(lines, l.Plural("%d player has an older version, and must update", "%d players have an older version, and must update", q.Older))
	}
	if q.Newer > 0 {
		lines = append(lines, l.Plural("Your game is out of date: %d player has a newer version", "Your game is out of date: %d players have a newer version", q.Newer))
		if q.Link != "" { // last, so that no full stop follows it
			lines = append(lines, l.Sprintf("Update it at %s", q.Link))
		}
	}
	return lines
}
