//go:build !js

package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/kv"
	"github.com/retick/retick/sim"
)

// In a race, the first seat to hold its button for 100 ticks wins.
type racing struct{}

func (racing) Init(*[2]int32, sim.Setup) {}
func (racing) Step(s *[2]int32, t *sim.Tick[uint8, struct{}]) {
	s[0], s[1] = s[0]+int32(t.Inputs[0]), s[1]+int32(t.Inputs[1])
}

var race = sim.Game[[2]int32, uint8, struct{}]{Name: "race", Rules: racing{}, Result: func(s *[2]int32) (sim.SeatSet, bool) {
	if s[0] > s[1] {
		return 0b01, s[0] >= 100
	}
	return 0b10, s[1] >= 100
}}

var ranked = Ranked(race, Ladder{Name: "1v1", Seats: 2})

func seeking(name, profile string) wire.Hello {
	return wire.Hello{Action: wire.Find, Queue: "1v1", Ranked: true, Name: name, Profile: strings.Repeat(profile, 26)}
}

// meet has the players of two hellos found a match.
func meet(first, second *speaker) {
	for first.room.Match == nil && (len(first.room.Members) < 2 || !first.self().Ready) {
		first.read()
	}
	second.until(started)
	first.until(started)
}

func pair(t *testing.T, a, b *Server) (ada, bo *speaker) {
	ada, bo = enter(t, a, seeking("Ada", "a")), enter(t, b, seeking("Bo", "b"))
	meet(ada, bo)
	return ada, bo
}

func wantBoard(t *testing.T, s *Server, want string) {
	t.Helper()
	poll.Until(t, "the leaderboard is "+want, func() bool {
		answer, _ := get(t, s, "/api/leaderboard")
		var got []string
		for _, row := range answer.Top {
			got = append(got, fmt.Sprintf("%d %s %d %d-%d", row.Rank, row.Name, row.Rating, row.Wins, row.Losses))
		}
		return strings.Join(got, ", ") == want
	})
}

const adaWonOnce = "1 Ada 1662 1-0, 2 Bo 1338 0-1"

func TestTheServerRatesWhatWasPlayed(t *testing.T) {
	a, b := twoNodes(t, Config{Games: []Game{ranked}})
	ada, bo := duel(t, race, a, b)
	ada.runs.Store(true)
	ada.wantResult("won 1662 162")
	bo.wantResult("lost 1338 -162")
	wantBoard(t, b, adaWonOnce)

	// Once the room is done with the match, nothing is left of its log.
	ada.room.Leave()
	bo.room.Leave()
	poll.Until(t, "the log is deleted", func() bool {
		a.rooms.Referees.Collect()
		b.rooms.Referees.Collect()
		return a.Stats().Matches+b.Stats().Matches == 0 && count(t, a, "journals")+count(t, a, "logs") == 0
	})
}

// dump returns a bucket's records.
func dump(t *testing.T, s *Server, name string) map[string][]byte {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var mu sync.Mutex
	all := map[string][]byte{}
	err := bucket(t, s, name).Watch(ctx, func(e kv.Entry) {
		mu.Lock()
		defer mu.Unlock()
		all[e.Key] = e.Value
	})
	if err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(all)
}

func count(t *testing.T, s *Server, name string) int { return len(dump(t, s, name)) }

func TestLeavingTheRoomWithNoGoodbyeToTheRefereeForfeits(t *testing.T) {
	a, _ := twoNodes(t, Config{Games: []Game{ranked}})
	ada, bo := duel(t, race, a, a)
	bo.room.Leave()
	ada.wantResult("won 1662 162")
	wantBoard(t, a, adaWonOnce)
}

// hooked is a store whose writes go through a function, which is given the write to make.
type hooked struct {
	kv.Store
	hook func(value []byte, write func() (uint64, error)) (uint64, error)
}

type hookedBucket struct {
	kv.Bucket
	store hooked
}

func (h hooked) Bucket(ctx context.Context, name string) (kv.Bucket, error) {
	b, err := h.Store.Bucket(ctx, name)
	return hookedBucket{b, h}, err
}

