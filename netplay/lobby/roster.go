package lobby

import (
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// Roster is a room at one moment.
type Roster struct {
	Spec    RoomSpec
	Members []Member // players in seat order, then spectators
	Self    Member
	// Started is true while a match runs, even if this machine is back from it.
	Started bool
	// Locked is true if the room has a passphrase.
	Locked bool
	// Kicked is the last member that the host removed, or 0.
	Kicked MemberID
	// Online is false while this machine has no connection to the server.
	// The rest is then the last that it heard.
	Online bool
	// Closed is true once the server has ended the room, or is gone for good. A running match goes on.
	Closed bool

	// Searching is true while a queue looks for players, within Range of this
	// one's rating. Members then holds those found so far, without their names.
	Searching bool
	Range     int
	// Queue is how the search stands, as of a second ago.
	Queue QueueStatus
	// Ranked is true while the running match is.
	Ranked bool
	// Refereed is true if the running match has a referee, or between matches if the next will.
	Refereed bool
	// Results holds those of a ranked match, from when the server has stored them
	// until the next match starts.
	Results []Result
}

// QueueStatus is what a searching player should be told.
type QueueStatus struct {
	// Others counts the queue's other players who have this version of the game. Newer and Older
	// count those who cannot be met, because they have a higher or a lower [sim.Game.Revision].
	Others, Newer, Older int
	// Link is the server's address for an update, if it has one and there are Newer.
	Link string
	// Awaited counts the players of this one's [Party] who have yet to come.
	Awaited int
	// TooFar is true while the round trip to the server is too long for a match with another player
	// as far away. One with a much nearer player may still come.
	TooFar bool
}

// MemberID names a member for as long as its room lasts.
type MemberID int

// Member is a machine in a room.
type Member struct {
	ID MemberID
	// Player names it in every room and on every day: its [Account]'s ID, or else "guest:" and
	// a hash of its [Profile]. It is empty if it has neither, and for strangers in a search.
	Player string
	Name   string
	Seats  sim.SeatSet // empty for a spectator
	// Connected is false while the member has no connection to the server.
	// It keeps its place, and may well be playing.
	Connected bool
	// Host marks the player who may change the room: the one who came first, of
	// those who have not gone away. It is unrelated to a match's host.
	Host  bool
	Ready bool
	// InMatch is true from a match's start until the member is back from it.
	InMatch bool
	// Ping is the member's round trip to the server, or 0 until that is known.
	Ping time.Duration
	// Rating is the one that a queue matched it by, or 0.
	Rating int
	// Direct reports that the member has set [Options.Direct].
	Direct bool
	// Relayed reports that this machine's link to the member goes through TURN.
	Relayed bool
}

// Outcome is how a ranked match ended for one player.
type Outcome string

// The outcomes. A forfeit counts as a loss.
const (
	Won       Outcome = "won"
	Lost      Outcome = "lost"
	Drew      Outcome = "drew"
	Forfeited Outcome = "forfeited"
	Unrated   Outcome = "unrated"
)

// Result is one player's part of a ranked match's result.
type Result struct {
	Member  MemberID
	Player  string // see [Member]
	Name    string
	Outcome Outcome
	// Rating is the new one, after Change.
	Rating, Change int
}

func resultOf(r wire.Result) Result {
	return Result{MemberID(r.Member), r.Player, r.Name, Outcome(r.Outcome), r.Rating, r.Change}
}

// Roster returns who is in the room now.
func (r *Room) Roster() (roster Roster) {
	r.ReadRoster(&roster)
	return roster
}

// ReadRoster is Roster for a caller that asks in every frame: it writes over
// roster, and uses its slices again.
func (r *Room) ReadRoster(roster *Roster) {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := &r.view
	results := roster.Results[:0]
	*roster = Roster{
		Spec: RoomSpec(state.Spec), Members: roster.Members[:0], Online: r.conn.online(), Closed: r.lost != nil,
		Locked: state.Locked, Kicked: MemberID(state.Kicked), Searching: state.Searching, Refereed: state.Refereed,
	}
	if state.Match != nil && !state.Searching {
		roster.Started, roster.Ranked, roster.Refereed = true, state.Match.Ranked != "", state.Match.Refereed
	}
	if state.Searching {
		roster.Range, roster.Queue = wire.SearchRange(time.Since(state.entered)), QueueStatus(state.census)
	}
	for _, m := range state.Members {
		roster.Members = append(roster.Members, Member{
			ID: MemberID(m.Key), Player: m.Player, Name: m.Name, Seats: m.Seats, Connected: m.Connected, Host: m.Host, Ready: m.Ready,
			InMatch: m.InMatch && roster.Started, Ping: state.pings[m.Key], Rating: m.Rating, Direct: m.Direct, Relayed: r.match != nil && m.InMatch && r.match.mesh.Relayed(m.ID),
		})
	}
	roster.Members[state.Self].InMatch = r.begun() != nil
	roster.Self = roster.Members[state.Self]
	for _, result := range state.Results {
		results = append(results, resultOf(result))
	}
	if len(results) > 0 {
		roster.Results = results
	}
}

// view is what the server last said of a room. Room.mu guards it.
//
// Invariant: pings holds only members, so a server cannot make it grow.
type view struct {
	wire.Welcome
	wire.Room
	invitation string
	entered    time.Time
	census     wire.Census
	pings      map[wire.Key]time.Duration
}

func (v *view) setRoom(room wire.Room) {
	v.Room = room
	maps.DeleteFunc(v.pings, func(key wire.Key, _ time.Duration) bool { return v.member(key) == nil })
}

func (v *view) setPing(l wire.Latency) {
	if v.member(l.Member) != nil {
		v.pings[l.Member] = time.Duration(l.Micros) * time.Microsecond
	}
}

func (v *view) self() *wire.Member { return &v.Members[v.Self] }

func (v *view) member(key wire.Key) *wire.Member {
	i := slices.IndexFunc(v.Members, func(m wire.Member) bool { return m.Key == key })
	if i < 0 {
		return nil
	}
	return &v.Members[i]
}

// unready reports whether the next match waits for this machine's ready mark.
func (v *view) unready() bool { return v.Match == nil && v.self().Seats != 0 && !v.self().Ready }

func (v *view) ready(on bool) wire.Message {
	return wire.Message{Type: wire.TypeReady, Ready: &wire.Ready{On: on, Epoch: v.ReadyEpoch}}
}
