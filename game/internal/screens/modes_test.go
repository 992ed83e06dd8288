//go:build !js

package screens

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/sim"
)

// setUp opens the menu of a local match, at a mode.
func (p *player) setUp(mode rules.ModeID) {
	p.t.Helper()
	p.choose("Local match")
	p.choose(slices.Repeat([]string{"Mode"}, int(mode))...)
}

func modeNamed(t *table, name string) rules.ModeID {
	options, err := rules.ParseOptions(name)
	if err != nil {
		t.Fatal(err)
	}
	return options.Mode
}

func TestEveryModeRunsFromTheMenuToARematch(t *testing.T) {
	for id := range rules.Modes {
		mode := id.Table()
		t.Run(mode.Name, func(t *testing.T) {
			offline(t, func(t *table, p *player) {
				p.setUp(id)
				p.expect("local", "|"+mode.Title+"|"+mode.About+"|", "|Ada|", "|Normal AI|")
				for p.focus("Time limit"); !strings.Contains(p.words(), "|"+limitText(&rules.Options{Mode: id, Seconds: rules.MinSeconds})+"|"); {
					p.press(ui.Left)
				}
				p.choose("Start")
				p.draft()
				p.awaitResult()

				state := *p.match.view.Confirmed
				if state.Mode != id || state.Seconds != rules.MinSeconds {
					t.Fatalf("played %s", state.Options.Text())
				}
				for seat := range state.OnStage().All() {
					if int(state.Draft.Picks[seat]) != picksFor(mode, seat) {
						t.Errorf("seat %d has %d heroes", seat, state.Draft.Picks[seat])
					}
					f := state.Last.Figures[seat]
					p.expect("result", "|"+p.match.players.Names[seat]+"|", fmt.Sprintf("|%d|%d|%d|", f.Dealt, f.Taken, f.Hits))
					for _, hero := range state.Draft.Lineups[seat][:state.Draft.Picks[seat]] {
						p.expect("result", hero.Table().Name)
					}
				}
				p.choose("Rematch")
				p.draft()
				if s := p.match.view.Confirmed; s.Finished != 1 || s.Round != 1 {
					t.Fatalf("the rematch is at round %d after %d matches", s.Round, s.Finished)
				}
			})
		})
	}
}

func TestTwoPressesStartWavesAndAKeyTakesAnUpgrade(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.choose("Survival", "Waves")
		p.draft()
		state := func() *rules.State { return p.match.view.Current }
		if state().OnStage() != 0b11 {
			t.Fatalf("seats %v play", state().OnStage())
		}
		p.until("the choice", func() bool { return state().Phase == rules.PhaseUpgrade && state().PhaseAge > rules.TickRate })
		last := state().Party.Members[0].Offers[rules.Offered-1]
		for _, key := range []ebiten.Key{ebiten.KeyD, ebiten.KeyJ} {
			p.step(controls.Frame{Pressed: []ebiten.Key{key}})
			t.frames(4)
		}
		if ranks := state().Party.Members[0].Ranks; ranks[last] != 1 {
			t.Errorf("after taking upgrade %d the ranks are %v", last, ranks)
		}
	})
}

func TestTwoPressesStartAFightWithAnEasyBot(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.expect("title", "|Controls|")
		p.press(ui.Accept)
		p.await("draft")
		p.expect("draft", "Your turn: pick a hero", "|Kestrel|Duellist|", "|Stoop|", "|Feather|", "|Updraft|", "|Hundred wings|")
		p.press(ui.Accept)
		p.await("fight")
		if s := p.match.view.Confirmed; s.Ticks >= rules.TurnTicks || s.Fighters[0].Hero != 0 || s.Levels[1] != rules.Easy {
			t.Errorf("after %d ticks hero %d plays %s", s.Ticks, s.Fighters[0].Hero, s.Options.Text())
		}
		p.press(ui.Back)
		p.expect("pause", "|Feather|Throws a blade straight ahead.|")
		p.choose("Show")
		p.expect("pause", "|Controls|")
		p.choose("Settings")
		frame := p.match.view.Status.Frame
		t.frames(30)
		if p.nav.top().name() != "settings" || p.match.view.Status.Frame != frame {
			t.Errorf("on screen %s frame %d became %d", p.nav.top().name(), frame, p.match.view.Status.Frame)
		}
	})
}

