package replay

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/sim"
)

// Desync is two states of one frame that should have been equal.
type Desync struct {
	Frame sim.Frame
	// Fields holds the first 32 that differ. Got is the reporting machine's, and
	// Want the other's.
	Fields []sim.Difference
	// Alone says that the other state is the reporting machine's own second try.
	Alone bool
	// OneSided says that the report has only a checksum of the other state. Fields is then empty until
	// [Replay.Pair] finds that state in the other machine's report, or [Judge] re-simulates one.
	OneSided bool
	// Machines is empty in the report of an older build.
	Machines []Machine

	own, other []byte
	checksum   uint64 // of the other state, if OneSided
}

func (r *Replay) takeMachines(body []byte) error {
	const most = sim.MaxSeats + 1 // a spectator names itself too
	var machines []Machine
	if len(body) > most<<11 || json.Unmarshal(body, &machines) != nil || len(machines) > most {
		return errMalformed
	}
	for i := range machines {
		machines[i].Build = machines[i].Clean()
	}
	r.machines = machines
	return nil
}

func (r *Replay) takeMismatch(s *scanner) error {
	frame, checksum := s.frame(), binary.LittleEndian.Uint64(s.bytes(8))
	own, err := inflate(s.rest, sim.MaxStateSize)
	if s.bad || err != nil || r.Desync != nil {
		return errMalformed
	}
	r.Desync = &Desync{Frame: frame, OneSided: true, Machines: r.machines, own: own, checksum: checksum}
	return nil
}

// Pair completes a one-sided report with the state in the other machine's report of the same desync.
func (r *Replay) Pair(other *Replay) error {
	d := r.Desync
	switch {
	case d == nil || other.Desync == nil:
		return errNoReport
	case r.Game != other.Game || r.Setup != other.Setup:
		return errors.New("the two reports are of different matches")
	case d.Frame != other.Desync.Frame:
		return fmt.Errorf("one report is of frame %d and the other of frame %d", d.Frame, other.Desync.Frame)
	case !d.OneSided:
		return nil
	case xxhash.Sum64(other.Desync.own) != d.checksum:
		return errors.New("the second report is not from the machine that the first differed from")
	}
	d.other, d.OneSided = other.Desync.own, false
	d.Fields = r.Diff(d.own, d.other)
	return nil
}

var errNoReport = errors.New("this is a replay, not a desync report")

func (r *Replay) takeDesync(s *scanner) error {
	frame, size, alone := s.frame(), s.number(), s.bytes(1)[0] != 0
	both, err := inflate(s.rest, 2*sim.MaxStateSize)
	if s.bad || err != nil || size > len(both) || r.Desync != nil {
		return errMalformed
	}
	own, other := both[:size], both[size:]
	r.Desync = &Desync{Frame: frame, Fields: r.Diff(own, other), Alone: alone, Machines: r.machines, own: own, other: other}
	return nil
}

// Side is what re-simulating a desync report gave.
type Side string

// The sides.
const (
	Own     Side = "own"     // the reporting machine's state
	Other   Side = "other"   // the state that it took instead
	Neither Side = "neither" // a third one
	Varies  Side = "varies"  // not the same each time
)

// tries is how often a report is re-simulated. Two orders of a map come up alike
// so often that a few tries would miss them.
const tries = 64

// Judge re-simulates a desync report from the last frame that was agreed, and says
// which side that reproduces. It gives a one-sided report the Fields in which the reporting
// machine's state differs from the re-simulated one.
func Judge[S any, I, E comparable](ctx context.Context, game sim.Game[S, I, E], r *Replay) (Side, error) {
	switch {
	case r.Desync == nil:
		return "", errNoReport
	case r.Last() != r.Desync.Frame:
		return "", errors.New("the last agreed frame was too long before for the report to have its inputs")
	}
	m, err := newMachine(game, r)
	if err != nil {
		return "", err
	}
	if m.stored == nil {
		return "", errors.New("only one of the report and this build has a codec: use a build of that time")
	}
	var first []byte
	for try := range tries {
		if _, err := m.verify(ctx, func() {}); err != nil {
			return "", err
		}
		if got := m.stored.Append(nil, m.state); try == 0 {
			first = got
		} else if !bytes.Equal(got, first) {
			return Varies, nil
		}
	}
	d := r.Desync
	if d.OneSided {
		d.Fields = r.Diff(d.own, first)
	}
	switch {
	case bytes.Equal(first, d.own):
		return Own, nil
	case d.OneSided && m.hash() == d.checksum, !d.OneSided && bytes.Equal(first, d.other):
		return Other, nil
	}
	return Neither, nil
}

// Explain writes out the fields, what a side means and the machines, for a person. The side may
// be empty.
func (d *Desync) Explain(side Side) string {
	var text strings.Builder
	other := "the other machine"
	if d.Alone {
		other = "its own second try"
	}
	fmt.Fprintf(&text, "At frame %d the reporting machine differed from %s:\n", d.Frame, other)
	for _, field := range d.Fields {
		fmt.Fprintf(&text, "  %s was %s, against %s\n", field.Path, field.Got, field.Want)
	}
	if d.OneSided && len(d.Fields) == 0 {
		text.WriteString("  This report has only the other's checksum. For the fields, see the other's report, or give retick desync both.\n")
	} else if d.OneSided && side != Other {
		text.WriteString("  This report has only the other's checksum, so those are against a re-simulation.\n")
	}
	const suspects = "state outside the snapshot, a write from drawing or another goroutine, or floats on another processor"
	switch side {
	case Own:
		fmt.Fprintf(&text, "Re-simulating gives the reporting machine's state, so %s went wrong. Suspect %s.\n", other, suspects)
	case Other:
		fmt.Fprintf(&text, "Re-simulating gives the state of %s, so the reporting machine went wrong. Suspect %s.\n", other, suspects)
	case Neither:
		text.WriteString("Re-simulating gives neither state. Step reads something that the report lacks: retick vet finds most such things.\n")
	case Varies:
		text.WriteString("Re-simulating gives different states from one try to the next, so Step is not deterministic: retick vet finds most causes.\n")
	}
	for _, machine := range d.Machines {
		fmt.Fprintln(&text, machine)
	}
	return text.String()
}
