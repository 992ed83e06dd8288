package replay

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/retick/retick/sim"
)

// Recorder writes a replay as a match goes, with one Write for each second of play,
// so a crash loses no more than that. It is not safe for concurrent use.
//
// A game calls only Describe and Close. The other methods are for what drives the
// match, as netplay does. After an error or Close they do nothing.
type Recorder struct {
	w      io.Writer
	err    error
	closed bool
	crc    uint32
	header Header
	about  []byte // as last described

	frame, written sim.Frame // the last step's, and the last written one's
	checked        sim.Frame // 0 if there is nothing new
	hash           uint64

	// The last run is open: change holds all of it but its count.
	runs, change, inputs []byte
	count                int
	absent               sim.SeatSet
	newAbsent            bool
	body, chunk          []byte
}

// NewRecorder returns a recorder that writes to w.
func NewRecorder(w io.Writer) *Recorder { return &Recorder{w: w} }

// Describe notes who plays. Call it at any time, and again when that changes.
// Names beyond [sim.MaxSeats] are left out.
func (r *Recorder) Describe(about About) {
	about.Names = about.Names[:min(len(about.Names), sim.MaxSeats)]
	text, err := json.Marshal(about)
	r.err = cmp.Or(r.err, err)
	if !bytes.Equal(text, r.about) {
		r.about = text
		if r.header.Game != "" {
			r.write(kindAbout, text)
		}
	}
}

// Close writes the rest, and returns the first error of any write. It does not
// close the writer. It may be called from the match's Confirm hook, to end the
// replay at that frame.
func (r *Recorder) Close() error {
	if r.header.Game != "" {
		r.flush()
		r.write(kindEnd, nil)
	}
	r.closed = true
	return r.err
}

// Begin starts the file, at frame 0.
func (r *Recorder) Begin(h Header) {
	if r.header.Game != "" {
		r.err = cmp.Or(r.err, errors.New("a Recorder takes one match: make another"))
		return
	}
	r.header, r.inputs = h, make([]byte, h.Setup.Seats*h.input.Size())
	text, _ := json.Marshal(storedHeader{h.Game, h.Revision, h.Content, h.TickRate, h.Setup.Seed, h.Setup.Seats, h.Setup.Options, h.state, h.input, h.commands, h.Arithmetic})
	r.chunk = append([]byte(magic), h.version())
	r.write(kindHeader, deflate(nil, text))
	if r.about != nil {
		r.write(kindAbout, r.about)
	}
}

// Step adds a confirmed step: every seat's packed input, in order, and any commands.
func (r *Recorder) Step(inputs []byte, absent sim.SeatSet, commands ...sim.Command) {
	if r.closed || r.err != nil {
		return
	}
	for _, command := range commands {
		r.endRun()
		r.runs = command.Append(append(r.runs, 0))
	}
	if r.count == 0 || absent != r.absent || !bytes.Equal(inputs, r.inputs) {
		r.endRun()
		r.newAbsent = absent != r.absent
		if r.newAbsent {
			r.change = append(r.change, byte(absent))
		}
		changed, size := len(r.change), r.header.input.Size()
		r.change = append(r.change, 0)
		for seat := range r.header.Setup.Seats {
			if now := inputs[seat*size:][:size]; !bytes.Equal(now, r.inputs[seat*size:][:size]) {
				r.change = append(r.change, now...)
				r.change[changed] |= 1 << seat
			}
		}
		r.absent = absent
		copy(r.inputs, inputs)
	}
	r.count++
	r.frame++
	if int(r.frame-r.written) >= r.header.TickRate {
		r.flush()
	}
}

// Checksum gives the hash of a frame that is known to be right. One a second is kept.
func (r *Recorder) Checksum(frame sim.Frame, hash uint64) {
	if frame <= r.frame {
		r.checked, r.hash = frame, hash
	}
}

// Restart takes back the steps after frame keep, and goes on from a packed state
// at frame, as when a machine joins.
func (r *Recorder) Restart(keep, frame sim.Frame, state []byte) {
	r.flush()
	r.write(kindRestart, deflate(appendNumber(appendNumber(nil, min(keep, frame, r.frame)), frame), state))
	r.frame, r.written, r.absent = frame, frame, 0
	clear(r.inputs)
}

// Repair notes that the match adopted a packed state for a frame already recorded.
func (r *Recorder) Repair(frame sim.Frame, state []byte) {
	r.flush()
	r.write(kindRepair, deflate(appendNumber(nil, frame), state))
}

// Desync makes the file a report of two packed states of one frame. The other is
// another machine's or, with alone, this machine's own second try.
func (r *Recorder) Desync(frame sim.Frame, own, other []byte, alone bool) {
	r.flush()
	head := append(appendNumber(appendNumber(nil, frame), len(own)), 0)
	if alone {
		head[len(head)-1] = 1
	}
	r.write(kindDesync, deflate(head, slices.Concat(own, other)))
}

// Mismatch makes the file a report of this machine's packed state of a frame, and of
// another's checksum that differed from it.
func (r *Recorder) Mismatch(frame sim.Frame, own []byte, other uint64) {
	r.flush()
	r.write(kindMismatch, deflate(binary.LittleEndian.AppendUint64(appendNumber(nil, frame), other), own))
}

// Machines names those of a report. Call it before Desync or Mismatch.
func (r *Recorder) Machines(machines []Machine) {
	text, _ := json.Marshal(machines) // they hold only numbers, bools and strings
	r.write(kindMachines, text)
}

func (r *Recorder) endRun() {
	if r.count > 0 {
		head := r.count << 1
		if r.newAbsent {
			head++
		}
		r.runs = append(appendNumber(r.runs, head), r.change...)
	}
	r.count, r.change = 0, r.change[:0]
}

func (r *Recorder) flush() {
	r.endRun()
	if len(r.runs) > 0 {
		r.body = append(r.body[:0], 0)
		if r.checked > 0 {
			r.body = binary.LittleEndian.AppendUint64(appendNumber(r.body[:0], r.frame-r.checked+1), r.hash)
		}
		r.body = append(r.body, r.runs...)
		r.write(kindSteps, r.body)
	}
	r.runs, r.written, r.checked = r.runs[:0], r.frame, 0
}

func (r *Recorder) write(kind byte, body []byte) {
	if r.closed || r.err != nil {
		return
	}
	r.chunk = append(appendNumber(append(r.chunk, kind), len(body)), body...)
	r.crc = crc32.Update(r.crc, crc32.IEEETable, r.chunk)
	r.chunk = binary.LittleEndian.AppendUint32(r.chunk, r.crc)
	_, r.err = r.w.Write(r.chunk)
	r.chunk = r.chunk[:0]
}
