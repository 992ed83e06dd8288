package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// Config places one machine in a match. Setup, Machines, Vacant and SaveID must be the
// same on all of them. A Config with only a Setup is an offline match in which
// this machine plays every seat.
type Config struct {
	Setup sim.Setup

	// Machines holds the seats of each player's machine, by PeerID. A seat
	// that no machine has is absent for the whole match.
	Machines []sim.SeatSet
	// Vacant holds the seats of the machines that are not there at frame 0,
	// and may join later.
	Vacant sim.SeatSet

	// SaveID, unless zero, names the saved state that the match starts from. Its seed replaces
	// the Setup's. Save is that state: one founder needs it, and sends it to the rest. Given a
	// Save, a zero SaveID or Setup is filled in from it.
	SaveID replay.SaveID
	Save   *replay.Save

	// Self is this machine.
	Self PeerID
	// Attempt is 0 for the machines that start the match. Each later process
	// that uses the same PeerID, to rejoin or to take a vacant place, needs a
	// higher number than the one before.
	Attempt uint16

	// PlayerSetups holds what the players at this machine have chosen, in the order of
	// their seats. Each is a value of Game.PlayerSetup, or zero for none.
	PlayerSetups []sim.Command

	// Transport may be nil for an offline match.
	Transport Transport

	// Refereed says that a referee confirms the inputs: package referee, at the far end of the
	// Transport's link to [Referee]. Links between players are then optional, and nobody waits for
	// anybody. The machines' games are not compared, so whoever brings them together must do that.
	// DropAfter and Countdown do not apply, and a Window only if it is below the default.
	Refereed bool

	// Delay is the input delay. The zero value follows the round trip.
	Delay Delay
	// RunAhead draws so many ticks past the present, up to [MaxRunAhead]. Each hides a tick of input
	// delay, or of the game's own lag, and makes this machine's rollbacks a tick deeper.
	RunAhead int
	// Window is how many ticks the match predicts the others' inputs before it
	// waits for them: 1 to 240, or [NoPrediction]. 0 means 48.
	Window int
	// DropAfter is the silence after which a majority drops a machine.
	// 0 means 1.5 s. A duel has no majority, so it waits for Countdown.
	DropAfter time.Duration
	// Countdown is the silence after which a side without a majority plays on
	// by itself. 0 means 15 s.
	Countdown time.Duration

	// Stopwatch times the game's work: give it time.Now, as packages lobby and session do. The match
	// then takes fewer snapshots where those cost more than steps, and adds input delay while the
	// machine cannot afford its rollbacks. If it is nil, a match depends on no clock but Update's.
	Stopwatch func() time.Time

	// Record, unless nil, is given the match as it is confirmed. Close it afterwards.
	Record *replay.Recorder
	// Build names this program and its machine to the other players, for desync reports. The zero
	// value means [replay.ThisBuild].
	Build replay.Build
}

// NoPrediction, as [Config.Window], makes a match lockstep: it simulates a frame only
// when it has every input, so it never rolls back. An automatic delay then covers the
// whole one-way trip.
const NoPrediction = -1

// The defaults of Config.DropAfter and Config.Countdown.
const (
	defaultDropAfter = 1500 * time.Millisecond
	defaultCountdown = 15 * time.Second
)

