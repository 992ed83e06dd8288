package netplay

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/refereed"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

const (
	// refereeWait is how long a silent referee is waited for. The server gives up after 30 s. The rest is
	// time to link to a referee that came at the last moment, so that no player forfeits by giving up first.
	refereeWait = 45 * time.Second
	// maxDue is the most time whose ticks one update reads inputs for. Earlier ones would be late.
	maxDue = 250 * time.Millisecond
)

// ErrTooLong ends a match with a referee, on every machine and at the same frame, after 12 hours or
// when its log is full. Start another.
var ErrTooLong = errors.New("the match has gone on for as long as the server allows, so start a new one")

// noReferee is [ErrUnreachable], in words that do not blame the other players.
type noReferee struct{}

func (noReferee) Error() string { return "could not reach the server: its referee does not answer" }
func (noReferee) Unwrap() error { return ErrUnreachable }

// client is the dispatcher of a machine in a match with a referee. It needs no agreement with the other
// players and none of their states: it plays the referee's log from frame 0, and predicts past its end.
// Its role is connecting until the first frame, and joining while it is far behind the referee's clock.
type client struct {
	cfg  Config
	self agree.Machine
	emit func(Event)

	role   role
	err    error
	leftAt time.Duration

	clock    *clock.Clock
	links    *refereed.Links
	timeline *refereed.Timeline
	inbox    *refereed.Inbox
	outbox   *refereed.Outbox
	pace     *refereed.Pace
	sync     *statesync.Sync
	delay    timesync.Delay
	pause    wish
	opens    bool // it has players' setups to send

	introduction *refereed.Introduction

	in      rulings.Ruling // the newest
	scratch rulings.Ruling
	tally   clientTally
}

// clientTally is what a client counts.
type clientTally struct {
	ticked                             sim.Frame // the pace's head at the last update
	tunedAt                            time.Duration
	stalls, replaced, rejoins, refused int
	played                             bool      // it has read an input
	since                              sim.Frame // the frame of the first
}

func (c *client) run(elapsed time.Duration) error {
	if c.role == ended {
		return c.err
	}
	if err := c.update(elapsed); err != nil {
		c.end(err)
		c.sync.RecordPredictions()
		c.submit()
	}
	return c.err
}

// end ends the match, with an error or with nil.
func (c *client) end(err error) {
	c.role.become(ended)
	c.err = err
}

// update returns an error for a fault of the program's: a panic, or another tick rate than the match's.
func (c *client) update(elapsed time.Duration) (err error) {
	defer sim.CatchPanic(&err)
	c.pace.Advance(elapsed)
	c.receive()
	if rate := int(c.in.TickRate); rate != 0 && rate != c.clock.TickRate() {
		return fmt.Errorf("%w: the match has %d ticks a second, and this game %d", ErrIncompatible, rate, c.clock.TickRate())
	}
	c.inbox.Apply(c.self)
	if !c.role.leaving() {
		c.play()
		c.check()
	}
	if c.links.SubmissionDue() {
		c.submit()
	}
	if c.role == playing && c.links.HintDue() {
		c.links.Hint(c.outbox.Recent(), c.delay.Ticks)
	}

	end, whole := c.inbox.Confirmed()
	switch closed := c.in.Closed && whole; {
	case c.role.leaving() && (c.in.Farewell || c.in.Closed || c.self.Spectator() || c.clock.Since(c.leftAt) >= linger):
		c.end(nil)
	case closed && c.timeline.Confirmed() >= end && c.in.TooLong:
		c.end(ErrTooLong)
	case closed && c.timeline.Confirmed() >= end:
		c.end(nil)
	case !closed && c.links.Quiet() >= refereeWait:
		c.end(noReferee{})
	}
	if c.role.leaving() || c.role == ended {
		c.sync.FlushReport()
	}
	return nil
}

