package world

import "github.com/retick/retick/netplay/world/internal/wire"

// Overview is a line from above, for an operator. It has what no one player may see. Lengths are in pixels.
type Overview struct {
	Players []Onlooker `json:"players"`
	// Entities holds each one's X and Y, and how near a hero must be to be sent it.
	Entities [][3]int32 `json:"entities"`
	// A player is told of nothing beyond Sight, and of all within Near in every update.
	Sight int32 `json:"sight"`
	Near  int32 `json:"near"`
}

// Onlooker is a player in an [Overview], and the middle of its area of interest.
type Onlooker struct {
	Name string `json:"name"`
	X    int32  `json:"x"`
	Y    int32  `json:"y"`
	Away bool   `json:"away"`
}

// Overview returns the line as of its last tick.
func (l *Line[H, I, L]) Overview() Overview {
	o := Overview{Players: []Onlooker{}, Entities: [][3]int32{}, Sight: l.game.Sight.Round(), Near: l.game.Near.Round()}
	for _, s := range l.seats {
		at := l.physics.Place(&s.Hero)
		o.Players = append(o.Players, Onlooker{s.Name, at.X.Round(), at.Y.Round(), s.Away})
	}
	for i := range l.tick.history.actors {
		if a := &l.tick.history.actors[i]; a.Shown {
			o.Entities = append(o.Entities, [3]int32{a.Pos.X.Round(), a.Pos.Y.Round(), a.Reach.Round()})
		}
	}
	return o
}

// SendEvery has the line send only every nth of its 15 updates a second, from 1 to 15. It is for
// showing what the rate does: a slow link gets fewer by itself.
func (l *Line[H, I, L]) SendEvery(n int) { l.skips = int64(min(max(n, 1), wire.UpdateRate) - 1) }
