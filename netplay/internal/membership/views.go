package membership

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/sim"
)

// Epochs is how many view epochs an input packet tells apart.
const Epochs = 16

// Relation is where another machine's view stands to this one's. Every change needs the
// vote of all who stay, so two members are at most one view apart.
type Relation uint8

const (
	Unrelated Relation = iota
	Behind
	Same
	Ahead
)

// Views is the current view of the match and the IDs of those that led to it. It places
// other machines in that history, and tells them when the match has moved on.
type Views struct {
	clock    *clock.Clock
	links    *link.Links
	self     agree.Machine
	machines agree.Set

	current agree.View
	past    [ancestors]agree.ViewID // by epoch, modulo the length

	toldAt, askedAt [agree.MaxMachines]time.Duration
}

// Current returns the view. The caller must not change it.
func (v *Views) Current() *agree.View { return &v.current }

// Others returns the members but this machine.
func (v *Views) Others() agree.Set { return v.current.Members &^ agree.Only(v.self) }

// SetHost is for a follower, which learns no more of the view than that.
func (v *Views) SetHost(host agree.Machine) { v.current.Host = host }

// RelateEpoch places the sender of a packet that has no heartbeat. A member sends such a one
// only when it has seen all the others share its view, so it cannot be ahead, or on another
// side of a split.
func (v *Views) RelateEpoch(epoch uint8) Relation {
	switch (uint8(v.current.Epoch) - epoch) % Epochs {
	case 0:
		return Same
	case 1:
		return Behind
	}
	return Unrelated
}

// Relate places the sender of a heartbeat.
func (v *Views) Relate(beat *Heartbeat) Relation {
	switch view := &v.current; {
	case beat.View == view.ID:
		return Same
	case beat.View == view.Parent:
		return Behind
	case beat.HasLast && view.Allows(&beat.Last, v.machines) && view.Next(&beat.Last).ID == beat.View:
		return Ahead
	}
	return Unrelated
}

// Check reports whether heartbeats name only machines of the match, frames up to a horizon
// and changes that could happen.
func (v *Views) Check(beats *Heartbeats, horizon sim.Frame) bool {
	if beats.Set&^v.machines != 0 || beats.Set.Has(v.self) {
		return false
	}
	for m := range beats.Set.All() {
		beat := beats.Of[m]
		if v.Relate(beat) == Unrelated {
			continue // it will be ignored
		}
		vote := &beat.Vote
		highest := max(beat.Ack, vote.Ceiling, vote.Proposal.Horizon, beat.Stance.Head)
		for m := range beat.Held {
			highest = max(highest, beat.Held[m], beat.Last.From[m], vote.Change.From[m], vote.Proposal.Change.From[m])
		}
		allowed := v.current.Allows(&vote.Change, v.machines) && v.current.Allows(&vote.Proposal.Change, v.machines)
		if highest > horizon || beat.Arrivals.Set&^v.machines != 0 || beat.View == v.current.ID && !allowed {
			return false
		}
	}
	return true
}

// TellIfDropped sends [Evicted] to a machine that is still in an earlier view of this
// match. One that has played on by itself is in none of those, and is left alone.
func (v *Views) TellIfDropped(m agree.Machine, view agree.ViewID) {
	if view != 0 && slices.Contains(v.past[:], view) && v.clock.Due(&v.toldAt[m], link.ReplyGap) {
		notice := Evicted{View: view}
		v.links.Send(m, notice.Append(v.links.Buffer()))
	}
}

// OutsidersToAsk returns the machines outside the view that are due to be shown it. If the
// silent members have dropped this machine, one that they have admitted since may be the
// only one left to say so.
func (v *Views) OutsidersToAsk() (due agree.Set) {
	for m := range (v.links.Open() &^ v.current.Members).All() {
		if v.clock.Due(&v.askedAt[m], link.RetryGap) {
			due |= agree.Only(m)
		}
	}
	return due
}

// Admit sends a machine the view that has admitted it.
func (v *Views) Admit(m agree.Machine) {
	admit := Admit{View: v.current, Past: v.past}
	v.links.Send(m, admit.Append(v.links.Buffer()))
}

// Restarted lets a machine's new process be answered at once.
func (v *Views) Restarted(m agree.Machine) { v.toldAt[m], v.askedAt[m] = 0, 0 }
