// Package load is the `retick load` command: it fills a server with players who
// wait in rooms, and times joins.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/tools/internal/visitor"
)

const (
	roomSize   = 4 // players; as many seats again are open, for the timed joins
	maxPlayers = 100_000
	maxRate    = 10_000
)

type Command struct {
	Visitor visitor.Flags `embed:""`

	Server  string        `required:"" placeholder:"URL" help:"The server's address. One on another machine needs --client-sockets of at least the players."`
	Players []int         `default:"500,5000" placeholder:"N" help:"The numbers of players at which to measure. Default: ${default}."`
	Rate    int           `default:"200" placeholder:"N" help:"Players who arrive each second. Default: ${default}."`
	Joins   int           `default:"1000" placeholder:"N" help:"Joins to time at each number. Default: ${default}."`
	Hold    time.Duration `default:"10s" placeholder:"TIME" help:"How long to hold each number before that. Default: ${default}."`
	JSON    bool          `help:"Print one JSON object."`
}

func (c *Command) Validate() error {
	switch {
	case len(c.Players) == 0 || !slices.IsSorted(c.Players) || c.Players[0] < 1 || slices.Max(c.Players) > maxPlayers:
		return fmt.Errorf("--players must rise, from 1 to %d", maxPlayers)
	case c.Rate < 1 || c.Rate > maxRate || c.Joins < 1 || c.Joins > maxPlayers:
		return fmt.Errorf("--rate must be 1 to %d, and --joins 1 to %d", maxRate, maxPlayers)
	case c.Server == "":
		return nil // reported as a missing flag
	}
	_, err := lobby.ParseServer(c.Server)
	return err
}

// level is what was measured at one number of players.
type level struct {
	Players int     `json:"players"`
	P50     float64 `json:"join_p50_ms"`
	P99     float64 `json:"join_p99_ms"`
	Max     float64 `json:"join_max_ms"`
	// MemoryMB is the server's resident memory, or 0 if it does not say.
	MemoryMB float64 `json:"server_mb"`
}

// crowd is the players that a run holds.
type crowd struct {
	*Command
	opts  lobby.Options
	rooms []*lobby.Room // every player's; each roomSize share one
}

// Run measures at each number of players, and then has them leave.
func (c *Command) Run(ctx context.Context, console *report.Console) (err error) {
	server, _ := lobby.ParseServer(c.Server)
	spreadSources(server, slices.Max(c.Players))
	w := &crowd{Command: c, opts: lobby.Options{Server: server, Game: "retick-load", Staging: true}}
	c.Visitor.Admit(ctx, &w.opts)
	levels := []level{}
	for _, players := range c.Players {
		console.Note(fmt.Sprintf("filling to %d players", players))
		var l level
		if l, err = w.measure(ctx, players); err != nil {
			break
		}
		levels = append(levels, l)
		if !c.JSON {
			fmt.Fprintf(console.Out, "%d players: a join takes %.1f ms at p50, %.1f at p99 and %.1f at most; the server holds %.0f MB\n",
				l.Players, l.P50, l.P99, l.Max, l.MemoryMB)
		}
	}
	w.disperse()
	if !c.JSON {
		return err
	}
	return errors.Join(err, report.JSON(console, struct {
		report.Outcome
		Levels []level `json:"levels"`
	}{report.OutcomeOf(err), levels}))
}

