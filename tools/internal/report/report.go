// Package report prints what the commands find: one JSON object or a table on
// standard output, and progress on standard error.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/sim"
)

// Console is where a command writes.
type Console struct {
	Out, Err io.Writer
	// Terminal says that Err can redraw a line.
	Terminal bool

	shownAt time.Time
	open    bool // the progress line is on screen
}

// Progress shows a line that the next one replaces: ten times a second on a
// terminal, and every five seconds in a log.
func (c *Console) Progress(line func() string) {
	gap, format := 5*time.Second, "%s\n"
	if c.Terminal {
		gap, format = 100*time.Millisecond, "\r%s\x1b[K"
	}
	if time.Since(c.shownAt) >= gap {
		c.shownAt, c.open = time.Now(), c.Terminal
		fmt.Fprintf(c.Err, format, line())
	}
}

// Clear takes the progress line off the screen.
func (c *Console) Clear() {
	if c.open {
		c.open = false
		fmt.Fprint(c.Err, "\r\x1b[K")
	}
}

// Note writes a line to standard error.
func (c *Console) Note(line string) {
	c.Clear()
	fmt.Fprintln(c.Err, line)
}

// JSON writes a command's one object.
func JSON[T any](c *Console, object T) error {
	c.Clear()
	return json.NewEncoder(c.Out).Encode(object)
}

// Outcome starts the object of a command that checks something.
type Outcome struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
}

// OutcomeOf describes a check that ended with err.
func OutcomeOf(err error) Outcome {
	if err != nil {
		return Outcome{Error: err.Error()}
	}
	return Outcome{OK: true}
}

// Hash writes a checksum as 16 hex digits.
func Hash(hash uint64) string { return fmt.Sprintf("%016x", hash) }

// Peer is one machine's result.
type Peer struct {
	Seat           sim.Seat  `json:"seat"`
	Present        bool      `json:"present"`
	Frame          sim.Frame `json:"frame"`
	Hash           string    `json:"hash"`
	Host           sim.Seat  `json:"host"`
	Rollbacks      int       `json:"rollbacks"`
	MeanDepth      float64   `json:"mean_depth"`
	MaxDepth       int       `json:"max_depth"`
	StalledTicks   int       `json:"stalled_ticks"`
	AbsentTicks    int       `json:"absent_ticks"`
	ReplacedInputs int       `json:"replaced_inputs"`
	Resyncs        int       `json:"resyncs"`
	Rejoins        int       `json:"rejoins"`
	DesyncFields   []string  `json:"desync_fields"`
	BytesPerS      float64   `json:"bytes_per_s"`
	PacketsPerS    float64   `json:"packets_per_s"`
	// Relayed reports that a bot had a link through a TURN server.
	Relayed bool `json:"relayed,omitempty"`
}

// PeerOf describes a seat of a machine that had so many links. A spectator's
// seat is its peer ID, 8 or more.
func PeerOf(seat sim.Seat, p netplaytest.Peer, links int) Peer {
	round := func(n float64) float64 { return math.Round(n*100) / 100 }
	linkSeconds := max(p.Ran.Seconds()*float64(links), 1e-3)
	fields := []string{}
	for _, event := range p.Events {
		for _, field := range event.Fields {
			if event.Kind == netplay.Resynced && !slices.Contains(fields, field.Path) {
				fields = append(fields, field.Path)
			}
		}
	}
	s := p.Stats
	return Peer{
		Seat: seat, Present: p.Present, Frame: p.Frame, Hash: Hash(p.Hash), Host: p.Host,
		Rollbacks: s.Rollbacks, MeanDepth: round(s.MeanDepth), MaxDepth: s.MaxDepth,
		StalledTicks: s.StalledTicks, AbsentTicks: p.AbsentTicks, ReplacedInputs: s.ReplacedInputs,
		Resyncs: s.Resyncs, Rejoins: s.Rejoins, DesyncFields: fields,
		BytesPerS: round(float64(s.BytesSent) / linkSeconds), PacketsPerS: round(float64(s.PacketsSent) / linkSeconds),
	}
}

// Table writes peers for a person to read.
func (c *Console) Table(peers []Peer) {
	c.Clear()
	table := tabwriter.NewWriter(c.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "seat\tpresent\tframe\thash\thost\trollbacks\tmean depth\tmax\tstalled\tresyncs\trejoins\tbytes/s\tpackets/s\t")
	for _, p := range peers {
		present := map[bool]string{true: "yes", false: "no"}[p.Present]
		fmt.Fprintf(table, "%d\t%s\t%d\t%s\t%d\t%d\t%.1f\t%d\t%d\t%d\t%d\t%.0f\t%.0f\t\n", p.Seat, present, p.Frame, p.Hash, p.Host,
			p.Rollbacks, p.MeanDepth, p.MaxDepth, p.StalledTicks, p.Resyncs, p.Rejoins, p.BytesPerS, p.PacketsPerS)
	}
	table.Flush()
	for _, p := range peers {
		if p.ReplacedInputs > 0 {
			fmt.Fprintf(c.Out, "seat %d had %d inputs replaced by the referee\n", p.Seat, p.ReplacedInputs)
		}
		if len(p.DesyncFields) > 0 {
			fmt.Fprintf(c.Out, "seat %d was repaired in %s\n", p.Seat, strings.Join(p.DesyncFields, ", "))
		}
	}
}
