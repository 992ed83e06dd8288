package lobby

import (
	"context"
	"sync"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/sim"
)

// Room is this machine's place in a room. Keep it open for as long as the match
// runs: it owns the transport, and mends its links. Its methods are safe for
// concurrent use, and only Wait, Close and Leave block.
type Room struct {
	opts        Options
	process     string
	code, token string

	wake    chan struct{}
	started chan struct{}
	ctx     context.Context // its cause is what Err returns
	end     context.CancelCauseFunc
	tasks   sync.WaitGroup
	closing sync.Once

	mu    sync.Mutex
	sock  *socket // nil while offline
	ice   wire.ICE
	state wire.Room
	mesh  *rtc.Mesh // nil until the match starts
}

// Roster is a room at one moment.
type Roster struct {
	Spec    RoomSpec
	Members []Member // players in seat order, then spectators
	Self    Member
	Started bool
	// Online is false while this machine has no connection to the server.
	// The rest is then the last that it heard.
	Online bool
}

// Member is a machine in a room.
type Member struct {
	Name  string
	Seats sim.SeatSet // empty for a spectator
	// Connected is false while the member has no connection to the server.
	// It keeps its place, and may well be playing.
	Connected bool
	// Host marks the player who may call [Room.Start]: of those connected,
	// the one who came first. It is unrelated to a match's host.
	Host bool
	// Relayed reports that this machine's link to the member goes through TURN.
	Relayed bool
}

func newRoom(opts Options, process string, sock *socket, welcome wire.Message) *Room {
	r := &Room{
		opts:    opts,
		process: process,
		code:    welcome.Welcome.Code,
		token:   welcome.Welcome.Token,
		wake:    make(chan struct{}, 1),
		started: make(chan struct{}),
	}
	r.ctx, r.end = context.WithCancelCause(context.Background())
	r.attach(sock, welcome)
	r.tasks.Go(func() { r.stayConnected(sock) })
	return r
}

// Code returns the four characters that others type to enter the room.
func (r *Room) Code() string { return r.code }

// Server returns the base URL of the room's server.
func (r *Room) Server() string { return r.opts.Server }

// Invitation returns a link that opens the room in a browser. [Join] and
// [Watch] take it too.
func (r *Room) Invitation() string { return r.opts.Server + "/?room=" + r.code }

// Token returns the secret that [Resume] needs. Store it, with [Room.Server],
// where a reloaded page or a restarted process will find it.
func (r *Room) Token() string { return r.token }

// Wake receives a value after a packet arrives, a link goes up or down, or the
// roster changes. A driver that steps on it keeps up in a hidden tab.
func (r *Room) Wake() <-chan struct{} { return r.wake }

// Err returns nil while the room is of use, and then the reason why it is not,
// such as [ErrReplaced]. Losing the server is no error once the match has started.
func (r *Room) Err() error { return context.Cause(r.ctx) }

// Roster returns who is in the room now.
func (r *Room) Roster() Roster {
	r.mu.Lock()
	defer r.mu.Unlock()
	members := make([]Member, len(r.state.Members))
	for i, m := range r.state.Members {
		members[i] = Member{Name: m.Name, Seats: m.Seats, Connected: m.Connected, Host: m.Host}
		members[i].Relayed = r.mesh != nil && r.mesh.Relayed(m.ID)
	}
	return Roster{
		Spec:    RoomSpec(r.state.Spec),
		Members: members,
		Self:    members[r.state.Self],
		Started: r.state.Match != nil,
		Online:  r.sock != nil,
	}
}

// Start asks the server to start the match although seats are open. Each of
// them becomes a vacant machine. A full room starts by itself.
func (r *Room) Start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.Err() != nil:
		return r.Err()
	case r.state.Match != nil:
		return nil
	case !r.self().Host:
		return ErrNotHost
	case r.sock == nil:
		return ErrUnreachable
	}
	r.sock.send(wire.Message{Type: wire.TypeStart})
	return nil
}

// Close ends the links and the connection to the server, within two seconds.
// The place is kept for [Resume].
func (r *Room) Close() { r.close(wire.TypeBye) }

// Leave is like Close, but gives the place up.
func (r *Room) Leave() { r.close(wire.TypeLeave) }

func (r *Room) close(last wire.Type) {
	r.closing.Do(func() {
		r.fail(ErrClosed)
		r.mu.Lock()
		sock := r.sock
		r.mu.Unlock()
		if sock != nil {
			sock.finish(last)
		}
		r.tasks.Wait()
	})
}

// fail ends the room and its links.
func (r *Room) fail(reason error) {
	r.mu.Lock()
	r.end(reason)
	mesh := r.mesh
	r.mu.Unlock()
	if mesh != nil {
		mesh.Close()
	}
	r.notify()
}

// self needs r.mu.
func (r *Room) self() wire.Member { return r.state.Members[r.state.Self] }

func (r *Room) send(m wire.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sock != nil {
		r.sock.send(m)
	}
}

func (r *Room) notify() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}
