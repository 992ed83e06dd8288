package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// Limits on what a message holds.
const (
	MaxClientMessage = 8 << 10   // bytes
	MaxServerMessage = 256 << 10 // bytes
	MaxSignalText    = 4 << 10   // bytes
	MaxNodes         = 16
	MaxWord          = 64      // bytes of a token, a process, a queue's name or the like
	MaxAccountToken  = 4 << 10 // bytes
	MaxPlayer        = 128     // bytes of a player's ID
	minProfile       = 26      // bytes, so that a token is not one to guess
	maxICEServers    = 8
)

// Encode returns the JSON of a message, or of one of the server's records.
func Encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // none holds anything that JSON cannot, such as a NaN
	}
	return data
}

// Decode parses a message and checks it against every limit, so that neither
// side needs to check again. A hello of another version gives
// [Outdated] or [BadVersion].
func Decode(data []byte) (Message, error) {
	var m Message
	err := json.Unmarshal(data, &m)
	// Another version's fields may have other types, so this comes first.
	if m.Type == TypeHello && m.Hello != nil && m.Hello.Version != Version {
		if m.Hello.Version < Version {
			return Message{}, Outdated
		}
		return Message{}, BadVersion
	}
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return Message{}, err
	}
	return m, nil
}

func (m Message) check() error {
	if m.Type == "" || len(m.Error) > MaxWord || len(m.Nodes) > MaxNodes {
		return errors.New("the message has no type, or its error or nodes are too long")
	}
	switch m.Type {
	case TypeHello:
		return need(m.Hello, Hello.Check)
	case TypeWelcome:
		return errors.Join(need(m.Welcome, Welcome.check), need(m.Room, Room.check))
	case TypeRoom:
		return need(m.Room, Room.check)
	case TypeRoute:
		return need(m.Route, Route.check)
	case TypeSignal:
		return need(m.Signal, Signal.check)
	case TypeSpec:
		return need(m.Spec, Spec.Check)
	case TypeAnswer:
		return need(m.Answer, Answer.check)
	case TypeICE:
		return need(m.ICE, ICE.check)
	case TypeReady:
		return need(m.Ready, nil)
	case TypeSwap:
		return need(m.Swap, nil)
	case TypeChat:
		return need(m.Chat, nil)
	case TypeCensus:
		return need(m.Census, nil)
	case TypeRoundTrips:
		return m.RoundTrips.check()
	case TypeReport:
		return need(m.Report, Report.check)
	case TypeLatency:
		return need(m.Latency, nil)
	}
	return nil
}

// need checks the part that a message's type promises.
func need[T any](part *T, check func(T) error) error {
	switch {
	case part == nil:
		return errors.New("the message is empty")
	case check == nil:
		return nil
	}
	return check(*part)
}

// Check reports what a server would refuse, in the words of the client's API.
func (h Hello) Check() error {
	switch {
	case h.Game == "" || len(h.Game) > sim.MaxNameSize:
		return fmt.Errorf("Options.Game has %d bytes: give it the game's name, of 1 to %d", len(h.Game), sim.MaxNameSize)
	case max(len(h.GameVersion), len(h.Queue)) > MaxWord:
		return fmt.Errorf("Options.Version and Queue.Name may have at most %d bytes", MaxWord)
	case h.Process == "" || max(len(h.Process), len(h.Token), len(h.Code), len(h.Profile), len(h.Passphrase)) > MaxWord,
		h.Profile != "" && len(h.Profile) < minProfile:
		return errors.New("the process, token, code, profile or passphrase has the wrong length")
	case len(h.Account) > MaxAccountToken:
		return fmt.Errorf("the account's token has %d bytes: the most is %d", len(h.Account), MaxAccountToken)
	}
	switch h.Action {
	case Watch, Resume, Reconnect, List, Leaderboard, History, Link, Probe, Upload:
		return nil
	case World:
		if h.Profile == "" && h.Account == "" {
			return errors.New("a world needs Options.Profile")
		}
		return need(h.Visit, Visit.check)
	case Join:
		return checkSeats(h.Seats, sim.MaxSeats)
	case Create:
		if err := need(h.Spec, Spec.Check); err != nil {
			return err
		}
		return checkSeats(h.Seats, h.Spec.Players)
	case Find:
		switch err := cmp.Or(h.Party.Check(), h.RoundTrips.check()); {
		case err != nil:
			return err
		case h.Seats != 1:
			return errors.New("a queue takes one player from each machine")
		case !h.Ranked:
			return need(h.Spec, Spec.Check)
		case h.Profile == "" && h.Account == "":
			return errors.New("a ranked queue needs Options.Profile")
		}
		return nil
	}
	return errors.New("the action is unknown")
}

func checkSeats(seats, most int) error {
	if seats < 1 || seats > most {
		return fmt.Errorf("Options.LocalPlayers is %d: a machine takes 1 to %d seats here", seats, most)
	}
	return nil
}

