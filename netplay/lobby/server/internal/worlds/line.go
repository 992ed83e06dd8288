package worlds

import (
	"crypto/rand"
	"errors"
	"log/slog"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds/record"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// line is one run of a line. One goroutine ticks it. Another, the writer, does all that
// waits for the store, one thing after another, so a hero's last save is always stored
// before its next session begins.
type line struct {
	node  *Node
	build Build
	place record.Place
	log   *slog.Logger
	calls chan message
	saved chan struct{} // wakes the writer

	mu     sync.Mutex
	core   Line
	broken bool                  // by a panic, after which the core is never called again
	fresh  map[string]world.Save // by key: those that the writer has yet to see

	// Only the writer touches these.
	sessions   map[string]*session // by key
	places     int                 // the most sessions
	listedFull bool                // as the directory has it
	checkpoint checkpointState
	reports    []record.Report // that the story may lack, in order
	reported   int64           // the number of the last
	reportedAt time.Time
	vacatedAt  time.Time // when a hero last left
	closing    bool
}

// startLine needs n.mu.
func (n *Node) startLine(build Build, game Game, number int) *line {
	l := &line{
		node: n, build: build, place: record.Place{Line: number, Run: rand.Text()[:12], Node: n.cfg.Node},
		log:   n.cfg.Log.With("world", build.Name, "line", number),
		calls: make(chan message, maxCalls), saved: make(chan struct{}, 1), sessions: map[string]*session{},
		fresh: map[string]world.Save{},
	}
	n.lines[l.place.Run] = l
	n.tasks.Go(func() { l.run(game) })
	return l
}

func (l *line) run(game Game) {
	err := l.open(game)
	if err == nil {
		l.log.Info("line started")
		stop := make(chan struct{})
		l.node.tasks.Go(func() { l.tick(stop) })
		l.serve()
		close(stop)
		l.log.Info("line stopped")
	}
	_ = l.node.recoverRun(l.build.Name, l.place.Run) // else a hero that needs it does this
	l.node.mu.Lock()
	delete(l.node.lines, l.place.Run)
	l.node.mu.Unlock()
	_ = l.node.relist(l.build.Name, nil) // else the first call for it does this
	for len(l.calls) > 0 {
		l.node.answer(<-l.calls, refusal(err))
	}
}

// open takes the line's number in the directory, and starts its rules.
func (l *line) open(game Game) error {
	if err := l.list(false); err != nil {
		return err
	}
	story, err := edit(l.node.ctx, l.node, l.node.cfg.Worlds, storyKey(l.build.Name), func(s *record.Story) bool {
		for s.Seed == 0 {
			s.Seed = mathrand.Uint64()
		}
		return true
	})
	if err != nil {
		return err
	}
	_, err = edit(l.node.ctx, l.node, l.node.cfg.Lines, l.place.Run, func(c *record.Checkpoint) bool {
		c.Open = true
		return true
	})
	if err != nil {
		return err
	}
	l.reportedAt, l.vacatedAt = time.Now(), time.Now()
	start := func() {
		l.core = game(l.place.Line, story.Seed, rng.New(mathrand.Uint64()))
		l.core.SetStory(story.Totals)
		l.places = l.core.Places()
	}
	if !l.do(start) {
		return errPanicked
	}
	return nil
}

var errPanicked = errors.New("the world's rules have failed, as the server's log shows")

// do calls the core, and reports false if the line is broken or that breaks it. A panic
// may leave the state half changed, so nothing is saved after one.
func (l *line) do(call func()) (ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.broken {
		return false
	}
	if caught, panicked := errors.AsType[*sim.PanicError](l.try(call)); panicked {
		l.broken = true
		l.node.panics.Add(1)
		l.log.Error("the line's rules panicked: its heroes go back to their last saves", "reason", caught.Value, "stack", caught.Stack)
	}
	if l.broken || len(l.fresh) > 0 {
		chans.Notify(l.saved)
	}
	return !l.broken
}

func (l *line) try(call func()) (err error) {
	defer sim.CatchPanic(&err)
	call()
	for _, save := range l.core.Saves() {
		l.fresh[save.Key] = save // only the newest of each hero waits, however long the store takes
	}
	return nil
}

func (l *line) tick(stop <-chan struct{}) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	update := func() {
		now := time.Now()
		l.core.Update(now)
		took := time.Since(now)
		l.node.busy.Add(int64(took))
		// A line that cannot keep up must still leave the lock to its writer.
		timer.Reset(max(l.core.UntilTick()-took, time.Millisecond))
	}
	for {
		select {
		case <-stop:
			return
		case <-timer.C:
			l.do(update)
		}
	}
}

// serve is the writer. It returns once the line is empty and all of it is stored.
func (l *line) serve() {
	defer func() {
		for key := range l.sessions {
			l.end(key)
		}
	}()
	retries, stopping := time.Tick(retryEvery), l.node.stopping.Done()
	for {
		select {
		case m := <-l.calls:
			l.node.answer(m, l.take(m))
		case <-l.saved:
		case <-retries:
			l.expel()
		case <-stopping:
			stopping = nil
			l.close()
		case <-l.node.ctx.Done():
			return
		}
		if l.store() != nil {
			continue
		}
		// With nobody left, the rules run on for a moment only to send their last packets.
		idle := len(l.sessions) == 0 && (l.closing || len(l.calls) == 0 && time.Since(l.vacatedAt) >= linger)
		due := time.Since(l.reportedAt) >= reportEvery
		if full := len(l.sessions) == l.places; !idle && (due || full != l.listedFull) && errors.Is(l.list(full), errSuperseded) {
			l.log.Warn("another node took this one for dead, and runs the line now")
			l.close()
		}
		if (idle || due) && l.syncStory() == nil && idle {
			return
		}
	}
}

// close sends every player away, to look for a line again.
func (l *line) close() {
	l.closing = true
	for key := range l.sessions {
		l.do(func() { l.core.Remove(key) })
	}
}

// expel sends the banned players away. They are told why when they ask to come back.
func (l *line) expel() {
	for key, s := range l.sessions {
		if s.player != "" && l.node.cfg.Banned(s.player) {
			l.do(func() { l.core.Remove(key) })
		}
	}
}

func (l *line) list(full bool) error {
	err := l.node.relist(l.build.Name, &record.Listing{Place: l.place, Version: l.build.Version, Full: full})
	if err == nil {
		l.listedFull = full
	}
	return err
}

// syncStory reports the line's share, and gives it the totals of all lines.
func (l *line) syncStory() error {
	story, err := l.node.report(l.build.Name, l.reports)
	if err != nil {
		return err
	}
	l.reports, l.reportedAt = nil, time.Now()
	l.do(func() { l.core.SetStory(story.Totals) })
	return nil
}
