package lobby

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Profile is a guest's identity: a secret, with no account. Each server is given
// a token of its own that is derived from it, so none can pose as the player at
// another. The zero value is no profile.
type Profile struct{ secret [32]byte }

// NewProfile returns a profile that is kept nowhere.
func NewProfile() (p Profile) {
	rand.Read(p.secret[:])
	return p
}

const maxProfileName = 32

// LoadProfile returns one of this machine's profiles for a game, and makes it on
// first use. It is kept in the user's settings folder, or in a browser's local
// storage. A name is letters, digits, spaces, - and _, in any case. Empty means
// "default".
func LoadProfile(game, name string) (Profile, error) {
	if name = strings.ToLower(strings.Join(strings.Fields(name), " ")); name == "" {
		name = "default"
	}
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" -_", r)
	}
	if strings.ContainsFunc(name, odd) || utf8.RuneCountInString(name) > maxProfileName {
		return Profile{}, fmt.Errorf("%q cannot name a profile: use up to %d letters, digits, spaces, - and _", name, maxProfileName)
	}
	fresh, _ := NewProfile().MarshalText()
	text, where, err := keepFirst(game, name, fresh)
	var p Profile
	if err == nil {
		err = p.UnmarshalText(text)
	}
	if err != nil {
		return Profile{}, fmt.Errorf("cannot use the profile in %s: %w", where, err)
	}
	return p, nil
}

// profileHeader starts a profile's text, and is followed by the format's version.
const profileHeader = "retick-profile"

// MarshalText returns the secret, for a game that stores profiles in its own way.
func (p Profile) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%s 1 %x\n", profileHeader, p.secret), nil
}

// UnmarshalText reads what MarshalText wrote.
func (p *Profile) UnmarshalText(text []byte) error {
	words := strings.Fields(strings.TrimPrefix(string(text), "\ufeff"))
	if len(words) > 1 && words[0] == profileHeader && words[1] != "1" {
		return errors.New("a newer version of the game wrote it")
	}
	if len(words) == 3 && words[0] == profileHeader {
		if secret, err := hex.DecodeString(words[2]); err == nil && len(secret) == len(p.secret) {
			p.secret = [32]byte(secret)
			return nil
		}
	}
	return errors.New("it is damaged: restore it, or use another name")
}

// derive ignores the scheme, so that ratings outlast a move to HTTPS.
func (p Profile) derive(purpose, server string) []byte {
	_, address, _ := strings.Cut(server, "://")
	mac := hmac.New(sha256.New, p.secret[:])
	mac.Write([]byte(purpose + " " + strings.ToLower(address)))
	return mac.Sum(nil)
}

func (p Profile) token(server string) string { return hex.EncodeToString(p.derive("token", server)) }

func (p Profile) key(server string) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(p.derive("key", server))
}
