// Package wire is the signalling protocol between the lobby's client and its
// server: one JSON object in each WebSocket text message. docs/signalling.md
// describes it.
package wire

import (
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/text"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
)

// Version changes when an older client or server could not follow. New fields
// and new types of message do not change it: both sides ignore what they do
// not know.
const Version = 1

// Path is where a server takes WebSockets, below its base URL.
const Path = "api/signal"

// PingEvery is how often the server pings. That is the server's job because
// the timers of a hidden tab cannot be relied on.
const PingEvery = 5 * time.Second

// The least time between two chat messages, and two emotes, of one member.
const (
	ChatGap  = 500 * time.Millisecond
	EmoteGap = 1500 * time.Millisecond
)

type Type string

// The types of message. Those that carry something have a field of the same
// name in [Message].
const (
	TypeHello  Type = "hello"  // client: the first message
	TypeReady  Type = "ready"  // client
	TypeSpec   Type = "spec"   // host: change the room
	TypeSwap   Type = "swap"   // client: exchange two seats
	TypeKick   Type = "kick"   // host
	TypeStart  Type = "start"  // host: start with seats still open
	TypeFinish Type = "finish" // client: back from the match
	TypeMove   Type = "move"   // client: this spectator needs another source
	TypeBye    Type = "bye"    // client: closing, keep my place
	TypeLeave  Type = "leave"  // client: closing, give my place up
	TypeCancel Type = "cancel" // client: like leave, but it has not heard that a match has started

	TypeRoundTrips Type = "roundTrips" // client: it has measured the sites again, while searching
	TypeReport     Type = "report"     // client: how a match went

	TypeSignal Type = "signal" // both
	TypeChat   Type = "chat"   // both
	TypePing   Type = "ping"   // both
	TypePong   Type = "pong"   // both

	TypeWelcome Type = "welcome" // server: a place in a room, or in another one
	TypeRoute   Type = "route"   // server: a place in a world
	TypeAnswer  Type = "answer"  // server: the only message after a question
	TypeRoom    Type = "room"    // server: the room has changed
	TypeLatency Type = "latency" // server
	TypeCensus  Type = "census"  // server: who else is searching
	TypeICE     Type = "ice"     // server: fresh TURN credentials
	TypeNodes   Type = "nodes"   // server: the service's addresses
	TypeRefused Type = "refused" // server: a message had no effect; Error says why
	TypeError   Type = "error"   // server: the last message
)

// Message is the envelope of everything sent. A welcome also has a Room, and a route Nodes.
type Message struct {
	Type    Type     `json:"type"`
	Hello   *Hello   `json:"hello,omitempty"`
	Ready   *Ready   `json:"ready,omitempty"`
	Spec    *Spec    `json:"spec,omitempty"`
	Swap    *Swap    `json:"swap,omitempty"`
	Kick    Key      `json:"kick,omitempty"`
	Finish  int      `json:"finish,omitempty"` // a round
	Signal  *Signal  `json:"signal,omitempty"`
	Chat    *Chat    `json:"chat,omitempty"`
	Welcome *Welcome `json:"welcome,omitempty"`
	Route   *Route   `json:"route,omitempty"`
	Answer  *Answer  `json:"answer,omitempty"`
	Room    *Room    `json:"room,omitempty"`
	Latency *Latency `json:"latency,omitempty"`
	ICE     *ICE     `json:"ice,omitempty"`
	Nodes   []string `json:"nodes,omitempty"`
	Error   Refusal  `json:"error,omitempty"`
	// Detail is a game's own words for [BadHero], where to update for [Outdated], and for [Banned] any end, in RFC 3339.
	Detail string `json:"detail,omitempty"`

	RoundTrips RoundTrips `json:"roundTrips,omitempty"`
	Census     *Census    `json:"census,omitempty"`
	Report     *Report    `json:"report,omitempty"`
}

type Action string

// The actions. Those from List on get an answer and no place.
const (
	Create      Action = "create"
	Join        Action = "join"
	Watch       Action = "watch"
	Find        Action = "find"      // wait in a queue
	Resume      Action = "resume"    // a new process takes over a place
	Reconnect   Action = "reconnect" // the same process lost its socket
	World       Action = "world"
	List        Action = "list"
	Leaderboard Action = "leaderboard"
	History     Action = "history"
	Link        Action = "link"   // give the profile's progress to the account
	Probe       Action = "probe"  // the socket then stays open for pings
	Upload      Action = "upload" // a room's member sends a file, by its token
)

