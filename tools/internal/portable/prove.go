package portable

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
)

// sample does each thing that the flags and the overlay should change.
const sample = `package sample

import "math"

func Fuse64(a, b, c float64) (float64, float64) { return a*b + c, c - a*a }
func Fuse32(a, b, c float32) (float32, float32) { return a*b + c, c - a*a }
func Convert(x float64) int64                   { return int64(x) }
func Assembly(x float64) float64 {
	return math.Exp(x) + math.Exp2(x) + math.Log(x) + math.Hypot(x, x)
}
`

// symptoms are what the sample's machine code shows in an ordinary build.
var symptoms = []struct {
	code    *regexp.Regexp
	problem string
}{
	{regexp.MustCompile(`\tV?FN?M(ADD|SUB)`), "it still fuses a*b+c"},
	{regexp.MustCompile(`\tCVTTSD2SQ\t.*\n.*\tRET\n`), "its conversions to integers do not saturate"},
	{regexp.MustCompile(`\tmath\.arch\w+`), "its package math still calls assembly"},
}

// prove compiles the sample for the target, and reads the machine code. The flags are
// for debugging the compiler, so any release of Go may drop or change them. Reading
// works for a target that cannot run here, and Go caches the listing.
func (g Go) prove(ctx context.Context, flags, overlay string) error {
	source, err := store("sample.go", []byte(sample))
	if err != nil {
		return err
	}
	g.Stderr = nil
	listing, err := g.Command(ctx, "build", "-gcflags=all="+flags, "-gcflags=-S "+flags, "-overlay="+overlay, source).CombinedOutput()
	const mend = "use Go 1.26, or a release of Retick that knows this Go"
	switch {
	case bytes.Contains(listing, []byte("unknown debug key")):
		return errors.New("its compiler lacks the flags: " + mend)
	case err != nil:
		return fmt.Errorf("%w\n%s", err, bytes.TrimSpace(listing))
	}
	var found []error
	for _, symptom := range symptoms {
		if symptom.code.Match(listing) {
			found = append(found, errors.New(symptom.problem+": "+mend))
		}
	}
	return errors.Join(found...)
}
