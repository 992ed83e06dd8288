// Package settings keeps a player's choices between runs: in a file on the
// desktop, and in localStorage in a browser. See docs/controls.md for the format.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"

	"github.com/retick/retick/netplay"
)

// Settings are the choices.
type Settings struct {
	Name   string        `json:"name"`
	Server string        `json:"server"`
	Delay  netplay.Delay `json:"delay"`
	Volume Percent       `json:"volume"`
	Shake  Percent       `json:"shake"`
	Mute   bool          `json:"mute,omitempty"`   // others' chat and emotes
	Direct bool          `json:"direct,omitempty"` // links to strangers
	Hero   string        `json:"hero,omitempty"`   // last played in the open world
	Keys   Keys          `json:"keys,omitempty"`
	Pad    Keys          `json:"pad,omitempty"` // as in "jump": "A Up"
	// Recovery is by the profile's name.
	Recovery map[string]Recovery `json:"recovery,omitempty"`
}

// Recovery is how far a player has come with a profile's recovery code. It is empty while
// the profile has nothing to lose.
type Recovery string

const (
	CodeDue   Recovery = "due"
	CodeShown Recovery = "shown"
)

// Percent is a strength from 0 to 100.
type Percent int

// Share returns p from 0 to 1.
func (p Percent) Share() float32 { return float32(p) / 100 }

// Keys gives the names of an action's keys, for those that are not the defaults,
// as in "solo jump": "W Space". Package controls knows what the names mean.
type Keys map[string]string

// Defaults returns the settings of a new player.
func Defaults() Settings { return Settings{Volume: 80, Shake: 100} }

// ErrNewer reports settings that a later version of Arena wrote. They are left
// as they are, for that version.
var ErrNewer = errors.New("the settings are from a newer version of Arena, so they are neither used nor changed")

var errSetAside = errors.New("damaged settings were set aside")

// Load returns the stored settings. With an error, which is fit to show to a
// player, it returns the defaults. Damaged settings are set aside.
func Load() (Settings, error) {
	defer lock()()
	return load()
}

func load() (Settings, error) {
	data, err := read()
	if errors.Is(err, fs.ErrNotExist) {
		return Defaults(), nil
	} else if err != nil {
		return Defaults(), fmt.Errorf("cannot read the settings: %w", err)
	}
	s, damage := decode(data)
	if damage == nil || errors.Is(damage, ErrNewer) {
		return s, damage
	}
	place, err := setAside()
	if err != nil {
		return Defaults(), fmt.Errorf("the settings are damaged (%w), and cannot be set aside: %w", damage, err)
	}
	return Defaults(), fmt.Errorf("%w as %s: %w", errSetAside, place, damage)
}

// Update changes the settings as they are stored now, so it keeps what another
// window or an editor has saved since Load. It overwrites nothing that it could
// not read.
func Update(change func(*Settings)) error {
	defer lock()()
	before, err := load()
	if err != nil && !errors.Is(err, errSetAside) {
		return err
	}
	s := before
	s.Keys, s.Pad, s.Recovery = maps.Clone(s.Keys), maps.Clone(s.Pad), maps.Clone(s.Recovery)
	change(&s)
	if reflect.DeepEqual(s, before) {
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
