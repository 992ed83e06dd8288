// Package visitor lets a tool that is no game open rooms on a server that takes only its own games and players.
package visitor

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/retick/retick/netplay/lobby"
)

// Flags are for a command to embed.
type Flags struct {
	AccountToken string `placeholder:"TEXT" help:"A player's token, if the server has players sign in."`
}

// Admit changes options to those that their server takes: the name of its first game if it serves
// no others, and any token.
func (f Flags) Admit(ctx context.Context, opts *lobby.Options) {
	if f.AccountToken != "" {
		opts.Account = &lobby.Account{Server: opts.Server, Token: func(context.Context) (string, error) { return f.AccountToken, nil }}
	}
	var served struct {
		Games []struct {
			Name          string
			LeastRevision int
		}
		AnyGame bool
	}
	// If this fails, so will the room, with a better message.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, "GET", opts.Server+"/api/games", nil)
	if err != nil {
		return
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return
	}
	defer response.Body.Close()
	if json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&served) == nil && !served.AnyGame && len(served.Games) > 0 {
		opts.Game, opts.Version = served.Games[0].Name, strconv.Itoa(served.Games[0].LeastRevision)+"-tool"
	}
}
