//go:build !js

package ebitenrun

import (
	"bytes"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

type tallyApp = App[tally, uint8, sim.Seat]

// race is won by the first seat whose inputs add up to 10.
func race() sim.Game[tally, uint8, sim.Seat] {
	game := tallyGame
	game.Result = func(s *tally) (winners sim.SeatSet, over bool) {
		if seat := slices.IndexFunc(s.Sum[:], func(sum uint32) bool { return sum >= 10 }); seat >= 0 {
			return sim.SeatsOf(sim.Seat(seat)), true
		}
		return 0, false
	}
	return game
}

// person sits at a shell that has no window.
type person struct {
	*shell[tally, uint8, sim.Seat]
	holds   [2]uint8 // by local player
	effects []sim.Seat
}

func newPerson(args ...string) (*person, error) {
	p := new(person)
	p.shell = &shell[tally, uint8, sim.Seat]{game: race(), app: tallyApp{
		Ladder: "1v1", Draw: func(*ebiten.Image, *View[tally]) {},
		Controls: Poll(func(player int) uint8 { return p.holds[player] }),
		Effect:   func(seat sim.Seat) { p.effects = append(p.effects, seat) },
	}}
	if err := p.app.complete(p.game); err != nil {
		return nil, err
	}
	flags := flag.NewFlagSet("race", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	defer func(before []string) { os.Args = before }(os.Args)
	os.Args = append([]string{"race"}, args...)
	return p, p.parse(flags)
}

func (s site) seat(args ...string) *person {
	s.Helper()
	return s.seatWith(func(*person) {}, args...)
}

// seatWith lets change alter the game before it starts.
func (s site) seatWith(change func(*person), args ...string) *person {
	s.Helper()
	p, err := newPerson(append(args, "--loopback", "--server", s.server.URL())...)
	if err != nil {
		s.Fatal(err)
	}
	change(p)
	p.start()
	s.Cleanup(p.leave)
	return p
}

func (p *person) centre() Panel { return p.panels()[centreSlot] }

func (p *person) typeIn(typed []rune, erase bool) { p.submit(p.dialog.edit(typed, erase)) }

func (p *person) text() string {
	shown := p.panels()
	c := shown[centreSlot]
	lines := slices.Concat([]string{c.Title}, c.Lines, shown[topSlot].Lines, shown[cornerSlot].Lines)
	for _, choice := range c.Choices {
		lines = append(lines, choice.Label)
	}
	return strings.Join(lines, "\n")
}

// read runs frames for everyone until p's screen has some words.
func (p *person) read(s site, words string, others ...*person) {
	s.Helper()
	poll.Until(s.T, "the screen says "+words, func() bool {
		for _, one := range append(others, p) {
			one.advance()
		}
		return strings.Contains(p.text(), words)
	})
}

func (p *person) pick(s site, label string, others ...*person) {
	s.Helper()
	p.read(s, label, others...)
	choices := p.centre().Choices
	p.take(choices[slices.IndexFunc(choices, func(c Choice) bool { return c.Label == label })])
}

func TestAShellGoesFromAWrongCodeToARematch(t *testing.T) {
	s := newSite(t)
	ann, bo := s.seat("--name", "Ann"), s.seat("--name", "Bo", "--join", "C")
	bo.read(s, "No room has that code")
	ann.read(s, "Waiting for 1 more player")
	bo.pick(s, "Join with a code")
	bo.typeIn([]rune("x"), false)
	bo.typeIn([]rune(" "+strings.ToLower(ann.view.Code)), true)

	bo.holds[0] = 1
	ann.read(s, "Bo wins", bo)
	bo.read(s, "You win", ann)
	if !slices.Equal(ann.effects, []sim.Seat{1}) {
		t.Errorf("one press gave the effects %v", ann.effects)
	}
	bo.holds[0] = 0
	bo.pick(s, "Play again", ann)
	bo.read(s, "Waiting for Ann", ann)
	ann.pick(s, "Play again", bo)
	poll.Until(t, "the rematch runs", func() bool {
		ann.advance()
		bo.advance()
		return ann.view.Match == 2 && ann.view.Stage == Running && bo.view.Stage == Running && ann.text() == ""
	})
	bo.leave()
	ann.read(s, "Bo left")
}

func newRankedSite(t *testing.T) site {
	s := newSite(t)
	var err error
	if s.server, err = server.Listen(server.Config{Loopback: true, Games: []server.Game{server.Ranked(race(), server.Ladder{Name: "1v1", Seats: 2})}}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.server.Close)
	return s
}

func TestAShellShowsAForfeit(t *testing.T) {
	s := newRankedSite(t)
	ann, bo := s.seat("--ranked", "--profile", "Ann"), s.seat("--ranked", "--profile", "Bo")
	poll.Until(t, "the match runs", func() bool {
		ann.advance()
		bo.advance()
		return ann.view.Stage == Running && bo.view.Stage == Running
	})
	bo.leave()
	ann.read(s, "Bo forfeited")
	ann.read(s, "Find another match")
}

func TestAShellShowsARankedResult(t *testing.T) {
	s := newRankedSite(t)
	ann, bo := s.seat("--ranked", "--profile", "Ann"), s.seat("--profile", "Bo")
	bo.pick(s, "Play ranked", ann)
	ann.holds[0] = 1
	ann.read(s, "You won: 1", bo)
	bo.read(s, "Ann won: 1", ann)
	bo.pick(s, "Find another match", ann)
	bo.read(s, "Looking for players", ann)
}

func TestAShellAsksForALockedRoomsPassphrase(t *testing.T) {
	s := newSite(t)
	ann := s.seat("--passphrase", "Sésame, 2")
	ann.read(s, "Waiting for 1 more player")
	bo := s.seat("--join", ann.view.Code)
	bo.pick(s, "Type the passphrase")
	bo.typeIn([]rune("sesame2"), false)
	bo.pick(s, "Open the room")
	bo.read(s, "that is not it")

	bo.pick(s, "Type the passphrase")
	bo.typeIn([]rune("sésame, 2"), false)
	bo.pick(s, "Open the room")
	poll.Until(t, "the match runs", func() bool {
		ann.advance()
		bo.advance()
		return bo.view.Stage == Running
	})
}

func TestEveryRoomThatAShellOpensKeepsItsPassphrase(t *testing.T) {
	s := newSite(t)
	ann, last := s.seat("--passphrase", "open sesame"), ""
	for how, open := range map[string]func(){
		"a new room":   func() { ann.do(playHere); ann.do(newRoom) },
		"a game's own": func() { ann.take(Choice{Enter: &session.Entry{Passphrase: "another"}}) },
	} {
		open()
		ann.read(s, "Waiting")
		if !ann.view.Roster.Locked || ann.view.Code == last {
			t.Errorf("%s, %s, is not a fresh locked one", how, ann.view.Code)
		}
		last = ann.view.Code
	}
}

func TestAShellPlaysOnOneMachineAndReplaysThat(t *testing.T) {
	s := newSite(t)
	p := s.seat("--local")
	p.advance()
	p.holds[1] = 1
	p.read(s, "Player 2 wins")
	p.pick(s, "Watch the replay")
	p.read(s, "speed 1")
	p.do(skipOn)
	p.read(s, "The replay has ended")
	if p.view.Current.Sum[1] < 10 || p.view.Current.Sum[0] != 0 {
		t.Errorf("the replay ends at %+v", *p.view.Current)
	}
}

func TestPlayRefusesMistakesAtOnce(t *testing.T) {
	for args, want := range map[string]string{"--local --join CCCC": "only one of", "--players 3": "at most 2", "--ranked CCCC": "use --join"} {
		if _, err := newPerson(strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", args, err)
		}
	}
	keys, draw := Keyboard(Keys[uint8]{}), func(*ebiten.Image, *View[tally]) {}
	for want, app := range map[string]tallyApp{
		"App.Controls": {Controls: Keyboard[uint8](), Draw: draw},
		"App.Draw":     {Controls: keys},
		"Game.Result":  {Controls: keys, Draw: draw, Ladder: "1v1"},
		"1 to 8":       {Controls: keys, Draw: draw, Seats: 9},
	} {
		if err := app.complete(tallyGame); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestADesyncReportNamesTheFieldAndTheSide(t *testing.T) {
	var report, plain bytes.Buffer
	header, _ := replay.HeaderOf(tallyGame, sim.Setup{Seats: 2})
	layout, _ := tallyGame.StateLayout()
	r := replay.NewRecorder(&report)
	r.Begin(header)
	r.Step([]byte{0, 0}, 0)
	r.Desync(1, layout.Append(nil, &tally{Steps: 9}), layout.Append(nil, &tally{Steps: 1}), false)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	r = replay.NewRecorder(&plain)
	r.Begin(header)
	r.Step([]byte{0, 0}, 0)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	file := func(data []byte) session.File { return session.FileIn(fstest.MapFS{"file": {Data: data}}, "file") }
	var out strings.Builder
	err := explainDesync(&out, tallyGame, file(report.Bytes()))
	if text := out.String(); err != nil || !strings.Contains(text, "State.Steps was 9") || !strings.Contains(text, "reporting machine went wrong") || !strings.HasSuffix(text, "\n") {
		t.Errorf("got %q and %v", text, err)
	}
	if explainDesync(&out, tallyGame, file(plain.Bytes())) == nil {
		t.Error("a plain replay was judged")
	}
}

func TestLongWordsAreWrapped(t *testing.T) {
	face, text := faceOf(nil, 16), "Open http://"+strings.Repeat("é", 30)
	rows := wrap(face, text, 200)
	if len(rows) != 3 || rows[0] != "Open" || rows[1]+rows[2] != text[5:] || widthOf(face, rows[1]) > 200 {
		t.Errorf("got %q", rows)
	}
}

func TestABenchedPlayerIsToldWhy(t *testing.T) {
	for _, stage := range []Stage{Linking, Running} {
		p := person{shell: &shell[tally, uint8, sim.Seat]{game: tallyGame, session: new(Session[tally, uint8, sim.Seat])}}
		p.view = &View[tally]{Stage: stage, Status: netplay.Status{Phase: netplay.Joining, Benched: netplay.SlowConnection}}
		text := p.text()
		if !strings.Contains(text, "Your connection is too slow") {
			t.Errorf("at stage %d the screen says %q", stage, text)
		}
	}
}

func TestAFrameOfPlayAllocatesNothing(t *testing.T) {
	newHome(t)
	synctest.Test(t, func(t *testing.T) {
		p, err := newPerson("--local")
		if err != nil {
			t.Fatal(err)
		}
		p.start()
		defer p.leave()
		frames := time.Tick(time.Second / 60)
		frame := func() {
			<-frames
			if err := p.Update(); err != nil {
				t.Fatal(err)
			}
		}
		for range 10 {
			frame()
		}
		// The count is rounded down, which leaves out the replay's occasional write.
		if n := testing.AllocsPerRun(200, frame); n > 0 || p.view.Current.Steps < 400 || p.view.Replay == "" {
			t.Errorf("%v allocations a frame in %d steps, recorded in %q", n, p.view.Current.Steps, p.view.Replay)
		}
	})
}

func TestAClipboardsAnswerReachesOnlyTheDialogThatAsked(t *testing.T) {
	var d dialog
	d.open(words.English, askRoomCode)
	stale := d.replies
	d.open(words.English, askRoomCode)
	stale <- clipboardReply{pasted: "OLD1"}
	if code, whole := d.update(); whole {
		t.Errorf("the dialog took %q", code)
	}
	d.replies <- clipboardReply{pasted: " "}
	if _, whole := d.update(); whole || d.note != "There is no text to paste." {
		t.Errorf("a blank gave the note %q", d.note)
	}
	d.replies <- clipboardReply{pasted: "K7PM"}
	if code, whole := d.update(); !whole || code != "K7PM" {
		t.Errorf("got %q, %t", code, whole)
	}
}

func TestAHeldBackspaceRepeatsAfterAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d dialog
		var erased []int
		for frame := range 60 {
			if d.erasing(frame < 50, frame == 0) {
				erased = append(erased, frame)
			}
			time.Sleep(11 * time.Millisecond)
		}
		if !slices.Equal(erased, []int{0, 37, 42, 47}) {
			t.Errorf("it erased in the frames %v", erased)
		}
	})
}
