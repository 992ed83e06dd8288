package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// framed makes Tick.Frame show in the state.
type framed struct {
	sim.Rules[probe.State, probe.Input, probe.Effect]
}

func (f framed) Step(s *probe.State, t *sim.Tick[probe.Input, probe.Effect]) {
	if int32(t.Frame) != s.Steps {
		panic(fmt.Sprintf("step %d is of frame %d", s.Steps, t.Frame))
	}
	f.Rules.Step(s, t)
}

func savedGame() probeGame {
	game := commandGame()
	game.Rules = framed{game.Rules}
	return game
}

func loadFile(t *testing.T, game probeGame, file []byte) (*replay.Save, error) {
	r, err := replay.Read(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return replay.LoadSave(t.Context(), game, r)
}

// lateSave returns a save of three seats from far into a match, at a frame that is no checkpoint's.
func lateSave(t *testing.T) *replay.Save {
	const frame = 100_001
	header, _ := replay.HeaderOf(savedGame(), sim.Setup{Seed: 77, Seats: 3})
	layout, _ := savedGame().StateLayout()
	state := &probe.State{History: 5, Steps: frame}
	save, err := loadFile(t, savedGame(), replay.NewSave(header, frame, layout.Hash(state), layout.Append(nil, state)).File())
	if err != nil {
		t.Fatal(err)
	}
	return save
}

// resume starts the machines of a match from a save that only machine 2 has.
func resume(r *probeRig, save *replay.Save, cfg netplay.Config) *probeMachine {
	cfg.SaveID, cfg.PlayerSetups = save.ID(), []sim.Command{probe.Hero.With(1)}
	if cfg.Self == 2 {
		cfg.Save = save
	}
	return r.add(savedGame(), cfg, probePlayer(cfg.Self))
}

func TestAMatchGoesOnFromASaveThatOneMachineHas(t *testing.T) {
	save := lateSave(t)
	r := newRig[probe.State, probe.Input, probe.Effect](t, 3, roughLink)
	var files [4]bytes.Buffer
	var recorders []*replay.Recorder
	for i, id := range []netplay.PeerID{0, 1, 2, netplay.FirstSpectator} {
		recorders = append(recorders, replay.NewRecorder(&files[i]))
		resume(r, save, netplay.Config{Self: id, Record: recorders[i]})
	}
	r.run(4 * second)
	for range 12 { // a rollback to a state between these two would undo it
		probe.Corrupt(r.machines[1].ConfirmedState(), 1)
		_, newest, _ := r.machines[1].States()
		probe.Corrupt(newest, 1)
		r.run(1)
	}
	r.run(2 * second)
	askPause(t, true, r.machines[:3]...)
	end := awaitPause(t, r)

	var ids [4]replay.SaveID
	for i, m := range r.machines {
		if stats := m.Stats(); m.err != nil || stats.Refused != 0 || stats.Rejoins != 0 || m.count(netplay.Left) != 0 || stats.Checked < save.Frame()+3*second {
			t.Fatalf("machine %d has %v, %v and %+v", i, m.err, m.events, stats)
		}
		again, err := m.Save()
		if err != nil {
			t.Fatal(err)
		}
		ids[i] = again.ID()
		// Going on from a replay re-simulates it against its checksums.
		recorders[i].Close()
		replayed, err := loadFile(t, savedGame(), files[i].Bytes())
		if err != nil || replayed.ID() != ids[0] || ids[i] != ids[0] || again.Frame() != end || again.Setup() != save.Setup() {
			t.Errorf("machine %d saved %+v, and its replay gives %+v, %v", i, ids[i], replayed, err)
		}
	}
	if file, _ := replay.Read(&files[0]); len(file.Spans) != 1 || file.Spans[0].First != save.Frame() || r.machines[1].Stats().Resyncs == 0 {
		t.Errorf("a guest recorded %v, and the desync gave %v", file.Spans, r.machines[1].events)
	}
}

func TestAFounderWhoIsLateForASavedMatchJoinsIt(t *testing.T) {
	save := lateSave(t)
	r := newRig[probe.State, probe.Input, probe.Effect](t, 3, "rtt=60ms")
	resume(r, save, netplay.Config{Self: 0})
	resume(r, save, netplay.Config{Self: 2})
	r.run(14 * second)
	late := resume(r, save, netplay.Config{Self: 1})
	r.run(3 * second)
	if s := late.Status(); s.Phase != netplay.Playing || s.Absent != 0 || late.Stats().Checked < save.Frame()+4*second {
		t.Errorf("it shows %+v, after %v", s, late.events)
	}
}

func TestWithoutTheSaveNoMatchStarts(t *testing.T) {
	save := lateSave(t)
	r := newRig[probe.State, probe.Input, probe.Effect](t, 3, "rtt=60ms")
	m := resume(r, save, netplay.Config{Self: 0})
	resume(r, save, netplay.Config{Self: 1})
	r.run(second)
	if _, err := m.Save(); err == nil {
		t.Error("it saved a state that it does not have")
	}
	r.run(30 * second)
	if !errors.Is(m.err, netplay.ErrUnreachable) || m.Status().Frame != save.Frame() {
		t.Errorf("it ends with %v at %+v", m.err, m.Status())
	}
}

func TestASaveThatDoesNotFitIsRefused(t *testing.T) {
	save := lateSave(t)
	load := func(file []byte, change func(*probeGame)) error {
		game := savedGame()
		change(&game)
		_, err := loadFile(t, game, file)
		return err
	}
	start := func(cfg netplay.Config) error {
		_, err := netplay.NewMatch(savedGame(), cfg, probePlayer(0))
		return err
	}
	for want, err := range map[string]error{
		`not by "chess"`:        load(save.File(), func(g *probeGame) { g.Name = "chess" }),
		"saved with revision 0": load(save.File(), func(g *probeGame) { g.Revision = 1 }),
		"no such level": load(save.File(), func(g *probeGame) {
			g.Validate = func(*probe.State, sim.Setup) error { return errors.New("no such level") }
		}),
		"saved with 3 seats":     start(netplay.Config{Save: save, Setup: sim.Setup{Seats: 2}}),
		"Config.SaveID names":    start(netplay.Config{Save: save, SaveID: replay.SaveID{Hash: 1}}),
		"no one can send the st": start(netplay.Config{Setup: save.Setup(), SaveID: save.ID()}),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for file, size := save.File(), 0; size < len(file); size++ {
		if load(file[:size], func(*probeGame) {}) == nil {
			t.Fatalf("the first %d of %d bytes were loaded", size, len(file))
		}
	}
}
