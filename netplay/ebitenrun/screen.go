package ebitenrun

import (
	"image"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/sim"
)

// Screen names one of [Play]'s screens.
type Screen uint8

// At most one of these is in the middle of the window.
const (
	ConnectingScreen    Screen = iota + 1 // reaching the server or the other players, or loading a file
	RoomScreen                            // waiting for players, with the other ways to play
	SearchScreen                          // in a queue
	JoinScreen                            // typing a room's code
	PassphraseScreen                      // typing a locked room's passphrase
	MenuScreen                            // the question whether to leave a match
	PauseScreen                           // a pause that all have agreed to
	ResultScreen                          // who won, and the rematch
	RecoveryScreen                        // the profile's recovery code
	RecoveryEntryScreen                   // typing another one
	ErrorScreen                           // why the session is over

	// These lie at its edges.

	BannerScreen // notices during play
	ButtonScreen // the button that opens the menu
	ReplayScreen // a replay's controls
	StatsScreen  // the figures of F3, or a replay's frame and speed

	screenCount
)

// Override changes or replaces one of [Play]'s screens. Either function may be nil. Each is called
// once a display frame while that screen shows, when the view may have no states.
type Override[S any] struct {
	// Edit returns the panel to show in place of Play's. It can change the words, and drop,
	// reorder or add choices. The zero Panel shows nothing.
	Edit func(p Panel, v *View[S]) Panel
	// Draw draws the panel in Play's place, over the game's drawing. It returns where on that image
	// it has put each choice, and Play goes on reading the keys, the mouse, touch and gamepads.
	Draw func(screen *ebiten.Image, p Panel, v *View[S]) []image.Rectangle
}

// Panel is what a screen says, in the [Style]'s language, and what the player may answer.
type Panel struct {
	Title   string
	Lines   []string
	Choices []Choice
	// Focus is for [Override.Draw]. It is the index of the choice that a gamepad is on, or -1.
	Focus int
	// Winners comes with the ResultScreen. Unlike the rules' result, it takes forfeits into account.
	Winners sim.SeatSet

	screen Screen
}

// Choice is made with one of its keys, a click, a tap or a gamepad.
type Choice struct {
	Label string
	// Phrase is the English label of one of Play's choices, by which to tell it in any language.
	Phrase string
	// Keys may be empty. The first is shown beside the label. A gamepad's B and Start count as Escape.
	Keys []ebiten.Key

	// Do, unless nil, is called when the choice is made.
	Do func()
	// Enter, unless nil, then leaves the session for that room, queue or replay. The text of
	// [session.Create], unless empty, becomes the options of this room and of later ones.
	Enter *session.Entry

	action action
	hint   string // names the key or the button that makes it at once, if the player has one
}

// action is what one of Play's own choices asks of the shell.
type action uint8

const (
	nothing action = iota
	exit
	startAgain
	newRoom
	findCasual
	findRanked
	playHere
	watchReplay
	downloadReplay
	backToRoom
	stopSittingOut
	copyInvitation
	typeRoomCode
	typeRecoveryCode
	typePassphrase
	showRecoveryCode
	typeCharacter // the choice's Phrase
	typeSpace
	eraseCharacter
	useTypedCode
	pasteCode
	copyCode
	closeDialog
	togglePause
	saveMatch
	loadNewest

	// These are a viewer's.
	toggleReplay
	skipBack
	skipOn
	stepBack
	stepOn
	slower
	faster
)

// offer returns one of Play's choices. It has no label until [Panel.label].
// A copy of it at each call would add kilobytes to every page, as would one of add or say.
//
//go:noinline
func offer(phrase string, a action, keys ...ebiten.Key) Choice {
	return Choice{Phrase: phrase, Keys: keys, action: a}
}

//go:noinline
func (p *Panel) add(when bool, c Choice) {
	if when {
		p.Choices = append(p.Choices, c)
	}
}

//go:noinline
func (p *Panel) say(when bool, line string) {
	if when {
		p.Lines = append(p.Lines, line)
	}
}

func (p *Panel) label(l words.Language) {
	for i := range p.Choices {
		p.Choices[i].Label = l.Translate(p.Choices[i].Phrase)
	}
}

func (p *Panel) hint(l words.Language, using device) {
	for i := range p.Choices {
		c := &p.Choices[i]
		switch {
		case using == withGamepad && c.action == exit && p.screen == ButtonScreen:
			c.hint = l.Translate("Start")
		case using != withGamepad && using != withTouch && len(c.Keys) > 0:
			c.hint = l.Translate(strings.TrimPrefix(c.Keys[0].String(), "Arrow"))
		default:
			c.hint = ""
		}
	}
}

func (p *Panel) empty() bool { return p.Title == "" && len(p.Lines) == 0 && len(p.Choices) == 0 }

// sameAs reports whether two choices do the same thing, whatever they say now.
func (c Choice) sameAs(other Choice) bool {
	return c.action == other.action && (c.action != nothing && c.action != typeCharacter || c.Label == other.Label)
}

func (c Choice) looksLike(other Choice) bool {
	return c.action == other.action && c.Label == other.Label && c.hint == other.hint
}
