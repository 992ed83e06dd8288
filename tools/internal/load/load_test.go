package load

import (
	"strings"
	"testing"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
)

func TestABacklogOfJoinsNamesTheRate(t *testing.T) {
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	w := &crowd{Command: &Command{Rate: maxRate, Joins: roomSize}, opts: lobby.Options{Server: srv.URL(), Game: "load", Staging: true}}
	defer w.disperse()
	if l, err := w.measure(t.Context(), roomSize); err != nil || l.P50 <= 0 {
		t.Fatalf("with seats open: %+v, %v", l, err)
	}
	backlog := w.opts
	backlog.LocalPlayers = roomSize
	late, err := lobby.Join(t.Context(), backlog, w.rooms[0].Code())
	if err != nil {
		t.Fatal(err)
	}
	defer late.Leave()
	if _, err := w.measure(t.Context(), roomSize); err == nil || !strings.Contains(err.Error(), "--rate") {
		t.Errorf("with none open: %v", err)
	}
}
