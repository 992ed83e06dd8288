package worldsession

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
)

// ErrHostLost reports a host that has gone without a word.
var ErrHostLost = errors.New("the host is gone: its game has stopped, or the connection is lost")

const (
	// A silent host is given up after hostWait, or after goneWait if the server has lost it too.
	hostWait, goneWait = 15 * time.Second, 3 * time.Second
	linkPoll           = 50 * time.Millisecond
)

// Join enters the hosted world whose code or invitation is the Text of the launch's Entry, with
// that entry's Passphrase. The hero is the one that this machine keeps for the launch's Profile, and
// options go to [world.Rules.Join]. The rest is as for [Enter].
func Join[H any, I, L comparable](ctx context.Context, game world.Game[H, I, L], launch session.Launch, options string, input func() I) *Session[H, I, L] {
	if server, _, _ := lobby.ParseInvitation(launch.Entry.Text); server != "" { // entering reports the error
		launch.Server = server
	}
	return start(ctx, game, launch, &guestPlace{hero: localHero{visitor: visitor{game.Name, game.Version(), launch}, options: options}}, input)
}

// guestPlace is another player's world, reached through its room.
type guestPlace struct {
	hero    localHero
	room    atomic.Pointer[lobby.Room]
	mesh    netplay.Transport // nil until it has first been up
	heardAt time.Time
}

func (p *guestPlace) connect(ctx context.Context) (link, error) {
	if p.mesh == nil {
		if err := p.enter(ctx); err != nil {
			return nil, err
		}
	}
	for !p.mesh.Up(world.ServerPeer) {
		if err := p.check(time.Now(), false); err != nil {
			return nil, err
		}
		if !chans.Sleep(ctx, linkPoll) {
			return nil, ctx.Err()
		}
	}
	return p.hero.visit(p.mesh, p.room.Load().Wake(), p.check)
}

func (p *guestPlace) enter(ctx context.Context) error {
	opts, err := p.hero.lobbyOptions()
	if err != nil {
		return err
	}
	if err := p.hero.open(ctx); err != nil {
		return err
	}
	opts.Page, opts.Account = cmp.Or(opts.Page, page.Address()), p.hero.launch.Account
	room, err := lobby.JoinWorld(ctx, opts, p.hero.launch.Entry.Text)
	if err != nil {
		return err
	}
	p.room.Store(room)
	page.ShowRoom("room", room.Code(), room.Server())
	cfg, err := room.Wait(ctx)
	switch {
	case errors.Is(err, lobby.ErrAlone), err == nil && cfg.Self == world.ServerPeer: // this profile hosted it, in a process that is gone
		return ErrHostLost
	case err != nil:
		return err
	}
	slog.Info("entered a hosted world", "code", room.Code())
	p.mesh, p.heardAt = cfg.Transport, time.Now()
	return nil
}

// check returns an error once the host is not worth waiting for.
func (p *guestPlace) check(now time.Time, heard bool) error {
	room := p.room.Load()
	if heard {
		p.heardAt = now
	}
	silent := now.Sub(p.heardAt)
	if room.Err() != nil || silent < goneWait {
		return room.Err()
	}
	roster := room.Roster()
	there := slices.ContainsFunc(roster.Members, func(m lobby.Member) bool { return m.Seats.Has(0) && m.Connected })
	if silent > hostWait || roster.Closed || roster.Online && !there {
		return ErrHostLost
	}
	return nil
}

func (p *guestPlace) close(reason error) (bool, error) {
	if room := p.room.Load(); room != nil {
		page.HideRoom(room.Code())
		room.Leave()
	}
	return p.hero.close(reason)
}

func (p *guestPlace) rooms(list []Room) []Room {
	if room := p.room.Load(); room != nil {
		return append(list, Room{Server: room.Server(), Open: room})
	}
	return list
}
