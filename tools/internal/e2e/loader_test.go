//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/words/russian"
	"github.com/retick/retick/web"
)

func TestPageSaysWhyItCannotRun(t *testing.T) {
	wasm, err := os.ReadFile(built("web/game.wasm"))
	check(t, err)
	for _, c := range [...]struct {
		name, query string
		flags       []string
		download    http.HandlerFunc // stands in for game.wasm
		words       []string
		language    map[string]string
	}{
		{name: "no WebGL", flags: []string{"--disable-3d-apis"}, words: []string{"cannot draw the game", "WebGL 2"}},
		{
			name: "download refused", language: russian.Language.Phrases, words: []string{"Игра не загрузилась", "Обновить", "503"},
			download: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		},
		{
			name: "download cut", words: []string{"did not download", "Check your connection"},
			download: func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/wasm")
				w.Write(wasm[:1<<20])
				panic(http.ErrAbortHandler)
			},
		},
		{
			name: "damaged file", words: []string{"could not start", "damaged"},
			download: func(w http.ResponseWriter, _ *http.Request) { w.Write(wasm[:1<<20]) },
		},
		{name: "bad query", query: "delay=soon", words: []string{"link does not work", `"soon" is not an input delay`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			mux := http.NewServeMux()
			mux.Handle("/", web.Handler(web.Page{Title: "Arena", Files: os.DirFS(built("web")), Words: c.language}))
			if c.download != nil {
				mux.Handle("/game.wasm", c.download)
			}
			site := httptest.NewServer(mux)
			t.Cleanup(site.Close)

			p := newBrowser(t, c.flags...).blank("Ann")
			p.visit(site.URL + "/?" + c.query)
			p.await(`document.querySelector("#cover[data-state=failed] #reload")?.checkVisibility()`)
			p.screenshot("message")
			text := evaluate[string](p.tab, "document.body.innerText")
			for _, words := range c.words {
				if !strings.Contains(text, words) {
					t.Errorf("the page says %q, without %q", text, words)
				}
			}
			if c.query != "" {
				evaluate[bool](p.tab, `!document.querySelector("#reload").click()`)
				p.await(`location.search == "" && document.querySelector("#cover")?.dataset.state == "running"`)
			}
		})
	}
}
