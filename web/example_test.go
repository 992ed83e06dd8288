package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing/fstest"

	"github.com/retick/retick/web"
)

func ExampleHandler() {
	files := fstest.MapFS{ // or os.DirFS, or an embed.FS
		"game.wasm":    {Data: []byte("\x00asm")},
		"wasm_exec.js": {Data: []byte("// from $(go env GOROOT)/lib/wasm")},
	}
	mux := http.NewServeMux()
	mux.Handle("/play/", http.StripPrefix("/play", web.Handler(web.Page{Title: "Pong", Files: files})))

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest("GET", "/play/game.wasm", nil))
	fmt.Println(response.Code, response.Header().Get("Content-Type"))
	// Output: 200 application/wasm
}