// complete fills in the defaults and checks the result.
func (c *Config) complete() error {
	if len(c.Machines) == 0 {
		c.Machines = []sim.SeatSet{c.Setup.AllSeats()}
	}
	if c.Build == (replay.Build{}) {
		c.Build = replay.ThisBuild()
	}
	c.Build = c.Build.Clean()
	c.Window = cmp.Or(c.Window, timesync.DefaultWindow)
	c.DropAfter = cmp.Or(c.DropAfter, defaultDropAfter)
	c.Countdown = cmp.Or(c.Countdown, max(defaultCountdown, c.DropAfter))

	var taken, vacant sim.SeatSet
	for i, seats := range c.Machines {
		if seats == 0 || seats&taken != 0 || seats&^c.Setup.AllSeats() != 0 {
			return fmt.Errorf("Config.Machines[%d] is %v: give each machine seats of its own, below %d", i, seats, c.Setup.Seats)
		}
		taken |= seats
		if seats&^c.Vacant == 0 {
			vacant |= seats
		}
	}
	player := int(c.Self) < len(c.Machines)
	switch {
	case vacant != c.Vacant || vacant == taken:
		return fmt.Errorf("Config.Vacant is %v: it must hold whole machines, and not all of them", c.Vacant)
	case !player && (c.Self < FirstSpectator || c.Self >= MaxPeers):
		return fmt.Errorf("Config.Self is %d: use an index of Machines, or %d to %d for a spectator", c.Self, FirstSpectator, MaxPeers-1)
	case c.Transport == nil && (len(c.Machines) > 1 || !player):
		return errors.New("Config.Transport is nil: only a match on one machine needs none")
	case c.Refereed && (c.Transport == nil || c.SaveID != replay.SaveID{}):
		return errors.New("a match with a referee needs a Transport, and cannot start from a save")
	case c.Window < NoPrediction || c.Window > rollback.MaxWindow:
		return fmt.Errorf("a prediction window of %d ticks is out of range: give Config.Window 1 to %d, or NoPrediction", c.Window, rollback.MaxWindow)
	case c.DropAfter < 500*time.Millisecond || c.Countdown < c.DropAfter:
		return fmt.Errorf("Config.DropAfter is %v and Countdown %v: use at least 500ms, and a Countdown no shorter", c.DropAfter, c.Countdown)
	}
	return c.Delay.check()
}

// window returns how many ticks the match predicts.
func (c *Config) window() sim.Frame { return sim.Frame(max(c.Window, 0)) }

// seatsOf returns those of some machines.
func (c *Config) seatsOf(machines agree.Set) (seats sim.SeatSet) {
	for m := range (machines & agree.First(len(c.Machines))).All() {
		seats |= c.Machines[m]
	}
	return seats
}

// founders returns the machines that start the match.
func (c *Config) founders() (set agree.Set) {
	for m, seats := range c.Machines {
		if seats&c.Vacant == 0 {
			set |= 1 << m
		}
	}
	return set
}

// MaxRunAhead is the most for [Config.RunAhead]: 12 ticks.
const MaxRunAhead = rollback.MaxRunAhead

// MaxDelay is the longest input delay: 30 ticks.
const MaxDelay = wire.MaxDelay

// Delay is the time from reading a local input to using it. Each tick of delay
// takes a tick off the rollbacks. The zero value is automatic: it follows the
// round trip. As text it is "auto" or a number of ticks.
type Delay struct {
	fixed bool
	ticks int
}

// FixedDelay returns a delay of so many ticks, from 0 to [MaxDelay].
func FixedDelay(ticks int) Delay { return Delay{fixed: true, ticks: ticks} }

func (d Delay) check() error {
	if d.ticks < 0 || d.ticks > MaxDelay {
		return fmt.Errorf("an input delay of %d ticks is out of range: use 0 to %d, or auto", d.ticks, MaxDelay)
	}
	return nil
}

// String returns "auto" or the number of ticks.
func (d Delay) String() string {
	if !d.fixed {
		return "auto"
	}
	return strconv.Itoa(d.ticks)
}

// MarshalText implements [encoding.TextMarshaler].
func (d Delay) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Delay) UnmarshalText(text []byte) error {
	word := strings.TrimSpace(string(text))
	if strings.EqualFold(word, "auto") {
		*d = Delay{}
		return nil
	}
	ticks, err := strconv.Atoi(word)
	if err != nil {
		return fmt.Errorf("%q is not an input delay: use 0 to %d ticks, or auto", word, MaxDelay)
	}
	if err := FixedDelay(ticks).check(); err != nil {
		return err
	}
	*d = FixedDelay(ticks)
	return nil
}
