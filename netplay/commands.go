package netplay

import (
	"errors"
	"fmt"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/inputs"
	"github.com/retick/retick/sim"
)

// ErrTooManyCommands is wrapped by the error of a [Match.Send] that there is no room for.
var ErrTooManyCommands = inputs.ErrFull

// Send queues a command of a local seat. Step gets it in one confirmed frame, the same on every
// machine, after the seat's earlier commands. That holds even if this machine is dropped and
// rejoins meanwhile. Status.PendingCommands counts those that are still on their way, which
// [Match.Leave] does not wait for.
//
// An error means that nothing was sent. A hook may call Send.
func (m *Match[S, I, E]) Send(seat sim.Seat, command sim.Command) error {
	switch s := m.Status(); {
	case !s.Local.Has(seat):
		return fmt.Errorf("cannot send a command for seat %d: this machine has the seats %v", seat, s.Local)
	case s.Phase == Leaving || s.Phase == Ended:
		return errors.New("cannot send a command: the match has been left")
	}
	if err := m.checkCommand(command); err != nil {
		return err
	}
	command.Seat = seat
	return m.driver.send(command)
}

func commandRules[S any, I, E comparable](game sim.Game[S, I, E]) inputs.CommandRules {
	rules := inputs.CommandRules{TickRate: game.Rate()}
	for _, kind := range game.CommandKinds() {
		rules.Names = append(rules.Names, kind.Name())
	}
	return rules
}

// sendPlayerSetups makes each local player's setup the first command of their seat.
func sendPlayerSetups(d driver, cfg *Config, check func(sim.Command) error) error {
	setups := cfg.PlayerSetups
	for seat := range cfg.seatsOf(agree.Only(agree.Machine(cfg.Self))).All() {
		if len(setups) == 0 {
			break
		}
		setup := setups[0]
		setups = setups[1:]
		if setup.Name == "" {
			continue
		}
		if err := check(setup); err != nil {
			return err
		}
		setup.Seat = seat
		if err := d.send(setup); err != nil {
			return err
		}
	}
	return nil
}
