package hub

import (
	"cmp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/replica"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// recorder is a socket that notes the type of each message, or its error.
type recorder struct{ got []string }

func (r *recorder) Send(m wire.Message) {
	r.got = append(r.got, cmp.Or(string(m.Error), string(m.Type)))
}
func (r *recorder) Offer(m wire.Message) { r.Send(m) }
func (r *recorder) Close()               { r.got = append(r.got, "hang-up") }

func (r *recorder) want(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(r.got, want) {
		t.Errorf("the socket got %v, want %v", r.got, want)
	}
	r.got = nil
}

func place(node string) Place {
	return Place{Code: "AAAA", Guest: room.Guest{Token: node, Process: node, Socket: room.Socket{Node: node, Number: 1}}}
}

func snapshot(revision uint64, places ...Place) replica.Snapshot {
	r := room.New("AAAA", wire.Hello{Spec: &wire.Spec{Seats: 4, Players: 4}}, "", time.Now())
	for _, p := range places {
		r.Join(p.Guest, 1, time.Now())
	}
	return replica.Snapshot{Entry: kv.Entry{Key: r.Code, Revision: revision}, Room: r}
}

func TestASocketSeesEachNewRevisionUntilItsPlaceIsGone(t *testing.T) {
	h, ada, socket := New("a", nil), place("a"), new(recorder)
	h.Attach(socket, ada, wire.ICE{}, snapshot(2, ada))
	for _, revision := range []uint64{1, 2, 4, 3} {
		h.Show(snapshot(revision, ada))
	}
	socket.want(t, "welcome", "room")

	ada.Guest.Process, ada.Guest.Socket.Number = "another", 2
	h.Show(snapshot(5, ada))
	socket.want(t, "replaced", "hang-up")
	if h.Detach(socket).Code != "" || len(h.audiences) != 0 {
		t.Error("the socket is still attached")
	}
}

func TestChatReachesOtherNodesAndItsLimitOutlastsASocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var nodes []string
		h, ada, socket := New("a", func(node string, _ []byte) { nodes = append(nodes, node) }), place("a"), new(recorder)
		say := func() error {
			h.Attach(socket, ada, wire.ICE{}, snapshot(1, ada, place("b")))
			defer h.Detach(socket)
			_, err := h.Forward(socket, wire.Message{Type: wire.TypeChat, Chat: &wire.Chat{Text: "hi"}}, 0)
			return err
		}
		first := say()
		h.Prune()
		second := say()
		if first != nil || second != wire.TooSoon || !slices.Equal(nodes, []string{"b"}) {
			t.Errorf("got %v and %v, and published to %v", first, second, nodes)
		}
		socket.want(t, "welcome", "chat", "welcome")
	})
}
