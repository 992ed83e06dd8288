// Package labui shows the netcode lab, as a screen of Arena's or as a page of its own.
package labui

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/retick/retick/game/internal/lab"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

// sendEvery holds the stops of the update rate's slider, as shares of 15 a second.
var sendEvery = [...]int{15, 5, 3, 2, 1}

// settings are the sliders' stops, and the switches.
type settings struct {
	lag, jitter, loss, rate, delay int
	switches                       world.Switches
	delayAlone                     bool
}

func (s settings) link() netsim.Link {
	return netsim.Link{RTT: time.Duration(s.lag) * 20 * time.Millisecond, Jitter: time.Duration(s.jitter) * 10 * time.Millisecond, LossPercent: float64(2 * s.loss)}
}

// Lab is the screen.
//
// Invariant: it has a shootout or a rally, and not both.
type Lab struct {
	// Playing says that the keys or the gamepad belong to the visitor's player, and not to the panel.
	Playing bool

	leave    func()
	settings settings
	shootout *lab.Shootout
	rally    *lab.Rally
	panel    panel
	visitor  lab.Input
	device   ui.Device // the one used last
	at       time.Time // of the last frame
	heldAt   time.Time // when a pointer last steered
}

// New returns the lab, which calls leave when the visitor has had enough.
func New(leave func()) *Lab {
	return &Lab{leave: leave, shootout: lab.NewShootout(), settings: settings{lag: 10, rate: len(sendEvery) - 1, delay: 2}}
}

func (l *Lab) showWorld()    { l.shootout, l.rally = lab.NewShootout(), nil }
func (l *Lab) showRollback() { l.shootout, l.rally = nil, lab.NewRally(!l.settings.delayAlone) }

// Update takes a frame's input, with the buttons that a fighter would hold.
func (l *Lab) Update(in *ui.Input, held rules.Input, now time.Time) {
	if in.Has(ui.Back) && !l.Playing {
		l.leave()
		return
	}
	l.device = in.Device
	before := l.settings
	steering := l.panel.update(in, l.controls(), !l.Playing)
	l.Playing = l.Playing && !in.Has(ui.Back) && in.Device != ui.Touch // a finger needs no fighter's buttons
	if l.shootout != nil && l.settings != before {
		l.shootout.Server.Shots, l.shootout.Server.Hits = 0, 0 // so that the score is of these settings
	}
	l.advance(l.steer(in, held, steering, now), now)
}

// steer returns the visitor's input, or nil while the bot is to play. A pointer on the visitor's court leads the player, and fires.
func (l *Lab) steer(in *ui.Input, held rules.Input, steering bool, now time.Time) *lab.Input {
	const botReturns = 3 * time.Second
	l.visitor = lab.Input{}
	switch {
	case steering:
		l.visitor, l.heldAt = lab.Input{Move: lab.Toward(l.ownPlace(), fixed.Int(int32(in.At.X-courtAt(0).X))), Fire: l.shootout != nil}, now
	case l.Playing:
		l.visitor.Fire = l.shootout != nil && held.Has(rules.Light|rules.Jump)
		if held.Has(rules.Left) {
			l.visitor.Move--
		}
		if held.Has(rules.Right) {
			l.visitor.Move++
		}
	case now.Sub(l.heldAt) > botReturns:
		return nil
	}
	return &l.visitor
}

func (l *Lab) ownPlace() fixed.Num {
	if l.shootout != nil {
		return l.shootout.View(0).Pos.X
	}
	_, state, _ := l.rally.Machines[0].States()
	return state.Bats[0]
}

func (l *Lab) advance(visitor *lab.Input, now time.Time) {
	elapsed, set := now.Sub(l.at), l.settings
	l.at = now
	var err error
	restart := l.showRollback
	if l.shootout != nil {
		l.shootout.Visitor, restart = visitor, l.showWorld
		l.shootout.Set(set.link(), sendEvery[set.rate], set.switches)
		err = l.shootout.Advance(elapsed)
	} else {
		delay := netplay.FixedDelay(set.delay)
		if set.delayAlone {
			delay = netplay.Delay{}
		}
		l.rally.Visitor = visitor
		l.rally.Set(set.link(), delay)
		err = l.rally.Advance(elapsed)
	}
	if err != nil {
		slog.Info("the lab starts again", "reason", err)
		restart()
	}
}

