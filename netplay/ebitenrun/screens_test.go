//go:build !js

package ebitenrun

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/netplay/words/russian"
	"github.com/retick/retick/sim"
)

// phones are the smallest screen that iOS and Android still meet, and a usual one, held both ways.
var phones = []image.Point{{320, 568}, {568, 320}, {390, 844}, {844, 390}}

const phoneScale = 2

var directions = []image.Point{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}

// hand is a person who has only a finger or only a gamepad, and reads only Russian. It inspects
// each screen that it is shown.
type hand struct {
	*person
	site   site
	device device
	others []*person
	seen   map[Screen]bool
	judged map[string]bool
}

func (s site) hand(using device, args ...string) *hand {
	return handOf(s, using, s.seatWith(func(p *person) { p.app.Style = &Style{Language: russian.Language} }, args...))
}

func handOf(s site, using device, p *person) *hand {
	p.overlay.window, p.overlay.scale = phones[1].Mul(phoneScale), phoneScale
	return &hand{person: p, site: s, device: using, seen: map[Screen]bool{}, judged: map[string]bool{}}
}

// act runs one frame, all but its drawing.
func (h *hand) act(g gesture) {
	h.site.Helper()
	for _, other := range h.others {
		other.advance()
	}
	g.device = h.device
	h.frame(g)
	h.overlay.place(h.app.Style.look())
	h.inspect()
}

var (
	// notWords matches an address, a path, and the groups of a code.
	notWords = regexp.MustCompile(`\S*/\S*|\b[A-Z0-9]{1,4}(\b|_)`)
	latin    = regexp.MustCompile(`[A-Za-z]`)
	digits   = regexp.MustCompile(`\d+`)
)

func (h *hand) inspect() {
	h.site.Helper()
	var said []string
	for _, p := range &h.overlay.shown {
		if !p.empty() {
			h.seen[p.screen] = true
			said = append(append(said, p.Title), p.Lines...)
			for _, c := range p.Choices {
				said = append(said, c.Label)
			}
		}
	}
	text := notWords.ReplaceAllString(strings.Join(said, "\n"), "")
	if key := digits.ReplaceAllString(text, ""); !h.judged[key] {
		h.judged[key] = true
		if latin.MatchString(text) {
			h.site.Errorf("not all is translated in %q", said)
		}
		for _, size := range phones {
			h.inspectOn(size, said)
		}
	}
}

func (h *hand) inspectOn(size image.Point, said []string) {
	h.site.Helper()
	var shown panels
	for at, p := range &h.overlay.shown {
		shown[at] = p.Panel
	}
	o := overlay{device: h.device, window: size.Mul(phoneScale), scale: phoneScale}
	o.show(&shown)
	o.place(h.app.Style.look())
	var all []image.Rectangle
	for _, p := range &o.shown {
		if !p.area.In(image.Rectangle{Max: o.window}) || !p.empty() && p.layout.em < 11*phoneScale {
			h.site.Errorf("on %v a panel takes %v, in letters of %d: %q", size, p.area, p.layout.em, said)
		}
		for _, b := range p.buttons {
			if h.device == withTouch && (min(b.Dx(), b.Dy()) < 44*phoneScale || slices.ContainsFunc(all, b.Overlaps)) {
				h.site.Errorf("on %v a button is %v, beside %v: %q", size, b, all, said)
			}
			all = append(all, b)
		}
	}
	if p := o.focusable(); h.device == withGamepad && len(routes(*p, 0)) < len(p.Choices) {
		h.site.Errorf("on %v a gamepad cannot reach every choice of %q", size, said)
	}
}

// routes returns, by choice, the fewest moves that take the focus there.
func routes(p shownPanel, from int) map[int][]image.Point {
	found := map[int][]image.Point{from: nil}
	for queue := []int{from}; len(queue) > 0 && len(p.Choices) > 0; queue = queue[1:] {
		for _, way := range directions {
			p.Focus = queue[0]
			p.moveFocus(way)
			if _, known := found[p.Focus]; !known {
				found[p.Focus], queue = append(slices.Clone(found[queue[0]]), way), append(queue, p.Focus)
			}
		}
	}
	return found
}

func (h *hand) until(what string, holds func() bool) {
	h.site.Helper()
	poll.Until(h.site.T, what, func() bool {
		h.act(gesture{})
		return holds()
	})
}

