// Package referee is the server's part in a match between strangers. A [Referee] puts the
// players' inputs in order, replaces those that are late, and alone says who is absent. It
// knows nothing of the game but its tick rate. A [Judge] re-simulates its log, for a ranked result.
//
// Neither reads a clock, opens a socket or starts a goroutine. Package lobby/server runs them;
// docs/referee-protocol.md describes them.
package referee

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/sim"
)

// Config describes a match to its referee. Machines and Transport are required.
type Config struct {
	// Machines and Vacant are those of each player's [netplay.Config].
	Machines []sim.SeatSet
	Vacant   sim.SeatSet
	// TickRate is the game's. With 0 the referee takes that of the Log, or else of the first player
	// that it hears. A ranked match must give it, or a cheat could name one that shuts the others out.
	TickRate int
	// Transport reaches the players and the spectators by their [netplay.PeerID].
	Transport netplay.Transport

	// Epoch must be higher than that of any earlier referee of the match, and Log holds the
	// segments that those have stored, in order. No earlier referee may store another.
	Epoch uint32
	Log   [][]byte

	// WatchDelay is how long spectators are kept behind the players, up to a minute.
	WatchDelay time.Duration
	// NoPause refuses pauses, as a ranked match does. NoCommands says that the game has none.
	NoPause, NoCommands bool
	// NoLookAhead passes a player the others' rulings on a frame only once its own is ruled on, as in
	// a ranked match. A player who is further away than the others then rolls back further.
	NoLookAhead bool
}

// Phase is what a referee is doing.
type Phase uint8

// The phases.
const (
	// Gathering waits for the players, at the start or on taking over.
	Gathering Phase = iota
	// Running rules on inputs as its clock goes, or keeps a pause.
	Running
	// Held has stopped its clock, because it hears no player or its log is not being stored.
	// Either may be the server's fault, so no player may lose by it.
	Held
	// Closed follows [Referee.Close], or the end of a match that is too long.
	Closed
)

// Status is where a referee's match stands.
type Status struct {
	Phase Phase
	// Clock is the frame that the players should be at, and Confirmed how far the log is stored.
	Clock, Confirmed sim.Frame
	// Absent holds the seats with no player, and Quit those of them whose player has left.
	Absent, Quit sim.SeatSet
	// HeldFor is how long it has been Held, or Gathering with no player.
	HeldFor time.Duration
	// Refused counts the packets that broke the protocol.
	Refused int
	// TooLong says that it has Closed by itself, after 12 hours or at 36 MiB of log for each seat.
	TooLong bool
}

const (
	// maxDuration counts pauses too, so that no match keeps its place on a server for ever.
	maxDuration = 12 * time.Hour
	// maxSeatLog bounds the memory that the log takes, in bytes for each seat. No one can end a ranked
	// match by it: the largest input on each of 240 ticks and all the commands come to 32 MiB in maxLength.
	maxSeatLog = 36 << 20
)

// maxPackets bounds the packets that one Update takes.
const maxPackets = 4096

// Referee rules on the inputs of one match. It is not safe for concurrent use.
//
// It passes each ruling on at once, and the players predict by it. But it confirms a frame only
// when that is stored. So its successor goes on from the stored log, believes no player, and takes
// back nothing that was confirmed.
type Referee struct {
	cfg   Config
	clock *clock.Clock

	streams  []rulings.Stream // the rulings, by machine
	players  []player
	clients  [netplay.MaxPeers]client
	timer    timer
	pause    pause
	handed   sim.Frame // how far Unsaved has given out the log
	saved    sim.Frame
	refused  int
	played   time.Duration // under earlier referees
	tooLong  bool
	in       rulings.Submission
	outgoing outgoing
}

// New returns a referee that starts, or takes over, once Update has heard the players.
func New(cfg Config) (*Referee, error) {
	switch {
	case len(cfg.Machines) < 1 || len(cfg.Machines) > sim.MaxSeats:
		return nil, fmt.Errorf("Config.Machines has %d machines: a match holds 1 to %d", len(cfg.Machines), sim.MaxSeats)
	case cfg.TickRate != 0 && !rulings.ValidRate(cfg.TickRate):
		return nil, fmt.Errorf("Config.TickRate is %d: use 10 to 240, or 0 to learn it from the players", cfg.TickRate)
	case cfg.WatchDelay < 0 || cfg.WatchDelay > time.Minute:
		return nil, fmt.Errorf("Config.WatchDelay is %v: use at most a minute", cfg.WatchDelay)
	case cfg.Transport == nil:
		return nil, errors.New("Config.Transport is nil")
	}
	r := &Referee{cfg: cfg, clock: clock.New(cfg.TickRate), streams: make([]rulings.Stream, len(cfg.Machines))}
	for _, segment := range cfg.Log {
		rate, err := rulings.Extend(r.streams, segment)
		if err != nil {
			return nil, err
		}
		r.clock.SetTickRate(rate)
	}
	r.cfg.Log = nil // the streams have it now
	r.saved = r.streams[0].End()
	r.handed, r.timer = r.saved, newTimer(r.clock, r.saved)
	if r.saved > 0 {
		r.played = time.Duration(r.saved) * time.Second / time.Duration(r.clock.TickRate())
	}
	for m, seats := range cfg.Machines {
		r.players = append(r.players, newPlayer(r.clock, &r.streams[m], seats, !cfg.NoCommands))
	}
	return r, nil
}

