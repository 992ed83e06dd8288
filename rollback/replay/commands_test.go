package replay

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/sim"
)

var gift = sim.NewCommand[uint16]("gift", nil)

type giving struct{ mixing }

func (g giving) Step(s *state, t *tick) {
	for seat, value := range gift.In(t.Commands) {
		s.Dust = s.Dust*1000 + uint64(t.Frame)*100 + uint64(seat)*10 + uint64(value)
	}
}

func giftGame() sim.Game[state, input, sim.Frame] {
	return sim.Game[state, input, sim.Frame]{Name: "giving", Rules: giving{}, Commands: []sim.CommandKind{gift}}
}

// recordGifts has commands at frames 2 and 3 of a run of equal inputs.
func recordGifts(game sim.Game[state, input, sim.Frame]) []byte {
	from := func(seat sim.Seat, c sim.Command) sim.Command {
		c.Seat = seat
		return c
	}
	commands := map[int][]sim.Command{
		2: {from(0, gift.With(1)), from(2, gift.With(5))},
		3: {from(0, sim.Command{Name: "gift", Data: "junk"}), from(1, gift.With(7))},
	}
	var file bytes.Buffer
	r := NewRecorder(&file)
	header, _ := HeaderOf(game, setup)
	r.Begin(header)
	for frame := range 300 {
		r.Step(make([]byte, 9), 0, commands[frame]...)
	}
	r.Close()
	return file.Bytes()
}

func TestCommandsArePlayedOnceAtTheirFrames(t *testing.T) {
	r, err := Read(bytes.NewReader(recordGifts(giftGame())))
	if err != nil || r.Damage != nil {
		t.Fatal(err, r)
	}
	p, err := Open(t.Context(), giftGame(), r)
	if err != nil {
		t.Fatal(err)
	}
	for _, at := range []struct {
		frame sim.Frame
		want  uint64
	}{{300, 201_225_317}, {2, 0}, {3, 201_225}, {5, 201_225_317}} {
		p.Seek(at.frame)
		if got := p.State().Dust; got != at.want {
			t.Errorf("frame %d has %d, want %d", at.frame, got, at.want)
		}
	}

	changed := giftGame()
	changed.Commands = []sim.CommandKind{sim.NewCommand[int16]("gift", nil)}
	if _, err := Verify(t.Context(), changed, r); !strings.Contains(fmt.Sprint(err), "another name") {
		t.Errorf("a command of another type gave %v", err)
	}
}

func TestOnlyAGameWithCommandsWritesVersion2(t *testing.T) {
	with, without := recordGifts(giftGame()), recordGifts(game)
	if with[len(magic)] != 2 || without[len(magic)] != 1 {
		t.Errorf("the versions are %d and %d", with[len(magic)], without[len(magic)])
	}
	if r, _ := Read(bytes.NewReader(without)); r.Damage == nil {
		t.Error("commands that the header does not list were read")
	}
}
