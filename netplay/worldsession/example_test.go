//go:build !js

package worldsession_test

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/worldsession"
)

// A player hosts a world with no server, digs some gold, and leaves.
func ExampleHost() {
	// The saves go to the user's settings folder, which here is a temporary one.
	home, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(home)
	for _, key := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		os.Setenv(key, home)
	}

	dig := func() toyworld.Input { return toyworld.Input{Gold: 3} }
	s := worldsession.Host(context.Background(), toyworld.Game, session.Launch{Name: "Ann"}, worldsession.Hosting{}, dig)
	v := s.Update()
	for ; v.Stage != session.Over; v = s.Update() {
		if v.World != nil && v.World.Hero.Gold == 3 {
			s.Leave()
		}
		time.Sleep(time.Second / 60)
	}
	fmt.Println(v.World.Hero.Gold, v.Saved, v.Err)
	// Output: 3 true <nil>
}
