// Package serve makes a game's own server: `retick serve`, with that game's ranked
// queues and worlds in place of Arena's.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/retick/retick/tools/internal/decimal"

	"github.com/retick/retick/netplay/lobby/server"
	command "github.com/retick/retick/tools/internal/serve"
	"github.com/retick/retick/web"
)

const defaultWeb = "web"

// Main is a server's whole main function. It has the flags, variables, storage and
// routes of `retick serve`, and finds the page in the folder web unless it is given
// another. It returns when the process is told to stop, and ends the process with
// status 2 after wrong usage and 1 after a failure.
//
// Only the games that it is given get rooms. To let the players of an older release finish, list that version of the game too.
func Main(games ...server.Game) {
	command.ForgetEmptyVariables()
	var c command.Command
	parser := kong.Must(&c,
		kong.Description("Serve the page, rooms, queues, ranking, worlds, STUN and TURN."),
		kong.Vars{"web": defaultWeb, "games": "only those"},
		decimal.Flags,
		kong.DefaultEnvars("RETICK"),
	)
	if _, err := parser.Parse(os.Args[1:]); err != nil {
		parser.Errorf("%v\nAdd --help to see the flags.", err)
		os.Exit(2)
	}
	if err := c.Run(context.Background(), command.Service{Games: games, Page: page}); err != nil {
		parser.Errorf("%v", err)
		os.Exit(1)
	}
}

func page(dir, title string) (web.Page, error) {
	dir = cmp.Or(dir, defaultWeb)
	return web.Page{Title: title, Files: os.DirFS(dir), BuildCommand: fmt.Sprintf("retick web PACKAGE -o %q", dir)}, nil
}
