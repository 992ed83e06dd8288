package netplay

import (
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/follower"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
)

func (p *peer) startFollowing() {
	p.sync.Cancel()
	p.follower = follower.New(p.clock, p.links, p.log, follower.Config{
		Spectator: p.self.Spectator(), Incarnation: p.group.Incarnation(), Window: p.cfg.window(), Countdown: p.cfg.Countdown,
	})
}

// follow is a follower's share of an update.
func (p *peer) follow(due int) {
	f := p.follower
	wasReady := f.Ready()
	p.fetchState()
	if p.role == ended || p.role == connecting {
		return
	}
	if f.HasState() {
		_, stepTwice := f.Benched()
		for range p.pacer.Follow(due, f.Fed()-p.log.Head(), p.self.Spectator()) {
			p.log.Step()
			p.sync.Confirm(f.Fed())
			if stepTwice && p.log.Head()%wire.CheckpointEvery == 0 {
				p.sync.Recheck()
			}
		}
		source, _ := f.Source()
		if frame, equal, compared := p.sync.Compare(source); compared && f.Compared(frame, equal) {
			p.sync.Resolve(source, frame, equal)
		}
		p.sync.ReportIfDue()
	}
	f.Ask(wasReady)

	switch _, left, then := f.Silence(); {
	case left > 0:
	case then == follower.MatchClosed:
		p.role.become(ended)
	case then == follower.GoingAlone:
		p.role.become(playing)
		p.member.goAlone()
	case p.cfg.lacksSave() && !f.Played():
		p.fail(fmt.Errorf("%w: no one who has the saved match answers", ErrUnreachable))
	default:
		p.fail(fmt.Errorf("%w: no one in the match answers", ErrUnreachable))
	}
}

// fetchState goes on with a follower's download, and starts the timeline anew from it.
func (p *peer) fetchState() {
	_, err := p.sync.Fetch()
	p.failState(err)
	transfer := p.sync.Transfer()
	if !transfer.Whole || transfer.Repair {
		return
	}
	if err := p.sync.Replace(); err != nil {
		p.failState(err)
		return
	}
	p.follower.Restart()
	if p.self.Spectator() {
		p.role.become(watching)
	}
	p.emit(Event{Kind: Replaced, Frame: transfer.Frame})
	p.takeUpSave(transfer.Frame, transfer.Hash)
}

func (p *peer) onFeed(from agree.Machine, data []byte) error {
	var feed follower.Feed
	if feed.Decode(data) != nil || !follower.Fits(&feed, p.log, p.self.Spectator()) {
		return wire.ErrRefused
	}
	if !p.role.following() {
		return nil
	}
	f := p.follower
	accepted, changed := f.Accept(from, &feed)
	if !accepted {
		return nil
	}
	if changed {
		p.sync.Forget(from)
		p.sync.Cancel()
	}
	host := p.group.Views.Current().Host
	p.group.Views.SetHost(feed.Host)
	if p.role == watching && feed.Host != host {
		p.emit(Event{Kind: HostChanged, Frame: p.log.Head(), Seats: p.cfg.Machines[feed.Host]})
	}

	news := f.Take(&feed)
	if !f.HasState() {
		p.sync.Request(from)
	} else if feed.Checked <= p.log.Horizon() {
		p.sync.Offer(from, feed.Checked, feed.Hash)
	}
	if news.Benched {
		p.emit(Event{Kind: Benched, Frame: p.log.Confirmed(), Seats: p.cfg.Machines[p.self], Cause: slowness(p.clock)})
	}
	if news.Left != 0 {
		p.emit(Event{Kind: Left, Frame: p.log.Held(news.Left.First()), Seats: news.Left})
	}
	if news.Joined != 0 {
		p.emit(Event{Kind: Joined, Frame: f.Fed(), Seats: news.Joined})
	}
	return nil
}

func (p *peer) onAdmit(from agree.Machine, data []byte) error {
	var admit membership.Admit
	if err := admit.Decode(data); err != nil {
		return err
	}
	view := &admit.View
	if p.role != joining || !p.follower.Follows(from) || !admit.Admits(p.self, p.group.Incarnation()) || p.follower.Fed() < view.Floor {
		return nil
	}
	if !admit.Fits(p.log.Machines()) {
		return wire.ErrRefused
	}
	fed := p.follower.Fed()
	for m := range view.Last.Join.Set.All() {
		if from := view.Last.From[m]; from < fed || from > p.log.Horizon()-2*rollback.MaxWindow {
			return nil // not yet, or this incarnation has been dropped again
		}
	}
	p.rejoins++
	p.role.become(playing)
	p.member.join(&admit, fed)
	return nil
}

// onFollow answers a follower, and sponsors it if it is a player that has caught up.
func (p *peer) onFollow(from agree.Machine, data []byte, waited time.Duration) error {
	var ask follower.Follow
	if err := ask.Decode(data); err != nil {
		return err
	}
	// A request that sat in the queue while this machine was paused is out of date.
	if p.err != nil || waited > membership.StaleAfter || ask.Incarnation.Attempt() != p.links.Attempt(from) {
		return nil
	}
	if !p.role.member() {
		p.feeder.Decline(from, &ask)
		return nil
	}
	view := p.group.Views.Current()
	feed := follower.Feed{Leaving: p.role.leaving(), Incarnation: p.group.Incarnation(), View: view.ID, Host: view.Host}
	feed.Checked, feed.Hash = p.sync.Trusted()
	feed.Paused = p.pauseStatus().Paused
	if !from.Spectator() {
		feed.Benched = p.member.sponsor(from, &ask)
	}
	// Its Admit may have been lost, if it still follows.
	if p.feeder.Answer(from, &ask, feed) && view.Last.Join.Set.Has(from) && ask.Incarnation == view.Incarnation[from] {
		p.group.Views.Admit(from)
	}
	return nil
}
