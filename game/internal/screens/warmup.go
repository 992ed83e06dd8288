package screens

import (
	"math/rand/v2"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/sim"
)

// startleTime is how long a match that has cut a warm-up short ignores the buttons still being pressed for that.
const startleTime = time.Second

// warmUp is one duel after another against the AI, for as long as a search goes on.
type warmUp struct {
	nav         *nav
	controls    *controls.Controls
	search, own *match
	player      string
}

func newWarmUp(n *nav, c *controls.Controls, p *prefs, search *match) *warmUp {
	w := &warmUp{nav: n, controls: c, search: search, player: p.launch.Name}
	w.start()
	return w
}

// start draws the heroes by lot, and records nothing.
func (w *warmUp) start() {
	options, seat := rules.ModeID(0).Defaults(), sim.SeatsOf(0)
	options.FixedHeroes = true
	for i, hero := range rand.Perm(int(rules.Heroes))[:2] {
		options.ChosenHeroes[i] = rules.HeroID(hero)
	}
	w.own = newMatch(w.nav.speaker)
	w.own.players.Names = localNames(w.player, seat)
	w.own.session = ebitenrun.Offline(rules.Game(), netplay.Config{Setup: options.Setup(rand.Uint64()), Machines: []sim.SeatSet{seat}}, w.own.hooks())
}

func (*warmUp) name() string  { return "warm-up" }
func (*warmUp) playing() bool { return true }

func (w *warmUp) found() bool { return !w.search.view.Roster.Searching }

func (w *warmUp) update(in *ui.Input) {
	if in.Has(ui.Back) || w.found() && w.search.staging() {
		w.nav.back()
		return
	}
	// It keeps the devices until the match takes its place, since to a menu a jump is Accept.
	if w.found() {
		return
	}
	if w.own.view.Confirmed != nil && w.own.decided() {
		w.start()
	}
	w.own.holdButtons(w.controls, true)
	w.own.advance(false)
	w.own.players.learn(w.own.view)
}

func (w *warmUp) drawScene(dst *ebiten.Image, framing draw.Framing) {
	framing.HideHUD = false
	w.own.drawScene(dst, framing)
}

func (w *warmUp) draw(s *ui.Sheet) {
	if !w.found() {
		drawFooter(s, "Still searching. This fight ends when a match is found")
		return
	}
	s.Dim(0.6)
	drawStall(s, "Match found", "Connecting")
}

func (w *warmUp) drawTouch(s *ui.Sheet) {
	if state := w.own.view.Current; state != nil {
		w.controls.DrawTouch(s, &state.Fighters[0])
	}
	w.controls.DrawEscape(s, true)
}
