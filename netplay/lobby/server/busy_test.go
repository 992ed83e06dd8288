//go:build !js

package server

import (
	"bytes"
	"sync"
	"testing"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

func TestAPingIsAnsweredEvenBehindASlowMessage(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	s := listen(t, Config{Loopback: true, Store: hooked{kvstore.NewMemory(), func(value []byte, write func() (uint64, error)) (uint64, error) {
		if bytes.Contains(value, []byte(`"options":"slow"`)) {
			<-release
		}
		return write()
	}}})
	finish := sync.OnceFunc(func() { close(release) })
	defer finish()
	ada := enter(t, s, creating(2))
	ada.send(wire.Message{Type: wire.TypePing})
	ada.next(wire.TypePong)

	ada.send(wire.Message{Type: wire.TypeSpec, Spec: &wire.Spec{Seats: 2, Players: 2, Options: "slow"}})
	ada.send(wire.Message{Type: wire.TypePing})
	ada.next(wire.TypePong)
	finish()
	ada.until(func(r wire.Room) bool { return r.Spec.Options == "slow" })
}
