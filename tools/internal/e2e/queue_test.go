//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/retick/retick/game"
	rooms "github.com/retick/retick/netplay/lobby/server"
)

// serveShortLadder runs a server whose ranked duels have short rounds and no draft.
func serveShortLadder(t *testing.T) *server {
	arena := rooms.Ranked(game.New(), rooms.Ladder{Name: "1v1", Seats: 2, Team: 0b01, Options: "duel time=15 heroes=Kestrel,Bram"})
	srv, err := rooms.Listen(rooms.Config{Loopback: true, Games: []rooms.Game{arena}})
	check(t, err)
	t.Cleanup(srv.Close)
	return &server{&process{t: t}, srv.URL()}
}

type rated struct {
	Outcome string `json:"outcome"`
	Rating  int    `json:"rating"`
	Change  int    `json:"rating_change"`
}

// rated waits for a ranked bot to end well.
func (b bot) rated() (r rated) {
	b.t.Helper()
	b.result(2 * patience)
	check(b.t, json.Unmarshal([]byte(b.stdout.tail()), &r))
	return r
}

func TestRankedBotsReachOneResultAcrossARestart(t *testing.T) {
	t.Parallel()
	s := serveShortLadder(t)
	seat := []string{"--queue", "1v1", "--ranked", "--resume", filepath.Join(t.TempDir(), "seat")}
	ann, bo := s.bot("Ann", seat[:3]...), s.bot("Bo", seat...)
	bo.after(&bo.stderr, "playing: ")
	bo.kill()
	back := s.bot("Bo", seat...)
	one, other := ann.rated(), back.rated()
	if want := map[string]string{"won": "lost", "lost": "won", "drew": "drew"}[one.Outcome]; other.Outcome != want || one.Change != -other.Change {
		t.Errorf("Ann has %+v, and Bo %+v", one, other)
	}
}

func TestARankedBotBeatsOneWhoNeverComesBack(t *testing.T) {
	t.Parallel()
	s := serveShortLadder(t)
	ann, bo := s.bot("Ann", "--queue", "1v1", "--ranked"), s.bot("Bo", "--queue", "1v1", "--ranked")
	bo.after(&bo.stderr, "playing: ")
	bo.kill()
	if r := ann.rated(); r.Outcome != "won" || r.Change <= 0 {
		t.Errorf("Ann has %+v", r)
	}
}

func TestAWatchingBotEndsWellWhenThePlayersDo(t *testing.T) {
	t.Parallel()
	s := serve(t)
	code := s.bot("Ann", "--create", "duel", "--ticks", "120").room()
	cy := s.bot("Cy", "--watch", code)
	cy.room()
	s.bot("Bo", "--join", code, "--ticks", "120").result(patience)
	if seen := cy.result(patience); seen.Frame < 100 {
		t.Errorf("the spectator saw %+v", seen)
	}
}
