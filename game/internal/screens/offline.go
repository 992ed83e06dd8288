package screens

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func newOfflineMatch(speaker *sound.Speaker, launch *session.Launch, r offlineRequest) *match {
	m, options, people := newMatch(speaker), r.options, r.people
	m.players.Names = localNames(launch.Name, people)
	recorded := m.players.Names // in which the AI's seats have no name
	cfg, hooks := netplay.Config{Setup: options.Setup(rand.Uint64()), Machines: []sim.SeatSet{people}, RunAhead: launch.RunAhead}, m.hooks()
	if people == 0 {
		// A match needs one machine with a seat, so a bot holds that seat's pad.
		m.players.Bots, cfg.Machines[0], recorded[0] = sim.SeatsOf(0), sim.SeatsOf(0), botName(0, false)
		think := newBot(cfg.Setup.Seed)
		hooks.Input = func(seat sim.Seat, s *rules.State) rules.Input { return think(seat, s) | m.pads[seat].take() }
	}
	m.session = ebitenrun.Offline(rules.Game(), cfg, hooks, recorded[:options.Mode.Table().Seats]...)
	return m
}

// localNames names the people of an offline match, in the order of their keys.
func localNames(name string, people sim.SeatSet) (names [rules.MaxFighters]string) {
	n := 0
	for seat := range people.All() {
		n++
		names[seat] = fmt.Sprint("P", n)
	}
	if n == 1 {
		names[people.First()] = cmp.Or(name, "Player")
	}
	return names
}

// newBot returns an Input hook that plays as the AI does, but never asks for a
// rematch.
func newBot(seed uint64) func(sim.Seat, *rules.State) rules.Input {
	var minds [rules.MaxFighters]rules.Mind
	random := rng.New(seed).Stream(1)
	return func(seat sim.Seat, s *rules.State) rules.Input { return minds[seat].Think(s, seat, &random) }
}

// backdrop plays silent fights of bots behind the menus, one after another.
type backdrop struct {
	session *ebitenrun.Session[rules.State, rules.Input, rules.Effect]
	view    *view
	scene   *draw.Scene
}

func newBackdrop() *backdrop {
	b := &backdrop{scene: draw.NewScene(nil), view: new(view)}
	b.scene.Framing = draw.Framing{HideHUD: true}
	b.start(rules.MapID(rand.IntN(int(rules.Maps))))
	return b
}

func (b *backdrop) update() { b.view = b.session.Update() }

func (b *backdrop) seconds() float64 { return float64(b.view.Status.Frame) / rules.TickRate }

func (b *backdrop) draw(dst *ebiten.Image) {
	if v := b.view; v.Current != nil {
		b.scene.Draw(dst, v.Previous, v.Current, v.Fraction, draw.Roster{})
	}
}

// start begins a fight on a map between heroes picked at random. The next one is on
// the next map.
func (b *backdrop) start(where rules.MapID) {
	var modes []rules.ModeID
	for id := range rules.Modes {
		if mode := id.Table(); mode.Relay == 0 && !mode.Votes() && mode.Fill == 0 {
			modes = append(modes, id)
		}
	}
	options := modes[rand.IntN(len(modes))].Defaults()
	options.Seconds, options.FixedHeroes = rules.MinSeconds, true
	options.FixedMap, options.ChosenMap = true, where
	for seat, hero := range rand.Perm(int(rules.Heroes))[:rules.MaxFighters] {
		options.ChosenHeroes[seat] = rules.HeroID(hero)
	}
	setup := options.Setup(rand.Uint64())
	b.session = ebitenrun.Offline(rules.Game(), netplay.Config{Setup: setup}, hooks{
		Input: newBot(setup.Seed),
		Effect: func(effect rollback.Effect[rules.Effect]) {
			showEffect(b.scene, effect)
			if effect.Stage == rollback.Started && effect.Value.Kind == rules.MatchEnded {
				b.start((where + 1) % rules.Maps)
			}
		},
	})
}