// Update takes the packets that have come, rules on what is due, and sends. Call it on each
// packet, and at least every 10 ms.
func (r *Referee) Update(now time.Time) {
	r.clock.Advance(now)
	drained := r.receive()
	if r.timer.phase != Closed && r.pastLimit() {
		r.timer.phase, r.tooLong = Closed, true
	}
	heard, present := r.attendance()
	switch r.timer.phase {
	case Gathering:
		r.timer.gather(r.gathered())
	case Running, Held:
		r.pause.update(r.clock, r.asking(present), present, r.timer.now)
		r.timer.run(present == 0 || heard != 0, r.saved, r.pause.stop)
	}
	// An input that is still in the queue is not late.
	if drained && (r.timer.phase == Running || r.timer.phase == Held) {
		now, limit := r.timer.deadlines(r.pause.stop)
		for m := range r.players {
			r.players[m].ruleOnLate(now, limit, &r.clients[m])
		}
	}
	r.send(present)
}

// pastLimit reports whether the match has gone on too long, by its time or by its log.
func (r *Referee) pastLimit() bool {
	room := 0
	for m := range r.players {
		room += r.players[m].seats.Len()*maxSeatLog - r.streams[m].Size()
	}
	return room < 0 || r.played+r.clock.Real() >= maxDuration
}

// receive reports whether it has taken every packet.
func (r *Referee) receive() (drained bool) {
	for range maxPackets {
		packet, ok := r.cfg.Transport.Receive()
		if !ok {
			return true
		}
		if !r.take(packet) {
			r.refused++
		}
	}
	return false
}

// take reports false for a packet that breaks the protocol, and has then changed nothing.
func (r *Referee) take(packet netplay.Packet) (ok bool) {
	from, in := int(packet.From), &r.in
	playing := from < len(r.players)
	if !playing && (packet.From < netplay.FirstSpectator || from >= len(r.clients)) || len(packet.Data) > netplay.MaxPacketSize {
		return false
	}
	c := &r.clients[from]
	if !c.admits(r.clock) {
		return true
	}
	if in.Decode(packet.Data, len(r.players)) != nil || playing && !r.players[from].fits(in.Own) || !playing && len(in.Own.Runs) > 0 {
		return false
	}
	if playing && r.clock.TickRate() == 0 {
		r.clock.SetTickRate(int(in.TickRate))
	}
	fresh := c.take(r.clock, in, packet.Waited, r.cfg.Epoch)
	if in.Epoch != r.cfg.Epoch {
		in.Own.Runs = nil // they start where another referee's rulings end
	}
	if playing && in.Attempt == c.attempt && r.timer.phase != Closed {
		r.players[from].take(in, fresh, r.timer.horizon())
	}
	return true
}

// attendance returns the players that have been heard just now, and those whose seats play.
func (r *Referee) attendance() (heard, present agree.Set) {
	for m := range r.players {
		if r.clients[m].heardWithin(r.clock, holdAfter) && !r.players[m].quit {
			heard |= 1 << m
		}
		if r.streams[m].Last().Kind.Present() {
			present |= 1 << m
		}
	}
	return heard, present
}

// gathered reports whether any and all of the awaited players have sent inputs, and how far the
// slowest of those has.
func (r *Referee) gathered() (some, all bool, frame sim.Frame) {
	all, frame = true, math.MaxInt32
	for m := range r.players {
		switch p := &r.players[m]; {
		case r.streams[m].End() > r.saved:
			some, frame = true, min(frame, r.streams[m].End())
		case p.quit:
		case r.saved == 0 && p.seats&r.cfg.Vacant == 0 || r.streams[m].Last().Kind.Present():
			all = false
		}
	}
	return some, all, frame
}

// asking returns the players that want a pause. If all of those who are present have gone silent, it
// returns none, or their pause would keep the absent out for good.
func (r *Referee) asking(present agree.Set) (set agree.Set) {
	heard := false
	for m := range r.players {
		if r.players[m].pauses && !r.cfg.NoPause {
			set |= 1 << m
			heard = heard || present.Has(agree.Machine(m)) && r.clients[m].heardWithin(r.clock, absentAfter)
		}
	}
	if !heard {
		return 0
	}
	return set
}

// ruled returns how far every machine is ruled on.
func (r *Referee) ruled() sim.Frame {
	end := sim.Frame(math.MaxInt32)
	for m := range r.streams {
		end = min(end, r.streams[m].End())
	}
	return end
}

// Unsaved returns the log's next segment, or nil if there is nothing new. Call it about every
// 100 ms, store the segment, and then call [Referee.Saved].
func (r *Referee) Unsaved() []byte {
	from := r.handed
	r.handed = r.ruled()
	if r.handed == from {
		return nil
	}
	return rulings.Segment(r.streams, r.clock.TickRate(), from, r.handed)
}

// Saved says that every segment so far is stored, which confirms their frames.
func (r *Referee) Saved() { r.saved = r.handed }

// Dismiss says that a machine's player has quit, when the server knows that by other means than a
// packet. It holds until the machine is heard again.
func (r *Referee) Dismiss(machine netplay.PeerID) {
	if int(machine) < len(r.players) {
		r.players[machine].quit = true
	}
}

// Close ends the match with what is ruled so far. The players are told once that is saved, so
// go on with Unsaved, Saved and Update for a few seconds.
func (r *Referee) Close() { r.timer.phase = Closed }

// Status returns where the match stands.
func (r *Referee) Status() Status {
	s := Status{Phase: r.timer.phase, Clock: sim.Frame(max(r.timer.now, 0)), Confirmed: r.saved, HeldFor: r.timer.heldFor, Refused: r.refused, TooLong: r.tooLong}
	for m := range r.players {
		if !r.streams[m].Last().Kind.Present() {
			s.Absent |= r.players[m].seats
		}
		if r.players[m].quit {
			s.Absent, s.Quit = s.Absent|r.players[m].seats, s.Quit|r.players[m].seats
		}
	}
	return s
}
