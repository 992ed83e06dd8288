package netplay

import (
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/follower"
	"github.com/retick/retick/netplay/internal/inputs"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// maxPackets bounds the packets that one Update takes.
const maxPackets = 1024

// peer is the dispatcher. It holds the machine's role, hands each packet to the owner that it
// is for, and passes values between the owners. They never call each other: they share only
// the clock, the links and the input log. What a member does is a level down, in [member].
type peer struct {
	cfg  Config
	self agree.Machine
	emit func(Event)

	role    role
	err     error         // why it is leaving or has ended, if not by choice
	leftAt  time.Duration // when it began to leave
	rejoins int
	refused int
	// firstShown is the first frame at which both states to draw have the founders' setups.
	firstShown sim.Frame

	clock *clock.Clock
	links *link.Links
	log   *inputs.Log

	pacer    *timesync.Pacer
	group    *membership.Group
	sync     *statesync.Sync
	member   *member
	follower *follower.Follower // a new one each time that it starts to follow
	feeder   *follower.Feeder
}

// run is one update. It returns an error once the match has ended with one.
func (p *peer) run(elapsed time.Duration) (err error) {
	if p.role == ended {
		return p.err
	}
	returned := false
	defer func() {
		if !returned { // a flag is cheaper than calling recover in every update
			err = p.abort(panics.Of(recover()))
		}
	}()
	due := p.pacer.Advance(elapsed, p.log.Head())
	for range maxPackets {
		packet, ok := p.cfg.Transport.Receive()
		if !ok || p.role == ended {
			break
		}
		if p.handle(agree.Machine(packet.From), packet.Data, packet.Waited) != nil {
			p.refused++
		}
	}
	if !p.links.Answered() {
		p.links.GreetPlayers(p.role.member())
	}
	switch {
	case p.role.member():
		p.takePart(due)
	case p.role.following():
		p.follow(due)
	}
	if p.role != playing {
		err = p.checkEnd()
	}
	returned = true
	return err
}

// checkEnd ends the match if leaving is done, and returns the error that it has ended with.
func (p *peer) checkEnd() error {
	if p.role.leaving() && p.mayEnd() {
		p.role.become(ended)
	}
	if p.role.leaving() || p.role == ended {
		p.sync.FlushReport()
	}
	if p.role != ended {
		return nil
	}
	return p.err
}

// takePart is a member's share of an update.
func (p *peer) takePart(due int) {
	if !p.group.Calm() || p.pacer.Stalled() || p.role != playing {
		p.watchMembers()
		if !p.role.member() {
			return
		}
	}
	if p.role == playing {
		p.member.play(due)
		if p.sync.Due() || p.group.Alert() {
			p.failState(p.member.checkState())
		}
	}
	if p.member.exchange.SendDue(due, p.group.TakeNews(), p.group.Alert()) {
		p.member.sendInputs()
	}
	p.sync.Upload()
}

// watchMembers applies what the members have decided, and votes on what comes next.
func (p *peer) watchMembers() {
	p.applyChange()
	if !p.role.member() {
		return
	}
	p.member.vote(p.role.leaving())
	p.applyChange()
	if p.role == connecting && p.group.Detector.Unmet(p.group.Views.Others()) == 0 {
		p.role.become(playing)
		p.pacer.Stepped()
	}
}

func (p *peer) applyChange() {
	switch p.member.applyChange() {
	case impossible:
		// Only a broken member decides such a change. The others may have taken it, so
		// start over from their state.
		p.refused++
		p.dropped()
	case droppedSelf:
		p.dropped()
	}
}

// dropped starts on the way back in, since the others have gone on without this machine.
func (p *peer) dropped() {
	if !p.role.become(joining) {
		p.group.Release()
		return
	}
	p.member.dropped()
	p.startFollowing()
	p.emit(Event{Kind: Dropped, Frame: p.log.Confirmed(), Seats: p.cfg.Machines[p.self]})
}

// handle acts on one packet. If it returns an error, nothing has changed.
func (p *peer) handle(from agree.Machine, data []byte, waited time.Duration) error {
	if len(data) == 0 || len(data) > MaxPacketSize || !p.links.Knows(from) {
		return wire.ErrRefused
	}
	if !inputs.Calm(data) {
		p.group.Wake()
	}
	kind := wire.KindOf(data)
	switch {
	case kind == wire.KindHello:
		return p.onHello(from, data)
	case !p.links.Accepted(from):
		p.links.Greet(from, p.role.member()) // it takes this process for an earlier one
		return nil
	case from.Spectator() && kind != wire.KindFollow && kind != wire.KindPull:
		return wire.ErrRefused
	}

	switch kind {
	case wire.KindInputs:
		return p.member.onInputs(from, data, waited, p.role.member())
	case wire.KindFollow:
		return p.onFollow(from, data, waited)
	case wire.KindFeed:
		return p.onFeed(from, data)
	case wire.KindAdmit:
		return p.onAdmit(from, data)
	case wire.KindEvicted:
		var notice membership.Evicted
		err := notice.Decode(data)
		if err == nil && p.role.member() && p.group.LeftBehind(from, notice, p.role.leaving()) {
			p.dropped()
		}
		return err
	case wire.KindPull:
		var pull statesync.Pull
		err := pull.Decode(data)
		if err == nil && p.role.member() {
			p.sync.OnPull(from, &pull, waited)
		}
		return err
	case wire.KindChunk:
		return p.sync.OnChunk(from, data, waited)
	}
	return wire.ErrRefused
}

func (p *peer) onHello(from agree.Machine, data []byte) error {
	var hello link.Hello
	if err := hello.Decode(data); err != nil {
		return err
	}
	restarted, difference := p.links.OnHello(from, &hello, p.role.member())
	if restarted {
		p.sync.Restarted(from)
		p.feeder.Restarted(from)
	}
	if restarted && !from.Spectator() {
		p.member.restarted(from)
	}
	if !from.Spectator() && hello.Attempt == p.links.Attempt(from) {
		p.sync.Introduce(from, hello.Build)
	}
	if difference == "" {
		return nil
	}

	// One of the two must give way: a newcomer to a member, and among those who start the
	// match, all but a majority.
	err := fmt.Errorf("%w: %s", ErrIncompatible, difference)
	theyPlay := hello.Member && !from.Spectator()
	rejected, _ := p.links.Rejected()
	members := p.group.Views.Current().Members
	outvoted := p.role == connecting && 2*(rejected&members).Len() >= members.Len()
	if theyPlay && (outvoted || p.role == joining && !p.follower.Played()) {
		p.leave(err)
		return nil
	}
	if theyPlay && p.role == connecting {
		p.group.NoteGone(from)
	}
	p.emit(Event{Kind: Rejected, Frame: p.log.Head(), Err: err})
	return nil
}

// fail ends the match if there is an error.
func (p *peer) fail(err error) {
	if err != nil {
		p.role.become(ended)
		p.err = err
	}
}

// failState ends the match if there is a reason to refuse another machine's state.
func (p *peer) failState(why error) {
	if why != nil {
		p.fail(fmt.Errorf("%w: %w", ErrBadState, why))
	}
}
