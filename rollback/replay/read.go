package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/retick/retick/sim"
)

// Replay is a file that has been read.
type Replay struct {
	Header
	About
	// Spans holds the stretches that were recorded, in order. There is at least
	// one. A machine that joined late or was dropped lacks the rest.
	Spans []Span
	// Resyncs holds the frames at which the match adopted another machine's state.
	Resyncs []sim.Frame
	// Desync is nil unless the file is a desync report.
	Desync *Desync
	// Damage is nil for a whole file. Otherwise it says why the replay ends
	// where it does, and what comes before is sound.
	Damage error

	segments []*segment
	states   int
	machines []Machine // for Desync, which follows them
}

// Span is the frames from First to Last, both included.
type Span struct{ First, Last sim.Frame }

// Last returns the last frame.
func (r *Replay) Last() sim.Frame { return r.Spans[len(r.Spans)-1].Last }

// Read reads a replay up to any damage. It fails only if there is no header to go by.
func Read(file io.Reader) (*Replay, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxSize))
	if err != nil {
		return nil, err
	}
	r := new(Replay)
	r.Damage, err = walk(data, r.take)
	if err != nil {
		return nil, err
	}
	if r.segments == nil {
		return nil, fmt.Errorf("this replay has no whole header: %w", r.Damage)
	}
	for _, seg := range r.segments {
		r.Spans = append(r.Spans, seg.Span)
		for _, repair := range seg.repairs {
			r.Resyncs = append(r.Resyncs, repair.frame)
		}
	}
	return r, nil
}

// walk gives each chunk to take, up to any damage. The error says that the file is no replay at all.
func walk(data []byte, take func(kind byte, body []byte) error) (damage, err error) {
	rest, ours := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ours || len(rest) == 0:
		return nil, errors.New("this is not a Retick replay")
	case rest[0] > Version:
		return nil, fmt.Errorf("this replay has format %d and this build reads up to %d: use a newer build", rest[0], Version)
	}
	at := len(magic) + 1
	for crc, ended := crc32.ChecksumIEEE(data[:at]), false; !ended && damage == nil; {
		s := scanner{rest: data[at:]}
		kind := s.bytes(1)[0]
		body := s.bytes(s.number())
		crc = crc32.Update(crc, crc32.IEEETable, data[at:len(data)-len(s.rest)])
		switch sum := binary.LittleEndian.Uint32(s.bytes(4)); {
		case s.bad && len(data) == MaxSize:
			damage = fmt.Errorf("the file is longer than the %d MiB that are read", MaxSize>>20)
		case s.bad && !closed(data):
			damage = errors.New("the file is cut short, as it is while the match runs or after a crash")
		case s.bad || sum != crc:
			damage = fmt.Errorf("the file is damaged after byte %d", at)
		default:
			if err := take(kind, body); err != nil {
				damage = fmt.Errorf("the file is not valid after byte %d: %w", at, err)
			}
		}
		at, ended = len(data)-len(s.rest), kind == kindEnd
	}
	return damage, nil
}

// closed reports whether a file ends as a whole one does. A chunk that overruns such
// a file has had its length harmed.
func closed(data []byte) bool {
	return bytes.HasSuffix(data[:len(data)-crc32.Size], []byte{kindEnd, 0})
}

// take adds a chunk, or changes nothing.
func (r *Replay) take(kind byte, body []byte) error {
	if (kind == kindHeader) != (r.segments == nil) {
		return errMalformed
	}
	s := &scanner{rest: body}
	switch kind {
	case kindHeader:
		return r.takeHeader(body)
	case kindAbout:
		var about About
		if json.Unmarshal(body, &about) != nil || len(about.Names) > sim.MaxSeats {
			return errMalformed
		}
		for i, name := range about.Names {
			about.Names[i] = name[:min(len(name), maxName)]
		}
		r.About = about
	case kindSteps:
		return r.takeSteps(s)
	case kindRestart, kindRepair:
		r.states++
		if r.states > maxStates {
			return fmt.Errorf("it has over %d states", maxStates)
		} else if kind == kindRestart {
			return r.takeRestart(s)
		}
		return r.takeRepair(s)
	case kindDesync:
		return r.takeDesync(s)
	case kindMismatch:
		return r.takeMismatch(s)
	case kindMachines:
		return r.takeMachines(body)
	}
	return nil // a kind from a later build is one that may be skipped
}

