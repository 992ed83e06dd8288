package serve

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/store"
	"github.com/retick/retick/web"
)

// Service is what one program's server has and another's has not. [Command.Run]
// needs one bound.
type Service struct {
	Games []server.Game
	// Page is given --web and --title.
	Page func(dir, title string) (web.Page, error)
}

// ForgetEmptyVariables unsets the RETICK_ variables that a unit file or a template
// leaves empty for what is not set.
func ForgetEmptyVariables() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value == "" && strings.HasPrefix(name, "RETICK_") {
			os.Unsetenv(name)
		}
	}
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
