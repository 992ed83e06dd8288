package limits

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestThoseWhoKeepGuessingHoldNoFriendOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const seconds = 3600
		u, looked := NewUnlocks(), 0
		for second := range seconds {
			time.Sleep(time.Second)
			u.Prune()
			for guesser := second % 5; guesser < 100; guesser += 5 { // each at a client's own limit
				if u.Allow("K7PM", &Client{Name: fmt.Sprint(guesser)}) {
					looked++
				}
			}
			// The guessers' own first tries are over within a minute.
			if second%60 == 59 && second > 60 && !u.Allow("K7PM", &Client{Name: fmt.Sprint("friend ", second)}) {
				t.Errorf("a friend was held out after %d s", second)
			}
		}
		if most := 2 * (unlockBurst + unlockRate*seconds); looked > most || looked < most/2 {
			t.Errorf("%d guesses were looked at, of at most %d", looked, most)
		}
	})
}
