//go:build !js

package lobby

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/sim"
)

func TestFullRoomStartsWithOneConfig(t *testing.T) {
	s := newSite(t)
	s.opts.Name = " Zoë\n"
	a := s.create(RoomSpec{Seats: 6, Players: 4, Options: "raid"})
	couch := Options{Game: "pong", LocalPlayers: 2, Loopback: true}
	b := s.must(Join(s.ctx, couch, a.Invitation()))
	s.refused(ErrFull)(Join(s.ctx, couch, a.Invitation()))
	s.opts.Name = "Cy"
	c := s.must(Join(s.ctx, s.opts, strings.ToLower(a.Code()[:2]+" "+a.Code()[2:])))

	configs := []netplay.Config{s.wait(a), s.wait(b), s.wait(c)}
	for id, cfg := range configs {
		want := netplay.Config{
			Setup:     sim.Setup{Seed: configs[0].Setup.Seed, Seats: 6, Options: "raid"},
			Machines:  []sim.SeatSet{0b0001, 0b0110, 0b1000},
			Self:      netplay.PeerID(id),
			Transport: cfg.Transport,
		}
		timed := cfg.Stopwatch != nil
		cfg.Stopwatch = nil
		if !reflect.DeepEqual(cfg, want) || cfg.Setup.Seed == 0 || !timed {
			t.Errorf("got %+v, want %+v", cfg, want)
		}
		s.talk(cfg, configs[(id+1)%3])
	}
	if got := c.Roster(); !got.Started || len(got.Members) != 3 || got.Members[0].Name != "Zoë" || !got.Members[0].Host {
		t.Errorf("the roster is %+v", got)
	}
}

func TestRefusals(t *testing.T) {
	s := newSite(t)
	room := s.create(RoomSpec{Seats: 1})
	other := s.opts
	other.Game = "chess"
	wrong := "AAAA"
	if room.Code() == wrong {
		wrong = "BBBB"
	}
	s.refused(ErrNoRoom)(Join(s.ctx, s.opts, wrong))
	s.refused(ErrFull)(Join(s.ctx, s.opts, room.Code()))
	s.refused(ErrWrongGame)(Watch(s.ctx, other, room.Code()))
	s.refused(ErrWrongGame)(Resume(s.ctx, other, room.Token()))
	s.refused(ErrBadToken)(Resume(s.ctx, s.opts, room.Code()+strings.Repeat("A", 26)))
	s.refused(ErrBadToken)(Resume(s.ctx, s.opts, ""))
	s.refused(ErrBadAddress)(Join(s.ctx, Options{Game: "pong"}, wrong))
	if _, err := Create(s.ctx, s.opts, RoomSpec{Seats: 9}); err == nil || !strings.Contains(err.Error(), "RoomSpec.Seats") {
		t.Errorf("nine seats gave %v", err)
	}

	poll.Until(s, "guesses are refused", func() bool {
		_, err := Join(s.ctx, s.opts, wrong)
		return err == ErrRateLimit
	})
	s.resume(room) // a neighbour's guesses do not lock a player out
}

func TestUnreachableServers(t *testing.T) {
	s := newSite(t)
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	stranger := httptest.NewServer(http.NotFoundHandler())
	defer stranger.Close()
	for _, address := range []string{mute.Addr().String(), stranger.URL} {
		s.refused(ErrUnreachable)(Join(s.ctx, Options{Server: address, Game: "pong", Timeout: 100 * time.Millisecond}, "AAAA"))
	}
	cancelled, cancel := context.WithCancel(s.ctx)
	cancel()
	s.refused(context.Canceled)(Join(cancelled, s.opts, "AAAA"))
}

func TestBehindAPathPrefix(t *testing.T) {
	s := newSite(t)
	target, _ := url.Parse(s.server.URL())
	proxy := httptest.NewServer(http.StripPrefix("/play", httputil.NewSingleHostReverseProxy(target)))
	t.Cleanup(proxy.Close)
	s.opts.Server = proxy.URL + "/play/"
	a := s.create(RoomSpec{Seats: 2})
	b := s.must(Join(s.ctx, Options{Game: "pong", Loopback: true}, a.Invitation()))
	s.talk(s.wait(a), s.wait(b))
}

func TestEarlyStartAndLateJoin(t *testing.T) {
	s := newSite(t)
	a := s.create(RoomSpec{Seats: 3, LateJoin: true})
	b := s.join(a)
	if err := b.Start(); err != ErrNotHost {
		t.Errorf("a guest's start gave %v", err)
	}
	if err := a.Start(); err != nil {
		t.Fatal(err)
	}
	first := s.wait(b)
	late := s.wait(s.join(a))
	if first.Vacant != 0b100 || late.Vacant != first.Vacant || !slices.Equal(late.Machines, first.Machines) || late.Self != 2 || late.Attempt != 1 {
		t.Errorf("a first process has %+v and the latecomer %+v", first, late)
	}
	s.talk(first, late)

	// The code outlives its creator, whose place goes to the next to come.
	a.Leave()
	s.refused(ErrBadToken)(Resume(s.ctx, s.opts, a.Token()))
	heir := s.wait(s.join(a))
	if heir.Self != 0 || heir.Attempt != 1 {
		t.Errorf("the heir has %+v", heir)
	}
	s.talk(heir, late)

	closed := s.create(RoomSpec{Seats: 2})
	if err := closed.Start(); err != nil {
		t.Fatal(err)
	}
	s.wait(closed)
	s.refused(ErrStarted)(Join(s.ctx, s.opts, closed.Code()))
	closed.Leave()
	s.refused(ErrNoRoom)(Join(s.ctx, s.opts, closed.Code()))
}

