package hosted

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

const (
	// saveEvery is how often the world itself is saved.
	saveEvery = time.Minute
	// A guest that is silent for so long is taken out. Its client has by then begun another visit.
	patience = 10 * time.Second
	// enterGap is the least time between two visits from one address.
	enterGap = 500 * time.Millisecond
	// A longer gap between two updates means that the host itself did not run.
	longestFrame = 250 * time.Millisecond
	// mostReads bounds the packets that one call reads from one transport.
	mostReads = 1024
)

// line is a [world.Line] of any game.
type line interface {
	Join(world.Guest, netplay.Transport) error
	Has(key string) bool
	Remove(key string)
	Update(time.Time)
	UntilTick() time.Duration
	Saves() []world.Save
	Stored(world.Save)
	Share() world.Story
}

// Host runs a world for its own player and up to seven more. It is not safe for concurrent
// use. A panic in the game's code passes through its methods.
//
// Invariants: an address has at most one visit. Every visit starts from the save that its guest
// brought, since the hero may have been elsewhere since the host last saw it.
type Host struct {
	game, version string
	line          line
	lasting       world.Lasting // or nil
	save          worldSave

	links  []netplay.Transport // the own player's comes first
	visits []*visit
	begun  int // counts the visits

	last        time.Time
	now, saveAt time.Duration
}

// worldSave is a world's own save, as JSON.
type worldSave struct {
	Format int         `json:"format"`
	Game   string      `json:"game"`
	Seed   uint64      `json:"seed,string"`
	Story  world.Story `json:"story"`
	Rules  []byte      `json:"rules,omitempty"`
}

const worldFormat = 1

func (s *worldSave) load(saved []byte, game string) error {
	if len(saved) > MaxWorldSize {
		return fmt.Errorf("it is over %d bytes", MaxWorldSize)
	}
	*s = worldSave{}
	switch err := json.Unmarshal(saved, s); {
	case s.Format > worldFormat:
		return errors.New("a newer version of the game wrote it")
	case err != nil, s.Format < 1, slices.Min(s.Story[:]) < 0:
		return errors.New("it is damaged")
	case s.Game != game:
		return errors.New("it is another game's")
	}
	return nil
}

// NewHost resumes a saved world, or with no save starts a new one. The host's own player is a
// [Guest] over own, and always has a place. Seed random from the system, since rules name heroes by it.
func NewHost[H any, I, L comparable](game world.Game[H, I, L], saved []byte, random rng.Source, own netplay.Transport) (*Host, error) {
	h := &Host{game: game.Name, version: game.Version(), links: []netplay.Transport{own}}
	h.save = worldSave{Format: worldFormat, Game: game.Name, Seed: random.Uint64()}
	if saved != nil {
		if err := h.save.load(saved, game.Name); err != nil {
			return nil, fmt.Errorf("cannot resume the saved world: %w", err)
		}
	}
	if start := game.Rules; start != nil {
		game.Rules = func(seed uint64, random rng.Source) world.Rules[H, L] {
			rules := start(seed, random)
			h.lasting, _ = rules.(world.Lasting)
			return rules
		}
	}
	l, err := world.NewLine(game, 1, h.save.Seed, random)
	if err != nil {
		return nil, err
	}
	if h.lasting != nil && h.save.Rules != nil {
		if err := h.lasting.LoadWorld(h.save.Rules); err != nil {
			return nil, fmt.Errorf("cannot resume the saved world: %w", err)
		}
	}
	l.SetStory(h.save.Story)
	h.line = l
	return h, nil
}

// Listen lets the peers of a transport visit. The transport must be comparable, as a pointer is.
func (h *Host) Listen(link netplay.Transport) { h.links = append(h.links, link) }

// Forget undoes Listen, and takes out those who came that way.
func (h *Host) Forget(link netplay.Transport) {
	h.links = slices.DeleteFunc(h.links, func(l netplay.Transport) bool { return l == link })
	h.dismiss(hostLeft, func(v *visit) bool { return v.link == link })
}

// UntilTick returns how long after the last Update the next is due.
func (h *Host) UntilTick() time.Duration { return h.line.UntilTick() }