// hints are those that name a device's controls: the one for Play, and the one that shows while playing.
var hints = [...]struct{ play, playing string }{
	ui.Keyboard: {"Take Blue over from the bot, or hold a pointer on Blue's court.", "Run left and right, and attack to fire. Esc gives the panel back."},
	ui.Gamepad:  {"Take Blue over from the bot.", "Run left and right, and attack to fire. Start gives the panel back."},
	ui.Touch:    {play: "Hold a finger on Blue's court to take Blue over from the bot."},
}

// controls lists the panel's rows.
func (l *Lab) controls() [3][]control {
	set := &l.settings
	link := set.link()
	top := []control{
		{label: "World", lit: l.shootout != nil, press: l.showWorld, hint: "A server runs the game. Each player sees its own present, and the other's past."},
		{label: "Rollback", lit: l.rally != nil, press: l.showRollback, hint: "No server: both machines run the game, and exchange only inputs."},
		{label: "Play", lit: l.Playing, press: func() { l.Playing = true }, hint: hints[l.device].play},
		{label: "Back", press: l.leave},
	}
	sliders := []control{
		{label: "Lag", value: fmt.Sprint(link.RTT.Milliseconds(), " ms"), stop: &set.lag, stops: 20, hint: "The round trip of each link."},
		{label: "Jitter", value: fmt.Sprint(link.Jitter.Milliseconds(), " ms"), stop: &set.jitter, stops: 10, hint: "Each packet is up to this much later, so some overtake others."},
		{label: "Loss", value: fmt.Sprint(link.LossPercent, "%"), stop: &set.loss, stops: 15, hint: "The share of packets that never come. Later ones repeat what they held."},
	}
	if l.shootout != nil {
		rate := control{
			label: "Updates", value: fmt.Sprint(15/float64(sendEvery[set.rate]), " a second"), stop: &set.rate, stops: len(sendEvery) - 1,
			hint: "With fewer, the other player must be shown further in the past.",
		}
		return [...][]control{top, append(sliders, rate), {
			unless("Prediction", &set.switches.NoPrediction, "Blue moves at once on Blue's screen. Without it, Blue waits a round trip."),
			unless("Reconciliation", &set.switches.NoReconciliation, "Unanswered inputs are played again on each update. Without it, Blue snaps back."),
			unless("Interpolation", &set.switches.NoInterpolation, "The other is drawn between two updates. Without it, it jumps."),
			unless("Compensation", &set.switches.NoCompensation, "The server rewinds the target to what Blue saw. Without it, good shots miss."),
		}}
	}
	delay := control{label: "Input delay", value: fmt.Sprint(set.delay, " ticks"), stop: &set.delay, stops: 12, hint: "Each tick of it makes rollbacks a tick shorter, and the controls slower."}
	if set.delayAlone {
		delay.value, delay.stop, delay.hint = fmt.Sprint(l.rally.Machines[0].Stats().Delay, " ticks"), nil, "It must cover the lag, so the engine sets it."
	}
	method := func(label string, alone bool, hint string) control {
		return control{label: label, lit: set.delayAlone == alone, hint: hint, press: func() {
			set.delayAlone = alone
			l.showRollback()
		}}
	}
	return [...][]control{top, append(sliders, delay), {
		method("Predict and roll back", false, "A late input is guessed. If the guess was wrong, the frames since are simulated again."),
		method("Delay alone", true, "Nothing is guessed. Your own input waits until the other's can have come."),
		{label: "Plant a desync", press: l.rally.Plant, hint: "Makes one machine's rules go wrong, once."},
	}}
}

// unless is a switch that is on unless off is set.
func unless(label string, off *bool, hint string) control {
	value := "On"
	if *off {
		value = "Off"
	}
	return control{label: label, value: value, lit: !*off, press: func() { *off = !*off }, hint: hint}
}

// Draw draws on a sheet that has been begun.
func (l *Lab) Draw(s *ui.Sheet) {
	s.Rect(s.Margin.Mul(-1), s.Margin.Mul(2).Add(paint.V(ui.Width, ui.Height)), paint.Ink)
	s.Say("Netcode lab", paint.V(margin+52, 32), paint.Style{Font: paint.Display, Size: 32, Color: paint.Gold})
	if l.shootout != nil {
		drawShootout(s, l.shootout)
	} else {
		drawRally(s, l.rally)
	}
	hint := l.panel.draw(s, l.controls())
	if l.Playing {
		hint = hints[l.device].playing
	}
	s.Say(hint, paint.V(ui.Width/2, 522), ui.Centred(ui.Tinted(ui.Small, paint.Paper)))
}
