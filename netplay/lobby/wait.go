package lobby

import (
	"context"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// stragglerWait is how long one working link waits for the rest. A match can
// relay through it meanwhile.
const stragglerWait = 3 * time.Second

// Wait blocks until the match has started and this machine is linked to its
// players. It returns the Config to run the match with, to which the caller
// may add its own settings, such as the input delay.
//
// The wait for players to join is bounded by ctx alone. Once the match has
// started, Wait gives [ErrNoRoute] if it can reach none of them.
func (r *Room) Wait(ctx context.Context) (netplay.Config, error) {
	poll := time.NewTicker(10 * time.Millisecond)
	defer poll.Stop()
	var began, linked time.Time
	started, tick := r.started, (<-chan time.Time)(nil)
	for {
		select {
		case <-ctx.Done():
			return netplay.Config{}, ctx.Err()
		case <-r.ctx.Done():
		case <-started:
			began, started, tick = time.Now(), nil, poll.C
		case <-tick:
		}
		if err := r.Err(); err != nil {
			return netplay.Config{}, err
		}
		cfg := r.config()
		players, up, missing := r.countLinks()
		if up > 0 && linked.IsZero() {
			linked = time.Now()
		}
		// Only a founder can do without company: all others need the state. But
		// company that goes after a long wait has given up for want of a route.
		mayPlayAlone := cfg.Attempt == 0 && time.Since(began) < 2*r.opts.Timeout
		switch {
		case missing == 0 && (up > 0 || mayPlayAlone), up > 0 && time.Since(linked) > stragglerWait:
			return cfg, nil
		case players == 0 && cfg.Attempt > 0 && cfg.Self < netplay.FirstSpectator:
			return netplay.Config{}, ErrAlone
		case up == 0 && time.Since(began) > 3*r.opts.Timeout:
			return netplay.Config{}, r.noRoute()
		}
	}
}

// countLinks counts the players that this machine links with, those whose link
// is up, and those whose link can be expected.
func (r *Room) countLinks() (players, up, missing int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.state.Neighbours() {
		if m.Seats == 0 {
			continue
		}
		players++
		if r.mesh.Up(m.ID) {
			up++
		} else if m.Connected {
			missing++
		}
	}
	return players, up, missing
}

func (r *Room) config() netplay.Config {
	r.mu.Lock()
	defer r.mu.Unlock()
	match, spec := r.state.Match, r.state.Spec
	cfg := netplay.Config{
		Setup:     sim.Setup{Seed: match.Seed, Seats: spec.Seats, Options: spec.Options},
		Vacant:    match.Vacant,
		Self:      r.self().ID,
		Attempt:   r.self().Attempt,
		Transport: r.mesh,
	}
	for _, machine := range match.Machines {
		cfg.Machines = append(cfg.Machines, machine.Seats)
	}
	return cfg
}