func (c *client) receive() {
	for range maxPackets {
		packet, ok := c.cfg.Transport.Receive()
		if !ok {
			return
		}
		if c.handle(agree.Machine(packet.From), packet.Data, packet.Waited) != nil {
			c.tally.refused++
		}
	}
}

// handle acts on one packet. If it returns an error, nothing has changed.
func (c *client) handle(from agree.Machine, data []byte, waited time.Duration) error {
	switch {
	case len(data) > MaxPacketSize:
		return wire.ErrRefused
	case from == refereed.Referee:
		if c.scratch.Decode(data) != nil || !c.inbox.Fits(&c.scratch) {
			return wire.ErrRefused
		}
		c.onRuling(&c.scratch, waited)
		return nil
	case int(from) >= len(c.cfg.Machines) || from == c.self || c.self.Spectator():
		return wire.ErrRefused
	}
	var hint rulings.Hint
	if err := hint.Decode(data); err != nil {
		return err
	}
	if returned := c.links.OnHint(from, &hint, waited); returned {
		c.inbox.Restarted(from)
	}
	c.inbox.TakeHint(from, hint.Own)
	return nil
}

func (c *client) onRuling(p *rulings.Ruling, waited time.Duration) {
	if !c.inbox.Take(p) || !c.links.OnRuling(p, waited) {
		return
	}
	c.in = *p
	if p.Closed {
		c.pace.RunOn()
	} else if trip := c.links.RoundTrip(); trip > 0 {
		c.pace.Observe(p, trip/2+waited)
	}
	for m := range p.Checked.All() {
		c.onChecksum(m, &p.Checksums[m])
	}
}

func (c *client) onChecksum(from agree.Machine, checksum *rulings.Checksum) {
	if checksum.Frame == 0 && checksum.Hash == 0 {
		return // a new referee has yet to hear it
	}
	if c.introduction.Take(from, checksum) {
		c.sync.Introduce(from, checksum.Build)
	}
	c.sync.OnDispute(from, checksum.Dispute)
	c.sync.Offer(from, checksum.Frame, checksum.Hash)
}

// play reads the inputs that are due, and steps towards the referee's clock.
func (c *client) play() {
	head, t := c.pace.Head(), &c.tally
	due := int(min(max(head-t.ticked, 0), sim.Frame(c.clock.Ticks(maxDue))+1))
	t.ticked = head
	if !c.self.Spectator() {
		c.outbox.Ruled(c.inbox.Ruled(c.self))
	}
	// A referee that is gathering starts once it has every player's next input.
	if !c.in.Running && c.links.RoundTrip() > 0 && c.outbox.Awaited(c.in.Confirmed) {
		c.read(c.outbox.End())
	}
	for tick := range due {
		c.read(head - sim.Frame(due-tick) + sim.Frame(c.delay.Ticks))
		// A tick can fall due twice, if the referee's clock has set this one back.
		if !c.step() && c.timeline.Head() < head && c.role == playing {
			t.stalls++
		}
	}
	extra := c.pace.Extra()
	for ; extra > 0 && c.step(); extra-- {
	}
	if extra == 0 {
		c.pace.UsedUp()
	}
	if due > 0 || c.timeline.Owes() || c.timeline.Confirmed() < c.inbox.Confirmable() {
		c.confirm()
	}
	c.takeRole()
}

// read gives this machine's input to the frames up to one, unless it is too far behind to predict them.
func (c *client) read(frame sim.Frame) {
	behind := c.outbox.End() < c.in.Confirmed || frame > c.timeline.Confirmed()+rollback.MaxWindow+sim.Frame(c.delay.Ticks)
	if c.self.Spectator() || c.in.Closed || behind {
		return
	}
	if !c.tally.played && frame >= c.outbox.End() {
		c.tally.played, c.tally.since = true, c.outbox.End()
	}
	if c.outbox.Read(frame) {
		c.links.News()
	}
}

