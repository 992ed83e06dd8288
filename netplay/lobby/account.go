package lobby

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Account signs a player in with a studio's own account. Ratings, heroes and bans then
// belong to that, in place of the [Profile].
type Account struct {
	// Server is the only one that is ever sent the token, besides the other nodes that it names.
	// An invitation or a page's address can lead to any server, and there the player is a guest.
	Server string
	// Token returns what proves who the player is, such as a JWT, of up to 4 KiB. It is called for
	// each room, search and question, on any goroutine, so keep a token until it nears its expiry.
	// Taking a seat back needs none.
	Token func(ctx context.Context) (string, error)
}

// at returns the account if it is for a server, and else nil.
func (a *Account) at(server string, log *slog.Logger) (*Account, error) {
	if a == nil {
		return nil, nil
	}
	own, err := ParseServer(a.Server)
	switch {
	case a.Server == "" || a.Token == nil:
		return nil, errors.New("an Account needs a Server and a Token")
	case err != nil:
		return nil, err
	case own != server:
		log.Warn("playing as a guest, since the account is for another server", "server", server, "account", own)
		return nil, nil
	}
	return a, nil
}

// signIn gives a hello a fresh token, if it needs one.
func (o Options) signIn(ctx context.Context, h *wire.Hello) (err error) {
	if o.Account == nil || !h.Action.Identifies() {
		return nil
	}
	h.Account, err = o.Account.Token(ctx)
	if err == nil {
		err = h.Check()
	}
	if err != nil {
		return fmt.Errorf("cannot sign in: %w", err)
	}
	return nil
}

// Link gives the ratings, heroes and matches of opts.Profile to opts.Account for good, so
// that a guest who signs up keeps them. The profile then starts afresh. It is safe to repeat.
// With [ErrCannotLink], both keep what they had.
func Link(ctx context.Context, opts Options) error {
	if opts.Account == nil || opts.Profile == (Profile{}) {
		return errors.New("a link needs Options.Account and Options.Profile")
	}
	own, _ := ParseServer(opts.Account.Server)
	if server, err := ParseServer(opts.Server); err == nil && server != own {
		return fmt.Errorf("Options.Server is %s, but Account.Server is %s", server, own)
	}
	_, err := ask(ctx, opts, wire.Hello{Action: wire.Link})
	return err
}
