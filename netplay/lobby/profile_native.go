//go:build !js

package lobby

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// keepFirst returns a profile's stored text, storing fresh if there is none.
func keepFirst(game, name string, fresh []byte) (text []byte, where string, err error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, "the settings folder", err
	}
	dir = filepath.Join(dir, "retick", url.QueryEscape(game))
	path := filepath.Join(dir, "profile-"+name+".txt")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, path, err
	}
	// Two windows that start together must end up with one profile.
	lock := flock.New(filepath.Join(dir, "profiles.lock"))
	if err := lock.Lock(); err != nil {
		return nil, path, err
	}
	defer lock.Unlock()
	if text, err = os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		return text, path, err
	}
	if err := os.WriteFile(path+".new", fresh, 0o600); err != nil {
		return nil, path, err
	}
	return fresh, path, os.Rename(path+".new", path)
}
