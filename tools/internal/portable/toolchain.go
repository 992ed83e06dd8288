// Package portable runs the go command so that floats give the same bits on
// every processor. It is `retick build` and `retick test`.
//
// Three things differ in an ordinary build. The compiler fuses a*b+c into one
// rounding where the processor can, amd64 has its own answer for a float that
// is too large for an integer, and package math has assembly. Two compiler
// flags mend the first two, and an overlay on package math mends the third.
package portable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Go says how to run the go command. Its folder chooses the module and, through
// GOTOOLCHAIN, the toolchain.
type Go struct {
	Dir    string
	Env    []string // added to this process's
	Stderr io.Writer
	Edits  []Edit // made as well in a build with portable floats

	program string // empty for the go on the PATH
}

// settings are what `go env` says.
type settings struct{ GOROOT, GOMODCACHE, GOFLAGS, GOVERSION string }

// Line is a go command with portable floats, ready to run.
type Line struct {
	tool Go
	args []string
	env  []string // what the line needs beyond what the caller gave
}

// Prepare returns the command `go verb args...` with portable floats. It fails
// if the toolchain does not obey the flags.
func (g Go) Prepare(ctx context.Context, verb string, args ...string) (Line, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return Line{}, errors.New("there is no go command on the PATH: install Go from https://go.dev/dl")
	}
	s, err := g.settings(ctx)
	if err != nil {
		return Line{}, err
	}
	own, rest, err := takeFlags(s.GOFLAGS, args)
	if err != nil {
		return Line{}, err
	}
	line := Line{tool: g}
	// Go allows no overlay in the module cache, which is where GOTOOLCHAIN puts a toolchain.
	if relative, err := filepath.Rel(s.GOMODCACHE, s.GOROOT); err == nil && filepath.IsLocal(relative) {
		s.GOROOT, err = outsideModuleCache(s.GOROOT)
		if err != nil {
			return Line{}, err
		}
		line.env = []string{"GOTOOLCHAIN=local", "GOROOT=" + s.GOROOT}
		line.tool.Env = slices.Concat(g.Env, line.env)
		line.tool.program = filepath.Join(s.GOROOT, "bin", "go")
	}
	overlay, err := writeOverlay(s.GOROOT, g.Dir, own.overlay, g.Edits)
	if err != nil {
		return Line{}, err
	}
	if err := line.tool.prove(ctx, compilerFlags, overlay); err != nil {
		return Line{}, fmt.Errorf("%w with %s: %w", errUnproved, s.GOVERSION, err)
	}
	line.args = slices.Concat([]string{verb}, gcflags(own.gcflags), []string{"-overlay=" + overlay}, rest)
	return line, nil
}

var errUnproved = errors.New("cannot make floats portable")

// Prefer is [Go.Prepare] for a game that may have no floats. If the toolchain does not obey
// the flags, it says so and returns the ordinary command. The handshake still refuses a
// build that would drift.
func (g Go) Prefer(ctx context.Context, verb string, args ...string) (Line, error) {
	line, err := g.Prepare(ctx, verb, args...)
	if !errors.Is(err, errUnproved) {
		return line, err
	}
	fmt.Fprintf(g.Stderr, "Building with ordinary floats, which matters only to a game that sets AllowFloats: %v\n", err)
	return Line{tool: g, args: slices.Concat([]string{verb}, args)}, nil
}

func (g Go) settings(ctx context.Context) (s settings, err error) {
	out, err := g.Command(ctx, "env", "-json", "GOROOT", "GOMODCACHE", "GOFLAGS", "GOVERSION").Output()
	if err == nil {
		err = json.Unmarshal(out, &s)
	}
	if err != nil {
		return s, fmt.Errorf("go env failed: %w", err)
	}
	return s, nil
}

// Command returns an ordinary go command. When ctx ends it is interrupted, so
// that it can end its compilers and remove its files.
func (g Go) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, g.name(), args...)
	cmd.Dir, cmd.Stderr = g.Dir, g.Stderr
	cmd.Env = append(cmd.Environ(), g.Env...)
	cmd.WaitDelay = 5 * time.Second
	cmd.Cancel = func() error {
		if cmd.Process.Signal(os.Interrupt) != nil { // Windows has no such signal
			return cmd.Process.Kill()
		}
		return nil
	}
	return cmd
}

func (g Go) name() string {
	if g.program == "" {
		return "go"
	}
	return g.program
}

// Command returns the line as a process to start.
func (l Line) Command(ctx context.Context) *exec.Cmd { return l.tool.Command(ctx, l.args...) }
