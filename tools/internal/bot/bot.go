// Package bot is the `retick bot` command: a headless Arena player.
package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/report"
)

type Command struct {
	Server string     `required:"" placeholder:"URL" help:"The server's address."`
	Create flags.Mode `required:"" xor:"room" placeholder:"MODE" help:"Open a room: ${modes}."`
	Join   string     `required:"" xor:"room" placeholder:"CODE" help:"Take a seat in a room."`
	Watch  string     `required:"" xor:"room" placeholder:"CODE" help:"Watch a room."`
	Queue  string     `required:"" xor:"room" placeholder:"NAME" help:"Find players in a queue, such as 1v1."`
	World  bool       `required:"" xor:"room" help:"Hunt monsters in the open world."`

	Line  int         `placeholder:"N" help:"With --world: enter this line, or the next with room."`
	Hero  string      `placeholder:"NAME" help:"With --world: play this hero. Default: the profile's last."`
	Kills flags.Count `placeholder:"N" help:"With --world: leave after so many kills."`

	Name        string        `placeholder:"N" help:"The name that others see. Default: Bot and a random tag."`
	Passphrase  string        `placeholder:"P" help:"Set the room's passphrase with --create, or give it with --join or --watch."`
	Profile     string        `placeholder:"NAME" help:"Play as this machine's profile of this name. Default: a throwaway one."`
	Ranked      bool          `help:"With --queue: play for a rating, and print the result."`
	Party       lobby.Party   `placeholder:"SIZE:CODE" help:"With --queue: be in one team with those who give the same, such as 2:tigers."`
	Public      bool          `help:"With --create: put the room in the server's list."`
	Players     flags.Count   `placeholder:"N" help:"With --create: start once so many players are in. Default: 2 in waves, 4 in last, and else every seat's."`
	Referee     bool          `help:"With --create: have the server referee the match, as it does in a queue or a public room."`
	DirectLinks bool          `help:"Link straight to strangers who do the same, which shows them this machine's address."`
	Seed        uint64        `default:"1" placeholder:"N" help:"Seed of its play and its link. Default: ${default}."`
	Ticks       flags.Count   `placeholder:"N" help:"End once this frame is confirmed, not with the match. With --world: leave after so many ticks."`
	Link        netsim.Link   `placeholder:"L" help:"Lag and loss for what it sends and, with --world, receives: any of rtt=100ms,jitter=20ms,loss=5%,dup=1%,burst=4,kbit=1000."`
	Delay       netplay.Delay `placeholder:"N|auto" help:"Input delay in ticks. Default: auto."`
	LateJoin    bool          `help:"With --create: let newcomers take a seat that was given up."`
	Resume      string        `placeholder:"FILE" help:"Keep the seat's token and the profile in this file, and take the seat back if the file is there."`
	Record      string        `placeholder:"FILE" help:"Write the match's replay to this file."`
	Loopback    bool          `help:"Keep WebRTC on 127.0.0.1."`
	JSON        bool          `help:"Print one JSON object."`
}

func (c *Command) Validate() error {
	if c.Server == "" {
		return nil // reported as a missing flag
	}
	switch {
	case strings.TrimSpace(c.Create.Name+c.Join+c.Watch+c.Queue) == "" && !c.World:
		return errors.New("give --create with a mode, --join or --watch with a room's code, --queue with a queue's name, or --world")
	case c.Ranked && c.Queue == "":
		return errors.New("--ranked needs --queue")
	case c.Party != lobby.Party{} && c.Queue == "":
		return errors.New("--party needs --queue")
	case c.Passphrase != "" && (c.Queue != "" || c.World):
		return errors.New("--passphrase needs --create, --join or --watch")
	case c.Ranked && c.Ticks != 0:
		return errRankedTicks
	case c.Public && c.Create.Name == "":
		return errors.New("--public needs --create")
	case c.Referee && c.Create.Name == "":
		return errors.New("--referee needs --create")
	case c.Players != 0 && c.Create.Name == "":
		return errors.New("--players needs --create")
	case int(c.Players) > c.Create.MaxPlayers:
		return fmt.Errorf("--players is %d, but mode %s seats %d", c.Players, c.Create.Name, c.Create.MaxPlayers)
	case c.LateJoin && c.Create.Name == "":
		return errors.New("--late-join needs --create")
	}
	if _, err := findQueue(c.Queue); c.Queue != "" && err != nil {
		return err
	}
	if err := c.validateWorld(); err != nil {
		return err
	}
	_, err := lobby.ParseServer(c.Server)
	return err
}

