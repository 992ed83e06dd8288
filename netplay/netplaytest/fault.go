package netplaytest

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// FaultKind is a kind of fault.
type FaultKind string

// The kinds of fault, each with its text form. Without +TICKS a fault that
// lasts is for good.
const (
	Corrupt  FaultKind = "corrupt"  // corrupt:1@600 changes its confirmed state, once
	Drop     FaultKind = "drop"     // drop:3@600+1200 kills it, and restarts it that much later
	Quit     FaultKind = "quit"     // quit:3@600+1200 is the same, but it says goodbye
	Late     FaultKind = "late"     // late:3@600 leaves the seat vacant until then
	Pause    FaultKind = "pause"    // pause:0@600+120 stops it from running
	Blackout FaultKind = "blackout" // blackout:1@600+120 makes its links carry nothing
	Cut      FaultKind = "cut"      // cut:1-2@600+240 does that to one link
	OneWay   FaultKind = "oneway"   // oneway:1-2@600+240 does it from the first to the second
	Split    FaultKind = "split"    // split:0-1@600+240 parts the listed seats from the rest
	Skew     FaultKind = "skew"     // skew:1@3% makes its clock that much faster
	Delay    FaultKind = "delay"    // delay:1@600=8 sets its input delay
	Watch    FaultKind = "watch"    // watch:0@600+1200 has spectator 0 come, and vanish
	Agree    FaultKind = "agree"    // agree:0-1@600+240 has those seats ask for a pause by agreement

	// These two are only the referee's, and must end.
	Stall  FaultKind = "stall"  // stall:ref@600+240 has its store answer nothing
	Zombie FaultKind = "zombie" // zombie:ref@600+240 has another take over, while it runs on

	// These three last the whole run, or as in slow:3@600+1200=10ms.
	Slow    FaultKind = "slow"    // slow:3@10ms makes each Step take that long
	Far     FaultKind = "far"     // far:3@1000ms adds that round trip to each of its links
	Stutter FaultKind = "stutter" // stutter:3@1s has it update only once in that time
)

// RefereeSeat stands for the referee among a fault's seats. As text it is "ref": drop:ref@600+360
// kills the referee, and has another take over from the stored log.
const RefereeSeat sim.Seat = math.MaxUint8

// refereeKinds are those that may name it.
var refereeKinds = []FaultKind{Drop, Pause, Blackout, Cut, OneWay, Split, Skew, Far, Stutter, Stall, Zombie}

// form is what a kind's text holds.
type form struct {
	least, most int // seats
	lasts       bool
	example     string
}

var forms = map[FaultKind]form{
	Corrupt:  {1, 1, false, "corrupt:1@600"},
	Drop:     {1, 1, true, "drop:3@600+1200"},
	Quit:     {1, 1, true, "quit:3@600+1200"},
	Late:     {1, 1, false, "late:3@600"},
	Pause:    {1, 1, true, "pause:0@600+120"},
	Blackout: {1, 1, true, "blackout:1@600+120"},
	Cut:      {2, 2, true, "cut:1-2@600+240"},
	OneWay:   {2, 2, true, "oneway:1-2@600+240"},
	Split:    {1, sim.MaxSeats - 1, true, "split:0-1@600+240"},
	Skew:     {1, 1, false, "skew:1@3%"},
	Delay:    {1, 1, false, "delay:1@600=8"},
	Watch:    {1, 1, true, "watch:0@600+1200"},
	Agree:    {1, sim.MaxSeats, true, "agree:0-1@600+240"},
	Stall:    {1, 1, true, "stall:ref@600+240"},
	Zombie:   {1, 1, true, "zombie:ref@600+240"},
	Slow:     {1, 1, true, "slow:3@10ms or slow:3@600+1200=10ms"},
	Far:      {1, 1, true, "far:3@1000ms or far:3@600+1200=1000ms"},
	Stutter:  {1, 1, true, "stutter:3@1s or stutter:3@600+1200=1s"},
}

// hampers reports whether the kind makes a machine slow, by Fault.Time.
func (k FaultKind) hampers() bool { return k == Slow || k == Far || k == Stutter }

const (
	maxSkew      = 50 // percent
	maxFaultTime = 10 * time.Second
)

// Fault is something that is done to a run. A seat stands for its machine.
type Fault struct {
	Kind  FaultKind
	Seats []sim.Seat // for Watch, the spectator's number
	// Tick is when it starts, on the run's own clock, and Ticks how long it
	// lasts; 0 is for good.
	Tick, Ticks int
	// Value is a Skew's percentage or a Delay's ticks.
	Value float64
	// Time is how long a Slow's Step takes, a Far's round trip or a Stutter's gap.
	Time time.Duration
}

var faultText = regexp.MustCompile(`^(\w+):((?:\d\d?|ref)(?:-(?:\d\d?|ref))*)@(?:(\d{1,9})(?:\+([1-9]\d{0,8})|=(\d\d?))?|([+-]?\d+(?:\.\d+)?)%|(?:(\d{1,9})(?:\+([1-9]\d{0,8}))?=)?(\d{1,9}(?:\.\d+)?(?:ns|us|µs|ms|s)))$`)

