//go:build !js

package ebitenrun

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

var (
	gift      = sim.NewCommand[uint32]("gift", nil)
	headStart = sim.NewCommand("head start", func(points uint32) error {
		if points > 3 {
			return errors.New("that is too long a name")
		}
		return nil
	})
)

type giftRules struct{ tallyRules }

func (r giftRules) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	for seat, points := range headStart.In(t.Commands) {
		s.Sum[seat] += points
	}
	for seat, points := range gift.In(t.Commands) {
		s.Sum[1-seat] += points
	}
	r.tallyRules.Step(s, t)
}

// withGifts gives each player a point for each letter of their name.
func withGifts(p *person) {
	p.game.Rules, p.game.Commands, p.game.PlayerSetup = giftRules{}, []sim.CommandKind{gift}, headStart
	p.app.PlayerSetup = func(_ int, name string) sim.Command { return headStart.With(uint32(len(name))) }
}

func (p *person) await(s site, what string, holds func() bool, others ...*person) {
	s.Helper()
	poll.Until(s.T, what, func() bool {
		for _, one := range append(others, p) {
			one.advance()
		}
		return p.view.Stage == Running && holds()
	})
}

func TestAShellSendsCommandsPausesSavesAndGoesOnWithAnotherPlayer(t *testing.T) {
	s := newSite(t)
	ann := s.seatWith(withGifts, "--name", "Ann")
	ann.read(s, "Waiting for 1 more player")
	s.seatWith(withGifts, "--name", "Cassandra", "--join", ann.view.Code).read(s, "too long a name")
	bo := s.seatWith(withGifts, "--name", "Bo", "--join", ann.view.Code)
	ann.await(s, "the match shows", func() bool { return true }, bo)
	if sum := ann.view.Previous.Sum; sum != [2]uint32{3, 2} {
		t.Fatalf("the first frame shown has %v", sum)
	}
	bo.app.Update = func(v *View[tally], send func(sim.Seat, sim.Command) error) {
		if err := send(v.Status.Local.First(), gift.With(4)); err != nil {
			t.Error(err)
		}
		bo.app.Update = nil
	}
	ann.await(s, "the gift has come", func() bool { return ann.view.Confirmed.Sum == [2]uint32{7, 2} }, bo)

	bo.do(togglePause)
	ann.read(s, "Bo asks for a pause", bo)
	bo.read(s, "Waiting for Ann to agree", ann)
	ann.do(exit)
	ann.pick(s, "Agree to a pause", bo)
	bo.pick(s, "Save the match", ann)
	bo.read(s, "The match is saved", ann)
	saved := *bo.view.Current
	ann.pick(s, "Play on", bo)
	bo.read(s, "Play goes on in", ann)
	ann.leave()
	bo.leave()

	host := s.seatWith(withGifts)
	host.pick(s, "Go on with the saved match")
	host.read(s, "This room goes on with a saved match")
	poll.Until(t, "the host has the seat that saved", func() bool {
		host.advance()
		return host.view.Roster.Self.Seats == 0b10
	})
	guest := s.seatWith(withGifts, "--name", "D", "--join", host.view.Code)
	guest.await(s, "the match shows", func() bool { return true }, host)
	if now := guest.view.Current; now.Sum != [2]uint32{8, 2} || now.Steps <= saved.Steps || sim.Frame(now.Steps) != guest.view.Status.Frame {
		t.Fatalf("the save was %+v, and the guest shows %+v", saved, now)
	}
	guest.holds[0] = 1
	host.pick(s, "Play again", guest)
	guest.holds[0] = 0
	guest.pick(s, "Play again", host)
	guest.await(s, "the rematch starts afresh", func() bool { return guest.view.Match == 2 && guest.view.Current.Sum == [2]uint32{1, 0} }, host)

	files, _ := session.SavedMatches("tally")
	replays, _ := session.SavedFiles("tally")
	if len(files) != 1 || slices.ContainsFunc(replays, func(f session.File) bool { return f.Name == files[0].Name }) {
		t.Fatalf("the saved matches are %v, and the replays %v", files, replays)
	}
	alone := s.seatWith(withGifts, "--local", "--load", files[0].Name)
	alone.await(s, "it goes on offline", func() bool { return alone.view.Current.Sum == saved.Sum && alone.view.Current.Steps > saved.Steps })
}

func TestAShellSaysWhyASaveCannotBeLoaded(t *testing.T) {
	s := newSite(t)
	junk := filepath.Join(t.TempDir(), "junk")
	if err := os.WriteFile(junk, []byte("junk"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := s.seat("--load", junk)
	p.read(s, "Cannot load the saved match")
	p.pick(s, "Open a new room")
	p.read(s, "Waiting for 1 more player")
}

// idleEmits has a seat hum while its input is zero.
type idleEmits struct{ tallyRules }

func (idleEmits) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	s.Steps++
	if t.Frame%20 == 0 && t.Inputs[1] == 0 {
		t.Emit(1)
	}
}

func TestEveryEffectThatStartsIsConfirmedOrCancelled(t *testing.T) {
	s := newSite(t)
	open, ends := map[uint64]bool{}, map[rollback.Stage]int{}
	hum := func(p *person) { p.game.Rules = idleEmits{} }
	ann := s.seatWith(func(p *person) {
		hum(p)
		p.app.EffectStage = func(e rollback.Effect[sim.Seat]) {
			if open[e.ID] != (e.Stage != rollback.Started) {
				t.Errorf("%+v came while %v were open", e, open)
			}
			ends[e.Stage]++
			open[e.ID] = e.Stage == rollback.Started
		}
	}, "--delay", "0")
	ann.read(s, "Waiting for 1 more player")
	bo := s.seatWith(hum, "--join", ann.view.Code, "--link", "rtt=500ms", "--delay", "0")
	ann.await(s, "one is confirmed", func() bool { return ends[rollback.Confirmed] > 0 }, bo)
	ann.await(s, "a wrong prediction is cancelled", func() bool {
		bo.holds[0] = uint8(bo.view.Status.Frame / 60 % 2)
		return ends[rollback.Cancelled] > 0
	}, bo)
	bo.holds[0] = 0
	unended := func() int { return ends[rollback.Started] - ends[rollback.Confirmed] - ends[rollback.Cancelled] }
	ann.await(s, "one is open", func() bool { return unended() > 0 }, bo)
	ann.leave()
	if unended() != 0 || len(ann.effects) != ends[rollback.Started] {
		t.Errorf("the stages were %v, and App.Effect heard %d", ends, len(ann.effects))
	}
}
