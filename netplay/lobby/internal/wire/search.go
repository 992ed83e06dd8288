package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/sim"
)

// SearchRange returns how far from a player's rating a queue looks after a wait.
func SearchRange(waited time.Duration) int { return 100 + 25*int(waited/time.Second) }

// Party is the friends who search together: all who give the same code and size. The zero value is none.
type Party struct {
	Code string `json:"code"`
	Size int    `json:"size"`
}

// Check reports what a server would refuse, in the words of the client's API.
func (p Party) Check() error {
	if p != (Party{}) && (p.Code == "" || len(p.Code) > MaxWord || p.Size < 2 || p.Size > sim.MaxSeats) {
		return fmt.Errorf("a party needs a code of 1 to %d bytes, and a size of 2 to %d", MaxWord, sim.MaxSeats)
	}
	return nil
}

// RoundTrips is a client's round trip to each site that it can reach, in milliseconds. A site is
// the nodes that have one URL, and is named by that. The nodes with no URL are the site "".
type RoundTrips map[string]int

const (
	// MaxRoundTrip is in milliseconds.
	MaxRoundTrip = 10_000
	// ProbePings is how many pings a probe's socket answers.
	ProbePings = 3
	// MaxURL is in bytes, for a site or a link.
	MaxURL = 200
)

func (rs RoundTrips) check() error {
	for site, millis := range rs {
		if len(rs) > MaxNodes+1 || len(site) > MaxURL || millis < 0 || millis > MaxRoundTrip {
			return errors.New("the round trips are out of bounds")
		}
	}
	return nil
}

// Census is how a search stands.
type Census struct {
	// Others counts the queue's other players who have this version of the game. Newer and Older
	// count those who have another revision.
	Others int `json:"others,omitempty"`
	Newer  int `json:"newer,omitempty"`
	Older  int `json:"older,omitempty"`
	// Link is where to update, if there are Newer.
	Link string `json:"link,omitempty"`
	// Awaited counts the party's players who have yet to come.
	Awaited int `json:"awaited,omitempty"`
	// TooFar is set if a match with another player as far away would be over the server's limit on round trips.
	TooFar bool `json:"tooFar,omitempty"`
}
