package serverless

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

func newTestMeeting(self netplay.PeerID, machines int, random func() uint64) *meeting {
	return newMeeting(self, machines, &session.Request{Launch: session.Launch{LocalPlayers: 1}, Spec: lobby.RoomSpec{Seats: machines, Players: machines}}, random)
}

// Processes restart and finish at random, over links that lose, and that deliver a dead process's words late.
// No machine may ever take two processes for one attempt, and once that stops all must be in one match.
func TestRestartsAtAnyMomentEndInOneMatch(t *testing.T) {
	type flight struct {
		due      int
		from, to netplay.PeerID
		data     []byte
	}
	type sighting struct {
		observer, seed uint64
		of             netplay.PeerID
		attempt        uint16
	}
	rejoins, givenUp := 0, 0
	for seed := range uint64(200) {
		r, now := rng.New(seed), time.Unix(0, 0)
		meetings := make([]*meeting, 2+seed%3)
		var flights []flight
		seen := map[sighting]uint64{}
		for tick := range 200 {
			now = now.Add(waitingGap)
			troubled := tick < 100
			for i, m := range meetings {
				self := netplay.PeerID(i)
				if m == nil || troubled && r.Chance(1, 25) {
					m = newTestMeeting(self, len(meetings), r.Uint64)
					meetings[i] = m
				}
				// A match gets its state from all its founders, or from one who plays. A player whom
				// the others have left for another match finishes too.
				var sharing, hasState, elsewhere int
				for id, p := range m.connected(now) {
					if m.shares(id) {
						sharing++
						at := sighting{m.own.ticket, m.own.match.seed, id, m.own.match.holders[id].attempt}
						if earlier, ok := seen[at]; ok && earlier != p.ticket {
							t.Fatalf("seed %d: two processes are %+v", seed, at)
						}
						seen[at] = p.ticket
					}
					if m.shares(id) && p.stage == playing {
						hasState++
					}
					if p.finished == m.own.match.seed || p.stage == playing && p.match.seed != m.own.match.seed {
						elsewhere++
					}
				}
				switch rejoining := m.own.match.holders[i].attempt > 0; {
				case m.lost:
					givenUp++
					m.finish()
				case m.own.stage == playing && (elsewhere > 0 || troubled && r.Chance(1, 60)):
					m.finish()
				case m.own.stage == idle:
					m.own.stage = ready
				case m.own.stage == entering && (hasState > 0 || !rejoining && sharing == len(meetings)-1):
					m.play()
					if rejoining {
						rejoins++
					}
				}
				m.step(now)
				m.own.sequence++
				for to := range netplay.PeerID(len(meetings)) {
					if to != self && !r.Chance(1, 4) {
						flights = append(flights, flight{tick + int(r.Uint64()%5), self, to, m.own.append(nil)})
					}
				}
			}
			flights = slices.DeleteFunc(flights, func(f flight) bool {
				if f.due <= tick {
					meetings[f.to].hear(f.from, f.data, now)
				}
				return f.due <= tick
			})
		}
		for _, m := range meetings {
			for id := range netplay.PeerID(len(meetings)) {
				if m.own.stage != playing || m.err != nil || id != m.self && !m.shares(id) {
					t.Fatalf("seed %d: machine %d has %+v and %v, and machine %d %+v", seed, m.self, m.own, m.err, id, meetings[id].own)
				}
			}
		}
	}
	if rejoins < 100 || givenUp < 100 {
		t.Errorf("there were only %d rejoins, and %d matches given up", rejoins, givenUp)
	}
}

// FuzzHear holds that no presence can make a machine enter a match that the engine would refuse.
func FuzzHear(f *testing.F) {
	r := rng.New(1)
	first := newTestMeeting(0, 2, r.Uint64)
	f.Add(first.own.append(nil))
	first.enter(first.offer, match{seed: 1, seats: [8]sim.SeatSet{1, 2}})
	first.play()
	f.Add(first.own.append(nil))
	f.Add([]byte{10, 9, 0})
	f.Fuzz(func(t *testing.T, packet []byte) {
		if len(packet) == 0 {
			return
		}
		m, now := newTestMeeting(1, 2, r.Uint64), time.Now()
		m.own.stage = ready
		m.hear(0, packet, now)
		m.step(now)
		m.read(new(session.PlaceView), now)
		if cfg := m.config(); m.own.stage.inMatch() {
			cfg.Transport = newMatchTransport(nil, 1)
			hooks := netplay.Hooks[probe.State, probe.Input, probe.Effect]{Input: func(sim.Seat, *probe.State) probe.Input { return 0 }}
			if _, err := netplay.NewMatch(probe.Game(), cfg, hooks); err != nil {
				t.Error(err)
			}
		}
	})
}
