//go:build !js

package lobby

import (
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/server"
)

func (s site) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func TestARoomStagesPlaysAndPlaysAgain(t *testing.T) {
	s := newSite(t)
	s.opts.Staging, s.opts.Name = true, "Ada"
	ada, public := s.create(RoomSpec{Seats: 4}), s.create(RoomSpec{Seats: 3, Public: true})
	s.opts.Staging, s.opts.Name = false, "Bot"
	bot := s.join(ada)
	s.opts.Name = ""
	watcher := s.watch(ada)
	s.watch(public)
	if rooms, err := List(s.ctx, s.opts); err != nil || len(rooms) != 1 || rooms[0] != (Listing{public.Code(), "Ada", public.Roster().Spec, 2, 1, false, false, false}) {
		t.Errorf("the list is %+v, %v", rooms, err)
	}
	poll.Until(s, "the newcomer has every ping", func() bool {
		return !slices.ContainsFunc(watcher.Roster().Members, func(m Member) bool { return m.Ping == 0 })
	})
	s.ok(bot.Swap(1, 0))
	if <-bot.Refusals() != ErrNotHost || bot.Kick(1) != ErrNotHost {
		t.Error("a guest moved or kicked the host")
	}
	s.ok(ada.SetSpec(RoomSpec{Seats: 2, Options: "duel"}))
	s.ok(ada.Swap(0, 1))

	for round := range 2 {
		poll.Until(s, "the room waits", func() bool { r := ada.Roster(); return !r.Started && r.Spec.Seats == 2 })
		s.ok(ada.SetReady(true))
		first, second := s.wait(bot), s.wait(ada) // the bot marks itself
		if second.Self != 1 || second.Attempt != 0 || second.Setup.Options != "duel" {
			t.Errorf("round %d has %+v", round, second)
		}
		s.talk(first, second)
		s.talk(s.wait(watcher), second)
		ada.Finish()
		poll.Until(s, "the bot hears of it", func() bool { return !bot.Roster().Members[1].InMatch })
		bot.Finish()
		poll.Until(s, "the spectator is back too", func() bool { return !watcher.Roster().Self.InMatch })
	}
	s.ok(ada.Kick(bot.Roster().Self.ID))
	if _, err := bot.Wait(s.ctx); err != ErrKicked {
		t.Errorf("a kicked player got %v", err)
	}
}

func TestChat(t *testing.T) {
	s := newSite(t)
	s.opts.Name = "Ada"
	ada := s.create(RoomSpec{Seats: 2})
	s.opts.Name = ""
	bo := s.join(ada)
	s.ok(ada.Say(" \r\n"))
	s.ok(ada.Say("good\r\nluck"))
	if err := ada.Say("too"); err != ErrTooSoon {
		t.Errorf("a second line gave %v", err)
	}
	s.ok(ada.Emote("gg"))
	for _, r := range []*Room{ada, bo} {
		poll.Until(s, "both have come", func() bool { return len(r.Chat(0)) == 2 })
		from := Member{ID: 1, Name: "Ada", Seats: 1}
		if got := r.Chat(0); got[0] != (Remark{1, from, "good luck", false}) || !slices.Equal(r.Chat(1), []Remark{{2, from, "gg", true}}) {
			t.Errorf("the chat is %+v", got)
		}
	}
}

func (s site) cluster() (nodes [2]*server.Server) {
	store := kvstore.NewMemory()
	for i := range nodes {
		node, err := server.Listen(server.Config{Loopback: true, Store: store})
		s.ok(err)
		s.Cleanup(node.Close)
		nodes[i] = node
	}
	return nodes
}

func TestPlayersMoveToAnotherNode(t *testing.T) {
	s := newSite(t)
	nodes := s.cluster()
	s.opts.Server, s.opts.Direct = nodes[0].URL(), true
	a, seeker := s.create(RoomSpec{Seats: 2}), s.must(Find(s.ctx, s.opts, Queue{}, RoomSpec{Seats: 2}))
	s.opts.Server = nodes[1].URL()
	from, to := s.wait(s.join(a)), s.wait(a)
	for _, r := range []*Room{a, seeker} {
		poll.Until(s, "it knows the other node", func() bool {
			return len(*r.conn.others.Load()) == 1
		})
	}

	nodes[0].Close()
	poll.Until(s, "the host is at the other node", func() bool { return a.Invitation() == nodes[1].URL()+"/?room="+a.Code() })
	s.talk(from, to)
	s.talk(s.wait(s.watch(a)), to)
	found := s.must(Find(s.ctx, s.opts, Queue{}, RoomSpec{Seats: 2}))
	s.talk(s.wait(found), s.wait(seeker))
}

func TestACrowdIsMatchedIntoTeams(t *testing.T) {
	s := newSite(t)
	nodes := s.cluster()
	rooms, entered := make([]*Room, 16), make(chan error)
	for i := range rooms {
		go func() { // all at once, so that many open a search of their own
			opts := Options{Server: nodes[i%2].URL(), Game: "pong", Name: "Bot"}
			var err error
			rooms[i], err = Find(s.ctx, opts, Queue{Name: "2v2"}, RoomSpec{Seats: 4, Team: 0b0011})
			entered <- err
		}()
	}
	for range rooms {
		s.ok(<-entered)
	}
	seats := map[string]bool{}
	for _, r := range rooms {
		t.Cleanup(r.Leave)
		poll.Until(s, "it has a match", func() bool { return r.Roster().Started })
		seats[fmt.Sprint(r.Code(), r.Roster().Self.Seats)] = true
	}
	poll.Until(s, "there are four matches and no searches", func() bool {
		a, b := nodes[0].Stats(), nodes[1].Stats()
		return a.PlayingRooms+b.PlayingRooms == 4 && a.SearchingRooms+b.SearchingRooms == 0
	})
	if len(seats) != len(rooms) {
		t.Errorf("the seats are %v", seats)
	}
}
