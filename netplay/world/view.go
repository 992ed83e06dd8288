package world

import (
	"time"

	"github.com/retick/retick/sim/fixed"
)

// View is all that a client has to draw.
type View[H any, L comparable] struct {
	Line int
	Seed uint64 // of the map
	Self PlayerID

	// Hero is the player's own, predicted, and Previous is the same a tick before.
	// Fraction is how much of the next tick has passed.
	Previous, Hero H
	Fraction       float64
	// Pos is where to draw the hero: between its two places, with corrections smoothed.
	Pos fixed.Vec

	// Entities holds the rest of what is in sight, in order of ID, as it was on the
	// line's tick Count.
	Entities []Entity[L]
	Count    int64

	Members []Member // in order of ID; empty for the first moments
	Chat    []Remark // the last 50, oldest first
	// Saves counts the times that the server has said that the hero's progress is stored.
	Saves int
	Stats Stats
}

// Remark is a chat message. One from player 0 is a notice from the server. Show it as
// text, never as markup.
type Remark struct {
	// Number counts the remarks that this client has heard, from 1.
	Number     int
	From       PlayerID
	Name, Text string
}

// Stats describes a client's link.
type Stats struct {
	// Ping is the round trip to the line.
	Ping time.Duration
	// Delay is how far the entities are held behind the quickest update: 80 to 280 ms.
	Delay time.Duration
	// The rates are over the last second. Bytes are payload received.
	UpdatesPerSecond, BytesPerSecond float64
	Bytes                            int64
	// Unanswered counts the inputs that the hero is predicted by: those that no update has shown the result of.
	Unanswered int
	// Corrections counts the updates that moved the predicted hero.
	Corrections int
}

// Switches turn off what hides a link's delay, to show what each part does.
type Switches struct {
	// NoPrediction shows the hero as the line last sent it.
	NoPrediction bool
	// NoReconciliation predicts the hero, but puts it back where each update has it, and forgets the inputs since.
	NoReconciliation bool
	// NoInterpolation shows the entities as of the newest update.
	NoInterpolation bool
	// NoCompensation makes [Tick.Seen] return the present for this player.
	NoCompensation bool
}

// meter works out the rates in a client's Stats, once a second.
type meter struct {
	since   time.Duration
	updates int   // since then
	bytes   int64 // Stats.Bytes then
}

func (m *meter) update(stats *Stats, now time.Duration) {
	seconds := (now - m.since).Seconds()
	if seconds >= 1 {
		stats.UpdatesPerSecond, stats.BytesPerSecond = float64(m.updates)/seconds, float64(stats.Bytes-m.bytes)/seconds
		*m = meter{since: now, bytes: stats.Bytes}
	}
}
