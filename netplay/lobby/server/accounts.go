package server

import (
	"context"
	"errors"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/sim"
)

// Accounts lets the server's owner say who each player is. Ratings, heroes and bans then belong to
// the account, on any device.
type Accounts struct {
	// Authenticate returns the account of a token from [lobby.Account], or an error to refuse it.
	// It is called for each room, search and question, many at once, and has 10 s. A player who takes
	// a seat back needs no token. Package jwtauth makes one for JWTs.
	Authenticate func(ctx context.Context, token string) (Account, error)
	// AllowGuests lets players with no token in too. A guest can get round a ban with a new profile.
	AllowGuests bool
}

// Account is a player, as the server's owner knows it.
type Account struct {
	// ID never changes, and other players can see it. It is 1 to 128 visible ASCII characters. It
	// has no @, which keeps e-mail addresses out, and does not begin with "guest:".
	ID string
	// Name, unless empty, replaces the one that the client asks for.
	Name string
}

// ErrTryLater, if Authenticate's error wraps it, says that the token could not be checked just now.
// The player is then not told to sign in again.
var ErrTryLater = errors.New("cannot check the token now")

func (s *Server) openPlayers() (err error) {
	cfg := players.Config{DB: s.db, AllowGuests: s.cfg.Accounts.AllowGuests, Games: s.cfg.gameNames()}
	if s.cfg.Accounts.Authenticate != nil {
		cfg.Authenticate = s.authenticate
	}
	s.players, err = players.Open(s.ctx, cfg)
	return err
}

// authenticate tells the client nothing of the reason, and the log nothing of the token.
func (s *Server) authenticate(ctx context.Context, token string) (id, name string, _ error) {
	account, err := func() (_ Account, err error) {
		defer sim.CatchPanic(&err)
		return s.cfg.Accounts.Authenticate(ctx, token)
	}()
	if err == nil {
		err = players.CheckAccountID(account.ID)
	}
	if err == nil {
		return account.ID, account.Name, nil
	}
	s.refusedTokens.Do(func() { s.cfg.Log.Warn("refused a token; more are not logged for 10 s", "reason", err) })
	if _, panicked := errors.AsType[*sim.PanicError](err); panicked || errors.Is(err, ErrTryLater) || ctx.Err() != nil {
		return "", "", wire.Unavailable
	}
	return "", "", wire.BadAccount
}

// link gives an account the progress of the profile in its hello.
func (s *Server) link(p players.Player, h wire.Hello) error {
	keys, err := s.players.Link(s.ctx, p, h, func(key string) (bool, error) {
		profile, hero, err := s.progress(s.ctx, key)
		return profile != nil || hero != nil || s.inRoom(p.ID), err
	})
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := s.rooms.Ratings.SetPlayer(s.ctx, key, p.ID); err != nil {
			return err
		}
	}
	return s.history.SetPlayer(s.ctx, keys, p.ID)
}
