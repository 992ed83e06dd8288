// Package cluster keeps track of which nodes of a service are up, from their heartbeats.
package cluster

import (
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds"
)

// Every node publishes a [Heartbeat] on Topic, once in each Interval.
const (
	Topic    = "nodes"
	Interval = time.Second
)

const (
	// deadAfter is the silence after which a node's sockets count as closed.
	deadAfter   = 5 * time.Second
	lateAfter   = 2 * Interval
	forgetAfter = time.Minute
)

// Heartbeat says that a node is up, or that it is stopping.
type Heartbeat struct {
	Node     string         `json:"node"`
	URL      string         `json:"url,omitempty"`
	Stopping bool           `json:"stopping,omitempty"`
	Worlds   []worlds.Build `json:"worlds,omitempty"`
	// Spare is set while the node would referee another match.
	Spare bool `json:"spare,omitempty"`

	heardAt time.Time
}

// Nodes is what one node knows of the service's nodes, itself included. It is safe for
// concurrent use.
//
// Invariant: silence counts against another node only while this one hears its own
// heartbeats and its store works. Otherwise this may be the node that is cut off.
type Nodes struct {
	self string

	mu     sync.Mutex
	latest map[string]Heartbeat
	steady time.Time
}

func New(self string) *Nodes {
	return &Nodes{self: self, latest: map[string]Heartbeat{}, steady: time.Now()}
}

// Hear takes a heartbeat, and reports whether it is the first of another node.
func (n *Nodes) Hear(h Heartbeat) (first bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if h.Node == n.self && n.silence(n.self) > lateAfter {
		n.steady = time.Now()
	}
	_, known := n.latest[h.Node]
	h.heardAt = time.Now()
	n.latest[h.Node] = h
	for node := range n.latest {
		if n.silence(node) > forgetAfter {
			delete(n.latest, node)
		}
	}
	return !known && h.Node != n.self
}

func (n *Nodes) silence(node string) time.Duration { return time.Since(n.latest[node].heardAt) }

// Interrupt notes that the store has just failed.
func (n *Nodes) Interrupt() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.steady = time.Now()
}

// Running reports whether a node may still be up.
func (n *Nodes) Running(node string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	unsure := n.silence(n.self) > lateAfter || time.Since(n.steady) < deadAfter
	return !n.latest[node].Stopping && (unsure || n.silence(node) < deadAfter)
}

// Hosting is Running, but gives up sooner on a node that it has never heard, since a live
// one answers a newcomer's first heartbeat. So lines and referees are soon back after a crash.
func (n *Nodes) Hosting(node string) bool {
	n.mu.Lock()
	_, heard := n.latest[node]
	listening := n.silence(n.self) < lateAfter && time.Since(n.steady) > 3*Interval/2
	n.mu.Unlock()
	return (heard || !listening) && n.Running(node)
}

// Live lists the nodes that are known to be up. This one is always among them.
func (n *Nodes) Live() []string {
	return append(n.others(deadAfter, func(Heartbeat) bool { return true }), n.self)
}

// Hosts lists the other nodes that are known to be up and to run a build of a world.
func (n *Nodes) Hosts(build worlds.Build) []string {
	return n.others(lateAfter, func(h Heartbeat) bool { return slices.Contains(h.Worlds, build) })
}

// SpareSites returns the URL of each other node that is known to be up and would referee a match.
func (n *Nodes) SpareSites() (urls []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for node, h := range n.latest {
		if node != n.self && !h.Stopping && h.Spare && n.silence(node) < lateAfter {
			urls = append(urls, h.URL)
		}
	}
	return urls
}

// Spare reports whether there is such a node.
func (n *Nodes) Spare() bool { return len(n.SpareSites()) > 0 }

func (n *Nodes) others(heardWithin time.Duration, test func(Heartbeat) bool) (nodes []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for node, h := range n.latest {
		if node != n.self && !h.Stopping && n.silence(node) < heardWithin && test(h) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// URLs returns the addresses that a client may try if it loses this node, in order.
func (n *Nodes) URLs() (urls []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, h := range n.latest {
		if h.URL != "" && !h.Stopping {
			urls = append(urls, h.URL)
		}
	}
	slices.Sort(urls)
	urls = slices.Compact(urls)
	return urls[:min(len(urls), wire.MaxNodes)]
}
