package room

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
)

func TestSignalsReachOnlyLinkedMembers(t *testing.T) {
	b := newBench(t, seats(2))
	a, c, watcher := b.join(), b.join(), b.watch() // the spectator is linked with a
	route := func(from wire.Key, round int, to rtc.Peer) *Member {
		return b.Route(b.Members.ByKey(from), wire.Signal{Round: round, Signal: rtc.Signal{To: to}})
	}
	peer := b.Members.ByKey(c).Peer
	if route(a, 1, peer) != b.Members.ByKey(c) || route(watcher, 1, rtc.Peer{}) != b.Members.ByKey(a) {
		t.Error("a linked member is out of reach")
	}
	if route(a, 1, rtc.Peer{ID: peer.ID, Attempt: 7}) != nil || route(a, 2, peer) != nil || route(watcher, 1, peer) != nil {
		t.Error("a signal reached another process, another round or an unlinked player")
	}
}

func TestOnlyTheHostArrangesTheRoom(t *testing.T) {
	b := newBench(t, seats(4))
	host, guest, watcher := b.join(), b.join(), b.watch()
	for _, key := range []wire.Key{guest, watcher} {
		b.want(wire.NotHost, b.ask(key, wire.Message{Type: wire.TypeStart}))
		b.want(wire.NotHost, b.ask(key, wire.Message{Type: wire.TypeKick, Kick: host}))
		b.want(wire.NotHost, b.ask(key, wire.Message{Type: wire.TypeSpec, Spec: new(seats(2))}))
		b.want(wire.NotHost, b.ask(key, wire.Message{Type: wire.TypeSwap, Swap: &wire.Swap{A: 0, B: 1}}))
	}
	b.drop(host)
	b.want(wire.NotHost, b.ask(guest, wire.Message{Type: wire.TypeKick, Kick: host}))
	b.pass(holdPlace + time.Second)
	b.say(guest, wire.TypeStart)
	if m := b.Match; m == nil || m.Vacant != 0b1101 || len(m.Machines) != 4 || b.Members.ByKey(guest).Peer != (rtc.Peer{ID: 1}) {
		t.Fatalf("with the creator gone: %+v", m)
	}
	b.reconnect(host)
	if b.Members.ByKey(host).Peer.Attempt == 0 {
		t.Error("a player who missed the start counts as a first process")
	}
}

func TestReadyMarksAreForWhatThePlayerSaw(t *testing.T) {
	b := newBench(t, seats(3))
	host, guest := b.join(), b.join()
	seen := b.ReadyEpoch
	b.want(nil, b.ask(host, wire.Message{Type: wire.TypeSpec, Spec: &wire.Spec{Seats: 3, Players: 3, Public: true}}))
	if !b.Members.ByKey(guest).Ready {
		t.Error("going public cleared a mark")
	}
	b.want(nil, b.ask(host, wire.Message{Type: wire.TypeSpec, Spec: new(seats(2))}))
	b.want(nil, b.ask(guest, wire.Message{Type: wire.TypeReady, Ready: &wire.Ready{On: true, Epoch: seen}}))
	b.want(wire.NotReady, b.ask(host, wire.Message{Type: wire.TypeStart}))
	b.say(guest, wire.TypeReady)
	if b.Match != nil {
		t.Fatal("the match started with the host not ready")
	}
	b.say(host, wire.TypeReady)
	if b.Match == nil {
		t.Fatal("a full and ready room did not start")
	}
	b.want(wire.Started, b.ask(host, wire.Message{Type: wire.TypeSpec, Spec: new(seats(4))}))
	b.want(wire.Started, b.ask(host, wire.Message{Type: wire.TypeKick, Kick: guest}))
}

func TestSeatsMoveAndEveryoneKeepsOne(t *testing.T) {
	b := newBench(t, seats(6))
	host, couch := b.join(), b.enter(b.guest(""), 2)
	swap := func(key wire.Key, x, y sim.Seat) error {
		return b.ask(key, wire.Message{Type: wire.TypeSwap, Swap: &wire.Swap{A: x, B: y}})
	}
	b.want(nil, swap(couch, 2, 5))
	b.want(nil, swap(host, 0, 1))
	b.want(wire.Full, swap(host, 1, 6))
	b.want(wire.Full, swap(host, 1, 200))
	b.want(wire.Full, b.ask(host, wire.Message{Type: wire.TypeSpec, Spec: new(seats(2))}))
	if b.Members.ByKey(couch).Seats != 0b100001 || b.Members.ByKey(host).Seats != 0b10 {
		t.Errorf("the seats are %v and %v", b.Members.ByKey(host).Seats, b.Members.ByKey(couch).Seats)
	}
	b.want(nil, b.ask(host, wire.Message{Type: wire.TypeSpec, Spec: new(seats(3))}))
	if b.Members.ByKey(couch).Seats != 0b101 {
		t.Errorf("in a smaller room the couch has %v", b.Members.ByKey(couch).Seats)
	}
}

