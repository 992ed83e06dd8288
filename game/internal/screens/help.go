package screens

import (
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
)

// capsOf returns the names of all that a player can press for one of the actions.
func capsOf(c *controls.Controls, action, player, players int) (names []string) {
	switch c.DeviceOf(player, players) {
	case ui.Gamepad:
		return []string{c.Pad.Of(action).Name()}
	case ui.Touch:
		return []string{controls.TouchName(controls.Actions[action].Button)}
	}
	for _, key := range c.Keys[controls.LayoutOf(player, players)][action] {
		names = append(names, controls.KeyName(key))
	}
	return names
}

// capOf returns the name of what a player presses for a button.
func capOf(c *controls.Controls, button rules.Input, player, players int) string {
	action := slices.IndexFunc(controls.Actions[:], func(action controls.Action) bool { return action.Button == button })
	return capsOf(c, action, player, players)[0]
}

var deviceNames = [...]string{ui.Keyboard: "Keys", ui.Gamepad: "Pad", ui.Touch: "Touch"}

// touchTips stand in for the list of buttons, which on a touch screen name themselves.
var touchTips = [...]struct{ heading, text string }{
	{"Left thumb", "Drag anywhere to run. Push up to jump, and down to drop."},
	{"Right thumb", "Tap the buttons, or slide between them. Hold Heavy to charge it."},
	{"Gold rings", "A skill is ready when its ring is full. So is Ult, your ultimate."},
}

// controlsSize is the size of the card that drawControls draws.
var controlsSize = paint.V(370, 342)

func drawControls(s *ui.Sheet, c *controls.Controls, corner paint.Vec, players int) {
	const firstColumn, columnWidth, firstRow, pitch = 212, 76, 62, 25.8
	s.Panel(corner, controlsSize)
	s.Say("Controls", corner.Add(paint.V(22, 28)), ui.Tinted(ui.Strong, paint.Gold))
	if players == 1 && c.Device == ui.Touch {
		for i, tip := range touchTips {
			at := corner.Add(paint.V(22, 70+94*float32(i)))
			s.Say(tip.heading, at, ui.Strong)
			s.Paragraph(tip.text, at.Add(paint.V(0, 26)), controlsSize.X-44, paint.Style{Size: 17, Color: ui.Small.Color})
		}
		return
	}
	for i, action := range controls.Actions {
		s.Text(action.Label, corner.Add(paint.V(22, firstRow+pitch*float32(i))), ui.Tinted(ui.Small, paint.Paper))
	}
	for player := range min(players, MaxPlayers) {
		x, heading := firstColumn+columnWidth*float32(player), deviceNames[c.DeviceOf(player, players)]
		if players > 1 {
			heading = [...]string{"1: ", "2: "}[player] + heading
		}
		s.Say(heading, corner.Add(paint.V(x, 28)), ui.Small)
		for i := range controls.Actions {
			at, names := corner.Add(paint.V(x, firstRow+pitch*float32(i))), capsOf(c, i, player, players)
			for n, name := range names {
				if n == 0 || players == 1 && at.X+s.TextWidth(name, capStyle)+20 < corner.X+controlsSize.X {
					at.X += drawKey(s, name, at) + 6
				}
			}
		}
	}
}

var capStyle = paint.Style{Font: paint.Bold, Size: 15, Color: paint.Ink, Align: paint.Centre}

// drawKey draws a key cap from the middle of its left edge, and returns its width.
func drawKey(s *ui.Sheet, name string, at paint.Vec) float32 {
	width := max(s.TextWidth(name, capStyle)+12, 26)
	s.RoundRect(at.Add(paint.V(0, -9)), paint.V(width, 21), 5, paint.Paper.Mix(paint.Ink, 0.45))
	s.RoundRect(at.Add(paint.V(0, -11)), paint.V(width, 20), 5, paint.Paper)
	s.Text(name, at.Add(paint.V(width/2, -1)), capStyle)
	return width
}

