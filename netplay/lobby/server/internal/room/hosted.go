package room

import (
	"time"

	"github.com/retick/retick/sim"
)

// advanceHosted is advance for a hosted world. Its one match starts when its host takes the
// first seat, and the room ends when the host has gone.
func (r *Room) advanceHosted(now time.Time) {
	switch {
	case !r.Members.has(func(m *Member) bool { return m.Seats == sim.SeatsOf(0) && !m.Gone }):
		r.Members = nil
	case r.Match == nil:
		r.start(now)
	}
}
