// Package settings keeps a player's choices between runs: in a file on the
// desktop, and in localStorage in a browser. See docs/playing.md for the format.
package settings

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/retick/retick/netplay"
)

// Settings are the choices. The zero value holds the defaults.
type Settings struct {
	Name   string        `json:"name"`
	Server string        `json:"server"`
	Delay  netplay.Delay `json:"delay"`
}

// ErrNewer reports settings that a later version of Arena wrote. They are left
// as they are, for that version.
var ErrNewer = errors.New("the settings are from a newer version of Arena, so they are neither used nor changed")

var errSetAside = errors.New("damaged settings were set aside")

// Load returns the stored settings. With an error, which is fit to show to a
// player, it returns the defaults. Damaged settings are set aside.
func Load() (Settings, error) {
	data, err := read()
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, nil
	} else if err != nil {
		return Settings{}, fmt.Errorf("cannot read the settings: %w", err)
	}
	s, damage := decode(data)
	if damage == nil || errors.Is(damage, ErrNewer) {
		return s, damage
	}
	place, err := setAside()
	if err != nil {
		return Settings{}, fmt.Errorf("the settings are damaged (%w), and cannot be set aside: %w", damage, err)
	}
	return Settings{}, fmt.Errorf("%w as %s: %w", errSetAside, place, damage)
}

// Update changes the settings as they are stored now, so it keeps what another
// window or an editor has saved since Load. It overwrites nothing that it could
// not read.
func Update(change func(*Settings)) error {
	before, err := Load()
	if err != nil && !errors.Is(err, errSetAside) {
		return err
	}
	s := before
	if change(&s); s == before {
		return nil
	}
	data, err := encode(s)
	if err != nil {
		return err
	}
	return write(data)
}

// asideSuffix names the nth damaged copy, from 1.
func asideSuffix(n int) string {
	if n == 1 {
		return ".damaged"
	}
	return fmt.Sprint(".damaged-", n)
}
