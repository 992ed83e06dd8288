package netplay

import "slices"

// role is what a machine is to the match. Members are the machines whose inputs the others
// wait for. Followers only fetch confirmed inputs.
type role uint8

const (
	connecting  role = iota // a member, before its first frame
	playing                 // a member
	handingOver             // a member that is leaving
	joining                 // a follower: a player on the way in, or a spectator with no state
	watching                // a follower: a spectator
	closing                 // a follower that is leaving
	ended
)

// transitions lists the roles that may follow each. A process starts as connecting or joining.
var transitions = [...][]role{
	connecting:  {playing, joining, watching, handingOver, ended}, // joining: it was dropped; watching: with a referee
	playing:     {joining, handingOver, ended},
	joining:     {playing, watching, connecting, closing, ended}, // connecting: it has fetched a save
	watching:    {joining, closing, ended},                       // joining: it has fallen behind a referee
	handingOver: {ended},
	closing:     {ended},
	ended:       {},
}

// become changes the role, unless that may not follow. So once a machine is leaving, nothing
// brings it back, not even if a hook called Leave in the middle of a join.
func (r *role) become(next role) (changed bool) {
	changed = slices.Contains(transitions[*r], next)
	if changed {
		*r = next
	}
	return changed
}

// leave starts on the way out, unless the machine is on it already.
func (r *role) leave() (changed bool) { return r.become(handingOver) || r.become(closing) }

func (r role) member() bool    { return r <= handingOver }
func (r role) following() bool { return r == joining || r == watching }
func (r role) leaving() bool   { return r == handingOver || r == closing }

func (r role) phase() Phase {
	return [...]Phase{
		connecting: Connecting, playing: Playing, joining: Joining, watching: Watching,
		handingOver: Leaving, closing: Leaving, ended: Ended,
	}[r]
}
