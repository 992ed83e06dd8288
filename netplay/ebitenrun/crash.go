package ebitenrun

import (
	"runtime"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words"
)

// replaySource says where a session's replay is, or "" while there is none.
type replaySource struct {
	game  string
	place func() string
}

// newestReplay is that of the last session that records, for a panic that belongs to no session.
var newestReplay atomic.Pointer[replaySource]

// crashPanel tells the player of a panic, and where its replay is, if there is one.
func crashPanel(l *words.Language, err error, place string) Panel {
	p := Panel{screen: ErrorScreen, Title: l.Sprintf("The game has a bug"), Lines: []string{explain(l, err)}}
	switch {
	case place == "":
		p.Lines = append(p.Lines, l.Sprintf("The log has the details."))
	case runtime.GOOS == "js":
		p.Lines = append(p.Lines, l.Sprintf("The console has the details. The replay is saved as"), place)
		p.Choices = []Choice{offer("Download the replay", downloadReplay, ebiten.KeyD)}
	default:
		p.Lines = append(p.Lines, l.Sprintf("The log has the details. The replay is saved as"), place)
	}
	return p
}

// crash is the screen that stands in for a game whose own Update, Draw or Layout has
// panicked, since nothing more of that game can be trusted.
type crash struct {
	err      error
	style    *Style
	gestures gestures
	overlay  overlay
}

func (c *crash) Update() error {
	var game, place string
	if source := newestReplay.Load(); source != nil {
		game, place = source.game, source.place()
	}
	g := c.gestures.read()
	switch chosen, _ := c.overlay.choose(&g); chosen.action {
	case downloadReplay:
		download(session.NamedFile(game, place))
	case quit:
		return ebiten.Termination
	}
	shown := crashPanel(c.style.language(), c.err, place)
	shown.Choices = append(shown.Choices, offer("Quit", quit, ebiten.KeyQ))
	shown.label(c.style.language())
	c.overlay.show(&panels{centreSlot: shown})
	return nil
}

func (c *crash) Draw(screen *ebiten.Image) { screen.Clear() }

func (c *crash) Layout(width, height int) (int, int) { return width, height }

func (c *crash) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, geoM ebiten.GeoM) {
	screen.Clear()
	c.overlay.draw(screen, geoM, c.style.look())
}
