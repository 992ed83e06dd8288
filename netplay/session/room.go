package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/ticket"
	"github.com/retick/retick/sim"
)

var processStart = time.Now()

// othersWait outlasts the longest pause between a client's tries at the server.
var othersWait = 6 * time.Second

// roomPlace is a seat in a room of a lobby server, with the ticket by which a later process gets it back.
// It is its own [Finder], for one Enter.
//
// Invariants: room is set by Enter, and then never changes. There is a ticket from when
// the room's token is final until Leave: in the file if one is named, and else in held.
type roomPlace struct {
	game, version       string
	launch              Launch
	ticketOnly          bool // it enters no other room than a ticket's
	ephemeral, oneMatch bool
	file                string
	log                 *slog.Logger

	room    *lobby.Room
	profile lobby.Profile
	held    *ticket.Holder
	placed  bool // the room has been announced, and the ticket written

	// seats holds the match's, unless it has a referee. One process may then be the last to have its state.
	seats              sim.SeatSet
	resumed, abandoned atomic.Bool
	reporter           lobby.Reporter
	uploads            *uploads
}

func newRoomPlace[S any, I, E comparable](cfg Config[S, I, E], launch Launch) *roomPlace {
	return &roomPlace{
		game: cfg.Game.Name, version: cfg.Game.Version(), launch: launch, uploads: newUploads(),
		ephemeral: cfg.Ephemeral, oneMatch: cfg.OneMatch, file: cfg.TicketFile, log: cmp.Or(cfg.Log, slog.Default()),
	}
}

func (p *roomPlace) Wake() <-chan struct{} { return p.room.Wake() }
func (p *roomPlace) Err() error            { return p.room.Err() }
func (p *roomPlace) Room() *lobby.Room     { return p.room }

func (p *roomPlace) Read(s *PlaceView) {
	s.Server, s.Code, s.Invitation = p.room.Server(), p.room.Code(), p.room.Invitation()
	s.Resumed, s.Abandoned = p.resumed.Load(), p.abandoned.Load()
	p.room.ReadRoster(&s.Roster)
}

func (p *roomPlace) Enter(ctx context.Context, r Request) (Place, error) {
	if err := p.enter(ctx, r.Spec); err != nil {
		<-p.Leave(reasonOf(cmp.Or(context.Cause(ctx), err)))
		return nil, err
	}
	return p, nil
}

func (p *roomPlace) enter(ctx context.Context, spec lobby.RoomSpec) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	filed, err := readTicketFile(p.file)
	if err != nil {
		return err
	}
	opts, err := p.options(filed.profile)
	if err != nil {
		return err
	}
	if p.held == nil {
		p.claim(p.launch.fits)
	}

	err = p.resume(ctx, opts, filed)
	p.resumed.Store(err == nil)
	// Whoever would have opened a room anyway does not mind that the old one is out of reach.
	afresh := errors.Is(err, lobby.ErrBadToken) || errors.Is(err, lobby.ErrNoRoute) && p.launch.Entry.code() == ""
	if afresh && !p.ticketOnly {
		p.held.Destroy()
		p.held, p.profile = nil, opts.Profile
		p.room, err = p.launch.Entry.enter(ctx, opts, spec, p.launch.Party)
		if err == nil && p.launch.Save != nil {
			takeSavedSeats(p.room, p.launch.Save.Local)
		}
	}
	if err != nil || p.room.Roster().Searching {
		return err // a search has no place to keep until it has made a match
	}
	return p.keepPlace()
}

