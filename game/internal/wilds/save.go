package wilds

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/game/internal/rules"
)

const saveVersion = 1

// save is a player's record, as JSON. It names the hero, so the table may be reordered.
type save struct {
	Version    int    `json:"version"`
	Hero       string `json:"hero"`
	Experience int32  `json:"experience"`
	Coins      int32  `json:"coins"`
	Kills      int32  `json:"kills"`
	Bosses     int32  `json:"bosses"`
	Temper     uint8  `json:"temper"`
}

var errDamagedSave = errors.New("this profile's saved hero is damaged: play with another profile")

// Save implements world.Rules.
func (*Rules) Save(p *player) []byte {
	h := &p.Hero
	data, _ := json.Marshal(save{saveVersion, h.Hero.Table().Name, h.Experience, h.Coins, h.Kills, h.Bosses, h.Temper}) // plain fields cannot fail
	return data
}

// load returns the hero that a player asks for, and the progress of its save, if any.
func load(options string, saved []byte) (rules.HeroID, Progress, error) {
	var s save
	if len(saved) > 0 {
		// A field of another type is an error, but leaves the version readable.
		switch err := json.Unmarshal(saved, &s); {
		case s.Version > saveVersion:
			return 0, Progress{}, fmt.Errorf("this profile's hero was saved in format %d, and this server reads only %d: update the server", s.Version, saveVersion)
		case err != nil, s.Version < 1, s.Temper > MaxTemper,
			min(s.Experience, s.Coins, s.Kills, s.Bosses) < 0, max(s.Experience, s.Coins, s.Kills, s.Bosses) > maxTotal:
			return 0, Progress{}, errDamagedSave
		}
	}
	last, _ := rules.ParseHero(s.Hero) // the first, for a newcomer or a hero that is no more
	hero, err := rules.ParseHero(cmp.Or(strings.TrimSpace(options), last.Table().Name))
	return hero, Progress{s.Experience, s.Coins, s.Kills, s.Bosses, s.Temper}, err
}