func (h *hand) sees(screen Screen) {
	h.site.Helper()
	h.until(fmt.Sprint("screen ", screen, " shows"), func() bool {
		return slices.ContainsFunc(h.overlay.shown[:], func(p shownPanel) bool { return p.screen == screen && !p.empty() })
	})
}

func (h *hand) reads(phrase string, args ...any) {
	h.site.Helper()
	h.until(phrase, func() bool { return strings.Contains(h.text(), russian.Language.Sprintf(phrase, args...)) })
}

// use waits for a choice, and then taps it, or moves to it and presses A.
func (h *hand) use(phrase string) {
	h.site.Helper()
	if phrase == "Menu" && h.device == withGamepad {
		h.act(gesture{start: true})
		return
	}
	var p *shownPanel
	var choice int
	h.until(phrase+" is offered", func() bool {
		for at := range h.overlay.shown {
			p = &h.overlay.shown[at]
			choice = slices.IndexFunc(p.Choices, func(c Choice) bool { return c.Phrase == phrase })
			if choice >= 0 {
				return true
			}
		}
		return false
	})
	if h.device == withTouch {
		middle := p.buttons[choice].Min.Add(p.buttons[choice].Max).Div(2)
		toGame := h.overlay.toWindow
		toGame.Invert()
		x, y := toGame.Apply(float64(middle.X), float64(middle.Y))
		h.act(gesture{pointed: true, x: x, y: y})
		return
	}
	if !p.focused() {
		h.act(gesture{confirm: true})
	}
	// The panel may change on the way, so the route is found anew after each move.
	poll.Until(h.site.T, "the focus is on "+phrase, func() bool {
		choice = slices.IndexFunc(p.Choices, func(c Choice) bool { return c.Phrase == phrase })
		for route := routes(*p, p.Focus)[choice]; len(route) > 0 && p.Focus != choice; route = route[1:] {
			h.act(gesture{move: route[0]})
		}
		return p.focused() && p.Choices[p.Focus].Phrase == phrase
	})
	h.act(gesture{confirm: true})
}

func (h *hand) spell(code string) {
	h.site.Helper()
	for _, r := range strings.ReplaceAll(code, " ", "") {
		h.use(string(r))
	}
}

func TestEveryScreenWorksInRussianWithOneDeviceAlone(t *testing.T) {
	for name, using := range map[string]device{"touch": withTouch, "gamepad": withGamepad} {
		t.Run(name, func(t *testing.T) {
			s := newRankedSite(t)
			ann, bo := s.seat("--name", "Аня", "--profile", "ann", "--passphrase", "k 7"), s.hand(using, "--name", "Боря", "--profile", "bo", "--join", "CCCC")
			bo.others, bo.showStats = []*person{ann}, true
			bo.sees(ErrorScreen)
			bo.use("Open a new room")
			bo.reads("Waiting for %d more players", 1)
			bo.use("Join with a code")
			bo.spell("X")
			bo.use("Erase")
			ann.read(s, "Waiting for 1 more player")
			bo.spell(ann.view.Code)
			for _, phrase := range []string{"Type the passphrase", "K", "Space", "7", "Open the room"} {
				bo.use(phrase)
			}
			bo.until("the match runs", func() bool { return bo.view.Stage == Running && ann.view.Stage == Running })

			ann.do(togglePause)
			bo.reads("Open the menu to agree")
			bo.use("Menu")
			bo.use("Agree to a pause")
			bo.sees(PauseScreen)
			bo.use("Save the match")
			bo.reads("The match is saved")
			bo.use("Play on")
			ann.holds[0] = 1
			bo.reads("%s wins", "Аня")
			ann.holds[0] = 0
			bo.use("Play again")
			ann.pick(s, "Play again", bo.person)
			bo.until("the rematch runs", func() bool { return bo.view.Match == 2 && bo.view.Stage == Running })
			bo.use("Menu")
			bo.use("Keep playing")
			bo.use("Menu")
			bo.use("Leave the match")
			ann.read(s, "Боря left", bo.person)

			bo.use("Find a match")
			bo.reads("No one else is searching yet")
			bo.use("Stop looking")
			bo.use("Play ranked")
			ann.do(findRanked)
			bo.holds[0] = 1
			bo.until("both are rated", func() bool { return len(bo.view.Roster.Results) == 2 })
			bo.use("Recovery code")
			code := bo.centre().Lines[0]
			bo.use("Enter another code")
			bo.spell(code[:4])
			bo.use("Use this code")
			bo.until("the code is refused", func() bool { return bo.dialog.note != "" })
			bo.spell(code[4:])
			bo.use("Use this code")
			bo.reads("You now play as this code's profile.")
			bo.use("Back")

			bo.use("Watch the replay")
			bo.use("Faster")
			bo.use("Skip")
			bo.reads("Frame %d of %d, speed %g", bo.viewer.playback.Replay().Last(), bo.viewer.playback.Replay().Last(), 2.0)
			bo.use("Step back")
			bo.reads("Frame %d of %d, paused", bo.viewer.playback.Replay().Last()-1, bo.viewer.playback.Replay().Last())
			bo.use("Leave")
			bo.sees(RoomScreen)
			for screen := ConnectingScreen; screen < screenCount; screen++ {
				if !bo.seen[screen] {
					t.Errorf("the tour missed screen %d", screen)
				}
			}
		})
	}
}

