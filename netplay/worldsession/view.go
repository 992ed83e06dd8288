package worldsession

import (
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/netplay/world"
)

// View is a [Session] at one display frame. It is a copy, which nothing
// changes until the next [Session.Update].
type View[H any, L comparable] struct {
	// Stage is Dialling at first, then Running, Linking while it reconnects, and Over.
	Stage session.Stage
	// Err says, in words for a player, why the session is Over. It is nil after Leave.
	Err error
	// Saved says, once the session is Over after Leave, that the server has stored the
	// hero. If it is false, there was no connection or no answer within 3 s. To come
	// back to that hero takes the profile: see [lobby.ErrNotKept]. In a hosted world it says,
	// however the session ended, that this machine has stored all that the host sent.
	Saved bool
	// Visits counts the connections that have come as far as Running. With each, the
	// line, the IDs, the chat and the count of saves may all start afresh.
	Visits int
	Server string
	// Hosted says that a player hosts the world. Rooms then holds the ways into it: a
	// guest's own, or one for each of [Hosting.Servers].
	Hosted bool
	Rooms  []Room
	// World is nil until the session is first Running. At any later stage but Running,
	// it is the last picture.
	World *world.View[H, L]
}

// Message returns a line that tells the player what the session is waiting for or why
// it ended, or "" while all is well.
func (v *View[H, L]) Message() string { return v.MessageIn(words.English) }

// MessageIn is Message in a language.
func (v *View[H, L]) MessageIn(l words.Language) string {
	switch {
	case v.Err != nil:
		return l.Translate(v.Err.Error())
	case v.Stage == session.Over:
		return l.Sprintf("You have left the world")
	case v.Stage == session.Dialling:
		return l.Sprintf("Reaching the server")
	case v.Stage == session.Linking:
		return l.Sprintf("Connection lost: reconnecting")
	}
	return ""
}

// Room is a hosted world's room at one server.
type Room struct {
	Server string
	// Open has the code, the invitation and the members, and can kick. It is nil while the room is not
	// open, and Err then says why, unless this is the first try. The session closes it.
	Open *lobby.Room
	Err  error
}
