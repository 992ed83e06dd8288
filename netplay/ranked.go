package netplay

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/netplay/internal/clock"
	"github.com/retick/retick/netplay/internal/link"
	"github.com/retick/retick/netplay/internal/notary"
	"github.com/retick/retick/netplay/internal/statesync"
	"github.com/retick/retick/netplay/internal/timesync"
	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/sim"
)

// Ranked stands for what the server fixed for a ranked match. Only package lobby makes one.
type Ranked interface {
	// MatchID returns the server's name for the match.
	MatchID() string
}

// ranked is all that the dispatcher knows of ranked play. The zero value is an unranked
// match's, and does nothing.
type ranked struct {
	terms  *notary.Terms
	signer *notary.Signer // nil for a spectator
}

func newRanked[S any, I, E comparable](game sim.Game[S, I, E], cfg *Config, c *clock.Clock, links *link.Links) (ranked, error) {
	if cfg.Ranked == nil {
		return ranked{}, nil
	}
	terms, ok := cfg.Ranked.(*notary.Terms)
	if !ok || terms.Setup != cfg.Setup || !slices.Equal(terms.Machines, cfg.Machines) {
		return ranked{}, errors.New("Config.Setup or Machines differs from the ranked match's: leave them as package lobby set them")
	}
	runner, err := notary.NewRunner(game, &terms.Params)
	if err != nil || cfg.Self >= FirstSpectator {
		return ranked{terms: terms}, err
	}
	book, err := notary.NewBook(terms, agree.Machine(cfg.Self), runner, max(cfg.Window, timesync.DefaultWindow))
	if err != nil {
		return ranked{}, err
	}
	return ranked{terms, notary.NewSigner(c, links, book)}, nil
}

func badHistory(why error) error {
	if why == nil {
		return nil
	}
	return fmt.Errorf("%w: %v", ErrBadHistory, why)
}

func (r *ranked) confirmed(step notary.Step) {
	if r.signer != nil {
		r.signer.Book().Add(step)
	}
}

func (r *ranked) seated(from sim.Frame) {
	if r.signer != nil {
		r.signer.Book().Seated(from)
	}
}

func (r *ranked) verify(t statesync.Transfer) (verified bool, err error) {
	if r.signer == nil {
		return true, nil
	}
	verified, err = r.signer.Verify(t)
	return verified, badHistory(err)
}

func (r *ranked) sealing(dropAfter time.Duration) bool {
	return r.signer != nil && r.signer.Sealing(dropAfter)
}

func (r *ranked) failed() {
	if r.terms != nil && r.terms.Failed != nil {
		r.terms.Failed()
	}
}

func (p *peer) onRanked(from agree.Machine, data []byte) error {
	if p.ranked.signer == nil {
		return wire.ErrRefused
	}
	at := notary.Standing{
		Member: p.role.member(), Incarnation: p.group.Incarnation(),
		Confirmed: p.log.Confirmed(), Horizon: p.log.Horizon(), Transfer: p.sync.Transfer(),
	}
	if !at.Member {
		_, at.Incarnation = p.follower.Source()
	}
	refused, fatal := p.ranked.signer.Handle(from, data, &at)
	p.fail(badHistory(fatal))
	return refused
}
