package session

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// DefaultServer is where `retick serve` listens unless it is told otherwise.
const DefaultServer = "localhost:8080"

// Launch is what a player chooses before a session: who plays, and where.
type Launch struct {
	// Server is the lobby's address. Empty means the Account's, or else the page's own server in a
	// browser, and DefaultServer on the desktop.
	Server string
	// Page is the address of the game's web page, if the server does not have it. A
	// desktop's invitations lead there.
	Page  string
	Entry Entry
	// Finder, unless nil, finds the other players and links with them, in place of a room at Server. It has no flag.
	Finder Finder
	// Name is shown to the other players.
	Name string
	// Profile names one of this machine's profiles. See [lobby.LoadProfile].
	Profile string
	// Account, unless nil, signs the player in at the studio's own server. It has no flag.
	Account *lobby.Account
	// Party, unless zero, enters a queue together with friends.
	Party lobby.Party
	// LocalPlayers is how many people share this machine. 0 means 1.
	LocalPlayers int
	// PlayerSetups holds what those people have chosen, each a value of Game.PlayerSetup. It has no
	// flag. [Session.SetPlayerSetups] changes them for later matches.
	PlayerSetups [sim.MaxSeats]sim.Command
	// Save, unless nil, is where the first match of a new room starts. It decides the room's seats
	// and options, and the others need no copy. It has no flag: see [LoadSave].
	Save *replay.Save
	// Staging makes each match wait for [lobby.Room.SetReady]. It has no flag.
	Staging bool
	// Referee asks for a referee in the matches of a new private room. Queues and public rooms always have one.
	Referee bool
	// Direct links straight to strangers who have chosen the same, and shows them this machine's
	// address. See [lobby.Options].
	Direct bool
	// These five go into each online match's [netplay.Config].
	Delay                netplay.Delay
	RunAhead, Window     int
	DropAfter, Countdown time.Duration
	// Link adds lag and loss to what this machine sends.
	Link netsim.Link
	// Reports tells the server how each match went, and sends it any desync report. It has no flag:
	// set it once the player has agreed.
	Reports bool
	// Release names this build of the game in desync reports, such as "1.4.2". Empty means the version that
	// the go command has stamped on the program, if any. It has no flag.
	Release string
	// Loopback keeps WebRTC on 127.0.0.1.
	Loopback bool
}

// Address returns the lobby's address, with the default filled in.
func (l Launch) Address() string {
	if l.Account != nil {
		return cmp.Or(l.Server, l.Account.Server)
	}
	return cmp.Or(l.Server, page.Server(), DefaultServer)
}

// build describes this program for desync reports.
func (l *Launch) build() replay.Build {
	build := replay.ThisBuild()
	build.Version, build.System = cmp.Or(l.Release, build.Version), cmp.Or(page.Browser(), build.System)
	return build
}

// Parse adds a session's flags to flags, with the launch's values as their
// defaults, and parses the command line. In a browser it reads the page's query
// instead: each key sets the flag of that name, "room" stands for "join", and
// other keys are ignored. A game may put flags of its own in the set first.
//
// With --ranked and no --queue the entry has no text, for the game to fill in.
func (l *Launch) Parse(flags *flag.FlagSet) error { return l.parse(flags, page.Arguments) }

