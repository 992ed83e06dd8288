package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/queue"
	"github.com/retick/retick/rollback/replay"
)

func (s *Server) newRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /"+wire.Path, s.serveSocket)
	mux.HandleFunc("GET /api/ice", s.api(s.serveICE))
	mux.HandleFunc("OPTIONS /api/ice", s.api(s.serveICE))
	mux.HandleFunc("GET /api/rooms", s.api(s.serveQuestion(wire.List)))
	mux.HandleFunc("GET /api/leaderboard", s.api(s.serveQuestion(wire.Leaderboard)))
	mux.HandleFunc("GET /api/games", s.api(s.serveGames))
	mux.HandleFunc("GET /"+wire.ReplayPath+"{id}", s.api(s.serveReplay))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if s.rooms.Referees.Draining() {
			http.Error(w, "draining: this node stops once its matches have ended", http.StatusServiceUnavailable)
		} else if s.db.Healthy() {
			io.WriteString(w, "ok\n")
		} else {
			http.Error(w, "cannot write to the store: see the server's log", http.StatusServiceUnavailable)
		}
	})
	if s.cfg.Page != nil {
		mux.Handle("/", s.cfg.Page)
	}
	return mux
}

// api opens a route to every origin, and counts each request as a new socket.
func (s *Server) api(route http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization")
		from, err := s.clients.Admit(r)
		if err != nil {
			http.Error(w, "too many requests: wait a second", http.StatusTooManyRequests)
			return
		}
		defer s.clients.Release(from)
		route(w, r)
	}
}

func (s *Server) serveICE(w http.ResponseWriter, r *http.Request) {
	token, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !given {
		writeJSON(w, s.ice.Servers(r.Host, ""))
		return
	}
	_, err := s.rooms.ByToken(token)
	switch {
	case errors.Is(err, wire.Unavailable):
		http.Error(w, "cannot reach the store", http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, "that token has no place in any room", http.StatusUnauthorized)
	default:
		writeJSON(w, s.ice.Servers(r.Host, token))
	}
}

// serveQuestion answers over HTTP. What the query leaves out is the first ranked game's.
func (s *Server) serveQuestion(action wire.Action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		h := wire.Hello{Action: action, Game: query.Get("game"), GameVersion: query.Get("version"), Queue: query.Get("queue")}
		var err error
		if query.Has("season") {
			h.Season, err = strconv.Atoi(query.Get("season"))
		}
		if err != nil {
			http.Error(w, "a season is a number, from 1", http.StatusBadRequest)
			return
		}
		i := slices.IndexFunc(s.games, func(g queue.Game) bool { return h.Game == "" || g.Name == h.Game })
		if i >= 0 {
			g := s.games[i]
			h.Game, h.GameVersion, h.Queue = g.Name, cmp.Or(h.GameVersion, g.Version), cmp.Or(h.Queue, g.Default)
		}
		answer, err := s.answer(h, players.Player{})
		if err != nil {
			http.Error(w, fmt.Sprintf("this server has no ranked queue %.64q of the game %.64q, or no such season", h.Queue, h.Game), http.StatusNotFound)
			return
		}
		writeJSON(w, answer)
	}
}

// answer gives the list of public rooms, a player's matches or a leaderboard, or makes a link.
func (s *Server) answer(h wire.Hello, p players.Player) (wire.Answer, error) {
	switch h.Action {
	case wire.List:
		return wire.Answer{Rooms: s.rooms.Replica.Public(h.Game, h.GameVersion)}, nil
	case wire.History:
		return s.history.Answer(p.Key), nil
	case wire.Link:
		return wire.Answer{}, s.link(p, h)
	}
	answer, begun := s.rooms.Ratings.Leaderboard(h.Game, h.Queue, h.Season, p)
	if !begun || !s.games.Ranks(h.Game, h.Queue) {
		return wire.Answer{}, wire.NotRanked
	}
	return answer, nil
}

// serveGames tells a tool such as the doctor which games it may pose as.
func (s *Server) serveGames(w http.ResponseWriter, _ *http.Request) {
	type game struct {
		Name          string `json:"name"`
		LeastRevision int    `json:"leastRevision"`
	}
	body := struct {
		Games   []game `json:"games"`
		AnyGame bool   `json:"anyGame"`
	}{[]game{}, s.cfg.AnyGame || len(s.cfg.Games) == 0}
	for _, name := range s.cfg.gameNames() {
		body.Games = append(body.Games, game{name, s.cfg.LeastRevision[name]})
	}
	writeJSON(w, body)
}

// serveReplay needs no token: a match's ID cannot be guessed, and anyone could have watched it.
func (s *Server) serveReplay(w http.ResponseWriter, r *http.Request) {
	file, err := s.Replay(r.Context(), r.PathValue("id"))
	switch {
	case errors.Is(err, ErrMissing):
		http.Error(w, "this server has no replay of that match, or no longer", http.StatusNotFound)
	case err != nil:
		http.Error(w, "cannot reach the store", http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment; filename="+r.PathValue("id")+replay.Extension)
		_, _ = w.Write(file) // fails only when the client has gone
	}
}

func writeJSON[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}
