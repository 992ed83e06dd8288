package netplaytest

import (
	"cmp"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim"
)

// Chaos draws a scenario from a seed: uneven links, slow displays, and faults
// of every kind that overlap. It has the given seats and ticks, or with 0, 2 to
// 8 seats and 2400 ticks. Durations suit 120 ticks a second.
func Chaos(seed uint64, seats, ticks int) Scenario {
	c := chaos{Source: rng.New(seed).Stream(0xc4a05)}
	c.Seed, c.Ticks = seed, cmp.Or(ticks, 2400)
	for seat := range sim.Seat(cmp.Or(seats, 2+c.IntN(7))) {
		if last := len(c.Machines) - 1; last >= 1 && c.Chance(1, 8) {
			c.Machines[last] |= 1 << seat
		} else {
			c.Machines = append(c.Machines, 1<<seat)
		}
	}
	c.drawLinks()
	if c.Chance(1, 2) {
		c.Delay = netplay.FixedDelay(c.IntN(6))
	}
	// One machine keeps its memory: when all restart, the match is lost.
	c.keeper = c.anySeat()
	for range 1 + c.IntN(3+2*len(c.Machines)) {
		c.drawFault()
	}
	c.drawAmbush()
	for c.Chance(1, 4) {
		c.drawHandicap()
	}
	if c.Chance(1, 3) {
		c.DrawEvery = 2 + c.IntN(3)
	}
	if c.Chance(1, 5) {
		c.RunAhead = 1 + c.IntN(netplay.MaxRunAhead)
	}
	c.noisyCosts = c.Chance(1, 2)
	slices.SortStableFunc(c.Faults, func(a, b Fault) int { return a.Tick - b.Tick })
	return c.Scenario
}

// RefereedChaos is [Chaos] with a referee. It adds faults of the referee, of its store and of the links
// to it, and pauses by agreement. Half of its matches have no direct links, and a few a short window or none.
func RefereedChaos(seed uint64, seats, ticks int) Scenario {
	c := chaos{Source: rng.New(seed).Stream(0x4efe4ee)}
	// Most matches between strangers are small.
	c.Scenario = Chaos(seed, cmp.Or(seats, []int{2, 2, 2, 2, 3, 4, 4, 0}[c.IntN(8)]), ticks)
	c.Referee = &Referee{
		NoDirectLinks: c.Chance(1, 2),
		NoLookAhead:   seed%4 >= 2,
		StoreTime:     time.Duration(c.IntN([]int{5, 50, 300}[c.IntN(3)])) * time.Millisecond,
		WatchDelay:    time.Duration(c.IntN(2)*c.IntN(4000)) * time.Millisecond,
	}
	for id := range netplay.PeerID(len(c.Machines)) {
		up, down := c.drawLink(), c.drawLink()
		if c.Chance(1, 2) { // a sound one, which the oracle expects more of
			up.Jitter, up.LossPercent, up.Burst = min(up.Jitter, 30*time.Millisecond), min(up.LossPercent, 5), 0
			down = up
		}
		c.Links[[2]netplay.PeerID{id, netplay.Referee}], c.Links[[2]netplay.PeerID{netplay.Referee, id}] = up, down
	}
	for range c.IntN(5) {
		c.drawRefereeFault()
	}
	if c.Chance(1, 12) {
		c.Window, c.RunAhead = []int{netplay.NoPrediction, 8}[c.IntN(2)], 0
	}
	slices.SortStableFunc(c.Faults, func(a, b Fault) int { return a.Tick - b.Tick })
	return c.Scenario
}

var refereeChaosKinds = []FaultKind{Drop, Drop, Drop, Zombie, Zombie, Stall, Stall, Pause, Blackout, Skew, Stutter, Cut, Cut, OneWay, OneWay, Agree, Agree, Agree}

func (c *chaos) drawRefereeFault() {
	f := Fault{Kind: refereeChaosKinds[c.IntN(len(refereeChaosKinds))], Seats: []sim.Seat{RefereeSeat}, Tick: c.drawTick(), Ticks: c.drawTicks()}
	switch f.Kind {
	case Cut, OneWay:
		f.Seats = slices.Insert(f.Seats, c.IntN(2), c.anySeat())
	case Skew:
		f.Tick, f.Ticks, f.Value = 0, 0, float64(c.IntN(21)-10)/10
	case Stutter:
		f.Time = time.Duration(20+c.IntN(500)) * time.Millisecond
	case Agree:
		f.Seats = nil
		for _, machine := range c.Machines {
			f.Seats = append(f.Seats, machine.First())
		}
	}
	c.Faults = append(c.Faults, f)
}

type chaos struct {
	rng.Source
	Scenario
	keeper sim.Seat
}

func (c *chaos) anySeat() sim.Seat { return c.Machines[c.IntN(len(c.Machines))].First() }

