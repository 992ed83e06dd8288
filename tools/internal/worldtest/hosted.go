package worldtest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

const (
	runHosts, runPlayers = 2, 6
	// Faults come for stormLength, one in every faultEvery on average.
	stormLength, faultEvery = 60 * time.Second, 700 * time.Millisecond
	slowestWrite            = 250 * time.Millisecond
)

var guestLink = netsim.Link{RTT: 80 * time.Millisecond, Jitter: 30 * time.Millisecond, LossPercent: 2}

// hostedCheck is the check of hosted worlds, whose faults follow from a seed.
func hostedCheck(seed uint64) check {
	return check{"hosts and guests killed at random", func(ctx context.Context) (string, error) {
		detail, err := newHostedRun(game.World(), seed).run(ctx)
		if err != nil {
			err = fmt.Errorf("%w; repeat it with: retick world-test --seed %d --seconds 1", err, seed)
		}
		return detail, err
	}}
}

// hostedRun is players who hunt and give each other items without pause, in two hosts' worlds, on
// virtual time. Their processes are killed, their links are cut, and the guests move between hosts.
type hostedRun struct {
	arena  arenaWorld
	random rng.Source
	now    time.Duration
	calm   bool // no more faults or orders come, and all meet at the first host

	hosts   [runHosts]runHost
	players [runPlayers]runPlayer // the first are the hosts' own

	hostKills, guestKills, cuts, carried int

	// hasty plants a fault: a guest calls a save stored as its write begins.
	hasty bool
}

type runHost struct {
	*hosted.Host // nil while it is down
	own, network *netsim.Network
	disk         []byte
	seed         uint64 // that its players have seen
	lastPeer     netplay.PeerID
	upAt         time.Duration
}

type runPlayer struct {
	disk []byte

	// The rest is lost with its process.
	guest    *hosted.Guest // nil between visits
	client   *world.Client[game.WorldHero, game.WorldInput, game.WorldLook]
	host     *runHost
	peer     netplay.PeerID
	writing  bool
	save     hosted.Save
	writeAt  time.Duration
	mendAt   time.Duration // of a cut link
	returnAt time.Duration
}

func newHostedRun(arena arenaWorld, seed uint64) *hostedRun {
	p := &hostedRun{arena: arena, random: rng.New(seed)}
	for i := range p.players {
		p.players[i].disk = []byte(startingHero)
	}
	return p
}

func (p *hostedRun) within(most time.Duration) time.Duration {
	return time.Duration(p.random.IntN(int(most/time.Millisecond))) * time.Millisecond
}

func (p *hostedRun) run(ctx context.Context) (string, error) {
	for {
		if err := errors.Join(ctx.Err(), p.frame()); err != nil {
			return "", fmt.Errorf("after %v: %w", p.now.Round(time.Millisecond), err)
		}
		if p.now >= stormLength && !p.calm {
			p.calm = true
			p.closeHost(&p.hosts[1])
		}
		if !p.calm {
			continue
		}
		switch books, _ := p.audit(); { // frame has reported any error
		case books.unfinished > 0 && p.now > stormLength+time.Minute:
			return "", fmt.Errorf("%d parcels and receipts are left after a minute together", books.unfinished)
		case books.unfinished > 0:
		case min(p.hostKills, p.guestKills, p.cuts, p.carried, books.given) == 0:
			return "", errors.New("the run lacked a kind of fault, or a gift in transit at one")
		default:
			return fmt.Sprintf("%d gifts through %d kills of hosts, %d of guests and %d cut links, %d visits begun with one in transit; %d items at first, %d found, %d used, and all %d in bags",
				books.given, p.hostKills, p.guestKills, p.cuts, p.carried, startingItems*runPlayers, books.found, books.used, books.held), nil
		}
	}
}

func (p *hostedRun) frame() error {
	p.now += arenaFrame
	if !p.calm && p.within(faultEvery) < arenaFrame {
		p.fault()
	}
	for i := range p.hosts {
		if err := p.stepHost(&p.hosts[i]); err != nil {
			return err
		}
	}
	for i := range p.players {
		if err := p.stepPlayer(i); err != nil {
			return fmt.Errorf("player %d: %w", i+1, err)
		}
	}
	return nil
}

func (p *hostedRun) fault() {
	guest := &p.players[runHosts+p.random.IntN(runPlayers-runHosts)]
	switch kind, host := p.random.IntN(10), p.random.IntN(runHosts); {
	case kind < 2 && p.hosts[host].Host != nil:
		p.hostKills++
		p.kill(&p.players[host])
		p.hosts[host].network.Disconnect(world.ServerPeer)
		p.hosts[host].Host, p.hosts[host].upAt = nil, p.now+p.within(2*time.Second)
	case kind == 2:
		p.closeHost(&p.hosts[host])
	case guest.guest == nil:
	case kind < 8:
		p.guestKills++
		p.kill(guest) // and its host is not told
	default:
		p.cuts++
		guest.mendAt = p.now + p.within(8*time.Second)
		guest.cut(p.random.Chance(2, 3), p.random.Chance(2, 3))
	}
}

func (g *runPlayer) cut(up, down bool) {
	g.host.network.SetCut(g.peer, world.ServerPeer, up)
	g.host.network.SetCut(world.ServerPeer, g.peer, down)
}

