package netplaytest

import (
	"cmp"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

// Config is a scenario, and how to play a game in it.
type Config[S any, I, E comparable] struct {
	Scenario
	Setup sim.Setup
	// Player is shown its machine's newest state. Nil means
	// [rollbacktest.RandomPlayer].
	Player rollbacktest.Player[S, I]
	// Commander sends the commands of a game that has any, and is shown the same state.
	// Nil means [rollbacktest.RandomCommander].
	Commander rollbacktest.Commander[S]
	// Corrupt changes a field for good, differently for each salt. If it is nil, a
	// Corrupt fault gives one machine wrong inputs for a few frames. Only the
	// first is then played, since two could lead to the same wrong state.
	Corrupt func(s *S, salt uint8)
	// Record has every machine and spectator record the match up to frame Ticks.
	// The run then fails unless each replay re-simulates to the match's hashes.
	Record bool
	// Network, if set, replaces the simulated one. The scenario's links are
	// then the network's business.
	Network Network
	// EachTick, if set, is called after each tick with the running matches, by
	// PeerID.
	EachTick func(tick int, matches []*netplay.Match[S, I, E])
}

// Run plays a scenario. It returns an error as soon as one of these fails:
//
//   - Every frame that a machine confirms equals a straight run of its inputs,
//     except from a planted corruption until its repair, and nothing else is
//     ever repaired.
//   - All machines confirm the same frames, even one that is then dropped, unless
//     the match splits. None is dropped without cause, and none refuses another's
//     packet.
//   - Each process's commands are confirmed once each and in order, unless the match
//     splits. Only those that are pending when it ends may be missing.
//   - 5 s after the faults and any countdown, every machine that is alive is
//     playing, and all in one match unless a countdown ran out. A game of under
//     60 ticks a second gets 300 ticks instead, and each 16 KiB of state, or of a
//     referee's log, adds 1 s.
//     A machine that is slow for good may stay benched, and one that recovers has
//     its probation added.
//
// With a referee, these must hold too:
//
//   - Every confirmed frame is in the stored log already, so the match never splits.
//   - A machine with a sound link to the referee loses only a trace of its inputs, and
//     stalls only for a fault of the referee.
//   - No spectator shows a frame before the watch delay is over.
//   - If the referee is gone for good, every machine ends by itself. The run cannot finish then,
//     so its error wraps [netplay.ErrUnreachable].
func Run[S any, I, E comparable](game sim.Game[S, I, E], cfg Config[S, I, E]) (Result, error) {
	r, err := newRun(game, cfg)
	if err != nil {
		return Result{}, err
	}
	for ; r.err == nil; r.tick++ {
		r.inflict()
		r.update()
		if cfg.EachTick != nil {
			cfg.EachTick(r.tick, r.matches[:])
		}
		if r.judge() {
			break
		}
	}
	for _, n := range r.nodes {
		n.retire()
	}
	r.checkRecordings()
	r.checkCommands()
	if r.referee != nil {
		r.referee.checkFairness()
	}
	return r.result(), cmp.Or(r.err, r.abandoned)
}

type run[S any, I, E comparable] struct {
	Config[S, I, E]
	game   sim.Game[S, I, E]
	layout *sim.Layout[S]
	vacant sim.SeatSet

	nodes      []*node[S, I, E] // players, then spectators
	matches    [netplay.MaxPeers]*netplay.Match[S, I, E]
	outbox     *outbox              // nil unless a fault needs it
	referee    *refereeing[S, I, E] // nil unless the scenario has one
	salt       uint8
	recordings []*recording[S, I, E] // one for each process
	senders    []*sender[S, I, E]    // likewise, of the players

	tick    int
	elapsed time.Duration
	oracle
}

func newRun[S any, I, E comparable](game sim.Game[S, I, E], cfg Config[S, I, E]) (*run[S, I, E], error) {
	layout, err := game.StateLayout()
	if err := cmp.Or(err, game.Check(cfg.Setup), cfg.Check(cfg.Setup.Seats)); err != nil {
		return nil, err
	}
	if cfg.Player == nil {
		cfg.Player = rollbacktest.RandomPlayer[S, I]
	}
	if cfg.Commander == nil {
		cfg.Commander = rollbacktest.RandomCommander(game)
	}
	if cfg.Corrupt == nil {
		seen := 0
		cfg.Faults = slices.DeleteFunc(slices.Clone(cfg.Faults), func(f Fault) bool {
			if f.Kind == Corrupt {
				seen++
			}
			return f.Kind == Corrupt && seen > 1
		})
	}
	cfg.Machines = cfg.machines(cfg.Setup.Seats)
	if cfg.Network == nil {
		cfg.Network = cfg.simulate()
	}
	r := &run[S, I, E]{Config: cfg, game: game, layout: layout, oracle: oracle{computed: map[milestone]bool{}}}
	for id, seats := range cfg.Machines {
		r.nodes = append(r.nodes, &node[S, I, E]{run: r, id: netplay.PeerID(id), peer: Peer{Seats: seats}})
	}
	for _, f := range cfg.Faults {
		r.calmFrom = max(r.calmFrom, f.Tick+f.Ticks)
		if f.Kind == Agree {
			r.calmFrom = max(r.calmFrom, f.Tick+f.Ticks+3*game.Rate()) // a pause ends with a countdown
		}
		switch id := netplay.FirstSpectator + netplay.PeerID(f.Seats[0]); {
		case f.Kind == Late:
			r.vacant |= r.subject(f).peer.Seats
		case f.Kind == Watch && !slices.ContainsFunc(r.nodes, func(n *node[S, I, E]) bool { return n.id == id }):
			r.nodes = append(r.nodes, &node[S, I, E]{run: r, id: id})
		}
	}
	if cfg.Referee != nil {
		r.referee, err = newRefereeing(r)
		r.probation = int(cfg.Referee.WatchDelay.Seconds() * float64(game.Rate()))
	}
	if slices.ContainsFunc(cfg.Faults, func(f Fault) bool { return f.Kind.hampers() }) {
		r.outbox = new(outbox)
		if r.referee != nil {
			r.outbox.handicaps[netplay.Referee] = &r.referee.condition.handicap
		}
		for _, n := range r.nodes {
			r.outbox.handicaps[n.id] = &n.condition.handicap
		}
	}
	r.lastCountdown = r.calmFrom + 60*game.Rate()
	return r, err
}

func (r *run[S, I, E]) machineOf(seat sim.Seat) *node[S, I, E] {
	return r.nodes[r.peerOf(seat, r.Setup.Seats)]
}

// subject returns the first machine that a fault names, or nil for the referee.
func (r *run[S, I, E]) subject(f Fault) *node[S, I, E] {
	if f.Seats[0] == RefereeSeat {
		return nil
	}
	if f.Kind != Watch {
		return r.machineOf(f.Seats[0])
	}
	id := netplay.FirstSpectator + netplay.PeerID(f.Seats[0])
	return r.nodes[slices.IndexFunc(r.nodes, func(n *node[S, I, E]) bool { return n.id == id })]
}

// passes returns how many turns a machine has in a tick. A referee's deadlines are in real time, so
// under one a slow game is updated as often as its display would.
func (r *run[S, I, E]) passes() int {
	if r.referee == nil {
		return 1
	}
	return (59 + r.game.Rate()) / r.game.Rate()
}

// update gives each machine its turn, at its own moment within the tick.
func (r *run[S, I, E]) update() {
	turns, passes := int64(len(r.nodes)), r.passes()
	for pass := r.tick * passes; pass < (r.tick+1)*passes; pass++ {
		for turn, n := range r.nodes {
			at := time.Duration((int64(pass)*turns + int64(turn)) * int64(time.Second) / (turns * int64(passes*r.game.Rate())))
			if r.referee != nil {
				r.referee.advance(at)
			}
			r.advance(at)
			if n.match != nil && !n.condition.paused && pass%max(r.UpdateEvery[n.id], 1) == 0 && n.condition.handicap.begin(at) {
				n.update()
			}
			if r.outbox != nil {
				r.outbox.release(at)
			}
		}
	}
}

func (r *run[S, I, E]) advance(to time.Duration) {
	r.Network.Advance(to - r.elapsed)
	r.elapsed = to
}

func (r *run[S, I, E]) result() Result {
	result := Result{Ticks: r.tick, Split: r.split, Replay: r.bestReplay(), Commands: len(r.history.commands)}
	for _, n := range r.nodes {
		peer := n.peer
		if n.peer.Seats != 0 {
			peer.AbsentTicks = r.history.absences[n.peer.Seats.First()]
		}
		if r.referee != nil && n.peer.Seats != 0 {
			peer.Stats.ReplacedInputs = r.referee.replaced[n.id] // one that was cut off has not heard of all
		}
		peer.Present = r.present(n)
		if peer.Present {
			peer.Frame, peer.Hash = sim.Frame(r.Ticks), n.shadow.goal.hash
		}
		if n.id < netplay.FirstSpectator {
			result.Peers = append(result.Peers, peer)
		} else {
			result.Spectators = append(result.Spectators, peer)
		}
	}
	return result
}

// present reports whether a machine was in the match at the scenario's last frame.
// One that was cut short may have confirmed a frame on another side of a split.
func (r *run[S, I, E]) present(n *node[S, I, E]) bool {
	return n.shadow.goal.reached && !n.shadow.goal.benched && (!n.shadow.goal.doubtful || slices.ContainsFunc(r.nodes, func(other *node[S, I, E]) bool {
		return other.shadow.goal.reached && !other.shadow.goal.doubtful && other.shadow.goal.hash == n.shadow.goal.hash
	}))
}
