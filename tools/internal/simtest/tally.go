package simtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/tools/internal/report"
)

// tally sums up what a series of runs exercised.
type tally struct {
	Runs   int                           `json:"runs"`
	Faults map[netplaytest.FaultKind]int `json:"faults"`
	// Totals counts what came of the faults.
	Totals map[string]int `json:"totals"`

	last outcome
}

func (t *tally) add(o outcome) {
	if t.Runs == 0 {
		t.Faults, t.Totals = map[netplaytest.FaultKind]int{}, map[string]int{"splits": 0, "host_changes": 0, "evictions": 0}
	}
	t.Runs, t.last = t.Runs+1, o
	for _, f := range o.Faults {
		t.Faults[f.Kind]++
	}
	if o.result.Split {
		t.Totals["splits"]++
	}
	if o.result.Commands > 0 && o.Referee != nil {
		t.Totals["commands"] += o.result.Commands
	}
	for _, peer := range o.result.Peers {
		t.Totals["rollbacks"] += peer.Stats.Rollbacks
		t.Totals["resyncs"] += peer.Stats.Resyncs
		t.Totals["rejoins"] += peer.Stats.Rejoins
		t.Totals["stalled_ticks"] += peer.Stats.StalledTicks
		if o.Referee != nil {
			t.Totals["replaced_inputs"] += peer.Stats.ReplacedInputs
		}
		for _, e := range peer.Events {
			switch {
			case e.Kind == netplay.Dropped:
				t.Totals["evictions"]++
			case e.Kind == netplay.Benched:
				t.Totals["benchings"]++
			case e.Kind == netplay.HostChanged && e.Seats == peer.Seats:
				t.Totals["host_changes"]++
			}
		}
	}
}

func (t *tally) print(console *report.Console, asJSON bool, failure error) error {
	peers, links := []report.Peer{}, len(t.last.result.Peers)-1
	if r := t.last.Referee; r != nil && r.NoDirectLinks {
		links = 1
	} else if r != nil {
		links++
	}
	for _, peer := range t.last.result.Peers {
		for seat := range peer.Seats.All() {
			peers = append(peers, report.PeerOf(seat, peer, links))
		}
	}
	if asJSON {
		return report.JSON(console, struct {
			report.Outcome
			Seed  uint64        `json:"seed"`
			Split bool          `json:"split"`
			Peers []report.Peer `json:"peers"`
			*tally
		}{report.OutcomeOf(failure), t.last.Seed, t.last.result.Split, peers, t})
	}

	console.Clear()
	out := console.Out
	if t.Runs > 1 {
		fmt.Fprintf(out, "%d runs\nfaults: %s\ntotals: %s\n\n", t.Runs, counts(t.Faults), counts(t.Totals))
	}
	fmt.Fprintf(out, "seed %d", t.last.Seed)
	for _, f := range t.last.Faults {
		fmt.Fprint(out, " ", f)
	}
	fmt.Fprintln(out)
	console.Table(peers)
	if t.Runs == 1 || failure != nil {
		t.printEvents(console)
	}
	if t.last.result.Split {
		fmt.Fprintln(out, "a countdown ran out, so each side played on as a match of its own")
	}
	if failure == nil && t.Totals["rollbacks"] == 0 {
		fmt.Fprintln(out, "no peer ever rolled back, so rollback was not tested: give more --ticks, a slower --link or less --delay")
	}
	if failure == nil {
		fmt.Fprintln(out, "ok: every peer agrees with a straight run of its confirmed inputs")
	}
	return nil
}

// printEvents lists the first of the last run's events, in order of time.
func (t *tally) printEvents(console *report.Console) {
	const most = 200
	var lines []string
	for _, peer := range slices.Concat(t.last.result.Peers, t.last.result.Spectators) {
		who := "a spectator"
		if peer.Seats != 0 {
			who = fmt.Sprint("seat ", peer.Seats.First())
		}
		for _, e := range peer.Events {
			lines = append(lines, fmt.Sprintf("tick %9d  %s: %v", e.Tick, who, e.Event))
		}
	}
	slices.SortStableFunc(lines, func(a, b string) int { return strings.Compare(a[:14], b[:14]) })
	for _, line := range lines[:min(len(lines), most)] {
		fmt.Fprintln(console.Out, line)
	}
}

func counts[K ~string](byName map[K]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		parts = append(parts, fmt.Sprint(byName[name], " ", strings.ReplaceAll(string(name), "_", " ")))
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}
