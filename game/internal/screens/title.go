package screens

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/sim"
)

type title struct {
	nav      *nav
	controls *controls.Controls
	recovery *recovery
	local    screen // keeps its choices from match to match
	menu     ui.Menu
	top      float32 // of the menu
}

func (t *title) name() string { return "title" }

func (t *title) update(in *ui.Input) {
	n, easy := t.nav, rules.ModeID(0).Defaults()
	setLevel(&easy, rules.Easy)
	items := append([]ui.Item{
		{Label: "Play a bot", Hint: "Pick a hero and duel an easy opponent.", Press: n.asking(offlineRequest{easy, sim.SeatsOf(0)})},
		{Label: "Survival", Hint: "Hold out against waves, or be the last one standing.", Press: func() { n.push(newSurvival(n)) }},
		{Label: "Local match", Hint: "Any mode, with a person or the AI in each seat.", Press: func() { n.push(t.local) }},
		{Label: "Practice", Hint: "Try the heroes, and see rollback at work.", Press: n.asking(toPractice)},
		{Label: "Play online", Hint: "Find a match, or create, join or watch a room.", Press: n.asking(toOnline)},
		{Label: "Open world", Hint: "Hunt monsters online with up to 39 others.", Press: n.asking(toWorldGate)},
		{Label: "Replays", Hint: "Watch your matches again.", Press: func() { n.push(newReplays(n)) }},
		{Label: "Settings", Press: n.asking(toSettings)},
	}, recoveryOffer(n, t.recovery, false)...)
	if !inBrowser {
		items = append(items, ui.Item{Label: "Quit", Press: n.asking(outOfGame)})
	}
	const rows, pitch, foot = 10, 46, ui.Height - 38
	t.menu.Rows, t.top = rows, float32(foot-pitch*min(len(items), rows))
	n.run(&t.menu, in, nil, items...)
}

func (t *title) draw(s *ui.Sheet) {
	const left, width = 90, 350
	right := ui.Width - left - controlsSize.X
	middle := right + controlsSize.X/2
	s.Say("ARENA", paint.V(middle, 76), paint.Style{Font: paint.Display, Size: 96, Color: paint.Gold, Align: paint.Centre, Shadow: paint.Ink})
	s.Say("A fighting game on Retick rollback netcode", paint.V(middle, 130), ui.Centred(ui.Small))
	t.menu.Draw(s, paint.V(left, t.top), width)
	drawControls(s, t.controls, paint.V(right, 156), 1)
}

// newSurvival starts either mode with AI company, and no more questions.
func newSurvival(n *nav) screen {
	start := func(id rules.ModeID, level rules.LevelID) ui.Item {
		options := id.Defaults()
		setLevel(&options, level)
		return ui.Item{Label: id.Table().Title, Hint: id.Table().About, Press: n.asking(offlineRequest{options, sim.SeatsOf(0)})}
	}
	items := []ui.Item{
		start(rules.WavesMode, rules.Normal), start(rules.LastMode, rules.Easy),
		{Label: "With friends", Hint: "Create a room, and choose either as its mode.", Press: n.asking(toOnline)}, n.closing("Back", nil),
	}
	return newForm(n, "survival", func(*ui.Input) []ui.Item { return items }, func(s *ui.Sheet, menu *ui.Menu) { drawForm(s, "Survival", menu) })
}
