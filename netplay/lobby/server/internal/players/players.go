// Package players says who a client is, and so under which key its ratings and its hero are stored.
//
// A guest's keys are hashes of its profile's token, and an account's are hashes of its ID. Linking
// moves no record. The account takes the guest's keys over, and the guest goes on with new ones.
package players

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

const (
	// format is the version of the stored records.
	format = 1
	// guestPrefix and a key make a guest's ID.
	guestPrefix = "guest:"
	// maxLinks bounds the accounts that one device's profile can be given to, one after another.
	maxLinks = 16
	// checkTimeout ends before a client's wait for an answer does.
	checkTimeout = 10 * time.Second
)

// Player is who a client is in one game. The zero value is a guest with no profile.
type Player struct {
	ID, Key string
	// Name, unless empty, is its account's, and replaces the one that it asks for.
	Name string
}

// Guest returns the guest whose records have a key.
func Guest(key string) Player { return Player{ID: guestPrefix + key, Key: key} }

// Tag marks what is a player's in a game that the server may not list, and so know no key for.
func Tag(id string) string { return records.Digest("player " + id) }

// CheckID reports why a text cannot be a player's ID, if it cannot.
func CheckID(id string) error {
	key, guest := strings.CutPrefix(id, guestPrefix)
	switch {
	case id == "" || !wire.ValidPlayer(id):
		return fmt.Errorf("%.140q is not a player's ID, which is 1 to %d visible ASCII characters", id, wire.MaxPlayer)
	case guest && (len(key) != len(records.Digest("")) || strings.Trim(key, "0123456789abcdef") != ""):
		return fmt.Errorf("%q is not a guest's ID, which is %s and 40 hex digits", id, guestPrefix)
	}
	return nil
}

// CheckAccountID is CheckID for an account, whose ID the other players get to see.
func CheckAccountID(id string) error {
	if strings.HasPrefix(id, guestPrefix) || strings.Contains(id, "@") {
		return fmt.Errorf("an account's ID is shown to other players, and may not hold @ or begin with %q", guestPrefix)
	}
	return CheckID(id)
}

type Config struct {
	DB *records.DB
	// Authenticate, unless nil, returns the ID and the name of a token's account, or a [wire.Refusal].
	Authenticate func(ctx context.Context, token string) (id, name string, err error)
	AllowGuests  bool
	// Games holds the names of those that the server lists.
	Games []string
}

// Directory is the service's accounts and bans. It is safe for concurrent use.
//
// Invariant: a profile is linked when its claim names an account whose link names that claim. The
// claim is written first and never replaced, so two accounts cannot get one profile.
type Directory struct {
	Bans *Bans

	cfg      Config
	accounts kv.Bucket
}

// Open reads the bans, and follows their changes until ctx ends.
func Open(ctx context.Context, cfg Config) (d *Directory, err error) {
	d = &Directory{cfg: cfg}
	if d.accounts, err = cfg.DB.Open("accounts"); err != nil {
		return nil, err
	}
	d.Bans, err = openBans(ctx, cfg.DB)
	return d, err
}

// Identify returns who has sent a hello, or why that client is refused.
func (d *Directory) Identify(ctx context.Context, h wire.Hello) (p Player, err error) {
	switch accounts := d.cfg.Authenticate != nil; {
	case accounts && h.Account != "":
		p, err = d.account(ctx, h)
	case accounts && !d.cfg.AllowGuests && h.Action != wire.Leaderboard:
		err = wire.NoAccount
	case h.Profile != "":
		return d.guest(ctx, h)
	case h.Account != "":
		err = wire.BadAccount
	}
	return p, cmp.Or(err, d.Bans.Check(p.ID))
}

func (d *Directory) account(ctx context.Context, h wire.Hello) (p Player, err error) {
	checking, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	p.ID, p.Name, err = d.cfg.Authenticate(checking, h.Account)
	if err != nil {
		return Player{}, err
	}
	l, err := d.read(ctx, accountRecord(p.ID))
	p.Key = l.key(h.Game, p.ID)
	return p, err
}

// guest refuses one who is banned under its ID in any game.
func (d *Directory) guest(ctx context.Context, h wire.Hello) (Player, error) {
	token, _, err := d.unlinked(ctx, h.Profile, "")
	var ids []string
	for _, game := range append([]string{h.Game}, d.cfg.Games...) {
		ids = append(ids, Guest(guestKey(game, token)).ID)
	}
	err = cmp.Or(err, d.Bans.Check(ids...))
	if err == nil && h.Action == wire.World && slices.Contains(d.cfg.Games, h.Game) {
		err = d.noteHero(ctx, token, h.Game)
	}
	return Guest(guestKey(h.Game, token)), err
}
