package referees

import (
	"bytes"
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/retick/retick/netplay/internal/chans"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// judging tells a room how its match has ended. It has a goroutine of its own, since a ranked
// match's game runs on it, and the store may keep it waiting.
//
// Invariant: it gives a match up only after the judge has had every stored segment.
type judging struct {
	match *match
	wake  chan struct{}

	mu       sync.Mutex
	unread   [][]byte
	finished bool
	failure  error // why the match cannot go on, or nil if it simply needs no more judging
}

func startJudging(m *match) *judging {
	j := &judging{match: m, wake: make(chan struct{}, 1)}
	m.host.tasks.Go(j.run)
	return j
}

// add takes segments that are stored.
func (j *judging) add(segments [][]byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(segments) > 0 && !j.finished && j.match.room.Ranked != nil {
		j.unread = append(j.unread, segments...)
		chans.Notify(j.wake)
	}
}

// finish says that no more will come. Only the first call counts.
func (j *judging) finish(failure error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.finished {
		j.finished, j.failure = true, failure
		chans.Notify(j.wake)
	}
}

func (j *judging) take() (segments [][]byte, finished bool, failure error) {
	<-j.wake
	j.mu.Lock()
	defer j.mu.Unlock()
	segments, j.unread = j.unread, nil
	return segments, j.finished, j.failure
}

func (j *judging) run() {
	m, r := j.match, j.match.room
	var judge *referee.Judge
	var err error
	var file bytes.Buffer
	recorder := replay.NewRecorder(&file)
	if r.Ranked != nil {
		setup := sim.Setup{Seed: r.Match.Seed, Seats: r.Spec.Seats, Options: r.Spec.Options}
		err = m.host.judging.run(m.host.ctx, func() (err error) {
			judge, err = m.host.cfg.Games.Find(r.Game, r.Version).NewJudge(setup, r.Match.Seats(), r.Spec.Teams())
			if err != nil {
				return err
			}
			return judge.Record(recorder)
		})
	}
	for err == nil {
		segments, finished, failure := j.take()
		if judge != nil {
			err = j.play(judge, segments)
		}
		err = cmp.Or(err, m.host.ctx.Err())
		if err == nil && judge != nil && judge.Verdict().Decided {
			recorder.Describe(about(r))
			_ = recorder.Close() // a buffer takes every write
			j.keepReplay(file.Bytes())
			j.conclude(judge.Verdict())
			judge = nil
		}
		if finished && err == nil && failure == nil {
			return
		}
		err = errors.Join(err, failure)
	}
	j.finish(nil)
	if m.host.ctx.Err() != nil {
		return
	}
	if caught, ok := errors.AsType[*sim.PanicError](err); ok {
		m.log.Error("cannot judge a match", "reason", err, "stack", caught.Stack)
	} else {
		m.log.Warn("gave a match up", "reason", err)
	}
	m.host.abandoned.Add(1)
	j.conclude(referee.Verdict{})
}

func (j *judging) play(judge *referee.Judge, segments [][]byte) error {
	h := j.match.host
	for _, segment := range segments {
		err := h.judging.run(h.ctx, func() error { return judge.Add(segment) })
		if err != nil {
			return err
		}
	}
	return nil
}

func about(r *room.Room) replay.About {
	a := replay.About{Began: r.Ranked.Began.Truncate(time.Second), Names: make([]string, r.Spec.Seats)}
	for _, p := range r.Ranked.Players {
		a.Names[p.Seats.First()] = p.Name
	}
	return a
}

// keepReplay comes before the verdict, so that whoever hears of a result can fetch its replay.
func (j *judging) keepReplay(file []byte) {
	h := j.match.host
	j.match.persist(func() error { return h.cfg.KeepReplay(h.ctx, j.match.room, file) })
}

func (j *judging) conclude(v referee.Verdict) {
	own := j.match.room
	j.match.changeRoom(func(r *room.Room) { r.Conclude(own.Referee.Match, own.Match.Epoch, v, time.Now()) })
}
