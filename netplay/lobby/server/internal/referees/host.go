// Package referees runs one node's referees: it links their clients, stores their logs, and has
// the ranked ones judged.
//
// A room's record says which node referees its match, and a node only follows that. Heartbeats may
// be wrong about who has died, so two fences keep a replaced referee harmless. Package journal
// takes no more of its log, and the room takes no verdict of its epoch.
package referees

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/hub"
	"github.com/retick/retick/netplay/lobby/server/internal/journal"
	"github.com/retick/retick/netplay/lobby/server/internal/link"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

type Config struct {
	Node  string
	DB    *records.DB
	Links *link.Listener
	Games queue.Games
	// KeepReplay stores that of a ranked match.
	KeepReplay func(ctx context.Context, r *room.Room, file []byte) error
	// MaxMatches bounds the node's matches, and ClientMatches those in the rooms of one creator.
	MaxMatches, ClientMatches int

	Replica *replica.Replica
	// Change stores a change to a room, or gives [wire.NoRoom]. One that changes nothing has seen
	// the latest record.
	Change func(code string, change func(*room.Room)) error
	// Tell gets a message to a member whose socket is on a node. It does not block.
	Tell func(node string, e hub.Event)
	// Running reports whether a node may still be up.
	Running func(node string) bool

	Log *slog.Logger
}

// Host is one node's referees. It is safe for concurrent use.
//
// Invariant: current has a match exactly for the rooms that, when last followed, named this node.
type Host struct {
	cfg     Config
	ctx     context.Context // ends when the node stops
	logs    *journal.Store
	judging slots // leaves half of the cores to the referees, when many logs are replayed at once
	tasks   sync.WaitGroup

	takeovers, abandoned, floods atomic.Int64

	mu       sync.Mutex
	current  map[string]*match // by room
	running  map[*match]bool   // those, and the ones that are winding up
	counts   map[string]int    // current and reserved matches, by their room's creator
	reserved int
	draining bool
}

// Start returns a host with no matches, which runs them until ctx ends.
func Start(ctx context.Context, cfg Config) (h *Host, err error) {
	h = &Host{
		cfg: cfg, ctx: ctx, judging: make(slots, max(runtime.GOMAXPROCS(0)/2, 1)),
		current: map[string]*match{}, running: map[*match]bool{}, counts: map[string]int{},
	}
	h.logs, err = journal.Open(ctx, cfg.DB)
	return h, err
}

// Wait returns when the matches have stopped, after the end of Start's context.
func (h *Host) Wait() {
	h.mu.Lock()
	clear(h.current) // taking the lock waits for a Follow that has yet to see the end
	h.mu.Unlock()
	h.tasks.Wait()
}

// Spare reports whether the node would take another match.
func (h *Host) Spare() bool { return h.Free() > 0 }

// Free returns how many more it would take.
func (h *Host) Free() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.free()
}

func (h *Host) free() int {
	if h.draining {
		return 0
	}
	return h.cfg.MaxMatches - len(h.current) - h.reserved
}

// Draining reports whether Drain has been called.
func (h *Host) Draining() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.draining
}

// Drain has the node take no more matches. It returns how many it has that are still being played:
// not those whose players only look at their ratings.
func (h *Host) Drain() (playing int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.draining = true
	for _, m := range h.current {
		if m.latest.Load().Room.Results == nil {
			playing++
		}
	}
	return playing + h.reserved
}

// Wants reports whether Appoint would take a room's match now.
func (h *Host) Wants(r *room.Room) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.refusal(r) == nil
}

func (h *Host) refusal(r *room.Room) error {
	switch {
	case h.free() <= 0, r.Ranked != nil && h.cfg.Games.Find(r.Game, r.Version).NewJudge == nil:
		return wire.Busy
	case h.counts[r.Creator] >= h.cfg.ClientMatches:
		return wire.RateLimit
	}
	return nil
}

// Reservation counts a match against the limits while its room is on its way to the store.
// The zero value holds nothing.
type Reservation struct {
	host    *Host
	creator string
}

