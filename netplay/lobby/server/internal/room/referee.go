package room

import (
	"math"
	"time"

	"github.com/retick/retick/netplay/referee"
)

// TakeOverWithin is how long a match may be without a referee before it ends unrated.
const TakeOverWithin = 30 * time.Second

// Referee says which node referees a room's match, and where its log is.
//
// Invariant: len(Journals) is the match's Epoch.
type Referee struct {
	Match string `json:"match"` // names the log
	// Journals holds where each of the match's referees has stored its part of the log.
	Journals []string `json:"journals,omitempty"`
	// Node has the latest referee. It is empty, since VacantAt, while the match needs one.
	Node     string    `json:"node,omitempty"`
	VacantAt time.Time `json:"vacantAt"`
	// Over is set when the match cannot go on. It ends once any result is stored.
	Over bool `json:"over,omitempty"`
}

// Refereed reports whether the room's next match will have a referee.
func (r *Room) Refereed() bool { return r.Spec.Referee || r.hasStrangers() }

// hasStrangers reports whether the room has ever been open to people whom its players did
// not invite. Making it private again does not send those away, or make them forget its code.
func (r *Room) hasStrangers() bool { return r.Strangers || r.Spec.Public || r.Search != nil }

// NeedsReferee reports whether a node should take the running match on.
func (r *Room) NeedsReferee() bool {
	return r.Referee != nil && r.Referee.Node == "" && !r.Referee.Over && r.Match.Epoch < math.MaxUint16
}

// Appoint gives a match that needs a referee to a node.
func (r *Room) Appoint(node, journal string) {
	r.Referee.Node, r.Referee.Journals = node, append(r.Referee.Journals, journal)
	r.Match.Epoch++
}

func (r *Room) refereedBy(match string, epoch uint16) bool {
	return r.Referee != nil && r.Referee.Match == match && r.Match.Epoch == epoch
}

// Conclude takes the word of a match's referee, unless that has been replaced. A verdict that is
// not decided means that the match cannot go on.
func (r *Room) Conclude(match string, epoch uint16, v referee.Verdict, now time.Time) {
	if !r.refereedBy(match, epoch) {
		return
	}
	r.Ranked.Decide(v)
	r.Referee.Over = r.Referee.Over || !v.Decided
	r.advance(now)
}

// checkReferee notes that the referee's node has died, or that no other has come in time.
func (r *Room) checkReferee(c Clock) {
	switch {
	case r.Referee == nil:
		r.Ranked.Decide(referee.Verdict{}) // a server without referees began it, and nothing can judge it
	case r.Referee.Node != "" && !c.Running(r.Referee.Node):
		r.Referee.Node, r.Referee.VacantAt = "", c.Now
	case r.Referee.Node == "" && c.Now.Sub(r.Referee.VacantAt) > TakeOverWithin:
		r.Conclude(r.Referee.Match, r.Match.Epoch, referee.Verdict{}, c.Now)
	}
}
