package worlds

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds/record"
	"github.com/retick/retick/netplay/lobby/server/kv"
	"github.com/retick/retick/netplay/world"
)

var ann, bo = Request{Key: "ann"}, Request{Key: "bo"}

func inLine(r Request, line int) Request {
	r.Line = line
	return r
}

func TestACrowdFillsLinesInOrderOverAllNodes(t *testing.T) {
	simulate(t, func(s *service) {
		nodes := []*node{s.start(), s.start(), s.start()}
		var crowd sync.WaitGroup
		var mu sync.Mutex
		got := map[int]int{}
		for i := range 5*world.MaxPlayers + 1 {
			crowd.Go(func() {
				handshake, err := s.try(nodes[i%2], Request{Key: fmt.Sprint("p", i)})
				if err != nil {
					s.Error(err)
					return
				}
				mu.Lock()
				defer mu.Unlock()
				got[handshake.Route.Line]++
			})
		}
		crowd.Wait()
		if want := map[int]int{1: 40, 2: 40, 3: 40, 4: 40, 5: 40, 6: 1}; !maps.Equal(got, want) {
			s.Errorf("the lines have %v", got)
		}
		for i, n := range nodes {
			if stats := n.Stats(); stats.Lines != 2 {
				s.Errorf("node %d has %+v", i, stats)
			}
		}
		if handshake, err := s.try(nodes[0], inLine(ann, 2)); err != nil || handshake.Route.Line != 6 {
			s.Errorf("asking for a full line gave %+v, %v", handshake, err)
		}

		s.run(63 * time.Second)
		for i, n := range nodes {
			if stats := n.Stats(); stats.Lines+stats.Heroes+len(n.links)+len(n.handshakes) != 0 {
				s.Errorf("after all have gone, node %d has %+v, %d links and %d handshakes", i, stats, len(n.links), len(n.handshakes))
			}
		}
		if d := stored[record.Directory](s, s.worlds, directoryKey(toy.Name)); len(d.Lines) != 0 {
			s.Errorf("the directory still has %+v", d.Lines)
		}
	})
}

func TestFriendsAndStrangersMeet(t *testing.T) {
	simulate(t, func(s *service) {
		a, b := s.start(), s.start()
		players := []*player{s.enter(a, inLine(ann, 7)), s.enter(b, inLine(bo, 7)), s.enter(b, Request{Key: "cy"})}
		for _, p := range players {
			if p.line != 7 || len(p.View().Members) != 3 {
				s.Errorf("in line %d with %v", p.line, p.View().Members)
			}
		}
		if other := s.enter(a, Request{Key: "di", Line: 8}); other.View().Seed != players[0].View().Seed {
			s.Error("two lines have different maps")
		}
	})
}

func TestADroppedPlayerResumesItsPlaceThroughAnyNode(t *testing.T) {
	simulate(t, func(s *service) {
		a, b := s.start(), s.start()
		p := s.enter(a, inLine(ann, 3))
		s.dig(p, 9, 4)
		p.link.Close()
		s.run(50 * time.Second)
		s.saved("ann", "4")
		p = s.enter(b, ann)
		s.has(p, 9, 4)

		p.link.Close()
		s.run(65 * time.Second)
		s.has(s.enter(b, ann), 0, 4)
	})
}

func TestAHeroIsInOneLineAndTakesItsProgressAlong(t *testing.T) {
	simulate(t, func(s *service) {
		a, b := s.start(), s.start()
		first := s.enter(a, inLine(ann, 1))
		s.dig(first, 9, 4)
		second := s.enter(b, inLine(ann, 2))
		s.ended(first, world.ErrReplaced)
		s.has(second, 0, 4)
		third := s.enter(a, ann)
		s.ended(second, world.ErrReplaced)
		if third.line != 2 {
			s.Errorf("the hero is in line %d", third.line)
		}

		var windows sync.WaitGroup
		for i := range 8 {
			windows.Go(func() {
				if _, err := s.try([]*node{a, b}[i%2], inLine(ann, 1+i)); err != nil {
					s.Error(err)
				}
			})
		}
		windows.Wait()
		if heroes := a.Stats().Heroes + b.Stats().Heroes; heroes != 1 {
			s.Errorf("eight windows at once made %d heroes", heroes)
		}
		s.has(s.enter(a, ann), 0, 4)
	})
}

