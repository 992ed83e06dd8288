package simtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/tools/internal/plot"
	"github.com/retick/retick/tools/internal/report"
)

// checkFiles refuses, before a long run, a file that could not be kept after it.
func (c *Netplay) checkFiles() error {
	if c.Record != "" && c.probes() {
		return errors.New("--record needs Arena, but --chaos alone plays a game made for the purpose: add --mode")
	}
	var taken []string
	for _, path := range []string{c.Record, c.Report, c.Desync} {
		if path == "" {
			continue
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("%s cannot be written: make the folder %s first", path, filepath.Dir(path))
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder: name a file", path)
		}
		if slices.Contains(taken, filepath.Clean(path)) {
			return fmt.Errorf("%s is named twice: give --record, --report and --desync a file each", path)
		}
		taken = append(taken, filepath.Clean(path))
	}
	return nil
}

// save writes the files that the flags ask for, whether the run held or not.
func (c *Netplay) save(console *report.Console, o outcome) error {
	var page bytes.Buffer
	if c.Report != "" && o.trace != nil {
		err := plot.Write(&page, plot.Run{
			Game: o.game, Command: c.again(o.Seed), TickRate: o.rate, Scenario: o.Scenario, Result: o.result, Err: o.err, Trace: o.trace,
		})
		if err != nil {
			return err
		}
	}
	write := func(path, what string, data []byte) error {
		switch {
		case path == "":
			return nil
		case len(data) == 0:
			console.Note(fmt.Sprintf("the run has no %s, so %s is not written", what, path))
			return nil
		}
		return os.WriteFile(path, data, 0o666)
	}
	return errors.Join(
		write(c.Record, "replay", o.result.Replay),
		write(c.Report, "report", page.Bytes()),
		write(c.Desync, "desync", firstDesync(o.result)))
}

func firstDesync(result netplaytest.Result) []byte {
	var first netplaytest.Event
	for _, peer := range slices.Concat(result.Peers, result.Spectators) {
		for _, e := range peer.Events {
			if e.Desync != nil && (first.Desync == nil || e.Tick < first.Tick) {
				first = e
			}
		}
	}
	return first.Desync
}
