package referees

import (
	"time"

	"github.com/retick/retick/netplay/lobby/server/internal/journal"
	"github.com/retick/retick/netplay/referee"
)

// saveEvery is counted on the wall clock, so that all of a node's matches save in the same write.
const saveEvery = 100 * time.Millisecond

// saver stores a referee's segments, without making it wait.
//
// Invariant: at most one save is under way, and the log is not touched meanwhile.
type saver struct {
	log  *journal.Log
	done chan error // gets the result of each save, for finish

	busy             bool
	unsaved          [][]byte
	triedAt, savedAt time.Time
}

func newSaver(log *journal.Log) *saver { return &saver{log: log, done: make(chan error, 1)} }

// start begins a save if one is due. A paused match has no segments, but still notes that it is in play.
func (s *saver) start(m *match, ref *referee.Referee, playing bool, now time.Time) {
	if s.busy || now.Truncate(saveEvery).Equal(s.triedAt) {
		return
	}
	s.triedAt = now.Truncate(saveEvery)
	if segment := ref.Unsaved(); segment != nil {
		s.log.Add(segment)
		s.unsaved = append(s.unsaved, segment)
	}
	if len(s.unsaved) > 0 || playing && now.Sub(s.savedAt) > time.Second {
		s.busy, s.savedAt = true, now
		m.host.tasks.Go(func() { s.done <- s.log.Save(m.ctx, now) })
	}
}

// finish takes a save's result, and returns the segments that it has stored. After a failure
// the next save has them again.
func (s *saver) finish(ref *referee.Referee, err error) (stored [][]byte) {
	s.busy = false
	if err == nil {
		ref.Saved()
		stored, s.unsaved = s.unsaved, nil
	}
	return stored
}
