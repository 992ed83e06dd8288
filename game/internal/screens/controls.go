package screens

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/ebitenrun"
)

// actions are the buttons, in the order of a layout's keys.
var actions = [...]struct {
	button       rules.Input
	brief, label string
}{
	{rules.Left, "left", "Run left"},
	{rules.Right, "right", "Run right"},
	{rules.Jump, "jump", "Jump, double jump"},
	{rules.Down, "drop", "Drop"},
	{rules.Light, "attack", "Light attack"},
	{rules.Heavy, "heavy", "Heavy (hold to charge)"},
	{rules.Skill1, "skill 1", "Skill 1"},
	{rules.Skill2, "skill 2", "Skill 2"},
	{rules.Ultimate, "ultimate", "Ultimate"},
	{rules.Block, "block", "Block"},
	{rules.Dodge, "dodge", "Dodge"},
}

// layout is one player's part of the keyboard.
type layout struct {
	byAction [len(actions)][]ebiten.Key
	keys     ebitenrun.Keys[rules.Input]
}

func newLayout(byAction [len(actions)][]ebiten.Key) layout {
	l := layout{byAction, ebitenrun.Keys[rules.Input]{}}
	for i, keys := range byAction {
		for _, key := range keys {
			l.keys[key] = actions[i].button
		}
	}
	return l
}

var (
	soloLayouts = [...]layout{newLayout([...][]ebiten.Key{
		{ebiten.KeyA, ebiten.KeyArrowLeft}, {ebiten.KeyD, ebiten.KeyArrowRight},
		{ebiten.KeyW, ebiten.KeyArrowUp, ebiten.KeySpace}, {ebiten.KeyS, ebiten.KeyArrowDown},
		{ebiten.KeyJ}, {ebiten.KeyK}, {ebiten.KeyL}, {ebiten.KeyI}, {ebiten.KeyO}, {ebiten.KeyU}, {ebiten.KeyH},
	})}
	sharedLayouts = [...]layout{
		newLayout([...][]ebiten.Key{
			{ebiten.KeyA}, {ebiten.KeyD}, {ebiten.KeyW}, {ebiten.KeyS},
			{ebiten.KeyC}, {ebiten.KeyV}, {ebiten.KeyB}, {ebiten.KeyG}, {ebiten.KeyH}, {ebiten.KeyF}, {ebiten.KeyX},
		}),
		newLayout([...][]ebiten.Key{
			{ebiten.KeyArrowLeft}, {ebiten.KeyArrowRight}, {ebiten.KeyArrowUp}, {ebiten.KeyArrowDown},
			{ebiten.KeyJ}, {ebiten.KeyK}, {ebiten.KeyL}, {ebiten.KeyI}, {ebiten.KeyO}, {ebiten.KeyU}, {ebiten.KeyM},
		}),
	}
)

func layoutsFor(players int) []layout {
	if players > 1 {
		return sharedLayouts[:]
	}
	return soloLayouts[:]
}

// buttons returns what one of the players at this machine holds, and has pressed
// since the last frame.
func (a *App) buttons(player, players int) (held, pressed rules.Input) {
	if layouts := layoutsFor(players); player < len(layouts) {
		return layouts[player].keys.Read()
	}
	return 0, 0
}

// keyNames caches what is printed on each key, which the system is slow to say.
var keyNames = map[ebiten.Key]string{
	ebiten.KeyArrowLeft: "←", ebiten.KeyArrowRight: "→", ebiten.KeyArrowUp: "↑", ebiten.KeyArrowDown: "↓",
	ebiten.KeySpace: "Space",
}

func keyName(key ebiten.Key) string {
	if keyNames[key] == "" {
		if keyNames[key] = strings.ToUpper(ebiten.KeyName(key)); keyNames[key] == "" {
			keyNames[key] = key.String()
		}
	}
	return keyNames[key]
}

// controlsSize is the size of the card that drawControls draws.
var controlsSize = paint.V(370, 342)

func (a *App) drawControls(s *ui.Sheet, corner paint.Vec, players int) {
	s.Panel(corner, controlsSize)
	s.Say("Controls", corner.Add(paint.V(22, 28)), ui.Tinted(ui.Strong, paint.Gold))
	const firstColumn, columnWidth = 222, 72
	for i, action := range actions {
		s.Text(action.label, corner.Add(paint.V(22, 62+26*float32(i))), ui.Tinted(ui.Small, paint.Paper))
	}
	for column, l := range layoutsFor(players) {
		x := firstColumn + columnWidth*float32(column)
		if players > 1 {
			s.Say([...]string{"Left", "Right"}[column], corner.Add(paint.V(x+13, 28)), ui.Centred(ui.Small))
		}
		for i, keys := range l.byAction {
			at := corner.Add(paint.V(x, 62+26*float32(i)))
			for _, key := range keys {
				at.X += drawKey(s, keyName(key), at) + 6
			}
		}
	}
}

// drawKey draws a key cap from the middle of its left edge, and returns its width.
func drawKey(s *ui.Sheet, name string, at paint.Vec) float32 {
	style := paint.Style{Font: paint.Bold, Size: 15, Color: paint.Ink, Align: paint.Centre}
	width := max(s.TextWidth(name, style)+12, 26)
	s.RoundRect(at.Add(paint.V(0, -10)), paint.V(width, 23), 5, paint.Paper.Mix(paint.Ink, 0.45))
	s.RoundRect(at.Add(paint.V(0, -12)), paint.V(width, 22), 5, paint.Paper)
	s.Text(name, at.Add(paint.V(width/2, -1)), style)
	return width
}

// lesson is the controls in one line, for a player who came by a link and has
// not seen the title.
func (a *App) lesson(players int) string {
	if players > 1 {
		return "Esc shows each player's keys"
	}
	var parts []string
	for i, action := range actions {
		parts = append(parts, keyName(soloLayouts[0].byAction[i][0])+" "+action.brief)
	}
	return strings.Join(append(parts, "Esc menu"), "  ·  ")
}
