package replay

import (
	"math"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/sim"
)

func TestAChecksumOfANaNsOwnBitsMatches(t *testing.T) {
	layout, err := sim.Game[float32, bool, bool]{AllowFloats: true}.StateLayout()
	if err != nil {
		t.Fatal(err)
	}
	matches := func(s float32, checksum uint64) bool {
		return (&machine[float32, bool, bool]{stored: layout, state: &s}).matches(checksum)
	}
	nan, checksum := math.Float32frombits(0xffc00000), xxhash.Sum64String("\x00\x00\xc0\xff")
	if !matches(nan, checksum) || !matches(nan, layout.Hash(&nan)) || matches(1, checksum) {
		t.Error("the checksum does not match just its own state")
	}
}
