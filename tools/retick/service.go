package main

import (
	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/tools/internal/serve"
	"github.com/retick/retick/tools/internal/site"
)

// arenaService makes `retick serve` rank Arena, host its world and serve its page.
func arenaService() serve.Service {
	var ladders []server.Ladder
	for _, q := range game.Queues() {
		ladders = append(ladders, server.Ladder{Name: q.Name, Seats: q.Mode.Seats, Options: q.Mode.Options, Team: q.Teams[0]})
	}
	return serve.Service{Games: []server.Game{server.Ranked(game.New(), ladders...), server.World(game.World())}, Page: site.Find}
}
