package lobby

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

func TestAViewKeepsOnlyMembersPings(t *testing.T) {
	v := view{pings: map[wire.Key]time.Duration{}}
	v.setRoom(wire.Room{Members: []wire.Member{{Key: 1}, {Key: 2}}})
	for key := range wire.Key(4) {
		v.setPing(wire.Latency{Member: key, Micros: 7})
	}
	v.setRoom(wire.Room{Members: []wire.Member{{Key: 2}}})
	if len(v.pings) != 1 || v.pings[2] != 7*time.Microsecond {
		t.Errorf("the pings are %v", v.pings)
	}
}

func TestAChatLogNumbersItsRemarksAndKeepsTheLatest(t *testing.T) {
	var log chatLog
	log.add(wire.Chat{Text: "from no member"}, nil)
	for range keptRemarks + 5 {
		log.add(wire.Chat{Text: "hi\x1b"}, &wire.Member{Key: 3, Name: "Ada"})
	}
	all := log.since(0)
	if len(all) != keptRemarks || all[0] != (Remark{Number: 6, From: Member{ID: 3, Name: "Ada"}, Text: "hi"}) || len(log.since(104)) != 1 {
		t.Errorf("it has %d remarks, from %+v", len(all), all[0])
	}
}

func TestOtherNodesAreNoLessSecureThanTheFirst(t *testing.T) {
	got := safeNodes("https://a.example", []string{"https://a.example", "http://b.example", "https://c.example", "not one"})
	if !slices.Equal(got, []string{"https://c.example"}) {
		t.Errorf("got %v", got)
	}
}
