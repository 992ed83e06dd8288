package rollbacktest

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/retick/retick/sim"
)

// checkCodec sees that the straight run's state comes back whole from its bytes.
// A checksum cannot: it covers only what Append writes.
func (r *run[S, I, E]) checkCodec() error {
	again := r.layout.Append([]byte{1}, r.straight)
	if bytes.Equal(again, r.packed) {
		return errors.New("Codec.Append drops what dst holds: append to it")
	}
	if !bytes.Equal(again, append([]byte{1}, r.packed...)) {
		return errUnsteady
	}

	fresh, data := new(S), bytes.Clone(r.packed)
	if err := r.load(fresh, data, `the codec forgets it (if Step never needs it, tag it retick:"-")`); err != nil {
		return err
	}
	for i := range data {
		data[i] ^= 0xff
	}
	if d, differs := deepDiff(fresh, r.straight); differs {
		return fmt.Errorf("%s went from %s to %s when the bytes given to Codec.Load were reused: Load must copy them", d.Path, d.Want, d.Got)
	}
	if !r.packsTo(fresh, r.packed) {
		return errUnsteady
	}
	return r.load(r.older, r.packed, leavesOldData)
}

var errUnsteady = errors.New("Codec.Append gives other bytes for an equal state: write a map's keys in sorted order, nil the same as empty, and no address or field tagged retick:\"-\"")

const leavesOldData = "Load leaves old data in the state that it overwrites"

// load loads the straight run's bytes, and blames cause for a difference.
func (r *run[S, I, E]) load(s *S, data []byte, cause string) error {
	if err := r.layout.Unpack(s, data); err != nil {
		return fmt.Errorf("Codec.Load refuses what Append wrote: %w", err)
	}
	if d, differs := deepDiff(s, r.straight); differs {
		return spoiled(d, cause)
	}
	return nil
}

func spoiled(d sim.Difference, cause string) error {
	return fmt.Errorf("%s is %s, but %s after Codec.Append and Load: %s", d.Path, d.Want, d.Got, cause)
}

// checkSharing loads the frame before and repeats its step, on a state of its own.
// That must leave r.older, by now a load of the newest frame, as it is. States may
// share what never changes, so equal pointers alone would prove nothing.
func (r *run[S, I, E]) checkSharing(tick sim.Tick[I, E], before []byte) error {
	other := new(S)
	if err := r.layout.Unpack(other, before); err != nil {
		return fmt.Errorf("at frame %d Codec.Load refuses what it took before: %w", tick.Frame, err)
	}
	if err := r.checkUntouched("loaded"); err != nil {
		return err
	}
	tick.Effects = nil
	r.guard.Step(other, &tick)
	if err := r.checkUntouched("stepped"); err != nil {
		return err
	}

	// A rollback loads over a later state.
	earlier := new(S)
	if err := errors.Join(r.layout.Unpack(earlier, before), r.layout.Unpack(other, before)); err != nil {
		return fmt.Errorf("at frame %d Codec.Load refuses what it took before: %w", tick.Frame, err)
	}
	if d, differs := deepDiff(other, earlier); differs {
		return fmt.Errorf("at frame %d %w", tick.Frame, spoiled(d, leavesOldData))
	}
	return nil
}

func (r *run[S, I, E]) checkUntouched(deed string) error {
	d, differs := deepDiff(r.older, r.straight)
	if !differs {
		d, differs = r.compare(r.older, r.packed)
	}
	if differs {
		return fmt.Errorf("at frame %d %s went from %s to %s when another state was %s: Codec.Load lets states share memory", r.frame, d.Path, d.Want, d.Got, deed)
	}
	return nil
}
