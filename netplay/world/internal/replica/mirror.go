package replica

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay/world/internal/wire"
)

// Mirror is a client's side of its link.
type Mirror struct {
	sizes  wire.Sizes
	valid  func(*wire.Update) error
	update wire.Update
	ack    wire.Ack
	heroes []hero // oldest first
	trails []trail
	shown  float64 // the time of the last Show, in updates
}

type hero struct {
	number wire.Number
	packed []byte
}

// trail is what is known of one entity.
type trail struct {
	keys []wire.Key // oldest first
	// ease is added to its place, and fades. It hides the jump when a key comes late.
	ease Point
	warp byte // as last shown
}

// NewMirror returns an empty mirror, which refuses any packet that valid refuses.
func NewMirror(sizes wire.Sizes, valid func(*wire.Update) error) *Mirror {
	return &Mirror{sizes: sizes, valid: valid}
}

// Ack returns the acknowledgement of all that has been taken.
func (m *Mirror) Ack() wire.Ack { return m.ack }

// Take adds a packet, or changes nothing. The result is valid until the next call.
func (m *Mirror) Take(packet []byte) (*wire.Update, error) {
	u := &m.update
	if err := u.Decode(packet, m.sizes, m); err != nil {
		return nil, err
	}
	if err := m.valid(u); err != nil {
		return nil, err
	}
	m.ack.Note(u.Sequence)
	if at, known := m.findHero(u.Number); u.First && !known {
		var spare hero
		if len(m.heroes) == kept && at > 0 {
			spare = m.heroes[0]
		}
		m.heroes = keep(m.heroes, at, hero{u.Number, append(spare.packed[:0], u.Hero...)})
	}
	for i := range u.Records {
		m.add(&u.Records[i])
	}
	return u, nil
}

// keep inserts an item into a list that holds only the last `kept`.
func keep[T any](list []T, at int, item T) []T {
	if len(list) < kept {
		return slices.Insert(slices.Grow(list, kept-len(list)), at, item)
	}
	if at > 0 {
		copy(list, list[1:at])
		list[at-1] = item
	}
	return list
}

func (m *Mirror) add(r *wire.Record) {
	if more := int(r.ID) + 1 - len(m.trails); more > 0 {
		m.trails = append(m.trails, make([]trail, more)...)
	}
	t := &m.trails[r.ID]
	at, known := t.find(r.Number)
	if known {
		return
	}
	before, was := t.at(m.shown)
	var warp byte
	if was {
		warp = before.Traits[wire.WarpAt]
	}
	t.keys = keep(t.keys, at, r.Key)
	if after, is := t.at(m.shown); was && is && after.Traits[wire.WarpAt] == warp {
		t.ease = t.ease.Plus(before.Pos.Minus(after.Pos), 1)
	} else {
		t.ease = Point{}
	}
}

func (t *trail) find(n wire.Number) (at int, found bool) {
	at = len(t.keys)
	for at > 0 && t.keys[at-1].Number >= n {
		at--
	}
	return at, at < len(t.keys) && t.keys[at].Number == n
}

func (m *Mirror) findHero(n wire.Number) (int, bool) {
	return slices.BinarySearchFunc(m.heroes, n, func(h hero, n wire.Number) int { return cmp.Compare(h.number, n) })
}

// Hero implements [wire.Bases].
func (m *Mirror) Hero(n wire.Number) []byte {
	if at, found := m.findHero(n); found {
		return m.heroes[at].packed
	}
	return nil
}

// Key implements [wire.Bases].
func (m *Mirror) Key(id uint16, n wire.Number) *wire.Key {
	if int(id) < len(m.trails) {
		if at, found := m.trails[id].find(n); found {
			return &m.trails[id].keys[at]
		}
	}
	return nil
}

// Fade returns what is left of a correction after some time. It is gone in about 100 ms.
func Fade(elapsed time.Duration) float64 { return math.Exp(-elapsed.Seconds() / 0.04) }

// Show calls each, in order of ID, for the entities as they were at a time in updates.
// Fade is what to keep of the corrections so far.
func (m *Mirror) Show(at, fade float64, each func(id uint16, p Pose)) {
	m.shown = at
	for id := range m.trails {
		t := &m.trails[id]
		pose, there := t.at(at)
		if !there || pose.Traits[wire.WarpAt] != t.warp {
			t.ease = Point{}
		}
		if there {
			t.warp, t.ease = pose.Traits[wire.WarpAt], t.ease.Faded(fade)
			pose.Pos = pose.Pos.Plus(t.ease, 1)
			each(uint16(id), pose)
		}
	}
}
