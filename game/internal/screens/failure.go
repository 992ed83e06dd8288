package screens

import (
	"cmp"
	"errors"

	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/netplay/worldsession"
	"github.com/retick/retick/sim"
)

// matchFailure says why a match could not begin or go on, and offers what may help.
func matchFailure(n *nav, m *match) screen {
	err, again := m.view.Err, m.asked
	if m.room.placed && !again.resume && again.entry.Way != session.Watch {
		again.entry.Way, again.entry.Text = session.Join, m.view.Invitation
	}
	if errors.Is(err, lobby.ErrLocked) {
		return newUnlocking(n, err, func(passphrase string) {
			again.entry.Passphrase = passphrase
			n.ask(again)
		})
	}
	if bug, ok := bugMessage(n, err, m.view.Replay); ok {
		return bug
	}
	title, temporary := headline(err)
	var advice string
	if serverless(err) {
		advice = withoutServer()
	}
	var offers []ui.Item
	if temporary && m.online {
		offers = append(offers, n.closing("Try again", n.asking(again)))
	}
	if (errors.Is(err, lobby.ErrFull) || errors.Is(err, lobby.ErrStarted)) && m.asked.entry.Way == session.Join {
		watching := m.asked
		watching.entry.Way = session.Watch
		offers = append(offers, n.closing("Watch instead", n.asking(watching)))
	}
	// With no error, a spectator's room has ended with its last player.
	return newMessage(n, cmp.Or(title, "The match has ended"), cmp.Or(sentence(err), "Every player has left."), advice, offers...)
}

// worldFailure is matchFailure for the open world.
func worldFailure(n *nav, v *visit) screen {
	err := v.view.Err
	if again, guest := v.again.(guestRequest); guest && errors.Is(err, lobby.ErrLocked) {
		return newUnlocking(n, err, func(passphrase string) {
			again.entry.Passphrase = passphrase
			n.ask(again)
		})
	}
	if bug, ok := bugMessage(n, err, ""); ok {
		return bug
	}
	title, temporary := headline(err)
	var advice string
	if serverless(err) && v.scene == nil {
		advice = withoutServer()
	} else if errors.Is(err, world.ErrReplaced) || errors.Is(err, worldsession.ErrInUse) {
		advice = secondHero()
	} else if v.view.Hosted && v.view.Saved && v.scene != nil {
		advice = "Your hero and its items are saved on this device, and go with you to any host."
	}
	if v.view.Hosted && title == "" {
		title, temporary = "Cannot play", true
	}
	if temporary || title == "" {
		return newMessage(n, cmp.Or(title, "Connection lost"), sentence(err), advice, n.closing("Try again", n.asking(v.again)))
	}
	return newMessage(n, title, sentence(err), advice)
}

// bugMessage returns the message for a panic in Arena's own code, or false for any other
// error. The replay may be "".
func bugMessage(n *nav, err error, replay string) (screen, bool) {
	if _, ok := errors.AsType[*sim.PanicError](err); !ok {
		return nil, false
	}
	advice := "The log has the details."
	if replay != "" {
		advice += " The replay is saved as " + replay
	}
	var offers []ui.Item
	if replay != "" && inBrowser {
		offers = append(offers, ui.Item{Label: "Download the replay", Press: func() { n.jobs.download(namedFile(replay)) }})
	}
	return newMessage(n, "Arena has a bug", sentence(err), advice, offers...), true
}

// headlines names each failure, and says whether trying again may help.
var headlines = []struct {
	err       error
	title     string
	temporary bool
}{
	{lobby.ErrNoRoom, "No such room", false},
	{lobby.ErrFull, "Room full", true},
	{lobby.ErrStarted, "Already started", false},
	{lobby.ErrWrongGame, "Another game", false},
	{lobby.ErrBadAddress, "Bad address", false},
	{lobby.ErrBlocked, "Blocked by the browser", true},
	{lobby.ErrUnreachable, "Server unreachable", true},
	{lobby.ErrBusy, "Server full", true},
	{lobby.ErrRateLimit, "Too many tries", true},
	{lobby.ErrVersion, "The server is older", false},
	{lobby.ErrOtherOutdated, "The other side is older", false},
	{netplay.ErrIncompatible, "Different versions", false},
	{lobby.ErrWrongVersion, "Different versions", false},
	{lobby.ErrNoGame, "Another game", false},
	{lobby.ErrNoAccount, "Accounts only", false},
	{lobby.ErrBanned, "Banned", false},
	{lobby.ErrBadParty, "Party too large", false},
	{lobby.ErrKicked, "Removed from the room", false},
	{lobby.ErrNotRanked, "No ranked play here", false},
	{lobby.ErrQueued, "Already in a queue", true},
	{lobby.ErrReplaced, "Playing elsewhere", false},
	{lobby.ErrBadToken, "The match is over", false},
	{lobby.ErrAlone, "The match is over", false},
	{lobby.ErrClosed, "Room closed", false},
	{lobby.ErrNoRoute, "No connection", true},
	{netplay.ErrUnreachable, "Connection lost", true},
	{lobby.ErrNoWorld, "No open world here", false},
	{lobby.ErrBadHero, "Hero not loaded", false},
	{hosted.ErrHostLeft, "The host has left", false},
	{worldsession.ErrHostLost, "No word from the host", true},
	{hosted.ErrFull, "World full", true},
	{hosted.ErrBadHero, "Hero not loaded", false},
	{worldsession.ErrInUse, "Playing elsewhere", true},
	{world.ErrReplaced, "Playing elsewhere", true},
	{world.ErrWrongGame, "Different versions", false},
}

// headline returns an empty title for a failure that has no name.
func headline(err error) (title string, temporary bool) {
	if _, old := errors.AsType[lobby.OutdatedError](err); old {
		return "Update Arena", false
	}
	for _, h := range headlines {
		if errors.Is(err, h.err) {
			return h.title, h.temporary
		}
	}
	return "", false
}

// serverless reports whether an error may mean that the player has no server at all.
func serverless(err error) bool {
	return errors.Is(err, lobby.ErrUnreachable) && !errors.Is(err, lobby.ErrBlocked)
}

// withoutServer says what a player can do who has no server, as on a static host.
func withoutServer() string {
	const offline = "Play a bot, Local match and Practice work without a server. "
	if inBrowser {
		return offline + "To name one, add ?server=ADDRESS to this page's address."
	}
	return offline + "To name another, set Server under Play online."
}

// secondHero says how two windows of one machine can both be in the open world.
func secondHero() string {
	if inBrowser {
		return "For a second hero, add ?profile=NAME to this page's address."
	}
	return "For a second hero, start Arena with --profile NAME."
}
