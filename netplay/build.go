package netplay

import (
	"cmp"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/follower"
	"github.com/retick/retick/netplay/internal/inputs"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/membership"
	"github.com/retick/retick/netplay/internal/refereed"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// build makes the owners of a machine's state, from a complete Config.
func build[S any, I, E comparable](game sim.Game[S, I, E], cfg Config, hooks Hooks[S, I, E]) (*Match[S, I, E], error) {
	states, stateErr := game.StateLayout()
	input, inputErr := game.InputLayout()
	header, headerErr := replay.HeaderOf(game, cfg.Setup)
	if err := cmp.Or(stateErr, inputErr, headerErr); err != nil {
		return nil, err
	}
	if cfg.Record != nil { // before Init, which may panic
		cfg.Record.Begin(header)
	}
	if hooks.Event == nil {
		hooks.Event = func(Event) {}
	}
	synced := statesync.Game[S, I]{States: states, Inputs: input, Header: header}
	if cfg.Refereed {
		return buildClient(game, cfg, hooks, synced)
	}
	if cfg.Transport == nil {
		cfg.Transport = offline{}
	}
	p := &peer{cfg: cfg, self: agree.Machine(cfg.Self), emit: hooks.Event, clock: clock.New(game.Rate())}
	if cfg.Record != nil {
		hooks.Confirm = logging(p, input, hooks.Confirm)
	}
	timeline, err := rollback.New(game, cfg.Setup, inputs.Room(cfg.window()), rollback.Hooks[S, I, E]{
		Effect: hooks.Effect, Confirm: hooks.Confirm, Correct: hooks.Correct,
	})
	if err != nil {
		return nil, err
	}

	if cfg.SaveID != (replay.SaveID{}) {
		if err := startFromSave(game, &cfg, timeline); err != nil {
			return nil, err
		}
	}

	machines, founders := agree.First(len(cfg.Machines)), cfg.founders()
	setup := fmt.Appendf(nil, "%d %d %q %d %d %d", cfg.Setup.Seed, cfg.Setup.Seats, cfg.Setup.Options, cfg.Machines, cfg.Vacant, cfg.SaveID)
	inputTerms := input.Fingerprint() ^ xxhash.Sum64String(game.CommandTerms())
	p.links = link.New(p.clock, transport{cfg.Transport}, p.self, machines, cfg.Attempt, link.Terms{
		Game: game.Name, Revision: game.Revision, Rate: uint16(game.Rate()), Content: game.Content,
		State: states.Fingerprint(), Input: inputTerms, Arithmetic: game.Arithmetic(), Setup: xxhash.Sum64(setup),
	}, wire.PackBuild(cfg.Build))
	p.log = inputs.NewLog(timeline, input, hooks.Input, cfg.Setup.AllSeats(), cfg.Machines)
	p.log.Allow(commandRules(game))
	if game.Predict != nil {
		p.log.ExpectGuesses()
	}
	p.log.SetPresent(cfg.Setup.AllSeats()&^p.log.Seats(founders), false, p.log.Head())

	p.pacer = timesync.NewPacer(p.clock, cfg.window())
	p.feeder = follower.NewFeeder(p.clock, p.links, p.log)
	p.group = membership.NewGroup(p.clock, p.links, membership.Config{
		Self: p.self, Attempt: cfg.Attempt, Machines: machines, Founders: founders, Start: p.log.Head(),
		DropAfter: cfg.DropAfter, Countdown: cfg.Countdown,
	})
	p.sync = statesync.New(p.clock, p.links, timeline, synced, syncConfig(&cfg, p.emit, &timeline.Progress))
	acks := inputs.NewAcks(p.log, p.self, cfg.window())
	if game.PlayerSetup != nil {
		acks.AwaitOpening()
		p.firstShown = p.log.Head() + 2
	}
	p.member = &member{
		self: p.self, window: cfg.window(), emit: p.emit, clock: p.clock, links: p.links, log: p.log,
		pacer: p.pacer, group: p.group, sync: p.sync,
		acks:     acks,
		exchange: inputs.NewExchange(p.clock, p.log, p.self, cfg.window()),
		bench:    membership.NewBench(p.clock),
		pause:    membership.NewPause(p.clock),
		delay:    timesync.Delay{Ticks: min(len(cfg.Machines)-1, 1)},
	}
	p.member.delay.Set(cfg.Delay.fixed, cfg.Delay.ticks)
	p.member.shareView()
	if cfg.Attempt > 0 || !founders.Has(p.self) || cfg.lacksSave() {
		p.role = joining
		p.startFollowing()
	}
	if err := sendPlayerSetups(p, &cfg, game.CheckPlayerSetup); err != nil {
		return nil, err
	}
	return &Match[S, I, E]{timeline: timeline, driver: p, clock: p.clock}, nil
}

func syncConfig(cfg *Config, emit func(Event), timeline *rollback.Progress) statesync.Config {
	return statesync.Config{
		Self: agree.Machine(cfg.Self), Machines: cfg.Machines, Build: cfg.Build, Record: cfg.Record, SelfRepair: cfg.Refereed,
		OnMismatch: func(m statesync.Mismatch) {
			emit(Event{Kind: Desynced, Frame: m.Frame, Seats: m.Seats, Desync: m.Report})
		},
		OnRepair: func(f statesync.Fault) {
			emit(Event{Kind: Resynced, Frame: f.Frame, Fields: f.Fields, Desync: f.Report})
		},
		OnUnstable: func() { emit(Event{Kind: Unstable, Frame: timeline.Confirmed()}) },
	}
}

// buildClient is build for a match with a referee.
func buildClient[S any, I, E comparable](game sim.Game[S, I, E], cfg Config, hooks Hooks[S, I, E], synced statesync.Game[S, I]) (*Match[S, I, E], error) {
	c := &client{cfg: cfg, self: agree.Machine(cfg.Self), emit: hooks.Event, clock: clock.New(game.Rate())}
	reader, err := rulings.NewReader(game)
	if err != nil {
		return nil, err
	}
	if record, confirm := cfg.Record, hooks.Confirm; record != nil {
		var packed []byte
		hooks.Confirm = func(step rollback.Confirmation[S, I]) {
			packed = packed[:0]
			for _, input := range step.Inputs {
				packed = reader.Append(packed, input)
			}
			record.Checksum(c.sync.Trusted())
			record.Step(packed, step.Absent, step.Commands...)
			if confirm != nil {
				confirm(step)
			}
		}
	}
	timeline, err := rollback.New(game, cfg.Setup, rollback.MaxWindow, rollback.Hooks[S, I, E]{
		Effect: ofThePresent(c, hooks.Effect), Confirm: hooks.Confirm, Correct: hooks.Correct,
	})
	if err != nil {
		return nil, err
	}
	c.timeline = refereed.NewTimeline(timeline, reader, hooks.Input, cfg.Setup.AllSeats()&^cfg.seatsOf(cfg.founders()))
	c.links = refereed.NewLinks(c.clock, transport{cfg.Transport}, c.self, len(cfg.Machines))
	c.inbox, c.outbox = refereed.NewInbox(c.timeline, cfg.Machines, cfg.Vacant, cfg.Attempt), refereed.NewOutbox(c.clock, c.timeline, c.local())
	c.pace, c.introduction = refereed.NewPace(c.clock), refereed.NewIntroduction(c.clock, wire.PackBuild(cfg.Build))
	c.sync = statesync.New(c.clock, nil, timeline, synced, syncConfig(&cfg, c.emit, &timeline.Progress))
	c.delay.Ticks = min(len(cfg.Machines)-1, 1)
	c.setDelay(cfg.Delay)
	if err := sendPlayerSetups(c, &cfg, game.CheckPlayerSetup); err != nil {
		return nil, err
	}
	c.opens = c.outbox.Pending() > 0
	return &Match[S, I, E]{timeline: timeline, driver: c, clock: c.clock}, nil
}

// ofThePresent keeps the effects of frames long past from a hook, while a client catches up.
func ofThePresent[E comparable](c *client, hook func(rollback.Effect[E])) func(rollback.Effect[E]) {
	if hook == nil {
		return nil
	}
	past := map[uint64]bool{}
	return func(e rollback.Effect[E]) {
		switch {
		case e.Stage == rollback.Started && float64(c.pace.Head()-e.Frame) > c.clock.Ticks(2*time.Second):
			past[e.ID] = true
		case past[e.ID]:
			delete(past, e.ID)
		default:
			hook(e)
		}
	}
}

// logging returns a Confirm hook that runs the game's, and gives the step to the replay. The
// replay has it first, so that the game can close that at the frame of its choice.
func logging[S any, I comparable](p *peer, layout *sim.Layout[I], confirm func(rollback.Confirmation[S, I])) func(rollback.Confirmation[S, I]) {
	var packed []byte
	return func(c rollback.Confirmation[S, I]) {
		packed = packed[:0]
		for seat := range c.Inputs {
			packed = layout.Append(packed, &c.Inputs[seat])
		}
		p.cfg.Record.Checksum(p.sync.Trusted()) // any later state may be wrong, and not yet found out
		p.cfg.Record.Step(packed, c.Absent, c.Commands...)
		if confirm != nil {
			confirm(c)
		}
	}
}

// transport is a [Transport] as package link takes it.
type transport struct{ Transport }

func (t transport) Up(m agree.Machine) bool { return t.Transport.Up(PeerID(m)) }

func (t transport) Relayed(m agree.Machine) bool {
	relay, knows := t.Transport.(interface{ Relayed(PeerID) bool })
	return knows && relay.Relayed(PeerID(m))
}

func (t transport) Send(to agree.Machine, reliable bool, packet []byte) {
	lane := Lossy
	if reliable {
		lane = Reliable
	}
	t.Transport.Send(PeerID(to), lane, packet)
}
