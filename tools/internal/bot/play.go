package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
)

var (
	errStopped   = errors.New("stopped before the end")
	errCalledOff = errors.New("the room has gone back to staging without this bot, so its match is over")
)

type (
	hooks = netplay.Hooks[game.State, game.Input, game.Effect]
	view  = session.View[game.State]
)

// player plays one match through a session, and measures it.
//
// Invariant: once result.Present is set, the result's frame and hash are those to print,
// and the replay ends there.
type player struct {
	console *report.Console
	session *session.Session[game.State, game.Input, game.Effect]
	fail    context.CancelCauseFunc
	layout  *sim.Layout[game.State]
	seed    uint64
	goal    sim.Frame // 0 for the end of the match
	quorum  int       // the players with which it starts the room that it has created

	bot      *game.Bot
	seats    sim.SeatSet // none for a spectator
	inRoom   bool
	started  sim.SeatSet // who was there when it last asked to start
	others   int         // the most other machines that have had seats at once
	beganAt  time.Time   // zero until the match is linked
	relayed  bool
	finished int // matches that were over before it came
	result   netplaytest.Peer
}

// play plays the room's match, and fetches the result of a ranked one.
func (c *Command) play(ctx context.Context, console *report.Console, found *findings) (err error) {
	playing, fail := context.WithCancelCause(context.WithoutCancel(ctx))
	defer fail(nil)
	defer context.AfterFunc(ctx, func() { fail(errStopped) })()
	p := &player{console: console, fail: fail, seed: c.Seed, goal: sim.Frame(c.Ticks), quorum: cmp.Or(int(c.Players), c.Create.Players)}
	cfg := session.Config[game.State, game.Input, game.Effect]{
		Game: game.New(), Hooks: hooks{Input: p.input, Confirm: p.confirm, Event: p.event},
		OneMatch: true, Ephemeral: true, TicketFile: c.Resume, LinkSeed: c.Seed, Log: slog.New(slog.DiscardHandler),
	}
	p.layout, err = cfg.Game.StateLayout()
	if err != nil {
		return err
	}
	// A session would make do with a profile that cannot be kept, and only log that.
	if _, err := c.profile(cfg.Game.Name); err != nil {
		return err
	}
	launch, spec, err := c.launch()
	if err != nil {
		return err
	}
	if c.Record != "" {
		file, failed := openReplayFile(c.Record)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		cfg.Replay = file
	}
	p.session = session.Online(playing, cfg, launch, spec)
	var v *view
	for v = range p.session.Updates() {
		p.follow(v)
	}
	found.verdict = verdictIn(&v.Roster)
	err = p.conclude(v, found.verdict != nil)
	if v.Match > 0 {
		found.Peer = p.report(v)
	}
	return err
}

// follow takes in a view, and says how things stand.
func (p *player) follow(v *view) {
	roster := &v.Roster
	p.seats = roster.Self.Seats
	// The room's code is to be a log's first line, so only a terminal sees the search.
	if roster.Searching && p.console.Terminal {
		p.console.Progress(func() string {
			return fmt.Sprintf("searching: %d of %d players", len(roster.Members), roster.Spec.Players)
		})
	}
	if !p.inRoom && v.Code != "" && !roster.Searching {
		p.inRoom = true
		p.console.Note("room " + v.Code)
		if !roster.Started && verdictIn(roster) == nil {
			p.console.Note(describeWait(roster, p.quorum))
		}
	}
	p.startWithQuorum(roster)
	if roster.Ranked && p.seats != 0 && p.goal != 0 {
		p.fail(errRankedTicks)
	}
	if v.Match == 0 {
		return
	}
	others := 0
	for _, m := range roster.Members {
		if m.Seats != 0 && m.ID != roster.Self.ID {
			others++
		}
	}
	p.others = max(p.others, others)
	if p.beganAt.IsZero() {
		p.beganAt = time.Now()
		p.relayed = slices.ContainsFunc(roster.Members, func(m lobby.Member) bool { return m.Relayed })
		if p.relayed {
			p.console.Note("connected through a TURN relay")
		}
	}
	if v.Status.Phase < netplay.Leaving || p.result.Ran == 0 {
		p.result.Stats, p.result.Host, p.result.Ran = v.Stats, v.Status.Host, time.Since(p.beganAt)
	}
	if v.Status.Phase != netplay.Ended {
		p.console.Progress(func() string { return describe(v.Status, p.result.Stats, roster.Refereed) })
	} else if roster.Ranked && v.Stage != session.Over {
		p.console.Progress(func() string { return "waiting for the server's result" })
	}
}