// Held reports whether it has a place.
func (r *Reservation) Held() bool { return r.host != nil }

// Release ends the reservation. Call it once the room has been followed.
func (r *Reservation) Release() {
	if h := r.host; h != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.reserved--
		h.count(r.creator, -1)
	}
}

func (h *Host) count(creator string, change int) {
	h.counts[creator] += change
	if h.counts[creator] == 0 {
		delete(h.counts, creator)
	}
}

// Appoint names this node in a room that needs a referee, unless that would pass a limit. If
// the change is run again, give it the same reservation.
func (h *Host) Appoint(r *room.Room, place *Reservation) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !place.Held() {
		if err := h.refusal(r); err != nil {
			return err
		}
		*place = Reservation{h, r.Creator}
		h.reserved++
		h.count(r.Creator, +1)
	}
	journals := (h.cfg.MaxMatches + journal.MaxParts - 1) / journal.MaxParts
	r.Appoint(h.cfg.Node, fmt.Sprint(h.cfg.Node, "j", crc32.ChecksumIEEE([]byte(r.Referee.Match))%uint32(journals)))
	return nil
}

// Follow starts, informs or stops a room's referee, as the replica now has the room. It does not block.
func (h *Host) Follow(code string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now, m := h.cfg.Replica.Get(code), h.current[code]
	r := now.Room
	ours := r != nil && r.Referee != nil && r.Referee.Node == h.cfg.Node
	if m != nil && !(ours && m.is(r)) {
		delete(h.current, code)
		h.count(m.room.Creator, -1)
		if r != nil && r.Referee != nil && r.Referee.Match == m.room.Referee.Match {
			m.stop() // its clients are to wait for the next referee, and not to hear of an end
		}
		close(m.ended)
		m = nil
	}
	switch {
	case m != nil:
		m.latest.Store(&now)
		chans.Notify(m.changed)
	case ours && h.ctx.Err() == nil:
		m = newMatch(h, now)
		h.current[code], h.running[m] = m, true
		h.count(r.Creator, +1)
		h.tasks.Go(func() {
			m.run()
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.running, m)
		})
	}
}

// Offer is a member's call for a link, which the node of its socket has checked.
type Offer struct {
	Code     string      `json:"code"`
	Revision uint64      `json:"revision"` // of the room that it was checked against
	Node     string      `json:"node"`
	Member   wire.Key    `json:"member"`
	Signal   wire.Signal `json:"signal"`
	Asked    string      `json:"-"` // see [link.Options]
}

// Offer hands an offer to its referee, and does not block. One that is lost costs a new dial.
func (h *Host) Offer(o Offer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	m := h.current[o.Code]
	if m != nil && m.room.Match.Round == o.Signal.Round && m.room.Match.Epoch == o.Signal.To.Attempt {
		chans.TrySend(m.offers, o)
	}
}

// Collect deletes the logs of the matches that are over: this node's, and those of dead ones.
func (h *Host) Collect() {
	err := h.logs.Collect(h.ctx, func(part journal.Part) bool {
		node, _, _ := strings.Cut(part.Journal, "j")
		if node != h.cfg.Node && h.cfg.Running(node) || h.runs(part.Match) {
			return false
		}
		// The replica may be behind, and a log that is deleted too soon takes confirmed frames back.
		var wanted bool
		err := h.cfg.Change(part.Room, func(r *room.Room) { wanted = r.Referee != nil && r.Referee.Match == part.Match })
		return err == nil && !wanted || errors.Is(err, wire.NoRoom)
	})
	if err != nil && h.ctx.Err() == nil {
		h.cfg.Log.Warn("cannot delete old logs yet", "reason", err)
	}
}

func (h *Host) runs(name string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for m := range h.running {
		if m.room.Referee.Match == name {
			return true
		}
	}
	return false
}

type Stats struct {
	Matches                      int
	Takeovers, Abandoned, Floods int64
}

func (h *Host) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Stats{len(h.current), h.takeovers.Load(), h.abandoned.Load(), h.floods.Load()}
}