func TestNamesakesAreNumbered(t *testing.T) {
	b := newBench(t, seats(8))
	b.join()
	b.enter(b.guest("Zoë"), 1)
	var last Guest
	var key wire.Key
	for i, name := range []string{"Zoë", "ZOË", "Zoe\u0308", "Ｚoë", "Z\u200doë"} {
		last = b.guest(name)
		key = b.enter(last, 1)
		if got, want := b.Members.ByKey(key).Name, fmt.Sprint(name, " ", i+2); got != want {
			t.Errorf("%q is shown as %q, want %q", name, got, want)
		}
	}
	b.drop(key)
	restarted := b.guest(last.Name)
	restarted.Profile = last.Profile
	if b.enter(restarted, 1) != key || len(b.Members) != 7 || b.Members.ByKey(key).Name != last.Name+" 6" {
		t.Errorf("a player who lost its token did not get its place and its name back: %+v", b.Members.ByKey(key))
	}
}

func TestANameDoesNotTakeAnothersSeat(t *testing.T) {
	b := newBench(t, seats(3))
	host := b.enter(b.guest("Ada"), 1)
	b.join()
	b.say(host, wire.TypeBye) // as a reload does
	if b.enter(b.guest("Ada"), 1) == host || b.Members.ByKey(host) == nil {
		t.Error("a namesake took the place of a player who is away")
	}
}

func TestKickedProfileStaysOut(t *testing.T) {
	b := newBench(t, seats(3))
	host, pest := b.join(), b.guest("Pest")
	key := b.enter(pest, 1)
	b.want(nil, b.ask(host, wire.Message{Type: wire.TypeKick, Kick: key}))
	disguised := b.guest("Friend")
	disguised.Profile = pest.Profile
	b.want(wire.Kicked, b.try(disguised, 0))
	b.want(wire.BadToken, b.do(func() error { return b.Return(pest, true, b.now) }))
	b.join()
	if !b.Bans.Has(key) || b.Bans.Has(host) {
		t.Error("the wrong member counts as kicked")
	}
}

func TestEveryoneComesBackForAnotherMatch(t *testing.T) {
	b := newBench(t, seats(3))
	a, c, crashed, watcher := b.join(), b.join(), b.join(), b.watch()
	first := *b.Match
	b.drop(crashed)
	b.say(a, wire.TypeFinish)
	b.say(a, wire.TypeReady) // too early
	b.say(c, wire.TypeFinish)
	if b.Match == nil {
		t.Fatal("the match ended for a player who had only lost the server")
	}
	b.pass(holdPlace + time.Second)
	if b.Match != nil || b.Members.has(func(m *Member) bool { return m.InMatch || m.Ready }) {
		t.Fatalf("the room is not waiting again: %s", b.Encode())
	}
	b.reconnect(crashed)
	for _, key := range []wire.Key{a, c, crashed} {
		b.say(key, wire.TypeReady)
	}
	b.want(nil, b.ask(a, wire.Message{Type: wire.TypeFinish, Finish: first.Round}))
	if m := b.Match; m.Round != 2 || m.Seed == first.Seed || !b.Members.ByKey(a).InMatch || b.Members.ByKey(watcher).Source != a {
		t.Errorf("the second match is %s", b.Encode())
	}
}

func TestAbsentPlayerDelaysTheStartButNotForEver(t *testing.T) {
	b := newBench(t, seats(2))
	a := b.join()
	back := b.again(a)
	b.say(a, wire.TypeBye)
	guest := b.join()
	b.want(wire.Full, b.try(b.guest(""), 1))
	if b.Match != nil {
		t.Fatal("the match started without a player")
	}
	b.pass(holdPlace + time.Second)
	if next := b.join(); b.Match == nil || b.Members.ByKey(next).Peer != (rtc.Peer{}) || b.Members.ByKey(guest).Peer != (rtc.Peer{ID: 1}) {
		t.Errorf("the room is %s", b.Encode())
	}
	b.want(wire.BadToken, b.Return(back, true, b.now))
}

func TestReplacedProcessCannotReconnect(t *testing.T) {
	b := newBench(t, seats(1))
	a := b.join()
	old, next := b.again(a), b.again(a)
	next.Process = "another"
	b.want(nil, b.Return(next, true, b.now))
	b.want(wire.Replaced, b.Return(old, false, b.now))
}

func TestSpectatorsAreBoundedAndSpread(t *testing.T) {
	b := newBench(t, seats(4))
	players := []wire.Key{b.join(), b.join(), b.join(), b.join()}
	var watchers []wire.Key
	for range netplay.MaxSpectators {
		watchers = append(watchers, b.watch())
	}
	b.want(wire.Full, b.try(b.guest(""), 0))
	expect := func(want ...int) {
		t.Helper()
		load := make([]int, len(players))
		for _, w := range watchers {
			load[slices.Index(players, b.Members.ByKey(w).Source)]++
		}
		if !slices.Equal(load, want) {
			t.Errorf("the players have %v spectators, want %v", load, want)
		}
	}
	expect(8, 8, 8, 8)
	b.drop(players[3]) // its links may be fine
	expect(8, 8, 8, 8)
	b.say(players[0], wire.TypeLeave)
	expect(0, 12, 12, 8)
	b.say(watchers[3], wire.TypeMove)
	expect(0, 13, 12, 7)

	id := b.Members.ByKey(watchers[5]).Peer.ID
	b.say(watchers[5], wire.TypeBye)
	b.pass(holdPlace + time.Second)
	if next := b.watch(); b.Members.ByKey(next).Peer != (rtc.Peer{ID: id, Attempt: 2}) {
		t.Errorf("the next spectator is %+v", b.Members.ByKey(next).Peer)
	}
}

