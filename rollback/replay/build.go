package replay

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/retick/retick/sim"
)

// MaxBuildField is the most bytes in each field of a [Build].
const MaxBuildField = 48

// Build names a program and what it runs on.
type Build struct {
	// Version is the program's, such as "v1.4.0".
	Version string `json:"version"`
	// Compiler is such as "go1.26.0".
	Compiler string `json:"compiler"`
	// System is such as "windows".
	System string `json:"system"`
	// Processor is such as "arm64" or "amd64/v3".
	Processor string `json:"processor"`
}

// ThisBuild describes the running program. Its Version is the main module's, which the go command
// takes from the repository's tag or commit, or else "(devel)".
func ThisBuild() Build {
	b := Build{Version: "(devel)", Compiler: runtime.Version(), System: runtime.GOOS, Processor: runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = cmp.Or(info.Main.Version, b.Version)
		for _, setting := range info.Settings {
			// The level decides whether multiplications and additions are fused.
			if setting.Key == "GO"+strings.ToUpper(runtime.GOARCH) && setting.Value != "" {
				b.Processor += "/" + setting.Value
			}
		}
	}
	return b.Clean()
}

// Clean returns the build with each field cut to [MaxBuildField] bytes, and a question mark for
// each character that is not printable ASCII. So another's is safe to show in a terminal.
func (b Build) Clean() Build {
	clean := func(text string) string {
		text = strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' {
				return '?'
			}
			return r
		}, text)
		return text[:min(len(text), MaxBuildField)]
	}
	return Build{clean(b.Version), clean(b.Compiler), clean(b.System), clean(b.Processor)}
}

// String returns such as "v1.4.0, built with go1.26.0, on windows, amd64/v1".
func (b Build) String() string {
	if b == (Build{}) {
		return "its build is not known"
	}
	return fmt.Sprintf("%s, built with %s, on %s, %s", b.Version, b.Compiler, b.System, b.Processor)
}

// Machine is one that a desync report names.
type Machine struct {
	// Seats is empty for a spectator.
	Seats sim.SeatSet `json:"seats"`
	// Reporting marks the machine that made the report, and Differed each that it disagreed with.
	Reporting bool `json:"reporting,omitempty"`
	Differed  bool `json:"differed,omitempty"`
	Build
}

// String returns a line for a person.
func (m Machine) String() string {
	who := fmt.Sprintf("Seats %v", m.Seats)
	if m.Seats == 0 {
		who = "A spectator"
	}
	if m.Reporting {
		who += ", reporting"
	} else if m.Differed {
		who += ", which differed"
	}
	return fmt.Sprintf("%s: %v", who, m.Build)
}