// kill ends a player's process. A write that is under way may have got as far as the disk.
func (p *hostedRun) kill(g *runPlayer) {
	if g.writing && p.random.Chance(1, 2) {
		g.disk = g.save.Data
	}
	*g = runPlayer{disk: g.disk, returnAt: p.now + p.within(time.Second)}
}

func (p *hostedRun) closeHost(h *runHost) {
	if h.Host != nil {
		h.disk = h.Close()
		h.Host, h.upAt = nil, p.now+p.within(2*time.Second)
	}
}

func (p *hostedRun) stepHost(h *runHost) (err error) {
	if h.Host == nil && p.now >= h.upAt && (!p.calm || h == &p.hosts[0]) {
		h.own, h.network = netsim.NewNetwork(netsim.Link{}, 0), netsim.NewNetwork(guestLink, p.random.Uint64())
		h.Host, err = hosted.NewHost(p.arena, h.disk, rng.New(p.random.Uint64()), h.own.Connect(world.ServerPeer))
		if err != nil {
			return err
		}
		h.Listen(h.network.Connect(world.ServerPeer))
		for i := range p.players {
			if p.players[i].host == h {
				p.endVisit(&p.players[i])
			}
		}
	}
	h.own.Advance(arenaFrame)
	h.network.Advance(arenaFrame)
	if h.Host == nil {
		return nil
	}
	if save := h.Update(virtual(p.now)); save != nil {
		h.disk = save
	}
	return nil
}

func (p *hostedRun) stepPlayer(i int) error {
	g := &p.players[i]
	if g.guest == nil {
		return p.visit(i)
	}
	if g.mendAt != 0 && p.now >= g.mendAt {
		g.mendAt = 0
		g.cut(false, false)
	}
	err := errors.Join(g.client.Update(virtual(p.now)), g.guest.Update(virtual(p.now)))
	if view := g.client.View(); view != nil {
		if g.host.seed != 0 && g.host.seed != view.Seed {
			return errors.New("its host has come back with another world")
		}
		g.host.seed = view.Seed
	}
	switch {
	case errors.Is(err, world.ErrSilent), errors.Is(err, hosted.ErrHostLeft), errors.Is(err, hosted.ErrFull), !g.guest.Up(world.ServerPeer):
		p.endVisit(g)
	case err != nil:
		return err
	case !g.writing:
		g.save, g.writing = g.guest.TakeSave()
		g.writeAt = p.now + p.within(slowestWrite)
		if g.writing && p.hasty {
			g.guest.Stored(g.save)
		}
		return nil
	case p.now < g.writeAt:
		return nil
	default:
		g.disk, g.writing = g.save.Data, false
		g.guest.Stored(g.save)
	}
	_, err = p.audit()
	return err
}

// endVisit is the end of a visit whose process lives on, and so writes all that has come.
func (p *hostedRun) endVisit(g *runPlayer) {
	if g.writing {
		g.disk = g.save.Data
	}
	if last, ok := g.guest.TakeSave(); ok {
		g.disk = last.Data
	}
	*g = runPlayer{disk: g.disk, returnAt: p.now + p.within(time.Second)}
}

func (p *hostedRun) visit(i int) (err error) {
	g, at := &p.players[i], p.random.IntN(runHosts)
	if p.calm {
		at = 0
	} else if i < runHosts {
		at = i
	}
	h := &p.hosts[at]
	if p.now < g.returnAt || h.Host == nil {
		return nil
	}
	// A new address each time leaves the host with the hero's earlier self for a while.
	h.lastPeer = h.lastPeer%(netplay.MaxPeers-1) + 1
	for h.taken(p) {
		h.lastPeer = h.lastPeer%(netplay.MaxPeers-1) + 1
	}
	g.host, g.peer = h, h.lastPeer
	var link netplay.Transport
	if i == at {
		link = h.own.Connect(world.ClientPeer)
	} else {
		link = h.network.Connect(g.peer)
		g.cut(false, false)
	}
	if hero, _ := readHero(g.disk); len(hero.Parcels) > 0 {
		p.carried++
	}
	g.guest, err = hosted.NewGuest(link, uint32(p.random.Uint64()), hosted.Entry{Game: p.arena.Name, Version: p.arena.Version(), Saved: g.disk})
	if err != nil {
		return err
	}
	g.client, err = world.NewClient(p.arena, g.guest, p.mind(g))
	return err
}

func (h *runHost) taken(p *hostedRun) bool {
	for i := range p.players {
		if p.players[i].host == h && p.players[i].peer == h.lastPeer {
			return true
		}
	}
	return false
}

// mind hunts, and meanwhile gives items to whoever is there. It uses one that it picks itself for.
func (p *hostedRun) mind(g *runPlayer) func() game.WorldInput {
	hunter, answered := game.NewHunter(p.random.Uint64()), -1
	var item int
	var to world.PlayerID
	return func() game.WorldInput {
		view := g.client.View()
		in := hunter(view)
		if p.calm || len(view.Members) == 0 {
			return in
		}
		if int(view.Hero.Answered) != answered {
			answered, item, to = int(view.Hero.Answered), p.random.IntN(len(view.Hero.Bag)), view.Members[p.random.IntN(len(view.Members))].ID
		}
		if to == view.Self {
			to, item = 0, item%2 // the others would take it out of the hunt
		}
		return game.Giving(in, &view.Hero, item, to)
	}
}
