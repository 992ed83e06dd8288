//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
)

// The bits of a fighter's Held.
const (
	heldRight = 1 << 1
	heldLight = 1 << 4
)

func TestPhoneByTouchAlone(t *testing.T) {
	s := serve(t)
	ann := newBrowser(t).phone(s, "Ann")
	ann.press("title", "Local match")
	ann.onScreen("local")
	for _, o := range [...]option{{"AI level", "Easy"}, {"Map", "Shrine"}} {
		ann.turnTo(o, func() { ann.press("local", o.label) })
	}
	ann.press("local", "Start")
	ann.pickByTouch("Rime")
	ann.runsAndHits()

	ann.press("fight", "Esc")
	ann.onScreen("pause")
	// A tick that was under way may still end.
	paused := ann.awaitFrames(2).Match.Frame
	if frame := ann.awaitFrames(5).Match.Frame; frame != paused {
		t.Fatalf("the paused fight went from frame %d to %d", paused, frame)
	}
	ann.screenshot("pause")
	ann.press("pause", "Leave the match")

	ann.press("title", "Play online")
	ann.press("online", "Join a room")
	code := s.bot("Bo", "--create", "duel", "--ticks", "100000").room()
	ann.press("code", "Code")
	ann.await(`document.activeElement.matches("input") && document.activeElement.checkVisibility()`)
	// This is how a phone's keyboard types: with no key events.
	check(t, proto.InputInsertText{Text: strings.ToLower(code)}.Call(ann.timed()))
	ann.reads(code)
	ann.screenshot("code")
	ann.press("code", "Join")
	ann.press("room", "Ready")
	ann.pickByTouch("Cinder")
	if seat, room := ann.playing(), ann.now().Room; seat != 1 || room != code {
		t.Fatalf("Ann has seat %d of room %s, want seat 1 of %s", seat, room, code)
	}
	ann.press("fight", "Chat")
	ann.press("fight", "Say")
	ann.await(`document.activeElement.matches("input")`)
	check(t, proto.InputInsertText{Text: "你好"}.Call(ann.timed()))
	ann.reads("你好")
	ann.press("fight", "Send")
	ann.hears("Ann", "你好")
	ann.await(`!document.querySelector("input").checkVisibility()`)
	for _, s := range ann.seen() {
		if s.Device != "touch" && s.Screen != "title" {
			t.Fatalf("the %s screen was laid out for the %s", s.Screen, s.Device)
		}
	}
}

// phone is a page on a touch screen that is held sideways.
type phone struct{ page }

func (b *browser) phone(s *server, name string) phone {
	b.t.Helper()
	return b.phoneAt(s.url+"/?status&name="+name, name)
}

func (b *browser) phoneAt(address, name string) phone {
	b.t.Helper()
	p := b.blank(name)
	check(b.t, p.timed().SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 844, Height: 390, DeviceScaleFactor: 2, Mobile: true}))
	check(b.t, proto.EmulationSetTouchEmulationEnabled{Enabled: true, MaxTouchPoints: new(5)}.Call(p.timed()))
	p.visit(address)
	return phone{p}
}

type finger = *proto.InputTouchPoint

// fingerOn returns a finger over a target, once a screen offers it.
func (p phone) fingerOn(id float64, screen, label string) finger {
	p.t.Helper()
	at := p.until(label+" on the "+screen+" screen", func(s status) bool {
		_, offered := s.Targets[label]
		return offered && s.Screen == screen
	}).Targets[label]
	return &proto.InputTouchPoint{ID: &id, X: at[0], Y: at[1]}
}

const (
	lands  = proto.InputDispatchTouchEventTypeTouchStart
	slides = proto.InputDispatchTouchEventTypeTouchMove
	lifts  = proto.InputDispatchTouchEventTypeTouchEnd
)

// touch takes the fingers that lift, or else all that are down.
func (p phone) touch(event proto.InputDispatchTouchEventType, fingers ...finger) {
	p.t.Helper()
	check(p.t, proto.InputDispatchTouchEvent{Type: event, TouchPoints: fingers}.Call(p.timed()))
}

func (p phone) press(screen, label string) {
	p.t.Helper()
	f := p.fingerOn(0, screen, label)
	p.touch(lands, f)
	p.touch(lifts, f)
}

// pickByTouch taps a card to read it, and again to take it.
func (p phone) pickByTouch(hero string) {
	p.t.Helper()
	p.press("draft", hero)
	p.until(hero+" described", func(s status) bool { return s.Focus == hero })
	p.takes(hero, func() { p.press("draft", hero) }, hasPicked(hero))
}

// runsAndHits keeps one thumb on the stick while the other attacks. It needs the
// first seat of a duel.
func (p phone) runsAndHits() {
	p.t.Helper()
	const tilt, stride = 40, 60
	stick, light := p.fingerOn(0, "fight", "Stick"), p.fingerOn(1, "fight", "Light")
	centre, from := stick.X, p.now().Match.Fighters
	p.touch(lands, stick)
	stick.X = centre + tilt
	p.touch(slides, stick)
	p.until("the fighter run", func(s status) bool {
		return s.Match.Fighters[0].Held == heldRight && s.Match.Fighters[0].X >= from[0].X+stride
	})
	p.touch(lands, stick, light)
	p.until("both thumbs held", func(s status) bool { return s.Match.Fighters[0].Held == heldRight|heldLight })
	p.screenshot("fight")
	p.touch(lifts, light)
	p.until("the stick still held", func(s status) bool { return s.Match.Fighters[0].Held == heldRight })

	if !eventually(patience, func() bool {
		f := p.now().Match.Fighters
		stick.X = centre + tilt
		if f[1].X < f[0].X {
			stick.X = centre - tilt
		}
		p.touch(slides, stick)
		p.touch(lands, stick, light)
		p.touch(lifts, light)
		return f[0].Hits > 0 && f[1].Health < from[1].Health
	}) {
		p.t.Fatal("no attack ever hit")
	}
	p.touch(lifts, stick)
	p.until("the thumbs lifted", func(s status) bool { return s.Match.Fighters[0].Held == 0 })
}