// still returns a hand that is shown one view.
func still(t *testing.T, using device, v View[tally]) *hand {
	p := &person{shell: &shell[tally, uint8, sim.Seat]{game: race(), session: new(Session[tally, uint8, sim.Seat]), view: &v}}
	p.overlay.device = using
	return handOf(site{T: t}, using, p)
}

func (h *hand) redraw() {
	shown := h.panels()
	h.overlay.show(&shown)
	h.overlay.place(h.app.Style.look())
}

func TestASearchingPlayerIsToldHowItStands(t *testing.T) {
	for want, queue := range map[string]lobby.QueueStatus{
		"No one else is searching yet": {},
		"1 other player is searching":  {Others: 1},
		"4 other players are searching. Waiting for 1 more player of your party. You are far from the server, so a match may not come":  {Others: 4, Awaited: 1, TooFar: true},
		"No one else is searching with your version. 2 players have an older version, and must update":                                  {Older: 2},
		"2 other players are searching. Your game is out of date: 1 player has a newer version":                                         {Others: 2, Newer: 1},
		"No one else is searching with your version. Your game is out of date: 9 players have a newer version. Update it at http://a/b": {Newer: 9, Link: "http://a/b"},
	} {
		h := still(t, withTouch, View[tally]{Stage: Waiting, Roster: lobby.Roster{Online: true, Searching: true, Queue: queue}})
		if message, shown := h.view.Message(), strings.Join(h.centre().Lines, ". "); message != "Looking for players. "+want || shown != want {
			t.Errorf("%+v gave the message %q and the screen %q", queue, message, shown)
		}
		h.app.Style = &Style{Language: russian.Language}
		h.redraw()
		h.inspect()
	}
}

func TestAButtonOfTheFightDoesNotDismissItsResult(t *testing.T) {
	h := still(t, withGamepad, View[tally]{Stage: Running})
	h.match.own, h.match.overAt = 1, time.Now().Add(-resultTime)
	h.redraw()
	a := gesture{device: withGamepad, confirm: true}
	if chosen, made := h.overlay.choose(&a); made {
		t.Errorf("the first A chose %q", chosen.Label)
	}
	h.redraw()
	if chosen, _ := h.overlay.choose(&a); chosen.Label != "Play again" {
		t.Errorf("the second A chose %q", chosen.Label)
	}
}

func TestAMatchThatNeverLinksCanBeLeft(t *testing.T) {
	h := still(t, withTouch, View[tally]{Stage: Linking, Roster: lobby.Roster{Self: lobby.Member{Seats: 1}}})
	h.take(h.panels()[buttonSlot].Choices[0])
	if text := h.text(); !strings.HasSuffix(text, "Keep playing\nLeave the match") {
		t.Errorf("the button led to %q", text)
	}
}

func TestAHeldDirectionRepeats(t *testing.T) {
	r, moves := gestures{device: withGamepad}, []time.Duration{}
	for at := time.Duration(0); at < 700*time.Millisecond; at += 20 * time.Millisecond {
		if r.repeat(directions[0], time.Time{}.Add(at)) == directions[0] {
			moves = append(moves, at/time.Millisecond)
		}
	}
	if !slices.Equal(moves, []time.Duration{0, 400, 520, 640}) {
		t.Errorf("the focus moved after %d ms", moves)
	}
}

