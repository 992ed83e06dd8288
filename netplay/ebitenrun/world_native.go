//go:build !js

package ebitenrun

import (
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/netplay/worldsession"
)

// HostWorld is [worldsession.Host] for a game that [Run] runs, which saves and closes the world
// when the window closes. A browser cannot host.
func HostWorld[H any, I, L comparable](game world.Game[H, I, L], launch Launch, how worldsession.Hosting, input func() I) *WorldSession[H, I, L] {
	s := worldsession.Host(process, game, launch, how, input)
	sessions.Go(s.Wait)
	return s
}