func TestASaveIsAcknowledgedOnlyOnceStored(t *testing.T) {
	simulate(t, func(s *service) {
		n := s.start()
		p := s.enter(n, ann)
		s.dig(p, 0, 4)
		s.run(30 * time.Second)
		s.saved("ann", "4")
		n.cut.Store(true)
		s.dig(p, 0, 6)
		s.run(70 * time.Second)
		p.Leave()
		s.run(3 * time.Second)
		if p.View().Saves != 1 || p.err != nil {
			s.Fatalf("with one save stored, %d are acknowledged, and the client has %v", p.View().Saves, p.err)
		}
		n.cut.Store(false)
		s.run(time.Second)
		s.ended(p, world.ErrLeft)
		s.saved("ann", "6")
	})
}

func TestClosingSavesHeroesAndTheStory(t *testing.T) {
	simulate(t, func(s *service) {
		n := s.start()
		p := s.enter(n, ann)
		s.dig(p, 2, 4)
		n.Close()
		s.run(time.Second)
		s.ended(p, world.ErrRemoved)
		p = s.enter(s.start(), ann)
		if p.View().Hero.Story != 4 {
			s.Errorf("the hero is %+v", p.View().Hero)
		}
		s.has(p, 0, 4)
	})
}

func TestAPlayerWhoIsBackAtOnceKeepsItsLineWhenItsNodeStops(t *testing.T) {
	simulate(t, func(s *service) {
		slow := make(chan struct{})
		a, b := s.start(func(c *Config) {
			update := c.Update
			c.Update = func(ctx context.Context, bucket kv.Bucket, e kv.Entry, change func([]byte) ([]byte, error)) (kv.Entry, error) {
				select {
				case <-slow:
					time.Sleep(100 * time.Millisecond)
				default:
				}
				return update(ctx, bucket, e, change)
			}
		}), s.start()
		s.dig(s.enter(a, inLine(ann, 4)), 0, 4)
		close(slow)
		go a.Close()
		synctest.Wait()
		p := s.enter(b, inLine(ann, 4))
		s.has(p, 0, 4)
		if p.line != 4 {
			s.Errorf("the hero is in line %d", p.line)
		}
	})
}

func TestANodeTakenForDeadCannotUndoProgress(t *testing.T) {
	for name, line := range map[string]int{"its line is taken": 1, "its line is free": 2} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(s *service) {
				a, b := s.start(), s.start()
				stale, bystander := s.enter(a, ann), s.enter(a, bo)
				s.dig(stale, 0, 4)
				s.dig(bystander, 0, 2)
				a.cut.Store(true)
				p := s.enter(b, inLine(ann, line))
				s.dig(p, 0, 9)
				p.Leave()
				s.run(time.Second)
				s.enter(b, Request{Key: "cy", Line: line})
				a.cut.Store(false)
				s.run(31 * time.Second)
				s.saved("ann", "9")
				s.saved("bo", "2")
				if stale.err == nil || stale.View().Saves != 0 {
					s.Errorf("the stale hero has %v, and %d saves", stale.err, stale.View().Saves)
				}
				s.ended(bystander, world.ErrRemoved)
				s.has(s.enter(b, bo), 0, 2)
			})
		})
	}
}

func TestAHeroThatHasPlayedElsewhereIsNotResumed(t *testing.T) {
	simulate(t, func(s *service) {
		a, b := s.start(), s.start()
		p := s.enter(a, inLine(ann, 1))
		s.dig(p, 0, 4)
		p.link.Close()
		s.run(3 * time.Second)
		a.cut.Store(true)
		p = s.enter(b, inLine(ann, 2))
		s.dig(p, 0, 9)
		p.Leave()
		s.run(time.Second)
		a.cut.Store(false)
		p = s.enter(a, inLine(ann, 1))
		s.has(p, 0, 9)
		s.dig(p, 0, 11)
		s.run(31 * time.Second)
		s.ended(p, nil)
		s.saved("ann", "11")
	})
}

