package sim_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/retick/retick/sim"
)

type purchase struct {
	Item uint8
	Gift bool
}

var buy = sim.NewCommand("buy", func(p purchase) error {
	if p.Item > 9 {
		return errors.New("the shop has 10 items")
	}
	return nil
})

func ExampleNewCommand() {
	// The engine fills in Tick.Commands. Step never sees a value that fails its check.
	commands := []sim.Command{buy.With(purchase{Item: 3}), buy.With(purchase{Item: 200})}
	for seat, p := range buy.In(commands) {
		fmt.Println("seat", seat, "buys item", p.Item)
	}
	// Output: seat 0 buys item 3
}

func TestBytesThatAreNoValueAreLeftOut(t *testing.T) {
	for _, data := range []string{"", "\x01", "\x01\x02", "\x01\x00\x00"} {
		for _, p := range buy.In([]sim.Command{{Name: "buy", Data: data}, {Name: "sell", Data: "\x01\x00"}}) {
			t.Errorf("%q gave %+v", data, p)
		}
	}
}

type idleRules struct{}

func (idleRules) Init(*int32, sim.Setup)               {}
func (idleRules) Step(*int32, *sim.Tick[uint8, uint8]) {}

func TestAGameWithUnusableCommandsIsRefused(t *testing.T) {
	for want, kinds := range map[string][]sim.CommandKind{
		"a name of its own": {buy, buy},
		"1 to 32 bytes":     {sim.NewCommand[uint8]("", nil)},
		"holds a nil":       {nil},
		"chan int":          {sim.NewCommand[chan int]("pipe", nil)},
		"the most is 4096":  {sim.NewCommand[[5000]byte]("big", nil)},
	} {
		game := sim.Game[int32, uint8, uint8]{Name: "idle", Rules: idleRules{}, Commands: kinds}
		if err := game.Check(sim.Setup{Seats: 1}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzCutCommand holds that a command has just one form.
func FuzzCutCommand(f *testing.F) {
	f.Add(buy.With(purchase{Item: 3}).Append(nil))
	f.Add([]byte{0, 1, 'a', 0x80, 0})
	f.Add([]byte{0, 1, 'a', 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1})
	f.Add([]byte{8, 32})
	f.Fuzz(func(t *testing.T, data []byte) {
		c, rest, ok := sim.CutCommand(data)
		if ok && (string(c.Append(nil))+string(rest) != string(data) || len(data)-len(rest) > c.Size()) {
			t.Errorf("%v became %+v", data, c)
		}
	})
}

// The race detector is this test's main check.
func TestMatchesOnManyGoroutinesShareAKind(t *testing.T) {
	say := sim.NewCommand[[]string]("say", nil)
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			want := []string{"from", fmt.Sprint(i)}
			for range 200 {
				got := maps.Collect(say.In([]sim.Command{say.With(want)}))
				if !slices.Equal(got[0], want) {
					t.Errorf("%q came as %q", want, got)
				}
			}
		})
	}
	group.Wait()
}
