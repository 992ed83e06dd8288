package referees

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/ranked"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

// hanging is a game that hangs where its options say, and that seat 0 otherwise wins at once.
type hanging struct{ until chan struct{} }

func (h hanging) Init(hangs *bool, setup sim.Setup) {
	*hangs = setup.Options == "step"
	if setup.Options == "init" {
		<-h.until
	}
}

func (h hanging) Step(hangs *bool, _ *sim.Tick[uint8, struct{}]) {
	if *hangs {
		<-h.until
	}
}

func TestAGameThatHangsEndsUnratedAndHoldsNoOtherUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rules := hanging{make(chan struct{})}
		defer close(rules.until)
		game := sim.Game[bool, uint8, struct{}]{Name: "hanging", Rules: rules, Result: func(*bool) (sim.SeatSet, bool) { return 1, true }}
		newJudge := func(setup sim.Setup, machines, teams []sim.SeatSet) (*referee.Judge, error) {
			return referee.NewJudge(game, setup, machines, teams)
		}
		streams := make([]rulings.Stream, 2)
		for m := range streams {
			streams[m].Append(rulings.Run{End: 1})
		}
		oneSlot, began := make(slots, 1), time.Now()
		var hosts []*Host
		for _, c := range []struct {
			hangsIn string
			want    wire.Outcome
			within  time.Duration
		}{{"step", wire.Unrated, time.Minute}, {"init", wire.Unrated, time.Minute}, {"", wire.Won, 2 * slotTime}} {
			player := &ranked.Player{Seats: 1}
			r := &room.Room{
				Spec: wire.Spec{Seats: 2, Players: 2, Options: c.hangsIn}, Match: &wire.Match{Machines: []wire.Machine{{Seats: 1}, {Seats: 2}}},
				Referee: new(room.Referee), Ranked: &ranked.Match{Players: []*ranked.Player{player}},
			}
			h := &Host{ctx: t.Context(), judging: oneSlot, cfg: Config{Games: queue.Games{{NewJudge: newJudge}}}}
			h.cfg.KeepReplay = func(context.Context, *room.Room, []byte) error { return nil }
			h.cfg.Change = func(_ string, change func(*room.Room)) error {
				change(r)
				if took := time.Since(began); took > c.within {
					t.Errorf("%+v took %v", c, took)
				}
				return nil
			}
			j := startJudging(&match{host: h, room: r, log: slog.New(slog.DiscardHandler)})
			j.add([][]byte{rulings.Segment(streams, game.Rate(), 0, 1)})
			j.finish(nil)
			synctest.Wait()
			hosts = append(hosts, h)
			defer func() {
				if player.Outcome != c.want {
					t.Errorf("%+v ended as %q", c, player.Outcome)
				}
			}()
		}
		for _, h := range hosts {
			h.Wait()
		}
	})
}
