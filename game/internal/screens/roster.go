package screens

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

const (
	rosterWidth = 412
	rosterHead  = 82
	twoLines    = 46 // the height of a seat's row that has room for them
)

var readyColor = paint.RGB(0x7be495)

// seatPitch is less in a mode of many seats, which must leave room for the chat.
func seatPitch(mode *rules.Mode) float32 {
	return min(twoLines+4, 240/float32(listedSeats(mode).Len()))
}

func rosterHeight(mode *rules.Mode) float32 {
	return rosterHead + seatPitch(mode)*float32(listedSeats(mode).Len()) + 28
}

func seatRow(mode *rules.Mode, corner paint.Vec, row int) area {
	return area{corner.Add(paint.V(10, rosterHead+seatPitch(mode)*float32(row))), paint.V(rosterWidth-20, seatPitch(mode)-4)}
}

// byTeam returns a mode's seats in the order of the roster's rows.
func byTeam(mode *rules.Mode) []sim.Seat {
	seats := slices.Collect(listedSeats(mode).All())
	slices.SortStableFunc(seats, func(a, b sim.Seat) int { return cmp.Compare(mode.Teams[a], mode.Teams[b]) })
	return seats
}

// drawRoster shows what the room is to play, and who is in it.
func drawRoster(s *ui.Sheet, m *match, corner paint.Vec) {
	roster, o := &m.view.Roster, m.options()
	mode := o.Mode.Table()
	p := area{corner, paint.V(rosterWidth, rosterHeight(mode))}
	p.panel(s)
	drawMapChoice(s, o, area{p.at(10, 10), paint.V(112, 63)})
	s.Say(mode.Title, p.at(134, 22), paint.Style{Font: paint.Display, Size: 24, Color: paint.Gold})
	s.Say(mapText(o), p.at(134, 46), ui.Tinted(ui.Small, paint.Paper))
	s.Say(limitText(o), p.at(134, 65), ui.Small)
	access := "Private"
	if roster.Spec.Public {
		access = "Public"
	}
	s.Say(access, p.at(rosterWidth-14, 22), rightAligned(ui.Small))
	if roster.Locked {
		drawLock(s, p.at(rosterWidth-28-s.TextWidth(access, ui.Small), 22), paint.Gold)
	}
	if roster.Refereed {
		s.Say("Referee", p.at(rosterWidth-14, 46), rightAligned(ui.Small))
	}
	if roster.Spec.LateJoin {
		s.Say("Join in mid-match", p.at(rosterWidth-14, 65), rightAligned(ui.Small))
	}
	seats := byTeam(mode)
	for row, seat := range seats {
		drawSeat(s, seatRow(mode, corner, row), seat, int(mode.Teams[seat]), roomSeat(roster, o, seat))
	}
	for row, seat := range seats {
		if member, taken := memberIn(roster, seat); taken {
			drawMarks(s, m, seatRow(mode, corner, row), member, seat)
		}
	}
	s.Say(s.Shorten(audience(roster), rosterWidth-32, ui.Small), p.at(16, p.size.Y-17), ui.Small)
}

func roomSeat(roster *lobby.Roster, o *rules.Options, seat sim.Seat) seatLine {
	if member, taken := memberIn(roster, seat); taken {
		return seatLine{name: seatName(member, seat), note: describe(member, roster)}
	} else if int(seat) >= o.Mode.Table().Players {
		return aiLine(o, seat)
	}
	return openSeat(o, seat)
}

func drawSeat(s *ui.Sheet, row area, seat sim.Seat, team int, line seatLine) {
	const textWidth = 250
	y := row.size.Y / 2
	ground, style := draw.TeamColor(team).Fade(0.16), ui.Strong
	if line.open {
		ground, style = draw.TeamColor(team).Fade(0.06), ui.Tinted(ui.Body, paint.Paper.Fade(0.5))
	}
	row.fill(s, 9, ground)
	s.Offer(fmt.Sprint("Seat ", seat+1), row.corner, row.size)
	s.TeamMark(team, row.at(22, y), 11, draw.TeamColor(team))
	s.Text(fmt.Sprint(seat+1), row.at(22, y), paint.Style{Font: paint.Bold, Size: 14, Color: paint.Ink, Align: paint.Centre})
	switch {
	case line.note == "":
		sayWithin(s, line.name, row.at(44, y), textWidth, style)
	case row.size.Y < twoLines:
		sayWithin(s, line.name, row.at(44, y), 130, style)
		sayWithin(s, line.note, row.at(182, y), 112, ui.Small)
	default:
		sayWithin(s, line.name, row.at(44, 14), textWidth, style)
		sayWithin(s, line.note, row.at(44, 34), textWidth, ui.Small)
	}
}

// drawMarks draws the right end of a member's row, which an emote takes while it lasts.
func drawMarks(s *ui.Sheet, m *match, row area, member lobby.Member, seat sim.Seat) {
	right := row.size.X - 10
	if emote := m.players.Emotes[seat]; emote != draw.NoEmote {
		emote.Draw(&s.Canvas, row.at(right-emote.Width(&s.Canvas)/2, row.size.Y/2))
		return
	}
	mark, style, y := "Not ready", rightAligned(ui.Small), row.size.Y/2
	if member.Ping > 0 && member.Connected && row.size.Y >= twoLines {
		y = 14
		s.Text(fmt.Sprint(max(member.Ping.Milliseconds(), 1), " ms"), row.at(right, 34), style)
	}
	switch {
	case member.InMatch:
		mark, style.Color = "Playing", paint.Gold
	case m.view.Roster.Started:
		mark = "Back"
	case member.Ready:
		mark, style.Font, style.Size, style.Color = "Ready", paint.Bold, 17, readyColor
		tick := row.at(right-s.TextWidth(mark, style)-17, y+5)
		s.Line(tick, tick.Add(paint.V(-5, -5)), 3, readyColor)
		s.Line(tick, tick.Add(paint.V(9, -10)), 3, readyColor)
	}
	s.Say(mark, row.at(right, y), style)
}

func describe(member lobby.Member, roster *lobby.Roster) string {
	var tags []string
	if member.ID == roster.Self.ID {
		tags = append(tags, "you")
	}
	if member.Host {
		tags = append(tags, "host")
	}
	if !member.Connected {
		tags = append(tags, "away")
	}
	parts := []string{strings.Join(tags, ", ")}
	if rated, ok := resultOf(roster, member.ID); ok {
		parts = append(parts, outcomeText(rated))
	} else if member.Rating != 0 {
		parts = append(parts, fmt.Sprint("Rating ", member.Rating))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ·  ")
}

// memberName names a player or a spectator.
func memberName(member lobby.Member) string {
	if member.Seats == 0 {
		return cmp.Or(member.Name, "A spectator")
	}
	return seatName(member, member.Seats.First())
}

// audience lists the spectators.
func audience(roster *lobby.Roster) string {
	var list []string
	for _, member := range roster.Members {
		switch {
		case member.Seats != 0 || !member.Connected:
		case member.ID == roster.Self.ID:
			list = slices.Insert(list, 0, "you")
		default:
			list = append(list, memberName(member))
		}
	}
	if len(list) == 0 {
		return "No one is watching"
	}
	return fmt.Sprintf("%d watching: %s", len(list), strings.Join(list, ", "))
}
