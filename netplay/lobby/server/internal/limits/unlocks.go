package limits

// Each is a rate a second, and a burst.
const (
	unlockRate, unlockBurst   = 1, 64        // the passphrases that anyone may try on a room
	reserveRate, reserveBurst = 1, 256       // and those in its reserve
	shareRate, shareBurst     = 1.0 / 600, 4 // one client's share of a reserve
)

// Unlocks limits the passphrases that all clients together try on a room. It is safe for concurrent use.
//
// Past its usual allowance a room has a reserve, of which each client may take only a little. So it takes
// over 64 addresses to hold a friend out for a while, and 600 to go on with it.
type Unlocks struct {
	usual, reserves *Rate // by code
	shares          *Rate // by code and client
}

func NewUnlocks() *Unlocks {
	return &Unlocks{NewRate(unlockRate, unlockBurst), NewRate(reserveRate, reserveBurst), NewRate(shareRate, shareBurst)}
}

// Allow reports whether a client's passphrase for a room may be looked at. A refusal costs it nothing.
func (u *Unlocks) Allow(code string, c *Client) bool {
	share := code + c.Name
	return u.usual.Allow(code, 1) || !u.shares.Spent(share) && u.reserves.Allow(code, 1) && u.shares.Allow(share, 1)
}

// Prune forgets the rooms and clients that are no different from new ones.
func (u *Unlocks) Prune() {
	u.usual.Prune()
	u.reserves.Prune()
	u.shares.Prune()
}
