package serve

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/store"
)

func arena() server.Game {
	var ladders []server.Ladder
	for _, q := range game.Queues() {
		ladders = append(ladders, server.Ladder{Name: q.Name, Seats: q.Mode.Seats, Options: q.Mode.Options, Team: q.Teams[0]})
	}
	return server.Ranked(game.New(), ladders...)
}

func (c *Command) openStore(ctx context.Context, log *slog.Logger) (*store.Store, error) {
	dir := c.Data
	if dir == "" && c.NATS == "" {
		home, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("cannot find a folder for the data, so give --data: %w", err)
		}
		dir = filepath.Join(home, "retick", "server")
		log.Info("keeping data", "folder", dir)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return store.Open(ctx, store.Config{Dir: dir, URL: c.NATS, Log: log})
}
