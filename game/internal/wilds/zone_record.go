package wilds

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/game/internal/rules"
)

const zoneRecordVersion = 1

// zoneRecord is all that a player keeps from zone rounds, as JSON.
type zoneRecord struct {
	Version int    `json:"version"`
	Hero    string `json:"hero"`
	Rounds  int32  `json:"rounds"`
	Wins    int32  `json:"wins"`
}

func (r *zoneRecord) save() []byte {
	data, _ := json.Marshal(r) // plain fields cannot fail
	return data
}

// loadZoneRecord also returns the hero that a player asks for or, if it names none, last played.
func loadZoneRecord(options string, saved []byte) (r zoneRecord, hero rules.HeroID, err error) {
	if len(saved) > 0 {
		switch err := json.Unmarshal(saved, &r); {
		case r.Version > zoneRecordVersion:
			return r, 0, fmt.Errorf("this profile's wins were saved in format %d, and this server reads only %d: update the server", r.Version, zoneRecordVersion)
		case err != nil, r.Version < 1:
			return r, 0, errors.New("this profile's wins are damaged: play with another profile")
		}
	}
	last, _ := rules.ParseHero(r.Hero) // the first, for a newcomer
	hero, err = rules.ParseHero(cmp.Or(strings.TrimSpace(options), last.Table().Name))
	r.Version, r.Hero = zoneRecordVersion, hero.Table().Name
	return r, hero, err
}
