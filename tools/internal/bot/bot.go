// Package bot is the `retick bot` command: a headless Arena player.
package bot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/tools/internal/flags"
	"github.com/retick/retick/tools/internal/report"
)

// Command holds the flags.
type Command struct {
	Server string     `required:"" placeholder:"URL" help:"The server's address."`
	Create flags.Mode `required:"" xor:"room" placeholder:"MODE" help:"Open a room: ${modes}."`
	Join   string     `required:"" xor:"room" placeholder:"CODE" help:"Take a seat in a room."`
	Watch  string     `required:"" xor:"room" placeholder:"CODE" help:"Watch a room."`

	Name     string        `default:"Bot" placeholder:"N" help:"The name that others see. Default: ${default}."`
	Seed     uint64        `default:"1" placeholder:"N" help:"Seed of its play and its link. Default: ${default}."`
	Ticks    flags.Count   `placeholder:"N" help:"End once this frame is confirmed, not with the match."`
	Link     netsim.Link   `placeholder:"L" help:"Lag and loss for what it sends: any of rtt=100ms,jitter=20ms,loss=5%,dup=1%,burst=4,kbit=1000."`
	Delay    netplay.Delay `placeholder:"N|auto" help:"Input delay in ticks. Default: auto."`
	LateJoin bool          `help:"With --create: let newcomers take a seat that was given up."`
	Resume   string        `placeholder:"FILE" help:"Keep the seat's token in this file, and take the seat back if the file is there."`
	Loopback bool          `help:"Keep WebRTC on 127.0.0.1."`
	JSON     bool          `help:"Print one JSON object."`
}

// Validate refuses wrong usage.
func (c *Command) Validate() error {
	if c.Server == "" {
		return nil // reported as a missing flag
	}
	if strings.TrimSpace(c.Create.Name+c.Join+c.Watch) == "" {
		return errors.New("give --create with a mode, or --join or --watch with a room's code")
	}
	_, err := lobby.ParseServer(c.Server)
	return err
}

// Run plays until the match ends, the frame is confirmed, or ctx ends.
func (c *Command) Run(ctx context.Context, console *report.Console) error {
	peer := report.Peer{Hash: report.Hash(0), DesyncFields: []string{}}
	room, err := c.enter(ctx)
	if err == nil {
		console.Note("room " + room.Code())
		if err = c.keepToken(room); err == nil {
			err = c.play(ctx, room, console, &peer)
		}
		err = errors.Join(err, c.leave(room, err == nil))
	}
	if c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			report.Outcome
			report.Peer
		}{report.OutcomeOf(err), peer}))
	}
	if peer.Frame > 0 {
		console.Table([]report.Peer{peer})
	}
	return err
}

// tokenHeader starts a --resume file, and gives the format's version.
const tokenHeader = "retick-resume 1"

func (c *Command) enter(ctx context.Context) (*lobby.Room, error) {
	opts := lobby.Options{Server: c.Server, Game: game.New().Name, Version: game.New().Version(), Name: c.Name, Loopback: c.Loopback}
	if saved, err := os.ReadFile(c.Resume); !errors.Is(err, fs.ErrNotExist) {
		token, ours := strings.CutPrefix(string(saved), tokenHeader)
		switch {
		case err != nil:
			return nil, err
		case !ours:
			return nil, fmt.Errorf("%s is not a file that --resume wrote: name another", c.Resume)
		}
		room, err := lobby.Resume(ctx, opts, strings.TrimSpace(token))
		if !errors.Is(err, lobby.ErrBadToken) {
			return room, err
		}
	}
	switch mode := c.Create.OrDefault(); {
	case c.Join != "":
		return lobby.Join(ctx, opts, c.Join)
	case c.Watch != "":
		return lobby.Watch(ctx, opts, c.Watch)
	default:
		return lobby.Create(ctx, opts, lobby.RoomSpec{Seats: mode.Seats, Players: mode.Players, Options: mode.Options, LateJoin: c.LateJoin})
	}
}

func (c *Command) keepToken(room *lobby.Room) error {
	if c.Resume == "" {
		return nil
	}
	return os.WriteFile(c.Resume, []byte(tokenHeader+"\n"+room.Token()+"\n"), 0o600)
}

// leave gives the seat up, unless a later run may want it back.
func (c *Command) leave(room *lobby.Room, finished bool) error {
	switch {
	case c.Resume == "":
		room.Leave()
	case finished:
		room.Leave()
		return os.Remove(c.Resume)
	default:
		room.Close()
	}
	return nil
}