// options goes without the default profile if that is damaged and no rating is at stake.
func (p *roomPlace) options(filed lobby.Profile) (lobby.Options, error) {
	l := &p.launch
	opts := lobby.Options{
		Server: l.Address(), Page: cmp.Or(l.Page, page.Address()), Game: p.game, Version: p.version, Name: l.Name, Account: l.Account,
		Staging: l.Staging, LocalPlayers: l.LocalPlayers, Direct: l.Direct, Loopback: l.Loopback, Log: p.log,
	}
	if p.ephemeral && l.Profile == "" {
		opts.Profile = cmp.Or(filed, lobby.NewProfile())
		return opts, nil
	}
	var err error
	opts.Profile, err = lobby.LoadProfile(p.game, l.Profile)
	switch {
	case errors.Is(err, lobby.ErrNotKept):
		p.log.Warn("this machine will forget the profile", "reason", err)
	case err != nil && l.Profile == "" && l.Entry.Way != Ranked:
		p.log.Warn("playing with no profile", "reason", err)
	default:
		return opts, err
	}
	return opts, nil
}

// claim takes a ticket that fits. A seat belongs to a profile, whatever it is called now,
// so the name only chooses between the tickets of two windows.
func (p *roomPlace) claim(fits func(ticket.Ticket) bool) {
	if p.ephemeral || p.file != "" {
		return
	}
	p.held = ticket.Claim(p.game, func(t ticket.Ticket) bool { return t.Name == p.launch.Name && fits(t) })
	if p.held == nil {
		p.held = ticket.Claim(p.game, fits)
	}
}

// claimAny reports whether the launch's profile has a ticket for any room.
func (p *roomPlace) claimAny() bool {
	p.claim(func(t ticket.Ticket) bool { return strings.EqualFold(t.Profile, p.launch.Profile) })
	filed, _ := readTicketFile(p.file) // a file that cannot be read holds no ticket
	return p.held != nil || filed.token != ""
}

// resume takes a ticket's seat back. With no ticket the error is [lobby.ErrBadToken].
func (p *roomPlace) resume(ctx context.Context, opts lobby.Options, filed ticketFile) error {
	opts.Profile = cmp.Or(filed.profile, opts.Profile)
	token, wasAlone := filed.token, false
	if p.held != nil {
		opts.Server, token, wasAlone = p.held.Server, p.held.Token, p.held.Match == ticket.Alone
	}
	if token == "" {
		return lobby.ErrBadToken
	}
	room, err := lobby.Resume(ctx, opts, token)
	if err != nil {
		return err
	}
	p.room, p.profile = room, opts.Profile
	if !p.oneMatch { // which has no use for the room without its match
		err = p.awaitOthers(ctx, wasAlone)
	}
	switch {
	case errors.Is(err, lobby.ErrAlone):
		p.abandoned.Store(true)
		p.Finish() // the match is lost, but not the room
		return nil
	case err != nil:
		room.Close()
		p.room = nil
	}
	return err
}

// awaitOthers waits for another player of a started match to be at the server.
// Without a referee the state lives only in the players' processes, and one who has lost the
// server may well be playing, unless this seat was already alone.
func (p *roomPlace) awaitOthers(ctx context.Context, wasAlone bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, othersWait, lobby.ErrNoRoute)
	defer cancel()
	var alone error
	err := awaitRoster(ctx, p, func(roster lobby.Roster) bool {
		others := slices.DeleteFunc(roster.Members, func(m lobby.Member) bool { return m.Seats == 0 || m.Seats == roster.Self.Seats })
		if !roster.Self.InMatch || roster.Refereed || slices.ContainsFunc(others, func(m lobby.Member) bool { return m.Connected }) {
			return true
		}
		if len(others) == 0 || wasAlone {
			alone = lobby.ErrAlone
		}
		return alone != nil
	})
	return cmp.Or(err, alone)
}

// keepPlace announces the room and writes its ticket.
func (p *roomPlace) keepPlace() (err error) {
	server, code, invitation := p.room.Server(), p.room.Code(), p.room.Invitation()
	seats := p.room.Roster().Self.Seats
	p.log.Info("in a room", "code", code, "invitation", invitation, "seats", seats, "resumed", p.resumed.Load())
	key := "room"
	if seats == 0 {
		key = "watch"
	}
	page.ShowRoom(key, code, server)

	if p.file != "" {
		if err := (ticketFile{p.room.Token(), p.profile}).write(p.file); err != nil {
			return err
		}
	} else if p.held == nil && !p.ephemeral {
		p.held, err = ticket.Issue(p.game, ticket.Ticket{
			Server: server, Code: code, Token: p.room.Token(), Name: p.launch.Name, Profile: p.launch.Profile, Role: p.launch.Entry.role(),
		})
		if err != nil {
			p.log.Warn("a restart will not get this seat back", "reason", err)
		}
	}
	p.placed = true
	return nil
}

