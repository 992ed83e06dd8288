package netplay

import (
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// driver is the dispatcher of a [Match]: a [peer] among equals, or a [client] of a referee. Neither
// names a game type. The methods are those of Match.
type driver interface {
	run(elapsed time.Duration) error
	// inPlay reports whether the machine is a player that has caught up, with no pause ahead.
	inPlay() bool
	status() Status
	stats(rollback.Stats) Stats
	fraction() float64
	untilTick() time.Duration
	setDelay(Delay)
	// send queues a command that the game has accepted, of the seat that it names.
	send(sim.Command) error
	askPause(on bool) error
	save() (*replay.Save, error)
	recordPredictions()
	quit()
}

func (p *peer) fraction() float64 {
	if p.pacer.Stalled() || p.member.pause.Holding() || p.role != playing && p.role != watching {
		return 1
	}
	return p.pacer.Fraction()
}

func (p *peer) inPlay() bool             { return p.role == playing && !p.member.pause.Holding() }
func (p *peer) untilTick() time.Duration { return p.pacer.UntilTick() }
func (p *peer) setDelay(d Delay)         { p.member.delay.Set(d.fixed, d.ticks) }
func (p *peer) send(c sim.Command) error { return p.member.exchange.Outbox.Add(c) }
func (p *peer) recordPredictions()       { p.sync.RecordPredictions() }
func (p *peer) quit()                    { p.leave(nil) }