func (l *Launch) parse(flags *flag.FlagSet, arguments func(*flag.FlagSet) []string) error {
	var texts [Replay + 1]string
	flags.StringVar(&texts[Create], "create", "", "create a room of this `MODE`")
	flags.StringVar(&texts[Join], "join", "", "join the room with this `CODE` or invitation link")
	flags.StringVar(&texts[Watch], "watch", "", "watch the room with this `CODE` or invitation link")
	flags.StringVar(&texts[Queue], "queue", "", "find players in the queue of this `NAME`")
	flags.StringVar(&texts[Replay], "replay", "", "play the replay in this `FILE`")
	ranked := flags.Bool("ranked", false, "play that queue for a rating")
	flags.StringVar(&l.Server, "server", l.Server, "the lobby's `URL`")
	flags.StringVar(&l.Page, "invite-page", l.Page, "the `URL` of the game's page, for invitations, if the server does not have it")
	flags.StringVar(&l.Profile, "profile", l.Profile, "play as this machine's profile of this `NAME`")
	flags.StringVar(&l.Name, "name", l.Name, "the `NAME` that other players see")
	l.LocalPlayers = cmp.Or(l.LocalPlayers, 1)
	flags.Func("players", "`N` people share this machine", func(text string) (err error) {
		l.LocalPlayers, err = strconv.Atoi(text) // IntVar would read 010 as 8
		return err
	})
	flags.TextVar(&l.Link, "link", l.Link, "simulate a bad `LINK`, such as rtt=100ms,jitter=20ms,loss=5%")
	flags.TextVar(&l.Delay, "delay", l.Delay, "input delay: `TICKS`, or auto")
	flags.Func("run-ahead", "draw so many `TICKS` past the present, to hide input delay", l.setRunAhead)
	flags.Func("prediction-window", "predict the others' inputs for at most so many `TICKS`, or none", l.setWindow)
	flags.BoolVar(&l.Loopback, "loopback", l.Loopback, "keep WebRTC on 127.0.0.1")
	if flags.Lookup("referee") == nil { // a game may well have a flag of that name
		flags.BoolVar(&l.Referee, "referee", l.Referee, "have the server referee the matches of a new private room")
	}
	passphrase := l.Entry.Passphrase
	if flags.Lookup("passphrase") == nil {
		flags.Func("passphrase", "lock a new room with this `TEXT`, or open a locked one", func(text string) error {
			passphrase = text // and not as a default, which the help would print
			return nil
		})
	}
	if flags.Lookup("party") == nil {
		flags.TextVar(&l.Party, "party", l.Party, "queue with friends who give the same `SIZE:CODE`, such as 2:tigers")
	}
	flags.BoolVar(&l.Direct, "direct-links", l.Direct, "link straight to strangers who do the same, which shows them your IP address")
	if err := flags.Parse(arguments(flags)); err != nil {
		return err
	}

	given := 0
	for way, text := range texts {
		if Way(way) == Queue && *ranked {
			l.Entry, given = Entry{Way: Ranked, Text: text}, given+1
		} else if text != "" {
			l.Entry, given = Entry{Way: Way(way), Text: text}, given+1
		}
	}
	l.Entry.Passphrase = passphrase
	switch {
	case passphrase != "" && l.Entry.Way > Watch:
		return errors.New("a passphrase is for a room: give it with create, join or watch")
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: to enter a room, use --join", flags.Arg(0))
	case given > 1:
		return errors.New("give only one of create, join, watch, queue and replay; ranked goes with queue")
	case l.RunAhead > 0 && l.Window == netplay.NoPrediction:
		return errors.New("run-ahead is a prediction, so it needs a prediction-window")
	case l.LocalPlayers < 1 || l.LocalPlayers > sim.MaxSeats:
		return fmt.Errorf("players is %d: give 1 to %d", l.LocalPlayers, sim.MaxSeats)
	}
	_, err := lobby.ParseServer(l.Address())
	return err
}

func (l *Launch) setRunAhead(text string) error {
	ticks, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || ticks < 0 || ticks > netplay.MaxRunAhead {
		return fmt.Errorf("give 0 to %d ticks", netplay.MaxRunAhead)
	}
	l.RunAhead = ticks
	return nil
}

func (l *Launch) setWindow(text string) error {
	text = strings.TrimSpace(text)
	ticks, err := strconv.Atoi(text)
	switch {
	case strings.EqualFold(text, "none"), err == nil && ticks == 0:
		l.Window = netplay.NoPrediction
	case err != nil || ticks < 0 || ticks > rollback.MaxWindow:
		return fmt.Errorf("give 1 to %d ticks, or none", rollback.MaxWindow)
	default:
		l.Window = ticks
	}
	return nil
}