var errRankedTicks = errors.New("a ranked match is played to its result: leave out --ticks")

func findQueue(name string) (game.Queue, error) {
	var names []string
	for _, queue := range game.Queues() {
		if strings.EqualFold(queue.Name, strings.TrimSpace(name)) {
			return queue, nil
		}
		names = append(names, queue.Name)
	}
	return game.Queue{}, fmt.Errorf("there is no queue %q: use one of %s", name, strings.Join(names, ", "))
}

// findings is what a bot prints.
type findings struct {
	report.Outcome
	report.Peer
	*verdict // nil without a ranked result
}

// verdict is this bot's part of a ranked match's result.
type verdict struct {
	Result lobby.Outcome `json:"outcome"`
	Rating int           `json:"rating"`
	Change int           `json:"rating_change"`
}

// verdictIn returns nil until the server has stored one.
func verdictIn(roster *lobby.Roster) *verdict {
	for _, result := range roster.Results {
		if result.Member == roster.Self.ID {
			return &verdict{result.Outcome, result.Rating, result.Change}
		}
	}
	return nil
}

// Run plays until the match ends, the frame is confirmed, or ctx ends.
func (c *Command) Run(ctx context.Context, console *report.Console) error {
	if c.World {
		return c.runWorld(ctx, console)
	}
	found := findings{Peer: report.Peer{Hash: report.Hash(0), DesyncFields: []string{}}}
	err := c.play(ctx, console, &found)
	found.Outcome = report.OutcomeOf(err)
	if c.JSON {
		return errors.Join(err, report.JSON(console, found))
	}
	if found.Frame > 0 {
		console.Table([]report.Peer{found.Peer})
	}
	if v := found.verdict; v != nil {
		console.Clear()
		fmt.Fprintf(console.Out, "%s: rating %d (%+d)\n", v.Result, v.Rating, v.Change)
	}
	return err
}

// name makes one up if none is given, since a room refuses a second player of one name.
func (c *Command) name() string { return cmp.Or(strings.TrimSpace(c.Name), "Bot "+rand.Text()[:5]) }

func (c *Command) profile(game string) (lobby.Profile, error) {
	if c.Profile == "" {
		return lobby.NewProfile(), nil
	}
	return lobby.LoadProfile(game, c.Profile)
}

// launch returns where the flags lead, and the room to create or to find.
func (c *Command) launch() (session.Launch, lobby.RoomSpec, error) {
	launch := session.Launch{Server: c.Server, Name: c.name(), Profile: c.Profile, Party: c.Party, Delay: c.Delay, Link: c.Link, Direct: c.DirectLinks, Loopback: c.Loopback}
	mode, spec := c.Create.OrDefault(), lobby.RoomSpec{LateJoin: c.LateJoin, Public: c.Public, Referee: c.Referee}
	switch {
	case c.Join != "":
		launch.Entry = session.Entry{Way: session.Join, Text: c.Join}
	case c.Watch != "":
		launch.Entry = session.Entry{Way: session.Watch, Text: c.Watch}
	case c.Queue != "":
		queue, err := findQueue(c.Queue)
		if err != nil {
			return launch, spec, err
		}
		mode, spec.Team = queue.Mode, queue.Teams[0]
		launch.Entry = session.Entry{Way: session.Queue, Text: queue.Name}
		if c.Ranked {
			launch.Entry.Way = session.Ranked
		}
	}
	launch.Entry.Passphrase = c.Passphrase
	spec.Seats, spec.Players, spec.Options = mode.Seats, mode.MaxPlayers, mode.Options
	spec.LateJoin = spec.LateJoin || mode.LateJoin
	return launch, spec, nil
}
