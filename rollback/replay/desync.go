package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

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

	own, other []byte
}

func (r *Replay) takeDesync(s *scanner) error {
	frame, size, alone := s.frame(), s.number(), s.bytes(1)[0] != 0
	both, err := inflate(s.rest, 2*sim.MaxStateSize)
	if s.bad || err != nil || size > len(both) || r.Desync != nil {
		return errMalformed
	}
	own, other := both[:size], both[size:]
	r.Desync = &Desync{frame, r.Diff(own, other), alone, own, other}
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
// which side that reproduces.
func Judge[S any, I, E comparable](ctx context.Context, game sim.Game[S, I, E], r *Replay) (Side, error) {
	switch {
	case r.Desync == nil:
		return "", errors.New("this is a replay, not a desync report")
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
	switch {
	case bytes.Equal(first, r.Desync.own):
		return Own, nil
	case bytes.Equal(first, r.Desync.other):
		return Other, nil
	}
	return Neither, nil
}

// Explain writes out the fields and what a side means, for a person. The side may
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
	return text.String()
}
