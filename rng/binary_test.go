package rng

import "testing"

func TestASavedSourceGoesOn(t *testing.T) {
	saved, loaded := New(7), New(8)
	data, _ := saved.MarshalBinary()
	if err := loaded.UnmarshalBinary(data[1:]); err == nil || loaded != New(8) {
		t.Errorf("a short one gave %v and %v", err, loaded)
	}
	if err := loaded.UnmarshalBinary(data); err != nil || loaded.Uint64() != saved.Uint64() || loaded != saved {
		t.Errorf("loaded %v, not %v: %v", loaded, saved, err)
	}
}
