package world

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/world/internal/wire"
)

const (
	// Every player whose save has changed is saved so often. That leaves as long again for
	// the store, of the second within which progress is to be safe.
	savesPerSecond = 2
	// A player is told so often that its progress is safe.
	receiptSeconds = 30
)

// Save is a player's progress, for the line's host to store.
type Save struct {
	Key  string
	Data []byte
	// Final says that the player is no longer in the line.
	Final bool

	receipt *receipt
	tick    int64  // after which it was made
	stored  *int64 // its player's
}

// receipt is owed to a player once a certain save, or any later one, is stored.
type receipt struct {
	link netplay.Transport // nil if there is no one to tell, or it has been told
}

// save saves a player who is to be told of it, and with it all that have changed, so that
// the line's saves are always of one moment.
func (l *Line[H, I, L]) save(s *seat[H, I], final bool) {
	s.receipt, s.receiptAt = new(receipt), l.tick.Count
	if s.sender != nil {
		s.receipt.link = s.link
	}
	l.queueSave(s, l.rules.Save(&s.Player), final)
	l.saveChanged(s)
}

func (l *Line[H, I, L]) saveChanged(except *seat[H, I]) {
	for _, s := range l.seats {
		if s == except {
			continue
		}
		data := l.rules.Save(&s.Player)
		if s.saveNow || !bytes.Equal(data, s.saved) {
			l.queueSave(s, data, false)
		}
	}
	l.savedAt = l.tick.Count
}

func (l *Line[H, I, L]) queueSave(s *seat[H, I], data []byte, final bool) {
	if len(data) > MaxSaveSize {
		panic(fmt.Sprintf("world: Rules.Save returned %d bytes: keep it to %d", len(data), MaxSaveSize))
	}
	s.saved, s.saveNow = bytes.Clone(data), false
	l.saves = append(l.saves, Save{Key: s.key, Data: bytes.Clone(data), Final: final, receipt: s.receipt, tick: l.tick.Count, stored: &s.stored})
}

// Saves takes the saves that were made since the last call, oldest first. Twice a second,
// each player whose save has changed is saved. One that goes away or leaves is saved at
// once, as is one for whom the rules call [Tick.Save], and so is each every 30 s.
//
// Each player's latest save is of the same moment. So store all of one call or none, and a
// crash cannot split a trade.
func (l *Line[H, I, L]) Saves() []Save {
	saves := l.saves
	l.saves = nil
	return saves
}

// Stored says that a save is safe. Its player is told every 30 s, and after going away or
// leaving. A client that is leaving waits for that.
func (l *Line[H, I, L]) Stored(s Save) {
	if s.stored != nil {
		*s.stored = max(*s.stored, s.tick)
	}
	if s.receipt == nil || s.receipt.link == nil {
		return
	}
	link := s.receipt.link
	s.receipt.link = nil
	link.Send(ClientPeer, netplay.Reliable, []byte{byte(wire.KindSaved)})
	if s.Final {
		link.Send(ClientPeer, netplay.Reliable, []byte{byte(wire.KindBye), byte(wire.Left)})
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
