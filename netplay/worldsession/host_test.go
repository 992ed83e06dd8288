//go:build !js

package worldsession

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
)

type toySession = Session[toyworld.Hero, toyworld.Input, toyworld.Look]

// machine gives the test a settings folder of its own, and returns that of the game.
func machine(t *testing.T) string {
	home := t.TempDir()
	for _, key := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(key, home)
	}
	dir, _ := os.UserConfigDir()
	return filepath.Join(dir, "retick", toyworld.Game.Name)
}

func listen(t *testing.T) *server.Server {
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv
}

func host(t *testing.T, passphrase string, in toyworld.Input, servers ...string) *toySession {
	launch := session.Launch{Profile: "host", Loopback: true, Entry: session.Entry{Passphrase: passphrase}}
	s := Host(t.Context(), toyworld.Game, launch, Hosting{Servers: servers}, func() toyworld.Input { return in })
	t.Cleanup(s.Wait)
	return s
}

func join(t *testing.T, profile string, room *lobby.Room, passphrase string, gold int64) *toySession {
	launch := session.Launch{Profile: profile, Name: profile, Loopback: true, Entry: session.Entry{Text: room.Invitation(), Passphrase: passphrase}}
	s := Join(t.Context(), toyworld.Game, launch, "", func() toyworld.Input { return toyworld.Input{Gold: gold} })
	t.Cleanup(s.Wait)
	return s
}

func awaitRoom(t *testing.T, s *toySession, index int) *lobby.Room {
	poll.Until(t, "the room opens", func() bool { return s.Update().Rooms[index].Open != nil })
	return s.Update().Rooms[index].Open
}

func awaitGold(t *testing.T, s *toySession, gold int64) *world.View[toyworld.Hero, toyworld.Look] {
	t.Helper()
	poll.Until(t, "the hero has its gold", func() bool {
		v := s.Update()
		if v.Stage == session.Over {
			t.Fatal(v.Err)
		}
		return v.World != nil && v.World.Hero.Gold == gold
	})
	return s.Update().World
}

func awaitEnd(t *testing.T, s *toySession, want error) *View[toyworld.Hero, toyworld.Look] {
	t.Helper()
	poll.Until(t, "the session ends", func() bool { return s.Update().Stage == session.Over })
	v := s.Update()
	if !errors.Is(v.Err, want) {
		t.Errorf("it ended with %v, want %v", v.Err, want)
	}
	return v
}

func TestAWorldNeedsNoServerAndResumes(t *testing.T) {
	machine(t)
	first := host(t, "", toyworld.Input{Gold: 4})
	seed := awaitGold(t, first, 4).Seed
	first.Leave()
	if !awaitEnd(t, first, nil).Saved {
		t.Error("it was not saved")
	}
	gone := listen(t)
	gone.Close()
	second := host(t, "", toyworld.Input{}, gone.URL())
	poll.Until(t, "the room fails", func() bool { return errors.Is(second.Update().Rooms[0].Err, lobby.ErrUnreachable) })
	if v := awaitGold(t, second, 4); v.Seed != seed || v.Hero.Story != 4 {
		t.Errorf("it came back with the seed %d for %d, and %+v", v.Seed, seed, v.Hero)
	}
}

func TestGuestsComeByTwoServersAndKeepTheirHeroes(t *testing.T) {
	machine(t)
	near := listen(t)
	h := host(t, "open sesame", toyworld.Input{}, listen(t).URL(), near.URL())
	far, lan := awaitRoom(t, h, 0), awaitRoom(t, h, 1)
	awaitEnd(t, join(t, "ann", far, "", 0), lobby.ErrLocked)
	awaitEnd(t, join(t, "ann", far, "wrong", 0), lobby.ErrWrongPassphrase)
	if _, err := lobby.Watch(t.Context(), lobby.Options{Game: "a match of the same game"}, far.Invitation()); !errors.Is(err, lobby.ErrHosted) {
		t.Errorf("watching gives %v", err)
	}

	ann, bo := join(t, "ann", far, "open sesame", 3), join(t, "bo", lan, "open sesame", 7)
	awaitGold(t, ann, 3)
	awaitGold(t, bo, 7)
	poll.Until(t, "all three meet", func() bool { return len(ann.Update().World.Members) == 3 })
	if err := far.Kick(far.Roster().Members[1].ID); err != nil {
		t.Fatal(err)
	}
	awaitEnd(t, ann, lobby.ErrKicked)
	awaitEnd(t, join(t, "ann", far, "open sesame", 0), lobby.ErrKicked)

	near.Close() // which Bo's link outlives
	h.Leave()
	if !awaitEnd(t, bo, hosted.ErrHostLeft).Saved {
		t.Error("Bo's hero was not saved")
	}
	awaitEnd(t, h, nil)
	awaitEnd(t, join(t, "cy", far, "open sesame", 0), lobby.ErrNoRoom)
	awaitGold(t, join(t, "bo", awaitRoom(t, host(t, "", toyworld.Input{}, far.Server()), 0), "", 0), 7)
}

func TestAFaultEndsTheSessionAndLeavesTheSaves(t *testing.T) {
	dir := machine(t)
	broken := host(t, "", toyworld.Input{Panic: true})
	poll.Until(t, "the panic", func() bool { return broken.Update().Stage == session.Over })
	if _, is := errors.AsType[*sim.PanicError](broken.Update().Err); !is {
		t.Errorf("a panic in the rules gives %v", broken.Update().Err)
	}
	for _, name := range []string{"world-host.save", "hero-host.save"} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("scrawl"), 0o600); err != nil {
			t.Fatal(err)
		}
		s := host(t, "", toyworld.Input{})
		poll.Until(t, "the refusal", func() bool { return s.Update().Stage == session.Over })
		if left, _ := os.ReadFile(path); !strings.Contains(s.Update().Message(), path) || string(left) != "scrawl" {
			t.Errorf("a damaged %s gives %q, and is now %q", name, s.Update().Message(), left)
		}
		os.Remove(path)
	}
}
