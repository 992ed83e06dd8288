package worlds

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds/record"
)

type Request struct {
	Build
	// Line is where to begin looking, or 0.
	Line int `json:"line"`
	// Key is the profile's in the store, and Client stands for its address.
	Key     string `json:"key"`
	Client  string `json:"client"`
	Player  string `json:"player"` // a name
	ID      string `json:"id,omitempty"`
	Options string `json:"options"`
	// Asked is the host by which the player reached the node that it asked.
	Asked string `json:"-"`
}

// Handshake carries signals between a player and the node of its line.
type Handshake struct {
	Route wire.Route

	node     *Node
	id, host string
	signal   func(wire.Signal)
	replies  chan reply
	calls    int
}

// HeroError is the rules' refusal, in their own words.
type HeroError string

func (e HeroError) Error() string { return string(e) }
func (HeroError) Unwrap() error   { return wire.BadHero }

// Enter puts a player's hero in a line. signal gets that line's signals, and must not
// block. Unless the node is stopping, the error wraps a [wire.Refusal].
func (n *Node) Enter(ctx context.Context, r Request, signal func(wire.Signal)) (*Handshake, error) {
	t := &Handshake{node: n, id: rand.Text(), signal: signal, replies: make(chan reply, 4)}
	n.mu.Lock()
	n.handshakes[t.id] = t
	n.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, enterTimeout)
	defer cancel()
	if err := t.search(ctx, r); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Signal passes one of the player's on to its line.
func (t *Handshake) Signal(s wire.Signal) { t.node.send(t.host, message{Handshake: t.id, ToLine: &s}) }

// Close ends the signalling, and leaves the hero where it is.
func (t *Handshake) Close() {
	t.node.mu.Lock()
	defer t.node.mu.Unlock()
	delete(t.node.handshakes, t.id)
}

func (t *Handshake) search(ctx context.Context, r Request) error {
	n := t.node
	hosts := n.cfg.Hosts(r.Build)
	if n.cfg.Games[r.Build] != nil {
		hosts = slices.Insert(hosts, 0, n.cfg.Node)
	}
	if len(hosts) == 0 {
		for e := range n.cfg.Games {
			if e.Name == r.Name {
				return wire.Mismatch(e.Version, r.Version)
			}
		}
		return wire.NoWorld
	}
	full := map[int]bool{}
	for pause := time.Millisecond; ; {
		// A line is listed before it takes a hero. So in this order, a hero whose line is
		// not listed is in none.
		hero, err := edit[record.Hero](ctx, n, n.cfg.Heroes, r.Key, nil)
		if err != nil {
			return err
		}
		d, err := edit[record.Directory](ctx, n, n.cfg.Worlds, directoryKey(r.Name), nil)
		if err != nil {
			return err
		}
		d.Prune(func(p record.Place) bool { return p.Node == n.cfg.Node || n.cfg.Running(p.Node) })
		c, to := call{Request: r, After: hero.Session}, d.Holder(hero)
		if to != nil {
			c.Held, c.Evict = true, to.Version != r.Version || r.Line != 0 && r.Line != to.Line
		} else {
			to = d.Choose(r.Line, r.Version, hosts, full)
		}
		if to == nil {
			// A node that is stopping is not full, and says nothing.
			return cmp.Or[error](n.stopping.Err(), wire.Busy)
		}
		c.Line, c.Run = to.Line, to.Run

		switch answer := t.call(ctx, to.Node, c); {
		case answer.ICE != nil:
			t.host, t.Route = to.Node, wire.Route{Line: to.Line, ICE: *answer.ICE}
			return nil
		case answer.Refusal == wire.Full && !c.Held:
			full[to.Line] = true
		case answer.Refusal == wire.Busy:
			hosts = slices.DeleteFunc(hosts, func(node string) bool { return node == to.Node })
		case answer.Refusal == wire.BadHero:
			return HeroError(cmp.Or(answer.Detail, "its rules gave no reason"))
		case answer.Refusal != "" && answer.Refusal != wire.Full:
			return answer.Refusal
		default:
			if !chans.Sleep(ctx, pause) {
				return wire.Unavailable
			}
			pause = min(2*pause, retryEvery)
		}
	}
}

// call waits for a node's reply, for as long as that node may be up.
func (t *Handshake) call(ctx context.Context, node string, c call) reply {
	t.calls++
	c.Serial = t.calls
	t.node.send(node, message{Handshake: t.id, Call: &c})
	for poll := time.Tick(100 * time.Millisecond); ; {
		select {
		case r := <-t.replies:
			if r.Serial == c.Serial {
				return r
			}
		case <-poll:
			if node != t.node.cfg.Node && !t.node.cfg.Running(node) {
				return reply{Refusal: wire.Busy}
			}
		case <-ctx.Done():
			return reply{Refusal: wire.Unavailable}
		}
	}
}
