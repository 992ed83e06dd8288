package session

import (
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/storage"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// maxReports is how many of a match's desyncs are saved. The first tells the most.
const maxReports = 3

// recording is one match's replay and desync reports. The session's lock guards it. A nil
// one records nothing.
//
// Invariant: a match leaves no saved file until it has confirmed a step of play, or has panicked.
type recording struct {
	recorder *replay.Recorder
	about    replay.About
	closed   bool

	// These are zero if the replay goes to the game's own writer.
	game, stem string
	log        *slog.Logger
	file       *storage.Writer
	reports    []*storage.Writer
}

func recordTo(w io.Writer, names []string) *recording {
	return &recording{
		recorder: replay.NewRecorder(w),
		about:    replay.About{Began: time.Now().Truncate(time.Second), Names: slices.Clone(names)},
	}
}

func recordToStorage(game string, names []string, log *slog.Logger) *recording {
	stem := storage.Stem(time.Now())
	file := storage.NewWriter(game, stem+replay.Extension, "the replay", log)
	r := recordTo(file, names)
	r.game, r.stem, r.log, r.file = game, stem, log, file
	return r
}

// setLocal notes this machine's seats.
func (r *recording) setLocal(seats sim.SeatSet) {
	if r != nil {
		r.about.Local = seats
		r.recorder.Describe(r.about)
	}
}

// rename notes who sits where. A player who has left keeps their name.
func (r *recording) rename(members []lobby.Member) {
	if r == nil {
		return
	}
	changed := false
	for _, member := range members {
		for seat := range member.Seats.All() {
			for len(r.about.Names) <= int(seat) {
				r.about.Names, changed = append(r.about.Names, ""), true
			}
			changed = changed || r.about.Names[seat] != member.Name
			r.about.Names[seat] = member.Name
		}
	}
	if changed {
		r.recorder.Describe(r.about)
	}
}

// noteStep is told of each confirmed step, once play has begun.
func (r *recording) noteStep() {
	if r != nil && !r.closed {
		r.keep()
	}
}

// keep makes sure that the replay gets a file.
func (r *recording) keep() {
	if r.file != nil {
		r.file.Commit()
	}
}

func (r *recording) saveReport(report []byte) {
	switch {
	case r == nil || r.file == nil:
	case len(r.reports) == maxReports:
		r.log.Info("no more desync reports are saved of this match", "limit", maxReports)
	default:
		w := storage.NewWriter(r.game, fmt.Sprint(r.stem, "-desync-", len(r.reports)+1, replay.Extension), "a desync report", r.log)
		w.Commit()
		_, _ = w.Write(report) // it logs its own failures
		r.reports = append(r.reports, w)
	}
}

// where says which files there are.
func (r *recording) where() (match, report string) {
	if r == nil || r.file == nil {
		return "", ""
	}
	for _, w := range slices.Backward(r.reports) {
		if place := w.Place(); place != "" {
			return r.file.Place(), place
		}
	}
	return r.file.Place(), ""
}

// close returns the first failure of the game's own writer. A saved file logs its failures.
func (r *recording) close() error {
	if r == nil {
		return nil
	}
	r.closed = true
	if err := r.recorder.Close(); err != nil {
		return fmt.Errorf("cannot write the replay: %w", err)
	}
	return nil
}