func (r *Replay) takeHeader(body []byte) error {
	var h storedHeader
	text, err := inflate(body, maxHeader)
	if err != nil || json.Unmarshal(text, &h) != nil || h.Game == "" || len(h.Game) > sim.MaxNameSize || len(h.Options) > sim.MaxOptionsSize ||
		h.Seats < 1 || h.Seats > sim.MaxSeats || h.TickRate < 1 || h.TickRate > 1000 || h.Input.Size() > sim.MaxInputSize {
		return errMalformed
	}
	r.Header = Header{h.Game, h.Revision, h.Content, h.TickRate, sim.Setup{Seed: h.Seed, Seats: h.Seats, Options: h.Options}, h.Arithmetic, h.State, h.Input, h.Commands}
	r.segments = []*segment{{}}
	return nil
}

func (r *Replay) newest() *segment { return r.segments[len(r.segments)-1] }

// length counts the steps.
func (r *Replay) length() (steps int) {
	seg := r.newest()
	return seg.before + int(seg.Last-seg.First)
}

func (r *Replay) takeSteps(s *scanner) error {
	var hash uint64
	age, seg := s.frame(), r.newest()
	if age > 0 {
		hash = binary.LittleEndian.Uint64(s.bytes(8))
	}
	runs, steps := s.rest, 0
	for c := r.cursor(runs); len(c.rest) > 0; steps += c.left {
		c.nextRun()
		if c.bad {
			return errMalformed
		} else if c.left > maxSeconds*r.TickRate-r.length()-steps {
			return fmt.Errorf("it is over %d hours long", maxSeconds/3600)
		}
	}
	if s.bad {
		return errMalformed
	}
	seg.runs, seg.Last = append(seg.runs, runs...), seg.Last+sim.Frame(steps)
	frame := seg.Last + 1 - age
	if n := len(seg.checks); age > 0 && frame > seg.First && (n == 0 || frame > seg.checks[n-1].frame) {
		seg.checks = append(seg.checks, check{frame, hash})
	}
	return nil
}

func (r *Replay) takeRestart(s *scanner) error {
	keep, frame := s.frame(), s.frame()
	if s.bad || keep > frame || len(s.rest) == 0 {
		return errMalformed
	}
	for len(r.segments) > 0 && min(keep, r.newest().Last) <= r.newest().First {
		r.segments = r.segments[:len(r.segments)-1]
	}
	next := &segment{Span: Span{frame, frame}, state: s.rest}
	if len(r.segments) > 0 {
		seg := r.newest()
		seg.Last = min(seg.Last, keep)
		seg.forget(keep + 1)
		next.before = r.length()
	}
	r.segments = append(r.segments, next)
	return nil
}

func (r *Replay) takeRepair(s *scanner) error {
	frame, seg := s.frame(), r.newest()
	if s.bad || frame > seg.Last {
		return errMalformed
	}
	if frame > seg.First {
		seg.forget(frame)
		seg.repairs = append(seg.repairs, repair{frame, s.rest})
	} else if frame == seg.First {
		seg.forget(frame)
		seg.state = s.rest
	}
	return nil
}

// segment is a span and what plays it.
type segment struct {
	Span
	before  int    // steps in the earlier segments
	state   []byte // at First, deflated; nil for the rules' Init
	runs    []byte // they may go on past Last
	checks  []check
	repairs []repair
}

type check struct {
	frame sim.Frame
	hash  uint64
}

type repair struct {
	frame sim.Frame
	state []byte // deflated
}

func (c check) compare(frame sim.Frame) int  { return int(c.frame - frame) }
func (r repair) compare(frame sim.Frame) int { return int(r.frame - frame) }

// forget drops what was said of the states from a frame on.
func (seg *segment) forget(from sim.Frame) {
	checks, _ := slices.BinarySearchFunc(seg.checks, from, check.compare)
	repairs, _ := slices.BinarySearchFunc(seg.repairs, from, repair.compare)
	seg.checks, seg.repairs = seg.checks[:checks], seg.repairs[:repairs]
}