// step simulates one frame, if the clock and the inputs allow.
func (c *client) step() bool {
	head, due, confirmable := c.timeline.Head(), c.pace.Head(), c.inbox.Confirmable()
	switch window := c.cfg.window(); {
	case c.self.Spectator() || c.in.Closed || due-confirmable > rollback.MaxWindow:
		due = min(due, confirmable) // there is no use in predicting the past
	case window < timesync.DefaultWindow:
		due = min(due, c.inbox.Applied()+window)
	case head == 0 && c.inbox.Applied() == 0:
		due = 0 // the first step has the players' setups, and says who has come
	}
	if head >= due {
		return false
	}
	if c.timeline.Full() {
		c.confirm()
	}
	stepped := c.timeline.Step()
	if confirmable > c.timeline.Confirmed() {
		c.confirm()
		c.inbox.Apply(c.self)
	}
	return stepped
}

func (c *client) confirm() {
	c.sync.Confirm(c.inbox.Confirmable())
	replaced := c.inbox.Pass(c.self, c.tally.since, c.onPresence)
	if c.tally.played {
		c.tally.replaced += replaced
	}
}

// onPresence reports that some seats begin or cease to play, unless that is long past.
func (c *client) onPresence(seats sim.SeatSet, present bool, frame sim.Frame) {
	own := seats == c.local()
	switch {
	case own && (!c.tally.played || frame < c.tally.since) || !own && c.role == joining:
	case present && own:
		c.tally.rejoins++
		fallthrough
	case present:
		c.emit(Event{Kind: Joined, Frame: frame, Seats: seats})
	case own:
		c.emit(Event{Kind: Dropped, Frame: frame, Seats: seats})
	default:
		c.emit(Event{Kind: Left, Frame: frame, Seats: seats})
	}
}

// takeRole says whether the frames on screen are those of the present.
func (c *client) takeRole() {
	behind := float64(c.pace.Head() - c.timeline.Head())
	switch {
	case c.timeline.Head() < 2:
	case behind > c.clock.Ticks(time.Second) && c.links.Quiet() < time.Second && !c.in.Closed:
		c.role.become(joining)
	case c.role == joining && behind > c.clock.Ticks(maxDue) && c.cfg.window() >= timesync.DefaultWindow:
	case c.self.Spectator():
		c.role.become(watching)
	default:
		c.role.become(playing)
	}
}

// check compares checksums, and tunes the delay. A machine that differs from any other re-simulates. If
// the fault is the other's, that finds it in the same way.
func (c *client) check() {
	present, _ := c.inbox.Present()
	others := present &^ agree.Only(c.self)
	if c.sync.Due() {
		c.sync.CompareAll(others, c.self)
		c.sync.RecheckIfUnmatched(others == 0, true)
	}
	if c.clock.Due(&c.tally.tunedAt, 100*time.Millisecond) {
		paths, _ := c.links.Paths(others)
		if c.cfg.window() < timesync.DefaultWindow {
			paths, others = c.links.Rulings(), 1 // a short window waits for those, and for no hint
		}
		c.delay.Tune(c.clock, &paths, others, c.cfg.window())
		c.pause.update(c.clock, &c.in)
	}
}

func (c *client) submit() {
	p := rulings.Submission{
		Quits: c.role.leaving() || c.role == ended, Pauses: c.pause.on, Opens: c.opens, Attempt: c.cfg.Attempt,
		TickRate: uint8(c.clock.TickRate()), Epoch: c.inbox.Epoch(), Held: c.inbox.Held(),
		Checksum: rulings.Checksum{Frame: c.sync.Newest(), Hash: c.sync.Checksum()},
	}
	if !c.self.Spectator() {
		p.Checksum.Dispute = c.sync.Dispute()
		c.introduction.Write(&p.Checksum)
		p.Own = c.outbox.Unruled(p.Held[c.self])
	}
	c.links.Submit(&p, c.delay.Ticks)
}
