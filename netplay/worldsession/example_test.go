//go:build !js

package worldsession_test

import (
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/worldsession"
)

// This hosts a world for an hour, and prints its invitation.
func ExampleHost() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	how := worldsession.Hosting{Servers: []string{session.DefaultServer}}
	s := worldsession.Host(ctx, toyworld.Game, session.Launch{Name: "Ann"}, how, func() toyworld.Input { return toyworld.Input{} })
	for v := s.Update(); v.Stage != session.Over; v = s.Update() {
		if room := v.Rooms[0].Open; room != nil {
			fmt.Println(room.Invitation())
			break
		}
		time.Sleep(time.Second / 60)
	}
	s.Wait()
}
