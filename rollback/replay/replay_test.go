package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/sim"
)

type (
	state struct{ History, Dust uint64 }
	input struct {
		Jump bool
		Aim  int16
	}
	tick = sim.Tick[input, sim.Frame]
)

// mixing makes every input show in every later state.
type mixing struct{ factor uint64 }

func (mixing) Init(s *state, setup sim.Setup) { s.History = setup.Seed }

func (m mixing) Step(s *state, t *tick) {
	for _, in := range t.Inputs {
		s.History = s.History*m.factor + uint64(in.Aim) + uint64(t.Absent)<<20 + uint64(t.Frame)<<30
		if in.Jump {
			s.History++
		}
	}
	t.Emit(t.Frame)
}

var (
	game  = sim.Game[state, input, sim.Frame]{Name: "mixing", Revision: 1, Rules: mixing{31}}
	setup = sim.Setup{Seed: 7, Seats: 3, Options: "ö"}
)

// studio plays a match and records it, keeping each frame's true state.
type studio struct {
	*Recorder
	file   bytes.Buffer
	random *rand.Rand
	layout *sim.Layout[state]
	tick   tick
	state  state
	truth  map[sim.Frame]state
}

func newStudio(seed uint64) *studio {
	s := &studio{random: rand.New(rand.NewPCG(seed, 0)), tick: tick{Inputs: make([]input, setup.Seats)}}
	s.layout, _ = game.StateLayout()
	game.Rules.Init(&s.state, setup)
	s.truth, s.Recorder = map[sim.Frame]state{0: s.state}, NewRecorder(&s.file)
	header, _ := HeaderOf(game, setup)
	s.Begin(header)
	return s
}

func (s *studio) packed() []byte { return s.layout.Append(nil, &s.state) }

func (s *studio) play(steps int) {
	inputs, _ := game.InputLayout()
	for range steps {
		var packed []byte
		if s.random.IntN(200) == 0 {
			s.tick.Absent = sim.SeatSet(s.random.IntN(8))
		}
		for seat := range s.tick.Inputs {
			if s.random.IntN(15) == 0 {
				s.tick.Inputs[seat] = input{s.random.IntN(2) == 0, int16(s.random.Uint32())}
			}
			packed = inputs.Append(packed, &s.tick.Inputs[seat])
		}
		s.Checksum(s.tick.Frame, s.layout.Hash(&s.state))
		game.Rules.Step(&s.state, &s.tick)
		s.tick.Frame++
		s.truth[s.tick.Frame] = s.state
		s.Step(packed, s.tick.Absent)
	}
}

// rejoin takes back the steps after keep, and goes on from another state.
func (s *studio) rejoin(keep, frame sim.Frame) {
	for f := range s.truth {
		if f > keep {
			delete(s.truth, f)
		}
	}
	s.state.History, s.tick.Frame = s.random.Uint64(), frame
	s.truth[frame] = s.state
	s.Restart(keep, frame, s.packed())
}

func (s *studio) read(t *testing.T) *Replay {
	t.Helper()
	s.Close()
	r, err := Read(bytes.NewReader(s.file.Bytes()))
	if err != nil || r.Damage != nil {
		t.Fatal(err, r)
	}
	return r
}

func TestEveryFrameIsAsItWasPlayed(t *testing.T) {
	for seed := range uint64(20) {
		s := newStudio(seed)
		if seed%2 == 1 {
			s.rejoin(0, 48) // a latecomer
			delete(s.truth, 0)
		}
		for range 4 {
			s.play(200 + s.random.IntN(700))
			if s.random.IntN(2) == 0 {
				s.rejoin(s.tick.Frame-sim.Frame(s.random.IntN(150)), s.tick.Frame+sim.Frame(1+s.random.IntN(99)))
			} else {
				s.state.Dust++ // a state that only a resync can give
				s.truth[s.tick.Frame] = s.state
				s.Repair(s.tick.Frame, s.packed())
			}
		}
		s.play(130)
		r := s.read(t)
		p, err := Open(t.Context(), game, r)
		if v := p.Verdict; err != nil || v.Mismatch != nil || v.Checked < 4 || v.Hash != s.layout.Hash(&s.state) || !slices.Equal(v.Adopted, r.Resyncs) {
			t.Fatalf("seed %d: %+v, %v", seed, v, err)
		}
		frames := 1
		for ; p.Step() != nil; frames++ {
			if *p.State() != s.truth[p.Frame()] {
				t.Fatalf("seed %d: stepping gives a wrong frame %d", seed, p.Frame())
			}
		}
		steps := 0
		for run := range r.Runs() {
			steps += run.Steps
		}
		if frames != len(s.truth) || steps != frames-len(r.Spans) {
			t.Errorf("seed %d: %d frames and %d steps, of %d frames in %v", seed, frames, steps, len(s.truth), r.Spans)
		}
		for range 200 {
			asked := sim.Frame(s.random.IntN(int(r.Last())+100) - 50)
			want := min(asked, r.Last())
			for s.truth[want] == (state{}) {
				want++
			}
			p.Seek(asked)
			if p.Frame() != want || *p.State() != s.truth[want] {
				t.Fatalf("seed %d: seeking %d gives frame %d, want %d", seed, asked, p.Frame(), want)
			}
		}
	}
}

