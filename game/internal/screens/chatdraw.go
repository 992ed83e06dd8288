package screens

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
)

var chatStyle = paint.Style{Size: 16, Color: paint.Paper}

// feedKey changes when a remark comes or goes, or the glyphs' size does.
type feedKey struct {
	heard, shown int
	scale        float32
}

// draw draws the box if it is open, and otherwise the latest remarks over a match.
func (c *chat) draw(s *ui.Sheet, now situation) {
	switch recent := c.recent(remarkTime); {
	case c.open:
		c.drawBox(s, now.showsFight)
	case !now.overPlay || len(recent) == 0:
	case now.showsFight:
		// A player's emote is over the fighter already.
		recent = slices.DeleteFunc(recent, func(r remark) bool { return r.emote != draw.NoEmote && r.from.Seats != 0 })
		from, _ := s.Clear()
		if s.Device == ui.Touch {
			from.X += 66 // for the pause and chat buttons
		}
		rows := c.feed.get(feedKey{c.heard, len(recent), s.Scale()}, func() []chatRow { return layOut(s, slices.Clone(recent), 340, 5) })
		drawFeed(s, rows, paint.V(from.X+12, from.Y+150), paint.Ink.Fade(0.72))
	default: // the draft and the result have only their foot to spare
		rows := layOut(s, recent[len(recent)-1:], 880, 1)
		drawFeed(s, rows, paint.V((ui.Width-feedSize(s, rows).X)/2, 503), cardColor)
	}
}

func (c *chat) drawBox(s *ui.Sheet, overFight bool) {
	l := layOutChat(overFight)
	s.Targets, s.Editing = s.Targets[:0], nil // those of the screen below
	ground := paint.Ink.Fade(0.8)
	if !overFight {
		s.Dim(0.5)
		ground = paint.Ink
	}
	l.box.fill(s, 12, ground)
	c.drawLog(s, l.log)
	c.field.Draw(s, "Say", l.field.corner, l.field.size, c.focus == onField)
	drawButton(s, l.send, "Send", false)
	for i, r := range l.buttons {
		label := "Close"
		switch {
		case i < muteButton:
			label = draw.Emote(i + 1).Label()
			drawEmoteButton(s, r, draw.Emote(i+1), i == c.focus, s.Device == ui.Keyboard)
		case i == muteButton:
			label = "Mute"
			if c.prefs.mute {
				label = "Unmute"
			}
			fallthrough
		default:
			drawButton(s, r, label, i == c.focus)
		}
		if i == c.focus {
			s.Focus = label
		}
	}
}

func drawEmoteButton(s *ui.Sheet, r area, emote draw.Emote, lit, numbered bool) {
	ground, style := buttonColors(lit, paint.Style{Font: paint.Bold, Size: 14, Color: paint.Paper, Align: paint.Centre})
	r.fill(s, 9, ground)
	s.Offer(emote.Label(), r.corner, r.size)
	emote.Face(&s.Canvas, r.at(r.size.X/2, 24), 17)
	s.Text(emote.Label(), r.at(r.size.X/2, 54), style)
	if numbered {
		s.Text(fmt.Sprint(int(emote)), r.at(12, 13), ui.Tinted(style, style.Color.Fade(0.6)))
	}
}

// drawLog fills an area with the latest remarks, or with those that the box has scrolled to.
func (c *chat) drawLog(s *ui.Sheet, r area) {
	pitch := ui.LineHeight(chatStyle)
	all := c.recent(0)
	end := len(all) - min(c.back, max(len(all)-1, 0))
	rows := layOut(s, all[:end], r.size.X-12, int(r.size.Y/pitch))
	if c.open && len(rows) > 0 && (end < len(all) || rows[0].remark != &all[0]) {
		s.RoundRect(r.at(r.size.X-7, 0), paint.V(7, r.size.Y), 3.5, paint.Paper.Fade(0.15))
		s.RoundRect(r.at(r.size.X-7, (r.size.Y-24)*float32(end-1)/float32(max(len(all)-1, 1))), paint.V(7, 24), 3.5, paint.Gold)
	}
	drawRows(s, rows, r.at(0, r.size.Y-pitch*float32(len(rows))))
	if len(rows) == 0 {
		empty := "No one has said anything yet"
		if c.prefs.mute {
			empty = "Chat is muted"
		}
		s.Say(empty, r.middle(), ui.Centred(ui.Tinted(ui.Small, paint.Paper.Fade(0.45))))
	}
}

