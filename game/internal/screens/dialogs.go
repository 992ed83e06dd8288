package screens

import (
	"strings"

	"github.com/retick/retick/game/internal/ui"
)

// question asks before something that cannot be undone.
type question struct {
	app                  *App
	menu                 ui.Menu
	title, text, no, yes string
	do                   func()
	stands               func() bool // false once there is nothing left to ask
}

func (q *question) name() string { return "question" }

func (q *question) update(in *ui.Input) {
	a := q.app
	if !q.stands() {
		a.back()
		return
	}
	a.run(&q.menu, in, a.back, ui.Item{Label: q.no, Press: a.back}, ui.Item{Label: q.yes, Press: func() {
		a.back()
		q.do()
	}})
}

func (q *question) draw(s *ui.Sheet) {
	s.Dim(0.6)
	drawDialog(s, q.title, q.text, "", &q.menu, 240)
}

// renaming asks for another name, when a room already has the player's. The new
// one lasts for the run, since the clash is often with a second window.
type renaming struct {
	app   *App
	menu  ui.Menu
	field ui.Field
	taken string
	enter func(name string)
}

func (r *renaming) name() string { return "rename" }

func (r *renaming) update(in *ui.Input) {
	a := r.app
	retry := func() {
		a.launch.Name = strings.TrimSpace(r.field.Text)
		a.back()
		r.enter(a.launch.Name)
	}
	a.run(&r.menu, in, a.back,
		ui.Item{Label: "Name", Field: &r.field, Press: retry},
		ui.Item{Label: "Try again", Press: retry},
		ui.Item{Label: "Back", Press: a.back},
	)
}

func (r *renaming) draw(s *ui.Sheet) {
	drawDialog(s, "Name taken", "Someone in that room is already called "+r.taken+". Choose another name.", "", &r.menu, 440)
}
