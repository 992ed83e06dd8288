package statesync

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"golang.org/x/time/rate"
)

const (
	// chunkSize leaves room for a chunk's fields in one datagram of SCTP.
	chunkSize = 1120
	// uploadWindow bounds the bytes that are unacknowledged, which the transport must hold.
	uploadWindow = 512 << 10
	// resendAfter is the time without progress after which the link is taken to have been
	// dialled anew, losing what was in flight.
	resendAfter = 2 * time.Second
	// A lost chunk holds up the reliable lane for longer with each try. After bypassAfter
	// without progress, a Pull is also answered on the lossy lane, with the next chunk.
	bypassAfter = 100 * time.Millisecond
	// uploadIdle is how long a state is kept for a machine that stops asking.
	uploadIdle = 5 * time.Second

	// One peer is sent five states in a row, then one a second.
	statesInARow, statesPerSecond = 5, 1
	// All spectators together get 256 KiB a second.
	spectatorChunksAtOnce, spectatorChunksPerSecond = 64, 256 << 10 / chunkSize
	// All uploads together compress 256 KiB in an update, and 32 MiB a second.
	blocksAtOnce, blocksPerSecond = 256 << 10 / blockSize, 32 << 20 / blockSize
)

// uploads sends states to the machines that pull them.
type uploads struct {
	clock *clock.Clock
	links *link.Links

	to         [link.MaxPeers]upload
	busy       bool // any of them has a state
	states     [link.MaxPeers]*rate.Limiter
	spectators *rate.Limiter // of chunks
	blocks     *rate.Limiter
}

// upload is a state on its way to one peer.
//
// Invariant: acked <= sent <= len(stream).
type upload struct {
	id    uint16
	state packed // no data once it is forgotten
	deflater
	pace        *pace
	sent, acked int

	movedAt, askedAt, bypassedAt time.Duration
}

func newUploads(c *clock.Clock, links *link.Links) uploads {
	u := uploads{
		clock: c, links: links,
		spectators: rate.NewLimiter(spectatorChunksPerSecond, spectatorChunksAtOnce), blocks: rate.NewLimiter(blocksPerSecond, blocksAtOnce),
	}
	for m := range u.states {
		u.states[m] = rate.NewLimiter(statesPerSecond, statesInARow)
	}
	return u
}

// onPull notes a peer's progress. For a new transfer, if it may start one, it calls export.
func (us *uploads) onPull(from agree.Machine, pull *Pull, waited time.Duration, mayStart bool, export func() packed) {
	u, now := &us.to[from], us.clock.Now()
	newer := int16(pull.ID - u.id)
	if newer < 0 {
		return
	}
	if newer > 0 || u.state.data == nil {
		if !mayStart || !us.states[from].AllowN(us.clock.Time(), 1) {
			return
		}
		state := export()
		*u = upload{id: pull.ID, state: state, deflater: deflater{rest: state.data}, pace: newPace(), movedAt: now}
		us.busy = true
	}
	u.askedAt = now
	u.pace.onAnswer(pull.Probe, us.clock.Real()-waited-pull.Held)
	switch offset := min(pull.Offset, len(u.stream)); {
	case offset > u.acked:
		u.acked, u.sent, u.movedAt = offset, max(u.sent, offset), now
	case us.clock.Due(&u.movedAt, resendAfter):
		u.sent, u.pace = u.acked, newPace()
	// The answer to a probe is not answered, or two machines would keep that up by themselves.
	case pull.Probe == 0 && now-u.movedAt >= bypassAfter && us.clock.Due(&u.bypassedAt, link.ReplyGap):
		us.sendChunk(from, u.pace.probe(us.clock.Real()), u.acked, min(u.acked+chunkSize, u.sent))
	}
}

// send sends the bursts and the probes that are due.
func (us *uploads) send() {
	us.busy = false
	for to := range agree.Machine(link.MaxPeers) {
		u := &us.to[to]
		if u.state.data != nil && us.clock.Since(u.askedAt) > uploadIdle {
			*u = upload{id: u.id}
		}
		if u.state.data == nil {
			continue
		}
		us.busy = true
		now := us.clock.Real()
		u.pace.policed = u.pace.policed || us.links.Relayed(to)
		u.compressAhead(us.clock, us.blocks)
		if u.pace.probeDue(now) {
			us.sendChunk(to, u.pace.probe(now), 0, 0)
		} else {
			us.sendBurst(to, now)
		}
	}
}

// compressAhead keeps the stream some bursts ahead of what has been sent.
func (u *upload) compressAhead(c *clock.Clock, blocks *rate.Limiter) {
	for len(u.rest) > 0 && len(u.stream)-u.sent < u.pace.upcoming() && blocks.AllowN(c.Time(), 1) {
		u.next()
	}
}

func (us *uploads) sendBurst(to agree.Machine, now time.Duration) {
	u := &us.to[to]
	start, end := u.sent, min(u.sent+u.pace.allowance(now), u.acked+uploadWindow, len(u.stream))
	for u.sent < end && (!to.Spectator() || us.spectators.AllowN(us.clock.Time(), 1)) {
		if u.sent == start {
			us.sendChunk(to, u.pace.probe(now), 0, 0)
		}
		next := min(u.sent+chunkSize, end)
		us.sendChunk(to, 0, u.sent, next)
		u.sent = next
	}
	if u.sent == start {
		return
	}
	u.pace.noteBurst(now, u.sent-start)
	if start == u.acked {
		u.movedAt = us.clock.Now() // it has not been waiting for the link
	}
}

// sendChunk sends a part of the stream: a probe on the lossy lane, and the rest on the reliable one.
func (us *uploads) sendChunk(to agree.Machine, probe uint16, start, end int) {
	u := &us.to[to]
	chunk := Chunk{
		ID: u.id, Probe: probe, Frame: u.state.frame, Hash: u.state.hash,
		Size: len(u.state.data), Offset: start, Data: u.stream[start:end],
	}
	us.links.SendOn(to, probe == 0, chunk.Append(us.links.Buffer()))
}
