package room

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// lockRounds makes a guess cost whoever has stolen a backup about a millisecond. Any client
// can have a server pay that too, so it is no higher.
const lockRounds = 10_000

// Lock is what is kept of a room's passphrase.
type Lock struct {
	Salt string `json:"salt"`
	Hash []byte `json:"hash"`
}

// newLock returns nil for no passphrase.
func newLock(passphrase string) *Lock {
	if passphrase == "" {
		return nil
	}
	l := &Lock{Salt: rand.Text()}
	l.Hash = l.hash(passphrase)
	return l
}

func (l *Lock) hash(passphrase string) []byte {
	hash, _ := pbkdf2.Key(sha256.New, passphrase, []byte(l.Salt), lockRounds, sha256.Size) // the sizes are valid
	return hash
}

// Unlock returns an error unless a guest may come in for so many seats. One who is taking back its
// own needs no passphrase. allow is asked before each guess is looked at.
func (r *Room) Unlock(g Guest, seats int, passphrase string, allow func() bool) error {
	switch {
	case r.Lock == nil, r.Members.ByToken(g.Token) != nil, seats > 0 && r.Members.heldFor(g, false) != nil:
		return nil
	case passphrase == "":
		return wire.Locked
	case !allow():
		return wire.RateLimit
	case subtle.ConstantTimeCompare(r.Lock.hash(passphrase), r.Lock.Hash) != 1:
		return wire.WrongPassphrase
	}
	return nil
}
