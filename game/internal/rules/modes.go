package rules

import "github.com/retick/retick/sim"

// ModeID is a row of the table of modes.
type ModeID uint8

// Modes is the number of modes that a room can have. Practice follows them.
const (
	Modes    = ModeID(len(modes) - 1)
	Practice = Modes
)

// The modes that menus lead straight to.
const (
	WavesMode = Modes - 2
	LastMode  = Modes - 1
)

// Table returns the mode's row, which must not be changed.
func (id ModeID) Table() *Mode { return &modes[id] }

// Mode is a kind of match.
type Mode struct {
	Name         string // for commands and Options
	Title, About string // for menus
	Seats        int
	Players      int // the lowest seats, which a room waits to fill
	Quorum       int // if above 0, a room of bots starts with so many, and tests have so many peers
	Teams        [MaxFighters]Team
	Wins         uint8  // rounds that win the match; with 0 it never ends
	Seconds      uint16 // a round's time limit unless Options set one; 0 for none

	Draft  []Turn
	Unique bool // no hero is picked twice
	Boss   bool // the last seat is a boss, drawn from the seed

	// In a relay a round's loser brings in the next hero of its lineup, and the
	// winner stays, regaining this share of its full health.
	Relay   Percent
	Boost   uint16 // ticks for which losing a partner makes a fighter stronger
	Mutates bool
	Tuning  Tuning

	// If above 0, the AI takes empty seats only until there are so many heroes, unless
	// Options give another number.
	Fill   uint8
	Waves  bool // each round is a wave of monsters, and the time limit is the whole match's
	Closes bool // fire closes in from both sides as the time runs out
}

// FreeForAll reports whether each seat is a team of its own.
func (m *Mode) FreeForAll() bool { return m.Teams[0] >= FirstLoner }

// LeastFill returns the fewest heroes that a mode with a Fill can be played by.
func (m *Mode) LeastFill() int {
	if m.FreeForAll() {
		return 2
	}
	return 1
}

// heroSeats returns the seats that are not a boss's.
func (m *Mode) heroSeats() sim.SeatSet { return 1<<m.Drafters() - 1 }

// SeatsOf returns a team's seats. NoTeam has none.
func (m *Mode) SeatsOf(team Team) (set sim.SeatSet) {
	for seat := range m.Seats {
		if m.Teams[seat] == team {
			set |= 1 << seat
		}
	}
	return set
}

// Drafters returns how many seats have a hero that is chosen.
func (m *Mode) Drafters() int {
	if m.Boss {
		return m.Seats - 1
	}
	return m.Seats
}

// IsBoss reports whether a seat is the mode's boss.
func (m *Mode) IsBoss(seat sim.Seat) bool { return m.Boss && int(seat) == m.Seats-1 }

var (
	oneOnOne = [MaxFighters]Team{0, 1}
	twoOnTwo = [MaxFighters]Team{0, 0, 1, 1}
	bothPick = []Turn{turn(Pick, 0, 1)}
)

func eachAlone() (teams [MaxFighters]Team) {
	for seat := range teams {
		teams[seat] = FirstLoner + Team(seat)
	}
	return teams
}

func turn(kind TurnKind, seats ...sim.Seat) Turn { return Turn{kind, sim.SeatsOf(seats...)} }

var modes = [...]Mode{
	{
		Name: "duel", Title: "Duel", About: "One hero each, best of three.",
		Seats: 2, Players: 2, Teams: oneOnOne, Wins: 2, Seconds: 60, Draft: bothPick,
	},
	{
		Name: "normal", Title: "Relay", About: "Ban one hero and draft three. A round's loser brings in the next.",
		Seats: 2, Players: 2, Teams: oneOnOne, Wins: MaxLineup, Seconds: 60, Unique: true, Relay: 30,
		Draft: []Turn{
			turn(Ban, 0), turn(Ban, 1),
			turn(Pick, 0), turn(Pick, 1), turn(Pick, 1), turn(Pick, 0), turn(Pick, 0), turn(Pick, 1),
		},
	},
	{
		Name: "chaos", Title: "Chaos", About: "A duel whose rules mutate every 15 seconds.",
		Seats: 2, Players: 2, Teams: oneOnOne, Wins: 2, Seconds: 60, Draft: bothPick, Mutates: true,
	},
	{
		Name: "mayhem", Title: "Mayhem", About: "No cooldowns, tenfold meter and heavier hits.",
		Seats: 2, Players: 2, Teams: oneOnOne, Wins: 3, Seconds: 60, Draft: bothPick,
		Tuning: Tuning{NoCooldowns: true, Meter: 900, Damage: 25, Knock: 25},
	},
	{
		Name: "maps", Title: "Map vote", About: "A duel on a map drawn from your two votes.",
		Seats: 2, Players: 2, Teams: oneOnOne, Wins: 2, Seconds: 60, Draft: []Turn{turn(Pick, 0, 1), turn(Vote, 0, 1)},
	},
	{
		Name: "pp_cc", Title: "Co-op", About: "Two players against two AI.",
		Seats: 4, Players: 2, Teams: twoOnTwo, Wins: 2, Seconds: 90, Draft: []Turn{turn(Pick, 0, 1), turn(Pick, 2, 3)},
	},
	{
		Name: "pp_pp", Title: "2 v 2", About: "Bans and a draft. Losing your partner gives you a short boost.",
		Seats: 4, Players: 4, Teams: twoOnTwo, Wins: 2, Seconds: 90, Unique: true, Boost: 6 * TickRate,
		Draft: []Turn{turn(Ban, 1), turn(Ban, 3), turn(Pick, 0), turn(Pick, 2), turn(Pick, 3), turn(Pick, 1)},
	},
	{
		Name: "raid", Title: "Raid", About: "Two players and an AI ally against a boss.",
		Seats: 4, Players: 2, Teams: [MaxFighters]Team{0, 0, 0, 1}, Wins: 1, Seconds: 180, Boss: true,
		Draft: []Turn{turn(Pick, 0, 1), turn(Pick, 2)},
	},
	{
		Name: "waves", Title: "Waves", About: "One to four hold out against monsters, by day and by night.",
		Seats: MaxParty + 1, Players: MaxParty, Quorum: 2, Teams: [MaxFighters]Team{bossSeat: 1}, Wins: 1, Seconds: MaxSeconds,
		Draft: []Turn{turn(Pick, 0, 1, 2, 3)}, Boss: true, Fill: 2, Waves: true,
	},
	{
		Name: "last", Title: "Last one standing", About: "Up to eight, each for themselves, with one life. Fire closes in.",
		Seats: 8, Players: 8, Quorum: 4, Teams: eachAlone(), Wins: 1, Seconds: 60,
		Draft: []Turn{turn(Pick, 0, 1, 2, 3, 4, 5, 6, 7)}, Fill: 8, Closes: true,
		Tuning: Tuning{Armour: 60}, // blows come from all sides
	},
	{
		Name: "practice", Title: "Practice", About: "No clock and no score. Health and meter come back.",
		Seats: 2, Players: 2, Teams: oneOnOne, Draft: bothPick, Tuning: Tuning{Regen: 60, Trickle: 120},
	},
}