// startWithQuorum starts a room that has enough players, though not all that it could seat.
// A full room starts by itself.
func (p *player) startWithQuorum(roster *lobby.Roster) {
	seats, room := seated(roster), p.session.Room()
	if p.quorum == 0 || roster.Started || room == nil || seats.Len() < p.quorum || seats.Len() == roster.Spec.Players {
		return
	}
	// A newcomer may spoil a request on its way, so it asks again for each new set of players.
	if seats != p.started && room.Start() == nil {
		p.started = seats
	}
}

// seated returns the seats of the players who are connected.
func seated(roster *lobby.Roster) (seats sim.SeatSet) {
	for _, m := range roster.Members {
		if m.Connected {
			seats |= m.Seats
		}
	}
	return seats
}

// conclude says why the bot has failed, if it has, given the session's last view.
func (p *player) conclude(v *view, rated bool) error {
	calledOff := !v.Roster.Self.InMatch
	switch {
	case p.result.Present && !v.Roster.Ranked && !rated:
		return nil // nothing that went wrong while it left matters
	case v.Err != nil:
		return v.Err
	case rated: // played out, or won or lost by a forfeit
	case p.seats == 0 && p.goal == 0 && (v.Current != nil || !calledOff): // it has seen all that the players played
	case calledOff:
		return errCalledOff
	default:
		return fmt.Errorf("the match ended for this bot at frame %d", v.Status.Confirmed)
	}
	p.result.Present = true
	return nil
}

func (p *player) report(v *view) report.Peer {
	seat, links := sim.Seat(v.Self), 1
	if p.seats != 0 {
		seat, links = p.seats.First(), p.others
	}
	peer := report.PeerOf(seat, p.result, links)
	peer.Relayed = p.relayed
	return peer
}

func describeWait(roster *lobby.Roster, quorum int) string {
	missing := sim.Setup{Seats: cmp.Or(quorum, roster.Spec.Players)}.AllSeats() &^ seated(roster)
	return fmt.Sprintf("waiting for the players of seats %v", missing)
}

func describe(status netplay.Status, stats netplay.Stats, refereed bool) string {
	line := fmt.Sprintf("%v: frame %d, ping %v, %d rollbacks", status.Phase, status.Confirmed, stats.Ping.Round(time.Millisecond), stats.Rollbacks)
	if status.Benched != 0 {
		line += fmt.Sprintf("; benched: %v", status.Benched)
	}
	if status.Countdown > 0 {
		awaited := "the others"
		if refereed {
			awaited = "the server"
		}
		line += fmt.Sprintf("; waiting %v more for %s", status.Countdown.Round(time.Second), awaited)
	}
	return line
}

func (p *player) input(seat sim.Seat, newest *game.State) game.Input {
	if p.bot == nil {
		p.bot = game.NewBot(p.seed, seat)
	}
	return p.bot.Input(newest)
}

func (p *player) confirm(c rollback.Confirmation[game.State, game.Input]) {
	if p.result.Present {
		return
	}
	p.result.Frame, p.result.Hash = c.Frame, p.layout.Hash(c.State)
	if c.Absent&p.seats != 0 {
		p.result.AbsentTicks++
	}
	p.result.Present = p.goal != 0 && c.Frame == p.goal || p.goal == 0 && game.Finished(c.State) > p.finished
	if p.result.Present {
		p.session.Finish()
	}
}

func (p *player) event(e netplay.Event) {
	if p.result.Present {
		return
	}
	p.console.Note(e.String())
	p.result.Events = append(p.result.Events, netplaytest.Event{Event: e})
	if e.Kind != netplay.Replaced {
		return
	}
	if p.goal != 0 && e.Frame > p.goal {
		p.fail(fmt.Errorf("the match was at frame %d when this bot joined, past --ticks %d", e.Frame, p.goal))
	}
	// A player is given a state only for a seat that has been empty.
	if p.seats != 0 {
		p.result.AbsentTicks += int(max(e.Frame-p.result.Frame, 0))
	}
	state := p.session.ConfirmedState()
	if p.result.Frame == 0 { // a later state may be from after the end of its own match
		p.finished = game.Finished(state)
	}
	p.confirm(rollback.Confirmation[game.State, game.Input]{Frame: e.Frame, State: state})
}

// replayFile is the file of --record. What it held stays until there is a match.
type replayFile struct {
	*os.File
	started bool
}

// openReplayFile fails before anyone waits for the bot.
func openReplayFile(path string) (*replayFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot use --record: %w", err)
	}
	return &replayFile{File: file}, nil
}

func (r *replayFile) Write(data []byte) (int, error) {
	if !r.started {
		r.started = true
		if err := r.Truncate(0); err != nil {
			return 0, err
		}
	}
	return r.File.Write(data)
}