// ParseFault reads the text form of a fault.
func ParseFault(text string) (Fault, error) {
	compact := strings.ToLower(strings.Join(strings.Fields(text), ""))
	name, _, _ := strings.Cut(compact, ":")
	f := Fault{Kind: FaultKind(name)}
	form, known := forms[f.Kind]
	if !known {
		return Fault{}, fmt.Errorf("fault %q: start with corrupt, drop, quit, late, pause, blackout, cut, oneway, split, skew, delay, watch, agree, slow, far, stutter, stall or zombie, as in drop:3@600", text)
	}
	part := faultText.FindStringSubmatch(compact)
	if part == nil || (part[6] != "") != (f.Kind == Skew) || (part[5] != "") != (f.Kind == Delay) || (part[9] != "") != f.Kind.hampers() {
		return Fault{}, fmt.Errorf("fault %q: write it like %s", text, form.example)
	}
	// The pattern has made sure of the numbers, and an empty one reads as 0.
	for number := range strings.SplitSeq(part[2], "-") {
		seat, _ := strconv.Atoi(number)
		if number == "ref" {
			seat = int(RefereeSeat)
		}
		f.Seats = append(f.Seats, sim.Seat(seat))
	}
	f.Tick, _ = strconv.Atoi(part[3] + part[7])
	f.Ticks, _ = strconv.Atoi(part[4] + part[8])
	f.Value, _ = strconv.ParseFloat(part[5]+part[6], 64)
	f.Time, _ = time.ParseDuration(part[9])
	return f, f.check()
}

// check refuses a fault that is wrong in any match.
func (f Fault) check() error {
	form := forms[f.Kind]
	distinct := len(slices.Compact(slices.Sorted(slices.Values(f.Seats))))
	named, onlyReferee := slices.Contains(f.Seats, RefereeSeat), f.Kind == Stall || f.Kind == Zombie
	switch {
	case distinct != len(f.Seats) || distinct < max(form.least, 1) || distinct > form.most ||
		f.Tick < 0 || f.Ticks < 0 || f.Ticks > 0 && !form.lasts ||
		onlyReferee && !named || (onlyReferee || f.Kind == Agree) && f.Ticks == 0:
		return fmt.Errorf("fault %v: write it like %s", f, form.example)
	case named && !slices.Contains(refereeKinds, f.Kind):
		return fmt.Errorf("fault %v: the referee can have only these: %v", f, refereeKinds)
	case f.Kind == Skew && !(math.Abs(f.Value) <= maxSkew):
		return fmt.Errorf("fault %v: a skew is at most %d%% either way", f, maxSkew)
	case f.Kind == Delay && !(f.Value >= 0 && f.Value <= netplay.MaxDelay):
		return fmt.Errorf("fault %v: a delay is 0 to %d ticks", f, netplay.MaxDelay)
	case f.Kind.hampers() && (f.Time <= 0 || f.Time > maxFaultTime):
		return fmt.Errorf("fault %v: use a time above 0, up to %v", f, maxFaultTime)
	case f.Kind == Watch && f.Seats[0] >= netplay.MaxSpectators:
		return fmt.Errorf("fault %v: spectators are numbered 0 to %d", f, netplay.MaxSpectators-1)
	}
	return nil
}

// String returns the text form.
func (f Fault) String() string {
	seats := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%d", f.Seats), "[]"), " ", "-")
	seats = strings.ReplaceAll(seats, strconv.Itoa(int(RefereeSeat)), "ref")
	switch head := fmt.Sprintf("%s:%s@", f.Kind, seats); {
	case f.Kind == Skew:
		return fmt.Sprintf("%s%g%%", head, f.Value)
	case f.Kind == Delay:
		return fmt.Sprintf("%s%d=%g", head, f.Tick, f.Value)
	case f.Kind.hampers() && f.Ticks > 0:
		return fmt.Sprintf("%s%d+%d=%v", head, f.Tick, f.Ticks, f.Time)
	case f.Kind.hampers() && f.Tick > 0:
		return fmt.Sprintf("%s%d=%v", head, f.Tick, f.Time)
	case f.Kind.hampers():
		return fmt.Sprint(head, f.Time)
	case f.Ticks > 0:
		return fmt.Sprintf("%s%d+%d", head, f.Tick, f.Ticks)
	default:
		return fmt.Sprint(head, f.Tick)
	}
}

// MarshalText implements [encoding.TextMarshaler].
func (f Fault) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *Fault) UnmarshalText(text []byte) (err error) {
	*f, err = ParseFault(string(text))
	return err
}

func (f Fault) active(tick int) bool {
	return tick >= f.Tick && (f.Ticks == 0 || tick < f.Tick+f.Ticks)
}

// hitsReferee reports whether the fault is the referee's own, and not that of one machine's link to it.
func (f Fault) hitsReferee() bool {
	return slices.Contains(f.Seats, RefereeSeat) && (len(f.Seats) == 1 && f.Kind != Skew || f.Kind == Split)
}
