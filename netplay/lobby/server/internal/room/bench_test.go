package room

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// bench drives one room on a clock of its own. As on a server, every change goes
// through the stored record, and one that fails is thrown away.
type bench struct {
	*testing.T
	*Room   // nil once deleted
	now     time.Time
	sockets uint64
	dead    string // a node
}

func newBench(t *testing.T, spec wire.Spec) *bench {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	return &bench{T: t, Room: New("K7PM", wire.Hello{Game: "pong", Spec: &spec}, "home", now), now: now}
}

func seats(n int) wire.Spec { return wire.Spec{Seats: n, Players: n} }

func (b *bench) do(change func() error) error {
	b.Helper()
	stored := b.Encode()
	err := change()
	if err == nil {
		stored = b.Encode()
	}
	b.Room = nil
	if stored != nil {
		b.Room, _ = Decode(stored)
		for _, m := range b.Members {
			if _, err := wire.Decode(wire.Encode(wire.Message{Type: wire.TypeRoom, Room: b.View(m)})); err != nil {
				b.Fatalf("a client would refuse its view: %v", err)
			}
		}
	}
	return err
}

func (b *bench) guest(name string) Guest {
	b.sockets++
	return Guest{Name: name, Token: rand.Text(), Process: rand.Text(), Profile: rand.Text(), Socket: Socket{fmt.Sprint("node ", b.sockets), b.sockets}, Ready: true}
}

func (b *bench) try(g Guest, seats int) error {
	return b.do(func() error { return b.Join(g, seats, b.now) })
}

func (b *bench) enter(g Guest, seats int) wire.Key {
	b.Helper()
	b.want(nil, b.try(g, seats))
	return b.Members.ByToken(g.Token).Key
}

func (b *bench) join() wire.Key  { b.Helper(); return b.enter(b.guest(""), 1) }
func (b *bench) watch() wire.Key { b.Helper(); return b.enter(b.guest(""), 0) }

func (b *bench) want(want, got error) {
	b.Helper()
	if got != want {
		b.Fatalf("got %v, want %v", got, want)
	}
}

func (b *bench) ask(key wire.Key, m wire.Message) error {
	return b.do(func() error { return b.Handle(b.Members.ByKey(key), m, b.now) })
}

func (b *bench) say(key wire.Key, t wire.Type) {
	b.Helper()
	b.want(nil, b.ask(key, wire.Message{Type: t, Finish: b.Rounds, Ready: &wire.Ready{On: true, Epoch: b.ReadyEpoch}}))
}

func (b *bench) drop(key wire.Key) {
	b.do(func() error { b.disconnect(b.Members.ByKey(key), b.now); return nil })
}

// again returns a member's guest with a new socket.
func (b *bench) again(key wire.Key) Guest {
	g := b.Members.ByKey(key).Guest
	g.Socket = b.guest("").Socket
	return g
}

func (b *bench) reconnect(key wire.Key) {
	b.Helper()
	b.want(nil, b.do(func() error { return b.Return(b.again(key), false, b.now) }))
}

// pass sweeps once a second, and checks that Due foretells each change.
func (b *bench) pass(d time.Duration) {
	b.Helper()
	for step := max(time.Second, d/100); d > 0 && b.Room != nil; d -= step {
		b.now = b.now.Add(step)
		clock := Clock{Now: b.now, IdleAfter: time.Minute}
		clock.Running = func(node string) bool { return node != b.dead }
		clock.Alive = func(s Socket) bool { return clock.Running(s.Node) }
		before := string(b.Encode())
		due := b.Due(clock)
		if string(b.Encode()) != before {
			b.Fatal("Due changed the room")
		}
		b.do(func() error { b.Expire(clock); return nil })
		if changed := b.Room == nil || string(b.Encode()) != before; changed != due {
			b.Fatalf("Due is %t, and Expire changed the room: %t", due, changed)
		}
	}
}