func (p *roomPlace) Next(ctx context.Context) (cfg netplay.Config, err error) {
	if !p.placed {
		err = awaitRoster(ctx, p, func(roster lobby.Roster) bool { return !roster.Searching })
		if err == nil {
			err = p.keepPlace()
		}
	}
	if err == nil {
		cfg, err = p.room.Wait(ctx)
	}
	p.abandoned.Store(errors.Is(err, lobby.ErrAlone))
	p.reporter, p.seats = p.room.Reporter(), cfg.Setup.AllSeats()
	if cfg.Refereed {
		p.seats = 0
	}
	if err == nil {
		p.log.Info("linked", "room", p.room.Code(), "peer", cfg.Self, "attempt", cfg.Attempt)
	}
	return cfg, err
}

func (p *roomPlace) Follow(status netplay.Status) {
	if status.Phase == netplay.Playing && status.Local|status.Absent == p.seats {
		p.held.Note(ticket.Alone)
	} else {
		p.held.Note(ticket.Shared)
	}
}

func (p *roomPlace) Finish() (more bool) {
	p.resumed.Store(false)
	p.held.Note(ticket.NoMatch)
	p.room.Finish()
	p.log.Info("back in the room")
	// A spectator of a room that has closed has seen all that there was.
	return !errors.Is(p.room.Err(), lobby.ErrClosed) || p.room.Roster().Self.Seats != 0
}

var (
	// After these failures the seat may still be there, so its ticket is kept.
	outOfReach = []error{lobby.ErrUnreachable, lobby.ErrNoRoute, netplay.ErrUnreachable}
	// After these refusals a reload may well get in, so the page's address keeps the room.
	temporary = []error{lobby.ErrLocked, lobby.ErrFull, lobby.ErrBusy, lobby.ErrRateLimit, lobby.ErrVersion, lobby.ErrWrongVersion}
)

func (p *roomPlace) Leave(reason error) <-chan struct{} {
	disconnect, gone := p.settleTicket(reason), make(chan struct{})
	go func() {
		defer close(gone)
		p.uploads.finish() // which need the seat's token
		disconnect()
	}()
	return gone
}

// settleTicket keeps the seat or gives it up, as the session's end calls for, and returns how to disconnect.
func (p *roomPlace) settleTicket(reason error) (disconnect func()) {
	is := func(target error) bool { return errors.Is(reason, target) }
	keep := !p.ephemeral && slices.ContainsFunc(outOfReach, is)
	if p.file != "" && p.placed {
		keep = reason != nil
		if !keep {
			removeTicketFile(p.file, p.log)
		}
	}
	if keep {
		p.held.Release()
	} else {
		p.held.Destroy()
	}
	switch {
	case p.room == nil:
		if !keep && !slices.ContainsFunc(temporary, is) {
			page.HideRoom(p.launch.Entry.code())
		}
		return func() {}
	case keep:
		return p.room.Close
	}
	page.HideRoom(p.room.Code())
	return p.room.Leave
}

// fits reports whether a ticket is for the place that the launch asks for.
func (l Launch) fits(t ticket.Ticket) bool {
	if !strings.EqualFold(t.Profile, l.Profile) {
		return false
	}
	server, _ := lobby.ParseServer(l.Address())
	role := l.Entry.role()
	if role == ticket.Creator || role == ticket.Matched {
		// Whoever asks for a second room in one process wants a new one.
		return t.Role == role && t.Server == server && t.Renewed.Before(processStart)
	}
	linked, code, _ := lobby.ParseInvitation(l.Entry.Text)
	return t.Code == code && t.Server == cmp.Or(linked, server) && (t.Role == ticket.Spectator) == (role == ticket.Spectator)
}
