package screens

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
)

// drawStats draws the panel that F3 shows.
func drawStats(s *ui.Sheet, m *match) {
	stats := &m.view.Stats
	rows := [][2]string{
		{"Ping", fmt.Sprintf("%d ms", stats.Ping.Milliseconds())},
		{"Loss", fmt.Sprintf("%.1f%%", 100*stats.Loss)},
		{"Input delay", fmt.Sprintf("%d (%d ms)", stats.Delay, stats.Delay*1000/rules.TickRate)},
		{"Rollbacks", fmt.Sprint(stats.Rollbacks)},
		{"Rollback depth", fmt.Sprint(stats.LastDepth)},
		{"   mean, most", fmt.Sprintf("%.1f, %d", stats.MeanDepth, stats.MaxDepth)},
		{"Stalled ticks", fmt.Sprint(stats.StalledTicks)},
		{"Resyncs", fmt.Sprint(stats.Resyncs)},
		{"Display", fmt.Sprintf("%.0f fps", ebiten.ActualFPS())},
	}
	label := paint.Style{Size: 13, Color: ui.Small.Color}
	value := paint.Style{Font: paint.Bold, Size: 13, Color: paint.Paper, Align: paint.Right}
	if stats.Relayed != 0 {
		rows = append(rows, [2]string{"Relayed", s.Clip(names(&m.roster, stats.Relayed), 110, value)})
	}
	const width, rowHeight = 190, 18
	corner := paint.V(10-s.Margin.X, 118)
	s.Panel(corner, paint.V(width, float32(len(rows))*rowHeight+16))
	for i, row := range rows {
		at := corner.Add(paint.V(12, 17+float32(i)*rowHeight))
		s.Say(row[0], at, label)
		s.Say(row[1], at.Add(paint.V(width-24, 0)), value)
	}
}
