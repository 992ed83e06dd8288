package worldsession

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
)

// Enter enters a server's world with the hero of the launch's Profile. It also reads its
// Server, Name, Loopback and Link, which here acts in both directions. Failures come as
// [View.Err], and progress goes to [slog.Default]. The end of ctx is as [Session.Leave].
//
// input is called once a tick, perhaps on another goroutine, and must not call the session.
// While the tab is hidden or [Session.Update] is not being called, the hero holds the zero input.
func Enter[H any, I, L comparable](ctx context.Context, game world.Game[H, I, L], launch session.Launch, visit lobby.Visit, input func() I) *Session[H, I, L] {
	return start(ctx, game, launch, &serverPlace{visitor: visitor{game.Name, game.Version(), launch}, visit: visit}, input)
}

// visitor is who enters which game.
type visitor struct {
	game, version string
	launch        session.Launch
}

func (v *visitor) lobbyOptions() (lobby.Options, error) {
	l := &v.launch
	profile, err := lobby.LoadProfile(v.game, l.Profile)
	if errors.Is(err, lobby.ErrNotKept) {
		slog.Warn("this machine will forget the profile", "reason", err)
		err = nil
	}
	return lobby.Options{
		Server: l.Address(), Page: l.Page, Game: v.game, Version: v.version, Name: l.Name, Profile: profile,
		Passphrase: l.Entry.Passphrase, Loopback: l.Loopback, Log: slog.Default(),
	}, err
}

// serverPlace is a line of a server, which keeps the hero.
type serverPlace struct {
	visitor
	visit lobby.Visit
	last  *lobby.WorldLink
}

type serverLink struct{ *lobby.WorldLink }

func (serverLink) update(time.Time) error { return nil }

func (p *serverPlace) connect(ctx context.Context) (link, error) {
	next, err := p.dial(ctx)
	if err != nil {
		return nil, err
	}
	slog.Info("entered the world", "line", next.Line())
	p.last = next
	return serverLink{next}, nil
}

func (p *serverPlace) dial(ctx context.Context) (*lobby.WorldLink, error) {
	if p.last != nil {
		return p.last.Redial(ctx)
	}
	opts, err := p.lobbyOptions()
	if err != nil {
		return nil, err
	}
	return lobby.EnterWorld(ctx, opts, p.visit)
}

func (*serverPlace) close(reason error) (bool, error) {
	return errors.Is(reason, world.ErrLeft), reason
}
func (*serverPlace) rooms(list []Room) []Room { return list }
