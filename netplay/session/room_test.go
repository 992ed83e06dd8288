//go:build !js

package session

import (
	"io"
	"net"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/ticket"
	"github.com/retick/retick/sim"
)

// crash ends a running session as a killed process does: with no farewell, and
// with its ticket left behind.
func (s site) crash(launch Launch, meanwhile func(*screen), changes ...func(*tallyConfig)) {
	s.Helper()
	w, launch := new(screen), s.here(launch)
	w.Session = newSession(s.Context(), s.config(w, changes...), launch.Delay)
	w.done = make(chan struct{})
	f := newRoomPlace(w.cfg, launch)
	go func() {
		defer close(w.done)
		err := f.enter(w.ctx, twoSeats)
		if err == nil {
			err = w.run(f, launch)
		}
		w.end(err)
	}()
	meanwhile(w)
	w.mu.Lock()
	if w.match != nil {
		w.match.err = lobby.ErrClosed // so it takes no further step
	}
	w.mu.Unlock()
	f.room.Close()
	w.Wait()
	f.held.Release()
}

// restart makes the tickets so far an earlier process's. No test that calls it is parallel.
func restart() { processStart = time.Now().Add(time.Nanosecond) }

func TestSeatIsTakenBack(t *testing.T) {
	t.Parallel()
	for name, again := range map[string]func(site, Launch) *screen{
		"by the same launch": func(s site, launch Launch) *screen { return s.online(launch) },
		"under another name": func(s site, launch Launch) *screen {
			launch.Name = "Robert"
			return s.online(launch)
		},
		"by the profile alone": func(s site, launch Launch) *screen {
			ticket.Claim(s.game.Name, func(ticket.Ticket) bool { return true }).Destroy()
			return s.online(launch)
		},
		"from a menu": func(s site, _ Launch) *screen { return s.resume() },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			host := s.waiting(Launch{Name: "Ann"})
			launch := Launch{Name: "Bo", Entry: Entry{Way: Join, Text: host.Code}}
			s.crash(launch, func(guest *screen) {
				s.reach(Running, host, guest)
				guest.pad.Observe(0, 7)
				until(t, "the guest has scored", func() bool { return host.Confirmed.Sum[1] > 0 && host.Confirmed.Held[1] == 0 }, host, guest)
			})

			guest := again(s, launch)
			if guest == nil {
				t.Fatal("no ticket was found")
			}
			s.reach(Running, guest)
			if guest.View.Resumed == (name == "by the profile alone") || guest.Status.Local != sim.SeatsOf(1) || guest.Confirmed.Sum != host.Confirmed.Sum {
				t.Errorf("came back to %+v with state %+v", *guest.View, *guest.Confirmed)
			}
			guest.pad.Observe(2, 0)
			until(t, "the guest is in control", func() bool { return host.Confirmed.Held[1] == 2 }, host, guest)
			if name := guest.Roster.Self.Name; name != "Bo" {
				t.Errorf("came back as %q", name)
			}
		})
	}
}

func TestCreatorReturnsToItsRoomOnlyInANewProcess(t *testing.T) {
	s := newHome(t).serve()
	var code string
	s.crash(Launch{}, func(w *screen) {
		s.reach(Waiting, w)
		code = w.Code
	})
	if w := s.waiting(Launch{}); w.Code == code || w.View.Resumed {
		t.Errorf("a second room in one process is %s again", code)
	}
	restart()
	if w := s.waiting(Launch{}); w.Code != code || !w.View.Resumed {
		t.Errorf("a new process is in room %s, not %s", w.Code, code)
	}
}

