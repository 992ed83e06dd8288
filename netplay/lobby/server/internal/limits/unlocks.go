package limits

const (
	// Each of a room's two allowances of passphrases: a rate a second, and a burst.
	unlockRate, unlockBurst = 1, 64
	// A client's first tries at one room: enough for a household, and one more every ten minutes.
	firstRate, firstBurst = 1.0 / 600, 8
)

// Unlocks limits the passphrases that all clients together try on a room. It is safe for concurrent use.
//
// A room has an allowance that is only for each client's first few tries. So those who keep guessing
// use up the other one, and friends still get in.
type Unlocks struct {
	tries       *Rate // by code and client
	first, rest *Rate // by code
}

func NewUnlocks() *Unlocks {
	return &Unlocks{NewRate(firstRate, firstBurst), NewRate(unlockRate, unlockBurst), NewRate(unlockRate, unlockBurst)}
}

// Allow reports whether a client's passphrase for a room may be looked at.
func (u *Unlocks) Allow(code string, c *Client) bool {
	return u.rest.Allow(code, 1) || u.tries.Allow(code+c.Name, 1) && u.first.Allow(code, 1)
}

// Prune forgets the rooms and clients that are no different from new ones.
func (u *Unlocks) Prune() {
	u.tries.Prune()
	u.first.Prune()
	u.rest.Prune()
}
