// Package agree decides who is in a match, and from which frame.
//
// The members hold a [View]. Each [Change] to it is one instance of Paxos in
// which the quorum is every member that is to stay. There are no requests and
// replies: each machine publishes its [Vote] again and again, and reads the
// newest vote of the others, so loss, repeats and relaying need no care.
//
// Two rules tie the agreement to the timeline, so that no machine takes back a
// frame that all have acknowledged. A promise sets a ceiling on what the member
// acknowledges, and the change takes effect at or above every ceiling. A member
// stores a change only once it holds the inputs of those who leave, up to the
// frame at which they leave.
package agree

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/sim"
)

// Machine is the index of a player's machine. Spectators are numbered from
// [MaxMachines] up, and are never in a [Set].
type Machine uint8

// MaxMachines is the most machines in a match: one for each seat.
const MaxMachines = sim.MaxSeats

// Spectator reports whether the machine only watches.
func (m Machine) Spectator() bool { return m >= MaxMachines }

// Set is a set of machines.
type Set uint8

// Only returns the set that holds just m.
func Only(m Machine) Set { return 1 << m }

// First returns the set of the first n machines.
func First(n int) Set { return Set(1<<n - 1) }

func (s Set) Has(m Machine) bool { return s>>m&1 != 0 }
func (s Set) Len() int           { return bits.OnesCount8(uint8(s)) }
func (s Set) First() Machine     { return Machine(bits.TrailingZeros8(uint8(s))) }

// All yields the machines of the set, lowest first.
func (s Set) All() iter.Seq[Machine] {
	return func(yield func(Machine) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(rest.First()) {
				return
			}
		}
	}
}

// Incarnation numbers the stays of one machine in a match: its process's attempt in the
// high half, and the times that process was dropped in the low half. Within one
// incarnation a machine never changes an input that it has sent, or forgets a promise.
type Incarnation uint32

// FirstIncarnation returns the first incarnation of a process.
func FirstIncarnation(attempt uint16) Incarnation { return Incarnation(attempt) << 16 }

// Attempt returns the number of the incarnation's process.
func (i Incarnation) Attempt() uint16 { return uint16(i >> 16) }

// Dropped reports whether the incarnation's process has been dropped before.
func (i Incarnation) Dropped() bool { return uint16(i) != 0 }

// Frames holds a frame for each machine.
type Frames [MaxMachines]sim.Frame

// Arrivals is a set of machines that ask to join, and the incarnation of each.
type Arrivals struct {
	Set         Set
	Incarnation [MaxMachines]Incarnation
}

// Add records a request, unless a later incarnation of the machine has asked.
func (a *Arrivals) Add(m Machine, incarnation Incarnation) {
	a.Set |= Only(m)
	a.Incarnation[m] = max(a.Incarnation[m], incarnation)
}

// Change drops machines or admits them, never both. An empty change ends an
// agreement that turned out not to be needed.
type Change struct {
	Drop Set
	Join Arrivals
	From Frames // the first frame without, or with, each of those machines
}

// Moved returns the machines that the change drops or admits.
func (c *Change) Moved() Set { return c.Drop | c.Join.Set }

// ViewID is a hash of all the changes that led to a view.
type ViewID uint32

// View is the membership of a match.
type View struct {
	ID, Parent  ViewID
	Epoch       uint32 // the number of changes so far
	Members     Set
	Host        Machine
	Incarnation [MaxMachines]Incarnation // the newest admitted incarnation of each machine
	Last        Change                   // what led from Parent to here
	// Effective is the frame by which every change so far has taken effect, and
	// Floor is the parent's.
	Effective, Floor sim.Frame
	// Since is the frame from which each machine was last admitted. CutOff is where its inputs
	// ended in the last stay in which it gave any, so it can tell which of its commands stand.
	Since, CutOff Frames
}

// Founding returns the view at frame 0.
func Founding(members Set) View { return View{ID: 1, Members: members, Host: members.First()} }

// Allows reports whether c can follow v in a match of the given machines.
func (v *View) Allows(c *Change, machines Set) bool {
	return c.Drop&^v.Members == 0 && c.Drop != v.Members &&
		c.Join.Set&^(machines&^v.Members) == 0 && (c.Drop == 0 || c.Join.Set == 0)
}

// Next returns the view after a change.
func (v *View) Next(c *Change) View {
	next := *v
	next.Parent, next.Epoch, next.Last, next.Floor = v.ID, v.Epoch+1, *c, v.Effective
	next.Members = v.Members&^c.Drop | c.Join.Set
	if c.Drop.Has(v.Host) {
		next.Host = next.Members.First()
	}
	text := binary.LittleEndian.AppendUint32(make([]byte, 0, 6+8*MaxMachines), uint32(v.ID))
	text = append(text, byte(c.Drop), byte(c.Join.Set))
	for m := range c.Moved().All() {
		next.Effective = max(next.Effective, c.From[m])
		if c.Join.Set.Has(m) {
			next.Since[m] = c.From[m]
		} else if c.From[m] > v.Since[m] {
			next.CutOff[m] = c.From[m]
		}
		next.Incarnation[m] = max(v.Incarnation[m], c.Join.Incarnation[m])
		text = binary.LittleEndian.AppendUint32(text, uint32(c.From[m]))
		text = binary.LittleEndian.AppendUint32(text, uint32(c.Join.Incarnation[m]))
	}
	next.ID = ViewID(xxhash.Sum64(text))
	return next
}

// Alone returns the view of a machine that lost the match and plays on by
// itself from a frame. No other machine has this view among its ancestors.
func (v *View) Alone(m Machine, incarnation Incarnation, from sim.Frame) View {
	var c Change
	c.Drop = v.Members &^ Only(m)
	c.Join.Add(m, incarnation)
	c.From[m] = from
	alone := v.Next(&c)
	alone.Parent, alone.Last, alone.Host, alone.Effective = alone.ID, Change{}, m, from
	return alone
}

// Majority reports whether the survivors may drop the other members without
// waiting. gone holds the members that are known never to vote again. They
// break a tie and no more: they may have voted for another side before.
func (v *View) Majority(survivors, gone Set) bool {
	twice, all := 2*survivors.Len(), v.Members.Len()
	return twice > all || twice == all && gone != 0 || survivors|gone == v.Members
}
