package wire

import "github.com/retick/retick/rollback/replay"

// Build appends the name of a build, which must be clean.
func Build(b []byte, build *replay.Build) []byte {
	for _, field := range [...]string{build.Version, build.Compiler, build.System, build.Processor} {
		b = append(Number(b, len(field)), field...)
	}
	return b
}

// Build reads the name of one. It allocates, so only the packets of a handshake hold any.
func (r *Reader) Build() replay.Build {
	field := func() string { return string(r.Bytes(int(r.Number(replay.MaxBuildField)))) }
	build := replay.Build{Version: field(), Compiler: field(), System: field(), Processor: field()}
	r.Require(build == build.Clean())
	return build
}
