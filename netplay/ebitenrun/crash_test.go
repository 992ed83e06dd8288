//go:build !js

package ebitenrun

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

const fatalInput = 13

// brittleRules panic on fatalInput.
type brittleRules struct{ tallyRules }

func (r brittleRules) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	if slices.Contains(t.Inputs, fatalInput) {
		plantedBug()
	}
	r.tallyRules.Step(s, t)
}

func plantedBug() { panic("planted") }

// logbook is the log of one test.
type logbook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func keepLog(t *testing.T) *logbook {
	l, before := new(logbook), slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(l, nil)))
	t.Cleanup(func() { slog.SetDefault(before) })
	return l
}

func (l *logbook) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(data)
}

// blames checks that err is the planted panic, and that the log has its stack.
func (l *logbook) blames(t *testing.T, err error) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if caught, ok := errors.AsType[*sim.PanicError](err); !ok || caught.Value != "planted" || !strings.Contains(l.text.String(), "ebitenrun.plantedBug") {
		t.Fatalf("the error is %v, and the log:\n%s", err, &l.text)
	}
}

func TestAPanicInStepEndsTheMatchOnEveryScreen(t *testing.T) {
	for name, seat := range map[string]func(s site, brittle func(...string) *person) []*person{
		"on one machine": func(_ site, brittle func(...string) *person) []*person { return []*person{brittle("--local")} },
		"online": func(s site, brittle func(...string) *person) []*person {
			ann := brittle()
			ann.read(s, "Waiting for 1 more player")
			return []*person{ann, brittle("--join", ann.view.Code)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, log := newSite(t), keepLog(t)
			people := seat(s, func(args ...string) *person {
				return s.seatWith(func(p *person) { p.game.Rules = brittleRules{} }, args...)
			})
			people[0].holds[0] = fatalInput
			for _, p := range people {
				p.read(s, "The game panicked: planted", people...)
				log.blames(t, p.view.Err)
				if p.view.Replay == "" || !strings.Contains(p.text(), p.view.Replay) {
					t.Fatalf("the screen names no replay:\n%s", p.text())
				}
				file, err := session.NamedFile(p.game.Name, p.view.Replay).Read()
				if err == nil {
					_, err = replay.Verify(t.Context(), p.game, file)
				}
				if err == nil || !strings.Contains(err.Error(), "planted") {
					t.Errorf("the replay does not lead to the panic: %v", err)
				}
			}
		})
	}
}

func TestAPanicInAReplaysHookEndsThePlayback(t *testing.T) {
	s, log := newSite(t), keepLog(t)
	p := s.seat("--local")
	p.holds[1] = 1
	p.read(s, "Player 2 wins")
	p.app.Effect = func(sim.Seat) { plantedBug() }
	p.pick(s, "Watch the replay")
	p.read(s, "The game panicked: planted")
	log.blames(t, p.view.Err)
}

func TestAPanicInAWorldsClientEndsTheVisit(t *testing.T) {
	newHome(t)
	log := keepLog(t)
	s := EnterWorld(toyworld.Game, hostWorld(t, "").here(Launch{}), lobby.Visit{}, func() (none toyworld.Input) {
		plantedBug()
		return none
	})
	t.Cleanup(s.Leave)
	poll.Until(t, "the session ends", func() bool { return s.Update().Stage == Over })
	log.blames(t, s.Update().Err)
}

func TestAPanicInAFrameReplacesTheGameWithTheError(t *testing.T) {
	for name, plant := range map[string]func(*person){
		"Draw":     func(p *person) { p.app.Draw = func(*ebiten.Image, *View[tally]) { plantedBug() } },
		"Controls": func(p *person) { p.app.Controls = Poll(func(int) uint8 { plantedBug(); return 0 }) },
	} {
		t.Run(name, func(t *testing.T) {
			s, log := newSite(t), keepLog(t)
			p := s.seat("--local")
			poll.Until(t, "there is a replay", func() bool { p.advance(); return p.view.Replay != "" })
			place, played := p.view.Replay, p.session
			plant(p)
			interrupt, terminate := context.WithCancel(t.Context())
			w := &window{game: p.shell, interrupt: interrupt, leave: func(error) { p.leave() }}
			for range 2 {
				if err := w.Update(); err != nil {
					t.Fatal(err)
				}
				w.Draw(ebiten.NewImage(1, 1))
			}
			log.blames(t, w.panicked)
			shown := w.game.(*crash).place
			if shown != place || played.Update().Stage != Over {
				t.Errorf("the screen says %q, and the session is at stage %d", shown, played.Update().Stage)
			}
			terminate()
			if err := w.Update(); err != ebiten.Termination {
				t.Errorf("a signal gave %v", err)
			}
		})
	}
}
