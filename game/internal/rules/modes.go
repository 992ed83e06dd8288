package rules

import (
	"fmt"
	"strings"

	"github.com/retick/retick/sim"
)

// ModeID is a row of the table of modes.
type ModeID uint8

// Modes is the number of modes.
const Modes = ModeID(len(modes))

// Table returns the mode's row, which must not be changed.
func (id ModeID) Table() *Mode { return &modes[id] }

// Mode is a kind of match.
type Mode struct {
	Name    string // for commands and Setup.Options
	Title   string // for menus
	Seats   int
	Players int // the lowest seats, which a room waits to fill
	Teams   [MaxFighters]Team
	Wins    uint8 // rounds that win the match
	Clock   uint16
	Map     MapID
}

var modes = [...]Mode{
	{Name: "duel", Title: "Duel", Seats: 2, Players: 2, Teams: [MaxFighters]Team{0, 1}, Wins: 2, Clock: 60 * TickRate},
	{Name: "pp_pp", Title: "2 v 2", Seats: 4, Players: 4, Teams: [MaxFighters]Team{0, 0, 1, 1}, Wins: 2, Clock: 90 * TickRate},
}

// ModeNamed finds a mode by its name in any letter case. The empty name is the
// first mode's.
func ModeNamed(name string) (ModeID, bool) {
	for id := range Modes {
		if strings.EqualFold(modes[id].Name, name) {
			return id, true
		}
	}
	return 0, name == ""
}

func checkSetup(setup sim.Setup) error {
	id, ok := ModeNamed(setup.Options)
	if !ok {
		var names []string
		for _, mode := range modes {
			names = append(names, mode.Name)
		}
		return fmt.Errorf("there is no mode %q: use one of %s", setup.Options, strings.Join(names, ", "))
	}
	if mode := id.Table(); setup.Seats != mode.Seats {
		return fmt.Errorf("mode %s has %d seats, not %d", mode.Name, mode.Seats, setup.Seats)
	}
	return nil
}
