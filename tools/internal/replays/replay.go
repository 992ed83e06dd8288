// Package replays holds the commands that read replays and desync reports. They
// describe any game's, and re-simulate Arena's.
package replays

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/game"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/report"
)

// Command is `retick replay`.
type Command struct {
	Info   info   `cmd:"" help:"Say what a replay holds."`
	Verify verify `cmd:"" help:"Re-simulate a replay of Arena against its checksums."`
	Dump   dump   `cmd:"" help:"List a replay's inputs and commands."`
}

type source struct {
	File string `arg:"" type:"path" help:"A .retick file."`
	JSON bool   `help:"Print one JSON object."`
}

func (s source) read() (*replay.Replay, error) {
	file, err := os.Open(s.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := replay.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	return r, nil
}

// summary is what every command's object says of a file.
type summary struct {
	report.Outcome
	Whole  bool   `json:"whole"`
	Damage string `json:"damage,omitempty"`
}

// summarise also tells a person of any damage. r may be nil.
func summarise(console *report.Console, r *replay.Replay, err error) summary {
	s := summary{Outcome: report.OutcomeOf(err), Whole: r != nil && r.Damage == nil}
	if r != nil && r.Damage != nil {
		s.Damage = r.Damage.Error()
		console.Note(fmt.Sprintf("This replay ends at frame %d: %s.", r.Last(), s.Damage))
	}
	return s
}

type info struct{ source }

type description struct {
	Game     string         `json:"game"`
	Revision uint32         `json:"revision"`
	TickRate int            `json:"tick_rate"`
	Seed     uint64         `json:"seed,string"`
	Seats    int            `json:"seats"`
	Options  string         `json:"options"`
	Began    time.Time      `json:"began,omitzero"`
	Names    []string       `json:"names"`
	Frame    sim.Frame      `json:"frame"`
	Spans    [][2]sim.Frame `json:"spans"`
	Resyncs  []sim.Frame    `json:"resyncs"`
	Changes  []change       `json:"absences"`
}

// change is the seats that have no player from a frame on.
type change struct {
	Frame  sim.Frame `json:"frame"`
	Absent []int     `json:"absent"`
}

func numbers(seats sim.SeatSet) []int {
	list := []int{}
	for seat := range seats.All() {
		list = append(list, int(seat))
	}
	return list
}

func describe(r *replay.Replay) *description {
	d := &description{
		r.Game, r.Revision, r.TickRate, r.Setup.Seed, r.Setup.Seats, r.Setup.Options, r.Began,
		append([]string{}, r.Names...), r.Last(), nil, append([]sim.Frame{}, r.Resyncs...), []change{},
	}
	for _, span := range r.Spans {
		d.Spans = append(d.Spans, [2]sim.Frame{span.First, span.Last})
	}
	var absent sim.SeatSet
	for run := range r.Runs() {
		if run.Absent != absent {
			absent, d.Changes = run.Absent, append(d.Changes, change{run.Frame, numbers(run.Absent)})
		}
	}
	return d
}

func (c *info) Run(console *report.Console) error {
	r, err := c.read()
	var d *description
	if err == nil {
		d = describe(r)
	}
	if s := summarise(console, r, err); c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			summary
			*description
		}{s, d}))
	} else if err != nil {
		return err
	}
	// Quoting keeps a file's text from steering the terminal.
	line := func(label, format string, values ...any) {
		fmt.Fprintf(console.Out, "%-9s %s\n", label, fmt.Sprintf(format, values...))
	}
	line("game", "%q, revision %d, %d ticks a second", d.Game, d.Revision, d.TickRate)
	line("setup", "%d seats, seed %d, options %q", d.Seats, d.Seed, d.Options)
	if !d.Began.IsZero() {
		line("began", "%s", d.Began.Local().Format(time.DateTime))
	}
	if len(d.Names) > 0 {
		line("players", "%q", d.Names)
	}
	for _, span := range r.Spans {
		line("frames", "%d to %d (%v)", span.First, span.Last, (time.Duration(span.Last-span.First) * time.Second / time.Duration(r.TickRate)).Round(time.Second/10))
	}
	for _, c := range d.Changes {
		if len(c.Absent) == 0 {
			line("absent", "no seat from frame %d", c.Frame)
		} else {
			line("absent", "seats %v from frame %d", c.Absent, c.Frame)
		}
	}
	for _, frame := range d.Resyncs {
		line("resync", "at frame %d", frame)
	}
	if r.Desync != nil {
		line("desync", "at frame %d: see retick desync", r.Desync.Frame)
	}
	return nil
}

