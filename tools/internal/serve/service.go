package serve

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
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
	// AnyGame gives other games rooms too, unless --game names some.
	AnyGame bool
	// Lab, unless empty, is a folder of the default page's that is served as a page too.
	Lab string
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

// dataFolder returns "" with --nats.
func (c *Command) dataFolder(log *slog.Logger) (string, error) {
	if c.Data != "" || c.NATS != "" {
		return c.Data, nil
	}
	home, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a folder for the data, so give --data: %w", err)
	}
	dir := filepath.Join(home, "retick", "server")
	log.Info("keeping data", "folder", dir)
	return dir, nil
}

func (c *Command) openStore(ctx context.Context, dir string, log *slog.Logger) (*store.Store, error) {
	if c.NATS != "" {
		// A folder takes as long to check as it is large, but a cluster may never have a leader.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Minute)
		defer cancel()
	}
	command := func(backup string) string { return restoreCommand(os.Args, dir, backup) }
	return store.Open(ctx, store.Config{Dir: dir, RestoreCommand: command, URL: c.NATS, Log: log})
}

// restoreCommand is for a shell, and for the program that was run with args: `retick serve`,
// or a game's own server.
func restoreCommand(args []string, dir, backup string) string {
	words := []string{args[0]}
	if len(args) > 1 && args[1] == "serve" {
		words = append(words, "serve")
	}
	words = append(words, "--data", dir, "--restore", backup)
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
		case runtime.GOOS == "windows":
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:` + regexp.QuoteMeta(string(filepath.Separator)) + `-]+$`)
