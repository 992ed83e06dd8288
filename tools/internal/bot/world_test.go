package bot

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/world"
)

func (r *running) hunted(want error) (h hunt) {
	r.t.Helper()
	r.ends(want)
	if err := json.Unmarshal(r.out.Bytes(), &h); err != nil {
		r.t.Fatal(err)
	}
	return h
}

func TestWorldBotHuntsAndKeepsItsProgress(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	srv, err := server.Listen(server.Config{Loopback: true, Games: []server.Game{server.World(game.World())}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)

	c := Command{Server: srv.URL(), World: true, Line: 3, Hero: "vesper", Profile: "hunter", Kills: 1}
	first := start(t, c).hunted(nil)
	if !first.OK || first.Line != 3 || first.Kills < 1 || first.Score == 0 || !first.Saved {
		t.Fatalf("the first run gave %+v", first)
	}

	c.Kills, c.Ticks = 0, 1
	if again := start(t, c).hunted(nil); again.Kills != 0 {
		t.Errorf("a run of one tick counts an earlier run's kills: %+v", again)
	}

	c.Ticks = 0
	second := start(t, c)
	second.says("line 3: ")
	third := start(t, c)
	second.hunted(world.ErrReplaced)
	third.says("line 3: ")
	third.stop()
	if got := third.hunted(nil); got.Score < first.Score || !got.Saved {
		t.Errorf("after %+v, it came back to %+v", first, got)
	}
}

func TestWorldBotOutlastsARestart(t *testing.T) {
	t.Parallel()
	cfg := server.Config{Loopback: true, Games: []server.Game{server.World(game.World())}}
	listen := func() *server.Server {
		srv, err := server.Listen(cfg)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(srv.Close)
		return srv
	}
	srv := listen()
	bot := start(t, Command{Server: srv.URL(), World: true, Line: 3})
	bot.says("line 3: ")
	cfg.Addr = srv.Addr().String()
	srv.Close()
	bot.says("the server ")
	listen()
	bot.says("line 3: ")
	bot.stop()
	if got := bot.hunted(nil); !got.Saved {
		t.Errorf("it ended with %+v", got)
	}
}

func TestWorldBotSaysThatAServerHasNoWorld(t *testing.T) {
	if got := start(t, Command{Server: serve(t), World: true}).hunted(lobby.ErrNoWorld); got.OK {
		t.Errorf("it printed %+v", got)
	}
}

func TestWorldFlagsAreChecked(t *testing.T) {
	for says, c := range map[string]Command{
		"need --world":      {Join: "ABCD", Line: 2},
		"give 1 to 999":     {World: true, Line: 1000},
		"are for matches":   {World: true, Record: "file"},
		"kestrel, bram":     {World: true, Hero: "gandalf"},
		"--ranked needs --": {World: true, Ranked: true},
		"<nil>":             {World: true, Hero: " BRAM "},
	} {
		c.Server = "localhost:1"
		if err := c.Validate(); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%+v gives %v, want %q", c, err, says)
		}
	}
}
