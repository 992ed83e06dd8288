// Package dev is the `retick dev` command. It builds a game, runs it, and does both
// again whenever its source is saved. The window is the game's own: see
// dev_parent.go in package ebitenrun for what the two agree on.
package dev

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/tools/internal/portable"
	"github.com/retick/retick/tools/internal/report"
)

// Command is `retick dev`.
type Command struct {
	Package string   `arg:"" optional:"" default:"." help:"The game's main package. Default: this folder."`
	Flags   []string `arg:"" optional:"" sep:"none" help:"After --, the game's own flags, such as --link rtt=200ms or --create MODE."`
	Tags    string   `placeholder:"TAG,..." help:"Build tags."`
}

// Validate lets the game's flags follow -- with no package before them.
func (c *Command) Validate() error {
	if strings.HasPrefix(c.Package, "-") {
		c.Package, c.Flags = ".", slices.Insert(c.Flags, 0, c.Package)
	}
	return nil
}

var errNoPlay = errors.New("the program does not call ebitenrun.Play, which opens the two players' window. " +
	"For a game with its own screens, write a second main package that gives Play the same rules and drawing, and name that. " +
	"If it does call Play, update Retick in its go.mod")

// pollTime is how often the source is looked at.
const pollTime = 250 * time.Millisecond

// loop owns the game's process. Invariant: at most one is running, and none once Run has returned.
type loop struct {
	*Command
	console *report.Console
	tool    portable.Go
	scratch string
	builds  int
	game    *process // or nil
}

// Run returns when the window is closed or ctx ends.
func (c *Command) Run(ctx context.Context, console *report.Console) error {
	scratch, err := os.MkdirTemp("", "retick-dev")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	l := &loop{Command: c, console: console, scratch: scratch}
	if info, err := os.Stat(c.Package); err == nil && info.IsDir() {
		l.tool.Dir, c.Package = c.Package, "." // it may be in another module than we are
	}
	defer func() { l.game.stop() }()
	for {
		source, err := l.rebuild(ctx)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		if saved, err := l.await(ctx, source); !saved {
			return err
		}
	}
}

// rebuild returns the source as it was before the build, so that a save during one starts
// the next. Its error is one that no edit to a game is likely to mend.
func (l *loop) rebuild(ctx context.Context) (*source, error) {
	l.console.Note("Building…")
	l.game.tell("Building…")
	began := time.Now()
	source, err := findSource(ctx, l.tool, l.Tags, l.Package)
	if err != nil && l.builds == 0 {
		return nil, err
	}
	l.builds++
	// Windows cannot replace a program that is running.
	program := filepath.Join(l.scratch, fmt.Sprint("game", l.builds, exeSuffix))
	sum, err := l.build(ctx, program)
	switch {
	case ctx.Err() != nil:
	case errors.Is(err, errNoPlay) && l.game == nil:
		return nil, err
	case err != nil:
		l.console.Note(fmt.Sprintf("%v\nThe build failed. Save a file to try again.", err))
		l.game.tell(fmt.Sprintf("The build failed, so this is the last good one.\n%v", err))
	case l.game != nil && l.game.sum == sum:
		l.console.Note("The program is as it was.")
		l.game.tell("")
		return source, os.Remove(program)
	default:
		l.game.stop()
		l.game, err = start(program, sum, l.Flags, l.tool.Dir, l.console)
		if err != nil {
			return nil, err
		}
		l.console.Note(fmt.Sprintf("Built in %.1f s. Save a file to rebuild; close the window or press Ctrl-C to stop.", time.Since(began).Seconds()))
	}
	return source, nil
}

func (l *loop) build(ctx context.Context, program string) (sum [sha256.Size]byte, err error) {
	var output bytes.Buffer
	tool := l.tool
	tool.Stderr = &output
	// With no debugging data it links sooner. Without an ID, equal programs are equal files.
	args := slices.Concat(tagFlags(l.Tags), []string{"-buildvcs=false", "-ldflags=-w -buildid=", "-o", program, "--", l.Package})
	line, err := tool.Prefer(ctx, "build", args...)
	if err == nil {
		err = line.Command(ctx).Run()
	}
	if err != nil {
		return sum, explain(&output, err)
	}
	code, err := os.ReadFile(program)
	if err == nil && !bytes.Contains(code, []byte(settingsVariable)) {
		err = errNoPlay
	}
	return sha256.Sum256(code), err
}

func tagFlags(tags string) []string {
	if tags == "" { // which would override GOFLAGS
		return nil
	}
	return []string{"-tags", tags}
}

// explain prefers what the go command said to its exit status.
func explain(output *bytes.Buffer, err error) error {
	var text strings.Builder
	for line := range strings.Lines(output.String()) {
		if !strings.HasPrefix(line, "# ") { // a package's name
			text.WriteString(line)
		}
	}
	if text.Len() == 0 {
		return err
	}
	return errors.New(strings.TrimSpace(text.String()))
}

// await reports true once the source has changed and is still again, since an editor
// may save in several steps.
func (l *loop) await(ctx context.Context, source *source) (saved bool, err error) {
	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for changed := false; ; {
		select {
		case <-ctx.Done():
			return false, nil
		case <-l.game.ended():
			status := l.game.stop()
			l.game = nil
			switch {
			case status == 0 || ctx.Err() != nil:
				return false, nil
			case status == noWindow:
				return false, errors.New("the game could not open its window")
			}
			l.console.Note(fmt.Sprintf("The game ended with status %d. Save a file to start it again.", status))
		case <-poll.C:
			if source.changed() {
				changed = true
			} else if changed {
				return true, nil
			}
		}
	}
}
