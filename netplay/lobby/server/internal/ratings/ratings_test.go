package ratings

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
)

// A record as the first release stored it.
const format1 = `{"format":1,"game":"pong","name":"Ada","queues":{"1v1":{"rating":{"value":1662.3,"deviation":290.3,"volatility":0.06},` +
	`"wins":3,"losses":2,"draws":1,"playedAt":"2026-01-01T00:00:00Z"}},"recent":[{"match":"M","queue":"1v1","outcome":"won","rating":1662,"change":162}]}`

func TestAStoredProfileGoesOn(t *testing.T) {
	if _, err := decode([]byte(strings.Replace(format1, ":1,", ":2,", 1))); err != wire.BadVersion {
		t.Errorf("a newer format gave %v", err)
	}
	p, err := decode([]byte(format1))
	if err != nil {
		t.Fatal(err)
	}
	later, loss := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), []glicko.Game{{Against: glicko.New()}}
	repeated := p.count("M", "1v1", 0, wire.Lost, loss, later)
	p.count("U", "1v1", 0, wire.Unrated, loss, later)
	if repeated.Change != 162 || string(wire.Encode(p)) != format1 {
		t.Errorf("a repeated and an unrated match made it %s", wire.Encode(p))
	}
	if got := p.rating("1v1", 0, later); got.Deviation != 350 || p.rating("2v2", 0, later) != glicko.New() {
		t.Errorf("after a year away the rating is %+v", got)
	}
	if got := p.count("N", "1v1", 0, wire.Forfeited, loss, later); got.Change >= 0 || p.Queues["1v1"].Losses != 3 {
		t.Errorf("a forfeit gave %+v", got)
	}
}

var newYear = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestALuckyOrAnOldRatingDoesNotTopTheBoard(t *testing.T) {
	boards := boards{}
	var matches uint64
	// play has a profile meet its equal, and win or lose.
	play := func(p *profile, score float64, now time.Time) {
		matches++
		p.count(fmt.Sprint(matches), "1v1", 0, map[float64]wire.Outcome{0: wire.Lost, 1: wire.Won}[score], []glicko.Game{{Against: p.rating("1v1", 0, now), Score: score}}, now)
		boards.see(p.Name, matches, p)
	}
	order := func(now time.Time) (names []string, top []wire.Standing) {
		top = boards.answer(boardName{"pong", "1v1", 0}, players.Player{Key: ""}, now).Top
		for _, row := range top {
			names = append(names, row.Name)
		}
		return names, top
	}
	named := func(name string, queues map[string]Record) *profile {
		return &profile{Game: "pong", Name: name, Queues: queues}
	}
	proven := func(value float64) map[string]Record {
		return map[string]Record{"1v1": {Rating: glicko.Rating{Value: value, Deviation: 60, Volatility: 0.06}, PlayedAt: newYear}}
	}
	lucky, retired, regular := named("lucky", map[string]Record{}), named("retired", proven(1950)), named("regular", proven(1850))
	for range 5 {
		play(lucky, 1, newYear)
	}
	play(retired, 1, newYear)
	play(regular, 1, newYear)
	if names, top := order(newYear); !slices.Equal(names, []string{"retired", "regular", "lucky"}) || top[2].Rating <= top[0].Rating {
		t.Errorf("at first the board is %+v", top)
	}

	const days = 200
	for day := range days {
		play(regular, float64(day%2), newYear.AddDate(0, 0, day+1))
	}
	// Step 6 of Glickman's paper, once for each period.
	was := retired.Queues["1v1"].Rating
	aged := math.Sqrt(math.Pow(was.Deviation, 2) + days*math.Pow(173.7178*was.Volatility, 2))
	if names, top := order(newYear.AddDate(0, 0, days)); !slices.Equal(names, []string{"regular", "retired", "lucky"}) || top[1].Deviation != round(aged) {
		t.Errorf("later the board is %+v, and the second's deviation should be %.0f", top, aged)
	}
}

func TestBoardsAgreeWithSortingEverything(t *testing.T) {
	boards := boards{}
	random, ratings := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	see := func(key string, revision uint64, rating int) {
		boards.see(key, revision, &profile{Game: "pong", Queues: map[string]Record{"1v1": {Rating: glicko.Rating{Value: float64(rating)}, PlayedAt: newYear}}})
	}
	for revision := range uint64(2000) {
		if revision == 500 {
			boards.answer(boardName{"pong", "1v1", 0}, players.Player{Key: ""}, newYear)
		}
		key := fmt.Sprint(random.IntN(300))
		ratings[key] = random.IntN(50)
		see(key, revision+1, ratings[key])
		see(key, revision, 9999) // old news
	}
	want := slices.Sorted(maps.Keys(ratings))
	slices.SortStableFunc(want, func(a, b string) int { return ratings[b] - ratings[a] })
	for i, key := range want {
		answer := boards.answer(boardName{"pong", "1v1", 0}, players.Player{Key: key}, newYear)
		if answer.Self.Rank != i+1 || len(answer.Top) != wire.MaxStandings || i < len(answer.Top) && answer.Top[i] != *answer.Self {
			t.Fatalf("number %d is %+v", i+1, answer.Self)
		}
	}
	if got := boards.answer(boardName{"chess", "1v1", 0}, players.Player{Key: want[0]}, newYear); len(got.Top) != 0 || got.Self.Rank != 0 || got.Self.Rating != 1500 {
		t.Errorf("another game has %+v", got)
	}
}

func TestASeasonKeepsTheRatingAndTheOldRecord(t *testing.T) {
	p, _ := decode(nil)
	win := []glicko.Game{{Against: glicko.New(), Score: 1}}
	first := p.count("A", "1v1", 0, wire.Won, win, newYear)
	if got := p.rating("1v1", 1, newYear); round(got.Value) != first.Rating || got.Deviation != glicko.New().Deviation {
		t.Errorf("the new season begins at %+v", got)
	}
	p.count("B", "1v1", 1, wire.Won, win, newYear)
	p.count("C", "1v1", 0, wire.Won, win, newYear) // by a node that has yet to hear of the season
	if now, earlier := p.Queues["1v1"], p.Earlier["1v1"]; now.Season != 1 || now.Wins != 2 || len(earlier) != 1 || earlier[0].Wins != 1 {
		t.Errorf("the profile is %+v", p)
	}
}
