package world

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/world/internal/flow"
	"github.com/retick/retick/netplay/world/internal/replica"
	"github.com/retick/retick/netplay/world/internal/wire"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// ErrFull reports a line that has MaxPlayers.
var ErrFull = errors.New("the line is full")

// A silent player is away after the first of these many seconds, and gone after the second.
const awaySeconds, goneSeconds = 2, 60

// Line runs one copy of a world. Package lobby/server does that for you: use a Line
// yourself in tests, or under a server of your own. It is not safe for concurrent use.
type Line[H any, I, L comparable] struct {
	game    compiled[H, I, L]
	welcome wire.Welcome
	physics Physics[H, I]
	rules   Rules[H, L]

	clock sim.Clock
	watch stopwatch
	tick  Tick[H, L]
	seats []*seat[H, I] // in order of ID
	skips int64         // updates that are left out after each that is sent

	roster  wire.Roster // as the clients have it
	chat    *rate.Limiter
	saves   []Save
	savedAt int64 // the tick at which every player's save was last up to date
	// Invariant: tick.Story - shared is what the line has added since the last Share.
	shared Story

	// These only save allocations.
	inputs  wire.Inputs
	input   I
	scene   replica.Scene
	players [MaxPlayers]*Player[H]
}

// seat is a player, and its link if it has one that is up.
type seat[H any, I comparable] struct {
	Player[H]
	id        PlayerID // out of the rules' reach
	key       string
	queue     flow.Queue[I]
	heardAt   int64 // a tick, as is receiptAt
	receiptAt int64
	receipt   *receipt
	saved     []byte // its latest save
	chat      *rate.Limiter
	connection
}

// NewLine starts a line. Its number is only for players to see. All lines of a world
// have one seed, which makes the map.
func NewLine[H any, I, L comparable](game Game[H, I, L], number int, seed uint64, random rng.Source) (*Line[H, I, L], error) {
	c, err := game.compile()
	switch {
	case err != nil:
		return nil, err
	case c.Rules == nil:
		return nil, errors.New("Game.Rules is nil: give it a function that starts a line")
	case number < 0 || number > wire.MaxLine:
		return nil, fmt.Errorf("there is no line %d: number them from 1 to %d", number, wire.MaxLine)
	}
	return &Line[H, I, L]{
		game: c, welcome: wire.Welcome{Game: c.title(), Line: number, Seed: seed},
		physics: c.Physics(seed), rules: c.Rules(seed, random),
		clock: sim.NewClock(c.TickRate), tick: Tick[H, L]{history: newHistory(c.look, c.TickRate, c.Sight)},
		chat: rate.NewLimiter(rate.Every(lineChatGap), lineChatBurst),
	}, nil
}

// Guest is someone who asks for a place in a line.
type Guest struct {
	// Key says whose hero it is. It is never sent.
	Key  string
	Name string
	// Options and Saved go to [Rules.Join].
	Options string
	Saved   []byte
}

// Join gives a guest a place, over a link of its own, which need not be up yet. It returns
// ErrFull or the rules' error. A Key that is already here resumes its hero, and its old
// link's client gets ErrReplaced.
func (l *Line[H, I, L]) Join(g Guest, link netplay.Transport) error {
	s := l.find(g.Key)
	if s != nil {
		s.bye(wire.Replaced)
		s.queue.Restart()
	} else {
		at := 0
		for at < len(l.seats) && int(l.seats[at].id) == at+1 {
			at++
		}
		if at == MaxPlayers {
			return ErrFull
		}
		s = &seat[H, I]{id: PlayerID(at + 1), key: g.Key, queue: flow.NewQueue[I](l.game.TickRate), receiptAt: l.tick.Count}
		s.saved, s.chat = bytes.Clone(g.Saved), rate.NewLimiter(rate.Every(chatGap), chatBurst)
		s.Member = Member{ID: s.id, Name: text.Clean(g.Name, text.MaxName), Away: true}
		if err := l.rules.Join(&s.Player, g.Options, g.Saved); err != nil {
			return err
		}
		l.seats = slices.Insert(l.seats, at, s)
	}
	s.connection, s.heardAt = connection{link: link, packets: rate.NewLimiter(rate.Every(packetGap), packetBurst)}, l.tick.Count
	return nil
}

