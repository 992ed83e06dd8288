//go:build !js

package server

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/retick/retick/sim"
)

// tripping is a race whose Step panics.
type tripping struct{ racing }

func (tripping) Step(*[2]int32, *sim.Tick[uint8, struct{}]) { panic("planted") }

func TestAPanicInJudgingIsLoggedAndCostsOneMatch(t *testing.T) {
	t.Parallel()
	inStep, inResult := race, race
	inStep.Name, inStep.Rules = "step", tripping{}
	inResult.Name, inResult.Result = "result", func(*[2]int32) (sim.SeatSet, bool) { panic("planted") }
	var log strings.Builder
	ladder := Ladder{Name: "1v1", Seats: 2}
	s := listen(t, Config{
		Loopback: true, Games: []Game{ranked, Ranked(inStep, ladder), Ranked(inResult, ladder)}, Log: slog.New(slog.NewTextHandler(&log, nil)),
	})
	for _, game := range []sim.Game[[2]int32, uint8, struct{}]{inStep, inResult} {
		// The players' own game is sound, as it may be where the fault is of one machine.
		own := race
		own.Name = game.Name
		cy, _ := seek(t, own, s, "Cy"), seek(t, own, s, "Di")
		cy.wantResult("unrated 1500 0")
	}
	ada, _ := duel(t, race, s, s)
	ada.runs.Store(true)
	ada.wantResult("won 1662 162")
	s.Close()
	for _, place := range []string{"server.tripping.Step", t.Name() + ".func"} {
		if !strings.Contains(log.String(), place) {
			t.Errorf("the log has no stack with %s:\n%s", place, &log)
		}
	}
}
