package ebitenrun

import (
	"image"
	"image/color"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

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

// crashText tells the player of a panic, and where its replay is, if there is one.
func crashText(l words.Language, err error, place string) (title string, lines []string) {
	details := "The log has the details. The replay is saved as"
	if place == "" {
		details = "The log has the details."
	} else if runtime.GOOS == "js" {
		details = "The console has the details. The replay is saved as"
	}
	return l.Translate("The game has a bug"), []string{explain(l, err), l.Translate(details), place}
}

// readingTime keeps the presses and taps that were meant for the game from dismissing its crash.
const readingTime = 2 * time.Second

// crash is the screen that stands in for a game whose own Update, Draw or Layout has
// panicked, since nothing more of that game can be trusted.
//
// It has one button, along the foot. It does without the overlay, which every game with screens
// of its own would otherwise carry in its page.
type crash struct {
	err   error
	style *Style
	since time.Time

	place string        // of the replay
	footY int           // where the button starts, in the game's pixels
	image *ebiten.Image // nil if stale
}

// button returns what the button does: a page's player cannot reach the replay otherwise.
func (c *crash) button() (key ebiten.Key, phrase string) {
	if runtime.GOOS == "js" && c.place != "" {
		return ebiten.KeyD, "Download the replay"
	}
	return ebiten.KeyQ, "Quit"
}

func (c *crash) Update() error {
	source := newestReplay.Load()
	if source != nil && source.place() != c.place {
		c.place, c.image = source.place(), nil
	}
	_, y := ebiten.CursorPosition()
	pressed := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && y >= c.footY
	for _, id := range inpututil.AppendJustPressedTouchIDs(nil) {
		_, y := ebiten.TouchPosition(id)
		pressed = pressed || y >= c.footY
	}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		pressed = pressed || justPressed(id, ebiten.StandardGamepadButtonRightBottom) && ebiten.IsFocused()
	}
	switch key, _ := c.button(); {
	case !inpututil.IsKeyJustPressed(key) && (!pressed || time.Since(c.since) < readingTime):
	case key == ebiten.KeyQ:
		return ebiten.Termination
	default:
		download(session.NamedFile(source.game, c.place))
	}
	return nil
}

func (c *crash) Draw(screen *ebiten.Image) { screen.Clear() }

// Layout makes the game's pixels device-independent ones.
func (c *crash) Layout(width, height int) (int, int) {
	c.footY = height - 2*touchTarget
	return width, height
}

func (c *crash) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, _ ebiten.GeoM) {
	if area := screen.Bounds(); c.image == nil || c.image.Bounds() != area {
		c.image = upload(c.render(area, area.Dy()*c.footY/offscreen.Bounds().Dy()))
	}
	screen.Clear()
	screen.DrawImage(c.image, nil)
}

func (c *crash) render(area image.Rectangle, foot int) *image.RGBA {
	l, look, picture := c.style.language(), c.style.look(), image.NewRGBA(area)
	em := max(min(area.Dx(), area.Dy())/26, leastEm)
	y := em
	write := func(text string, size int, ink color.RGBA64) {
		face := faceOf(look.font, size)
		for _, row := range wrap(face, text, area.Dx()-2*em) {
			y += size * 3 / 2
			drawText(picture, face, row, image.Pt((area.Dx()-widthOf(face, row))/2, y), ink)
		}
	}
	fill(picture, area, look.background)
	title, lines := crashText(l, c.err, c.place)
	write(title, em*7/4, look.text)
	for _, line := range lines {
		write(line, em, look.text)
	}
	key, phrase := c.button()
	area.Min.Y, y = foot, (foot+area.Max.Y)/2-em*7/6
	fill(picture, area, look.button)
	write(l.Translate(phrase)+" ("+key.String()+")", em, look.accent)
	return picture
}
