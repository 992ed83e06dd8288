package ebitenrun

import (
	"log/slog"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/words"
	"github.com/retick/retick/sim"
)

// returnWithin is how long a player has to come back to a match with a referee. That empties a
// silent seat at once, where peers would first count this down.
const returnWithin = 15 * time.Second

// summary is what [Play] remembers of one match: who played, what happened last and how
// it ended.
//
// Invariants: a seat keeps its name after its player has left. An outcome can be taken
// back, as after a repair, unless it is a walkover, for which the match has been left.
type summary struct {
	number         int // as the view counts
	names          [sim.MaxSeats]string
	own            sim.SeatSet
	beganAt        time.Time
	ranked, rated  bool
	profileUnsaved bool // the profile that was rated will be lost
	outcome        outcome
	overAt         time.Time // zero while there is no outcome to show
	absent         sim.SeatSet
	absentAt       time.Time // when the last of those seats became so
	notice         string
	noticeAt       time.Time
	refusedSetup   error // why the next match would take an earlier choice
}

func (m *summary) begin(l words.Language, number int, roster *lobby.Roster) {
	afterRanked := m.ranked || m.rated
	*m = summary{number: number, beganAt: time.Now()}
	if afterRanked && !roster.Ranked {
		m.tell(l.Sprintf("This match is unranked"))
	}
}

func (m *summary) noteRoster(roster *lobby.Roster) (newlyRated bool) {
	for _, member := range roster.Members {
		for seat := range member.Seats.All() {
			m.names[seat] = member.Name
		}
	}
	m.ranked = m.ranked || roster.Ranked
	for _, r := range roster.Results {
		if r.Member == roster.Self.ID && !m.rated {
			m.rated, newlyRated = true, true
			slog.Info("rated", "outcome", r.Outcome, "rating", r.Rating, "change", r.Change)
		}
	}
	return newlyRated
}

func (m *summary) tell(notice string) { m.notice, m.noticeAt = notice, time.Now() }

func (m *summary) noteEvent(l words.Language, event netplay.Event) {
	switch event.Kind {
	case netplay.Left:
		m.tell(m.left(l, event.Seats))
	case netplay.Joined:
		m.tell(m.about(l, event.Seats, "%s came back", "%s have come back"))
	case netplay.Resynced, netplay.Unstable, netplay.Rejected, netplay.CommandsInDoubt:
		m.tell(sentence(l.Translate(event.String())))
	}
}

// judge brings a running match's outcome up to date. It reports a new walkover, after
// which this player has no one to play against and should go back to the room.
func (m *summary) judge(now ending, forfeits bool, status *netplay.Status, roster *lobby.Roster) (walkover bool) {
	m.own = status.Local
	result, over := outcome{winners: now.winners}, now.over
	if forfeits {
		now.absent &^= m.awaited(now, roster)
		result, over = decide(now, sim.Setup{Seats: roster.Spec.Seats}.AllSeats(), roster)
		missing := now.absent
		if status.Countdown > 0 {
			missing |= status.WaitingFor
		}
		if lost, ok := leftBehind(missing, roster); ok && !now.over {
			result, over = lost, true
		}
	}
	switch {
	case m.outcome.walkover:
	case !over:
		m.overAt = time.Time{}
	case m.overAt.IsZero():
		m.outcome, m.overAt = result, time.Now()
		slog.Info("the match is decided", "winners", result.winners, "left", result.quitters)
		return result.walkover && m.own != 0
	}
	return false
}

// awaited returns the absent seats whose players may yet come back, as after a reload.
func (m *summary) awaited(now ending, roster *lobby.Roster) (seats sim.SeatSet) {
	if now.absent&^m.absent != 0 {
		m.absentAt = time.Now()
	}
	m.absent = now.absent
	if !roster.Refereed || now.over || time.Since(m.absentAt) >= returnWithin {
		return 0
	}
	for _, member := range roster.Members {
		if member.InMatch {
			seats |= member.Seats & now.absent
		}
	}
	return seats
}

// name lists the people in some seats.
func (m *summary) name(l words.Language, seats sim.SeatSet) (list string) {
	for seat := range seats.All() {
		name := m.names[seat]
		if name == "" {
			name = l.Sprintf("Player %d", seat+1)
		}
		if list != "" {
			name = l.Sprintf("%s and %s", list, name)
		}
		list = name
	}
	return list
}

// about returns one of two phrases about the people in some seats: that for one, or that for several.
func (m *summary) about(l words.Language, seats sim.SeatSet, one, several string) string {
	if seats.Len() == 1 {
		return l.Sprintf(one, m.name(l, seats))
	}
	return l.Sprintf(several, m.name(l, seats))
}

func (m *summary) left(l words.Language, seats sim.SeatSet) string {
	return m.about(l, seats, "%s left", "%s have left")
}