func (c *chaos) drawLink() netsim.Link {
	link := netsim.Link{
		RTT:         time.Duration(c.IntN(240)) * time.Millisecond,
		Jitter:      time.Duration(c.IntN(40)) * time.Millisecond,
		LossPercent: []float64{0, 1, 5, 10, 20}[c.IntN(5)],
		DupPercent:  float64(c.IntN(4)),
	}
	if c.Chance(1, 3) {
		link.Burst = float64(2 + c.IntN(3))
	}
	return link
}

func (c *chaos) drawLinks() {
	c.Link = c.drawLink()
	c.Links, c.UpdateEvery = map[[2]netplay.PeerID]netsim.Link{}, map[netplay.PeerID]int{}
	for from := range netplay.PeerID(len(c.Machines)) {
		c.UpdateEvery[from] = []int{1, 1, 2, 4}[c.IntN(4)]
		for to := range netplay.PeerID(len(c.Machines)) {
			if c.Chance(1, 2) {
				c.Links[[2]netplay.PeerID{from, to}] = c.drawLink()
			}
		}
	}
}

var chaosKinds = []FaultKind{
	Corrupt, Corrupt, Drop, Drop, Drop, Quit, Late, Pause, Pause, Blackout, Blackout,
	Cut, Cut, OneWay, OneWay, Split, Split, Skew, Delay, Watch, Watch,
}

func (c *chaos) drawFault() {
	f := Fault{Kind: chaosKinds[c.IntN(len(chaosKinds))], Seats: []sim.Seat{c.anySeat()}, Tick: c.drawTick()}
	if forms[f.Kind].lasts {
		f.Ticks = c.drawTicks()
	}
	switch f.Kind {
	case Drop, Quit, Late:
		if f.Seats[0] == c.keeper {
			return
		}
		if f.Kind != Late && c.Chance(1, 4) {
			f.Ticks = 0
		}
	case Cut, OneWay, Split:
		for range len(c.Machines) {
			if seat := c.anySeat(); !slices.Contains(f.Seats, seat) && len(f.Seats) < max(forms[f.Kind].least, len(c.Machines)/2) {
				f.Seats = append(f.Seats, seat)
			}
		}
		f.Seats = f.Seats[:min(len(f.Seats), forms[f.Kind].most)]
		if len(f.Seats) < forms[f.Kind].least {
			return
		}
	case Corrupt:
		// More in a row would be held back, as from a game that is broken.
		if c.count(Corrupt) == 3 {
			return
		}
	case Skew:
		f.Tick, f.Value = 0, float64(c.IntN(61)-30)/10
	case Delay:
		f.Value = float64(c.IntN(13))
	case Watch:
		f.Seats[0] = sim.Seat(c.count(Watch))
		if c.Chance(2, 3) {
			f.Ticks = 0
		}
	}
	c.Faults = append(c.Faults, f)
}

// drawHandicap makes a machine slow for a while: by too little to matter, by about what
// the others will bear, or by far more.
func (c *chaos) drawHandicap() {
	f := Fault{Seats: []sim.Seat{c.anySeat()}, Tick: c.drawTick(), Ticks: 240 + c.IntN(1200)}
	switch c.IntN(5) {
	case 0, 1:
		f.Kind, f.Time = Slow, time.Duration(1+c.IntN(20))*time.Millisecond
	case 2, 3:
		f.Kind, f.Time = Far, time.Duration(200+c.IntN(1800))*time.Millisecond
	default:
		f.Kind, f.Time = Stutter, time.Duration(100+c.IntN(1100))*time.Millisecond
	}
	c.Faults = append(c.Faults, f)
}

// drawTick favours the moments at which an earlier fault has set an agreement
// going: its start, the drop 1.5 s later, and its end.
func (c *chaos) drawTick() int {
	last := min(c.Ticks, 1800)
	switch {
	case c.Chance(1, 30):
		return 0
	case len(c.Faults) == 0 || c.Chance(1, 3):
		return c.IntN(last + 1)
	}
	before := c.Faults[c.IntN(len(c.Faults))]
	return min(before.Tick+[]int{0, 180, before.Ticks}[c.IntN(3)]+c.IntN(100), last)
}

// drawTicks favours the lengths at which a drop or a countdown is touch and go.
func (c *chaos) drawTicks() int {
	switch c.IntN(16) {
	case 0:
		return 1700 + c.IntN(400)
	case 1, 2, 3, 4, 5:
		return 160 + c.IntN(80)
	case 6, 7, 8, 9, 10:
		return 1 + c.IntN(120)
	}
	return 240 + c.IntN(600)
}

func (c *chaos) count(kind FaultKind) (n int) {
	for _, f := range c.Faults {
		if f.Kind == kind {
			n++
		}
	}
	return n
}
