package screens

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
)

var (
	statLabel = paint.Style{Size: 13, Color: ui.Small.Color}
	statValue = paint.Style{Font: paint.Bold, Size: 13, Color: paint.Paper, Align: paint.Right}
)

// statsPanel is the network's figures, which F3 shows.
type statsPanel struct {
	shown bool
	rows  memo[time.Time, [][2]string]
}

var statsHints = [...]string{ui.Keyboard: "F3 shows it at any time.", ui.Gamepad: "Select shows it at any time.", ui.Touch: ""}

func (p *statsPanel) item(device ui.Device) ui.Item {
	value := "Hidden"
	if p.shown {
		value = "Shown"
	}
	return ui.Item{Label: "Network", Value: value, Hint: statsHints[device], Turn: func(int) { p.shown = !p.shown }}
}

// statRows returns what F3 shows, as labels and values.
func statRows(stats *netplay.Stats) [][2]string {
	delay := stats.Delay + stats.AddedDelay
	return [][2]string{
		{"Ping", fmt.Sprintf("%d ms", stats.Ping.Milliseconds())},
		{"Loss", fmt.Sprintf("%.1f%%", stats.LossPercent)},
		{"Input delay", fmt.Sprintf("%d (%d ms)", delay, delay*1000/rules.TickRate)},
		{"Rollbacks", fmt.Sprint(stats.Rollbacks)},
		{"Rollback depth", fmt.Sprint(stats.LastDepth)},
		{"   mean, most", fmt.Sprintf("%.1f, %d", stats.MeanDepth, stats.MaxDepth)},
		{"Stalled ticks", fmt.Sprint(stats.StalledTicks)},
		{"Resyncs", fmt.Sprint(stats.Resyncs)},
		{"Display", fmt.Sprintf("%.0f fps", ebiten.ActualFPS())},
	}
}

// statsEvery is how often the panel's figures are written anew.
const statsEvery = 250 * time.Millisecond

// panelRows returns the figures, where the time goes, and how the players are connected.
func panelRows(s *ui.Sheet, m *match) [][2]string {
	stats := &m.view.Stats
	rows := append(statRows(stats), [][2]string{
		{"Step", stats.StepCost.String()}, {"Snapshot", stats.SnapshotCost.String()}, {"Checksum", stats.ChecksumCost.String()},
	}...)
	if m.online {
		route := "direct"
		if slices.ContainsFunc(m.view.Roster.Members, func(member lobby.Member) bool { return member.Relayed }) {
			route = "relayed"
		}
		rows = append(rows, [2]string{"Connection", route})
	}
	if stats.PassedOn != 0 {
		rows = append(rows, [2]string{"Passed on", s.Clip(m.players.names(stats.PassedOn), 110, statValue)})
	}
	return rows
}

// draw puts a match's figures beside the fight or else along the foot, where they cover no menu.
func (p *statsPanel) draw(s *ui.Sheet, m *match, besideFight bool) {
	if !p.shown {
		return
	} else if !besideFight {
		drawFigures(s, statRows(&m.view.Stats), ui.Height+s.Margin.Y-16)
		return
	}
	rows := p.rows.get(time.Now().Truncate(statsEvery), func() [][2]string { return panelRows(s, m) })
	const width, rowHeight = 190, 18
	from, _ := s.Clear()
	corner := paint.V(from.X+10, 144) // below the combo counter
	if s.Device == ui.Touch {
		corner.X += 72 // beside the pause button
	}
	s.Panel(corner, paint.V(width, float32(len(rows))*rowHeight+16))
	for i, row := range rows {
		at := corner.Add(paint.V(12, 17+float32(i)*rowHeight))
		s.Say(row[0], at, statLabel)
		s.Say(row[1], at.Add(paint.V(width-24, 0)), statValue)
	}
}

// drawFigures draws labels and values in one centred line.
func drawFigures(s *ui.Sheet, rows [][2]string, y float32) {
	const space, gap = 5, 14
	width := float32(-gap)
	for i := range rows {
		rows[i][0] = strings.TrimSpace(rows[i][0])
		width += s.TextWidth(rows[i][0], statLabel) + space + s.TextWidth(rows[i][1], statValue) + gap
	}
	at := paint.V((ui.Width-width)/2, y)
	for _, row := range rows {
		s.Say(row[0], at, statLabel)
		at.X += s.TextWidth(row[0], statLabel) + space + s.TextWidth(row[1], statValue)
		s.Say(row[1], at, statValue)
		at.X += gap
	}
}
