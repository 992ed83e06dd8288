package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/retick/retick/sim"
)

// The range of a round's time limit, in seconds.
const (
	MinSeconds = 15
	MaxSeconds = 300
)

// Options are what a room's host chooses. As text they are a mode's name, then
// any of "time=SECONDS", "map=KEY", "ai=LEVEL" and "heroes=NAME,NAME". ai may also
// give a level for each seat. heroes names each seat's, and skips the draft. A mode with
// a Fill also takes "fill=HEROES", and one of waves takes "wave=FIRST".
type Options struct {
	Mode    ModeID
	Seconds uint16 // a round's time limit, or 0 for none
	Levels  [MaxFighters]LevelID

	FixedMap  bool // else each match draws one
	ChosenMap MapID

	FixedHeroes  bool
	ChosenHeroes [MaxFighters]HeroID

	Fill    uint8 // see Mode.Fill
	Skipped uint8 // waves before the first that is played
}

// Defaults returns a mode's options, with nothing chosen.
func (id ModeID) Defaults() Options {
	o := Options{Mode: id, Seconds: id.Table().Seconds, Fill: id.Table().Fill}
	for seat := range o.Levels {
		o.Levels[seat] = Normal
	}
	return o
}

// ParseOptions reads the text of options, in any letter case. Empty text is the
// first mode's defaults.
func ParseOptions(text string) (Options, error) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return ModeID(0).Defaults(), nil
	}
	mode, err := lookUp("mode", words[0], Practice+1, func(id ModeID) string { return id.Table().Name })
	o := mode.Defaults()
	for i := 1; i < len(words) && err == nil; i++ {
		key, value, _ := strings.Cut(words[i], "=")
		err = o.set(strings.ToLower(key), value)
	}
	return o, err
}

func (o *Options) set(key, value string) (err error) {
	mode := o.Mode.Table()
	switch list := strings.Split(value, ","); key {
	case "time":
		seconds, err := strconv.Atoi(value)
		if err != nil || seconds < MinSeconds || seconds > MaxSeconds {
			return fmt.Errorf("time is %q: give %d to %d seconds", value, MinSeconds, MaxSeconds)
		}
		o.Seconds = uint16(seconds)
	case "map":
		if mode.Votes() {
			return fmt.Errorf("in mode %s the players vote for the map: leave map out", mode.Name)
		}
		o.FixedMap = true
		o.ChosenMap, err = lookUp("map", value, Maps, func(id MapID) string { return id.Table().Key })
	case "ai":
		if len(list) != 1 && len(list) != mode.Seats {
			return fmt.Errorf("ai has %d levels: give one, or one for each of the %d seats", len(list), mode.Seats)
		}
		for seat := 0; seat < mode.Seats && err == nil; seat++ {
			o.Levels[seat], err = lookUp("AI level", list[seat%len(list)], Levels, func(id LevelID) string { return id.Table().Name })
		}
	case "heroes":
		if mode.Relay > 0 || mode.Votes() {
			return fmt.Errorf("mode %s needs its draft: leave heroes out", mode.Name)
		}
		if len(list) != mode.Drafters() {
			return fmt.Errorf("heroes has %d names: give %d", len(list), mode.Drafters())
		}
		o.FixedHeroes = true
		for seat := 0; seat < len(list) && err == nil; seat++ {
			o.ChosenHeroes[seat], err = ParseHero(list[seat])
		}
	case "fill":
		if mode.Fill == 0 {
			return fmt.Errorf("in mode %s the AI takes every empty seat: leave fill out", mode.Name)
		}
		o.Fill, err = parseCount(key, value, mode.LeastFill(), mode.Drafters())
	case "wave":
		if !mode.Waves {
			return fmt.Errorf("mode %s has no waves: leave wave out", mode.Name)
		}
		o.Skipped, err = parseCount(key, value, 1, MaxFirstWave)
		o.Skipped--
	default:
		return fmt.Errorf("there is no option %q: use time, map, ai, heroes, fill or wave", key)
	}
	return err
}

func parseCount(key, value string, least, most int) (uint8, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s is %q: give %d to %d", key, value, least, most)
	}
	return uint8(n), nil
}

// ParseHero finds a hero that a player can choose by its name, in any letter case.
func ParseHero(name string) (HeroID, error) {
	return lookUp("hero", name, Heroes, func(id HeroID) string { return id.Table().Name })
}

// lookUp finds the row of a table by its name.
func lookUp[ID ~uint8](what, name string, rows ID, nameOf func(ID) string) (ID, error) {
	var names []string
	for id := ID(0); id < rows; id++ {
		if strings.EqualFold(nameOf(id), name) {
			return id, nil
		}
		names = append(names, strings.ToLower(nameOf(id)))
	}
	return 0, fmt.Errorf("there is no %s %q: use one of %s", what, name, strings.Join(names, ", "))
}

// Text returns what ParseOptions reads, without what is at its default.
func (o Options) Text() string {
	mode, defaults := o.Mode.Table(), o.Mode.Defaults()
	text := mode.Name
	list := func(key string, n int, name func(seat int) string) {
		for seat := range n {
			text += key + strings.ToLower(name(seat))
			key = ","
		}
	}
	if o.Seconds != defaults.Seconds {
		text += fmt.Sprint(" time=", o.Seconds)
	}
	if o.FixedMap {
		text += " map=" + o.ChosenMap.Table().Key
	}
	if o.Levels != defaults.Levels {
		list(" ai=", mode.Seats, func(seat int) string { return o.Levels[seat].Table().Name })
	}
	if o.FixedHeroes {
		list(" heroes=", mode.Drafters(), func(seat int) string { return o.ChosenHeroes[seat].Table().Name })
	}
	if o.Fill != defaults.Fill {
		text += fmt.Sprint(" fill=", o.Fill)
	}
	if o.Skipped > 0 {
		text += fmt.Sprint(" wave=", o.Skipped+1)
	}
	return text
}

// Unfilled returns the absent seats that the AI leaves empty. A boss that comes only with
// some waves is among them.
func (o *Options) Unfilled(absent sim.SeatSet) sim.SeatSet {
	if o.Fill == 0 {
		return 0
	}
	mode := o.Mode.Table()
	filled := mode.heroSeats() &^ absent
	for seat := range mode.heroSeats().All() {
		if filled.Len() < int(o.Fill) {
			filled |= 1 << seat
		}
	}
	return (1<<mode.Seats - 1) &^ filled
}

// Setup returns the setup of a match with these options.
func (o Options) Setup(seed uint64) sim.Setup {
	return sim.Setup{Seed: seed, Seats: o.Mode.Table().Seats, Options: o.Text()}
}

func checkSetup(setup sim.Setup) error {
	o, err := ParseOptions(setup.Options)
	if mode := o.Mode.Table(); err == nil && setup.Seats != mode.Seats {
		return fmt.Errorf("mode %s has %d seats, not %d", mode.Name, mode.Seats, setup.Seats)
	}
	return err
}
