package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/ticket"
)

var processStart = time.Now()

// othersWait outlasts the longest pause between a client's tries at the server.
var othersWait = 6 * time.Second

// roomFinder finds peers in a room of a lobby server, and keeps the ticket with which a
// later process gets the seat back.
//
// Invariants: room is set by enter, and then never changes. There is a ticket from when
// the room's token is final until exit: in the file if one is named, and else in held.
type roomFinder struct {
	game, version       string
	launch              Launch
	spec                *lobby.RoomSpec // nil if only a ticket will do
	ephemeral, oneMatch bool
	file                string
	log                 *slog.Logger

	room    *lobby.Room
	profile lobby.Profile
	held    *ticket.Holder
	placed  bool // the room has been announced, and the ticket written
}

func newRoomFinder[S any, I, E comparable](cfg Config[S, I, E], launch Launch, spec *lobby.RoomSpec) *roomFinder {
	return &roomFinder{
		game: cfg.Game.Name, version: cfg.Game.Version(), launch: launch, spec: spec,
		ephemeral: cfg.Ephemeral, oneMatch: cfg.OneMatch, file: cfg.TicketFile, log: cmp.Or(cfg.Log, slog.Default()),
	}
}

func (f *roomFinder) wake() <-chan struct{}           { return f.room.Wake() }
func (f *roomFinder) err() error                      { return f.room.Err() }
func (f *roomFinder) readRoster(roster *lobby.Roster) { f.room.ReadRoster(roster) }

func (f *roomFinder) address() (server, code, invitation string) {
	return f.room.Server(), f.room.Code(), f.room.Invitation()
}

func (f *roomFinder) enter(ctx context.Context) (came arrival, err error) {
	filed, err := readTicketFile(f.file)
	if err != nil {
		return came, err
	}
	opts, err := f.options(filed.profile)
	if err != nil {
		return came, err
	}
	if f.held == nil {
		f.claim(f.launch.fits)
	}

	came, err = f.resume(ctx, opts, filed)
	// Whoever would have opened a room anyway does not mind that the old one is out of reach.
	afresh := errors.Is(err, lobby.ErrBadToken) || errors.Is(err, lobby.ErrNoRoute) && f.launch.Entry.code() == ""
	if afresh && f.spec != nil {
		f.held.Destroy()
		f.held, f.profile, came = nil, opts.Profile, arrival{}
		f.room, err = f.launch.Entry.enter(ctx, opts, *f.spec, f.launch.Party)
		if err == nil && f.launch.Save != nil {
			takeSavedSeats(f.room, f.launch.Save.Local)
		}
	}
	if err != nil || f.room.Roster().Searching {
		return came, err // a search has no place to keep until it has made a match
	}
	return came, f.keepPlace(came)
}

// options goes without the default profile if that is damaged and no rating is at stake.
func (f *roomFinder) options(filed lobby.Profile) (lobby.Options, error) {
	l := &f.launch
	opts := lobby.Options{
		Server: l.Address(), Page: cmp.Or(l.Page, page.Address()), Game: f.game, Version: f.version, Name: l.Name, Account: l.Account,
		Staging: l.Staging, LocalPlayers: l.LocalPlayers, Direct: l.Direct, Loopback: l.Loopback, Log: f.log,
	}
	if f.ephemeral && l.Profile == "" {
		opts.Profile = cmp.Or(filed, lobby.NewProfile())
		return opts, nil
	}
	var err error
	opts.Profile, err = lobby.LoadProfile(f.game, l.Profile)
	switch {
	case errors.Is(err, lobby.ErrNotKept):
		f.log.Warn("this machine will forget the profile", "reason", err)
	case err != nil && l.Profile == "" && l.Entry.Way != Ranked:
		f.log.Warn("playing with no profile", "reason", err)
	default:
		return opts, err
	}
	return opts, nil
}

// claim takes a ticket that fits. A seat belongs to a profile, whatever it is called now,
// so the name only chooses between the tickets of two windows.
func (f *roomFinder) claim(fits func(ticket.Ticket) bool) {
	if f.ephemeral || f.file != "" {
		return
	}
	f.held = ticket.Claim(f.game, func(t ticket.Ticket) bool { return t.Name == f.launch.Name && fits(t) })
	if f.held == nil {
		f.held = ticket.Claim(f.game, fits)
	}
}

// claimAny reports whether the launch's profile has a ticket for any room.
func (f *roomFinder) claimAny() bool {
	f.claim(func(t ticket.Ticket) bool { return strings.EqualFold(t.Profile, f.launch.Profile) })
	filed, _ := readTicketFile(f.file) // a file that cannot be read holds no ticket
	return f.held != nil || filed.token != ""
}

