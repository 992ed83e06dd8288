package serverless_test

import (
	"context"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/serverless"
	"github.com/retick/retick/netplay/session"
)

// platform stands for a store's own lobbies and relay.
type platform interface {
	// meet creates the lobby of a code, or enters it, and waits until it is full.
	meet(ctx context.Context, code string, players int) (_ netplay.Transport, self netplay.PeerID, _ error)
	leave()
}

func ExampleFinder() {
	var store platform
	var launch session.Launch
	launch.Finder = serverless.Finder(func(ctx context.Context, r session.Request) (serverless.Links, error) {
		transport, self, err := store.meet(ctx, r.Launch.Entry.Text, r.Spec.Players)
		return serverless.Links{Transport: transport, Self: self, Machines: r.Spec.Players, Close: store.leave}, err
	})
	// Give launch to session.Online, or to ebitenrun as App.Launch.
}
