package inputs

import (
	"strings"
	"testing"

	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func issue(frame sim.Frame, seat sim.Seat, name string, size int) rollback.Issued {
	return rollback.Issued{Frame: frame, Command: sim.Command{Seat: seat, Name: name, Data: strings.Repeat("x", size)}}
}

// withCommands returns a packet of 30 frames.
func withCommands(start sim.Frame, commands ...rollback.Issued) *Packet {
	runs := []byte{30, 0, 0, 0}
	for _, c := range commands {
		runs = c.Append(wire.Number(runs, c.Frame))
	}
	return &Packet{Own: Batch{wire.Short(start), runs}}
}

func TestCommandsThatBreakTheRulesVoidTheirPacket(t *testing.T) {
	good := withCommands(0, issue(1, 1, "buy", 2000), issue(2, 1, "buy", 4))
	for name, p := range map[string]*Packet{
		"none after the zero": withCommands(0),
		"another's seat":      withCommands(0, issue(0, 2, "buy", 4)),
		"an unknown kind":     withCommands(0, issue(0, 1, "sell", 4)),
		"past the runs":       withCommands(0, issue(30, 1, "buy", 4)),
		"two in a frame":      withCommands(0, issue(3, 1, "buy", 4), issue(3, 1, "buy", 4)),
		"out of order":        withCommands(0, issue(3, 1, "buy", 4), issue(2, 1, "buy", 4)),
		"too large":           withCommands(0, issue(1, 1, "buy", sim.MaxCommandSize+1)),
		"large, out of turn":  withCommands(0, issue(2, 1, "buy", 2000)),
		"cut short":           {Own: Batch{Runs: good.Own.Runs[:len(good.Own.Runs)-1]}},
	} {
		s := newSide(t, 0)
		s.log.Allow(CommandRules{Names: []string{"buy"}, TickRate: 120})
		if _, ok := s.Take(p, 1, 0); ok || s.log.HeldFrom(1) != 0 || len(s.log.Commands(0, 99)) != 0 {
			t.Errorf("%s: it was taken", name)
		}
		for range 2 {
			if _, ok := s.Take(good, 1, 0); !ok || len(s.log.Commands(0, 99)) != 2 {
				t.Fatalf("a good packet gave %d commands", len(s.log.Commands(0, 99)))
			}
		}
	}
	if _, ok := newSide(t, 0).Take(good, 1, 0); ok {
		t.Error("a game with no commands took some")
	}
}

func TestAFloodOfCommandsIsRefused(t *testing.T) {
	s := newSide(t, 0)
	s.log.Allow(CommandRules{Names: []string{"buy"}, TickRate: 120})
	for start := sim.Frame(0); start < 240; start += 30 {
		s.Take(withCommands(start, issue(1, 1, "buy", 4000), issue(4, 1, "buy", 4000), issue(7, 1, "buy", 4000)), 1, 0)
	}
	if held := s.log.HeldFrom(1); held != 60 {
		t.Errorf("it was taken up to frame %d", held)
	}
}

// FuzzCommands gives any runs to a member and to a follower, twice over.
func FuzzCommands(f *testing.F) {
	f.Add(withCommands(0, issue(1, 1, "buy", 9), issue(2, 1, "buy", 0)).Own.Runs, uint8(0))
	f.Add(issue(0, 2, "buy", 1).Append([]byte{2, 4, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1}), uint8(1))
	f.Fuzz(func(t *testing.T, runs []byte, overlap uint8) {
		member, follower := newSide(t, 0), newSide(t, 0)
		rules := CommandRules{Names: []string{"buy"}, TickRate: 120}
		member.log.Allow(rules)
		follower.log.Allow(rules)
		var fed sim.Frame
		for _, start := range []sim.Frame{0, sim.Frame(overlap)} {
			member.Take(&Packet{Own: Batch{wire.Short(start), runs}}, 1, 0)
			frames, ok := follower.log.Count(runs, follower.log.Everyone(), start)
			if end := min(start+frames, follower.log.Horizon()); ok && start <= fed && end > fed {
				follower.log.Unpack(runs, follower.log.Everyone(), start, fed, end)
				fed = end
			}
		}
		for _, s := range []side{member, follower} {
			for _, c := range s.log.Commands(0, rollback.MaxAhead) {
				if _, absent, _ := s.timeline.Run(c.Seat, c.Frame, c.Frame+1); absent || c.Frame >= s.log.Held(c.Seat) {
					t.Errorf("%+v goes with no input", c)
				}
			}
		}
	})
}
