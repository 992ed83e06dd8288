package world

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/world/internal/wire"
)

// saveSeconds is the longest that a player goes unsaved.
const saveSeconds = 30

// Save is a player's progress, for the line's host to store.
type Save struct {
	Key  string
	Data []byte
	// Final says that the player is no longer in the line.
	Final bool

	link netplay.Transport // nil if there is no one to tell
}

func (l *Line[H, I, L]) save(s *seat[H, I], final bool) {
	save := Save{Key: s.key, Data: bytes.Clone(l.rules.Save(&s.Player)), Final: final}
	if len(save.Data) > MaxSaveSize {
		panic(fmt.Sprintf("world: Rules.Save returned %d bytes: keep it to %d", len(save.Data), MaxSaveSize))
	}
	if s.sender != nil {
		save.link = s.link
	}
	s.savedAt, l.saves = l.tick.Count, append(l.saves, save)
}

// Saves takes the saves that were made since the last call, oldest first. A player is
// saved every 30 s, when it goes away, and when it leaves.
func (l *Line[H, I, L]) Saves() []Save {
	saves := l.saves
	l.saves = nil
	return saves
}

// Stored tells a player that a save of its own is safe. A client that is leaving waits
// for that.
func (l *Line[H, I, L]) Stored(s Save) {
	if s.link == nil {
		return
	}
	s.link.Send(ClientPeer, netplay.Reliable, []byte{byte(wire.KindSaved)})
	if s.Final {
		s.link.Send(ClientPeer, netplay.Reliable, []byte{byte(wire.KindBye), byte(wire.Left)})
	}
}

// Share takes what the line has added to the story since the last call.
func (l *Line[H, I, L]) Share() (share Story) {
	for i, total := range l.tick.Story {
		share[i] = total - l.shared[i]
	}
	l.shared = l.tick.Story
	return share
}

// SetStory gives the line the totals of all lines, with every Share that it has given.
// A counter that would fall stays as it is.
func (l *Line[H, I, L]) SetStory(totals Story) {
	for i, total := range totals {
		news := max(total-l.shared[i], 0)
		l.shared[i] += news
		l.tick.Story[i] += news
	}
}
