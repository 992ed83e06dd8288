package wire

// The longest lists in an answer.
const (
	MaxListings  = 50
	MaxStandings = 100
)

// Answer is the reply to a question, and the body of /api/rooms or
// /api/leaderboard.
type Answer struct {
	Rooms []Listing  `json:"rooms,omitzero"`
	Top   []Standing `json:"top,omitzero"`
	Self  *Standing  `json:"self,omitempty"`
}

// Listing is a public room.
type Listing struct {
	Code string `json:"code"`
	Host string `json:"host"`
	Spec Spec   `json:"spec"`
	// Open counts the seats that a newcomer could take.
	Open       int  `json:"open"`
	Spectators int  `json:"spectators"`
	Started    bool `json:"started"`
}

// Standing is a profile's place in a ranked queue.
type Standing struct {
	Rank      int    `json:"rank"`
	ID        string `json:"id"`
	Name      string `json:"name"`
	Rating    int    `json:"rating"`
	Deviation int    `json:"deviation"`
	Wins      int    `json:"wins"`
	Losses    int    `json:"losses"`
	Draws     int    `json:"draws"`
}
