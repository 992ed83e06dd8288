package netplay

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// This file is a client's side of the methods of Match, but for Update.

func (c *client) local() sim.SeatSet { return c.cfg.seatsOf(agree.Only(c.self)) }

func (c *client) status() Status {
	_, present := c.inbox.Present()
	s := Status{
		Phase: c.role.phase(), Frame: c.timeline.Simulated(), Confirmed: c.timeline.Confirmed(),
		Local: c.local(), Absent: c.cfg.Setup.AllSeats() &^ present, Host: c.cfg.Machines[0].First(),
		PendingCommands: c.outbox.Pending(),
	}
	s.Pause = PauseStatus{c.cfg.seatsOf(c.in.Asking), c.in.Stop > 0 && s.Confirmed >= c.in.Stop, c.in.ResumesIn}
	quiet, waiting := c.links.Quiet(), c.role == playing || c.role == joining
	switch {
	case c.role == ended || c.in.Closed:
	case quiet >= c.cfg.DropAfter:
		s.Countdown = refereeWait - quiet
	case !c.in.Running:
		s.WaitingFor = present &^ s.Local
	case waiting && s.Local&^present != 0 && c.tally.played:
		s.Phase = Joining
		if c.clock.Hitched() || c.links.RoundTrip() > 2*maxDue {
			s.Benched = slowness(c.clock)
		}
	}
	return s
}

func (c *client) stats(rollbacks rollback.Stats) Stats {
	s := newStats(&c.cfg, rollbacks, c.sync)
	s.StalledTicks, s.Rejoins, s.Refused, s.ReplacedInputs = c.tally.stalls, c.tally.rejoins, c.tally.refused, c.tally.replaced
	s.PacketsSent, s.BytesSent = c.links.Sent()
	s.Referee.measure(c.links.Meter())
	s.Referee.StalledTicks, s.LossPercent = c.tally.stalls, s.Referee.LossPercent
	present, _ := c.inbox.Present()
	if others := present &^ agree.Only(c.self); others != 0 && !c.self.Spectator() {
		paths, indirect := c.links.Paths(others)
		s.measure(&paths, others)
		s.PassedOn, s.Delay, s.Lead = c.cfg.seatsOf(indirect), c.delay.Ticks, c.pace.Lead()
	} else {
		s.Ping, s.Jitter = s.Referee.RoundTrip, s.Referee.Jitter
	}
	return s
}

func (c *client) fraction() float64 {
	if c.timeline.Head() != c.pace.Head() {
		return 1
	}
	return c.pace.Fraction()
}

func (c *client) inPlay() bool               { return c.role == playing && c.in.Stop == 0 }
func (c *client) untilTick() time.Duration   { return c.pace.UntilTick() }
func (c *client) setDelay(d Delay)           { c.delay.Set(d.fixed, d.ticks) }
func (c *client) send(cmd sim.Command) error { return c.outbox.Add(cmd) }
func (c *client) recordPredictions()         { c.sync.RecordPredictions() }

func (c *client) save() (*replay.Save, error) {
	if c.err != nil {
		return nil, fmt.Errorf("cannot save a match that has failed: %w", c.err)
	}
	save := c.sync.Save()
	save.Local = c.local()
	return save, nil
}

func (c *client) quit() {
	if c.role.leave() {
		c.leftAt = c.clock.Now()
		c.links.News()
	}
}

func (c *client) askPause(on bool) error {
	switch {
	case c.in.NoPause:
		return errors.New("a ranked match cannot be paused")
	case c.self.Spectator():
		return errors.New("a spectator has no say in a pause")
	case on && c.role != playing:
		return errors.New("only a machine that is playing can ask for a pause")
	}
	c.pause = wish{on, c.clock.Now()}
	c.links.News()
	return nil
}

// wish is this player's request for a pause.
type wish struct {
	on    bool
	since time.Duration
}

// update lets a wish lapse that the others do not share, or whose pause is ending.
func (w *wish) update(c *clock.Clock, ruling *rulings.Ruling) {
	if ruling.Stop > 0 {
		w.since = c.Now()
	}
	w.on = w.on && ruling.ResumesIn == 0 && c.Since(w.since) < wire.PauseAskLasts
}
