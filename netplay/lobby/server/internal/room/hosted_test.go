package room

import (
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

func TestAHostedWorldIsAStarThatEndsWithItsHost(t *testing.T) {
	now, hello := time.Unix(1000, 0), wire.Hello{Game: "world", Hosted: true, Spec: &wire.Spec{Seats: 8, Players: 8, LateJoin: true}}
	r := New("AAAA", hello, "", now)
	for i, name := range []string{"host", "ann", "bo"} {
		if err := r.Join(Guest{Token: name, Process: name, Socket: Socket{"node", uint64(i + 1)}}, 1, now); err != nil {
			t.Fatal(err)
		}
	}
	host, ann := r.Members[0], r.Members[1]
	if hosts, anns := r.View(host).Neighbours(), r.View(ann).Neighbours(); len(hosts) != 2 || len(anns) != 1 || anns[0].ID != 0 {
		t.Errorf("the host links with %v, and a guest with %v", hosts, anns)
	}
	if err := r.Admits(wire.Hello{Game: "match"}); err != wire.Hosted {
		t.Errorf("one who expects a match gets %v", err)
	}
	for _, after := range []time.Duration{0, holdPlace, holdPlace + time.Second} {
		r.Expire(Clock{Now: now.Add(after), IdleAfter: time.Hour, Alive: func(s Socket) bool { return s.Number != 1 }})
		if ended := r.Encode() == nil; ended != (after > holdPlace) {
			t.Errorf("%v after its host's socket, it has ended: %v", after, ended)
		}
	}
}
