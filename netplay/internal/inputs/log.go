// Package inputs carries the players' inputs between machines, and decides which frames
// they have all received.
//
// Nothing is sent twice on purpose, and nothing is asked for again: each packet holds all
// the inputs that its receiver has not acknowledged, so the next one makes up for any loss. While those
// are many, as with a stick, every second packet makes up for only one.
package inputs

import (
	"bytes"
	"math"
	"slices"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// Log shows a timeline's inputs by machine, and converts them to and from the wire's runs.
// The timeline holds the inputs and their commands.
//
// Invariant: all the seats of a machine are held up to the same frame.
type Log struct {
	*rollback.Progress
	timeline
	codec    codec
	size     int           // of one seat's packed input
	hasBools bool          // so some bytes are no input
	axes     []int         // the bytes of an input that are of signed numbers
	guesses  bool          // the game has a Predict
	limits   *CommandRules // nil in a game with no commands

	formats  [agree.MaxMachines]Format
	first    [agree.MaxMachines]sim.Seat // of each machine
	all      sim.SeatSet
	machines agree.Set
	start    sim.Frame // the match's first frame
}

// timeline is the rest of a [rollback.Timeline] that names no game type.
type timeline interface {
	Step() bool
	Drop(sim.Seat, sim.Frame)
	Join(sim.Seat, sim.Frame)
	AddCommand(sim.Frame, sim.Command)
	Commands(from, to sim.Frame) []rollback.Issued
}

// NewLog returns the log of a match with these seats in all, and for each machine. input
// gives what a local seat is holding.
func NewLog[S any, I, E comparable](t *rollback.Timeline[S, I, E], layout *sim.Layout[I], input func(sim.Seat, *S) I, all sim.SeatSet, machines []sim.SeatSet) *Log {
	l := &Log{
		Progress: &t.Progress, timeline: t, codec: &typedCodec[S, I, E]{timeline: t, layout: layout, input: input},
		size: layout.Size(), axes: layout.Schema().SignedBytes(), all: all, machines: agree.First(len(machines)), start: t.Head(),
	}
	for m, seats := range machines {
		l.formats[m], l.first[m] = l.newFormat(seats, false), seats.First()
	}
	l.hasBools = !l.codec.valid(bytes.Repeat([]byte{0xff}, l.size))
	return l
}

// ExpectGuesses says that the game predicts inputs by itself, and not as the same again.
func (l *Log) ExpectGuesses() { l.guesses = true }

// Machines returns the players' machines, present or not.
func (l *Log) Machines() agree.Set { return l.machines }

// AllSeats returns the seats of the match.
func (l *Log) AllSeats() sim.SeatSet { return l.all }

// Seats returns the seats of some machines.
func (l *Log) Seats(machines agree.Set) (seats sim.SeatSet) {
	for m := range machines.All() {
		seats |= l.formats[m].seats
	}
	return seats
}

// HeldFrom returns the first frame for which a machine's input has not come.
func (l *Log) HeldFrom(m agree.Machine) sim.Frame {
	return l.Held(l.first[m%agree.MaxMachines])
}

// HeldFromEach returns HeldFrom for every machine.
func (l *Log) HeldFromEach() (held agree.Frames) {
	for m := range l.machines.All() {
		held[m] = l.HeldFrom(m)
	}
	return held
}

// Horizon returns the first frame that no honest packet names.
func (l *Log) Horizon() sim.Frame { return l.Head() + rollback.MaxAhead }

// IsCheckpoint reports whether checksums are taken of a frame.
func (l *Log) IsCheckpoint(frame sim.Frame) bool {
	return frame >= l.start && (frame-l.start)%wire.CheckpointEvery == 0
}

// SetPresent makes seats present or absent from a frame on, if they are not so already.
func (l *Log) SetPresent(seats sim.SeatSet, present bool, from sim.Frame) {
	dropped := l.Dropped()
	for seat := range seats.All() {
		switch {
		case present && dropped.Has(seat):
			l.Join(seat, from)
		case !present && !dropped.Has(seat):
			l.Drop(seat, from)
		}
	}
}

// Format says what each run holds after its count of frames.
type Format struct {
	seats    sim.SeatSet
	absences bool // a set of absent seats comes before the inputs
	width    int  // of a run, in bytes
}

func (l *Log) newFormat(seats sim.SeatSet, absences bool) Format {
	f := Format{seats: seats, absences: absences}
	f.width = f.header() + seats.Len()*l.size
	return f
}

// Everyone returns the format of confirmed frames: every seat's input, and who is absent.
func (l *Log) Everyone() Format { return l.newFormat(l.all, true) }

func (l *Log) formatOf(m agree.Machine) Format { return l.formats[m%agree.MaxMachines] }

func (f Format) header() int {
	if f.absences {
		return 2
	}
	return 1
}

// Pack appends the runs from one frame towards another, and stops early once b has reached
// limit bytes.
func (l *Log) Pack(b []byte, f Format, from, to sim.Frame, limit int) []byte {
	if l.limits != nil {
		b, _, _ = l.packWithCommands(b, f, from, to, limit)
	} else {
		b, _ = l.packRuns(b, f, from, to, limit)
	}
	return b
}

func (l *Log) packRuns(b []byte, f Format, from, to sim.Frame, limit int) (_ []byte, end sim.Frame) {
	for from < to && len(b) < limit {
		at, end := len(b), min(to, from+math.MaxUint8)
		b = append(b, 0, 0)[:at+f.header()]
		for seat := range f.seats.All() {
			var absent bool
			b, absent, end = l.codec.appendRun(b, seat, from, end)
			if absent && f.absences {
				b[at+1] |= 1 << seat
			}
		}
		b[at], from = byte(end-from), end
	}
	return b, from
}

// Count checks another machine's runs that begin at start, and returns how many frames they cover.
func (l *Log) Count(runs []byte, f Format, start sim.Frame) (frames sim.Frame, ok bool) {
	at, frames := l.countRuns(runs, f)
	ok = at == len(runs) || at < len(runs) && l.checkCommands(runs[at+1:], f, start, start+frames)
	return frames, ok && (!l.hasBools || l.unpacks(runs[:at], f))
}

// countRuns returns where the runs stop, which is past the end if the last is cut short.
func (l *Log) countRuns(runs []byte, f Format) (at int, frames sim.Frame) {
	for ; at < len(runs) && runs[at] != 0; at += f.width {
		frames += sim.Frame(runs[at])
	}
	return at, frames
}

func (l *Log) unpacks(runs []byte, f Format) bool {
	for run := range slices.Chunk(runs, f.width) {
		for input := range slices.Chunk(run[f.header():], l.size) {
			if !l.codec.valid(input) {
				return false
			}
		}
	}
	return true
}

// Unpack adds the frames between from and end to the timeline, out of runs that begin at
// start and have passed Count.
func (l *Log) Unpack(runs []byte, f Format, start, from, end sim.Frame) {
	l.unpackRuns(runs, f, start, from, end)
	if l.limits != nil {
		l.unpackCommands(runs, f, start, from, end)
	}
}

func (l *Log) unpackRuns(runs []byte, f Format, start, from, end sim.Frame) {
	for at := 0; from < end; at += f.width {
		start += sim.Frame(runs[at])
		if start <= from {
			continue
		}
		present := f.seats
		if f.absences {
			present &^= sim.SeatSet(runs[at+1])
			l.SetPresent(present, true, from)
			l.SetPresent(f.seats&^present, false, from)
		}
		count, input := min(start, end)-from, at+f.header()
		for rest := f.seats; rest != 0; rest &= rest - 1 {
			if seat := rest.First(); present.Has(seat) {
				l.codec.add(seat, runs[input:input+l.size], int(count))
			}
			input += l.size
		}
		from += count
	}
}
