// Package worlds runs worlds on one node of a service: it finds each player a line, on
// whichever node, runs this node's lines, and keeps their heroes and story in the store.
//
// Heartbeats only suggest which node runs what, and may be wrong. Two fences in the store
// keep progress safe even so. A hero's record takes saves only from its latest session, and
// a line's checkpoint is closed before any of its heroes begins a session elsewhere.
package worlds

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

// docs/server.md lists these.
const (
	reportEvery = 20 * time.Second
	// enterTimeout ends before the client's wait for an answer does.
	enterTimeout = 14 * time.Second
	closeTimeout = 5 * time.Second
	maxCalls     = 256 // that wait for one line

	// linger is how long a link outlasts its hero, for the last packets.
	linger = time.Second
	// retryEvery is how often a line's writer wakes by itself, to retry what has failed.
	retryEvery = 250 * time.Millisecond
)

// Line is a [world.Line] of any game.
type Line interface {
	Join(world.Guest, netplay.Transport) error
	Update(now time.Time)
	UntilTick() time.Duration
	Remove(key string)
	Has(key string) bool
	Saves() []world.Save
	Stored(world.Save)
	Share() world.Story
	SetStory(world.Story)
	Overview() world.Overview
}

// Build is one version of a world.
type Build struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Game starts the lines of a build.
type Game func(number int, seed uint64, random rng.Source) Line

// Link is the server's end of one player's connection.
type Link interface {
	netplay.Transport
	// Deliver takes a signal from the player, and does not block.
	Deliver(wire.Signal)
	Close()
}

// Connect makes a link that waits for a player. asked is the host by which the player
// reached this node, or "" if it came through another.
type Connect func(asked string, signal func(wire.Signal)) (Link, wire.ICE)

type Config struct {
	Node  string
	Games map[Build]Game
	// MaxLines bounds this node's lines, and ClientHeroes one client's heroes in them.
	MaxLines, ClientHeroes int

	Store                 kv.Store
	Worlds, Heroes, Lines kv.Bucket
	// Update is records.DB.Update.
	Update func(ctx context.Context, bucket kv.Bucket, entry kv.Entry, change func(old []byte) ([]byte, error)) (kv.Entry, error)
	// Running reports whether another node may still be up, and Hosts lists the others
	// that are known to be up and to have a build.
	Running func(node string) bool
	Hosts   func(Build) []string
	Connect Connect
	// Banned reports whether a player's ID is.
	Banned func(id string) bool

	Log *slog.Logger
}

// Node is one node's part in the service's worlds.
type Node struct {
	cfg Config

	// The end of stopping tells the lines to save and stop. The end of ctx cuts that short.
	stopping, ctx context.Context
	stop, end     context.CancelFunc
	tasks         sync.WaitGroup

	saves, panics, busy atomic.Int64

	mu         sync.Mutex
	lines      map[string]*line      // by run
	handshakes map[string]*Handshake // of the players who are entering through this node
	links      map[string]Link       // of those in its lines, by handshake
	heroes     map[string]int        // by client
}

func Start(cfg Config) (*Node, error) {
	n := &Node{cfg: cfg, lines: map[string]*line{}, handshakes: map[string]*Handshake{}, links: map[string]Link{}, heroes: map[string]int{}}
	n.ctx, n.end = context.WithCancel(context.Background())
	n.stopping, n.stop = context.WithCancel(n.ctx)
	if err := records.Subscribe(n.ctx, cfg.Store, topic(cfg.Node), n.hear); err != nil {
		n.end()
		return nil, err
	}
	return n, nil
}

// Close saves every hero, reports every line's share, and stops the lines.
func (n *Node) Close() {
	n.mu.Lock()
	n.stop()
	n.mu.Unlock()
	defer n.end()
	stopped := make(chan struct{})
	go func() {
		n.tasks.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(closeTimeout):
		n.cfg.Log.Error("gave up on saving the worlds: the store or a line's rules do not answer")
	}
}

type Stats struct {
	Lines, Heroes int
	Saves, Panics int64
	Busy          time.Duration
}

func (n *Node) Stats() Stats {
	n.mu.Lock()
	defer n.mu.Unlock()
	stats := Stats{Lines: len(n.lines), Saves: n.saves.Load(), Panics: n.panics.Load(), Busy: time.Duration(n.busy.Load())}
	for _, count := range n.heroes {
		stats.Heroes += count
	}
	return stats
}

// count adds to a client's heroes, unless that would make too many.
func (n *Node) count(client string, more int) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.heroes[client]+more > n.cfg.ClientHeroes {
		return false
	}
	n.heroes[client] += more
	if n.heroes[client] == 0 {
		delete(n.heroes, client)
	}
	return true
}
