package players

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// link is the record of an account, of a profile, or of a guest who has keys in several games.
type link struct {
	Format int `json:"format"`
	// To is the key of the other record. In a profile's, that is its claim.
	To string `json:"to,omitempty"`
	// Spent takes the place of a claim whose account was erased.
	Spent bool `json:"spent,omitempty"`
	// Account is the ID that a guest's keys have been given to.
	Account string `json:"account,omitempty"`
	// Keys holds an account's or a guest's, by game.
	Keys map[string]string `json:"keys,omitempty"`
}

func accountRecord(id string) string    { return "account" + records.Digest(id) }
func profileRecord(token string) string { return "profile" + records.Digest(token) }

func guestRecord(key string) string { return "guest" + key }

func guestKey(game, token string) string { return records.Digest(fmt.Sprintf("%q %q", game, token)) }

// key returns that of an account's records in a game.
func (l link) key(game, id string) string {
	if key, linked := l.Keys[game]; linked {
		return key
	}
	return records.Digest(fmt.Sprintf("account %q %q", game, id))
}

func decodeLink(data []byte) (l link, err error) {
	if data != nil && (json.Unmarshal(data, &l) != nil || l.Format != format) {
		return l, wire.BadVersion
	}
	return l, nil
}

func (d *Directory) read(ctx context.Context, record string) (link, error) {
	data, err := d.cfg.DB.Get(ctx, d.accounts, record)
	if err != nil {
		return link{}, err
	}
	return decodeLink(data)
}

// unlinked returns the token that stands for a profile now: another for each time that it has been
// linked. It also reports whether one of those times was to the account with a record.
func (d *Directory) unlinked(ctx context.Context, token, account string) (_ string, linked bool, err error) {
	if d.cfg.Authenticate == nil {
		return token, false, nil
	}
	for range maxLinks {
		claim, err := d.read(ctx, profileRecord(token))
		var owner link
		if err == nil && claim.To != "" {
			owner, err = d.read(ctx, claim.To)
		}
		if err != nil || !claim.Spent && owner.To != profileRecord(token) {
			return token, linked, err
		}
		token, linked = records.Digest("after "+token), linked || claim.To == account
	}
	return token, linked, nil
}

// Link gives an account the keys of a hello's profile, and returns them. It refuses if used reports
// that one of the account's own keys has a record, since that would be lost.
func (d *Directory) Link(ctx context.Context, p Player, h wire.Hello, used func(key string) (bool, error)) ([]string, error) {
	if d.cfg.Authenticate == nil || h.Account == "" || h.Profile == "" {
		return nil, wire.NoAccount
	}
	if _, err := d.guest(ctx, h); err != nil {
		return nil, err
	}
	own := accountRecord(p.ID)
	token, linked, err := d.unlinked(ctx, h.Profile, own)
	if err != nil {
		return nil, err
	}
	keys, err := d.Keys(ctx, p.ID)
	if err != nil || linked {
		return keys, err
	}
	for _, key := range keys {
		has, err := used(key)
		if err != nil {
			return nil, err
		} else if has {
			return nil, wire.CannotLink
		}
	}
	if err := d.write(ctx, profileRecord(token), link{Format: format, To: own}); err != nil {
		return nil, err
	}
	for _, key := range d.guestKeys(token) {
		if err := d.write(ctx, guestRecord(key), link{Format: format, Account: p.ID, Keys: d.guestKeys(token)}); err != nil {
			return nil, err
		}
	}
	if err := d.write(ctx, own, link{Format: format, To: profileRecord(token), Keys: d.guestKeys(token)}); err != nil {
		return nil, err
	}
	return d.Keys(ctx, p.ID)
}

func (d *Directory) guestKeys(token string) map[string]string {
	keys := map[string]string{}
	for _, game := range d.cfg.Games {
		keys[game] = guestKey(game, token)
	}
	return keys
}

// noteHero lets an operator find a guest's hero by the ID that the guest has in the other games.
func (d *Directory) noteHero(ctx context.Context, token, world string) error {
	keys := d.guestKeys(token)
	for game, key := range keys {
		if game == world {
			continue
		}
		if err := d.write(ctx, guestRecord(key), link{Format: format, Keys: keys}); err != nil {
			return err
		}
	}
	return nil
}

// write stores a link, unless the record has one to something else.
func (d *Directory) write(ctx context.Context, record string, l link) error {
	_, err := d.cfg.DB.Update(ctx, d.accounts, kv.Entry{Key: record}, func(old []byte) ([]byte, error) {
		had, err := decodeLink(old)
		if err == nil && old != nil && had.To != l.To {
			err = wire.CannotLink
		}
		return wire.Encode(l), err
	})
	return err
}

// Current returns a player's ID as it is now: that of its account, for a guest who has been linked.
func (d *Directory) Current(ctx context.Context, id string) (string, error) {
	key, guest := strings.CutPrefix(id, guestPrefix)
	if err := CheckID(id); err != nil || !guest {
		return id, err
	}
	l, err := d.read(ctx, guestRecord(key))
	if err != nil || l.Account == "" {
		return id, err
	}
	owner, err := d.read(ctx, accountRecord(l.Account))
	if !maps.Equal(owner.Keys, l.Keys) { // the link was cut short
		return id, err
	}
	return l.Account, nil
}

// CheckCurrent refuses an ID that nobody has any more, so that an operator does not miss a player, or hit an account unawares.
func (d *Directory) CheckCurrent(ctx context.Context, id string) error {
	current, err := d.Current(ctx, id)
	if err == nil && current != id {
		return fmt.Errorf("%s has been linked to an account, and is now %s", id, current)
	}
	return err
}

// Keys returns those under which a player may have records: for an account, one for each of Config.Games.
func (d *Directory) Keys(ctx context.Context, id string) (keys []string, err error) {
	if err := d.CheckCurrent(ctx, id); err != nil {
		return nil, err
	}
	if key, guest := strings.CutPrefix(id, guestPrefix); guest {
		l, err := d.read(ctx, guestRecord(key))
		keys = append(slices.Collect(maps.Values(l.Keys)), key)
		slices.Sort(keys)
		return slices.Compact(keys), err
	}
	l, err := d.read(ctx, accountRecord(id))
	for _, game := range d.cfg.Games {
		keys = append(keys, l.key(game, id))
	}
	return keys, err
}

// Forget deletes what leads from a player's ID to its keys. Erase what is under those first.
func (d *Directory) Forget(ctx context.Context, id string, keys []string) error {
	for _, key := range keys {
		if err := d.cfg.DB.Delete(ctx, d.accounts, guestRecord(key)); err != nil {
			return err
		}
	}
	l, err := d.read(ctx, accountRecord(id))
	if err != nil || l.To == "" {
		return err
	}
	// The device's guest must keep the keys that it has gone on with.
	spent := wire.Encode(link{Format: format, Spent: true})
	if _, err := d.cfg.DB.Update(ctx, d.accounts, kv.Entry{Key: l.To}, func([]byte) ([]byte, error) { return spent, nil }); err != nil {
		return err
	}
	return d.cfg.DB.Delete(ctx, d.accounts, accountRecord(id))
}
