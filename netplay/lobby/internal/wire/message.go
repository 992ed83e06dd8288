// Package wire is the signalling protocol between the lobby's client and its
// server: one JSON object in each WebSocket text message. docs/server.md
// describes it.
package wire

import (
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// Version changes when an older client or server could not follow. New fields
// and new types of message do not change it: both sides ignore what they do
// not know.
const Version = 1

// Path is where a server takes WebSockets, below its base URL.
const Path = "api/signal"

// PingEvery is how often the server asks for a sign of life. The server asks
// because the timers of a hidden tab cannot be relied on.
const PingEvery = 5 * time.Second

// Type says what a message is.
type Type string

// The types of message. Those that carry something have a field of the same
// name in [Message].
const (
	TypeHello   Type = "hello"   // client: the first message
	TypeStart   Type = "start"   // client: start with seats still open
	TypeMove    Type = "move"    // client: this spectator needs another source
	TypeBye     Type = "bye"     // client: closing, keep my place
	TypeLeave   Type = "leave"   // client: closing, give my place up
	TypePong    Type = "pong"    // client
	TypeSignal  Type = "signal"  // both
	TypeWelcome Type = "welcome" // server: the answer to a hello
	TypeRoom    Type = "room"    // server: the room has changed
	TypeICE     Type = "ice"     // server: fresh TURN credentials
	TypeError   Type = "error"   // server: the last message
	TypePing    Type = "ping"    // server
)

// Message is the envelope of everything sent. A welcome also has a Room.
type Message struct {
	Type    Type     `json:"type"`
	Hello   *Hello   `json:"hello,omitempty"`
	Welcome *Welcome `json:"welcome,omitempty"`
	Room    *Room    `json:"room,omitempty"`
	Signal  *Signal  `json:"signal,omitempty"`
	ICE     *ICE     `json:"ice,omitempty"`
	Error   Refusal  `json:"error,omitempty"`
}

// Action is what a hello asks for.
type Action string

// The actions.
const (
	Create    Action = "create"
	Join      Action = "join"
	Watch     Action = "watch"
	Resume    Action = "resume"    // a new process takes over a place
	Reconnect Action = "reconnect" // the same process lost its socket
)

// Hello asks for a place in a room.
type Hello struct {
	Version int    `json:"version"`
	Action  Action `json:"action"`
	Game    string `json:"game"`
	// Process is a random text that a client keeps for as long as it runs.
	Process string `json:"process"`
	Name    string `json:"name,omitempty"`
	Seats   int    `json:"seats,omitempty"` // this machine's, to create or join
	Spec    *Spec  `json:"spec,omitempty"`  // to create
	Code    string `json:"code,omitempty"`  // to join or watch
	Token   string `json:"token,omitempty"` // to resume or reconnect
}

// Spec is what a room's creator chose.
type Spec struct {
	Seats    int    `json:"seats"`
	Players  int    `json:"players"`
	Options  string `json:"options,omitempty"`
	LateJoin bool   `json:"lateJoin,omitempty"`
}

// Welcome grants a place.
type Welcome struct {
	Code  string `json:"code"`
	Token string `json:"token"`
	ICE   ICE    `json:"ice"`
}

// ICE is how to reach other peers. It is also the body of /api/ice, and fits a
// browser's RTCConfiguration.
type ICE struct {
	Servers  []ICEServer `json:"iceServers"`
	Loopback bool        `json:"loopback,omitempty"`
}

// ICEServer is a STUN or TURN server.
type ICEServer struct {
	URLs       []string `json:"urls"`
	Username   string   `json:"username,omitempty"`
	Credential string   `json:"credential,omitempty"`
}

// Room is the whole state of a room, as one member sees it.
type Room struct {
	Spec    Spec     `json:"spec"`
	Members []Member `json:"members"`
	Self    int      `json:"self"` // an index of Members
	Match   *Match   `json:"match,omitempty"`
}

// Member is a machine in a room. A player's Peer is fixed when the match starts.
type Member struct {
	Peer
	Name      string      `json:"name"`
	Seats     sim.SeatSet `json:"seats"` // none for a spectator
	Connected bool        `json:"connected"`
	Host      bool        `json:"host,omitempty"`
	// Source is the player that a spectator links with.
	Source *netplay.PeerID `json:"source,omitempty"`
}

// Match is fixed when a room starts.
type Match struct {
	Seed     uint64      `json:"seed,string"` // JavaScript's numbers hold only 53 bits
	Machines []Machine   `json:"machines"`
	Vacant   sim.SeatSet `json:"vacant"`
}

// Machine is the seats of one PeerID.
type Machine struct {
	Seats sim.SeatSet `json:"seats"`
}

// Peer names a process.
type Peer struct {
	ID      netplay.PeerID `json:"id"`
	Attempt uint16         `json:"attempt"`
}

// Signal is a step of WebRTC's negotiation. The server sets From.
type Signal struct {
	From Peer   `json:"from"`
	To   Peer   `json:"to"`
	Dial uint32 `json:"dial"`
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Refusal is the reason why the server ends a connection.
type Refusal string

// The refusals.
const (
	BadMessage Refusal = "bad-message"
	BadVersion Refusal = "bad-version"
	BadToken   Refusal = "bad-token"
	NoRoom     Refusal = "no-room"
	WrongGame  Refusal = "wrong-game"
	Full       Refusal = "full"
	Started    Refusal = "started"
	RateLimit  Refusal = "rate-limit"
	Busy       Refusal = "busy"
	Replaced   Refusal = "replaced"
	Closed     Refusal = "closed"
)

func (r Refusal) Error() string { return string(r) }