func TestResume(t *testing.T) {
	s := newSite(t)
	a := s.resume(s.create(RoomSpec{Seats: 2}))
	b := s.join(a)
	other := s.wait(b)
	if cfg := s.wait(a); cfg.Attempt != 0 {
		t.Errorf("a first process that reloaded before the start has attempt %d", cfg.Attempt)
	}

	second := s.resume(a)
	poll.Until(s, "the older process is told", func() bool { return a.Err() == ErrReplaced })
	s.talk(s.wait(second), other)

	second.Close()
	s.refused(ErrFull)(Join(s.ctx, s.opts, a.Code()))
	third := s.wait(s.resume(a))
	if third.Self != 0 || third.Attempt != 2 || third.Setup != other.Setup {
		t.Errorf("the third process has %+v", third)
	}
	s.talk(third, other)

	b.Leave()
	if _, err := s.resume(a).Wait(s.ctx); err != ErrAlone {
		t.Errorf("returning to an empty match gave %v", err)
	}
}

func TestWaitGivesUpOnPlayersWhoAreGone(t *testing.T) {
	s := newSite(t)
	a := s.create(RoomSpec{Seats: 2})
	s.join(a).Close()
	back := s.resume(a)
	back.opts.Timeout = 20 * time.Millisecond
	if _, err := back.Wait(s.ctx); err != ErrNoRoute {
		t.Errorf("got %v", err)
	}
}

func TestAFirstProcessWithNoRouteDoesNotPlayAlone(t *testing.T) {
	s := newSite(t)
	a := s.create(RoomSpec{Seats: 2})
	b := s.join(a)
	poll.Until(s, "the match starts", func() bool { return playing(a) != nil && playing(b) != nil })
	playing(a).mesh.Close()
	poll.Until(s, "there is no link", func() bool { return !playing(b).mesh.Up(0) })

	// One of the two always runs out of time first, and goes.
	a.opts.Timeout, b.opts.Timeout = 470*time.Millisecond, 500*time.Millisecond
	first := make(chan error)
	go func() {
		_, err := a.Wait(s.ctx)
		a.Close()
		first <- err
	}()
	_, second := b.Wait(s.ctx)
	if first := <-first; first != ErrNoRoute || second != ErrNoRoute {
		t.Errorf("got %v and %v", first, second)
	}
}

func TestDroppedSocketDisturbsNothing(t *testing.T) {
	s := newSite(t)
	a := s.create(RoomSpec{Seats: 2})
	b := s.join(a)
	from, to := s.wait(a), s.wait(b)

	// A new link would lose this packet.
	from.Transport.Send(to.Self, netplay.Reliable, []byte("before"))
	for _, r := range []*Room{a, b} {
		old := dropSocket(r)
		poll.Until(s, "the socket is back", func() bool {
			return r.conn.sock.Load() != old && r.conn.online()
		})
		if cfg := s.wait(r); cfg.Attempt != 0 {
			t.Errorf("the attempt became %d", cfg.Attempt)
		}
	}
	poll.Until(s, "the packet is read", func() bool {
		p, _ := to.Transport.Receive()
		return string(p.Data) == "before"
	})
	s.talk(s.wait(s.watch(a)), from) // signalling works again
}

func TestServerDeath(t *testing.T) {
	s := newSite(t)
	a, waiting := s.create(RoomSpec{Seats: 2}), s.create(RoomSpec{Seats: 2})
	b := s.join(a)
	from, to := s.wait(a), s.wait(b)

	s.server.Close()
	poll.Until(s, "both are offline", func() bool { return !a.Roster().Online && !b.Roster().Online })
	s.talk(from, to)

	restarted, err := server.Listen(server.Config{Addr: s.server.Addr().String(), Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	defer restarted.Close()
	if _, err := waiting.Wait(s.ctx); err != ErrClosed {
		t.Errorf("a waiting room on a restarted server gave %v", err)
	}
	a.tasks.Wait() // until it learns that the new server has no such room
	if a.Err() != nil {
		t.Errorf("the match's room ended with %v", a.Err())
	}
	from.Transport.Send(to.Self, netplay.Reliable, []byte("after"))
	poll.Until(s, "the packet is read", func() bool {
		p, _ := to.Transport.Receive()
		return string(p.Data) == "after"
	})
}

func TestSpectatorFollowsThePlayers(t *testing.T) {
	s := newSite(t)
	a := s.create(RoomSpec{Seats: 3})
	watcher := s.watch(a)
	b, c := s.join(a), s.join(a)
	view := s.wait(watcher)
	if view.Self != netplay.FirstSpectator || view.Attempt != 1 || view.Transport.Up(1) || view.Transport.Up(2) {
		t.Errorf("the spectator has %+v, or more than one link", view)
	}
	s.talk(view, s.wait(a))

	second, third := s.wait(b), s.wait(c)
	a.Leave()
	s.talk(view, second)

	// This player still answers the server, so only the spectator can tell.
	playing(b).mesh.Close()
	s.talk(view, third)
}

func TestUnknownRefusalIsQuoted(t *testing.T) {
	if err := refused(wire.Message{Error: "new\x1b"}); !strings.Contains(err.Error(), `"new\x1b"`) {
		t.Errorf("an unknown refusal reads %q", err)
	}
}
