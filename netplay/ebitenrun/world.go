package ebitenrun

import (
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/netplay/worldsession"
)

// These are package worldsession's.
type (
	WorldSession[H any, I, L comparable] = worldsession.Session[H, I, L]
	WorldView[H any, L comparable]       = worldsession.View[H, L]
)

// EnterWorld is [worldsession.Enter] for a game that [Run] runs, which leaves the world when the
// window closes. Feed input from a [Pad], since it may be called on another goroutine.
func EnterWorld[H any, I, L comparable](game world.Game[H, I, L], launch Launch, visit lobby.Visit, input func() I) *WorldSession[H, I, L] {
	s := worldsession.Enter(process, game, launch, visit, input)
	sessions.Go(s.Wait)
	return s
}

// JoinWorld is [worldsession.Join] in the same way.
func JoinWorld[H any, I, L comparable](game world.Game[H, I, L], launch Launch, options string, input func() I) *WorldSession[H, I, L] {
	s := worldsession.Join(process, game, launch, options, input)
	sessions.Go(s.Wait)
	return s
}
