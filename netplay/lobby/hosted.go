package lobby

import (
	"cmp"
	"context"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/sim"
)

// HostWorld opens a room for a world that this machine runs. Its one match starts at once, and
// [Room.Wait] gives a transport in which this machine is peer 0. Up to seven guests come and go,
// and link only with it. There are no spectators, and the room ends with its host.
func HostWorld(ctx context.Context, opts Options) (*Room, error) {
	return enterHosted(ctx, opts, wire.Hello{Action: wire.Create, Spec: RoomSpec{Seats: sim.MaxSeats, LateJoin: true}.wire()})
}

// JoinWorld enters the room of [HostWorld] that a code or an invitation link names.
func JoinWorld(ctx context.Context, opts Options, code string) (*Room, error) {
	server, code, err := ParseInvitation(code)
	if err != nil {
		return nil, err
	}
	opts.Server = cmp.Or(server, opts.Server)
	return enterHosted(ctx, opts, wire.Hello{Action: wire.Join, Code: code})
}

func enterHosted(ctx context.Context, opts Options, hello wire.Hello) (*Room, error) {
	hello.Hosted, opts.LocalPlayers = true, 1
	r, err := enter(ctx, opts, hello)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	understood := r.view.Match != nil && r.view.Match.Hosted
	r.mu.Unlock()
	if !understood {
		r.Leave()
		return nil, ErrVersion
	}
	return r, nil
}