func (b hookedBucket) Put(ctx context.Context, key string, value []byte, last uint64) (uint64, error) {
	return b.store.hook(value, func() (uint64, error) { return b.Bucket.Put(ctx, key, value, last) })
}

func TestAResultCountsOnceWhereverItsNodeDies(t *testing.T) {
	// The room takes the verdict, each profile counts it, the history and the outbox take it, and the room shows it.
	// The outbox's lease may come before that.
	const writes = 7
	t.Parallel()
	var all sync.WaitGroup // they mostly wait, so all run at once
	defer all.Wait()
	for n := range 2 * writes {
		run := func(t *testing.T) {
			// Writes fail from one on, before or after it is made.
			var left atomic.Int64
			left.Store(int64(n / 2))
			store := hooked{kvstore.NewMemory(), func(value []byte, write func() (uint64, error)) (uint64, error) {
				if left.Load() >= 0 && !bytes.Contains(value, []byte(`"outcome"`)) {
					return write()
				}
				now := left.Add(-1)
				if now >= 0 {
					return write()
				} else if now == -1 && n%2 == 1 {
					write()
				}
				return 0, errors.New("the node has died")
			}}
			var delivered ledger
			a := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: store, Result: delivered.take})
			b := listen(t, Config{Loopback: true, Games: []Game{ranked}, Store: store.Store, Result: delivered.take})
			ada, _ := duel(t, race, a, a)
			ada.runs.Store(true)
			poll.Until(t, "the node dies", func() bool { return left.Load() < 0 || a.Stats().RankedMatches+b.Stats().RankedMatches > 0 })
			a.Close()

			ada.wantResult("won 1662 162")
			wantBoard(t, b, adaWonOnce)
			poll.Until(t, "the result is delivered", func() bool { return len(delivered.all()) > 0 && count(t, b, "outbox") == 0 })
			kept, _ := b.Matches(t.Context(), "", 10)
			for _, match := range delivered.all() {
				if len(kept) != 1 || !reflect.DeepEqual(match, kept[0]) {
					t.Errorf("delivered %+v, and kept %+v", match, kept)
				}
			}
		}
		all.Go(func() { t.Run(fmt.Sprint(n), run) })
	}
}

func TestQueuesKeepApartWhatCannotMeet(t *testing.T) {
	a, b := twoNodes(t, Config{Games: []Game{ranked}, AnyGame: true})
	enter(t, a, seeking("Ada", "a"))
	speak(t, a, seeking("Ada", "a")).refused(wire.TypeError, wire.Queued)
	with := func(change func(*wire.Hello)) wire.Hello {
		h := seeking("Bo", "b")
		change(&h)
		return h
	}
	speak(t, b, with(func(h *wire.Hello) { h.Queue = "9v9" })).refused(wire.TypeError, wire.NotRanked)
	speak(t, b, with(func(h *wire.Hello) { h.GameVersion = "0" })).refused(wire.TypeError, wire.WrongVersion)
	if _, status := get(t, b, "/api/leaderboard?queue=9v9"); status != 404 {
		t.Errorf("an unknown queue's leaderboard has status %d", status)
	}
	for _, h := range [][3]string{{"", "", ""}, {"chess", "", ""}, {"", "0", ""}, {"", "", "fast"}} {
		enter(t, a, wire.Hello{Action: wire.Find, Queue: "1v1", Game: h[0], GameVersion: h[1], Spec: &wire.Spec{Seats: 2, Players: 2, Options: h[2]}})
	}
	a.rooms.Sweep()
	if a.Stats().SearchingRooms != 5 {
		t.Errorf("five players who cannot meet are in %d searches", a.Stats().SearchingRooms)
	}
}

func TestRankedRefusesWhatItCannotJudge(t *testing.T) {
	endless := race
	endless.Result = nil
	for want, game := range map[string]Game{
		"Game.Result":   Ranked(endless),
		"RoomSpec.Team": Ranked(race, Ladder{Name: "x", Seats: 2, Team: 0b100}),
		"of its own":    Ranked(race, Ladder{Name: "x", Seats: 2}, Ladder{Name: "x", Seats: 2}),
	} {
		if _, err := Listen(Config{Loopback: true, Games: []Game{game}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
