package world

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/world/internal/replica"
	"github.com/retick/retick/netplay/world/internal/wire"
	"github.com/retick/retick/sim"
)

// The ways in which a client ends. After ErrSilent, a new one resumes the hero.
var (
	ErrLeft      = errors.New("the player left the world")
	ErrRemoved   = errors.New("the server took the player out of the world")
	ErrReplaced  = errors.New("this hero was taken over by another window")
	ErrSilent    = errors.New("the server does not answer")
	ErrWrongGame = errors.New("the server runs another game or version")
)

const (
	// inputGap is the time between a client's packets. Each repeats what is unanswered.
	inputGap = time.Second / 30
	// A client gives up after silence, or after firstSilence if it has had no update.
	silence, firstSilence = 5 * time.Second, 15 * time.Second
	// A longer frame means that the client itself did not run, which is not silence.
	longestFrame = 250 * time.Millisecond
)

// Client is one player's end of a line. It is not safe for concurrent use.
type Client[H any, I, L comparable] struct {
	game     compiled[H, I, L]
	link     netplay.Transport
	input    func() I
	switches Switches

	watch   stopwatch
	quiet   time.Duration // since the line last showed that it hears this client
	leaving bool
	err     error

	ticks  sim.Clock
	own    prediction[H, I]
	scene  scene[L]
	sendAt time.Duration
	chat   *rate.Limiter
	roster wire.Roster
	meter  meter
	view   View[H, L]

	// These only save allocations.
	packet []byte
	hero   H
}

// NewClient returns a client that plays over a link to [ServerPeer]. It calls input once
// a tick, inside Update, where a bot may read [Client.View].
func NewClient[H any, I, L comparable](game Game[H, I, L], link netplay.Transport, input func() I) (*Client[H, I, L], error) {
	c, err := game.compile()
	if err != nil {
		return nil, err
	}
	if link == nil || input == nil {
		return nil, errors.New("a client needs a link and an input function")
	}
	return &Client[H, I, L]{
		game: c, link: link, input: input, ticks: sim.NewClock(c.TickRate), chat: rate.NewLimiter(rate.Every(chatGap), 1),
		own: prediction[H, I]{layout: c.input}, scene: scene[L]{layout: c.look, tickRate: c.TickRate},
	}, nil
}

// SetSwitches takes effect from the next Update.
func (c *Client[H, I, L]) SetSwitches(s Switches) { c.switches = s }

// View returns what to draw, which is valid until the next Update. It is nil until the
// line has sent the hero.
func (c *Client[H, I, L]) View() *View[H, L] {
	if c.scene.playout.Newest() == 0 {
		return nil
	}
	return &c.view
}

// Say sends chat to everyone in the line. It refuses over 200 code points, and a remark
// within 500 ms of the last. Blank text is not sent.
func (c *Client[H, I, L]) Say(message string) error {
	message = text.Clean(message, math.MaxInt)
	switch length := utf8.RuneCountInString(message); {
	case c.View() == nil || c.leaving || c.err != nil:
		return errors.New("the player is not in the world")
	case length == 0:
		return nil
	case length > text.MaxChat:
		return fmt.Errorf("that is %d characters: say at most %d at once", length, text.MaxChat)
	case !c.watch.allows(c.chat):
		return errors.New("wait a moment before saying more")
	}
	c.link.Send(ServerPeer, netplay.Reliable, wire.Remark{Text: message}.Encode(wire.KindSay))
	return nil
}

// Leave asks the line to save the hero and take it out. Go on calling Update, which
// returns ErrLeft once the save is stored.
func (c *Client[H, I, L]) Leave() {
	if !c.leaving && c.scene.mirror != nil {
		c.link.Send(ServerPeer, netplay.Reliable, []byte{byte(wire.KindLeave)})
	}
	c.leaving = true
}

// Update reads the line's packets, runs the hero, and brings the view up to now. Call it
// at least once a display frame. An error is final. A panic in one of the game's functions
// is a [*sim.PanicError].
func (c *Client[H, I, L]) Update(now time.Time) error {
	if c.err == nil {
		c.update(now)
	}
	return c.err
}

func (c *Client[H, I, L]) update(now time.Time) {
	defer sim.CatchPanic(&c.err)
	elapsed := c.watch.advance(now)
	c.quiet += min(elapsed, longestFrame)

	newest := c.scene.playout.Newest()
	c.receive()
	if c.err == nil && (c.quiet > firstSilence || c.quiet > silence && newest > 0) {
		c.err = ErrSilent
	}
	if c.View() == nil {
		return
	}
	if c.scene.playout.Newest() > newest && c.own.reconcile(!c.switches.NoReconciliation) && newest > 0 {
		c.view.Stats.Corrections++
	}
	if newest == 0 {
		c.own.ease, c.sendAt = replica.Point{}, c.watch.now
		c.showHero(0) // the input function may read the view
	}
	var shown float64
	c.view.Entities, shown = c.scene.show(c.view.Entities[:0], c.watch.now, replica.Fade(elapsed), !c.switches.NoInterpolation)
	c.view.Count = max(int64(math.Round(shown)), 0)
	if c.err == nil && !c.leaving {
		c.play(elapsed, shown)
		c.send()
	}
	c.showHero(replica.Fade(elapsed))
	c.view.Stats.Delay, c.view.Stats.Unanswered = c.scene.playout.Delay(), len(c.own.inputs)
	c.meter.update(&c.view.Stats, c.watch.now)
}

// play makes the inputs that are due, while the screen shows the tick shown.
func (c *Client[H, I, L]) play(elapsed time.Duration, shown float64) {
	due, _ := c.ticks.Advance(elapsed)
	// With 1.5 s unanswered the hero stops, since the line would skip most of them.
	for left := due - 1; left >= 0 && len(c.own.inputs) < c.game.TickRate*3/2; left-- {
		saw := shown
		if !c.switches.NoInterpolation {
			saw -= float64(left) + c.ticks.Fraction()
		}
		c.own.move(c.game.Clamp(c.input()), saw)
	}
}

func (c *Client[H, I, L]) send() {
	if c.watch.now < c.sendAt {
		return
	}
	c.sendAt = max(c.sendAt+inputGap, c.watch.now+inputGap/2)
	p := wire.Inputs{
		Ack: c.scene.mirror.Ack(), Compensate: !c.switches.NoCompensation,
		First: uint16(c.own.applied + int64(c.own.arrived)), List: c.own.packed[c.own.arrived:],
	}
	p.Held = c.watch.now - c.scene.ackedAt
	c.packet = p.Encode(c.packet, c.game.input.Size())
	c.link.Send(ServerPeer, netplay.Lossy, c.packet)
}

func (c *Client[H, I, L]) showHero(fade float64) {
	v, own := &c.view, &c.own
	own.ease = own.ease.Faded(fade)
	v.Fraction = c.ticks.Fraction()
	if c.switches.NoPrediction {
		v.Previous, v.Hero, v.Pos = own.confirmed, own.confirmed, own.physics.Place(&own.confirmed)
	} else {
		v.Previous, v.Hero, v.Pos = own.previous, own.hero, own.place(v.Fraction).Vec()
	}
}
