// Package transporttest checks a [netplay.Transport] against what a match needs of it.
//
// Call [Test] from a test of your own, with a function that links two or more machines. A transport that
// works only inside the game, as a store's may, can call [Check] there.
package transporttest

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
)

// Network is some machines that are linked with each other, or soon will be. It may lose up to a
// fifth of the lossy packets. Only Transports is required.
type Network struct {
	// Transports has 2 to 8, by PeerID. With three, a packet that goes astray shows.
	Transports []netplay.Transport
	// Wakes has each one's channel, if it has one that receives a value when a packet arrives.
	Wakes []<-chan struct{}
	// Restart ends a machine as if its process were killed, and returns the transport of the next.
	Restart func(netplay.PeerID) netplay.Transport
	// Advance moves virtual time on. Nil means real time.
	Advance func(time.Duration)
	// Close is called after the network's check.
	Close func()
}

// Test runs each check as a subtest, on a network of its own.
// It skips those that need a field which the network lacks.
func Test(t *testing.T, open func(t *testing.T) Network) {
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			if err := c.run(open(t)); errors.Is(err, errSkipped) {
				t.Skip(err)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

// Check is Test for a program that is no test. It returns the failures of all the checks.
func Check(open func() Network) (failures error) {
	for _, c := range checks {
		if err := c.run(open()); err != nil && !errors.Is(err, errSkipped) {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.name, err))
		}
	}
	return failures
}

var errSkipped = errors.New("not checked")

const (
	// patience is the longest wait for a link or a packet, on the network's clock.
	patience = 20 * time.Second
	// hung is the real time after which a check is taken to be stuck in a call.
	hung = 2 * time.Minute
	step = 2 * time.Millisecond
)

type check struct {
	name string
	body func(*rig) error
}

// run gives the check a goroutine, since a transport may block for ever or panic.
func (c check) run(network Network) error {
	if network.Close != nil {
		defer network.Close()
	}
	if n := len(network.Transports); n < 2 || n > int(netplay.FirstSpectator) {
		return fmt.Errorf("Network.Transports has %d: give 2 to %d", n, netplay.FirstSpectator)
	}
	result := make(chan error, 1)
	go func() {
		defer func() {
			if thrown := recover(); thrown != nil {
				result <- fmt.Errorf("the transport panicked: %v", thrown)
			}
		}()
		r := &rig{Network: network, began: time.Now()}
		err := r.awaitLinks()
		if err == nil {
			err = c.body(r)
		}
		result <- err
	}()
	select {
	case err := <-result:
		return err
	case <-time.After(hung):
		return fmt.Errorf("the check has not ended after %v: no method of a transport may block", hung)
	}
}
