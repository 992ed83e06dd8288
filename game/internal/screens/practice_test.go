//go:build !js

package screens

import (
	"testing"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
)

func practising(t *testing.T, test func(t *table, p *player)) {
	offline(t, func(t *table, p *player) {
		p.choose("Practice")
		p.draft()
		test(t, p)
	})
}

func TestPracticeRollsBackWithLagAndNotWithout(t *testing.T) {
	practising(t, func(t *table, p *player) {
		stats := &p.match.view.Stats
		p.until("the dummy's blows", func() bool { return p.match.view.Confirmed.Figures[1].Hits >= 5 })
		if stats.Rollbacks != 0 {
			t.Fatalf("without lag: %+v", stats)
		}
		p.press(ui.Back)
		for range 20 {
			p.press(ui.Right)
		}
		p.expect("practice", "|Lag|400 ms|")
		if t.frames(600); stats.Rollbacks < 5 || stats.MaxDepth < 20 || stats.Ping < 380*time.Millisecond || stats.Resyncs != 0 {
			t.Fatalf("with lag: %+v", stats)
		}

		p.press(ui.Back)
		_, track := lagSlider(&p.sheet)
		p.click(area{corner: track.corner})
		p.expect("fight", "|Lag 0 ms|")
		t.frames(300)
		before := stats.Rollbacks
		if t.frames(600); stats.Rollbacks != before {
			t.Errorf("%d more rollbacks after the lag was taken away", stats.Rollbacks-before)
		}
	})
}

func TestPracticeOutlastsAPauseAndAHiddenTab(t *testing.T) {
	practising(t, func(t *table, p *player) {
		p.press(ui.Back)
		p.choose("Pause or leave")
		t.frames(20 * 60)
		p.choose("Resume")
		time.Sleep(time.Minute)
		v, frame := p.match.view, p.match.view.Status.Confirmed
		if t.frames(120); v.Status.Absent != 0 || v.Status.Confirmed < frame+200 || v.Stats.Rollbacks != 0 {
			t.Errorf("from frame %d: %+v, %+v", frame, v.Status, v.Stats)
		}
	})
}

func TestThePracticeMenuChangesTheFight(t *testing.T) {
	practising(t, func(t *table, p *player) {
		m := p.match
		foe := m.view.Current.Fighters[1].Hero
		p.press(ui.Back)
		p.choose("Lag", "Hitboxes", "Ghosts", "Dummy", "Your hero", "Its hero", "Map")
		t.frames(300)
		s := m.view.Confirmed
		if s.Fighters[0].Hero != 1 || s.Fighters[1].Hero != (foe+1)%rules.Heroes || s.Map != 1 || s.Phase != rules.PhaseFight {
			t.Errorf("playing %s in phase %d", s.Options.Text(), s.Phase)
		}
		if !m.scene.Hitboxes || m.scene.Ghosts || m.view.Stats.Ping < lagStep/2 || s.Fighters[1].Held != 0 || s.Figures[1].Hits != 0 {
			t.Errorf("hitboxes %v, ghosts %v, ping %v, dummy %+v", m.scene.Hitboxes, m.scene.Ghosts, m.view.Stats.Ping, s.Fighters[1])
		}
		p.choose("Dummy")
		p.until("a block", func() bool { return m.view.Confirmed.Fighters[1].Stance == rules.Blocking })
		p.choose("Pause or leave", "Leave the match")
		p.expect("title")
	})
}
