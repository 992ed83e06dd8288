package wire

import (
	"strconv"
	"strings"
)

// Refusal is the reason why the server ends a connection, or ignores a message.
type Refusal string

const (
	BadMessage      Refusal = "bad-message"
	BadVersion      Refusal = "bad-version"
	BadToken        Refusal = "bad-token"
	NoRoom          Refusal = "no-room"
	WrongGame       Refusal = "wrong-game"
	WrongVersion    Refusal = "wrong-version"
	WrongFloats     Refusal = "wrong-floats"
	Outdated        Refusal = "outdated" // this client is the older side
	OtherOutdated   Refusal = "other-outdated"
	NoGame          Refusal = "no-game"
	NoAccount       Refusal = "no-account"
	BadAccount      Refusal = "bad-account"
	Banned          Refusal = "banned"
	CannotLink      Refusal = "cannot-link"
	BadParty        Refusal = "bad-party"
	Locked          Refusal = "locked"
	WrongPassphrase Refusal = "wrong-passphrase"
	Full            Refusal = "full"
	Started         Refusal = "started"
	NotRanked       Refusal = "not-ranked"
	NoWorld         Refusal = "no-world"
	BadHero         Refusal = "bad-hero"
	Queued          Refusal = "queued"
	RateLimit       Refusal = "rate-limit"
	Busy            Refusal = "busy"
	Draining        Refusal = "draining"
	Unavailable     Refusal = "unavailable"
	Replaced        Refusal = "replaced"
	Kicked          Refusal = "kicked"
	Closed          Refusal = "closed"

	NotHost   Refusal = "not-host"
	NotReady  Refusal = "not-ready"
	NotLinked Refusal = "not-linked"
	TooSoon   Refusal = "too-soon"
	NoSave    Refusal = "no-save"
)

// Refusals lists them, so that each can be counted from 0.
var Refusals = [...]Refusal{
	BadMessage, BadVersion, BadToken, NoRoom, WrongGame, WrongVersion, WrongFloats, Outdated, OtherOutdated, NoGame,
	NoAccount, BadAccount, Banned, CannotLink, BadParty, Locked, WrongPassphrase,
	Full, Started, NotRanked, NoWorld, BadHero, Queued, RateLimit, Busy, Draining,
	Unavailable, Replaced, Kicked, Closed, NotHost, NotReady, NotLinked, TooSoon, NoSave,
}

func (r Refusal) Error() string { return string(r) }

// Revision returns the one with which a [sim.Game.Version] begins, or 0.
func Revision(version string) int {
	digits, _, _ := strings.Cut(version, "-")
	revision, _ := strconv.Atoi(digits)
	return revision
}

// Mismatch returns the refusal for a client whose version of a game differs from another. They are
// one version built in two ways if they are equal up to the tilde of [sim.Game.Version].
func Mismatch(other, client string) Refusal {
	other, _, _ = strings.Cut(other, "~")
	client, _, _ = strings.Cut(client, "~")
	switch {
	case other == client:
		return WrongFloats
	case Revision(client) < Revision(other):
		return Outdated
	case Revision(client) > Revision(other):
		return OtherOutdated
	}
	return WrongVersion
}
