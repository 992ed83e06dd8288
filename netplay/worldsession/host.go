//go:build !js

package worldsession

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/netplay/worldsession/internal/savefile"
	"github.com/retick/retick/rng"
)

const (
	// A room that could not be opened is tried again after reopenEvery. One that is open is looked at every roomPoll.
	reopenEvery, roomPoll = 10 * time.Second, 500 * time.Millisecond
	// farewell is how long the links stay up for the guests' last saves.
	farewell = 500 * time.Millisecond
)

// Hosting says how to host a world.
type Hosting struct {
	// Options goes to [world.Rules.Join] for the host's own hero.
	Options string
	// Servers are where to open a room, such as the launch's Address and a server of this
	// process's own for the local network. The world runs with none, and while they are out of reach.
	Servers []string
}

// Host runs a world in this process and enters it. The world and the hero are those that this
// machine keeps for the launch's Profile. Its Entry's Passphrase locks the rooms. The rest is as for [Enter].
func Host[H any, I, L comparable](ctx context.Context, game world.Game[H, I, L], launch session.Launch, how Hosting, input func() I) *Session[H, I, L] {
	p := &hostPlace{hero: localHero{visitor: visitor{game.Name, game.Version(), launch}, options: how.Options}}
	p.newHost = func(saved []byte, own netplay.Transport) (*hosted.Host, error) {
		var seed [8]byte
		rand.Read(seed[:])
		return hosted.NewHost(game, saved, rng.New(binary.LittleEndian.Uint64(seed[:])), own)
	}
	for _, server := range how.Servers {
		p.open = append(p.open, Room{Server: server})
	}
	return start(ctx, game, launch, p, input)
}

// hostPlace is a world in this process.
//
// Invariants: the world's file is written by one goroutine at a time, and never after a panic, which may
// have left the world half changed.
type hostPlace struct {
	hero    localHero
	newHost func(saved []byte, own netplay.Transport) (*hosted.Host, error)
	file    *savefile.File
	own     *pipe // the player's end

	stopWorld, stopRooms context.CancelFunc
	running, keepers     sync.WaitGroup

	worldMu sync.Mutex
	host    *hosted.Host // nil until it runs

	// The game's frames take only this lock, so that they never wait for a tick.
	mu   sync.Mutex
	open []Room
	err  error // that has stopped the world
}

func (p *hostPlace) connect(ctx context.Context) (link, error) {
	if p.host == nil {
		if err := p.begin(ctx); err != nil {
			return nil, err
		}
	}
	return p.hero.visit(p.own, p.own.wake, func(time.Time, bool) error { return p.failure() })
}

func (p *hostPlace) begin(ctx context.Context) error {
	opts, err := p.hero.lobbyOptions()
	if err != nil {
		return err
	}
	if err := p.hero.open(ctx); err != nil {
		return err
	}
	file, saved, err := savefile.Open(ctx, p.hero.game, p.hero.fileName("world"), hosted.MaxWorldSize)
	if err != nil {
		return err
	}
	near, far := newPipe()
	p.file, p.own = file, near
	p.host, err = p.newHost(saved, far)
	if err != nil {
		return fmt.Errorf("%w. Its save, which is unchanged, is in %s", err, file.Where())
	}
	// These outlast ctx, since the player leaves first.
	worldCtx, stopWorld := context.WithCancel(context.Background())
	roomsCtx, stopRooms := context.WithCancel(context.Background())
	p.stopWorld, p.stopRooms = stopWorld, stopRooms
	saves := make(chan []byte, 1)
	p.running.Go(func() { p.run(worldCtx, saves) })
	p.running.Go(func() {
		for save := range saves {
			p.fail(file.Write(save))
		}
	})
	for i, room := range p.rooms(nil) {
		opts := opts
		if room.Server == opts.Server {
			opts.Account = p.hero.launch.Account
		} else {
			opts.Server, opts.Page = room.Server, ""
		}
		p.keepers.Go(func() { p.keepRoom(roomsCtx, i, opts) })
	}
	return nil
}

// use calls the host, unless the game's code has panicked.
func (p *hostPlace) use(call func(*hosted.Host)) {
	p.worldMu.Lock()
	defer p.worldMu.Unlock()
	if !panics.Is(p.failure()) {
		p.fail(panics.Try(func() { call(p.host) }))
	}
}

func (p *hostPlace) fail(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil || panics.Is(err) {
		p.err = err
	}
}

func (p *hostPlace) failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

func (p *hostPlace) run(ctx context.Context, saves chan<- []byte) {
	defer close(saves)
	for ctx.Err() == nil && p.failure() == nil {
		var wait time.Duration
		p.use(func(h *hosted.Host) {
			if save := h.Update(time.Now()); save != nil {
				chans.TrySend(saves, save) // a disk that is minutes behind skips one
			}
			wait = h.UntilTick()
		})
		time.Sleep(wait)
	}
	var last []byte
	p.use(func(h *hosted.Host) { last = h.Close() })
	if last != nil {
		saves <- last
	}
}

// keepRoom keeps a room open at one server.
func (p *hostPlace) keepRoom(ctx context.Context, index int, opts lobby.Options) {
	for ctx.Err() == nil {
		room, mesh, err := openRoom(ctx, opts)
		p.note(index, room, err)
		if err != nil {
			slog.Info("cannot open a room for the world", "server", opts.Server, "reason", err)
			chans.Sleep(ctx, reopenEvery)
			continue
		}
		slog.Info("hosting a world", "code", room.Code(), "invitation", room.Invitation())
		p.use(func(h *hosted.Host) { h.Listen(mesh) })
		for room.Err() == nil && !room.Roster().Closed && chans.Sleep(ctx, roomPoll) {
		}
		p.note(index, nil, lobby.ErrClosed)
		p.keepers.Go(func() { p.retire(ctx, room, mesh) })
	}
}

func openRoom(ctx context.Context, opts lobby.Options) (*lobby.Room, netplay.Transport, error) {
	room, err := lobby.HostWorld(ctx, opts)
	if err != nil {
		return nil, nil, err
	}
	cfg, err := room.Wait(ctx)
	if err != nil {
		room.Leave()
		return nil, nil, err
	}
	return room, cfg.Transport, nil
}

// retire leaves a room once its guests have gone, since their links outlive it, or the world has.
func (p *hostPlace) retire(ctx context.Context, room *lobby.Room, mesh netplay.Transport) {
	for hasGuests(mesh) && chans.Sleep(ctx, roomPoll) {
	}
	p.use(func(h *hosted.Host) { h.Forget(mesh) })
	if hasGuests(mesh) {
		time.Sleep(farewell)
	}
	room.Leave()
}

func hasGuests(mesh netplay.Transport) bool {
	for peer := range netplay.PeerID(hosted.MaxPlayers) {
		if mesh.Up(peer) {
			return true
		}
	}
	return false
}

func (p *hostPlace) note(index int, room *lobby.Room, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open[index].Open, p.open[index].Err = room, err
}

func (p *hostPlace) rooms(list []Room) []Room {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append(list, p.open...)
}

func (p *hostPlace) close(reason error) (saved bool, err error) {
	if p.stopWorld != nil {
		p.stopWorld()
		p.running.Wait()
		p.stopRooms()
		p.keepers.Wait()
	}
	if p.file != nil {
		p.file.Close()
	}
	saved, err = p.hero.close(cmp.Or(p.failure(), reason))
	return saved && p.failure() == nil, err
}
