package screens

import (
	"fmt"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// players says who sits in each seat of a match.
//
// Invariant: a seat keeps its name after its player has left.
type players struct {
	draw.Roster
	people    sim.SeatSet // the seats that members have had
	leftEarly sim.SeatSet // those of them that the AI had when the fighting was last seen
	seatNames [rules.MaxFighters]memo[lobby.Member, string]
}

func (p *players) learn(v *view) {
	p.Local = v.Status.Local &^ p.Bots
	for _, member := range v.Roster.Members {
		for seat := range member.Seats.All() {
			if seat < rules.MaxFighters {
				p.Names[seat] = p.seatNames[seat].get(member, func() string { return seatName(member, seat) })
				p.people |= sim.SeatsOf(seat)
			}
		}
	}
	state := v.Confirmed
	if state == nil {
		return
	}
	if state.Phase != rules.PhaseResult {
		p.leftEarly = state.Absent & p.people
	}
	for seat := range state.Seats().All() {
		if mode := state.Mode.Table(); mode.IsBoss(seat) {
			p.Names[seat] = state.Fighters[seat].Hero.Table().Name
		} else if p.Names[seat] == "" {
			p.Names[seat] = botName(seat, mode.Seats == 2 && !p.Bots.Has(0))
		}
	}
}

// showEmotes puts the emotes among some remarks over their players' fighters.
func (p *players) showEmotes(remarks []remark) {
	clear(p.Emotes[:])
	for _, r := range remarks {
		if seats := r.from.Seats; r.emote != draw.NoEmote && seats != 0 && seats.First() < rules.MaxFighters {
			p.Emotes[seats.First()] = r.emote
		}
	}
}

// names lists the players of some seats, as in "Ann, Bo and P4".
func (p *players) names(seats sim.SeatSet) string {
	var list []string
	for seat := range seats.All() {
		if seat < rules.MaxFighters && p.Names[seat] != "" {
			list = append(list, p.Names[seat])
		} else {
			list = append(list, fmt.Sprint("P", seat+1))
		}
	}
	if last := len(list) - 1; last > 0 {
		return strings.Join(list[:last], ", ") + " and " + list[last]
	}
	return strings.Join(list, "")
}

// finishers is names for the end of a match. A seat whose player left goes by the AI's name, as it
// does for a spectator who came later.
func (p *players) finishers(seats sim.SeatSet, duel bool) string {
	final := players{Roster: p.Roster}
	for seat := range p.leftEarly.All() {
		final.Names[seat] = botName(seat, duel)
	}
	return final.names(seats)
}

// subject starts a sentence, as in "Ann is" or "Ann and Bo are".
func (p *players) subject(seats sim.SeatSet) string {
	if seats.Len() > 1 {
		return p.names(seats) + " are"
	}
	return p.names(seats) + " is"
}

// seatName numbers the players who share a machine, and so its name.
func seatName(member lobby.Member, seat sim.Seat) string {
	switch {
	case member.Name == "":
		return fmt.Sprint("P", seat+1)
	case seat == member.Seats.First():
		return member.Name
	}
	return fmt.Sprint(member.Name, " ", (member.Seats&(1<<seat-1)).Len()+1)
}
