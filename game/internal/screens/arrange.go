package screens

import (
	"fmt"
	"slices"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// newRoomOptions is where the host changes the room. The changes go together, since the
// way from one mode to another may pass through some that cannot seat everyone.
func newRoomOptions(n *nav, m *match) screen {
	chosen, public, lateJoin := choicesOf(*m.options()), m.view.Roster.Spec.Public, m.view.Roster.Spec.LateJoin
	referee := m.view.Roster.Spec.Referee
	apply := func() {
		roster, options := &m.view.Roster, chosen.Options
		mode := options.Mode.Table()
		if players := roster.Spec.Players - openSeats(roster).Len(); players > mode.Players {
			n.notices.add(fmt.Sprintf("%s seats %d players, and the room has %d", mode.Title, mode.Players, players))
			return
		}
		// Heroes that a flag has fixed are for the seats of its own mode.
		options.FixedHeroes = options.FixedHeroes && options.Mode == m.options().Mode
		spec := roomSpec(options, lateJoin)
		spec.Public, spec.Referee = public, referee
		if err := m.session.Room().SetSpec(spec); err != nil {
			n.notices.tell(err)
			return
		}
		n.back()
	}
	return newForm(n, "options", func(*ui.Input) []ui.Item {
		if !m.staging() || !m.view.Roster.Self.Host {
			return nil
		}
		items := append(chosen.items(ui.Item{Label: "Apply", Hint: "A change to the match clears the ready marks.", Press: apply}),
			toggle("Public", &public, "Anyone can find a public room in the list."), chosen.lateJoinItem(&lateJoin))
		roster := &m.view.Roster
		return append(items, refereeItem(&referee, public || roster.Refereed && !roster.Spec.Referee), n.closing("Cancel", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		drawSetup(s, "Match options", menu, &chosen.Options, func(seat sim.Seat) seatLine { return roomSeat(&m.view.Roster, &chosen.Options, seat) })
	})
}

func lateJoinItem(on *bool) ui.Item {
	return toggle("Join in mid-match", on, "A newcomer can take a seat from the AI.")
}

// lateJoinItem is no choice in a mode that friends can always join.
func (c *choices) lateJoinItem(on *bool) ui.Item {
	item := lateJoinItem(on)
	if c.Mode.Table().Waves {
		item.Value, item.Hint, item.Turn = onOff(true), "Friends can always join waves.", func(int) {}
	}
	return item
}

// refereeItem is no choice in a room that is, or has been, open to strangers.
func refereeItem(on *bool, forced bool) ui.Item {
	if forced {
		return ui.Item{Label: "Referee", Value: onOff(true), Hint: "A room for strangers always has one.", Turn: func(int) {}}
	}
	return toggle("Referee", on, "The server keeps time, so no one waits for a slow player.")
}

// person is one player of a machine, or a spectator.
type person struct {
	lobby.Member
	nth  int // of the member's seats
	seat sim.Seat
	name string
}

// movable returns those whom this player may move or remove.
func movable(roster *lobby.Roster) (people []person) {
	for _, member := range roster.Members {
		if !roster.Self.Host && member.ID != roster.Self.ID {
			continue
		}
		if member.Seats == 0 {
			people = append(people, person{Member: member, name: memberName(member)})
		}
		for nth, seat := range slices.Collect(member.Seats.All()) {
			people = append(people, person{member, nth, seat, seatName(member, seat)})
		}
	}
	return people
}

// newMembers moves players between seats and, for the host, removes people.
func newMembers(n *nav, m *match, chosen lobby.MemberID) screen {
	nth := 0
	return newForm(n, "players", func(in *ui.Input) (items []ui.Item) {
		roster, here := &m.view.Roster, m.session.Room()
		people := movable(roster)
		if !m.staging() || len(people) == 0 {
			return nil
		}
		i := slices.IndexFunc(people, func(p person) bool { return p.ID == chosen && p.nth == nth })
		if i < 0 {
			in.Consume() // so that a press meant for someone who has left hits no one else
			chosen, nth = roster.Self.ID, 0
			i = max(slices.IndexFunc(people, func(p person) bool { return p.ID == chosen }), 0)
		}
		who := people[i]
		if len(people) > 1 {
			items = append(items, ui.Item{Label: "Who", Value: who.name, Turn: func(step int) {
				next := people[turn(i, step, len(people))]
				chosen, nth = next.ID, next.nth
			}})
		}
		for seat := range sim.Seat(roster.Spec.Players) {
			item := ui.Item{Label: fmt.Sprint("Move to seat ", seat+1), Press: func() { n.notices.tell(here.Swap(who.seat, seat)) }}
			other, taken := memberIn(roster, seat)
			if taken {
				item.Hint = "Changes places with " + seatName(other, seat) + "."
			}
			if who.Seats != 0 && !who.Seats.Has(seat) && (!taken || roster.Self.Host) {
				items = append(items, item)
			}
		}
		if who.ID != roster.Self.ID {
			sure := question{
				title: "Remove from the room?", text: memberName(who.Member) + " will not be able to come back.",
				no: "Cancel", yes: "Remove", do: func() { n.notices.tell(here.Kick(who.ID)) }, stands: m.staging,
			}
			items = append(items, ui.Item{Label: "Remove from the room", Press: func() { sure.ask(n) }})
		}
		return append(items, n.closing("Done", nil))
	}, func(s *ui.Sheet, menu *ui.Menu) {
		const left, width, top = 60, 410, 130
		s.Say("Players", paint.V(left+width/2, top-40), ui.Centred(ui.Heading))
		menu.Draw(s, paint.V(left, top), width)
		drawRoster(s, m, paint.V(500, top))
	})
}
