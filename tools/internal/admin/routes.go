// Package admin is an operator's commands: the routes of a server that takes them, and `retick admin`.
package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/server/results"
)

const (
	// Path is where a server has the routes.
	Path = "/admin/"
	// MinToken is in bytes. Guesses are not limited, so a token must be too long to guess.
	MinToken = 16

	maxBody    = 4 << 10
	maxMatches = 1000
)

//go:embed map.html
var mapPage []byte

// Handler serves those who have the token, and with an empty one nobody. A player's ID is in the
// query, since it may hold any character.
func Handler(srv *server.Server, token string, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	handle := func(method, path string, route func(http.ResponseWriter, *http.Request) error) {
		mux.HandleFunc(method+" "+Path+path, func(w http.ResponseWriter, r *http.Request) {
			err := route(w, r)
			log.Info("an operator's command", "method", method, "path", r.URL.Path, "player", player(r), "failed", err != nil)
			if err != nil {
				http.Error(w, err.Error(), status(err))
			}
		})
	}
	handle("GET", "bans", func(w http.ResponseWriter, _ *http.Request) error {
		return writeJSON(w, append([]server.Ban{}, srv.Bans()...), nil)
	})
	handle("PUT", "bans", func(w http.ResponseWriter, r *http.Request) error {
		var ban server.Ban
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&ban); err != nil {
			return err
		}
		ban.Player = player(r)
		return srv.Ban(r.Context(), ban)
	})
	handle("DELETE", "bans", func(_ http.ResponseWriter, r *http.Request) error { return srv.Unban(r.Context(), player(r)) })
	handle("PUT", "season", func(_ http.ResponseWriter, r *http.Request) error {
		number, _ := strconv.Atoi(r.FormValue("number")) // the refusal of 0 names the right one
		return srv.StartSeason(r.Context(), r.FormValue("game"), number)
	})
	handle("GET", "players", func(w http.ResponseWriter, r *http.Request) error {
		data, err := srv.Export(r.Context(), player(r))
		return writeJSON(w, data, err)
	})
	handle("DELETE", "players", func(_ http.ResponseWriter, r *http.Request) error { return srv.Erase(r.Context(), player(r)) })
	handle("GET", "matches", func(w http.ResponseWriter, r *http.Request) error {
		matches, err := srv.Matches(r.Context(), player(r), maxMatches)
		return writeJSON(w, append([]results.Match{}, matches...), err)
	})
	handle("GET", "replay", func(w http.ResponseWriter, r *http.Request) error {
		file, err := srv.Replay(r.Context(), r.FormValue("id"))
		return writeFile(w, file, err)
	})
	handle("GET", "desyncs", func(w http.ResponseWriter, _ *http.Request) error {
		return writeJSON(w, append([]server.DesyncReport{}, srv.DesyncReports()...), nil)
	})
	handle("GET", "desync", func(w http.ResponseWriter, r *http.Request) error {
		file, err := srv.ReadDesyncReport(r.Context(), r.FormValue("id"))
		return writeFile(w, file, err)
	})
	// The map asks several times a second, so this is not logged.
	mux.HandleFunc("GET "+Path+"lines", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(append([]server.Line{}, srv.Lines()...)) // fails only when the client has gone
	})

	want := sha256.Sum256([]byte("Bearer " + token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch got := sha256.Sum256([]byte(r.Header.Get("Authorization"))); {
		case token == "":
			http.Error(w, "this server takes no commands: start it with --admin-token", http.StatusForbidden)
		case r.URL.Path == Path+"map": // which has nothing until it is given the token
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'; form-action 'none'")
			_, _ = w.Write(mapPage)
		case subtle.ConstantTimeCompare(got[:], want[:]) != 1:
			http.Error(w, "that is not this server's --admin-token", http.StatusUnauthorized)
		default:
			w.Header().Set("Cache-Control", "no-store")
			mux.ServeHTTP(w, r)
		}
	})
}

func player(r *http.Request) string { return r.URL.Query().Get("player") }

func status(err error) int {
	switch {
	case errors.Is(err, server.ErrMissing):
		return http.StatusNotFound
	case errors.Is(err, server.ErrOnline):
		return http.StatusConflict
	case errors.Is(err, server.ErrStore):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

func writeJSON[T any](w http.ResponseWriter, body T, err error) error {
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		_ = out.Encode(body) // fails only when the client has gone
	}
	return err
}

func writeFile(w http.ResponseWriter, file []byte, err error) error {
	if err == nil {
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(file) // likewise
	}
	return err
}
