package refereed

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/rulings"
	"github.com/retick/retick/netplay/internal/wire"
)

// A machine goes on asking, or answering, for answerFor after it last had a reason.
const answerFor = 500 * time.Millisecond

// Introduction exchanges the names of the players' builds, for desync reports. There is no handshake to do
// that, so they ride on the checksums that the referee passes on, for as long as any machine asks.
type Introduction struct {
	clock *clock.Clock
	build wire.Build

	known    agree.Set
	lackedAt time.Duration // when a machine whose build is not known was last heard of
	askedAt  time.Duration // when another last asked
}

// NewIntroduction returns that of a process with a build.
func NewIntroduction(c *clock.Clock, build wire.Build) *Introduction {
	return &Introduction{clock: c, build: build}
}

// Take notes another machine's checksum, and reports whether that names its build.
func (in *Introduction) Take(from agree.Machine, checksum *rulings.Checksum) (named bool) {
	named = checksum.Build != ""
	if named {
		in.known |= agree.Only(from)
	} else if !in.known.Has(from) {
		in.lackedAt = in.clock.Now()
	}
	if checksum.Asks {
		in.askedAt = in.clock.Now()
	}
	return named
}

// Write adds any question or answer to this machine's checksum. One that asks names its own build too,
// since the others may know only that of its earlier process.
func (in *Introduction) Write(checksum *rulings.Checksum) {
	checksum.Asks = in.clock.Since(in.lackedAt) < answerFor
	if checksum.Asks || in.clock.Since(in.askedAt) < answerFor {
		checksum.Build = in.build
	}
}