func TestLinesShareOneStoryWhateverAnswersAreLost(t *testing.T) {
	simulate(t, func(s *service) {
		a, b := s.start(), s.start()
		p, q := s.enter(a, inLine(ann, 1)), s.enter(b, inLine(bo, 2))
		s.dig(p, 0, 4)
		s.dig(q, 0, 3)
		a.lostAnswers.Store(1)
		s.run(19 * time.Second)
		if s.story() != 7 || a.lostAnswers.Load() != 0 {
			s.Fatalf("after one round of reports the story is %d", s.story())
		}
		s.dig(p, 0, 6)
		a.lostAnswers.Store(3)
		s.run(41 * time.Second)
		if got := [...]int64{s.story(), p.View().Hero.Story, q.View().Hero.Story}; got != [...]int64{9, 9, 9} {
			s.Errorf("the store and the two lines have %v", got)
		}
	})
}

func TestALostAnswerToAClaimDoesNotLockAHeroOut(t *testing.T) {
	simulate(t, func(s *service) {
		n := s.start()
		s.enter(n, bo)
		n.lostAnswers.Store(1)
		if _, err := s.try(n, ann); err != wire.Unavailable {
			s.Fatal(err)
		}
		s.enter(n, ann)
	})
}

func TestAPanicStopsOneLineAlone(t *testing.T) {
	simulate(t, func(s *service) {
		n := s.start()
		p, q := s.enter(n, inLine(ann, 1)), s.enter(n, inLine(bo, 2))
		s.dig(p, 0, 4)
		p.input = toyworld.Input{Gold: 6, Panic: true}
		s.run(6 * time.Second)
		s.ended(p, world.ErrSilent)
		s.has(s.enter(n, inLine(ann, 1)), 0, 4)

		if _, err := s.try(n, Request{Key: "cy", Line: 3, Options: "panic"}); !errors.Is(err, wire.BadHero) {
			s.Errorf("a panic in Join gave %v", err)
		}
		s.dig(q, 5, 5)
		if stats := n.Stats(); stats.Panics != 2 || stats.Lines != 2 || stats.Heroes != 2 {
			s.Errorf("the node has %+v", stats)
		}
	})
}

func TestANewVersionTakesItsOwnLinesAndTheSameHeroes(t *testing.T) {
	simulate(t, func(s *service) {
		newer := Build{toy.Name, "2"}
		a := s.start()
		b := s.start(func(c *Config) { c.Games = map[Build]Game{newer: c.Games[toy]} })
		s.dig(s.enter(a, ann), 3, 4)
		s.enter(b, bo)
		p := s.enter(a, Request{Build: newer, Key: "ann", Line: 1})
		s.has(p, 0, 4)
		if p.line != 2 || a.Stats().Heroes != 1 || b.Stats().Heroes != 1 {
			s.Errorf("line %d; the nodes have %+v and %+v", p.line, a.Stats(), b.Stats())
		}
	})
}

func TestRefusals(t *testing.T) {
	simulate(t, func(s *service) {
		n := s.start(func(c *Config) { c.MaxLines, c.ClientHeroes = 1, 30 })
		refused := func(r Request, want error) {
			s.Helper()
			if _, err := s.try(n, r); err != want {
				s.Fatalf("%+v gave %v, not %v", r, err, want)
			}
		}
		refused(Request{Build: Build{"other", "1"}, Key: "ann"}, wire.NoWorld)
		refused(Request{Build: Build{"toy", "0"}, Key: "ann"}, wire.Outdated)
		refused(Request{Key: "ann", Options: "refuse"}, HeroError("no such hero"))
		if _, err := s.heroes.Put(s.Context(), "future", []byte(`{"format":2}`), 0); err != nil {
			s.Fatal(err)
		}
		refused(Request{Key: "future"}, wire.BadVersion)
		for i := range world.MaxPlayers {
			if i == 30 {
				refused(Request{Key: "bo", Client: "0"}, wire.RateLimit)
				refused(Request{Key: "p0", Client: "0"}, nil)
			}
			refused(Request{Key: fmt.Sprint("p", i), Client: fmt.Sprint(i / 30), Line: 1 + i}, nil)
		}
		refused(bo, wire.Busy)
	})
}
