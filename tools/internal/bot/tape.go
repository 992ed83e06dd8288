package bot

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/rollback/replay"
)

// tape is the file of --record. A nil one records nothing.
type tape struct {
	file     *os.File
	recorder *replay.Recorder
	err      error
}

// openTape fails before anyone waits for the bot. What the file held stays until
// there is a match.
func openTape(path string) (*tape, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot use --record: %w", err)
	}
	return &tape{file: file}, nil
}

func (t *tape) start(roster lobby.Roster) *replay.Recorder {
	if t == nil {
		return nil
	}
	about := replay.About{Began: time.Now(), Local: roster.Self.Seats, Names: make([]string, roster.Spec.Seats)}
	for _, m := range roster.Members {
		for seat := range m.Seats.All() {
			about.Names[seat] = m.Name
		}
	}
	t.err, t.recorder = t.file.Truncate(0), replay.NewRecorder(t.file)
	t.recorder.Describe(about)
	return t.recorder
}

func (t *tape) close() error {
	if t == nil {
		return nil
	}
	if t.recorder != nil {
		t.err = errors.Join(t.err, t.recorder.Close())
	}
	if err := errors.Join(t.err, t.file.Close()); err != nil {
		return fmt.Errorf("cannot write the replay: %w", err)
	}
	return nil
}
