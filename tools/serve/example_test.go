package serve_test

import (
	"github.com/retick/retick/game/examples/sumo/rules"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/tools/serve"
)

// The rules are a package of their own, so the server links no Ebitengine.
func ExampleMain() {
	serve.Main(server.Ranked(rules.Game, server.Ladder{Name: "1v1", Seats: 2}))
}
