//go:build !js

package server

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

type raceGame = sim.Game[[2]int32, uint8, struct{}]

// racer is a real client, which plays or watches its room's next match.
type racer struct {
	*testing.T
	room *lobby.Room
	runs atomic.Bool // it holds its button

	mu        sync.Mutex
	transport netplay.Transport
	phase     netplay.Phase
	history   [][2]uint8 // the confirmed inputs
	err       error
}

func options(game raceGame, s *Server, name string) lobby.Options {
	return lobby.Options{Server: s.URL(), Game: game.Name, Version: game.Version(), Name: name, Profile: lobby.NewProfile()}
}

func seek(t *testing.T, game raceGame, s *Server, name string) *racer {
	return playing(t, game)(lobby.Find(t.Context(), options(game, s, name), lobby.Queue{Name: "1v1", Ranked: true}, lobby.RoomSpec{}))
}

// duel returns the players of a ranked match that is under way.
func duel(t *testing.T, game raceGame, a, b *Server) (ada, bo *racer) {
	ada, bo = seek(t, game, a, "Ada"), seek(t, game, b, "Bo")
	ada.playsOn()
	bo.playsOn()
	return ada, bo
}

func playing(t *testing.T, game raceGame) func(*lobby.Room, error) *racer {
	return func(room *lobby.Room, err error) *racer {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		r := &racer{T: t, room: room}
		var running sync.WaitGroup
		running.Go(func() {
			err := r.play(t.Context(), game)
			r.mu.Lock()
			defer r.mu.Unlock()
			r.err = err
		})
		t.Cleanup(func() {
			running.Wait()
			room.Close()
		})
		return r
	}
}

func (r *racer) play(ctx context.Context, game raceGame) error {
	cfg, err := r.room.Wait(ctx)
	if err != nil {
		return err
	}
	m, err := netplay.NewMatch(game, cfg, netplay.Hooks[[2]int32, uint8, struct{}]{
		Input: func(sim.Seat, *[2]int32) uint8 {
			if r.runs.Load() {
				return 1
			}
			return 0
		},
		Confirm: func(c rollback.Confirmation[[2]int32, uint8]) { r.history = append(r.history, [2]uint8(c.Inputs)) },
	})
	for tick := time.Tick(8 * time.Millisecond); err == nil && ctx.Err() == nil; {
		now := <-tick
		r.mu.Lock()
		err = m.Update(now)
		r.transport, r.phase = cfg.Transport, m.Status().Phase
		r.mu.Unlock()
	}
	return err
}

// until looks at the racer under its lock.
func (r *racer) until(what string, done func() bool) {
	r.Helper()
	poll.Until(r, what, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.err != nil {
			r.Fatal(r.err)
		}
		return done()
	})
}

func (r *racer) confirmed() (history [][2]uint8) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.history
}

// playsOn waits until more frames are confirmed than can have been on their way.
func (r *racer) playsOn() {
	r.Helper()
	before := len(r.confirmed())
	r.until("frames are confirmed", func() bool { return len(r.history) > before+30 })
}

func (r *racer) wantResult(want string) {
	r.Helper()
	poll.Until(r, "there is a result", func() bool { return r.room.Roster().Results != nil })
	roster := r.room.Roster()
	for _, result := range roster.Results {
		if got := fmt.Sprint(result.Outcome, " ", result.Rating, " ", result.Change); result.Member == roster.Self.ID && got != want {
			r.Errorf("%s %s, want %s", result.Name, got, want)
		}
	}
}
