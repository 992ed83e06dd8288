package wire

import "strings"

// Refusal is the reason why the server ends a connection, or ignores a message.
type Refusal string

const (
	BadMessage   Refusal = "bad-message"
	BadVersion   Refusal = "bad-version"
	BadToken     Refusal = "bad-token"
	NoRoom       Refusal = "no-room"
	WrongGame    Refusal = "wrong-game"
	WrongVersion Refusal = "wrong-version"
	WrongFloats  Refusal = "wrong-floats"
	Full         Refusal = "full"
	Started      Refusal = "started"
	NameTaken    Refusal = "name-taken"
	NotRanked    Refusal = "not-ranked"
	NoWorld      Refusal = "no-world"
	BadHero      Refusal = "bad-hero"
	Queued       Refusal = "queued"
	RateLimit    Refusal = "rate-limit"
	Busy         Refusal = "busy"
	Unavailable  Refusal = "unavailable"
	Replaced     Refusal = "replaced"
	Kicked       Refusal = "kicked"
	Closed       Refusal = "closed"

	NotHost   Refusal = "not-host"
	NotReady  Refusal = "not-ready"
	NotLinked Refusal = "not-linked"
	TooSoon   Refusal = "too-soon"
	NoSave    Refusal = "no-save"
)

// Refusals lists them, so that each can be counted from 0.
var Refusals = [...]Refusal{
	BadMessage, BadVersion, BadToken, NoRoom, WrongGame, WrongVersion, WrongFloats, Full, Started, NameTaken, NotRanked, NoWorld,
	BadHero, Queued, RateLimit, Busy, Unavailable, Replaced, Kicked, Closed, NotHost, NotReady, NotLinked, TooSoon,
	NoSave,
}

func (r Refusal) Error() string { return string(r) }

// Mismatch returns the refusal for two versions of a game that differ. They are one version
// built in two ways if they are equal up to the tilde of [sim.Game.Version].
func Mismatch(a, b string) Refusal {
	a, _, _ = strings.Cut(a, "~")
	b, _, _ = strings.Cut(b, "~")
	if a == b {
		return WrongFloats
	}
	return WrongVersion
}