// chatRow is one row of a remark. Only the first has the name, in a font and a
// colour that no text can take, so no one can write as another.
type chatRow struct {
	*remark
	name, words string
}

var speakerStyle = paint.Style{Font: paint.Bold, Size: 16}

const faceWidth = 24

// indent returns where a row's words begin.
func (r chatRow) indent(s *ui.Sheet) float32 {
	if r.name == "" {
		return 12
	}
	x := s.TextWidth(r.name, speakerStyle) + 8
	if r.emote != draw.NoEmote {
		x += faceWidth
	}
	return x
}

// layOut returns at most limit rows, of the latest remarks. The oldest one that
// shows is cut short if it must be, so every remark keeps its name.
func layOut(s *ui.Sheet, remarks []remark, width float32, limit int) (rows []chatRow) {
	for i := len(remarks) - 1; i >= 0 && len(rows) < limit; i-- {
		r, room := &remarks[i], limit-len(rows)
		first := chatRow{remark: r, name: s.Shorten(memberName(r.from), width*0.45, speakerStyle)}
		lines := wrapAtMost(s, r.text, width-first.indent(s), min(room, 2), chatStyle)
		if len(lines) == 0 {
			continue
		}
		first.words = lines[0]
		own := []chatRow{first}
		if len(lines) > 1 {
			rest := strings.TrimLeft(r.text[len(first.words):], " ")
			for _, line := range wrapAtMost(s, rest, width-12, room-1, chatStyle) {
				own = append(own, chatRow{remark: r, words: line})
			}
		}
		rows = append(own, rows...)
	}
	return rows
}

// wrapAtMost wraps text, and ends it with an ellipsis if it needs more than limit lines.
func wrapAtMost(s *ui.Sheet, text string, width float32, limit int, style paint.Style) []string {
	lines := s.Wrap(text, width, style)
	if len(lines) <= limit {
		return lines
	}
	for _, line := range lines[:limit-1] {
		text = strings.TrimLeft(text[len(line):], " ")
	}
	return append(lines[:limit-1], s.Shorten(text, width, style))
}

func drawRows(s *ui.Sheet, rows []chatRow, corner paint.Vec) {
	for i, row := range rows {
		at := corner.Add(paint.V(0, ui.LineHeight(chatStyle)*(float32(i)+0.5)))
		color := ui.Small.Color // a spectator's
		if row.team >= 0 {
			color = draw.TeamColor(row.team)
		}
		if row.name != "" {
			s.Say(row.name, at, ui.Tinted(speakerStyle, color))
		}
		at.X += row.indent(s)
		if row.emote != draw.NoEmote {
			row.emote.Face(&s.Canvas, at.Sub(paint.V(faceWidth-9, 0)), 9)
		}
		s.Say(row.words, at, chatStyle)
	}
}

func feedSize(s *ui.Sheet, rows []chatRow) (size paint.Vec) {
	for _, row := range rows {
		size.X = max(size.X, row.indent(s)+s.TextWidth(row.words, chatStyle))
	}
	return paint.V(size.X+24, ui.LineHeight(chatStyle)*float32(len(rows))+10)
}

// drawFeed draws rows on a ground that just holds them.
func drawFeed(s *ui.Sheet, rows []chatRow, corner paint.Vec, ground paint.Color) {
	if len(rows) > 0 {
		s.RoundRect(corner, feedSize(s, rows), 10, ground)
		drawRows(s, rows, corner.Add(paint.V(12, 5)))
	}
}