func TestACutOrDamagedFilePlaysAsFarAsItIsWhole(t *testing.T) {
	s := newStudio(1)
	header := s.file.Len()
	s.play(500)
	if crashed, _ := Read(bytes.NewReader(s.file.Bytes())); crashed.Last() != 480 || crashed.Damage == nil {
		t.Errorf("a crash at frame 500 leaves %v", crashed.Spans)
	}
	s.Close()
	whole, reach := s.file.Bytes(), sim.Frame(0)
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 0x10
		for _, file := range [][]byte{whole[:at], flipped} {
			r, err := Read(bytes.NewReader(file))
			if (err != nil) != (at < header) {
				t.Fatalf("harm at byte %d gives %v", at, err)
			} else if err != nil {
				continue
			}
			v, err := Verify(t.Context(), game, r)
			if err != nil || r.Damage == nil || v.Frame < reach || v.Hash != s.layout.Hash(new(s.truth[v.Frame])) {
				t.Fatalf("harm at byte %d gives %+v, %v, %v", at, v, err, r.Damage)
			}
			reach = v.Frame
		}
	}
	if reach != 500 {
		t.Errorf("harm to the last chunk leaves frame %d", reach)
	}
}

func TestAHarmedLengthIsNotCalledACut(t *testing.T) {
	s := newStudio(1)
	s.play(120)
	length := s.file.Len() + 1 // of the next chunk
	s.play(120)
	s.Close()
	file := s.file.Bytes()
	file[length], file[length+1] = 0xff, 0x7f
	if r, err := Read(bytes.NewReader(file)); err != nil || r.Last() != 120 || !strings.Contains(r.Damage.Error(), "damaged") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTooManyNamesSpoilNothing(t *testing.T) {
	s := newStudio(1)
	s.Describe(About{Names: strings.Fields("a b c d e f g h spectator")})
	s.play(10)
	if r := s.read(t); r.Last() != 10 || len(r.Names) != sim.MaxSeats {
		t.Errorf("got frames %v and the names %q", r.Spans, r.Names)
	}
}

// A later build has gained a field and changed its rules.
type laterState struct {
	Wind    int32
	History uint64
	Dust    uint64
}

type later struct{ revision uint32 }

func (later) Init(s *laterState, setup sim.Setup) { s.History, s.Wind = setup.Seed, 5 }

func (l later) Step(s *laterState, t *tick) {
	old := state{s.History, s.Dust}
	game.Rules.Step(&old, t)
	s.History = old.History
	if l.revision >= 2 {
		s.History += uint64(s.Wind)
	}
}

func TestALaterBuildPlaysItWithTheEarlierRules(t *testing.T) {
	s := newStudio(2)
	s.rejoin(0, 12)
	s.play(300)
	r := s.read(t)
	build := sim.Game[laterState, input, sim.Frame]{Name: game.Name, Revision: 2, Rules: later{2}}
	expect := func(want string) {
		t.Helper()
		v, err := Verify(t.Context(), build, r)
		if err = errors.Join(err, v.Mismatch); !strings.Contains(fmt.Sprint(err), want) || err == nil && v.Hash != s.layout.Hash(&s.state) {
			t.Errorf("got %+v, %v; want %s", v, err, want)
		}
	}
	expect("Game.Earlier does not give")
	build.Earlier = func(uint32) sim.Rules[laterState, input, sim.Frame] { return later{2} }
	expect("by frame 131 this is no longer the match")
	build.Earlier = func(revision uint32) sim.Rules[laterState, input, sim.Frame] { return later{revision} }
	expect("<nil>")
	build.Revision = 1
	expect("Step has changed")
	build.Revision = 0
	expect("use a newer build")
	build.Name = "chess"
	expect(`not of "chess"`)

	newer := slices.Clone(s.file.Bytes())
	newer[len(magic)] = Version + 1
	if _, err := Read(bytes.NewReader(newer)); !strings.Contains(fmt.Sprint(err), "use a newer build") {
		t.Errorf("a newer format gave %v", err)
	}
}

type fickle struct{ mixing }

func (f fickle) Step(s *state, t *tick) { f.mixing.Step(s, t); s.Dust = rand.Uint64() }

func TestJudge(t *testing.T) {
	for _, want := range []Side{Own, Other, Neither, Varies} {
		s := newStudio(3)
		s.rejoin(0, 600)
		s.play(24)
		own, other := s.state, s.state
		if want != Own {
			own.Dust = 1
		}
		if want != Other {
			other.Dust = 2
		}
		s.Desync(624, s.layout.Append(nil, &own), s.layout.Append(nil, &other), false)
		r, g := s.read(t), game
		if want == Varies {
			g.Rules = fickle{mixing{31}}
		}
		side, err := Judge(t.Context(), g, r)
		if text := r.Desync.Explain(side); side != want || err != nil || !strings.Contains(text, fmt.Sprintf("State.Dust was %d, against %d", own.Dust, other.Dust)) {
			t.Errorf("got %s, %v; want %s:\n%s", side, err, want, text)
		}
	}
}

func TestJudgeOfAOneSidedReport(t *testing.T) {
	for want, dust := range map[Side][2]uint64{Own: {0, 2}, Other: {1, 0}, Neither: {1, 2}} {
		s := newStudio(3)
		s.play(24)
		own, other := s.state, s.state
		own.Dust += dust[0]
		other.Dust += dust[1]
		s.Machines([]Machine{{Seats: 1, Build: Build{System: "\x1b[2J" + strings.Repeat("x", 99)}}})
		s.Mismatch(24, s.layout.Append(nil, &own), s.layout.Hash(&other))
		r := s.read(t)
		if side, err := Judge(t.Context(), game, r); side != want || err != nil || (len(r.Desync.Fields) == 0) != (want == Own) {
			t.Errorf("got %s, %v, %v; want %s", side, err, r.Desync.Fields, want)
		}
		if system := r.Desync.Machines[0].System; system != "?[2J"+strings.Repeat("x", MaxBuildField-4) {
			t.Errorf("the system is %q", system)
		}
	}
}

func TestThisBuildNamesTheMachine(t *testing.T) {
	if b := ThisBuild(); b.Version == "" || b.System != runtime.GOOS || !strings.HasPrefix(b.Processor, runtime.GOARCH) || b.Compiler == "" {
		t.Errorf("%+v", b)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestCloseReportsAFailedWrite(t *testing.T) {
	s := newStudio(4)
	s.w = fullDisk{}
	s.play(300)
	if s.Close() == nil {
		t.Error("Close gave no error")
	}
}

// seal gives each chunk its right CRC, so that a fuzzer gets past them.
func seal(file []byte) []byte {
	at := min(len(magic)+1, len(file))
	for crc := crc32.ChecksumIEEE(file[:at]); ; at += 4 {
		s := scanner{rest: file[at:]}
		s.bytes(1)
		s.bytes(s.number())
		if s.bad || len(s.rest) < 4 {
			return file
		}
		end := len(file) - len(s.rest)
		crc, at = crc32.Update(crc, crc32.IEEETable, file[at:end]), end
		binary.LittleEndian.PutUint32(file[at:], crc)
	}
}

func FuzzRead(f *testing.F) {
	s := newStudio(5)
	s.Describe(About{Names: []string{"Ada"}})
	s.play(130)
	s.rejoin(100, 140)
	s.play(20)
	s.Repair(150, s.packed())
	s.Desync(160, s.packed(), s.packed()[1:], true)
	s.Close()
	f.Add(s.file.Bytes())
	s = newStudio(5)
	s.Machines([]Machine{{Seats: 1, Build: ThisBuild()}})
	s.Mismatch(0, s.packed(), 7)
	s.Close()
	f.Add(s.file.Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		file = seal(slices.Clone(file))
		outline, unfit := OutlineOf(file)
		r, err := Read(bytes.NewReader(file))
		if err == nil && r.Damage == nil && r.Desync != nil && (unfit != nil || outline.Frame != r.Desync.Frame || outline.OneSided != r.Desync.OneSided) {
			t.Fatalf("the outline of %+v is %+v, %v", r.Desync, outline, unfit)
		}
		if err != nil || r.length() > 5000 {
			return
		}
		for run := range r.Runs() {
			r.FormatInput(run.Inputs[0])
		}
		p, err := Open(t.Context(), game, r)
		if err != nil && strings.Contains(err.Error(), "panicked") {
			t.Fatal(err)
		} else if err == nil {
			p.Seek(r.Last())
			if p.Frame() != r.Last() {
				t.Fatalf("the end of %v is at %d", r.Spans, p.Frame())
			}
		}
	})
}

func TestAReplayOfOtherFloatsSaysSo(t *testing.T) {
	s := newStudio(2)
	s.play(300)
	build := sim.Game[laterState, input, sim.Frame]{Name: game.Name, Revision: game.Revision, Rules: later{2}, AllowFloats: true}
	header, _ := HeaderOf(build, sim.Setup{Seats: 1})
	var file bytes.Buffer
	NewRecorder(&file).Begin(header)
	if r, err := Read(&file); err != nil || r.Arithmetic != sim.Arithmetic() {
		t.Fatalf("the header came back as %+v, %v", r, err)
	}
	r := s.read(t)
	r.Arithmetic = sim.Arithmetic() + 1
	if v, err := Verify(t.Context(), build, r); err != nil || !strings.Contains(fmt.Sprint(v.Mismatch), "retick build") {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestAReplayPlaysOnAfterItsGameHasDroppedItsCodec(t *testing.T) {
	s := newStudio(2)
	s.play(300)
	r := s.read(t)
	r.state = sim.Schema{}
	if v, err := Verify(t.Context(), game, r); err != nil || v.Mismatch != nil || v.Checked != 0 || v.Hash != s.layout.Hash(&s.state) {
		t.Errorf("got %+v, %v", v, err)
	}
}