// Update lets guests in, runs the world, and sends each guest its saves. The first call, and
// then one each minute, returns the world's own save to store. The others return nil.
func (h *Host) Update(now time.Time) (save []byte) {
	if !h.last.IsZero() {
		h.now += min(max(now.Sub(h.last), 0), longestFrame)
	}
	h.last = now
	for _, link := range h.links {
		h.receive(link)
	}
	h.line.Update(now)
	h.sendSaves()
	h.dismiss(unheard, func(v *visit) bool { return h.now-v.heardAt > patience || !v.Up(world.ClientPeer) })
	if h.now < h.saveAt {
		return nil
	}
	h.saveAt = h.now + saveEvery
	return h.saveWorld()
}

// Close sends each guest its last save and then [ErrHostLeft], and returns the world's last save.
func (h *Host) Close() (save []byte) {
	h.dismiss(hostLeft, func(*visit) bool { return true })
	return h.saveWorld()
}

func (h *Host) saveWorld() []byte {
	for i, added := range h.line.Share() {
		h.save.Story[i] += added
	}
	if h.lasting != nil {
		h.save.Rules = h.lasting.SaveWorld()
	}
	data, _ := json.Marshal(h.save) // plain fields cannot fail
	if len(data) > MaxWorldSize {
		panic(fmt.Sprintf("hosted: with what SaveWorld returned, the save has %d bytes: keep it to %d", len(data), MaxWorldSize))
	}
	return data
}

func (h *Host) find(test func(*visit) bool) *visit {
	if at := slices.IndexFunc(h.visits, test); at >= 0 {
		return h.visits[at]
	}
	return nil
}

// receive ignores what is malformed.
func (h *Host) receive(link netplay.Transport) {
	for range mostReads {
		p, ok := link.Receive()
		if !ok {
			return
		}
		k, number, body, ok := open(p.Data)
		from := address{link, p.From}
		switch v := h.find(func(v *visit) bool { return v.address == from }); {
		case !ok:
		case k == kindEnter && (v == nil || v.number != number && h.now-v.began >= enterGap):
			h.admit(from, number, body)
		case v == nil || v.number != number || v.over:
		case k == kindPlay:
			v.heardAt = h.now
			v.push(p, body)
		case k == kindStored:
			if s, ok := v.stored(body); ok {
				h.line.Stored(s)
			}
		}
	}
}

// admit begins a visit. One that is refused is kept for a while too, so that enterGap covers it.
func (h *Host) admit(from address, number uint32, body []byte) {
	h.dismiss(unheard, func(v *visit) bool { return v.address == from })
	others := 0
	for _, v := range h.visits {
		if v.link != h.links[0] && h.line.Has(v.key) {
			others++
		}
	}
	h.begun++
	v := &visit{address: from, number: number, key: strconv.Itoa(h.begun), began: h.now, heardAt: h.now, over: true}
	h.visits = append(h.visits, v)
	var e Entry
	switch {
	case !e.decode(body) || e.Game != h.game || e.Version != h.version:
		v.sendEnd(wrongGame, "")
	case from.link != h.links[0] && others >= MaxPlayers-1:
		v.sendEnd(full, "")
	default:
		err := e.check()
		if err == nil {
			err = h.line.Join(world.Guest{Key: v.key, Name: e.Name, Options: e.Options, Saved: e.Saved}, v)
		}
		v.over = err != nil
		if v.over {
			v.sendEnd(badHero, err.Error())
		}
	}
}

func (h *Host) sendSaves() {
	for _, s := range h.line.Saves() {
		if len(s.Data) > MaxSaveSize {
			panic(fmt.Sprintf("hosted: Rules.Save returned %d bytes: keep it to %d", len(s.Data), MaxSaveSize))
		}
		if v := h.find(func(v *visit) bool { return v.key == s.Key }); v != nil {
			v.sendSave(s)
		}
	}
}

// dismiss ends the visits that pass a test, each after its last save.
func (h *Host) dismiss(why reason, test func(*visit) bool) {
	for v := h.find(test); v != nil; v = h.find(test) {
		if h.line.Has(v.key) {
			v.over = true
			h.line.Remove(v.key)
			h.sendSaves()
			v.sendEnd(why, "")
		}
		h.visits = slices.DeleteFunc(h.visits, func(other *visit) bool { return other == v })
	}
}