// resume takes a ticket's seat back. With no ticket the error is [lobby.ErrBadToken].
func (f *roomFinder) resume(ctx context.Context, opts lobby.Options, filed ticketFile) (arrival, error) {
	opts.Profile = cmp.Or(filed.profile, opts.Profile)
	token, wasAlone := filed.token, false
	if f.held != nil {
		opts.Server, token, wasAlone = f.held.Server, f.held.Token, f.held.Match == ticket.Alone
	}
	if token == "" {
		return arrival{}, lobby.ErrBadToken
	}
	room, err := lobby.Resume(ctx, opts, token)
	if err != nil {
		return arrival{}, err
	}
	f.room, f.profile = room, opts.Profile
	if !f.oneMatch { // which has no use for the room without its match
		err = f.awaitOthers(ctx, wasAlone)
	}
	switch {
	case errors.Is(err, lobby.ErrAlone):
		f.finish() // the match is lost, but not the room
		return arrival{resumed: true, abandoned: true}, nil
	case err != nil:
		room.Close()
		f.room = nil
	}
	return arrival{resumed: true}, err
}

// awaitOthers waits for another player of a started match to be at the server.
// Without a referee the state lives only in the players' processes, and one who has lost the
// server may well be playing, unless this seat was already alone.
func (f *roomFinder) awaitOthers(ctx context.Context, wasAlone bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, othersWait, lobby.ErrNoRoute)
	defer cancel()
	var alone error
	err := awaitRoster(ctx, f, func(roster lobby.Roster) bool {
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
func (f *roomFinder) keepPlace(came arrival) (err error) {
	server, code, invitation := f.address()
	seats := f.room.Roster().Self.Seats
	f.log.Info("in a room", "code", code, "invitation", invitation, "seats", seats, "resumed", came.resumed)
	key := "room"
	if seats == 0 {
		key = "watch"
	}
	page.ShowRoom(key, code, server)

	if f.file != "" {
		if err := (ticketFile{f.room.Token(), f.profile}).write(f.file); err != nil {
			return err
		}
	} else if f.held == nil && !f.ephemeral {
		f.held, err = ticket.Issue(f.game, ticket.Ticket{
			Server: server, Code: code, Token: f.room.Token(), Name: f.launch.Name, Profile: f.launch.Profile, Role: f.launch.Entry.role(),
		})
		if err != nil {
			f.log.Warn("a restart will not get this seat back", "reason", err)
		}
	}
	f.placed = true
	return nil
}

func (f *roomFinder) nextMatch(ctx context.Context) (cfg netplay.Config, err error) {
	if !f.placed {
		err = awaitRoster(ctx, f, func(roster lobby.Roster) bool { return !roster.Searching })
		if err == nil {
			err = f.keepPlace(arrival{})
		}
	}
	if err == nil {
		cfg, err = f.room.Wait(ctx)
	}
	if err == nil {
		f.log.Info("linked", "room", f.room.Code(), "peer", cfg.Self, "attempt", cfg.Attempt)
	}
	return cfg, err
}

func (f *roomFinder) noteAlone(alone bool) {
	if alone {
		f.held.Note(ticket.Alone)
	} else {
		f.held.Note(ticket.Shared)
	}
}

func (f *roomFinder) finish() (more bool) {
	f.held.Note(ticket.NoMatch)
	f.room.Finish()
	f.log.Info("back in the room")
	// A spectator of a room that has closed has seen all that there was.
	return !errors.Is(f.room.Err(), lobby.ErrClosed) || f.room.Roster().Self.Seats != 0
}

var (
	// After these failures the seat may still be there, so its ticket is kept.
	outOfReach = []error{lobby.ErrUnreachable, lobby.ErrNoRoute, netplay.ErrUnreachable}
	// After these refusals a reload may well get in, so the page's address keeps the room.
	temporary = []error{lobby.ErrFull, lobby.ErrBusy, lobby.ErrRateLimit, lobby.ErrVersion, lobby.ErrWrongVersion}
)

func (f *roomFinder) exit(reason error) (disconnect func()) {
	is := func(target error) bool { return errors.Is(reason, target) }
	keep := !f.ephemeral && slices.ContainsFunc(outOfReach, is)
	if f.file != "" && f.placed {
		keep = reason != nil && reason != errLeft
		if !keep {
			removeTicketFile(f.file, f.log)
		}
	}
	if keep {
		f.held.Release()
	} else {
		f.held.Destroy()
	}
	switch {
	case f.room == nil:
		if !keep && !slices.ContainsFunc(temporary, is) {
			page.HideRoom(f.launch.Entry.code())
		}
		return func() {}
	case keep:
		return f.room.Close
	}
	page.HideRoom(f.room.Code())
	return f.room.Leave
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
