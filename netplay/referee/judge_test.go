package referee_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/referee"
	"github.com/retick/retick/sim"
)

// logOf writes a segment from one letter a second for each machine: a digit for an input, a dot
// for an absence, c for catching up, and q once it has quit.
func logOf(machines ...string) []byte {
	streams := make([]rulings.Stream, len(machines))
	for m, seconds := range machines {
		for second, letter := range seconds {
			run := rulings.Run{Start: sim.Frame(second * rate), End: sim.Frame((second + 1) * rate)}
			switch letter {
			case '.':
				run.Kind = rulings.Absent
			case 'c':
				run.Kind = rulings.CatchingUp
			case 'q':
				run.Kind = rulings.Quit
			default:
				run.Input = []byte{byte(letter - '0')}
			}
			streams[m].Append(run)
		}
	}
	return rulings.Segment(streams, rate, 0, streams[0].End())
}

func judgeOf(t testing.TB, game sim.Game[race, uint8, struct{}], seats int) *referee.Judge {
	setup := sim.Setup{Seats: seats}
	j, err := referee.NewJudge(game, setup, []sim.SeatSet{1, 2, 4, 8}[:seats], []sim.SeatSet{evens & setup.AllSeats(), odds & setup.AllSeats()})
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestTheLogAloneDecides(t *testing.T) {
	n := strings.Repeat
	for name, c := range map[string]struct {
		log  []string
		want string // the second, the winners and the forfeits
	}{
		"as played":                         {[]string{n("1", 60), n("2", 60)}, "50 [1] []"},
		"unfinished":                        {[]string{n("1", 49), n("2", 49)}, "undecided"},
		"a winner leaves afterwards":        {[]string{n("3", 50) + "qq", n("2", 52)}, "50 [0] []"},
		"the one ahead leaves":              {[]string{"333qq", "11111"}, "3 [1] [0]"},
		"an absence of 29 s":                {[]string{n("3", 50), n(".", 29) + n("0", 21)}, "50 [0] []"},
		"absences add up":                   {[]string{n("0", 50), n("....1", 10)}, "37 [0] [1]"},
		"leaving one who has gone":          {[]string{"000" + n("q", 40), "0" + n(".", 42)}, "31 [0] [1]"},
		"leaving one who comes back":        {[]string{"000" + n("q", 10), "0......000000"}, "7 [1] [0]"},
		"a goodbye from one who has gone":   {[]string{"000qqqq", "0.....q"}, "6 [0] [1]"},
		"the game ends with both gone":      {[]string{n("3", 45) + "qqqqq", n("0", 40) + n(".", 10)}, "50 [0] []"},
		"both are gone, one for longer":     {[]string{"00" + n(".", 40), "0" + n(".", 41)}, "31 [0] [1]"},
		"both are gone alike":               {[]string{n(".", 40), n(".", 40)}, "30 [] [0 1]"},
		"both leave at once":                {[]string{"0qq", "0qq"}, "1 [] [0 1]"},
		"a team wins without its deserter":  {[]string{n("3", 50), n("0", 50), "0" + n("q", 49), n("0", 50)}, "50 [0] [2]"},
		"a team leaves one after the other": {[]string{"00qqq", "00000", "0000q", "00000"}, "4 [1 3] [0 2]"},
	} {
		j := judgeOf(t, raceGame, len(c.log))
		err := j.Add(logOf(c.log...))
		got := "undecided"
		if v := j.Verdict(); v.Decided {
			got = fmt.Sprint(v.Frame/rate, v.Winners, v.Forfeited)
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestCatchingUpIsExcusedAndGainsNothing(t *testing.T) {
	n := strings.Repeat
	for name, c := range map[string]struct {
		other, own string // seat 0's and seat 1's. An empty seat gains 4.
		want       string
	}{
		"back, and still behind":         {n("3", 400), n("2", 200) + n("c", 60) + n("3", 140), "400 [0] []"},
		"ahead, and not back by the end": {n("1", 400), n("2", 340) + n("c", 60), "400 [1] []"},
		"carried, and then plays on":     {n("2", 400), n("1", 100) + n("2", 100) + n("c", 60) + n("2", 140), "400 [1] []"},
		"carried to a win":               {n("2", 400), n("1", 100) + n("2", 240) + n("c", 60), "400 [0] [1]"},
		"carried to a draw":              {n("2", 400), n("1", 120) + n("2", 220) + n("c", 60), "400 [0] [1]"},
		"carried, and back at the last":  {n("2", 400), n("1", 100) + n("2", 239) + n("c", 60) + "2", "400 [0] [1]"},
		"catching up for ever":           {n("3", 400), n("0", 100) + n("c", 300), "325 [0] [1]"},
		"gone while catching up":         {n("3", 400), n("0", 200) + n("c", 10) + n(".", 190), "240 [0] [1]"},
	} {
		j := judgeOf(t, lasting(400), 2)
		err := j.Add(logOf(c.other, c.own))
		if v := j.Verdict(); err != nil || fmt.Sprint(v.Frame/rate, v.Winners, v.Forfeited) != c.want {
			t.Errorf("%s: got %+v, %v; want %s", name, v, err, c.want)
		}
	}
}

func TestAMatchThatNeverEndsGoesToTheSideThatIsAhead(t *testing.T) {
	endless := raceGame
	endless.Result = func(*race) (sim.SeatSet, bool) { return 2, false }
	j := judgeOf(t, endless, 2)
	if err := j.Add(logOf(strings.Repeat("0", 1900), strings.Repeat("0", 1900))); err != nil || j.Verdict() != (referee.Verdict{Decided: true, Frame: 1800 * rate, Winners: 2}) {
		t.Errorf("got %+v, %v", j.Verdict(), err)
	}
}

func TestAPanicOrADamagedLogDecidesNothing(t *testing.T) {
	fragile := raceGame
	fragile.Result = func(*race) (sim.SeatSet, bool) { panic("planted") }
	j := judgeOf(t, fragile, 2)
	if _, caught := errors.AsType[*sim.PanicError](j.Add(logOf("0", "0"))); !caught || j.Verdict().Decided {
		t.Errorf("after a panic: %+v", j.Verdict())
	}
	j = judgeOf(t, raceGame, 2)
	if first, again := j.Add(logOf("0", "0")), j.Add(logOf("0", "0")); first != nil || again == nil {
		t.Errorf("a segment gave %v, and then %v", first, again)
	}
}

// The server stores these bytes.
func TestASegmentIsPinned(t *testing.T) {
	const want = "\x01\x3c" + "\x00\x06\xc0\x07\x01\x03\xe2\x03" + "\x00\x06\xe0\x03\x01\x01\xc3\x07"
	if got := logOf("33.", "1qq"); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func ExampleJudge() {
	judge, _ := referee.NewJudge(raceGame, sim.Setup{Seats: 2}, []sim.SeatSet{1, 2}, []sim.SeatSet{1, 2})
	// Each segment comes from Referee.Unsaved. In this one seat 0 is ahead, but leaves.
	if err := judge.Add(logOf("333q", "1111")); err != nil {
		fmt.Println(err)
	}
	verdict := judge.Verdict()
	fmt.Println(verdict.Decided, verdict.Winners, verdict.Forfeited)
	// Output: true [1] [0]
}