// Check reports what a server would refuse, in the words of the client's API.
func (s Spec) Check() error {
	switch {
	case s.Seats < 1 || s.Seats > sim.MaxSeats:
		return fmt.Errorf("RoomSpec.Seats is %d: a match holds 1 to %d", s.Seats, sim.MaxSeats)
	case s.Players < 1 || s.Players > s.Seats:
		return fmt.Errorf("RoomSpec.Players is %d: use 1 to %d, the number of seats", s.Players, s.Seats)
	case s.Team&^s.PlayerSeats() != 0 || s.Team == s.PlayerSeats():
		return fmt.Errorf("RoomSpec.Team is %v: give some of the players' seats %v, but not all", s.Team, s.PlayerSeats())
	case len(s.Options) > sim.MaxOptionsSize || !utf8.ValidString(s.Options):
		return fmt.Errorf("RoomSpec.Options must be UTF-8 text of at most %d bytes", sim.MaxOptionsSize)
	case s.SaveID != replay.SaveID{} && (s.Public || s.Referee):
		return errors.New("a match from a save can have no referee: play it in a private room, without one")
	}
	return s.SaveID.Check()
}

func (w Welcome) check() error {
	if !ValidCode(w.Code) || len(w.Token) > MaxWord {
		return errors.New("the welcome's code or token is out of bounds")
	}
	return w.ICE.check()
}

func (i ICE) check() error {
	if max(len(i.Servers), len(i.Referee)) > maxICEServers {
		return errors.New("there are too many ICE servers")
	}
	return nil
}

func unclean(name string) bool { return name != CleanName(name) }

// ValidPlayer reports whether a text can be a player's ID, and so is safe to show and to log.
func ValidPlayer(id string) bool { return len(id) <= MaxPlayer && visible(id) }

// ValidLink reports whether a client may show an address, and open it.
func ValidLink(link string) bool {
	return len(link) <= MaxURL && visible(link) && (strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://"))
}

func visible(ascii string) bool {
	return !strings.ContainsFunc(ascii, func(r rune) bool { return r <= ' ' || r > '~' })
}

func badResults(results []Result) bool {
	return len(results) > sim.MaxSeats || slices.ContainsFunc(results, func(r Result) bool { return unclean(r.Name) || !ValidPlayer(r.Player) })
}

func (r Room) check() error {
	if len(r.Members) > netplay.MaxPeers || r.Self < 0 || r.Self >= len(r.Members) {
		return errors.New("the room's members are out of bounds")
	}
	for _, m := range r.Members {
		if m.ID >= netplay.MaxPeers || unclean(m.Name) || !ValidPlayer(m.Player) || m.InMatch && r.Match == nil {
			return errors.New("a member's ID or name is out of bounds")
		}
	}
	if r.Match != nil && (len(r.Match.Machines) == 0 || len(r.Match.Machines) > sim.MaxSeats) {
		return errors.New("the match's machines are out of bounds")
	}
	if badResults(r.Results) {
		return errors.New("the results are out of bounds")
	}
	return r.Spec.Check()
}

func (s Signal) check() error {
	if max(s.From.ID, s.To.ID) > netplay.Referee || len(s.Kind) > MaxWord || len(s.Text) > MaxSignalText {
		return errors.New("the signal is out of bounds")
	}
	return nil
}

func (a Answer) check() error {
	badRoom := func(l Listing) bool { return !ValidCode(l.Code) || unclean(l.Host) || l.Spec.Check() != nil }
	badStanding := func(s Standing) bool { return unclean(s.Name) || !ValidPlayer(s.Player) }
	badMatch := func(m PastMatch) bool { return len(m.ID) > MaxWord || !ValidPlayer(m.ID) || badResults(m.Results) }
	if len(a.Rooms) > MaxListings || slices.ContainsFunc(a.Rooms, badRoom) ||
		len(a.Top) > MaxStandings || slices.ContainsFunc(a.Top, badStanding) || a.Self != nil && badStanding(*a.Self) ||
		len(a.Matches) > MaxHistory || slices.ContainsFunc(a.Matches, badMatch) || len(a.Site) > MaxURL {
		return errors.New("the answer is out of bounds")
	}
	return nil
}

func (v Visit) check() error {
	switch {
	case v.Line < 0 || v.Line > MaxLine:
		return fmt.Errorf("there is no line %d: choose one from 1 to %d", v.Line, MaxLine)
	case len(v.Options) > sim.MaxOptionsSize || !utf8.ValidString(v.Options):
		return fmt.Errorf("a world's options must be UTF-8 text of at most %d bytes", sim.MaxOptionsSize)
	}
	return nil
}

func (r Route) check() error {
	if r.Line < 1 || r.Line > MaxLine {
		return errors.New("the line is out of bounds")
	}
	return r.ICE.check()
}
