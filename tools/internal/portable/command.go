package portable

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/retick/retick/tools/internal/report"
)

// arguments are the same for both commands. The parser must pass them through
// unread, or it would take go's -vet=off for -v and "et=off".
type arguments struct {
	Packages []string `arg:"" optional:"" help:"The go command's flags, such as -o FILE or -run NAME, and the packages."`
}

// Help adds to the command's --help.
func (a *arguments) Help() string {
	return `It obeys GOOS, GOARCH and GOAMD64, and ends with go's exit status.
With --print before the other flags, it only prints the plain go command.`
}

// AfterApply answers --help, which the parser has passed through too.
func (a *arguments) AfterApply(parsed *kong.Context) error {
	if len(a.Packages) == 0 || !slices.Contains([]string{"--help", "-help", "-h"}, a.Packages[0]) {
		return nil
	}
	err := parsed.PrintUsage(false)
	parsed.Exit(0)
	return err
}

// Validate refuses, as wrong usage, flags that cannot be combined with ours.
func (a *arguments) Validate() error {
	_, _, err := takeFlags("", a.Packages)
	return err
}

// Build is `retick build`.
type Build struct{ arguments }

func (c *Build) Run(ctx context.Context, console *report.Console) error {
	return c.run(ctx, console, "build")
}

// Test is `retick test`.
type Test struct{ arguments }

func (c *Test) Run(ctx context.Context, console *report.Console) error {
	return c.run(ctx, console, "test")
}

func (a *arguments) run(ctx context.Context, console *report.Console, verb string) error {
	args := a.Packages
	onlyPrint := len(args) > 0 && args[0] == "--print"
	if onlyPrint {
		args = args[1:]
	}
	dir, args := cutFolder(args)
	line, err := Go{Dir: dir, Stderr: console.Err}.Prepare(ctx, verb, args...)
	switch {
	case err != nil:
		return err
	case onlyPrint:
		_, err = fmt.Fprintln(console.Out, line)
		return err
	case verb == "build":
		console.Note(line.String())
	}
	cmd := line.Command(ctx)
	cmd.Stdin, cmd.Stdout = os.Stdin, console.Out
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return report.Exit(exit.ExitCode())
	}
	return err
}

// cutFolder takes go's -C flag, which must come first and may choose another toolchain.
func cutFolder(args []string) (dir string, rest []string) {
	if len(args) > 0 {
		switch name, value, joined := cutFlag(args[0]); {
		case name == "C" && joined:
			return value, args[1:]
		case name == "C" && len(args) > 1:
			return args[1], args[2:]
		}
	}
	return "", args
}

// String returns the line for a shell.
func (l Line) String() string {
	var words []string
	for _, setting := range l.env {
		name, value, _ := strings.Cut(setting, "=")
		words = append(words, name+"="+report.Quote(value))
	}
	words = append(words, report.Quote(l.tool.name()))
	args := l.args
	if l.tool.Dir != "" {
		args = slices.Insert(slices.Clone(args), 1, "-C", l.tool.Dir)
	}
	for _, arg := range args {
		words = append(words, report.Quote(arg))
	}
	return strings.Join(words, " ")
}
