package referees

import (
	"context"
	"fmt"
	"time"
)

// A call of a game's code keeps its slot for slotTime at most, and is given up after hangTime. It
// normally plays 100 ms of a match.
const slotTime, hangTime = time.Second, 30 * time.Second

var errHung = fmt.Errorf("the game's code has not returned for %v, and may use a core until the server is restarted", hangTime)

// slots bounds how many calls of games' code run at once.
type slots chan struct{}

// run waits for a slot, and then for a call. Nothing can stop a goroutine, so after errHung or the end
// of ctx the call may still be running, and nothing that it writes may be read.
func (s slots) run(ctx context.Context, call func() error) error {
	select {
	case s <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	release := func() { <-s }
	overdue := time.AfterFunc(slotTime, release)
	defer func() {
		if overdue.Stop() {
			release()
		}
	}()
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-time.After(hangTime):
		return errHung
	case <-ctx.Done():
		return ctx.Err()
	}
}
