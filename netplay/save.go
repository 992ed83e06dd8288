package netplay

import (
	"errors"
	"fmt"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// Save returns the newest confirmed state, for [Config.Save] to start another match from. In a pause
// that is the frame on screen. Any machine can save at any time, a spectator too, and the match goes on.
// Store the result's File, and read that back with [replay.Read] and [replay.LoadSave].
func (m *Match[S, I, E]) Save() (_ *replay.Save, err error) {
	defer sim.CatchPanic(&err)
	return m.driver.save()
}

func (p *peer) save() (*replay.Save, error) {
	switch {
	case p.err != nil:
		return nil, fmt.Errorf("cannot save a match that has failed: %w", p.err)
	case p.follower != nil && !p.follower.Played():
		return nil, errors.New("cannot save yet: the match's state is still on its way")
	}
	save := p.sync.Save()
	save.Local = p.log.Seats(agree.Only(p.self))
	return save, nil
}

// completeSave fills in what a save decides.
func (c *Config) completeSave() error {
	if c.Save != nil && c.SaveID == (replay.SaveID{}) {
		c.SaveID = c.Save.ID()
	}
	if c.Save != nil && c.Setup == (sim.Setup{}) {
		c.Setup = c.Save.Setup()
	}
	if c.SaveID == (replay.SaveID{}) {
		return nil
	}
	c.Setup.Seed = c.SaveID.Seed
	switch {
	case c.Save == nil && c.Transport == nil:
		return errors.New("Config.SaveID is set and Config.Save is nil: with no Transport, no one can send the state")
	case c.Save != nil && c.Save.ID() != c.SaveID:
		return errors.New("Config.Save is not the one that Config.SaveID names: leave it nil, and the state comes from the machine that has it")
	case c.Save != nil && c.Save.Setup() != c.Setup:
		saved := c.Save.Setup()
		return fmt.Errorf("the match was saved with %d seats and the options %q, not %d and %q: use the save's Setup", saved.Seats, saved.Options, c.Setup.Seats, c.Setup.Options)
	}
	return c.SaveID.Check()
}

// startFromSave moves a new timeline to the saved frame. Without the save, its state only holds the
// place of the one that is fetched.
func startFromSave[S any, I, E comparable](game sim.Game[S, I, E], cfg *Config, timeline *rollback.Timeline[S, I, E]) error {
	state := new(S)
	game.Rules.Init(state, cfg.Setup)
	if save := cfg.Save; save != nil {
		if save.Game() != game.Name {
			return fmt.Errorf("Config.Save is of the game %q, not of %q", save.Game(), game.Name)
		}
		if err := timeline.Exporter().Import(state, save.State()); err != nil {
			return fmt.Errorf("the game refuses the state of Config.Save: %w", err)
		}
		if cfg.Record != nil {
			cfg.Record.Restart(0, save.Frame(), save.State())
		}
	}
	timeline.Reset(cfg.SaveID.Frame, state)
	return nil
}

// lacksSave reports whether this machine must fetch the state that the match starts from. It does
// so as a follower, while the members wait for it as for any founder that they have not heard.
func (c *Config) lacksSave() bool { return c.Save == nil && c.SaveID != replay.SaveID{} }

// takeUpSave makes a founder a member once it has fetched the saved state. One that was sent a
// later state has been dropped meanwhile, and joins as anyone does.
func (p *peer) takeUpSave(frame sim.Frame, hash uint64) {
	founders, id := p.cfg.founders(), p.cfg.SaveID
	if !p.cfg.lacksSave() || p.group.Incarnation() != 0 || !founders.Has(p.self) || frame != id.Frame {
		return
	}
	if hash != id.Hash {
		p.failState(errors.New("it is not the saved one"))
	} else if p.role.become(connecting) {
		p.log.SetPresent(p.log.AllSeats()&^p.log.Seats(founders), false, frame)
		p.group.AwaitFounders()
	}
}