func (w *crowd) measure(ctx context.Context, players int) (level, error) {
	if err := w.fill(ctx, players); err != nil {
		return level{}, err
	}
	select {
	case <-ctx.Done():
	case <-time.After(w.Hold):
	}
	// This process holds every player, and its collector must not pass for the server.
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	times := make([]time.Duration, w.Joins)
	rooms := (players + roomSize - 1) / roomSize
	err := w.pace(ctx, w.Joins, func(i int) error {
		began := time.Now()
		room, err := lobby.Join(ctx, w.opts, w.rooms[i%rooms*roomSize].Code())
		times[i] = time.Since(began)
		if err == nil {
			room.Leave()
		}
		return err
	})
	if errors.Is(err, lobby.ErrFull) { // of earlier joins, which have yet to leave
		err = fmt.Errorf("the server fell behind %d joins a second at %d players: lower --rate, or give it a faster disk or more processor", w.Rate, players)
	}
	if err != nil {
		return level{}, err
	}
	for _, room := range w.rooms {
		if !room.Roster().Online {
			return level{}, fmt.Errorf("the server did not hold all %d players", players)
		}
	}
	slices.Sort(times)
	ms := func(share float64) float64 {
		return float64(times[int(math.Ceil(share*float64(len(times))))-1].Microseconds()) / 1000
	}
	return level{players, ms(0.5), ms(0.99), ms(1), memoryMB(ctx, w.opts.Server)}, nil
}

// fill brings players until there are so many.
func (w *crowd) fill(ctx context.Context, players int) error {
	first := len(w.rooms)
	w.rooms = slices.Grow(w.rooms, players-first)[:players]
	// The hosts come first, so that every guest has a code.
	for _, hosts := range []bool{true, false} {
		var arrivals []int
		for i := first; i < players; i++ {
			if (i%roomSize == 0) == hosts {
				arrivals = append(arrivals, i)
			}
		}
		err := w.pace(ctx, len(arrivals), func(n int) (err error) {
			i, opts := arrivals[n], w.opts
			opts.Name = fmt.Sprint("Player ", i)
			if hosts {
				w.rooms[i], err = lobby.Create(ctx, opts, lobby.RoomSpec{Seats: 2 * roomSize})
			} else {
				w.rooms[i], err = lobby.Join(ctx, opts, w.rooms[i-i%roomSize].Code())
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pace starts jobs at the rate, whether or not the earlier ones have ended, so
// that a slow server is not given less to do. It stops at the first error.
func (w *crowd) pace(parent context.Context, count int, job func(i int) error) error {
	jobs, ctx := errgroup.WithContext(parent)
	for i, began := 0, time.Now(); i < count && ctx.Err() == nil; i++ {
		time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / time.Duration(w.Rate))))
		jobs.Go(func() error { return job(i) })
	}
	err := jobs.Wait()
	return cmp.Or(context.Cause(parent), err)
}

func (w *crowd) disperse() {
	var leavers sync.WaitGroup
	for part := range slices.Chunk(w.rooms, len(w.rooms)/16+1) {
		leavers.Go(func() {
			for _, room := range part {
				if room != nil {
					room.Leave()
				}
			}
		})
	}
	leavers.Wait()
}

// spreadSources has the players of a server on this machine come from many
// loopback addresses, so that its limits on each client can stay as they are.
// Only Linux has those addresses.
func spreadSources(server string, players int) {
	if runtime.GOOS != "linux" || !strings.HasPrefix(server, "http://127.") && !strings.HasPrefix(server, "http://localhost") {
		return
	}
	var dials atomic.Int64
	http.DefaultTransport.(*http.Transport).DialContext = func(ctx context.Context, _, addr string) (net.Conn, error) {
		n := dials.Add(1) % int64(max(players/16, 64))
		from := &net.TCPAddr{IP: net.IPv4(127, 1, byte(n>>8), byte(n))}
		return (&net.Dialer{LocalAddr: from}).DialContext(ctx, "tcp4", addr)
	}
}

var residentLine = regexp.MustCompile(`(?m)^process_resident_memory_bytes (\S+)$`)

// memoryMB returns 0 for a server whose metrics are out of reach.
func memoryMB(ctx context.Context, server string) float64 {
	request, _ := http.NewRequestWithContext(ctx, "GET", server+"/metrics", nil) // ParseServer made the URL
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if match := residentLine.FindSubmatch(metrics); match != nil {
		bytes, _ := strconv.ParseFloat(string(match[1]), 64)
		return float64(int(bytes / 1e6))
	}
	return 0
}
