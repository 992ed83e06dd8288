package netplay

import (
	"fmt"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/notary"
	"github.com/retick/retick/netplay/internal/wire"
)

const (
	// recallGap is how long a request for part of the log waits for its answer.
	recallGap = 200 * time.Millisecond
	// recallSteps bounds the steps that one Update re-simulates of it.
	recallSteps = 512
)

// recall is the log behind a downloaded state. A ranked player takes up the state
// only once the log has led to it, so its game never sees one that is made up.
type recall struct {
	handed  notary.Handover
	size    int // 0 until the first answer
	askedAt time.Duration
	check   *notary.Recall
}

func (p *peer) onRecall(m agree.Machine, data []byte) error {
	var ask wire.Recall
	if err := ask.Decode(data); err != nil {
		return err
	}
	if p.ranked == nil {
		return errRefused
	}
	log := p.ranked.book.Log(ask.Frame)
	if p.follow != nil || ask.Frame > p.line.Confirmed() || ask.Offset > len(log) || !p.lapsed(&p.ranked.signers[m].historyAt, replyGap) {
		return nil
	}
	history := wire.History{Recall: ask, Life: p.life, Size: len(log), Data: log[ask.Offset:min(ask.Offset+feedBudget, len(log))]}
	if ask.Offset == 0 {
		history.Signatures = p.ranked.book.Testimony(ask.Frame)
	}
	p.send(PeerID(m), Lossy, history.Append(p.buffer[:0]))
	return nil
}

// wanted returns the request for the next part of the log.
func (d *download) wanted() wire.Recall {
	return wire.Recall{ID: d.id, Frame: d.state.frame, Offset: len(d.recall.handed.Log)}
}

func (p *peer) onHistory(m agree.Machine, data []byte) error {
	var history wire.History
	if err := history.Decode(data); err != nil {
		return err
	}
	if p.ranked == nil || !p.ofMachines(&history.Signatures) {
		return errRefused
	}
	d, r := &p.download, &p.download.recall
	if p.follow == nil || !d.begun || m != d.from || history.Life != p.follow.sourceLife || history.Recall != d.wanted() {
		return nil
	}
	if history.Size == 0 {
		p.fail(fmt.Errorf("%w: it says that the match has outgrown its log, so no one can rejoin", ErrBadHistory))
		return nil
	}
	if r.size == 0 {
		r.size = history.Size
		r.handed = notary.Handover{Frame: d.state.frame, Hash: d.state.hash, Signatures: history.Signatures}
	}
	// The log grows meanwhile, and the first size is enough.
	r.handed.Log = append(r.handed.Log, history.Data[:min(len(history.Data), r.size-len(r.handed.Log))]...)
	r.askedAt -= recallGap - joinGap
	return nil
}

// recalled fetches and checks the log behind the downloaded state, and reports
// whether it has become this machine's own.
func (p *peer) recalled() bool {
	d, r := &p.download, &p.download.recall
	if r.size == 0 || len(r.handed.Log) < r.size {
		if ask := d.wanted(); p.lapsed(&r.askedAt, recallGap) {
			p.send(PeerID(d.from), Lossy, ask.Append(p.buffer[:0]))
		}
		return false
	}
	var book *notary.Book
	var err error
	if r.check == nil {
		r.check, err = p.ranked.book.Recall(r.handed)
	}
	if err == nil {
		book, err = r.check.Advance(recallSteps)
	}
	if err != nil {
		p.disbelieve(err)
	}
	if book != nil {
		p.ranked.book = book
	}
	return book != nil
}
