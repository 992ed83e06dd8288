package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session/internal/storage"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// Save stores the running match's newest confirmed state as a new one of the [SavedMatches], whole or
// not at all. It waits for storage, so call it from a goroutine of its own.
func (s *Session[S, I, E]) Save() (File, error) {
	save, err := s.takeSave()
	if err != nil {
		return File{}, err
	}
	game, name := s.cfg.Game.Name, storage.Stem(time.Now())+replay.SaveExtension
	if err := storage.Put(game, name, save.File()); err != nil {
		return File{}, fmt.Errorf("cannot save the match: %w", err)
	}
	s.cfg.Log.Info("saved the match", "file", filepath.Join(storage.Folder(game), name), "frame", save.Frame())
	return savedFile(game, name), nil
}

func (s *Session[S, I, E]) takeSave() (*replay.Save, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.match == nil || s.progress.stage != Running {
		return nil, errNoMatch
	}
	save, err := s.match.engine.Save()
	if err == nil && s.recording != nil {
		save.Began, save.Names = s.recording.about.Began, slices.Clone(s.recording.about.Names)
	}
	return save, err
}

// SavedMatches lists what [Session.Save] has stored for a game, newest first. It waits for storage.
// They lie beside the [SavedFiles], and a browser keeps as many again, so no replay pushes one out.
func SavedMatches(game string) ([]File, error) { return listSaved(game, replay.SaveExtension) }

// LoadSave reads a saved match, for [Launch.Save] or [netplay.Config.Save]. It waits for storage, and
// refuses what [replay.LoadSave] does.
func LoadSave[S any, I, E comparable](ctx context.Context, game sim.Game[S, I, E], file File) (*replay.Save, error) {
	r, err := file.Read()
	if err != nil {
		return nil, fmt.Errorf("cannot load the saved match: %w", err)
	}
	return replay.LoadSave(ctx, game, r)
}

// specFor returns the room that a launch asks for, in which its save is played on.
func (l *Launch) specFor(spec lobby.RoomSpec) (lobby.RoomSpec, error) {
	spec.Referee = spec.Referee || l.Referee
	if l.Save == nil {
		return spec, nil
	}
	if l.Entry.Way != Create {
		return spec, errors.New("a saved match is played on in a new room: create one, and have the others join it")
	}
	setup := l.Save.Setup()
	spec.Seats, spec.Players, spec.Options, spec.SaveID = setup.Seats, min(spec.Players, setup.Seats), setup.Options, l.Save.ID()
	return spec, nil
}

// offerSave gives a match the launch's save, if that is the one that it starts from.
func (l *Launch) offerSave(cfg *netplay.Config) {
	if l.Save != nil && l.Save.ID() == cfg.SaveID {
		cfg.Save = l.Save
	}
}

// takeSavedSeats moves the host of a new room to the seats that it had when it saved, so that in a
// duel both players get their own back.
func takeSavedSeats(room *lobby.Room, saved sim.SeatSet) {
	roster := room.Roster()
	saved &= sim.Setup{Seats: roster.Spec.Players}.AllSeats()
	for from, to := roster.Self.Seats&^saved, saved&^roster.Self.Seats; from != 0 && to != 0; from, to = from&(from-1), to&(to-1) {
		_ = room.Swap(from.First(), to.First()) // the match can be played from any seat
	}
}
