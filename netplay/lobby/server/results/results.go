// Package results describes a ranked match that the server has verified, and sends it to a backend.
package results

import (
	"context"
	"time"
)

// Match is a ranked match that the server has re-simulated and rated. It is also a webhook's body.
type Match struct {
	// ID is the same each time that a match is delivered, and no other match has it.
	ID      string    `json:"id"`
	Game    string    `json:"game"`
	Version string    `json:"version"`
	Queue   string    `json:"queue"`
	Season  int       `json:"season"`
	Ended   time.Time `json:"ended"`
	Players []Player  `json:"players"`
}

// Player is one player's part in a match.
type Player struct {
	// ID is the account's, or "guest:" and a hash. With Name, it is empty once the player is erased.
	ID string `json:"id"`
	// Name is the player's own text: never markup.
	Name    string  `json:"name"`
	Seat    int     `json:"seat"`
	Outcome Outcome `json:"outcome"`
	// Rating is the new one, after Change.
	Rating int `json:"rating"`
	Change int `json:"change"`
}

// Outcome is how a match ended for one player.
type Outcome string

// The outcomes. A forfeit counts as a loss.
const (
	Won       Outcome = "won"
	Lost      Outcome = "lost"
	Drew      Outcome = "drew"
	Forfeited Outcome = "forfeited"
)

// Hook is given each match at least once, even across a crash, in any order and up to 4 at a time on
// each node. It has 20 s. Until it returns nil it is called again: after 1 s, doubling up to 5 minutes.
//
// So store what a match earns together with its ID, in one transaction, and do nothing if that is there.
type Hook func(ctx context.Context, match Match) error
