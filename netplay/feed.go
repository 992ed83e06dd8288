package netplay

import (
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// feedBudget is the bytes of runs that a Feed may reach.
const feedBudget = 8 << 10

// onFollow answers a follower. A member sends a follower nothing unasked, so
// one that is slow or gone costs it nothing.
func (p *peer) onFollow(from PeerID, data []byte, waited time.Duration) error {
	var follow wire.Follow
	if err := follow.Decode(data); err != nil {
		return err
	}
	l := &p.links[from]
	// One that waited out a pause here says nothing of the sender now.
	if p.follow != nil || p.err != nil || waited > staleRecord || follow.Life>>16 != agree.Life(l.attempt) {
		return nil
	}
	p.noteLife(from, follow.Life)
	m, player := agree.Machine(from), from < FirstSpectator
	ready := follow.Ready && follow.View == p.view.ID && follow.From+rollback.MaxWindow >= p.line.Confirmed()
	if player && ready && !p.view.Members.Has(m) && follow.Life >= p.view.Life[m] {
		p.news = p.news || !p.arrivals.Set.Has(m)
		p.arrivals.Add(m, follow.Life)
		p.arrivalAt[m] = p.awake
	}
	if !p.lapsed(&l.feedAt, replyGap) {
		return nil
	}
	l.fed = follow.From

	feed := wire.Feed{
		Leaving: p.phase == Leaving, Life: p.life, View: p.view.ID, Host: p.view.Host,
		Settled: p.view.Settled, Stable: p.line.Confirmed(), Start: follow.From,
	}
	if !player {
		feed.Stable = p.stable()
	}
	// Only the base is vouched for.
	feed.Checked, feed.Hash = p.archive.base()
	if follow.HasState {
		feed.Lost = follow.From < p.line.Oldest() || follow.From > p.line.Head()+rollback.MaxWindow
	}
	if follow.HasState && !feed.Lost {
		all := runFormat{seats: p.cfg.Setup.AllSeats(), marked: true}
		p.runs = p.inputs.pack(p.runs[:0], all, follow.From, min(feed.Stable, follow.From+rollback.MaxAhead/2), feedBudget)
		feed.Runs = p.runs
	}
	p.send(from, Lossy, feed.Append(p.buffer[:0]))
	if player && p.view.Last.Join.Set.Has(m) && follow.Life == p.view.Life[m] {
		p.admit(m)
	}
	return nil
}

// stable returns the newest frame that every member has confirmed. Whoever is
// dropped next, the match keeps it, so a spectator never has to take it back.
func (p *peer) stable() sim.Frame {
	frame := p.line.Confirmed()
	for m := range p.others().All() {
		switch t := &p.members[m]; {
		case p.phase != Leaving:
			frame = min(frame, t.confirmed)
		case !p.gone.Has(m):
			// A leaver will hear no more confirmations, and its spectators
			// want the end: it goes as far as the others hold its inputs.
			frame = min(frame, t.acked)
		}
	}
	return frame
}

func (p *peer) admit(m agree.Machine) {
	admit := wire.Admit{View: p.view, Past: p.past}
	p.send(PeerID(m), Lossy, admit.Append(p.buffer[:0]))
}
