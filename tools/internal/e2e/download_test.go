//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"testing"
)

// The page and all that it loads count, as they leave the server.
func TestArenaIsASmallDownload(t *testing.T) {
	t.Parallel()
	s := serve(t)
	// Chromium asks for the first over https and on localhost, and for the second over plain http.
	for accepted, budget := range map[string]int64{"gzip, deflate, br, zstd": 4_000_000, "gzip, deflate": 4_750_000} {
		var total int64
		for _, name := range []string{"", "loader.js", "wasm_exec.js", "game.wasm"} {
			request, err := http.NewRequest(http.MethodGet, fmt.Sprintf("%s/%s", s.url, name), nil)
			check(t, err)
			request.Header.Set("Accept-Encoding", accepted)
			response, err := http.DefaultClient.Do(request)
			check(t, err)
			size, err := io.Copy(io.Discard, response.Body)
			response.Body.Close()
			if err != nil || response.StatusCode != http.StatusOK {
				t.Fatalf("/%s: %s, %v", name, response.Status, err)
			}
			total += size
		}
		t.Logf("%d bytes with %s", total, accepted)
		if total > budget {
			t.Errorf("that is over the budget of %d", budget)
		}
	}
}