func TestTicketOfAMatchThatIsOver(t *testing.T) {
	abandoned := func(s site) (code string) {
		s.crash(Launch{}, func(host *screen) {
			s.reach(Waiting, host)
			guest := s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}})
			s.reach(Running, host, guest)
			guest.Leave()
			guest.Wait()
			code = host.Code
		})
		restart()
		return code
	}
	for name, again := range map[string]func(site) *screen{
		"the same launch": func(s site) *screen { return s.online(Launch{}) },
		"a menu":          site.resume,
		"an invitation": func(s site) *screen {
			held := ticket.Claim(s.game.Name, func(ticket.Ticket) bool { return true })
			held.Destroy()
			return s.online(Launch{Entry: Entry{Way: Join, Text: held.Code}})
		},
	} {
		t.Run("leads back to its room from "+name, func(t *testing.T) {
			s := newHome(t).serve()
			code := abandoned(s)
			w := again(s)
			until(t, "the host is told", func() bool { return w.Abandoned && w.View.Stage == Waiting || w.View.Stage == Over }, w)
			if w.Code != code || w.View.Stage != Waiting {
				t.Fatalf("the host of %s is at stage %d in %q: %v", code, w.View.Stage, w.Code, w.Err)
			}
			s.reach(Running, w, s.online(Launch{Entry: Entry{Way: Join, Text: w.Invitation}}))
		})
	}
}

func TestAHostWhoseOpponentHadVanishedKeepsTheRoom(t *testing.T) {
	s := newSite(t)
	var code string
	s.crash(Launch{DropAfter: 500 * time.Millisecond, Countdown: 500 * time.Millisecond}, func(host *screen) {
		s.reach(Waiting, host)
		code = host.Code
		s.crash(Launch{Entry: Entry{Way: Join, Text: code}, Profile: "guest"}, func(guest *screen) { s.reach(Running, host, guest) })
		until(t, "the host plays on alone", func() bool { return host.Status.Absent != 0 }, host)
		from := host.Status.Frame
		until(t, "the match has gone on", func() bool { return host.Status.Frame > from+30 }, host)
	})
	w := s.resume()
	s.reach(Waiting, w)
	if w.Code != code || !w.Abandoned {
		t.Errorf("the host of %s came back to %+v", code, *w.View)
	}
}

func TestSeatIsKeptWhileTheOthersHaveLostTheServer(t *testing.T) {
	defer func(wait time.Duration) { othersWait = wait }(othersWait)
	othersWait = 50 * time.Millisecond
	s := newHome(t).serve()
	s.crash(Launch{}, func(host *screen) {
		s.reach(Waiting, host)
		guest, err := lobby.Join(t.Context(), lobby.Options{Server: s.server.URL(), Game: s.game.Name, Version: s.game.Version()}, host.Code)
		if err != nil {
			t.Fatal(err)
		}
		until(t, "the match is set up", func() bool { return host.Status.WaitingFor != 0 }, host)
		guest.Close()
	})
	for range 2 {
		s.fails(s.resume(), lobby.ErrNoRoute)
	}
}

func TestTicketIsNeitherSharedNorKeptAfterLeaving(t *testing.T) {
	s := newSite(t)
	w := s.waiting(Launch{})
	if s.resume() != nil {
		t.Fatal("a second window took a ticket that is in use")
	}
	w.Leave()
	s.reach(Over, w)
	if s.resume() != nil {
		t.Error("a seat that was given up has a ticket")
	}
}

func TestTicketOutlastsAnUnreachableServer(t *testing.T) {
	s := newSite(t)
	s.crash(Launch{}, func(w *screen) { s.reach(Waiting, w) })
	s.server.Close()
	for try := range 2 {
		w := s.resume()
		if w == nil {
			t.Fatalf("try %d found no ticket", try)
		}
		s.fails(w, lobby.ErrUnreachable)
	}
}

