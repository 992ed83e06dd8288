// Retick serves games, and tests Arena and the engine. Run it with --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/tools/internal/admin"
	"github.com/retick/retick/tools/internal/balance"
	"github.com/retick/retick/tools/internal/bench"
	"github.com/retick/retick/tools/internal/bot"
	"github.com/retick/retick/tools/internal/completion"
	"github.com/retick/retick/tools/internal/decimal"
	"github.com/retick/retick/tools/internal/dev"
	"github.com/retick/retick/tools/internal/doctor"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/load"
	"github.com/retick/retick/tools/internal/portable"
	"github.com/retick/retick/tools/internal/replays"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/tools/internal/serve"
	"github.com/retick/retick/tools/internal/simtest"
	"github.com/retick/retick/tools/internal/site"
	"github.com/retick/retick/tools/internal/version"
	"github.com/retick/retick/tools/internal/vet"
	"github.com/retick/retick/tools/internal/worldtest"
)

type commands struct {
	Serve        serve.Command     `cmd:"" help:"Serve the page, rooms, queues, ranking, worlds, STUN and TURN."`
	Admin        admin.Command     `cmd:"" help:"Ban, export or erase a player, start a season, or fetch matches and desync reports."`
	Doctor       doctor.Command    `cmd:"" help:"Check a server's signalling, STUN and TURN from here."`
	Load         load.Command      `cmd:"" help:"Fill a server with waiting players, and time joins."`
	Bot          bot.Command       `cmd:"" help:"Play or watch Arena with no window, over WebRTC."`
	RollbackTest simtest.Rollback  `cmd:"" help:"Snapshot, restore and re-simulate Arena against a straight run."`
	NetplayTest  simtest.Netplay   `cmd:"" help:"Run whole peers over a bad link against a straight run."`
	WorldTest    worldtest.Command `cmd:"" help:"Check the open world's rules and service, then measure a crowded line."`
	Replay       replays.Command   `cmd:"" help:"Describe, verify or list a replay."`
	Desync       replays.Desync    `cmd:"" help:"Show the fields of a desync report, and which side re-simulation gives."`
	Vet          vet.Command       `cmd:"" help:"Find what can make a game's step differ between runs or machines."`
	Bench        bench.Command     `cmd:"" help:"Measure the engine on a workload."`
	Balance      balance.Command   `cmd:"" help:"Play Arena's AI against itself, and print each hero's share of wins."`

	Dev           dev.Command        `cmd:"" help:"Play a game as two players side by side, and rebuild it on each save."`
	Build         portable.Build     `cmd:"" passthrough:"" help:"Run go build so that floats give the same bits on every processor."`
	Test          portable.Test      `cmd:"" passthrough:"" help:"Run go test so that floats give the same bits on every processor."`
	Web           site.Command       `cmd:"" help:"Build a game for the browser, into a folder that any host can serve."`
	Version       version.Command    `cmd:"" help:"Print the versions of this program, Go and Arena. Also --version."`
	Completion    completion.Command `cmd:"" help:"Print a shell's completion script."`
	CompleteWords completion.Query   `cmd:"" hidden:""`
}

// The exit statuses.
const (
	held       = 0
	failed     = 1
	wrongUsage = 2
)

func main() {
	vet.ServeGoVet()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean end; a second one kills.
	context.AfterFunc(ctx, stop)
	info, err := os.Stderr.Stat()
	terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
	os.Exit(run(ctx, os.Args[1:], &report.Console{Out: os.Stdout, Err: os.Stderr, Terminal: terminal}))
}

func run(ctx context.Context, args []string, console *report.Console) int {
	serve.ForgetEmptyVariables()
	// Not a flag of the parser's, which RETICK_VERSION would then set.
	if len(args) > 0 && args[0] == "--version" {
		args = append([]string{"version"}, args[1:]...)
	}
	parser := kong.Must(&commands{},
		kong.Name("retick"),
		kong.Description("Retick is a deterministic rollback netcode engine."),
		kong.Writers(console.Out, console.Err),
		kong.Vars{"modes": flags.ModeNames()},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(console),
		kong.BindToProvider(arenaService),
		decimal.Flags,
		kong.DefaultEnvars("RETICK"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(console.Err, "retick: %v\nAdd --help to see the commands and their flags.\n", err)
		return wrongUsage
	}
	err = command.Run()
	if status, ok := errors.AsType[report.Exit](err); ok {
		return int(status)
	}
	if err != nil {
		console.Note("retick: " + err.Error())
		return failed
	}
	return held
}

// arenaService makes `retick serve` rank Arena, host its world and serve its page.
func arenaService() serve.Service {
	var ladders []server.Ladder
	for _, q := range game.Queues() {
		ladders = append(ladders, server.Ladder{Name: q.Name, Seats: q.Mode.Seats, Options: q.Mode.Options, Team: q.Teams[0]})
	}
	return serve.Service{Games: []server.Game{server.Ranked(game.New(), ladders...), server.World(game.World())}, AnyGame: true, Lab: site.LabFolder, Page: site.Find}
}