func TestTwoPlayersChooseAtOnceWithTheirOwnKeys(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.chooseTwoPlayers()
		p.await("draft")
		// The first player's A and the second's → also work the menus.
		moves := []ebiten.Key{ebiten.KeyA, ebiten.KeyArrowRight}
		for _, keys := range [][]ebiten.Key{moves, moves, {ebiten.KeyC, ebiten.KeyJ}, nil} {
			p.step(controls.Frame{Pressed: keys})
		}
		p.await("fight")
		if f := p.match.view.Confirmed.Fighters; f[0].Hero != 6 || f[1].Hero != 3 {
			t.Errorf("got heroes %d and %d", f[0].Hero, f[1].Hero)
		}
	})
}

func TestTwoPlayersPickAndVoteInTurnByPointer(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.setUp(modeNamed(t, "maps"))
		p.choose("Seats", "Seat 2", "Done", "Start")
		p.await("draft")
		d := p.nav.top().(*draft)
		for _, card := range []int{5, 2, 4, 3} {
			p.click(d.cardArea(card))
			t.frames(10)
			p.expect("draft", "|"+d.cardName(card)+"|")
			p.click(d.cardArea(card))
			t.frames(10)
		}
		s := p.match.view.Confirmed
		p.expect("draft", "Drawn from the votes.", s.Map.Table().About)
		if got := s.Draft; got.Lineups[0][0] != 5 || got.Lineups[1][0] != 2 || got.Votes[0] != 4 || got.Votes[1] != 3 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestABannedHeroCannotBeChosen(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.setUp(modeNamed(t, "normal"))
		p.choose("Start")
		p.await("draft")
		p.expect("draft", "Your turn: ban a hero")
		p.press(ui.Accept)
		t.frames(10)
		p.expect("draft", "Bot is banning", "|Bans Kestrel|", "|Kestrel|Banned|")
		d := p.nav.top().(*draft)
		p.click(d.cardArea(0))
		if d.cursors[0].card == 0 {
			t.Error("the cursor is on the banned hero")
		}
	})
}

func TestAnIdlePlayerGetsTheHeroThatTheyPointAt(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.choose("Play a bot")
		p.await("draft")
		p.press(ui.Left)
		p.await("fight")
		if hero := p.match.view.Confirmed.Fighters[0].Hero; hero != rules.Heroes-1 {
			t.Errorf("got hero %d", hero)
		}
	})
}

func TestTheAIPlaysEverySeatAndWaitsAtTheResult(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.choose("Local match", "Map", "AI level", "Seats", "Seat 1", "Done", "Start")
		p.await("draft")
		p.expect("draft", "Bot 1 and Bot 2 are picking")
		p.awaitResult()
		t.frames(120)
		p.expect("result")
		if s := p.match.view.Confirmed; s.Last.Figures[0].Dealt == 0 || s.Options.Text() != "duel map=shrine ai=hard,hard" {
			t.Errorf("%s ended with %+v", s.Options.Text(), s.Last)
		}
		p.choose("Rematch")
		p.await("draft")
	})
}

func TestAMachineSeatsNoMorePeopleThanItHasKeysFor(t *testing.T) {
	offline(t, func(t *table, p *player) {
		p.setUp(modeNamed(t, "pp_pp"))
		p.choose("Seats", "Seat 3", "Seat 4")
		p.expect("seats", "At most 2 people")
		p.choose("Done", "Start")
		p.draft()
		if p.match.players.Local != sim.SeatsOf(0, 2) {
			t.Errorf("the people have seats %v", p.match.players.Local)
		}
	})
}

func TestTheTitleShowsFightsOnOneMapAfterAnother(t *testing.T) {
	offline(t, func(t *table, p *player) {
		maps, heroes := map[rules.MapID]bool{}, map[rules.HeroID]bool{}
		for seen := 0; seen < 3; seen = len(maps) {
			session := p.backdrop.session
			t.frame()
			p.until("another fight", func() bool {
				s := p.backdrop.view.Current
				maps[s.Map] = true
				if s.Phase == rules.PhaseDraft {
					t.Fatal("there is a draft behind the title")
				}
				heroes[s.Fighters[0].Hero], heroes[s.Fighters[1].Hero] = true, true
				return p.backdrop.session != session || s.PhaseAge == rules.RoundOverTicks/2
			})
		}
		if len(heroes) < 2 {
			t.Errorf("saw heroes %v", heroes)
		}
	})
}
