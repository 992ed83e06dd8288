//go:build !js

package session

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// TestMain keeps all files out of the user's folder. Each test then has its own game's.
func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	home, err := os.MkdirTemp("", "session")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range [...]string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		os.Setenv(name, home)
	}
	m.Run()
}

// tally is the state of a game that adds up each seat's inputs, and emits the
// seat of each press.
type tally struct {
	Steps int32
	Held  [2]uint8
	Sum   [2]uint32
}

type tallyRules struct{}

func (tallyRules) Init(*tally, sim.Setup) {}

func (tallyRules) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	s.Steps++
	for seat, input := range t.Inputs {
		if input != 0 && s.Held[seat] == 0 {
			t.Emit(sim.Seat(seat))
		}
		s.Held[seat] = input
		s.Sum[seat] += uint32(input)
	}
}

var (
	tallyGame = sim.Game[tally, uint8, sim.Seat]{Name: "tally", Rules: tallyRules{}}
	twoSeats  = lobby.RoomSpec{Seats: 2}
)

type (
	tallyConfig = Config[tally, uint8, sim.Seat]
	tallyHooks  = netplay.Hooks[tally, uint8, sim.Seat]
)

// pad carries buttons to an Input hook on any goroutine.
type pad struct {
	mu    sync.Mutex
	latch sim.Latch[uint8]
}

func (p *pad) Observe(held, pressed uint8) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latch.Observe(held, pressed)
}

func (p *pad) take(sim.Seat, *tally) uint8 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latch.Take()
}

// screen stands in for a game's window. Its hooks take no lock, so the race
// detector checks that they run inside Update.
type screen struct {
	*Session[tally, uint8, sim.Seat]
	*View[tally]
	pad         pad
	effects     []rollback.Effect[sim.Seat]
	events      []netplay.EventKind
	corrections int
}

func (w *screen) hooks() tallyHooks {
	w.View = new(View[tally])
	return tallyHooks{
		Effect:  func(e rollback.Effect[sim.Seat]) { w.effects = append(w.effects, e) },
		Event:   func(e netplay.Event) { w.events = append(w.events, e.Kind) },
		Correct: func(_, _ *tally) { w.corrections++ },
	}
}

// until draws frames on the screens until a condition holds.
func until(t *testing.T, what string, holds func() bool, screens ...*screen) {
	t.Helper()
	defer func() {
		for _, w := range screens {
			if t.Failed() {
				t.Logf("%+v", *w.View)
			}
		}
	}()
	poll.Until(t, what, func() bool {
		for _, w := range screens {
			w.View = w.Update()
		}
		return holds()
	})
}

// logbook is the log of one test.
type logbook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logbook) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(data)
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// site is a server, and a game whose name gives it a folder and a log of its own.
type site struct {
	*testing.T
	server *server.Server
	game   sim.Game[tally, uint8, sim.Seat]
	log    *logbook
}

var sites atomic.Int32

// newHome has no server.
func newHome(t *testing.T) site {
	game := tallyGame
	game.Name = fmt.Sprint("tally", sites.Add(1))
	return site{T: t, game: game, log: new(logbook)}
}

func (s site) serve(games ...server.Game) site {
	var err error
	s.server, err = server.Listen(server.Config{Loopback: true, Games: games})
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(s.server.Close)
	return s
}

func newSite(t *testing.T) site {
	t.Parallel()
	return newHome(t).serve()
}

// newRankedSite's game is won by the first seat whose inputs add up to 10.
func newRankedSite(t *testing.T) site {
	t.Parallel()
	s := newHome(t)
	s.game.Result = func(s *tally) (winners sim.SeatSet, over bool) {
		seat := slices.IndexFunc(s.Sum[:], func(sum uint32) bool { return sum >= 10 })
		if seat < 0 {
			return 0, false
		}
		return sim.SeatsOf(sim.Seat(seat)), true
	}
	return s.serve(server.Ranked(s.game, server.Ladder{Name: "1v1", Seats: 2}))
}

// config is that of a game with a window, after some changes.
func (s site) config(w *screen, changes ...func(*tallyConfig)) tallyConfig {
	cfg := tallyConfig{
		Game: s.game, Hooks: w.hooks(), Background: &Background[tally, uint8]{Input: w.pad.take},
		Log: slog.New(slog.NewTextHandler(s.log, nil)),
	}
	for _, change := range changes {
		change(&cfg)
	}
	return cfg
}

// inUpdateOnly takes the Background away.
func inUpdateOnly(cfg *tallyConfig) { cfg.Hooks.Input, cfg.Background = cfg.Background.Input, nil }

func (s site) here(launch Launch) Launch {
	launch.Server, launch.Loopback = cmp.Or(launch.Server, s.server.URL()), true
	return launch
}

func (s site) online(launch Launch, changes ...func(*tallyConfig)) *screen {
	w := new(screen)
	w.Session = Online(s.Context(), s.config(w, changes...), s.here(launch), twoSeats)
	s.Cleanup(w.Wait)
	return w
}

// resume returns nil if there is no ticket to be had.
func (s site) resume() *screen {
	w := new(screen)
	var found bool
	w.Session, found = Resume(s.Context(), s.config(w), Launch{Loopback: true})
	if !found {
		return nil
	}
	s.Cleanup(w.Wait)
	return w
}

func (s site) waiting(launch Launch, changes ...func(*tallyConfig)) *screen {
	s.Helper()
	w := s.online(launch, changes...)
	s.reach(Waiting, w)
	return w
}

func (s site) duel(launch Launch, changes ...func(*tallyConfig)) (host, guest *screen) {
	s.Helper()
	host = s.waiting(launch, changes...)
	launch.Entry = Entry{Way: Join, Text: host.Code}
	guest = s.online(launch, changes...)
	s.reach(Running, host, guest)
	return host, guest
}

func (s site) reach(stage Stage, screens ...*screen) {
	s.Helper()
	for _, w := range screens {
		until(s.T, "the stage comes", func() bool { return w.View.Stage >= stage }, screens...)
		if w.View.Stage != stage {
			s.Fatalf("the session is at stage %d, not %d: %v", w.View.Stage, stage, w.Err)
		}
	}
}
