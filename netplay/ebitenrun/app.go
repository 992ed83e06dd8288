package ebitenrun

import (
	"cmp"
	"errors"
	"flag"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// App is what [Play] needs besides the rules. Controls and Draw are required.
type App[S any, I, E comparable] struct {
	// Title is the window's. Empty means the game's name.
	Title string
	// Width and Height are the size of the image that Draw gets, which is scaled
	// to fit the window. 0 means 640 and 480.
	Width, Height int
	// Seats is the number of players in a match. 0 means 2.
	Seats int
	// Ladder names the server's ranked queue for this game, if it has one.
	Ladder string
	// NoForfeit suits rules that deal with [sim.Tick.Absent] themselves, as by giving the
	// seat to a bot. Otherwise, in a game with a Result, a player who leaves cannot win,
	// and the last machine in the match does.
	NoForfeit bool
	// Launch holds the flags' defaults, such as the Server that a release uses.
	Launch Launch
	// Options becomes the [sim.Setup]'s, unless the flag --create gives others.
	Options string
	// RunOptions go to [ebiten.RunGameWithOptions], and may be nil.
	RunOptions *ebiten.RunGameOptions

	// Style, unless nil, replaces the words, the font or the colours of Play's screens.
	Style *Style
	// Screens changes or replaces any of those screens, and leaves the rest.
	Screens map[Screen]Override[S]

	Controls Controls[I]
	// Draw draws a match. It is called once a display frame while the view has states.
	Draw func(screen *ebiten.Image, v *View[S])
	// Effect is called once for each effect that the rules emit, however often its
	// tick is re-simulated. It runs between Draws, and may be nil.
	Effect func(E)
	// EffectStage, unless nil, hears of each effect twice under one ID: as it starts, and then
	// as confirmed or, if it was a wrong prediction, as cancelled. Stop its sound then. One
	// that is still open when its match is left is cancelled. It runs between Draws.
	EffectStage func(rollback.Effect[E])

	// Update, unless nil, is called once a display frame while this machine plays and no panel
	// takes the keys. Read the menus of your game there, and send their commands for a seat
	// in v.Status.Local. An error from send means that nothing was sent.
	Update func(v *View[S], send func(sim.Seat, sim.Command) error)
	// PlayerSetup, unless nil, returns a value of Game.PlayerSetup for a person at this machine,
	// counted from 0. name is the launch's. It is asked once the flags are read, and then once a
	// display frame between matches. The next match takes the latest answer.
	PlayerSetup func(player int, name string) sim.Command
}

// complete fills in the defaults, and finds the mistakes that would otherwise show
// only once a second player had come.
func (a *App[S, I, E]) complete(game sim.Game[S, I, E]) error {
	a.Title, a.Seats = cmp.Or(a.Title, game.Name), cmp.Or(a.Seats, 2)
	a.Width, a.Height = cmp.Or(a.Width, 640), cmp.Or(a.Height, 480)
	switch {
	case a.Controls == nil || a.Controls.capacity() == 0:
		return errors.New("App.Controls is empty: use ebitenrun.Keyboard with a set of keys, or ebitenrun.Poll")
	case a.Draw == nil:
		return errors.New("App.Draw is nil: give it a function that draws the view")
	case a.Width < 0 || a.Height < 0:
		return fmt.Errorf("App.Width and Height are %d and %d: give a size in pixels", a.Width, a.Height)
	case a.PlayerSetup != nil && game.PlayerSetup == nil:
		return errors.New("App.PlayerSetup needs Game.PlayerSetup, which says what kind of command it gives")
	case a.Ladder != "" && game.Result == nil:
		return errors.New("App.Ladder needs Game.Result, which says who has won")
	}
	for screen := range a.Screens {
		if screen == 0 || screen >= screenCount {
			return fmt.Errorf("App.Screens has the key %d: use a constant such as ebitenrun.RoomScreen", screen)
		}
	}
	// Naming words.Table here would link it into every game.
	if table, ok := a.Style.language().(interface{ Check() error }); ok {
		if err := table.Check(); err != nil {
			return fmt.Errorf("App.Style.Language: %w", err)
		}
	}
	_, badState := game.StateLayout()
	_, badInput := game.InputLayout()
	return cmp.Or(badState, badInput, game.Check(sim.Setup{Seats: a.Seats, Options: a.Options}))
}

func (s *shell[S, I, E]) parse(flags *flag.FlagSet) error {
	flags.BoolVar(&s.local, "local", false, "play on this machine alone, with no server")
	flags.StringVar(&s.load, "load", "", "go on with the match that was saved in this `FILE`")
	s.launch = s.app.Launch
	if err := s.launch.Parse(flags); err != nil {
		return err
	}
	return s.completeLaunch()
}

// completeLaunch fills in what the launch leaves to the App, and checks the two against each other.
func (s *shell[S, I, E]) completeLaunch() error {
	l, entry := &s.launch, &s.launch.Entry
	l.Name = cmp.Or(l.Name, l.Profile)
	s.spec = lobby.RoomSpec{Seats: s.app.Seats, Options: s.app.Options}
	switch entry.Way {
	case session.Create:
		s.spec.Options = cmp.Or(entry.Text, s.app.Options)
	case session.Ranked:
		entry.Text = cmp.Or(entry.Text, s.app.Ladder)
	}
	most := min(s.app.Controls.capacity(), s.app.Seats)
	switch {
	case entry.Way == session.Ranked && entry.Text == "":
		return errors.New("ranked needs the name of a queue")
	case l.LocalPlayers > most:
		return fmt.Errorf("players is %d: at most %d can share this machine", l.LocalPlayers, most)
	case s.load != "" && entry.Way != session.Create:
		return errors.New("load opens a new room, so it does not go with join, watch, queue or replay")
	case s.local && entry.Way != session.Create:
		return errors.New("give only one of local, join, watch, queue and replay")
	}
	return s.game.Check(sim.Setup{Seats: s.spec.Seats, Options: s.spec.Options})
}
