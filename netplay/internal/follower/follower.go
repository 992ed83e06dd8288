// Package follower lets a machine that is not a member keep up with a match: a spectator,
// or a player who is joining or has been dropped. A [Follower] asks one member, its source,
// for confirmed inputs, and that member's [Feeder] answers. A follower is given only
// confirmed frames, so it never predicts or rolls back.
package follower

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/inputs"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/sim"
)

const (
	// How often a joining player and a spectator ask for inputs.
	joinGap  = 25 * time.Millisecond
	watchGap = 100 * time.Millisecond
	// maxLostGround is how far a player falls behind before it fetches a new state.
	maxLostGround = 3 * time.Second
	// closingWait is how long a spectator looks for another source after its own has said
	// that it is leaving.
	closingWait = 5 * time.Second
)

// Config describes the machine that follows.
type Config struct {
	Spectator   bool
	Incarnation agree.Incarnation
	Window      sim.Frame
	Countdown   time.Duration // how long a dropped player waits for an answer
}

// Follower fetches confirmed inputs into the log.
//
// Invariant: while it has a state, the log holds every seat's input up to fed, and the
// timeline is no further than that.
type Follower struct {
	clock  *clock.Clock
	links  *link.Links
	log    *inputs.Log
	cfg    Config
	source source

	played   bool // the timeline holds a state of this match, if a stale one
	hasState bool // and one that the source can continue
	fed      sim.Frame
	wasFed   bool // since it took up the state, so it knows which seats are absent
	// unproven is how far earlier sources fed it. It is 0 once this one has agreed with a
	// checksum from there on, and so is known to be on the same side of any split.
	unproven sim.Frame

	view         agree.ViewID // the source's
	confirmed    sim.Frame    // the source's
	leastBacklog sim.Frame    // since it took up the state
	askedAt      time.Duration

	benched      bool
	slowComputer bool // was the cause, when it was told

	paused, objects bool // the match is; this machine's player wants it not to be
}

// New returns a follower that has yet to find a source.
func New(c *clock.Clock, links *link.Links, log *inputs.Log, cfg Config) *Follower {
	return &Follower{clock: c, links: links, log: log, cfg: cfg, played: cfg.Incarnation.Dropped(), source: source{heardAt: c.Now()}}
}

// Source returns the member that it was last fed by.
func (f *Follower) Source() (agree.Machine, agree.Incarnation) {
	return f.source.machine, f.source.incarnation
}

// Played reports whether the timeline has ever held a state of this match.
func (f *Follower) Played() bool { return f.played }

// HasState reports whether the timeline is one that the source can continue.
func (f *Follower) HasState() bool { return f.hasState }

// Fed returns the frame up to which it has the confirmed inputs.
func (f *Follower) Fed() sim.Frame { return f.fed }

// Follows reports whether it is being fed by a machine, and has a state.
func (f *Follower) Follows(m agree.Machine) bool {
	return f.hasState && f.source.chosen && m == f.source.machine
}

// Benched reports whether it must show that it keeps up, and whether it must then take every
// step twice. One with a slow computer does, since a member also re-simulates.
func (f *Follower) Benched() (benched, stepTwice bool) { return f.benched, f.slowComputer }

// Paused reports whether it has caught up with a match that is paused.
func (f *Follower) Paused() bool { return f.paused && f.hasState && f.log.Head() >= f.confirmed }

// Object asks the source to end the pause, if there is one.
func (f *Follower) Object() { f.objects = f.paused }

// Ready reports whether a player has caught up enough to be admitted.
func (f *Follower) Ready() bool {
	return !f.cfg.Spectator && f.source.chosen && f.hasState && f.confirmed-f.log.Head() <= max(f.cfg.Window, timesync.DefaultWindow)
}

// Ask sends a [Follow] to the source or, while there is none, to every machine. A player that
// was not ready at the start of this update, and now is, asks without delay.
func (f *Follower) Ask(wasReady bool) {
	s := &f.source
	quiet := f.clock.Since(s.heardAt)
	if quiet > sourceTimeout || s.chosen && !f.links.Up(s.machine) {
		s.chosen = false
	}
	if f.Ready() && !wasReady {
		f.askedAt = 0
	}
	asked, gap := f.links.Open(), joinGap
	if s.chosen {
		asked &= agree.Only(s.machine)
	}
	// A spectator asks seldom, but not while it lacks a source or answers are being lost.
	if f.cfg.Spectator && s.chosen && quiet < 2*watchGap {
		gap = watchGap
	}
	if asked == 0 || !f.clock.Due(&f.askedAt, gap) {
		return
	}
	follow := Follow{HasState: f.hasState, Ready: f.Ready(), Objects: f.objects, Incarnation: f.cfg.Incarnation, View: f.view, From: f.fed, Head: f.log.Head()}
	for m := range asked.All() {
		f.links.Send(m, follow.Append(f.links.Buffer()))
	}
}

// Outlook is what a follower does about having had no answer.
type Outlook uint8

