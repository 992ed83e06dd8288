//go:build !js

package ebitenrun

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/sim"
)

// pair is two machines in one process, with a simulated link between them. Each is a
// shell with no menus, so the game's hooks run as they do under Play.
//
// Invariant: the first person's controls, and the App's Update, belong to the machine on the left.
type pair[S any, I, E comparable] struct {
	machines [2]*shell[S, I, E]
	controls Controls[I]
	swapped  bool // machine 1 is on the left
	network  *netsim.Network
	link     netsim.Link
	now      time.Time
	desync   []string // the newest, in lines to show
	desyncs  int
}

// newPair takes the game and its flags from a shell that has not started.
func newPair[S any, I, E comparable](from *shell[S, I, E]) *pair[S, I, E] {
	p := &pair[S, I, E]{controls: from.app.Controls}
	for id := range p.machines {
		app := from.app
		app.Style = nil // the developer's bar is in English
		side := func() int { return p.side(id) }
		app.Controls = onePerson[I]{p.controls, side}
		if id > 0 { // or every sound would play twice
			app.Effect, app.EffectStage = nil, nil
		}
		if from.app.Update != nil {
			app.Update = func(v *View[S], send func(sim.Seat, sim.Command) error) {
				if side() == 0 {
					from.app.Update(v, send)
				}
			}
		}
		p.machines[id] = &shell[S, I, E]{game: from.game, app: app, launch: from.launch, spec: from.spec, local: true}
	}
	return p
}

// side returns 0 for the machine on the left and 1 for the other. Given a side, it returns the machine.
func (p *pair[S, I, E]) side(id int) int {
	if p.swapped {
		return 1 - id
	}
	return id
}

func (p *pair[S, I, E]) on(side int) *shell[S, I, E] { return p.machines[p.side(side)] }

// start begins a new match. Seats beyond the first two are present, and idle.
func (p *pair[S, I, E]) start() {
	first := p.machines[0]
	setup := sim.Setup{Seed: rand.Uint64(), Seats: first.spec.Seats, Options: first.spec.Options}
	if first.launch.Save != nil {
		setup = first.launch.Save.Setup()
	}
	seats := make([]sim.SeatSet, len(p.machines))
	for seat := range setup.AllSeats().All() {
		seats[seat%2] |= sim.SeatsOf(seat)
	}
	choices := first.playerSetups(setup.Seats)
	p.network, p.now, p.desync, p.desyncs = netsim.NewNetwork(p.link, setup.Seed), time.Now(), nil, 0
	for id, m := range p.machines {
		m.leave()
		cfg := netplay.Config{
			Setup: setup, Save: m.launch.Save, Machines: seats, Self: netplay.PeerID(id), Transport: p.network.Connect(netplay.PeerID(id)),
			Delay: m.launch.Delay, RunAhead: m.launch.RunAhead, Window: m.launch.Window, DropAfter: m.launch.DropAfter, Countdown: m.launch.Countdown,
		}
		for seat := range seats[id].All() {
			cfg.PlayerSetups = append(cfg.PlayerSetups, choices[seat])
		}
		hooks := m.hooks()
		tellShell := hooks.Event
		hooks.Event = func(event netplay.Event) {
			tellShell(event)
			p.noteEvent(id, event)
		}
		m.session = Offline(m.game, cfg, hooks)
	}
}

// maxDesyncFields fit on the screen. The log has more.
const maxDesyncFields = 4

func (p *pair[S, I, E]) noteEvent(id int, event netplay.Event) {
	slog.Info("match", "player", id+1, "event", event.String())
	if event.Kind != netplay.Resynced {
		return
	}
	p.desyncs++
	p.desync = []string{fmt.Sprintf("Desync %d: player %d was repaired at frame %d", p.desyncs, id+1, event.Frame)}
	for _, field := range event.Fields[:min(len(event.Fields), maxDesyncFields)] {
		p.desync = append(p.desync, fmt.Sprintf("%s was %s, not %s", field.Path, field.Got, field.Want))
	}
}

// togglePause speaks for both players, so they always agree.
func (p *pair[S, I, E]) togglePause() {
	for _, m := range p.machines {
		m.togglePause()
	}
}

func (p *pair[S, I, E]) setLink(link netsim.Link) {
	p.link = link
	if p.network != nil {
		p.network.SetLink(0, 1, link)
		p.network.SetLink(1, 0, link)
	}
}

func (p *pair[S, I, E]) observe() { p.controls.observe(min(len(p.machines), p.controls.capacity())) }

// advance runs one display frame. Over a long gap, as at a breakpoint, the link stands still as the sessions do.
func (p *pair[S, I, E]) advance() {
	now := time.Now()
	if elapsed := now.Sub(p.now); elapsed <= page.AwayAfter {
		p.network.Advance(elapsed)
	}
	p.now = now
	for _, m := range p.machines {
		m.advance()
	}
}

// onePerson gives a machine's first seat the controls of one person.
type onePerson[I comparable] struct {
	all    Controls[I]
	person func() int
}

func (onePerson[I]) capacity() int { return 1 }
func (onePerson[I]) observe(int)   {} // the pair does, once for both

func (o onePerson[I]) take(player int) (input I) {
	if player > 0 {
		return input
	}
	return o.all.take(o.person())
}
