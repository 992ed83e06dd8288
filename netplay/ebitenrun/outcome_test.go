//go:build !js

package ebitenrun

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/poll"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// pair returns Ann and Bo in a running match.
func (s site) pair(change func(*person)) (ann, bo *person) {
	s.Helper()
	ann = s.seatWith(change, "--name", "Ann")
	ann.read(s, "Waiting for 1 more player")
	bo = s.seatWith(change, "--name", "Bo", "--join", ann.view.Code)
	poll.Until(s.T, "the match runs", func() bool {
		ann.advance()
		bo.advance()
		return ann.view.Stage == Running && bo.view.Stage == Running
	})
	return ann, bo
}

// emptySeatWins is a game that an empty seat wins, a second after it has been left. By then
// the server has told of the leaving.
type emptySeatWins struct{ tallyRules }

func (emptySeatWins) Step(s *tally, t *sim.Tick[uint8, sim.Seat]) {
	if t.Absent == 0 {
		return
	}
	s.Steps++
	s.Sum[t.Absent.First()] = uint32(s.Steps / 12)
}

func TestAPlayerWhoLeavesForfeits(t *testing.T) {
	s := newSite(t)
	ann, bo := s.pair(func(p *person) { p.game.Rules = emptySeatWins{} })
	code := ann.view.Code
	bo.do(exit)
	bo.pick(s, "Keep playing", ann)
	bo.do(exit)
	bo.read(s, "Leaving forfeits", ann)
	bo.pick(s, "Leave the match", ann)
	ann.read(s, "Wait for another player", bo)
	text := ann.text()
	if !strings.HasPrefix(text, "You win\nBo left") || strings.Contains(text, "Play again") {
		t.Errorf("Ann reads:\n%s", text)
	}
	ann.pick(s, "Wait for another player")
	ann.read(s, "Room "+code)
	ann.read(s, "Waiting for 1 more player")
}

// Ann is put where a countdown leaves her, so that the test need not wait one out.
func TestAPlayerWhoWakesAfterAWalkoverHasLost(t *testing.T) {
	s := newSite(t)
	ann, bo := s.pair(func(*person) {})
	ann.match.outcome, ann.match.overAt = outcome{winners: 1, quitters: 2, walkover: true}, time.Now()
	ann.session.SitOut(true)
	ann.session.Finish()
	bo.read(s, "Ann wins", ann)

	// No match follows until both have asked for one.
	bo.pick(s, "Wait for another player", ann)
	poll.Until(t, "Bo is ready", func() bool {
		ann.advance()
		bo.advance()
		return bo.view.Roster.Self.Ready || bo.view.Match > 1
	})
	if ann.view.Roster.Self.Ready || bo.view.Match > 1 {
		t.Fatal("Ann was made ready without asking")
	}
	ann.pick(s, "Wait for another player", bo)
	poll.Until(t, "a second match runs", func() bool {
		ann.advance()
		bo.advance()
		return ann.view.Match == 2 && bo.view.Match == 2
	})
}

func TestRulesCanTakeOverAnEmptySeat(t *testing.T) {
	s := newSite(t)
	ann, bo := s.pair(func(p *person) { p.game.Rules, p.app.NoForfeit = emptySeatWins{}, true })
	bo.leave()
	ann.read(s, "Bo wins")
}

func TestAWinnerWhoLeavesHasStillWon(t *testing.T) {
	s := newSite(t)
	ann, bo := s.pair(func(*person) {})
	bo.holds[0] = 1
	bo.read(s, "You win") // Ann draws no frame meanwhile
	bo.leave()
	ann.read(s, "Wait for another player")
	text := ann.text()
	if !strings.HasPrefix(text, "Bo wins\nBo left\n") || strings.Contains(text, "Play again") {
		t.Errorf("Ann reads:\n%s", text)
	}
}

func TestWhoHasForfeited(t *testing.T) {
	const ann, bo, cy sim.SeatSet = 1, 2, 4
	here := func(seats sim.SeatSet) lobby.Member {
		return lobby.Member{Seats: seats, Connected: true, InMatch: true}
	}
	room := func(others ...lobby.Member) lobby.Roster {
		return lobby.Roster{Online: true, Self: here(ann), Members: append(others, here(ann), here(0))}
	}
	offline, ranked := room(here(bo), here(cy)), room()
	offline.Online, ranked.Ranked = false, true
	for name, c := range map[string]struct {
		ending
		lobby.Roster
		want outcome
	}{
		"one of three leaves":   {ending{absent: bo}, room(here(cy)), outcome{}},
		"its seat then wins":    {ending{true, bo, bo}, room(here(cy)), outcome{quitters: bo}},
		"its team then wins":    {ending{true, bo | cy, bo}, room(here(cy)), outcome{winners: cy, quitters: bo}},
		"the last is reloading": {ending{absent: bo | cy}, room(here(cy)), outcome{}},
		"the last has vanished": {
			ending{absent: bo | cy}, room(lobby.Member{Seats: cy, InMatch: true}), outcome{winners: ann, quitters: bo | cy, walkover: true},
		},
		"this machine is cut off": {ending{absent: bo | cy}, offline, outcome{quitters: bo | cy, walkover: true, cutOff: true}},
		"the server will decide":  {ending{absent: bo | cy}, ranked, outcome{}},
	} {
		got, over := decide(c.ending, ann|bo|cy, &c.Roster)
		if got != c.want || over != (c.want != outcome{}) {
			t.Errorf("%s: got %+v, %t", name, got, over)
		}
	}
}