func TestWhichTicketFits(t *testing.T) {
	const server, other = "http://127.0.0.1:1", "http://127.0.0.1:2"
	held := ticket.Ticket{Server: server, Code: "K7PM", Name: "Bo", Role: ticket.Guest}
	for launch, want := range map[Launch]bool{
		{Server: server, Name: "Bo", Entry: Entry{Way: Join, Text: " k7pm"}}:               true,
		{Server: other, Name: "Bo", Entry: Entry{Way: Join, Text: server + "/?room=K7PM"}}: true,
		{Server: server, Name: "Bo", Entry: Entry{Way: Join, Text: other + "/?room=K7PM"}}: false,
		{Server: other, Name: "Bo", Entry: Entry{Way: Join, Text: "K7PM"}}:                 false,
		{Server: server, Name: "Ann", Entry: Entry{Way: Join, Text: "K7PM"}}:               true,
		{Server: server, Profile: "Ann", Entry: Entry{Way: Join, Text: "K7PM"}}:            false,
		{Server: server, Name: "Bo", Entry: Entry{Way: Join, Text: "CCCC"}}:                false,
		{Server: server, Name: "Bo", Entry: Entry{Way: Watch, Text: "K7PM"}}:               false,
		{Server: server, Name: "Bo"}: false,
	} {
		if got := launch.fits(held); got != want {
			t.Errorf("%+v: got %v, want %v", launch, got, want)
		}
	}
}

func TestARankedSeatIsTakenBackByItsInvitation(t *testing.T) {
	s := newRankedSite(t)
	ann := s.online(Launch{Entry: Entry{Way: Ranked, Text: "1v1"}, Profile: "ann"})
	first := s.online(Launch{Entry: Entry{Way: Ranked, Text: "1v1"}, Profile: "bo"})
	s.reach(Running, ann, first)

	// The server has not noticed that the first window is gone, and the second has no ticket.
	bo := s.online(Launch{Entry: Entry{Way: Join, Text: first.Invitation}, Profile: "bo"})
	s.fails(first, lobby.ErrReplaced)
	s.reach(Running, bo, ann)
	bo.pad.Observe(1, 0)
	until(t, "the match is rated", func() bool { return bo.Roster.Results != nil }, ann, bo)
	for _, r := range bo.Roster.Results {
		if (r.Member == bo.Roster.Self.ID) != (r.Outcome == lobby.Won) {
			t.Errorf("Bo played to a win, and the results are %+v", bo.Roster.Results)
		}
	}
}

// slowUplink returns another address for the server, at which all that a client sends
// arrives 200 ms late.
func (s site) slowUplink() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { listener.Close() })
	forward := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", s.server.Addr().String())
		if err != nil {
			return
		}
		defer server.Close()
		go func() {
			_, _ = io.Copy(client, server)
			client.Close()
		}()
		for data := make([]byte, 1<<16); err == nil; {
			var n int
			n, err = client.Read(data)
			<-time.After(200 * time.Millisecond)
			_, _ = server.Write(data[:n])
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go forward(client)
		}
	}()
	return "http://" + listener.Addr().String()
}

// The guest's request to join overtakes whatever the host has sent and not waited for.
func TestARoomThatShowsAsWaitingTakesAGuest(t *testing.T) {
	s := newSite(t)
	host := s.waiting(Launch{Server: s.slowUplink()})
	if err := host.Room().Start(); err != nil {
		t.Fatal(err)
	}
	s.reach(Running, host)
	host.Finish()
	until(t, "the host is back in the room", func() bool { return host.View.Stage == Waiting }, host)
	s.reach(Running, s.online(Launch{Entry: Entry{Way: Join, Text: host.Code}}))
}

func TestAMachineIsBackInItsRoomOnceTheServerKnows(t *testing.T) {
	back, playing := lobby.Member{Seats: 1}, lobby.Member{Seats: 2, InMatch: true}
	for name, c := range map[string]struct {
		roster lobby.Roster
		want   bool
	}{
		"no match":             {lobby.Roster{Online: true, Members: []lobby.Member{back}}, true},
		"in the match":         {lobby.Roster{Online: true, Started: true, Self: playing, Members: []lobby.Member{playing}}, false},
		"another plays on":     {lobby.Roster{Online: true, Started: true, Members: []lobby.Member{back, playing}}, true},
		"the server is behind": {lobby.Roster{Online: true, Started: true, Members: []lobby.Member{back}}, false},
		"the server is lost":   {lobby.Roster{Started: true, Members: []lobby.Member{back}}, true},
		"a rating is to come":  {lobby.Roster{Online: true, Started: true, Ranked: true, Members: []lobby.Member{back}}, true},
	} {
		if got := backInRoom(&c.roster); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
