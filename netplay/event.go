package netplay

import (
	"fmt"
	"strings"

	"github.com/retick/retick/sim"
)

// EventKind says what an [Event] reports.
type EventKind uint8

const (
	// Left reports that Seats are absent from Frame on.
	Left EventKind = iota + 1
	// Joined reports that Seats are present from Frame on.
	Joined
	// HostChanged reports that the machine with Seats is now the host.
	HostChanged
	// Dropped reports that the others went on without this machine. It
	// rejoins by itself.
	Dropped
	// Replaced reports that the timeline starts anew at Frame, with a state
	// from another machine, which [Match.ConfirmedState] returns. Confirm goes
	// on from there, so it may skip frames or repeat some. What it reported
	// before still holds, unless a countdown has split the match in two.
	Replaced
	// Resynced reports that this machine's state was wrong at Frame and has
	// been repaired. Fields names the differences.
	Resynced
	// Unstable reports that the state goes wrong again and again, so repairs
	// are now held back. The game's Step is not deterministic.
	Unstable
	// Rejected reports a machine that was turned away for running another
	// version of the game. Err says what differs.
	Rejected
	// Benched follows Dropped when this machine has kept stalling the others.
	// Cause says why. It rejoins by itself once it keeps up.
	Benched
	// CommandsInDoubt reports that the last commands of Seats before a drop may not have
	// been played, and are not sent again. It comes only if every other machine vanishes
	// while this one is rejoining, so that no one can say.
	CommandsInDoubt
	// Desynced reports that the machine with Seats had another state at Frame, and that this one's has
	// not been changed. It comes a second later, in case it is this machine that needs the repair.
	Desynced
)

// String returns the kind's name in lower case.
func (k EventKind) String() string {
	names := [...]string{"left", "joined", "host changed", "dropped", "replaced", "resynced", "unstable", "rejected", "benched", "commands in doubt", "desynced"}
	if i := int(k - Left); i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("event %d", k)
}

// Event is something that happened to the match.
type Event struct {
	Kind   EventKind
	Frame  sim.Frame
	Seats  sim.SeatSet
	Fields []sim.Difference
	// Desync comes with Resynced and Desynced. It is a file to save for `retick desync`. It names
	// the machines, and has the inputs since the last frame that was agreed and this machine's
	// state. With Resynced it has the other state too.
	Desync []byte
	Err    error
	Cause  Slowness
}

// String describes the event for a log.
func (e Event) String() string {
	switch e.Kind {
	case Left:
		return fmt.Sprintf("seats %v left at frame %d", e.Seats, e.Frame)
	case Joined:
		return fmt.Sprintf("seats %v joined at frame %d", e.Seats, e.Frame)
	case HostChanged:
		return fmt.Sprintf("seat %d is now the host", e.Seats.First())
	case Dropped:
		return fmt.Sprintf("dropped by the others near frame %d; rejoining", e.Frame)
	case Replaced:
		return fmt.Sprintf("took up the match at frame %d", e.Frame)
	case Resynced:
		var text strings.Builder
		fmt.Fprintf(&text, "repaired a desync at frame %d", e.Frame)
		for _, field := range e.Fields {
			fmt.Fprintf(&text, "; %s was %s, not %s", field.Path, field.Got, field.Want)
		}
		return text.String()
	case Desynced:
		return fmt.Sprintf("seats %v had another state at frame %d", e.Seats, e.Frame)
	case Unstable:
		return "the game desyncs again and again, so repairs are held back: its Step is not deterministic"
	case Benched:
		return fmt.Sprintf("benched until this machine keeps up: %v", e.Cause)
	case CommandsInDoubt:
		return fmt.Sprintf("the last commands of seats %v may have been lost with the other machines", e.Seats)
	case Rejected:
		return fmt.Sprintf("turned a machine away: %v", e.Err)
	}
	return e.Kind.String()
}
