package netplay

import "time"

const (
	// handOverWait is how long a leaver waits for its last inputs to be taken.
	handOverWait = 500 * time.Millisecond
	// linger is the longest that leaving takes.
	linger = 2 * time.Second
)

func (p *peer) leave(err error) {
	if p.role.leave() {
		p.err, p.leftAt = err, p.clock.Now()
	}
}

// mayEnd takes leaving a step further, and reports whether no one needs this machine any more.
func (p *peer) mayEnd() bool {
	waited, done := p.clock.Since(p.leftAt), true
	switch {
	case p.err != nil:
		// The other side must hear this one's terms, to show the reason too.
		_, untold := p.links.Rejected()
		done = untold == 0
	case p.role.member():
		done = p.member.quit(waited >= handOverWait) && !p.feeder.Busy()
	}
	return done || waited >= linger
}

// abort ends the match at once, after a panic that may have left any state half made. It
// runs none of the game's code.
func (p *peer) abort(err error) error {
	wasMember := p.role.member()
	p.fail(err)
	p.sync.RecordPredictions()
	if wasMember {
		p.member.sayGoodbye()
	}
	return p.err
}
