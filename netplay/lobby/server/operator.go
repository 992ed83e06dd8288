package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/archive"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds"
	"github.com/retick/retick/netplay/lobby/server/results"
)

// These are what an operator can do. Each acts on the whole service, through any node, and is safe
// to repeat. A player is named by its ID: its account's, or "guest:" and a hash.

// ErrStore is wrapped by the error of any of these methods that could not reach the store.
var ErrStore error = wire.Unavailable

// CurrentID returns the ID of the account that a guest has been linked to, or else the ID that it is
// given. The other methods refuse the ID of such a guest.
func (s *Server) CurrentID(ctx context.Context, player string) (string, error) {
	return s.players.Current(ctx, player)
}

// Ban keeps a player out.
type Ban struct {
	Player string `json:"player"`
	// Until is zero for a ban that does not end.
	Until time.Time `json:"until,omitzero"`
	// Reason is for operators, and has up to 500 bytes.
	Reason string `json:"reason,omitempty"`
}

const maxReason = 500

// Ban refuses a player from now on. Within a second it also leaves its room, which forfeits a
// ranked match, and its world.
func (s *Server) Ban(ctx context.Context, ban Ban) error {
	if len(ban.Reason) > maxReason {
		return fmt.Errorf("the reason has %d bytes: the most is %d", len(ban.Reason), maxReason)
	}
	if err := s.players.CheckCurrent(ctx, ban.Player); err != nil {
		return err
	}
	return s.players.Bans.Add(ctx, players.Ban(ban))
}

// Unban lifts a player's ban, if it has one.
func (s *Server) Unban(ctx context.Context, player string) error {
	return s.players.Bans.Lift(ctx, player)
}

// Bans lists those that hold.
func (s *Server) Bans() (bans []Ban) {
	for _, ban := range s.players.Bans.All() {
		bans = append(bans, Ban(ban))
	}
	return bans
}

// StartSeason empties a game's leaderboards, and keeps the old ones as they stand. Each player keeps
// its rating, which becomes as uncertain as a newcomer's. The first season is 1, and number must be the next.
func (s *Server) StartSeason(ctx context.Context, game string, number int) error {
	if !slices.ContainsFunc(s.games, func(g queue.Game) bool { return g.Name == game }) {
		return fmt.Errorf("this server does not rank %.64q", game)
	}
	return s.rooms.Ratings.StartSeason(ctx, game, number)
}

// Matches returns the latest of the rated matches that are kept, newest first: a player's, or with "" everyone's.
func (s *Server) Matches(ctx context.Context, player string, limit int) (matches []results.Match, err error) {
	var keys []string
	if player != "" {
		keys, err = s.players.Keys(ctx, player)
		if err != nil || keys == nil {
			return nil, err
		}
	}
	for _, entry := range s.history.Rated(max(limit, 0), keys...) {
		matches = append(matches, entry.About)
	}
	return matches, nil
}

// ErrMissing reports a file that has expired, was erased, or never was.
var ErrMissing = archive.ErrMissing

// Replay returns the file of a rated match, as the server re-simulated it, or [ErrMissing].
func (s *Server) Replay(ctx context.Context, match string) ([]byte, error) {
	return s.history.Read(ctx, match)
}

// PlayerData is what a service keeps of one player.
type PlayerData struct {
	Player string `json:"player"`
	Ban    *Ban   `json:"ban,omitempty"`
	// Profiles holds its name and its ratings in each game, as they are stored.
	Profiles []json.RawMessage `json:"profiles"`
	// Heroes holds what each world's rules have saved.
	Heroes  [][]byte        `json:"heroes"`
	Matches []results.Match `json:"matches"`
}

// Export returns a player's data.
func (s *Server) Export(ctx context.Context, player string) (PlayerData, error) {
	data := PlayerData{Player: player, Profiles: []json.RawMessage{}, Heroes: [][]byte{}, Matches: []results.Match{}}
	if ban, banned := s.players.Bans.Of(player); banned {
		data.Ban = new(Ban(ban))
	}
	keys, err := s.players.Keys(ctx, player)
	if err != nil {
		return PlayerData{}, err
	}
	for _, key := range keys {
		profile, hero, err := s.progress(ctx, key)
		if err != nil {
			return PlayerData{}, err
		}
		if profile != nil {
			data.Profiles = append(data.Profiles, profile)
		}
		if hero != nil {
			data.Heroes = append(data.Heroes, hero)
		}
	}
	matches, err := s.Matches(ctx, player, math.MaxInt)
	data.Matches = append(data.Matches, matches...)
	return data, err
}

// ErrOnline reports a player who cannot be erased yet.
var ErrOnline = errors.New("the player has a place in a room or a world: ban it for a while, and try again when that is gone")

// Erase deletes a player's ratings, heroes, desync reports and link to a profile, and the replays
// of its matches. Its opponents keep those matches, without its ID and name. A ban stays, and so
// does a result that the hook has yet to take.
func (s *Server) Erase(ctx context.Context, player string) error {
	keys, err := s.players.Keys(ctx, player)
	if err != nil {
		return err
	} else if s.inRoom(player) {
		return ErrOnline
	}
	for _, key := range keys {
		if s.inRoom(players.Guest(key).ID) { // it has been linked since it entered
			return ErrOnline
		}
		if s.worlds != nil {
			err = s.worlds.Erase(ctx, key)
		}
		if errors.Is(err, worlds.ErrPlaying) {
			return ErrOnline
		} else if err != nil {
			return err
		}
	}
	for _, key := range keys {
		err = errors.Join(err, s.rooms.Ratings.Erase(ctx, key))
	}
	if err := errors.Join(err, s.history.Erase(ctx, keys), s.reports.Erase(ctx, append(keys, players.Tag(player)))); err != nil {
		return err
	}
	return s.players.Forget(ctx, player, keys) // last, since it leads to the rest
}

// progress returns the records under a key. Either may be nil.
func (s *Server) progress(ctx context.Context, key string) (profile, hero []byte, err error) {
	profile, err = s.rooms.Ratings.Export(ctx, key)
	if err == nil && s.worlds != nil {
		hero, err = s.worlds.Hero(ctx, key)
	}
	return profile, hero, err
}

func (s *Server) inRoom(player string) bool {
	return slices.ContainsFunc(s.rooms.Replica.Rooms(), func(r *room.Room) bool { return r.Has(player) })
}
