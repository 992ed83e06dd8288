package notary

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"

	"github.com/retick/retick/sim"
)

// logVersion is a log's first byte. An entry follows for each step that differs
// from the one before: the frames since the last entry, the absent seats, the
// seats whose input has changed, and those inputs. A run's length is thus written
// with the next run, so the log of every earlier frame is a prefix.
//
// A step with commands always has an entry. After the frames come two bytes that
// would change nothing, a count, and the commands; and then the rest as usual.
const logVersion = 1

// Step is all that one step of a game is given.
type Step struct {
	Inputs   []byte // packed, of every seat in order
	Absent   sim.SeatSet
	Commands []sim.Command
}

// Log writes the steps of a match from frame 0.
type Log struct {
	data      []byte
	hash      hash.Hash // of data
	inputSize int
	frame     sim.Frame
	last      Step
	entryAt   sim.Frame
}

// NewLog returns the log of frame 0.
func NewLog(seats, inputSize int) *Log {
	l := &Log{data: []byte{logVersion}, hash: sha256.New(), inputSize: inputSize}
	l.last.Inputs = make([]byte, seats*inputSize)
	l.hash.Write(l.data)
	return l
}

// Add appends a step.
func (l *Log) Add(step Step) {
	if step.Absent != l.last.Absent || !bytes.Equal(step.Inputs, l.last.Inputs) || len(step.Commands) > 0 {
		start := len(l.data)
		l.data = binary.AppendUvarint(l.data, uint64(l.frame-l.entryAt))
		if len(step.Commands) > 0 {
			l.data = append(l.data, byte(l.last.Absent), 0, byte(len(step.Commands)))
		}
		for _, command := range step.Commands {
			l.data = command.Append(l.data)
		}
		l.data = append(l.data, byte(step.Absent), 0)
		changed := len(l.data) - 1
		for seat, at := 0, 0; at < len(step.Inputs); seat, at = seat+1, at+l.inputSize {
			if input := step.Inputs[at:][:l.inputSize]; !bytes.Equal(input, l.last.Inputs[at:][:l.inputSize]) {
				l.data[changed] |= 1 << seat
				l.data = append(l.data, input...)
			}
		}
		l.hash.Write(l.data[start:])
		copy(l.last.Inputs, step.Inputs)
		l.last.Absent, l.entryAt = step.Absent, l.frame
	}
	l.frame++
}

// Bytes returns the log so far, which later steps leave as it is.
func (l *Log) Bytes() []byte { return l.data[:len(l.data):len(l.data)] }

// Digest is the SHA-256 of a log.
type Digest = [sha256.Size]byte

// Digest returns the digest of Bytes.
func (l *Log) Digest() Digest { return Digest(l.hash.Sum(nil)) }

// Reader reads a log's steps.
type Reader struct {
	rest      []byte
	seats     sim.SeatSet
	inputSize int
	frame     sim.Frame
	step      Step
	entryAt   sim.Frame
	entries   int
}

// NewReader returns a reader at frame 0. Its errors all wrap [ErrJunk].
func NewReader(log []byte, setup sim.Setup, inputSize int) (*Reader, error) {
	switch {
	case len(log) == 0 || len(log) > MaxLog:
		return nil, junk("its log has %d bytes, not 1 to %d", len(log), MaxLog)
	case log[0] != logVersion:
		return nil, junk("its log has format %d and this build reads %d: both need the same version", log[0], logVersion)
	}
	step := Step{Inputs: make([]byte, setup.Seats*inputSize)}
	return &Reader{rest: log[1:], seats: setup.AllSeats(), inputSize: inputSize, step: step}, nil
}

// Next returns the next step, which is valid until the next call. The last run
// of a log has no end.
func (r *Reader) Next() (Step, error) {
	r.step.Commands = r.step.Commands[:0]
	if len(r.rest) > 0 {
		gap, size := binary.Uvarint(r.rest)
		// A varint that ends in 0 is padded, or else puts two entries at one frame.
		if size <= 0 || gap > maxFrames || r.rest[size-1] == 0 && (size > 1 || r.entries > 0) {
			return Step{}, junk("its log has a bad run length after frame %d", r.entryAt)
		}
		if r.entryAt+sim.Frame(gap) == r.frame && !r.enter(r.rest[size:]) {
			return Step{}, junk("its log has a bad entry at frame %d", r.frame)
		}
	}
	r.frame++
	return r.step, nil
}

// enter applies an entry, and reports whether a Log could have written it.
func (r *Reader) enter(entry []byte) bool {
	if len(entry) > 2 && sim.SeatSet(entry[0]) == r.step.Absent && entry[1] == 0 {
		entry = r.readCommands(int(entry[2]), entry[3:])
	}
	if len(entry) < 2 {
		return false
	}
	absent, changed, rest := sim.SeatSet(entry[0]), sim.SeatSet(entry[1]), entry[2:]
	if (absent|changed)&^r.seats != 0 || len(rest) < changed.Len()*r.inputSize || changed == 0 && absent == r.step.Absent && len(r.step.Commands) == 0 {
		return false
	}
	// Commands are in order of seat, and only of seats that are present.
	may := r.seats &^ absent
	for _, command := range r.step.Commands {
		if !may.Has(command.Seat) {
			return false
		}
		may &^= 2<<command.Seat - 1
	}
	for seat := range r.seats.All() {
		input := r.step.Inputs[int(seat)*r.inputSize:][:r.inputSize]
		if changed.Has(seat) {
			if bytes.HasPrefix(rest, input) {
				return false
			}
			rest = rest[copy(input, rest):]
		}
		if absent.Has(seat) && len(bytes.TrimLeft(input, "\x00")) > 0 {
			return false
		}
	}
	r.rest, r.step.Absent, r.entryAt, r.entries = rest, absent, r.frame, r.entries+1
	return true
}

// readCommands returns what follows them, or nil if they are malformed.
func (r *Reader) readCommands(count int, data []byte) []byte {
	if count == 0 || count > sim.MaxSeats {
		return nil
	}
	for range count {
		command, rest, ok := sim.CutCommand(data)
		if !ok {
			return nil
		}
		r.step.Commands, data = append(r.step.Commands, command), rest
	}
	return data
}

// prefix returns the part of a log that holds the steps up to a frame.
func prefix(log []byte, frame sim.Frame, setup sim.Setup, inputSize int) ([]byte, error) {
	r, err := NewReader(log, setup, inputSize)
	for err == nil && r.frame < frame && len(r.rest) > 0 {
		_, err = r.Next()
	}
	if err != nil {
		return nil, err
	}
	return log[:len(log)-len(r.rest)], nil
}

func junk(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrJunk, fmt.Errorf(format, args...))
}
