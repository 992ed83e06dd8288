package netplaytest

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// node is one machine of a run, across its restarts.
type node[S any, I, E comparable] struct {
	run  *run[S, I, E]
	id   netplay.PeerID
	peer Peer // its result so far

	attempts uint16
	strikes  int // the times that it has been benched

	match     *netplay.Match[S, I, E] // nil while no process runs
	status    netplay.Status
	recording *recording[S, I, E]
	sender    *sender[S, I, E]
	uptime    uptime
	condition condition
	saboteur  saboteur[I]
	shadow    shadow[S, I, E]
}

// simulatedBuild is the same everywhere, since a packet's size decides when it arrives over a narrow link.
var simulatedBuild = replay.Build{Version: "(test)", Compiler: "go", System: "netplaytest", Processor: "simulated"}

// uptime is how long a machine's present process has run.
type uptime struct {
	startedAt, updatedAt time.Duration
	awake                time.Duration // as its timeouts count it
	drawAt               int           // the tick of its next picture
	calmAt               int           // the last tick at which it showed no countdown
}

func (n *node[S, I, E]) start() {
	r := n.run
	n.stop()
	transport, err := r.Network.Connect(n.id, n.attempts)
	if err != nil {
		r.fail(n, err)
		return
	}
	if r.outbox != nil {
		transport = delayedTransport{transport, n.id, r.outbox}
	}
	if r.referee != nil && r.referee.NoDirectLinks {
		transport = refereeOnly{transport}
	}
	var players [sim.MaxSeats]func(*S) I
	for seat := range n.peer.Seats.All() {
		players[seat] = r.Player(r.Seed+uint64(n.attempts), seat)
	}
	n.sender = n.newSender()
	stopwatch := n.condition.handicap.stopwatch
	if r.noisyCosts {
		stopwatch = withNoise(stopwatch, rng.New(r.Seed).Stream(uint64(n.id)))
	}
	game := r.game
	game.Rules = n
	n.match, err = netplay.NewMatch(game, netplay.Config{
		Setup: r.Setup, Machines: r.Machines, Vacant: r.vacant, Self: n.id, Attempt: n.attempts,
		Transport: transport, Delay: r.Delay, RunAhead: r.RunAhead, Window: r.Window, DropAfter: dropAfter, Countdown: countdown, Record: n.record(),
		PlayerSetups: n.sender.setups, Refereed: r.referee != nil,
		Stopwatch: stopwatch, Build: simulatedBuild,
	}, netplay.Hooks[S, I, E]{
		Input: func(seat sim.Seat, newest *S) I {
			n.sender.send(seat, newest)
			return players[seat](newest)
		},
		Confirm: n.onConfirm,
		Event:   n.onEvent,
	})
	r.fail(n, err)
	if err != nil {
		return
	}
	r.matches[n.id], n.status = n.match, n.match.Status()
	n.attempts++
	n.uptime = uptime{startedAt: r.elapsed, updatedAt: r.elapsed, calmAt: r.tick}
	n.begin()
}

func (n *node[S, I, E]) update() {
	r := n.run
	drive := n.match.Idle
	if r.tick >= n.uptime.drawAt {
		drive, n.uptime.drawAt = n.match.Update, r.tick-r.tick%max(r.DrawEvery, 1)+r.DrawEvery
		n.peer.Pictures++
	}
	err := drive(n.condition.time(r.elapsed))
	n.status = n.match.Status()
	n.uptime.awake += min(r.elapsed-n.uptime.updatedAt, 250*time.Millisecond)
	n.uptime.updatedAt = r.elapsed
	r.noteCountdown(n)
	if caught, ok := errors.AsType[*sim.PanicError](err); ok {
		err = fmt.Errorf("%w\n%s", err, caught.Stack)
	}
	switch {
	case n.status.Phase != netplay.Ended:
	case r.referee != nil && errors.Is(err, netplay.ErrUnreachable) && r.referee.stranded(n):
		n.stop()
	case n.condition.alive && (err == nil || errors.Is(err, netplay.ErrUnreachable)) && r.tick <= r.deadline(r.game.Rate()):
		n.start() // it gave up while the match was out of reach, so its user tries again
	default:
		r.fail(n, err)
		n.stop()
	}
}

func (n *node[S, I, E]) stop() {
	if n.match != nil {
		n.run.Network.Disconnect(n.id)
		n.retire()
		n.doubt()
		n.run.history.forget(n.id)
	}
}

// doubt notes that the match may go on without the last frames that the machine confirmed. With a
// referee it never does.
func (n *node[S, I, E]) doubt() {
	if n.run.referee == nil {
		n.shadow.goal.doubtful = true
		n.recording.doubt()
	}
}

// retire adds the process's figures to the machine's, and ends it.
func (n *node[S, I, E]) retire() {
	if n.match == nil {
		return
	}
	n.recording.close()
	n.sender.pending = n.match.Status().PendingCommands
	past, s := n.peer.Stats, n.match.Stats()
	if s.Refused > 0 {
		n.run.failf(n, "it refused %d packets of honest machines", s.Refused)
	}
	depths := past.MeanDepth*float64(past.Rollbacks) + s.MeanDepth*float64(s.Rollbacks)
	s.Rollbacks += past.Rollbacks
	s.MeanDepth, s.MaxDepth = depths/float64(max(s.Rollbacks, 1)), max(s.MaxDepth, past.MaxDepth)
	s.StalledTicks += past.StalledTicks
	for m := range s.Links {
		addLink(&s.Links[m], &past.Links[m])
	}
	addLink(&s.Referee, &past.Referee)
	s.Desyncs += past.Desyncs
	s.Resyncs += past.Resyncs
	s.Rejoins += past.Rejoins
	s.ReplacedInputs += past.ReplacedInputs
	s.PacketsSent += past.PacketsSent
	s.BytesSent += past.BytesSent
	n.peer.Stats, n.peer.Host = s, n.match.Status().Host
	n.peer.Ran += n.run.elapsed - n.uptime.startedAt
	n.match, n.run.matches[n.id], n.saboteur.plants = nil, nil, nil
}

// addLink adds an earlier process's counts to a link's.
func addLink(l, past *netplay.LinkStats) {
	depths := past.MeanDepth*float64(past.Rollbacks) + l.MeanDepth*float64(l.Rollbacks)
	l.Rollbacks += past.Rollbacks
	l.MeanDepth, l.MaxDepth = depths/float64(max(l.Rollbacks, 1)), max(l.MaxDepth, past.MaxDepth)
	l.StalledTicks += past.StalledTicks
	l.Desyncs += past.Desyncs
}