func TestAStyleShowsAtOnce(t *testing.T) {
	mono, _ := opentype.Parse(gomono.TTF)
	h := still(t, withGamepad, View[tally]{Stage: Over})
	h.app.Style = new(Style)
	picture := func() *image.RGBA {
		h.redraw()
		p := &h.overlay.shown[centreSlot]
		return p.layout.render(p.space, 0)
	}
	red, style := color.RGBA{0xff, 0, 0, 0xff}, h.app.Style
	for name, change := range map[string]func(){
		"Language":   func() { style.Language = &words.Table{Phrases: map[string]string{"Try again": "Once more"}} },
		"Font":       func() { style.Font = mono },
		"Background": func() { style.Background = color.Black },
		"Text":       func() { style.Text = red },
		"Button":     func() { style.Button = color.White },
		"Accent":     func() { style.Accent = red },
	} {
		before := picture()
		change()
		if bytes.Equal(before.Pix, picture().Pix) {
			t.Errorf("%s changes nothing", name)
		}
	}
}

func TestOneScreenIsSwappedAndTheRestStay(t *testing.T) {
	s := newSite(t)
	h, pressed, focus := s.hand(withTouch), 0, 0
	h.overlay.toWindow.Scale(2, 2)
	h.app.Screens = map[Screen]Override[tally]{RoomScreen: {
		Edit: func(p Panel, _ *View[tally]) Panel {
			p.Choices = slices.DeleteFunc(p.Choices, func(c Choice) bool { return c.Phrase != "Join with a code" })
			p.Choices = append(p.Choices, Choice{Label: "Двое", Do: func() { pressed++ }, Enter: &session.Entry{Way: session.Queue, Text: "2v2"}})
			return p
		},
		Draw: func(_ *ebiten.Image, p Panel, _ *View[tally]) []image.Rectangle {
			focus = p.Focus
			return []image.Rectangle{image.Rect(0, 0, 50, 50), image.Rect(50, 0, 100, 50)}
		},
	}}
	room := func() {
		h.sees(RoomScreen)
		h.Draw(nil)
	}
	room()
	if area := h.overlay.shown[centreSlot].area; !area.Empty() || focus != -1 {
		t.Errorf("Play draws the screen too, at %v, and the focus is %d", area, focus)
	}
	h.act(gesture{keys: []ebiten.Key{ebiten.KeyA, ebiten.KeyF}})
	h.act(gesture{pointed: true, x: 49, y: 49})
	h.use("Back") // Play's own dialog

	h.device = withGamepad
	room()
	h.act(gesture{move: directions[1]})
	h.Draw(nil)
	h.act(gesture{confirm: true})
	h.sees(SearchScreen)
	if focus != 1 || pressed != 1 || h.launch.Entry.Text != "2v2" {
		t.Errorf("the focus was %d, Do ran %d times, and the entry is %+v", focus, pressed, h.launch.Entry)
	}
}

func TestPlayRefusesAStyleOrAScreenThatIsWrong(t *testing.T) {
	for want, app := range map[string]tallyApp{
		"leaves out {1}": {Style: &Style{Language: &words.Table{Phrases: map[string]string{"Room %s": "Sala"}}}},
		"App.Screens":    {Screens: map[Screen]Override[tally]{0: {}}},
	} {
		app.Controls, app.Draw = Keyboard(Keys[uint8]{}), func(*ebiten.Image, *View[tally]) {}
		if err := app.complete(tallyGame); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheCrashScreenHasTheGamesStyle(t *testing.T) {
	h := still(t, withTouch, View[tally]{})
	red := color.RGBA{0xff, 0, 0, 0xff}
	h.app.Style = &Style{Language: russian.Language, Background: red}
	w := &window{game: h.shell, interrupt: t.Context(), leave: func(error) {}}
	w.guard(func() { panic("ой") })
	if err := w.Update(); err != nil {
		t.Fatal(err)
	}
	screen, area := w.game.(*crash), image.Rect(0, 0, 320, 568)
	title, lines := crashText(screen.style.language(), screen.err, "/a/b")
	if said := notWords.ReplaceAllString(title+strings.Join(lines, " "), ""); latin.MatchString(said) {
		t.Errorf("not all is translated in %q", said)
	}
	if picture := screen.render(area, 480); picture.RGBAAt(0, 479) != red || picture.RGBAAt(0, 480) == red {
		t.Errorf("the screen is %v, and its button %v", picture.At(0, 479), picture.At(0, 480))
	}
}
