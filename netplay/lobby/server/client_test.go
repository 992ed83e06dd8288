//go:build !js

package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// twoNodes starts a service.
func twoNodes(t *testing.T, cfg Config) (a, b *Server) {
	t.Parallel()
	cfg.Loopback, cfg.Store = true, kvstore.NewMemory()
	return listen(t, cfg), listen(t, cfg)
}

// speaker is a client that says whatever a test likes.
type speaker struct {
	*testing.T
	ws      *websocket.Conn
	hello   wire.Hello
	welcome wire.Welcome
	room    wire.Room
}

func speak(t *testing.T, s *Server, h wire.Hello) *speaker {
	t.Helper()
	ws, _, err := websocket.Dial(t.Context(), s.URL()+"/"+wire.Path, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ws.CloseNow() })
	ws.SetReadLimit(wire.MaxServerMessage)
	c := &speaker{T: t, ws: ws}
	if h.Process == "" {
		h.Version, h.Seats, h.Process = wire.Version, 1, rand.Text()
		h.Game, h.GameVersion = cmp.Or(h.Game, race.Name), cmp.Or(h.GameVersion, race.Version())
		h.Refereed = true
	}
	c.hello = h
	c.send(wire.Message{Type: wire.TypeHello, Hello: &h})
	return c
}

func enter(t *testing.T, s *Server, h wire.Hello) *speaker {
	t.Helper()
	c := speak(t, s, h)
	c.next(wire.TypeWelcome)
	return c
}

func creating(seats int) wire.Hello {
	return wire.Hello{Action: wire.Create, Ready: true, Spec: &wire.Spec{Seats: seats, Players: seats}}
}

func (c *speaker) invite() wire.Hello {
	return wire.Hello{Action: wire.Join, Ready: true, Code: c.welcome.Code}
}

// redial takes the same process to a node.
func (c *speaker) redial(s *Server) *speaker {
	c.Helper()
	h := c.hello
	h.Action, h.Token = wire.Reconnect, c.welcome.Token
	return enter(c.T, s, h)
}

func (c *speaker) send(m wire.Message) {
	c.Helper()
	if err := c.ws.Write(c.Context(), websocket.MessageText, wire.Encode(m)); err != nil {
		c.Fatal(err)
	}
}

func (c *speaker) self() wire.Member { return c.room.Members[c.room.Self] }

func hear(t *testing.T, ws *websocket.Conn) (wire.Message, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	_, data, err := ws.Read(ctx)
	if err != nil {
		return wire.Message{}, err
	}
	return wire.Decode(data)
}

// read returns the next message, having done what any client does.
func (c *speaker) read() wire.Message {
	c.Helper()
	m, err := hear(c.T, c.ws)
	if err != nil {
		c.Fatal(err)
	}
	if m.Welcome != nil {
		c.welcome = *m.Welcome
	}
	if m.Room != nil {
		c.room = *m.Room
		if c.room.Searching && !c.self().Ready {
			c.send(wire.Message{Type: wire.TypeReady, Ready: &wire.Ready{On: true, Epoch: c.room.ReadyEpoch}})
		}
	}
	if m.Type == wire.TypePing {
		c.ws.Write(c.Context(), websocket.MessageText, []byte(`{"type":"pong"}`))
	}
	return m
}

func (c *speaker) next(want wire.Type) wire.Message {
	c.Helper()
	for {
		if m := c.read(); m.Type == want {
			return m
		} else if m.Error != "" {
			c.Fatalf("got %s %s, want %s", m.Type, m.Error, want)
		}
	}
}

func (c *speaker) until(done func(wire.Room) bool) {
	c.Helper()
	for began := time.Now(); !done(c.room); c.read() {
		if time.Since(began) > 30*time.Second {
			c.Fatalf("the room stays %+v", c.room)
		}
	}
}

func started(r wire.Room) bool { return r.Match != nil }

func (c *speaker) refused(kind wire.Type, want wire.Refusal) {
	c.Helper()
	if got := c.next(kind).Error; got != want {
		c.Errorf("refused with %s, want %s", got, want)
	}
}

func get(t *testing.T, s *Server, path string) (answer wire.Answer, status int) {
	t.Helper()
	response, err := http.Get(s.URL() + path)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	json.NewDecoder(response.Body).Decode(&answer)
	return answer, response.StatusCode
}

func bucket(t *testing.T, s *Server, name string) kv.Bucket {
	t.Helper()
	b, err := s.cfg.Store.Bucket(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return b
}
