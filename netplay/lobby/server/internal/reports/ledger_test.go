package reports

import (
	"testing"
)

func TestEachPartOfAMatchIsGrantedOnce(t *testing.T) {
	var l Ledger
	ann, bo := Member{Key: 1}, Member{Key: 2}
	for i, c := range []struct {
		Claim
		want Parts
	}{
		{Claim{ann, 1, Match | Failure}, Match | Failure},
		{Claim{ann, 1, Match | Failure | Figures}, Figures},
		{Claim{bo, 1, Match}, Match},
		{Claim{ann, 2, Match}, Match},
		{Claim{ann, 1, Match}, 0},
		{Claim{ann, 3, Match}, Match},
		{Claim{ann, 1, Match}, 0},
	} {
		if got := l.Take(c.Claim); got != c.want {
			t.Errorf("claim %d got %b, want %b", i, got, c.want)
		}
	}
	for i := range 5 {
		if granted := l.TakeFile(Claim{Member: ann, Round: 3}) != 0; granted != (i < 3) {
			t.Errorf("file %d was granted: %t", i+1, granted)
		}
	}
	l.Prune(func(m Member) bool { return m == ann })
	if len(l.members) != 1 || l.Take(Claim{ann, 3, Match}) != 0 {
		t.Errorf("after pruning it has %v", l.members)
	}
}
