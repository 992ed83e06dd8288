// Package settings keeps a player's choices between runs: in a file on the
// desktop, and in localStorage in a browser.
package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
)

// version must rise when a field changes its meaning. A new field needs no rise.
const version = 1

// Settings are the choices. The zero value holds the defaults.
type Settings struct {
	Name   string        `json:"name"`
	Server string        `json:"server"`
	Delay  netplay.Delay `json:"delay"`
}

type header struct {
	Version int `json:"version"`
}

type document struct {
	header
	Settings
}

// ErrNewer reports settings that a later version of Arena wrote. They are left
// as they are, for that version.
var ErrNewer = errors.New("the settings are from a newer version of Arena, so they are neither used nor changed")

// Load returns the stored settings. With an error, which is fit to show to a
// player, it returns the defaults. Damaged settings are set aside.
func Load() (Settings, error) {
	data, err := read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Settings{}, nil
	case err != nil:
		return Settings{}, fmt.Errorf("cannot read the settings: %w", err)
	case newer(data):
		return Settings{}, ErrNewer
	}
	if s, ok := decode(data); ok {
		return s, nil
	}
	place, err := setAside()
	if err != nil {
		return Settings{}, fmt.Errorf("the settings are damaged: %w", err)
	}
	return Settings{}, fmt.Errorf("the settings were damaged, and have been set aside as %s", place)
}

// Save stores the settings.
func (s Settings) Save() error {
	if old, err := read(); err == nil && newer(old) {
		return ErrNewer
	}
	data, err := json.MarshalIndent(document{header{version}, s}, "", "\t")
	if err != nil {
		return err
	}
	return write(append(data, '\n'))
}

func newer(data []byte) bool {
	var h header
	return json.Unmarshal(data, &h) == nil && h.Version > version
}

func decode(data []byte) (Settings, bool) {
	var doc document
	if json.Unmarshal(data, &doc) != nil || doc.Version != version {
		return Settings{}, false
	}
	_, err := lobby.ParseServer(doc.Server)
	return doc.Settings, err == nil || doc.Server == ""
}
