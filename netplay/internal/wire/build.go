package wire

import (
	"strings"

	"github.com/retick/retick/rollback/replay"
)

// Build is a [replay.Build] as it is sent: its four fields, a line each. It is empty if there is none.
type Build string

const maxBuild = 4*replay.MaxBuildField + 3

// PackBuild packs one that is clean.
func PackBuild(b replay.Build) Build {
	return Build(strings.Join([]string{b.Version, b.Compiler, b.System, b.Processor}, "\n"))
}

// Unpack gives a clean build, whatever was sent.
func (b Build) Unpack() replay.Build {
	var fields [4]string
	copy(fields[:], strings.Split(string(b), "\n"))
	return replay.Build{Version: fields[0], Compiler: fields[1], System: fields[2], Processor: fields[3]}.Clean()
}

// Append adds a length and the text.
func (b Build) Append(to []byte) []byte { return Blob(to, []byte(b)) }

// Build reads one. It allocates, so only the packets of a handshake hold any.
func (r *Reader) Build() Build {
	text := r.Blob()
	r.Require(len(text) <= maxBuild)
	return Build(text)
}
