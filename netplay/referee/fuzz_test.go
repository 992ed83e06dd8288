package referee_test

import (
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/sim"
)

// FuzzCheat gives the referee and an honest player any packets in the other player's name. The
// honest one must play on, and lose no input.
func FuzzCheat(f *testing.F) {
	var own rulings.Stream
	own.Reset(60)
	own.Append(rulings.Run{Start: 60, End: 400, Input: []byte{1, 2}, Commands: []byte("\x01\x01a\x00")})
	_, batch, _ := own.Pack(nil, 0, 400, 100)
	f.Add((&rulings.Submission{TickRate: rate, Attempt: 3, Quits: true, Own: batch, HasReport: true}).Append(nil, 2), (&rulings.Hint{Own: batch}).Append(nil))
	f.Add((&rulings.Submission{TickRate: 2 * rate, Sequence: 999, Held: [8]sim.Frame{1 << 30, 7}}).Append(nil, 2), (&rulings.Ruling{Epoch: 9, Closed: true}).Append(nil))
	f.Fuzz(func(t *testing.T, toReferee, toPlayer []byte) {
		tb := newTable(t, 2)
		tb.play(func(second float64) {
			if second >= 1 && second < 1.1 {
				tb.ports[1].Transport.Send(netplay.Referee, netplay.Lossy, toReferee)
				tb.ports[1].Transport.Send(0, netplay.Lossy, toPlayer)
			}
			tb.stop = second == 3
		})
		if s := tb.matches[0].Stats(); s.StalledTicks > 0 || s.ReplacedInputs > 0 || tb.matches[0].Status().Confirmed < rate {
			t.Errorf("the honest player had %+v, %+v", s, tb.matches[0].Status())
		}
	})
}
