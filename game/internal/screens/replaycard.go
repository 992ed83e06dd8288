package screens

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

func namedFile(name string) session.File { return session.NamedFile(rules.Name, name) }

// entry is a saved file.
type entry struct {
	file session.File
	summary
}

// summary is what the list says of a file.
type summary struct {
	read                        bool
	when, mode, players, length string
	flaw                        string // in a word
	why                         string // in a sentence
	report, unplayable          bool
}

// summarise waits for storage.
func summarise(file session.File) summary {
	r, err := file.Read()
	if err == nil && r.Game != rules.Name {
		err = fmt.Errorf("this is a replay of %q, not of Arena", r.Game)
	}
	if err != nil {
		return summary{read: true, flaw: "Unusable", why: sentence(err), unplayable: true}
	} else if r.Desync != nil {
		return summary{read: true, mode: "Desync report", report: true, unplayable: true}
	}
	s := summary{read: true, mode: "Unknown mode"}
	if !r.Began.IsZero() {
		s.when = r.Began.Local().Format("2006-01-02 15:04")
	}
	var frames sim.Frame
	for _, span := range r.Spans {
		frames += span.Last - span.First
	}
	s.length = clockText(frames)
	if options, err := rules.ParseOptions(r.Setup.Options); err == nil {
		mode := options.Mode.Table()
		roster := replayRoster(r, mode)
		s.mode, s.players = mode.Title, lineUp(r, mode, &roster)
	}
	if r.Damage != nil {
		s.flaw, s.why = "Not whole", sentence(r.Damage)+" It plays up to the damage."
	}
	return s
}

// lineUp names a replay's two sides or, where the AI only fills up, its people.
func lineUp(r *replay.Replay, mode *rules.Mode, roster *draw.Roster) string {
	var sides [rules.Teams][]string
	if mode.Fill > 0 {
		for seat := range (peopleOf(r) & listedSeats(mode)).All() {
			sides[0] = append(sides[0], roster.Names[seat])
		}
		return strings.Join(sides[0], ", ")
	}
	for seat, name := range roster.Names[:mode.Seats] {
		sides[mode.Teams[seat]] = append(sides[mode.Teams[seat]], name)
	}
	return strings.Join(sides[0], ", ") + " v " + strings.Join(sides[1], ", ")
}

// reportCard is for the desync report of a running match.
func reportCard(n *nav, name string) screen {
	return newFileCard(n, &entry{namedFile(name), summary{report: true, unplayable: true}}, nil)
}

// reportText tells the player of a desync report, in one line.
func reportText() string {
	if inBrowser {
		return "A desync report is saved. Download it from the menu, or later under Replays."
	}
	return "A desync report is saved in " + session.SavedFolder(rules.Name)
}

// newFileCard offers what can be done with one file. With a nil remove, it cannot be deleted.
func newFileCard(n *nav, e *entry, remove func()) screen {
	return newForm(n, "file", func(*ui.Input) (items []ui.Item) {
		if !e.unplayable {
			items = append(items, n.closing("Watch", n.asking(replayRequest{file: e.file})))
		}
		if inBrowser {
			items = append(items, ui.Item{Label: "Download", Press: func() { n.jobs.download(e.file) }})
		}
		if remove != nil {
			sure := question{title: "Delete this file?", text: e.file.Name + " will be gone for good.", no: "Keep it", yes: "Delete", do: remove}
			items = append(items, n.closing("Delete", func() { sure.ask(n) }))
		}
		return append(items, n.closing("Back", nil))
	}, e.drawCard)
}

func (e *entry) drawCard(s *ui.Sheet, menu *ui.Menu) {
	s.Dim(0.6)
	if !e.report {
		text := cmp.Or(e.players, e.file.Name)
		if e.length != "" {
			text += "  ·  " + e.length
		}
		drawDialog(s, cmp.Or(e.mode, "Replay"), text, e.why, menu, 240)
		return
	}
	where := e.file.Name
	if !inBrowser {
		where += ", in " + session.SavedFolder(rules.Name)
	}
	drawDialog(s, "Desync report", "This game fell out of step with another. The file shows a developer why, with retick desync FILE.", where, menu, 240)
}
