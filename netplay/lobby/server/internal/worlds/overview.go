package worlds

import (
	"maps"
	"slices"

	"github.com/retick/retick/netplay/world"
)

// Overviews gives see each of this node's lines that is running.
func (n *Node) Overviews(see func(name string, line int, o world.Overview)) {
	n.mu.Lock()
	lines := slices.SortedFunc(maps.Values(n.lines), func(a, b *line) int { return a.place.Line - b.place.Line })
	n.mu.Unlock()
	for _, l := range lines {
		l.mu.Lock()
		started := l.core != nil
		l.mu.Unlock()
		if started {
			l.do(func() { see(l.build.Name, l.place.Line, l.core.Overview()) })
		}
	}
}