func TestRoomsExpire(t *testing.T) {
	abandoned, waiting, playing := newBench(t, seats(2)), newBench(t, seats(2)), newBench(t, seats(1))
	abandoned.say(abandoned.join(), wire.TypeBye)
	abandoned.watch()
	abandoned.pass(59 * time.Second)
	if abandoned.Room == nil {
		t.Fatal("a room closed early")
	}
	abandoned.pass(time.Second)
	for _, b := range []*bench{waiting, playing} {
		b.join()
		b.pass(maxWaiting + time.Hour)
	}
	if abandoned.Room != nil || waiting.Room != nil || playing.Room == nil {
		t.Errorf("left are %v, %v and %v", abandoned.Room, waiting.Room, playing.Room)
	}
}

func TestANewcomerGetsALongDesertedSeat(t *testing.T) {
	for _, lateJoin := range []bool{true, false} {
		b := newBench(t, wire.Spec{Seats: 2, Players: 2, LateJoin: lateJoin})
		b.join()
		crashed := b.join()
		b.drop(crashed)
		b.pass(holdSeat)
		b.want(wire.Full, b.try(b.guest(""), 1))
		b.pass(time.Second)
		if !lateJoin {
			b.want(wire.Full, b.try(b.guest(""), 1))
		} else if key := b.join(); b.Members.ByKey(key).Seats != 0b10 || b.Members.ByKey(key).Peer.Attempt != 1 || b.Members.ByKey(crashed) != nil {
			t.Errorf("the room is %s", b.Encode())
		}
	}
}

// A record as the first release stored it.
const format1 = `{"format":1,"code":"K7PM","game":"pong","version":"1-0","creator":"c","staged":"2026-01-01T00:00:00Z",` +
	`"spec":{"seats":2,"players":2,"team":1,"options":"o","lateJoin":true,"public":true},"terms":2,"members":[{"name":"Ada","token":"t",` +
	`"process":"p","profile":"f","socket":{"node":"n","number":1},"ready":true,"signer":"AQ==","rating":{"value":1500,"deviation":350,` +
	`"volatility":0.06},"since":"2026-01-01T00:00:00Z","key":1,"peer":{"id":1,"attempt":2},"seats":2,"leftAt":"2026-01-01T00:00:00Z",` +
	`"gone":true,"inMatch":true,"source":2}],"lastKey":2,"bans":[{"key":2,"who":"w"}],"rounds":1,"match":{"round":1,"seed":"7","machines":` +
	`[{"seats":2,"signer":"AQ=="}],"vacant":1,"ranked":"M","asked":true},"attempts":{"1":2},"search":{"queue":"1v1","ranked":true,` +
	`"fullAt":"2026-01-01T00:00:00Z"},"trial":{"queue":"1v1","began":"2026-01-01T00:00:00Z","askedAt":"2026-01-01T00:00:00Z","parties":` +
	`[{"member":1,"name":"Ada","profile":"f","seats":2,"rating":{"value":1,"deviation":2,"volatility":3},"stand":"reported","heardAt":` +
	`"2026-01-01T00:00:00Z","lapsedAt":"2026-01-01T00:00:00Z","outcome":"won"}],"finding":{"frame":9,"over":true,"winners":2,"absent":1,"benched":1},` +
	`"decided":true},"results":[{"member":1,"name":"Ada","outcome":"won","rating":1662,"change":162}]}`

func TestStoredFormats(t *testing.T) {
	// All that it loses served to check signed reports.
	const at = `"2026-01-01T00:00:00Z"`
	kept := strings.NewReplacer(
		`,"signer":"AQ=="`, "", `,"asked":true`, "", `,"askedAt":`+at, "", `,"stand":"reported","heardAt":`+at+`,"lapsedAt":`+at, "",
		`,"finding":{"frame":9,"over":true,"winners":2,"absent":1,"benched":1}`, "", `,"search":`, `,"strangers":true,"search":`,
	).Replace(format1)
	r, err := Decode([]byte(format1))
	if err != nil || string(r.Encode()) != kept {
		t.Errorf("format 1 gave %v, and reads back as %s", err, r.Encode())
	}
	if _, err := Decode([]byte(strings.Replace(format1, `"format":1`, `"format":2`, 1))); err != wire.BadVersion {
		t.Errorf("a newer format gave %v", err)
	}
}
