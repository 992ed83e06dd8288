package screens

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/sim"
)

// result shows how a match ended. It reads the confirmed state alone.
type result struct {
	nav      *nav
	match    *match
	recovery *recovery

	menu     ui.Menu
	asked    bool
	followAt time.Time // when to go after a player who is back in the room

	// final is a spectator's copy of the match, which takes its place once the players have gone.
	final *match
}

func (r *result) name() string { return "result" }

func (r *result) update(in *ui.Input) {
	if !r.match.decided() {
		r.nav.back()
		return
	}
	if r.match == r.final {
		r.nav.run(&r.menu, in, r.nav.back, r.nav.closing("Continue", nil))
		return
	}
	watching := r.match.online && r.match.view.Roster.Self.Seats == 0
	if watching && r.final == nil {
		r.final = r.match.frozen()
	}
	gone := r.backInRoom()
	if gone != 0 && !watching {
		r.follow(gone)
	}
	mayRematch := r.match.view.Status.Local != 0 && gone == 0 && !r.match.room.ranked && !r.match.room.returning
	// The vote travels in the inputs, and is pressed until it is confirmed.
	undecided := r.match.view.Status.Local &^ r.match.view.Confirmed.Rematch
	if r.asked && mayRematch {
		for seat := range undecided.All() {
			r.match.pads[seat].hold(0, rules.Confirm)
		}
	}
	var items []ui.Item
	if mayRematch {
		items = append(items, ui.Item{Label: "Rematch", Press: func() { r.asked = true }})
	}
	leave := r.nav.asking(outOfMatch)
	escape := leave
	if r.match.online {
		escape, items = r.match.goBack, append(items, ui.Item{Label: "Back to room", Press: r.match.goBack})
	}
	items = append(items, ui.Item{Label: "Leave", Press: leave})
	if r.match.room.ranked {
		items = append(items, recoveryOffer(r.nav, r.recovery, true)...)
	}
	if r.match.view.Replay != "" {
		label := "Watch the replay"
		if r.match.online {
			label = "Leave and watch the replay"
		}
		items = append(items, ui.Item{Label: label, Press: r.watchAgain})
	}
	in.Letters = 0 // a player may still be holding the fight's keys
	r.nav.run(&r.menu, in, escape, items...)
}

// watchAgain leaves first, which completes the file.
func (r *result) watchAgain() {
	r.nav.ask(outOfMatch)
	r.nav.ask(replayRequest{namedFile(r.match.view.Replay), r.match.view.Confirmed.Finished - 1})
}

// backInRoom returns the seats of the other players who have gone back from the match.
func (r *result) backInRoom() (seats sim.SeatSet) {
	for _, member := range r.match.view.Roster.Members {
		if !member.InMatch && member.ID != r.match.view.Roster.Self.ID {
			seats |= member.Seats
		}
	}
	return seats
}

const followAfter = 5 * time.Second

// follow goes back to the room after the players who have.
func (r *result) follow(gone sim.SeatSet) {
	if r.followAt.IsZero() {
		r.followAt = time.Now().Add(followAfter)
	}
	// A vote cannot be taken back, and would start a rematch against the AI.
	if !r.match.room.returning && (r.match.view.Confirmed.RematchIn > 0 || time.Now().After(r.followAt)) {
		r.match.goBack()
		r.nav.notices.add(r.match.players.subject(gone) + " back in the room")
	}
}

// note says what the result waits for, or what it has done to a rating.
func (r *result) note() string {
	state := r.match.view.Confirmed
	var notes []string
	if r.match.room.ranked {
		notes = append(notes, ratingText(&r.match.view.Roster))
	}
	switch gone := r.backInRoom(); {
	case r.match == r.final:
		return "The players have left the match."
	case r.match.room.returning:
		notes = append(notes, "Going back to the room…")
	case gone != 0 && r.final != nil:
		notes = append(notes, r.match.players.subject(gone)+" back in the room.")
	case gone != 0:
		left := max(time.Until(r.followAt)+time.Second-1, 0) / time.Second
		notes = append(notes, fmt.Sprintf("%s back in the room. You follow in %d s.", r.match.players.subject(gone), left))
	case !r.match.room.ranked:
		return cmp.Or(r.match.countdown(), rematchText(state, &r.match.players), r.leaversText())
	}
	return strings.Join(notes, "   ")
}

// leaversText names the players who have left both the match and the room.
func (r *result) leaversText() string {
	gone := r.match.players.people & r.match.view.Confirmed.Absent & openSeats(&r.match.view.Roster)
	if gone == 0 {
		return ""
	}
	return r.match.players.names(gone) + " left. A rematch is with the AI."
}

func verdict(s *rules.State, p *players) string {
	winners := s.Mode.Table().SeatsOf(s.Last.Winner)
	switch waves := s.Mode.Table().Waves; {
	case waves && s.Last.Winner == s.Team(0):
		return "The party held out"
	case waves:
		return "The party was overrun"
	case winners == 0:
		return "A draw"
	case winners.Len() > 1:
		return p.finishers(winners, s.Mode.Table().Seats == 2) + " win"
	}
	return p.finishers(winners, s.Mode.Table().Seats == 2) + " wins"
}

func rematchText(s *rules.State, p *players) string {
	missing := s.Seats() &^ s.Absent &^ s.Rematch
	switch {
	case missing == 0:
		return "Get ready…"
	case s.Rematch&^s.Absent == 0:
		return ""
	case missing&p.Local != 0:
		return "Rematch offered by " + p.names(s.Rematch&^s.Absent)
	}
	return "Waiting for " + p.names(missing) + " to accept a rematch"
}