const (
	GivingUp    Outlook = iota
	MatchClosed         // the players are leaving, so a spectator waits only a little
	GoingAlone          // a player that has a state will play on by itself
)

// Silence returns how long it has had no answer, how much longer it will wait, and what
// then. One with no state outwaits one with a state, which may by then be playing alone.
func (f *Follower) Silence() (quiet, left time.Duration, then Outlook) {
	quiet = f.clock.Since(f.source.heardAt)
	switch {
	case f.cfg.Spectator && f.source.leaving:
		return quiet, closingWait - quiet, MatchClosed
	case !f.cfg.Spectator && f.played:
		return quiet, f.cfg.Countdown - quiet, GoingAlone
	}
	return quiet, 2*f.cfg.Countdown - quiet, GivingUp
}

// Fits reports whether a feed, to a player or a spectator, fits the match of a log.
func Fits(feed *Feed, log *inputs.Log, spectator bool) bool {
	_, ok := log.Count(feed.Runs, log.Everyone(), feed.Start)
	return ok && log.Machines().Has(feed.Host) && log.IsCheckpoint(feed.Checked) && !(feed.Benched && spectator)
}

// Accept decides whether a feed comes from the source, choosing one if need be. If the
// source has changed, what was asked of the last one is void.
func (f *Follower) Accept(from agree.Machine, feed *Feed) (accepted, changed bool) {
	s, spectator := &f.source, f.cfg.Spectator
	if feed.Dropped && s.chosen && from == s.machine {
		s.chosen, f.askedAt = false, 0
	}
	leftBehind := spectator && feed.Lost && feed.Confirmed < f.fed
	if feed.Dropped || leftBehind || s.excludes(from, feed) {
		return false, false
	}
	s.heard(f.clock, feed)
	// A spectator takes the last frames of a member that is leaving.
	if feed.Leaving && (!spectator || f.hasState && f.fed >= feed.Confirmed) {
		s.chosen = false
		return false, false
	}
	// A player is better off with the host, which saves the join a round trip, and a
	// spectator with a source that leaves no gap in what it has seen.
	secondBest := from != feed.Host && f.links.Up(feed.Host)
	if spectator {
		secondBest = feed.Lost
		s.chosen = s.chosen && !feed.Lost
	}
	if secondBest && !s.chosen && f.clock.Since(s.offeredAt) < holdOut {
		return false, false
	}
	changed = s.choose(from, feed.Incarnation)
	if changed {
		// A player starts over. A spectator goes on, if the checksums turn out to agree.
		f.hasState, f.unproven = f.hasState && spectator, f.fed
	}
	return true, changed
}

// News is what a feed tells the game.
type News struct {
	Benched      bool        // for the first time
	Left, Joined sim.SeatSet // for a spectator
}

// Take adds the inputs of an accepted feed to the log, if it has a state that they continue.
func (f *Follower) Take(feed *Feed) (news News) {
	f.view, f.confirmed = feed.View, feed.Confirmed
	f.paused, f.objects = feed.Paused, f.objects && feed.Paused
	if feed.Benched && !f.benched {
		f.benched, f.slowComputer, news.Benched = true, f.clock.Hitched(), true
	}
	if feed.Lost && feed.Start == f.fed || f.fallenBehind() {
		f.hasState = false
	}
	frames, _ := f.log.Count(feed.Runs, f.log.Everyone(), feed.Start)
	end := min(feed.Start+frames, f.log.Horizon())
	if !f.hasState || feed.Start > f.fed || end <= f.fed {
		return news
	}
	absent := f.log.Dropped()
	f.log.Unpack(feed.Runs, f.log.Everyone(), feed.Start, f.fed, end)
	if f.cfg.Spectator && f.wasFed {
		news.Left, news.Joined = f.log.Dropped()&^absent, absent&^f.log.Dropped()
	}
	f.fed, f.wasFed = end, true
	return news
}

// fallenBehind reports whether a player's steps have lost so much ground that a new state is
// the quicker way back.
func (f *Follower) fallenBehind() bool {
	backlog := f.confirmed - f.log.Head()
	f.leastBacklog = min(f.leastBacklog, max(backlog, 0))
	return !f.cfg.Spectator && float64(backlog-f.leastBacklog) > f.clock.Ticks(maxLostGround)
}

// Restart goes on from the source's state, which the timeline has just taken up.
func (f *Follower) Restart() {
	f.played, f.hasState, f.wasFed = true, true, false
	f.fed, f.unproven, f.leastBacklog = f.log.Head(), 0, math.MaxInt32
	f.askedAt, f.source.heardAt = 0, f.clock.Now()
}

// Compared takes the result of comparing a checksum with the source's, and reports whether to
// act on it. A mismatch with a new source is no desync: that is on another side of a split.
func (f *Follower) Compared(frame sim.Frame, equal bool) (counts bool) {
	if !f.source.chosen {
		return false
	}
	if !equal && f.unproven != 0 {
		f.hasState = false
		return false
	}
	if frame >= f.unproven {
		f.unproven = 0
	}
	return true
}