// lessonParts groups the buttons, so that the lesson fits the page.
var lessonParts = [...]struct {
	what    string
	buttons []rules.Input
}{
	{"run", []rules.Input{rules.Left, rules.Right}}, {"jump", []rules.Input{rules.Jump}},
	{"attack", []rules.Input{rules.Light}}, {"heavy", []rules.Input{rules.Heavy}},
	{"skills", []rules.Input{rules.Skill1, rules.Skill2}}, {"ultimate", []rules.Input{rules.Ultimate}},
	{"block", []rules.Input{rules.Block}}, {"dodge", []rules.Input{rules.Dodge}},
}

// lesson is the controls in one line, for a player who came by a link and has
// not seen the title.
func lesson(c *controls.Controls, players int, hasChat bool) string {
	escape := "Esc"
	switch c.Device {
	case ui.Touch:
		return "Drag on the left to move"
	case ui.Gamepad:
		escape = "Start"
	}
	if players > 1 {
		return escape + " shows each player's controls"
	}
	var line strings.Builder
	for _, part := range lessonParts {
		for _, button := range part.buttons {
			line.WriteString(capOf(c, button, 0, 1) + " ")
		}
		line.WriteString(part.what + "  ·  ")
	}
	if hasChat && c.Device == ui.Keyboard {
		line.WriteString("Enter chat  ·  ")
	}
	return line.String() + escape + " menu"
}

// choiceLesson says how to take an upgrade.
func choiceLesson(c *controls.Controls, players int) string {
	switch {
	case c.Device == ui.Touch:
		return "Drag on the left to choose, and tap Light to take it"
	case players > 1:
		return "Move to choose, and take it with a light attack"
	}
	return capOf(c, rules.Left, 0, 1) + " " + capOf(c, rules.Right, 0, 1) + " choose  ·  " + capOf(c, rules.Light, 0, 1) + " take it"
}

// specials are the moves that set a hero apart.
var specials = [...]struct {
	slot   rules.Slot
	button rules.Input
	label  string
}{
	{rules.SlotHeavy, rules.Heavy, "Heavy"},
	{rules.SlotSkill1, rules.Skill1, "Skill 1"},
	{rules.SlotSkill2, rules.Skill2, "Skill 2"},
	{rules.SlotUltimate, rules.Ultimate, "Ultimate"},
}

// drawMoves lists a hero's specials, with what one of the players here presses
// for each.
func drawMoves(s *ui.Sheet, c *controls.Controls, id rules.HeroID, player, players int, r area) {
	pitch := r.size.Y / float32(len(specials))
	for i, special := range specials {
		move, y, right := &id.Table().Moves[special.slot], pitch*(float32(i)+0.5), r.size.X
		s.Rect(r.at(0, y-pitch/2), paint.V(r.size.X, 1), paint.White.Fade(0.12))
		s.Say(move.Name, r.at(0, y-8), paint.Style{Font: paint.Bold, Size: 16, Color: paint.Paper})
		sayWithin(s, move.About, r.at(0, y+11), r.size.X, ui.Small)
		if players > 0 && c.DeviceOf(player, players) != ui.Touch {
			key := capOf(c, special.button, player, players)
			right -= max(s.TextWidth(key, capStyle)+12, 26)
			drawKey(s, key, r.at(right, y-7))
			right -= 8
		}
		s.Text(special.label, r.at(right, y-8), rightAligned(ui.Tinted(ui.Small, paint.Gold)))
	}
}

// menuCard is where a menu at the left has a card beside it.
var menuCard = areaAt(480, 84, 420, 372)

// drawMoveList draws the card of a player's hero.
func drawMoveList(s *ui.Sheet, c *controls.Controls, id rules.HeroID, player, players, team int) {
	p, hero := menuCard, id.Table()
	p.panel(s)
	draw.Face(&s.Canvas, id, team, p.at(48, 44), 28)
	s.Say(hero.Name, p.at(90, 32), paint.Style{Font: paint.Display, Size: 28, Color: paint.Paper})
	s.Say(hero.Role, p.at(90, 60), ui.Tinted(ui.Small, paint.Gold))
	s.Paragraph(hero.About, p.at(20, 96), p.size.X-40, ui.Tinted(ui.Small, paint.Paper))
	drawMoves(s, c, id, player, players, area{p.at(20, 136), paint.V(p.size.X-40, 196)})
	s.Text("Press light attack again for a chain of three.", p.at(20, 348), ui.Small)
}
