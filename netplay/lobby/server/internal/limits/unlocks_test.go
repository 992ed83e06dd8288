package limits

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestThoseWhoKeepGuessingHoldNoFriendOut(t *testing.T) {
	const seconds = 700
	for _, c := range []struct{ guessers, longestWait int }{{5, 0}, {60, 0}, {100, 200}} {
		synctest.Test(t, func(t *testing.T) {
			u, looked, friend, waited := NewUnlocks(), 0, 0, 0
			for second := range seconds {
				time.Sleep(time.Second)
				u.Prune()
				for try := range 2 * c.guessers {
					if u.Allow("K7PM", &Client{Name: fmt.Sprint(try / 2)}) {
						looked++
					}
				}
				// A friend comes every 20 s, last in its second, and tries until it is in.
				switch {
				case waited == 0 && second%20 != 0:
				case u.Allow("K7PM", &Client{Name: fmt.Sprint("friend ", friend)}):
					friend, waited = friend+1, 0
				case waited == c.longestWait:
					t.Fatalf("%d guessers have held a friend out for over %d s, after %d s", c.guessers, waited, second)
				default:
					waited++
				}
			}
			if most := unlockBurst + reserveBurst + (unlockRate+reserveRate)*seconds; looked > most || looked < unlockRate*seconds {
				t.Errorf("%d guesses of %d guessers were looked at, of at most %d", looked, c.guessers, most)
			}
		})
	}
}