type verify struct{ source }

// notOurs says how another game's file is re-simulated, or is nil for Arena's.
func notOurs(r *replay.Replay, flag, call string) error {
	if r.Game == game.New().Name {
		return nil
	}
	return fmt.Errorf("only the game %q can re-simulate this: run it with %s FILE, or call %s", r.Game, flag, call)
}

// Run runs the command. A damaged file holds if what is whole of it does.
func (c *verify) Run(ctx context.Context, console *report.Console) error {
	var verdict replay.Verdict
	r, err := c.read()
	if err == nil {
		err = notOurs(r, "--replay", "replay.Verify")
	}
	if err == nil {
		verdict, err = replay.Verify(ctx, game.New(), r)
		err = errors.Join(err, verdict.Mismatch)
	}
	for _, frame := range verdict.Adopted {
		console.Note(fmt.Sprintf("At frame %d the match adopted a state that its inputs do not lead to.", frame))
	}
	if s := summarise(console, r, err); c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			summary
			Frame   sim.Frame `json:"frame"`
			Hash    string    `json:"hash"`
			Checked int       `json:"checksums"`
		}{s, verdict.Frame, report.Hash(verdict.Hash), verdict.Checked}))
	}
	if err != nil {
		return err
	}
	conclusion := fmt.Sprintf("ok: all %d recorded checksums agree", verdict.Checked)
	if verdict.Checked == 0 {
		conclusion = "it plays, but holds no checksum to compare with"
	}
	fmt.Fprintf(console.Out, "frame  %d\nhash   %s\n%s\n", verdict.Frame, report.Hash(verdict.Hash), conclusion)
	return nil
}

type dump struct{ source }

type row struct {
	change
	Steps  int      `json:"steps"`
	Inputs []string `json:"inputs"`
	// Commands holds those of the first step.
	Commands []command `json:"commands,omitempty"`
}

type command struct {
	Seat sim.Seat `json:"seat"`
	Name string   `json:"name"`
	Data string   `json:"data"` // packed, in hex
}

func (c *dump) Run(console *report.Console) error {
	rows := []row{}
	r, err := c.read()
	if err == nil {
		for run := range r.Runs() {
			next := row{change{run.Frame, numbers(run.Absent)}, run.Steps, nil, nil}
			for _, c := range run.Commands {
				next.Commands = append(next.Commands, command{c.Seat, c.Name, hex.EncodeToString([]byte(c.Data))})
			}
			for _, input := range run.Inputs {
				next.Inputs = append(next.Inputs, r.FormatInput(input))
			}
			if n := len(rows) - 1; n >= 0 && rows[n].continuesAs(next) {
				rows[n].Steps += next.Steps
			} else {
				rows = append(rows, next)
			}
		}
	}
	if s := summarise(console, r, err); c.JSON {
		return errors.Join(err, report.JSON(console, struct {
			summary
			Runs []row `json:"runs"`
		}{s, rows}))
	} else if err != nil {
		return err
	}
	out := bufio.NewWriter(console.Out)
	fmt.Fprint(out, "frame\tsteps")
	for seat := range r.Setup.Seats {
		fmt.Fprint(out, "\tseat "+strconv.Itoa(seat))
	}
	for _, row := range rows {
		for _, seat := range row.Absent {
			row.Inputs[seat] = "absent"
		}
		for _, c := range row.Commands {
			row.Inputs[c.Seat] += fmt.Sprintf(" %q(%s)", c.Name, c.Data)
		}
		fmt.Fprintf(out, "\n%d\t%d\t%s", row.Frame, row.Steps, strings.Join(row.Inputs, "\t"))
	}
	fmt.Fprintln(out)
	return out.Flush()
}

func (r row) continuesAs(next row) bool {
	return next.Commands == nil && r.Frame+sim.Frame(r.Steps) == next.Frame && slices.Equal(r.Absent, next.Absent) && slices.Equal(r.Inputs, next.Inputs)
}