// Hello asks for a place in a room or a world, or a question.
type Hello struct {
	Version     int    `json:"version"`
	Action      Action `json:"action"`
	Game        string `json:"game"`
	GameVersion string `json:"gameVersion,omitempty"`
	// Process is a random text that a client keeps for as long as it runs.
	Process string `json:"process"`
	// Profile is the token of a guest profile.
	Profile string `json:"profile,omitempty"`
	// Account is the token of a studio's own account.
	Account string `json:"account,omitempty"`
	// Refereed says that the client can play with a referee, which older ones cannot. Direct says
	// that its player lets strangers link with it.
	Refereed bool `json:"refereed,omitempty"`
	Direct   bool `json:"direct,omitempty"`

	Name   string `json:"name,omitempty"`
	Seats  int    `json:"seats,omitempty"` // this machine's, to create or join
	Ready  bool   `json:"ready,omitempty"` // likewise
	Spec   *Spec  `json:"spec,omitempty"`  // to create or find
	Queue  string `json:"queue,omitempty"` // to find, or for a leaderboard
	Ranked bool   `json:"ranked,omitempty"`
	Code   string `json:"code,omitempty"`  // to join or watch
	Token  string `json:"token,omitempty"` // to resume or reconnect
	Visit  *Visit `json:"visit,omitempty"` // for a world

	// Hosted says that the room to create or join is a hosted world's.
	Hosted bool `json:"hosted,omitempty"`
	// Passphrase is a digest of one: to create a locked room, or to join or watch it.
	Passphrase string `json:"passphrase,omitempty"`

	Party      Party      `json:"party,omitzero"`       // to find
	RoundTrips RoundTrips `json:"roundTrips,omitempty"` // likewise
	Season     int        `json:"season,omitempty"`     // for a leaderboard; 0 is the current one
}

// Identifies reports whether the server must know who asks. In the other actions
// that is no matter, or a room's token tells it.
func (a Action) Identifies() bool {
	return !slices.Contains([]Action{Resume, Reconnect, Upload, List, Probe}, a)
}

type Welcome struct {
	Code  string `json:"code"`
	Token string `json:"token"`
	ICE   ICE    `json:"ice"`
}

// ICE is how to reach other peers. It is also the body of /api/ice, and fits a
// browser's RTCConfiguration.
type ICE struct {
	Servers  []rtc.ICEServer `json:"iceServers"`
	Loopback bool            `json:"loopback,omitempty"`
	// Referee holds the servers for the link to a referee. /api/ice leaves it out.
	Referee []rtc.ICEServer `json:"referee,omitempty"`
}

// Ready sets a player's mark. It counts only in the [Room.ReadyEpoch] that the player saw.
type Ready struct {
	On    bool `json:"on"`
	Epoch int  `json:"terms"`
}

type Swap struct {
	A sim.Seat `json:"a"`
	B sim.Seat `json:"b"`
}

// The IDs of the two ends of a link that ends at the server. The higher dials.
const ServerEnd, ClientEnd netplay.PeerID = 0, 1

// Signal is a step of WebRTC's negotiation. The server sets From. A referee is named by
// [netplay.Referee], with its epoch as the Attempt.
type Signal struct {
	Round int `json:"round"`
	rtc.Signal
}

// Chat is a chat message or an emote. The server sets From.
type Chat struct {
	From  Key    `json:"from,omitempty"`
	Text  string `json:"text"`
	Emote bool   `json:"emote,omitempty"`
}

// Latency is a member's round trip to the server.
type Latency struct {
	Member Key   `json:"member"`
	Micros int64 `json:"micros"`
}

const MaxEmoteLength = 16

func CleanName(name string) string { return text.Clean(name, text.MaxName) }

// Clean returns a chat message or an emote as others may be shown it.
func (c Chat) Clean() Chat {
	most := text.MaxChat
	if c.Emote {
		most = MaxEmoteLength
	}
	c.Text = text.Clean(c.Text, most)
	return c
}

// Gap returns how long its sender must then wait to send another of its kind.
func (c Chat) Gap() time.Duration {
	if c.Emote {
		return EmoteGap
	}
	return ChatGap
}

// MaxLine is the highest number of a world's line.
const MaxLine = 999

type Visit struct {
	// Line is where to begin looking for room. 0 means the hero's own line, if it is
	// still in one, or else the first.
	Line    int    `json:"line,omitempty"`
	Options string `json:"options,omitempty"`
}

// Route answers a visit: the hero is in Line, and that line's node awaits an offer.
type Route struct {
	Line int `json:"line"`
	ICE  ICE `json:"ice"`
}
