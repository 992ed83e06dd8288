package wire

import "time"

// The longest lists in an answer.
const (
	MaxListings  = 50
	MaxStandings = 100
	MaxHistory   = 50
)

// Answer is the reply to a question, and the body of /api/rooms or
// /api/leaderboard.
type Answer struct {
	Rooms   []Listing   `json:"rooms,omitzero"`
	Top     []Standing  `json:"top,omitzero"`
	Self    *Standing   `json:"self,omitempty"`
	Season  int         `json:"season,omitempty"` // of Top
	Matches []PastMatch `json:"matches,omitzero"`
	// Site answers a probe. The message's Nodes has the others.
	Site string `json:"site,omitempty"`
}

type Listing struct {
	Code string `json:"code"`
	Host string `json:"host"`
	Spec Spec   `json:"spec"`
	// Open counts the seats that a newcomer could take.
	Open       int  `json:"open"`
	Spectators int  `json:"spectators"`
	Started    bool `json:"started"`
	Ranked     bool `json:"ranked,omitempty"`
	Locked     bool `json:"locked,omitempty"`
}

type Standing struct {
	Rank      int    `json:"rank"`
	ID        string `json:"id"`
	Player    string `json:"player"`
	Name      string `json:"name"`
	Rating    int    `json:"rating"`
	Deviation int    `json:"deviation"`
	Wins      int    `json:"wins"`
	Losses    int    `json:"losses"`
	Draws     int    `json:"draws"`
}

// PastMatch is a ranked match that has been rated.
type PastMatch struct {
	ID      string    `json:"id"`
	Queue   string    `json:"queue"`
	Ended   time.Time `json:"ended"`
	Results []Result  `json:"results"`
	Replay  bool      `json:"replay,omitempty"` // the server has one, at ReplayPath and the ID
}

// ReplayPath is where a server has the replays of past matches, below its base URL.
const ReplayPath = "api/replays/"
