package lobby

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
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
//
// With [ErrNotKept] the profile can still be used, and stays the same until the
// process ends. Tell the player, who can keep its [Profile.RecoveryCode].
func LoadProfile(game, name string) (Profile, error) {
	name, err := profileName(name)
	if err != nil {
		return Profile{}, err
	}
	unsaved.Lock()
	defer unsaved.Unlock()
	store := profileStore{game}
	if u, ok := unsaved.at[store.where(name)]; ok {
		return u.profile, u.err
	}
	p := NewProfile()
	var text []byte
	err = store.locked(func() (err error) {
		text, err = store.read(name)
		if errors.Is(err, fs.ErrNotExist) {
			text, _ = p.MarshalText()
			return store.write(name, text)
		}
		return err
	})
	if err != nil {
		return p, keepInMemory(store.where(name), p, err)
	}
	if err := p.UnmarshalText(text); err != nil {
		return Profile{}, fmt.Errorf("cannot use the profile in %s: %w", store.where(name), err)
	}
	return p, nil
}

// StoreProfile makes p the profile of a name, as after [ParseRecoveryCode]. Another
// that had the name is not lost: it moves to the name that is returned, which is
// otherwise empty. With [ErrNotKept], p has the name until the process ends.
func StoreProfile(game, name string, p Profile) (movedTo string, err error) {
	if name, err = profileName(name); err != nil {
		return "", err
	}
	unsaved.Lock()
	defer unsaved.Unlock()
	store := profileStore{game}
	text, _ := p.MarshalText()
	err = store.locked(func() error {
		old, err := store.read(name)
		if err == nil && !bytes.Equal(old, text) {
			movedTo, err = store.setAside(old)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return store.write(name, text)
	})
	if err != nil {
		return movedTo, keepInMemory(store.where(name), p, err)
	}
	delete(unsaved.at, store.where(name))
	askToPersist()
	return movedTo, nil
}

func profileName(name string) (string, error) {
	name = strings.ToLower(strings.Join(strings.Fields(name), " "))
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" -_", r)
	}
	if strings.ContainsFunc(name, odd) || utf8.RuneCountInString(name) > maxProfileName {
		return "", fmt.Errorf("%q cannot name a profile: use up to %d letters, digits, spaces, - and _", name, maxProfileName)
	}
	return cmp.Or(name, "default"), nil
}

// profileStore is where a game's profiles are kept. Its read gives [fs.ErrNotExist]
// for a name that has none. Reading and writing need locked.
type profileStore struct{ game string }

// setAside stores a profile's text under a name that is free, unless it has one already.
func (s profileStore) setAside(text []byte) (name string, err error) {
	for n := 1; ; n++ {
		name = fmt.Sprint("earlier-", n)
		old, err := s.read(name)
		if errors.Is(err, fs.ErrNotExist) {
			return name, s.write(name, text)
		} else if err != nil || bytes.Equal(old, text) {
			return name, err
		}
	}
}

// unsaved holds the profiles that could not be stored, by where they belong.
var unsaved = struct {
	sync.Mutex
	at map[string]unsavedProfile
}{at: map[string]unsavedProfile{}}

type unsavedProfile struct {
	profile Profile
	err     error
}

// keepInMemory needs unsaved's lock.
func keepInMemory(where string, p Profile, cause error) error {
	err := fmt.Errorf("%w in %s: %w", ErrNotKept, where, cause)
	unsaved.at[where] = unsavedProfile{p, err}
	return err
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
	return errors.New("it is damaged: restore it, enter its recovery code, or use another name")
}

// derive ignores the scheme, so that ratings outlast a move to HTTPS.
func (p Profile) derive(purpose, server string) []byte {
	_, address, _ := strings.Cut(server, "://")
	mac := hmac.New(sha256.New, p.secret[:])
	mac.Write([]byte(purpose + " " + strings.ToLower(address)))
	return mac.Sum(nil)
}

func (p Profile) token(server string) string { return hex.EncodeToString(p.derive("token", server)) }
