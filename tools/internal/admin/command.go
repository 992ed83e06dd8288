package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/tools/internal/report"
)

// Command is `retick admin`.
type Command struct {
	Server     string `default:"localhost:8080" placeholder:"URL" help:"Any node of the service. Default: ${default}."`
	AdminToken string `required:"" placeholder:"TEXT" help:"The server's own --admin-token."`

	Ban     ban         `cmd:"" help:"Keep a player out, from now on."`
	Unban   unban       `cmd:"" help:"Lift a player's ban."`
	Bans    bans        `cmd:"" help:"Print the bans, as JSON."`
	Season  season      `cmd:"" help:"Start a game's next season."`
	Export  export      `cmd:"" help:"Print what the service keeps of a player, as JSON."`
	Erase   erase       `cmd:"" help:"Delete that for good."`
	Matches matches     `cmd:"" help:"Print the latest 1,000 ranked matches, as JSON."`
	Replay  fetchReplay `cmd:"" help:"Save the replay of one."`
	Desyncs desyncs     `cmd:"" help:"Print the desync reports that players have sent, as JSON."`
	Desync  fetchDesync `cmd:"" help:"Save one of those."`
}

// Validate keeps the token from crossing the internet in the clear.
func (c *Command) Validate() (err error) {
	if c.Server, err = lobby.ParseServer(c.Server); err != nil {
		return err
	}
	u, _ := url.Parse(c.Server) // it has just been parsed
	addr, _ := netip.ParseAddr(u.Hostname())
	if u.Scheme == "http" && u.Hostname() != "localhost" && !addr.IsLoopback() && !addr.IsPrivate() {
		return errors.New("plain http would show the token to the network: use https, a private address, or localhost on the server's machine")
	}
	return nil
}

func (c *Command) call(ctx context.Context, method, path string, query url.Values, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute) // to erase a long history takes many writes
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.Server+Path+path+"?"+query.Encode(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.AdminToken)
	// A redirect may turn a command into a GET, which would seem to succeed.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the server at %s: %w", c.Server, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if strings.HasPrefix(string(answer), "404 page not found") {
		err = errors.New("that server takes no commands: one that is mounted in another program has them as methods")
	} else if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the server answered %d: %.300q", response.StatusCode, strings.TrimSpace(string(answer)))
	}
	return answer, err
}

// order makes a call that has no answer, and says what was done.
func (c *Command) order(ctx context.Context, out *report.Console, done, method, path string, query url.Values, body []byte) error {
	_, err := c.call(ctx, method, path, query, body)
	if err == nil {
		out.Note(done)
	}
	return err
}

func (c *Command) print(ctx context.Context, out *report.Console, path string, query url.Values) error {
	answer, err := c.call(ctx, "GET", path, query, nil)
	if err == nil {
		_, err = out.Out.Write(answer)
	}
	return err
}

// save writes a file named after an ID, unless there is one.
func (c *Command) save(ctx context.Context, out *report.Console, path, id string) error {
	data, err := c.call(ctx, "GET", path, url.Values{"id": {id}}, nil)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(id+replay.Extension, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	out.Note("saved " + file.Name())
	return nil
}

type who struct {
	Player string `arg:"" help:"An account's ID, or guest: and a hash, as the matches and the leaderboard give it."`
}

func (w who) query() url.Values { return url.Values{"player": {w.Player}} }

// known reports whether the service has any record of the player.
func (w who) known(ctx context.Context, c *Command) (bool, error) {
	var data server.PlayerData
	answer, err := c.call(ctx, "GET", "players", w.query(), nil)
	if err == nil {
		err = json.Unmarshal(answer, &data)
	}
	return len(data.Profiles)+len(data.Heroes)+len(data.Matches) > 0, err
}

// change is order for a player. A mistyped ID is as valid as any, so it says if this one is new.
func (w who) change(ctx context.Context, c *Command, out *report.Console, done, method, path string, body []byte) error {
	known, err := w.known(ctx, c)
	if err != nil {
		return err
	} else if !known {
		done += ". The service had no ratings, heroes or matches of that ID: check that it is not a name, and its letter case"
	}
	return c.order(ctx, out, done, method, path, w.query(), body)
}

type ban struct {
	who
	Days   float64 `env:"-" placeholder:"N" help:"End the ban after so many. Default: never."`
	Reason string  `env:"-" placeholder:"TEXT" help:"A note for operators."`
}

func (b *ban) Run(ctx context.Context, c *Command, out *report.Console) error {
	ban, done := server.Ban{Reason: b.Reason}, "banned "+b.Player
	switch {
	case !(b.Days >= 0 && b.Days <= 36_500):
		return errors.New("give --days 0 to 36500")
	case b.Days > 0:
		ban.Until = time.Now().Add(time.Duration(b.Days * float64(24*time.Hour))).UTC().Truncate(time.Second)
		done += " until " + ban.Until.Format(time.RFC3339)
	}
	body, _ := json.Marshal(ban) // its time is in range
	return b.change(ctx, c, out, done, "PUT", "bans", body)
}

type unban struct{ who }

func (u *unban) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.order(ctx, out, u.Player+" is not banned", "DELETE", "bans", u.query(), nil)
}

type bans struct{}

func (*bans) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.print(ctx, out, "bans", nil)
}

type season struct {
	Game   string `arg:"" help:"The game's name."`
	Number int    `arg:"" help:"The new season's number. The first season was 1."`
}

func (s *season) Run(ctx context.Context, c *Command, out *report.Console) error {
	query := url.Values{"game": {s.Game}, "number": {strconv.Itoa(s.Number)}}
	return c.order(ctx, out, fmt.Sprintf("%s is in season %d", s.Game, s.Number), "PUT", "season", query, nil)
}

type export struct{ who }

func (e *export) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.print(ctx, out, "players", e.query())
}

type erase struct{ who }

func (e *erase) Run(ctx context.Context, c *Command, out *report.Console) error {
	return e.change(ctx, c, out, "erased "+e.Player, "DELETE", "players", nil)
}

type matches struct {
	Player string `arg:"" optional:"" help:"Only this player's."`
}

func (m *matches) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.print(ctx, out, "matches", who(*m).query())
}

type fetchReplay struct {
	ID string `arg:"" help:"The match's ID, which also names the file."`
}

func (f *fetchReplay) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.save(ctx, out, "replay", f.ID)
}

type desyncs struct{}

func (*desyncs) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.print(ctx, out, "desyncs", nil)
}

type fetchDesync struct {
	ID string `arg:"" help:"The report's ID, which also names the file."`
}

func (f *fetchDesync) Run(ctx context.Context, c *Command, out *report.Console) error {
	return c.save(ctx, out, "desync", f.ID)
}