func TestAResultGoesWithItsTimeline(t *testing.T) {
	var u resultWatch
	won, open := func() (sim.SeatSet, bool) { return 1, true }, func() (sim.SeatSet, bool) { return 0, false }
	u.see(50, 0, won)
	u.see(51, 1, open)
	got := u.read()
	if got != (ending{over: true, winners: 1}) {
		t.Errorf("after the end: %+v", got)
	}
	u.see(40, 0, open)
	if u.read().over {
		t.Error("a result has outlived the frames that it came from")
	}
}

func TestAMatchOnOneMachinePausesWithoutTheFocus(t *testing.T) {
	s := newSite(t)
	p := s.seat("--local")
	poll.Until(t, "the match runs", func() bool { p.advance(); return p.view.Status.Frame > 0 })
	p.noteFocus(true)
	p.noteFocus(false)
	p.read(s, "Paused")
	frame, frames := p.view.Status.Frame, 0
	poll.Until(t, "some frames have passed", func() bool { p.advance(); frames++; return frames > 10 })
	if p.view.Status.Frame != frame {
		t.Errorf("the match went from frame %d to %d", frame, p.view.Status.Frame)
	}
	p.pick(s, "Keep playing")
	poll.Until(t, "it goes on", func() bool { p.advance(); return p.view.Status.Frame > frame })
}

func TestARecoveryCodeBringsARatingToAnotherProfile(t *testing.T) {
	s := newRankedSite(t)
	ann, bo := s.seat("--ranked", "--profile", "Ann"), s.seat("--ranked", "--profile", "Bo")
	ann.holds[0] = 1
	ann.read(s, "Keep your recovery code", bo)
	ann.pick(s, "Recovery code", bo)
	code := ann.centre().Lines[0]

	cy := s.seat("--profile", "Cy")
	cy.pick(s, "Recovery code")
	cy.pick(s, "Enter another code")
	cy.typeIn([]rune(strings.ToLower(code[:len(code)-1])), false)
	cy.pick(s, "Use this code")
	cy.read(s, "this has 55")
	cy.typeIn([]rune(code[len(code)-1:]), false)
	cy.pick(s, "Use this code")
	cy.read(s, "kept as the profile earlier-1")
	opts := lobby.Options{Server: s.server.URL(), Game: cy.game.Name, Version: cy.game.Version()}
	opts.Profile, _ = lobby.LoadProfile(cy.game.Name, "Cy")
	if _, self, err := lobby.Leaderboard(t.Context(), opts, "1v1"); self.Wins != 1 || err != nil {
		t.Errorf("Cy's standing is %+v, %v", self, err)
	}
}

func TestNoUnrankedMatchFollowsARankedOneByItself(t *testing.T) {
	s := newRankedSite(t)
	ann, bo := s.seat("--ranked", "--profile", "Ann"), s.seat("--ranked", "--profile", "Bo")
	ann.holds[0] = 1
	ann.read(s, "You won", bo)
	ann.session.Finish()
	bo.session.Finish()
	poll.Until(t, "the room could start again", func() bool {
		ann.advance()
		bo.advance()
		return ann.view.Match > 1 || !ann.view.Roster.Started && !bo.view.Roster.Started
	})
	// A request of each player's that has come back was sent after any ready mark.
	for _, p := range []*person{ann, bo} {
		if err := p.session.Room().Say("gg"); err != nil {
			t.Fatal(err)
		}
	}
	poll.Until(t, "both have been heard", func() bool { return len(ann.session.Room().Chat(0)) == 2 })
	ann.read(s, "Find another match") // a result offers nothing at first
	if ann.view.Roster.Started || ann.view.Match > 1 {
		t.Errorf("Ann is in match %d, and reads:\n%s", ann.view.Match, ann.text())
	}
}

func TestOnlyAWalkoverCannotBeTakenBack(t *testing.T) {
	ann := lobby.Member{Name: "Ann", Seats: 1, Connected: true, InMatch: true}
	roster := &lobby.Roster{Spec: lobby.RoomSpec{Seats: 2}, Online: true, Self: ann, Members: []lobby.Member{ann}}
	status := &netplay.Status{Local: 1}
	var m summary
	for _, step := range []struct {
		ending
		leave, over bool
	}{
		{ending{over: true, winners: 2}, false, true},
		{ending{}, false, false}, // after a repair
		{ending{absent: 2}, true, true},
		{ending{}, false, true},
	} {
		if leave := m.judge(step.ending, true, status, roster); leave != step.leave || m.overAt.IsZero() == step.over {
			t.Fatalf("after %+v the summary is %+v, and leave is %t", step.ending, m, leave)
		}
	}
}

func TestWithARefereeAPlayerHasTimeToComeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ann, reloading := lobby.Member{ID: 1, Seats: 1, Connected: true, InMatch: true}, lobby.Member{ID: 2, Seats: 2, InMatch: true}
		walkover := func(m *summary, members ...lobby.Member) bool {
			roster := &lobby.Roster{Spec: lobby.RoomSpec{Seats: 2}, Online: true, Refereed: true, Self: ann, Members: members}
			return m.judge(ending{absent: 2}, true, &netplay.Status{Local: 1}, roster)
		}
		if !walkover(new(summary), ann) {
			t.Error("one who has left the room is waited for")
		}
		var m summary
		for waited := time.Duration(0); waited <= returnWithin; waited += time.Second {
			if got := walkover(&m, ann, reloading); got != (waited == returnWithin) {
				t.Fatalf("after %v, walkover is %t", waited, got)
			}
			time.Sleep(time.Second)
		}
	})
}
