package dispatch

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/cluster"
	"github.com/retick/retick/netplay/lobby/server/internal/limits"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
	"github.com/retick/retick/netplay/lobby/server/internal/relay"
)

// lastMessage is a socket. Package server tests the rest of this package over real ones.
type lastMessage struct{ wire.Message }

func (l *lastMessage) Send(m wire.Message) { l.Message = m }
func (*lastMessage) Offer(wire.Message)    {}
func (*lastMessage) Close()                {}

func TestTURNCredentialsAreRenewedBeforeTheyExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, log := kvstore.NewMemory(), slog.New(slog.DiscardHandler)
		d, err := Start(t.Context(), Config{Node: "a", Store: store, DB: records.New(t.Context(), store, log, nil), Nodes: cluster.New("a"), ICE: relay.Advertiser{}.Servers, MaxRooms: 1, Log: log})
		if err != nil {
			t.Fatal(err)
		}
		socket := new(lastMessage)
		c := &Client{Socket: socket, From: &limits.Client{MaxRooms: 1}}
		if err := d.Enter(c, wire.Hello{Action: wire.Create, Seats: 1, Spec: &wire.Spec{Seats: 2, Players: 2}}); err != nil {
			t.Fatal(err)
		}
		first := socket.Welcome.ICE
		for _, want := range []wire.Type{wire.TypeWelcome, wire.TypeICE} {
			time.Sleep(3 * time.Minute)
			d.Handle(c, wire.Message{Type: wire.TypePong}, 0)
			if socket.Type != want {
				t.Fatalf("got %s, want %s", socket.Type, want)
			}
		}
		for _, turn := range []int{1, 2} {
			renewed := socket.ICE.Servers[turn].Credential
			if renewed == "" || renewed == first.Servers[turn].Credential {
				t.Errorf("%+v became %+v", first, socket.ICE)
			}
		}
	})
}
