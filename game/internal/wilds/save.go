package wilds

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

const saveVersion = 3

// save is a player's record, as JSON. It names the hero, so the table may be reordered.
type save struct {
	Version    int         `json:"version"`
	Hero       string      `json:"hero"`
	Experience int32       `json:"experience"`
	Coins      int32       `json:"coins"`
	Kills      int32       `json:"kills"`
	Bosses     int32       `json:"bosses"`
	Temper     uint8       `json:"temper"`
	Left       *savedPlace `json:"left,omitempty"` // nil in format 1, and for a hero that had fallen

	// The rest came with format 3.
	Companion string `json:"companion,omitempty"`
	savedBelongings
}

// savedPlace is where a hero stood, and in what state. It comes back just so, or else
// leaving would be a cure and a way home.
type savedPlace struct {
	X      int32 `json:"x"`
	Y      int32 `json:"y"`
	Health int16 `json:"health"`
	Meter  int16 `json:"meter"`
}

func damaged(cause error) error {
	return fmt.Errorf("this profile's saved hero is damaged (%w): play with another profile", cause)
}

// check returns the first way in which a save cannot be one that these rules made.
func (s *save) check() error {
	switch {
	case s.Version < 1:
		return errors.New("it has no version")
	case s.Temper > MaxTemper:
		return fmt.Errorf("its temper is %d, and the most is %d", s.Temper, MaxTemper)
	case min(s.Experience, s.Coins, s.Kills, s.Bosses, s.Found, s.Used) < 0, max(s.Experience, s.Coins, s.Kills, s.Bosses, s.Found, s.Used) > maxTotal:
		return fmt.Errorf("a count is outside 0 to %d", maxTotal)
	}
	return nil
}

// Save implements world.Rules.
func (r *Rules) Save(p *player) []byte {
	h := &p.Hero
	s := save{saveVersion, h.Hero.Table().Name, h.Experience, h.Coins, h.Kills, h.Bosses, h.Temper, nil, "", r.seats[p.ID].belongings.save()}
	if id, has := h.Companion.Hero(); has {
		s.Companion = id.Table().Name
	}
	if h.Stance != rules.Out {
		s.Left = &savedPlace{h.Pos.X.Round(), h.Pos.Y.Round(), h.Health, h.Meter}
	}
	data, _ := json.Marshal(s) // plain fields cannot fail
	return data
}

// load returns the hero that a player asks for, as its save left it or else at camp, and what it owns.
func load(options string, saved []byte, camp fixed.Vec) (h Hero, owned belongings, err error) {
	var s save
	if len(saved) > 0 {
		// A field of another type is an error, but leaves the version readable.
		if json.Unmarshal(saved, &s) != nil {
			err = errors.New("it is not JSON of a hero")
		}
		if s.Version > saveVersion {
			return h, owned, fmt.Errorf("this profile's hero was saved in format %d, and this world reads only %d: update the server, or the host's game", s.Version, saveVersion)
		}
		var badItems error
		owned, badItems = s.savedBelongings.load()
		if err := cmp.Or(err, s.check(), badItems); err != nil {
			return h, owned, damaged(err)
		}
	}
	options, friend, _ := strings.Cut(options, "+")
	companion, err := parseCompanion(friend, s.Companion)
	if err != nil {
		return h, owned, err
	}
	last, _ := rules.ParseHero(s.Hero) // the first, for a newcomer or a hero that is no more
	id, err := rules.ParseHero(cmp.Or(strings.TrimSpace(options), last.Table().Name))
	if err != nil {
		return h, owned, err
	}
	h = Hero{Bag: owned.bag, Companion: companion, Solo: rules.NewSolo(id, camp), Progress: Progress{s.Experience, s.Coins, s.Kills, s.Bosses, s.Temper}}
	// Another build may have had a larger map or a sturdier hero, so these are clamped.
	if at := s.Left; at != nil {
		h.Solo = rules.NewSolo(id, fixed.V(min(max(at.X, 0), Width.Floor()), min(max(at.Y, 0), Height.Floor())))
		// Another hero gets the same share of its health, rounded down.
		full := int32(h.Health)
		h.Health = int16(min(max(int32(at.Health)*full/int32(last.Table().Health), 1), full))
		h.Meter = min(max(at.Meter, 0), rules.MaxMeter)
	}
	return h, owned, nil
}

// savedWorld is what a hosted world keeps besides its seed and its story.
type savedWorld struct {
	Version    int   `json:"version"`
	BossVisits int32 `json:"bossVisits"`
	BossIn     int64 `json:"bossIn"` // ticks
}

var _ world.Lasting = (*Rules)(nil)

// SaveWorld implements world.Lasting. A boss that is here comes again, whole, after its notice.
func (r *Rules) SaveWorld() []byte {
	_, due := r.nextBoss()
	if r.boss.phase == BossHere {
		due = 0
	}
	data, _ := json.Marshal(savedWorld{1, int32(r.boss.visits), max(due-r.now, r.BossNotice)}) // plain fields cannot fail
	return data
}

// LoadWorld implements world.Lasting.
func (r *Rules) LoadWorld(saved []byte) error {
	var s savedWorld
	switch err := json.Unmarshal(saved, &s); {
	case s.Version > 1:
		return errors.New("a newer version of Arena wrote it")
	case err != nil, s.Version < 1, s.BossVisits < 0, s.BossVisits > maxTotal, s.BossIn < 0:
		return errors.New("its boss's schedule is damaged")
	}
	r.BossFirst = min(s.BossIn, max(r.BossFirst, r.BossAway))
	r.boss.visits, r.boss.since = int(s.BossVisits), r.BossFirst-r.BossAway
	return nil
}
