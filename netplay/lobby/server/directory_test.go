package server

import (
	"crypto/rand"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// bench drives the rooms with no sockets, on a clock of its own.
type bench struct {
	*testing.T
	*directory
	from *client
	now  time.Time
}

func newBench(t *testing.T) *bench {
	now := time.Now()
	from, _ := newGuard(1).admit(netip.MustParseAddr("127.0.0.1"), now)
	return &bench{t, newDirectory(Config{MaxRooms: 100, IdleAfter: time.Minute, Log: slog.New(slog.DiscardHandler)}), from, now}
}

func (b *bench) try(h wire.Hello) (*member, error) {
	h.Game, h.Seats = "pong", 1
	if h.Process == "" {
		h.Process = rand.Text()
	}
	m, err := b.enter(h, b.from, b.now)
	if err == nil {
		m.room.connect(m, newOutbox(), wire.ICE{})
	}
	return m, err
}

func (b *bench) must(h wire.Hello) *member {
	b.Helper()
	m, err := b.try(h)
	if err != nil {
		b.Fatal(err)
	}
	return m
}

func (b *bench) refused(want wire.Refusal, h wire.Hello) {
	b.Helper()
	if _, err := b.try(h); err != want {
		b.Errorf("%s gave %v, want %v", h.Action, err, want)
	}
}

func (b *bench) say(m *member, t wire.Type) { b.handle(m, wire.Message{Type: t}, b.now) }

func (b *bench) pass(d time.Duration) {
	b.now = b.now.Add(d)
	b.expire(b.now)
}

// heard empties an outbox and returns its messages of one type.
func (b *bench) heard(out *outbox, t wire.Type) (messages []wire.Message) {
	b.Helper()
	for len(out.queue) > 0 {
		m, err := wire.Decode(<-out.queue)
		if err != nil {
			b.Fatal(err)
		}
		if m.Type == t {
			messages = append(messages, m)
		}
	}
	return messages
}

func create(seats int) wire.Hello {
	return wire.Hello{Action: wire.Create, Spec: &wire.Spec{Seats: seats, Players: seats}}
}
func join(m *member) wire.Hello   { return wire.Hello{Action: wire.Join, Code: m.room.code} }
func watch(m *member) wire.Hello  { return wire.Hello{Action: wire.Watch, Code: m.room.code} }
func resume(m *member) wire.Hello { return wire.Hello{Action: wire.Resume, Token: m.token} }

func TestSignalsReachOnlyLinkedMembers(t *testing.T) {
	b := newBench(t)
	a, stranger := b.must(create(2)), b.must(create(2))
	c, neighbour := b.must(join(a)), b.must(join(stranger))
	watcher := b.must(watch(a)) // linked with a

	signal := func(from *member, to wire.Peer) {
		b.handle(from, wire.Message{Type: wire.TypeSignal, Signal: &wire.Signal{From: wire.Peer{ID: 5}, To: to}}, b.now)
	}
	signal(a, c.peer)
	signal(a, wire.Peer{ID: c.peer.ID, Attempt: 7})
	signal(watcher, c.peer)
	if got := b.heard(c.out, wire.TypeSignal); len(got) != 1 || got[0].Signal.From != a.peer {
		t.Errorf("the other player heard %+v", got)
	}
	if got := b.heard(neighbour.out, wire.TypeSignal); len(got) != 0 {
		t.Errorf("another room heard %+v", got)
	}

	for range 2 * outboxSize {
		signal(watcher, a.peer)
	}
	if a.out.closed {
		t.Error("a spectator's flood cut its player off")
	}
}

func TestOnlyTheHostStarts(t *testing.T) {
	b := newBench(t)
	a := b.must(create(4))
	guest, watcher := b.must(join(a)), b.must(watch(a))
	b.say(guest, wire.TypeStart)
	b.say(watcher, wire.TypeStart)
	if a.room.match != nil {
		t.Fatal("a guest started the match")
	}
	b.say(a, wire.TypeBye)
	b.say(guest, wire.TypeStart)
	if match := a.room.match; match == nil || match.Vacant != 0b1101 || len(match.Machines) != 4 || guest.peer != (wire.Peer{ID: 1}) {
		t.Fatalf("with the creator away: %+v, and the guest is %+v", match, guest.peer)
	}
	back := b.must(wire.Hello{Action: wire.Reconnect, Token: a.token, Process: a.process})
	if back.peer.Attempt == 0 {
		t.Error("a player who missed the start counts as a founder")
	}
}

func TestAbsentPlayerDelaysTheStartButNotForEver(t *testing.T) {
	b := newBench(t)
	a := b.must(create(2))
	b.say(a, wire.TypeBye)
	guest := b.must(join(a))
	b.refused(wire.Full, join(a))
	if a.room.match != nil {
		t.Fatal("the match started without a player")
	}
	b.pass(holdPlace + time.Second)
	if next := b.must(join(a)); a.room.match == nil || next.peer != (wire.Peer{}) || guest.peer != (wire.Peer{ID: 1}) {
		t.Errorf("the newcomer is %+v and the guest %+v", next.peer, guest.peer)
	}
	b.refused(wire.BadToken, resume(a))
}

func TestReplacedProcessCannotReconnect(t *testing.T) {
	b := newBench(t)
	a := b.must(create(1))
	old := wire.Hello{Action: wire.Reconnect, Token: a.token, Process: a.process}
	b.must(resume(a))
	b.refused(wire.Replaced, old)
}

func TestSpectatorsAreBoundedAndSpread(t *testing.T) {
	b := newBench(t)
	a := b.must(create(4))
	players := []*member{a, b.must(join(a)), b.must(join(a)), b.must(join(a))}
	var watchers []*member
	for range netplay.MaxSpectators {
		h := watch(a)
		h.Name = strings.Repeat("<", 100) // the longest once escaped
		watchers = append(watchers, b.must(h))
	}
	b.refused(wire.Full, watch(a))
	if got := b.heard(a.out, wire.TypeRoom); len(got[len(got)-1].Room.Members) != 36 {
		t.Error("the roster is not whole")
	}

	expect := func(want ...int) {
		t.Helper()
		load := make([]int, len(players))
		for _, w := range watchers {
			load[w.source.peer.ID]++
		}
		if !slices.Equal(load, want) {
			t.Errorf("the players have %v spectators, want %v", load, want)
		}
	}
	expect(8, 8, 8, 8)
	a.room.disconnect(players[3], b.now) // its links may be fine
	expect(8, 8, 8, 8)
	b.say(a, wire.TypeLeave)
	expect(0, 12, 12, 8)
	b.say(watchers[3], wire.TypeMove)
	b.say(watchers[3], wire.TypeMove) // too soon
	expect(0, 13, 12, 7)

	b.say(watchers[5], wire.TypeBye)
	b.pass(holdPlace + time.Second)
	if next := b.must(watch(a)); next.peer != (wire.Peer{ID: watchers[5].peer.ID, Attempt: 2}) {
		t.Errorf("the next spectator is %+v", next.peer)
	}
}

func TestRoomsExpire(t *testing.T) {
	b := newBench(t)
	abandoned, waiting, playing := b.must(create(2)), b.must(create(2)), b.must(create(1))
	watcher := b.must(watch(abandoned)).out
	b.say(abandoned, wire.TypeBye)

	b.pass(59 * time.Second)
	if len(b.rooms) != 3 {
		t.Fatal("a room closed early")
	}
	b.pass(time.Second)
	b.refused(wire.NoRoom, join(abandoned))
	if got := b.heard(watcher, wire.TypeError); len(got) != 1 || got[0].Error != wire.Closed {
		t.Errorf("its spectator heard %+v", got)
	}
	b.pass(maxWaiting)
	b.refused(wire.NoRoom, join(waiting))
	b.must(watch(playing))
	if b.from.rooms != 1 {
		t.Errorf("the client is charged for %d rooms", b.from.rooms)
	}
}

func TestRoomLimits(t *testing.T) {
	b := newBench(t)
	for range clientRooms {
		if code := b.must(create(2)).room.code; !wire.ValidCode(code) {
			t.Fatalf("drew the code %q", code)
		}
	}
	b.refused(wire.RateLimit, create(2))
	b.from, b.cfg.MaxRooms = new(client), clientRooms
	b.refused(wire.Busy, create(2))
}

func TestClientLimits(t *testing.T) {
	g, now := newGuard(clientSockets+1), time.Now()
	var c *client
	for range clientSockets {
		c, _ = g.admit(netip.MustParseAddr("2001:db8::1"), now)
	}
	now = now.Add(time.Hour)
	if _, err := g.admit(netip.MustParseAddr("2001:db8::2"), now); err != wire.RateLimit {
		t.Errorf("one more from the same /64 gave %v", err)
	}
	if _, err := g.admit(netip.MustParseAddr("192.0.2.1"), now); err != nil {
		t.Errorf("another client gave %v", err)
	}
	if _, err := g.admit(netip.MustParseAddr("192.0.2.2"), now); err != wire.Busy {
		t.Errorf("a full server gave %v", err)
	}
	for range clientSockets {
		g.release(c)
	}
	if g.forget(now); len(g.clients) != 1 {
		t.Errorf("%d clients are remembered", len(g.clients))
	}
}

func TestClientThatDoesNotReadIsCutOff(t *testing.T) {
	for _, size := range []int{0, wire.MaxSignalText} {
		out := newOutbox()
		for range outboxSize + 1 {
			out.send(wire.Message{Type: wire.TypeSignal, Signal: &wire.Signal{Text: strings.Repeat("x", size)}})
		}
		if !out.closed || out.bytes.Load() > outboxBytes+wire.MaxServerMessage {
			t.Errorf("closed: %v, holding %d bytes", out.closed, out.bytes.Load())
		}
	}
}

func TestANewcomerGetsALongDesertedSeat(t *testing.T) {
	for _, lateJoin := range []bool{true, false} {
		b := newBench(t)
		host := b.must(wire.Hello{Action: wire.Create, Spec: &wire.Spec{Seats: 2, Players: 2, LateJoin: lateJoin}})
		join := wire.Hello{Action: wire.Join, Code: host.room.code}
		crashed := b.must(join)
		host.room.disconnect(crashed, b.now)
		b.pass(holdSeat)
		b.refused(wire.Full, join)
		if b.pass(time.Second); !lateJoin {
			b.refused(wire.Full, join)
			continue
		}
		if m := b.must(join); m.seats != crashed.seats || m.peer.Attempt <= crashed.peer.Attempt {
			t.Errorf("the newcomer is %+v", m)
		}
		b.refused(wire.BadToken, wire.Hello{Action: wire.Resume, Token: crashed.token})
	}
}