func (l *Line[H, I, L]) find(key string) *seat[H, I] {
	if at := slices.IndexFunc(l.seats, func(s *seat[H, I]) bool { return s.key == key }); at >= 0 {
		return l.seats[at]
	}
	return nil
}

// Has reports whether a player is in the line. One leaves by its own wish, by Remove,
// or by a minute of silence.
func (l *Line[H, I, L]) Has(key string) bool { return l.find(key) != nil }

// Remove saves a player for the last time and takes it out. Its client gets ErrRemoved.
func (l *Line[H, I, L]) Remove(key string) {
	if s := l.find(key); s != nil {
		s.bye(wire.Removed)
		l.remove(s)
	}
}

func (l *Line[H, I, L]) remove(s *seat[H, I]) {
	l.save(s, true)
	at := slices.Index(l.seats, s)
	l.seats = slices.Delete(l.seats, at, at+1)
}

// Update reads the players' packets, runs the ticks that are due, and sends updates.
// Past 250 ms since the last call, time is lost.
func (l *Line[H, I, L]) Update(now time.Time) {
	if !l.watch.started {
		// All lines count from a whole minute, so that their throttles' eras begin together.
		l.watch.now = now.Sub(now.Truncate(time.Minute))
	}
	due, _ := l.clock.Advance(l.watch.advance(now))
	if due == 0 {
		return
	}
	// Backward, since a seat may remove itself.
	for _, s := range slices.Backward(l.seats) {
		l.serve(s)
	}
	for left := int64(due) - 1; left >= 0; left-- {
		l.step()
		// An update that the next one would follow at once is of no use.
		if left < l.game.period() {
			l.sendUpdates()
		}
	}
	if l.tick.Count-l.savedAt >= l.seconds(1)/savesPerSecond {
		l.saveChanged(nil)
	}
}

// UntilTick returns how long after the last Update the next tick is due.
func (l *Line[H, I, L]) UntilTick() time.Duration { return l.clock.UntilNext() }

func (l *Line[H, I, L]) seconds(n int) int64 { return int64(n * l.game.TickRate) }

// serve reads a player's packets, and applies its timeouts.
func (l *Line[H, I, L]) serve(s *seat[H, I]) {
	if s.sender == nil && s.link.Up(ClientPeer) {
		l.greet(s)
	}
	leaves := s.sender != nil && l.receive(s)
	switch silent := l.tick.Count - s.heardAt; {
	case leaves:
		l.remove(s)
	case silent >= l.seconds(goneSeconds):
		l.Remove(s.key)
	case silent >= l.seconds(awaySeconds) && !s.Away:
		s.Away = true
		l.save(s, false)
	case l.tick.Count-s.receiptAt >= l.seconds(receiptSeconds):
		l.save(s, false)
	}
}

func (l *Line[H, I, L]) step() {
	t := &l.tick
	t.Count++
	// The rules may have sorted or filtered the last tick's list.
	t.Players = l.players[:len(l.seats)]
	for i, s := range l.seats {
		t.Players[i] = &s.Player
	}
	before := t.Story
	for _, s := range l.seats {
		moves, n := s.queue.Tick()
		for _, move := range moves[:n] {
			s.saw = move.Saw
			l.physics.Move(&s.Hero, move.Input)
			l.rules.Act(&s.Player, t)
		}
	}
	l.rules.Step(t)
	t.history.end(t.Count)
	for i := range before {
		t.Story[i] = max(t.Story[i], before[i])
	}
	l.tellRoster(t.Count%l.seconds(1) == 0)
}
